package jfrwriter

import (
	"slices"

	"github.com/jfrkit/jfrkit/internal/format/encode"
	"github.com/jfrkit/jfrkit/internal/format/loan"
	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/jfrreader"
)

// This file encodes values that it reads from another recording's bytes.

var open = loan.Open.(func(jfrreader.Value) loan.Value)

// A source is a chunk from which values are copied.
type source struct {
	*wire.Chunk
	loan   *loan.Loan
	pools  [][]copiedPool     // by the index of their type
	edited *wire.Memo[string] // encoded strings after editing; nil if there is no edit

	// For a Copier.
	translation *translation
	bounds      period
}

// A copiedPool has the copies so far of a pool's entries, as constants of one type.
type copiedPool struct {
	typeID uint64
	copies []*constant
}

// copies returns the copies of the constants of type from, by their index in the pool.
func (s *source) copies(to, from *wire.Type) []*constant {
	for _, p := range s.pools[from.Index] {
		if p.typeID == to.ID {
			return p.copies
		}
	}
	p := copiedPool{to.ID, make([]*constant, len(s.Pool(from).Entries))}
	s.pools[from.Index] = append(s.pools[from.Index], p)
	return p.copies
}

// sources holds the chunks that readers still have open.
type sources []*source

func (list *sources) of(l *loan.Loan) *source {
	for _, s := range *list {
		if s.loan == l {
			return s
		}
	}
	s := &source{Chunk: l.Chunk, loan: l, pools: make([][]copiedPool, len(l.Chunk.Meta.Types))}
	*list = append(slices.DeleteFunc(*list, func(s *source) bool { return s.loan.Ended.Load() }), s)
	return s
}

func (s *source) editText(edit func(string) string) {
	if edit == nil {
		return
	}
	s.edited = wire.NewMemo(func(p int) string {
		text := string(wire.ToUTF8(wire.AppendText(nil, s.Data, p)))
		if edited := edit(text); edited != text {
			return string(encode.AppendString(nil, edited))
		}
		return string(s.Data[p:wire.SkipString(s.Data, p, len(s.Data))])
	})
}

// copyBorrowed encodes a reader's value in f.
func (e *encoder) copyBorrowed(f *wire.Field, v jfrreader.Value) {
	if from := open(v); from.Loan == nil {
		e.zero(f)
	} else {
		e.copyValue(e.borrowed.of(from.Loan), f, from.Field, from.Pos)
	}
}

// copyFields encodes, as a struct of type to, the one of type from at position start. It returns the position after that.
func (e *encoder) copyFields(s *source, to, from *wire.Type, start int, changes Fields) int {
	next, p := 0, start // the first of the original's fields that has not been passed, and where it is
	for i := range to.Fields {
		f := &to.Fields[i]
		if changes == nil && next < len(from.Fields) && from.Fields[next].Name == f.Name {
			next, p = next+1, e.copyValue(s, f, &from.Fields[next], p)
		} else {
			original, at := from.Field(f.Name), p
			if original != nil && original.Index != next {
				at = original.Seek(s.Data, start)
			}
			if e.copyChanged(s, f, original, at, changes); original != nil {
				next, p = original.Index+1, original.Skip(s.Data, at, len(s.Data))
			}
		}
		if e.failedIn(f) {
			return p
		}
	}
	for name := range changes {
		if to.Field(name) == nil {
			e.failUnknown(to, changes)
		}
	}
	for ; next < len(from.Fields); next++ {
		p = from.Fields[next].Skip(s.Data, p, len(s.Data))
	}
	return p
}

// copyChanged encodes the field to, from the changes and from the original at position p, which may be nil.
func (e *encoder) copyChanged(s *source, to, from *wire.Field, p int, changes Fields) {
	change, changed := changes[to.Name]
	if !changed && from != nil {
		e.copyValue(s, to, from, p)
		return
	}
	var original wire.Value
	within, _ := asFields(change)
	if within != nil && from != nil && !to.Array && !to.Type.Simple && to.Type.Kind == wire.Struct {
		original = s.Resolve(from, p)
	}
	if !original.Is(wire.Struct) {
		e.value(to, change)
		return
	}
	merge := func() { e.inStruct(func() { e.copyFields(s, to.Type, original.Field.Type, original.Pos, within) }) }
	if !to.Pooled {
		merge()
		return
	}
	m := e.beginConstant(to.Type)
	e.inPool(merge)
	e.endConstant(m, nil)
}

