package jfrreader

import (
	"reflect"
	"slices"

	"github.com/jfrkit/jfrkit/internal/format/wire"
)

func (d *decoder) skipOp(f *wire.Field) op {
	return func(_ address, p int) int { return f.Skip(d.data, p, len(d.data)) }
}

func (d *decoder) lazyOp(f *wire.Field) op {
	return func(dst address, p int) int {
		*at[Value](dst) = Value{d.chunk, f, p}
		return f.Skip(d.data, p, len(d.data))
	}
}

func (d *decoder) structOp(moves []move) op {
	// A run of unwanted varints, like most of a stack frame, is skipped at once.
	type step struct {
		move
		thenSkip int
	}
	var steps []step
	for _, m := range moves {
		if n := len(steps); n > 0 && m.to == nil && m.from.IsVarint() {
			steps[n-1].thenSkip++
		} else {
			steps = append(steps, step{move: m})
		}
	}
	return func(dst address, p int) int {
		for i := range steps {
			s := &steps[i]
			p = s.op(offsetBy(dst, s.offset), p)
			if s.thenSkip > 0 {
				p = wire.SkipVarints(d.data, p, s.thenSkip)
			}
		}
		return p
	}
}

func (d *decoder) stringOp(f *wire.Field) op {
	inline := !f.Pooled && !f.Type.Simple
	return func(dst address, p int) (end int) {
		if inline && d.data[p] >= wire.StringUTF8 {
			// A constant that is copied many times repeats its strings, so they count towards the limit.
			end = wire.SkipString(d.data, p, len(d.data))
			if d.expansion.Spend(end - p) {
				*at[string](dst) = d.inlineTexts().Get(d.data, p, end-p)
			}
			return end
		}
		if v := d.wire.Resolve(f, p); v.IsString() {
			*at[string](dst) = d.text(v)
		}
		return f.Skip(d.data, p, len(d.data))
	}
}

func (d *decoder) sliceOp(f *wire.Field, t reflect.Type, element op) op {
	size := t.Elem().Size()
	return func(dst address, p int) int {
		count, p := wire.Varint(d.data, p)
		n := int(count)
		if n == 0 || !d.expansion.Spend(n*int(size)) {
			return f.SkipElements(d.data, p, n)
		}
		first := makeSlice(dst, t, n)
		for i := range uintptr(n) {
			p = element(offsetBy(first, i*size), p)
		}
		return p
	}
}

// arrayOp takes as many elements as the Go array holds, such as the top frame of a stack.
func (d *decoder) arrayOp(f *wire.Field, to target, element op) op {
	size, length := to.Elem().Size(), to.Len()
	return func(dst address, p int) int {
		count, p := wire.Varint(d.data, p)
		n := min(int(count), length)
		for i := range uintptr(n) {
			p = element(offsetBy(dst, i*size), p)
		}
		if to.last {
			return p
		}
		return f.SkipElements(d.data, p, int(count)-n)
	}
}

// pointerOp gives a value that is not null memory of its own.
func (d *decoder) pointerOp(f *wire.Field, t reflect.Type, content op) op {
	return func(dst address, p int) int {
		if d.wire.Resolve(f, p).Field == nil {
			return f.Skip(d.data, p, len(d.data))
		}
		a := allocate(t)
		*at[address](dst) = a
		return content(a, p)
	}
}

// constantOp decodes a copy of a constant in place.
func (d *decoder) constantOp(f *wire.Field, content op) op {
	return func(dst address, p int) int {
		key, p := wire.Varint(d.data, p)
		pool := d.wire.Pool(f.Type)
		if i := pool.Find(key); i >= 0 {
			d.expand(content, dst, pool.Entries[i])
		}
		return p
	}
}

func (d *decoder) expand(content op, dst address, e wire.Entry) {
	if d.expansion.Enter() {
		content(dst, int(e.Start))
		d.expansion.Leave()
	}
}

// constants are the entries of one pool that have been decoded into one Go type.
type constants struct {
	from    *wire.Type
	to      reflect.Type
	pool    *wire.Pool // nil until the chunk first needs it
	decoded []address  // by entry
}

func (c *constants) reset() {
	clear(c.decoded)
	c.pool, c.decoded = nil, c.decoded[:0]
}

// sharedOp decodes a constant once per chunk, and hands out the same pointer after that.
func (d *decoder) sharedOp(f *wire.Field, t reflect.Type, content op) op {
	// How a number decodes depends on the field's unit and sign, so only structs are shared between fields.
	i := slices.IndexFunc(d.constants, func(c *constants) bool { return c.from == f.Type && c.to == t })
	if i < 0 || f.Type.Kind != wire.Struct {
		i = len(d.constants)
		d.constants = append(d.constants, &constants{from: f.Type, to: t})
	}
	c := d.constants[i]
	return func(dst address, p int) int {
		if c.pool == nil {
			c.pool = d.wire.Pool(f.Type)
			c.decoded = slices.Grow(c.decoded, len(c.pool.Entries))[:len(c.pool.Entries)]
		}
		key, p := wire.Varint(d.data, p)
		i := c.pool.Find(key)
		if i < 0 {
			return p
		}
		if c.decoded[i] == nil {
			if f.Type.Simple && d.wire.Resolve(f.Inner, int(c.pool.Entries[i].Start)).Field == nil {
				return p // a wrapper stands for its field, which is null
			}
			// Set first, so that a cycle of constants becomes a cycle of pointers.
			c.decoded[i] = allocate(t)
			d.expand(content, c.decoded[i], c.pool.Entries[i])
		}
		*at[address](dst) = c.decoded[i]
		return p
	}
}
