package jfrreader

import (
	"cmp"
	"fmt"
	"iter"
	"reflect"

	"github.com/jfrkit/jfrkit/internal/format/structtag"
	"github.com/jfrkit/jfrkit/internal/format/wire"
)

// All returns the events of the type that T's tag names, decoded into T, in file order.
// If types are given, it returns the events of those types instead.
// An error ends the loop. The package documentation has the rules of decoding.
func All[T any](s Source, types ...string) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		var zero T
		goType := reflect.TypeFor[T]()
		names, err := eventNames(goType, types)
		if err != nil {
			yield(zero, fmt.Errorf("jfrreader: %w", err))
			return
		}
		batch := make([]T, min(batchRows, 1+(16<<10)/max(goType.Size(), 1)))
		for c, err := range s.eachChunk() {
			if err != nil {
				yield(zero, err)
				return
			}
			if !decodeChunk(c, names, batch, yield) {
				return
			}
		}
	}
}

func decodeChunk[T any](c *Chunk, names []string, batch []T, yield func(T, error) bool) bool {
	goType := reflect.TypeFor[T]()
	plans := make([]*plan, len(c.wire().Meta.Types)) // where types alternate, batches are too short to pay for a map
	for cur := c.cursor(names); ; {
		t, bodies := cur.nextBatch(len(batch))
		if t == nil {
			return true
		}
		if plans[t.Index] == nil {
			plans[t.Index] = c.decoder.planFor(&t.Self, goType)
		}
		p, events := plans[t.Index], batch[:len(bodies)]
		clear(events)
		decoded := c.decoder.decodeBatch(p, addressOf(&events[0]), goType.Size(), bodies)
		for i := range events {
			if !decoded {
				clear(events[i : i+1])
				if err := c.decoder.run(p, addressOf(&events[i]), bodies[i]); err != nil {
					var zero T
					yield(zero, err)
					return false
				}
			}
			if !yield(events[i], nil) {
				return false
			}
		}
	}
}

func eventNames(t reflect.Type, given []string) ([]string, error) {
	s, err := structtag.Parse(t)
	switch {
	case err != nil:
		return nil, err
	case len(given) > 0:
		return given, nil
	case s.Name == "":
		return nil, fmt.Errorf("%v names no event type: add a field such as _ struct{} `jfr:\"jdk.ThreadSleep\"`", t)
	}
	return []string{s.Name}, nil
}

// A decoder turns one chunk at a time into Go values. Its plans last as long as the metadata does.
type decoder struct {
	chunk *Chunk
	wire  *wire.Chunk
	data  []byte

	meta      *wire.Metadata
	plans     map[planKey]*plan
	ops       map[opKey]*op
	constants []*constants

	fields   recentFields
	texts    []poolTexts
	interned *wire.Memo[string] // inline strings, which outlast the chunk
	scratch  []byte

	positions [batchRows]int
	varints   [batchRows]uint64

	expansion wire.Expansion
	err       error // met by the running plan
}

func (d *decoder) begin(c *Chunk) {
	d.chunk, d.wire = c, c.wire()
	d.data = d.wire.Data
	if d.meta != d.wire.Meta {
		d.meta, d.plans, d.ops, d.constants = d.wire.Meta, nil, nil, nil
	}
}

func (d *decoder) end() {
	d.forgetConstants()
	d.chunk, d.data, d.texts = nil, nil, nil
}

func (d *decoder) forgetConstants() {
	for _, c := range d.constants {
		c.reset()
	}
}

func (d *decoder) decodeInto(dst any, f *wire.Field, pos int) error {
	if err := clearTarget(dst); err != nil {
		return err
	}
	target := reflect.ValueOf(dst)
	return d.run(d.planFor(f, target.Type().Elem()), target.UnsafePointer(), pos)
}

func clearTarget(dst any) error {
	target := reflect.ValueOf(dst)
	if target.Kind() != reflect.Pointer || target.IsNil() {
		return fmt.Errorf("jfrreader: Decode needs a pointer that is not nil, not %v", reflect.TypeOf(dst))
	}
	target.Elem().SetZero()
	return nil
}

// run decodes the value at pos into zeroed memory of the plan's Go type.
func (d *decoder) run(p *plan, dst address, pos int) error {
	if p.err != nil {
		return p.err
	}
	d.expansion.Reset(len(d.data) - pos)
	p.op(dst, pos)
	if d.err == nil && d.expansion.Err() == nil && len(d.wire.PoolDamage()) == 0 {
		return nil
	}
	err := cmp.Or(d.err, d.expansion.Err())
	if err == nil {
		return d.chunk.damage()
	}
	d.err = nil
	d.forgetConstants() // some are half decoded
	return d.chunk.slot.formatError(wire.Damage{Offset: d.wire.Offset + int64(pos), Err: fmt.Errorf("%s: %w", p.name, err)})
}

func (d *decoder) fail(err error) {
	if d.err == nil {
		d.err = err
	}
}