// copyValue encodes in the field to the value of the field from at position p, and returns the position after it.
// The two may differ in what is pooled and wrapped, and in the width and unit of a number.
func (e *encoder) copyValue(s *source, to, from *wire.Field, p int) int {
	if to.Inner == nil && from.Inner == nil && to.Type.Kind != wire.Struct && from.Type.Kind != wire.Struct {
		return e.copyScalar(s, to, from, p)
	}
	switch {
	case from.Pooled && !from.Array:
		key, end := wire.Varint(s.Data, p)
		e.copyConstant(s, to, from.Inner, key)
		return end
	case to.Pooled && !to.Array:
		if s.Resolve(from, p).Field == nil {
			e.zero(to)
			return from.Skip(s.Data, p, len(s.Data))
		}
		m := e.beginConstant(to.Type)
		e.inPool(func() { p = e.copyValue(s, to.Inner, from, p) })
		e.endConstant(m, nil)
	case to.Type.Simple && !to.Array:
		if from.Type.Simple && !from.Array {
			from = &from.Type.Fields[0]
		}
		e.inStruct(func() { p = e.copyValue(s, &to.Type.Fields[0], from, p) })
	case from.Type.Simple && !from.Array:
		e.deeper(func() { p = e.copyValue(s, to, &from.Type.Fields[0], p) })
	case to.Array && from.Array:
		n, p := wire.Varint(s.Data, p)
		start := len(e.buf)
		for e.varint(n); n > 0 && e.err == nil; n-- {
			if p = e.copyValue(s, to.Inner, from.Inner, p); len(e.buf)-start > maxEventBytes {
				e.fail(errTooLarge)
			}
		}
		return p
	case !to.Array && !from.Array && to.Type.Kind == wire.Struct && from.Type.Kind == wire.Struct:
		e.inStruct(func() { p = e.copyFields(s, to.Type, from.Type, p, nil) })
	default:
		e.mismatch(to, kindName(from))
	}
	return p
}

// underWay marks a constant that is being copied.
var underWay = new(constant)

// copyConstant encodes in the field to the constant with the given key, whose value from describes.
func (e *encoder) copyConstant(s *source, to, from *wire.Field, key uint64) {
	pool := s.Pool(from.Type)
	i := pool.Find(key)
	if i < 0 {
		e.zero(to)
		return
	}
	entry := pool.Entries[i]
	if !to.Pooled || to.Array || from.Time != wire.NotTime { // the unit belongs to the field, so its copy cannot be shared
		e.deeper(func() { e.copyValue(s, to, from, int(entry.Start)) })
		return
	}
	known := &s.copies(to.Type, from.Type)[i]
	if *known == underWay { // it is part of a cycle
		*known = e.cache.table.reserve(to.Type.ID, s.Data[entry.Start:entry.End])
	}
	if *known != nil {
		e.reference(*known)
		return
	}

	*known = underWay
	done := false
	defer func() {
		if !done { // an error or a panic: copies that were finished may refer to one that never will be
			clear(s.pools)
		}
	}()
	m := e.beginConstant(to.Type)
	e.inPool(func() { e.copyValue(s, to.Inner, from, int(entry.Start)) })
	if *known == underWay {
		*known = e.endConstant(m, nil)
	} else {
		e.endReserved(m, *known)
	}
	done = e.err == nil
}

func (e *encoder) copyScalar(s *source, to, from *wire.Field, p int) int {
	toKind, fromKind := to.Type.Kind, from.Type.Kind
	switch {
	case toKind == wire.String && fromKind == wire.String:
		return e.copyString(s, to, from, p)
	case toKind.IsInteger() && fromKind.IsInteger(), toKind == wire.Char && fromKind == wire.Char:
		n, end := from.Integer(s.Data, p)
		e.copyInteger(s, to, from, n)
		return end
	case (toKind == wire.Float || toKind == wire.Double) && (fromKind == wire.Float || fromKind == wire.Double):
		x, end := from.Float(s.Data, p)
		e.float(to, x)
		return end
	case toKind == wire.Bool && fromKind == wire.Bool:
		e.boolean(s.Data[p] != 0)
	default:
		e.mismatch(to, kindName(from))
	}
	return p + 1
}

func (e *encoder) copyInteger(s *source, to, from *wire.Field, n int64) {
	kind := from.TimeKind()
	switch {
	case kind == wire.NotTime:
		e.integer(to, n < 0 && !from.Unsigned, uint64(n))
	case kind != to.TimeKind() && (from.Unit == wire.Ticks || to.TimeKind() != wire.NotTime):
		e.mismatch(to, kindName(from))
	case n == missing, to.TimeKind() == wire.NotTime, to.Unit == from.Unit && from.Unit != wire.Ticks:
		e.integer(to, n < 0, uint64(n))
	case kind == wire.Timespan:
		e.span(to, s.Clock.Duration(n, from.Unit))
	case to.Unit == wire.Ticks && from.Unit == wire.Ticks && to.Type.Kind == wire.Long:
		e.buf = encode.AppendWideVarint(e.buf, uint64(s.Clock.Instant(n)))
	default:
		e.instant(to, s.Clock.Time(n, from.Unit))
	}
}

// copyString keeps the bytes of a string that is not edited, so that each reader makes of them what it did before.
func (e *encoder) copyString(s *source, to, from *wire.Field, p int) int {
	end := wire.SkipString(s.Data, p, len(s.Data))
	switch tag := s.Data[p]; {
	case tag == wire.StringPooled:
		v := s.Resolve(from, p)
		switch {
		case !v.IsString():
			e.zero(to)
		case e.depth > 0: // JDK 11 and jfr-parser fail on a pooled string inside a constant
			e.copyString(s, to, from, v.Pos)
		default:
			e.buf = append(e.buf, wire.StringPooled)
			e.copyConstant(s, &wire.Field{Type: to.Type, Pooled: true, Inner: to}, from, v.Pool.Entries[v.Entry].Key)
		}
	case s.edited != nil && tag != wire.StringNull:
		e.buf = append(e.buf, s.edited.Get(s.Data, p, end-p)...)
	default:
		e.buf = append(e.buf, s.Data[p:end]...)
	}
	return end
}
