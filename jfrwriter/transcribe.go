package jfrwriter

import (
	"slices"

	"github.com/jfrkit/jfrkit/internal/format/encode"
	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/value"
	"github.com/jfrkit/jfrkit/jfrreader"
)

// This file encodes values that it reads from another recording's bytes.

// copyBorrowed encodes a reader's value in f.
func (e *encoder) copyBorrowed(f *wire.Field, v jfrreader.Value) {
	switch from := open(v); {
	case from.Loan == nil && f.Owner != nil && f == f.Owner.Start:
		e.mismatch(f, "a missing value")
	case from.Loan == nil:
		e.zero(f)
	case areStrangers(value.Unwrap(f).Type, value.Unwrap(from.Field).Type):
		e.mismatch(f, kindName(from.Field))
	default:
		e.copyValue(e.borrowed.of(from.Loan), f, from.Field, from.Pos)
	}
}

// areStrangers reports whether two structs differ in name, and neither has all the fields of the other.
func areStrangers(a, b *wire.Type) bool {
	lacksSome := func(t, of *wire.Type) bool {
		return slices.ContainsFunc(of.Fields, func(f wire.Field) bool { return t.Field(f.Name) == nil })
	}
	return a.Modern != b.Modern && lacksSome(a, b) && lacksSome(b, a)
}

// copyFields encodes, as a struct of type to, the one of type from at position start. It returns the position after that.
func (e *encoder) copyFields(s *source, to, from *wire.Type, start int) int {
	data, p, b := s.Data, start, e.buf // b stands in for e.buf so that it can stay in registers
	steps := s.route(to, from).steps
	for i := range steps {
		step := &steps[i]
		switch step.way {
		case asIs:
			for length := 1; data[p] >= 0x80 && length < wire.MaxVarintLen; length++ {
				b, p = append(b, data[p]), p+1
			}
			b, p = append(b, data[p]), p+1
			continue
		case asText:
			if n := wire.ShortStringLen(data, p); n > 0 && s.edited == nil {
				b, p = append(b, data[p:p+n]...), p+n
				continue
			}
		case asSpan:
			n, end := wire.Varint(data, p)
			span := int64(s.Clock.TickDuration(int64(n)))
			if step.to == to.Duration {
				e.copied.duration = span
			}
			b, p = wire.AppendVarint(b, uint64(span)), end
			continue
		case asInstant:
			n, end := wire.Varint(data, p)
			instant := int64(n)
			if instant != missing {
				instant = s.Clock.Instant(instant)
			}
			if step.to == to.Start {
				e.copied.start = instant
			}
			b, p = encode.AppendWideVarint(b, uint64(instant)), end
			continue
		case asConstant:
			key, end := wire.Varint(data, p)
			if c := step.copyOf(s, key); c != nil {
				b, p, e.refs = c.appendKey(b), end, append(e.refs, c)
				continue
			}
		}
		e.buf = b
		switch {
		case step.to == nil:
			p = step.from.Skip(data, p, len(data))
		case step.from == nil:
			e.zero(step.to)
		case step.outOfTurn:
			e.copyValue(s, step.to, step.from, step.from.Seek(data, start))
		default:
			p = e.copyValue(s, step.to, step.from, p)
		}
		if b = e.buf; e.failedIn(step.to) {
			break
		}
	}
	e.buf = b
	return p
}

// copyWithChanges is copyFields, but takes some values from changes.
func (e *encoder) copyWithChanges(s *source, to, from *wire.Type, start int, changes Fields) {
	used := 0
	for i := range to.Fields {
		f := &to.Fields[i]
		original, p := from.Field(f.Name), 0
		if original != nil {
			p = original.Seek(s.Data, start)
		}
		if _, changed := changes[f.Name]; changed {
			used++
		}
		if e.copyChanged(s, f, original, p, changes); e.failedIn(f) {
			return
		}
	}
	if used < len(changes) {
		e.failUnknown(to, changes)
	}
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
	merge := func() {
		e.inStruct(func() { e.copyWithChanges(s, to.Type, original.Field.Type, original.Pos, within) })
	}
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
	switch {
	case to.Inner == nil && from.Inner == nil && to.Type.Kind != wire.Struct && from.Type.Kind != wire.Struct:
		return e.copyScalar(s, to, from, p)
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
			p = e.copyValue(s, to.Inner, from.Inner, p)
			e.limitSince(start)
		}
		return p
	case !to.Array && !from.Array && to.Type.Kind == wire.Struct && from.Type.Kind == wire.Struct:
		e.inStruct(func() { p = e.copyFields(s, to.Type, from.Type, p) })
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
	known := &s.route(to.Type, from.Type).copies(pool)[i]
	if *known == underWay { // it is part of a cycle
		*known = e.table.reserve(to.Type.ID, s.Data[entry.Start:entry.End])
	}
	if *known != nil {
		e.reference(*known)
		return
	}

	*known = underWay
	done := false
	defer func() {
		if !done { // an error or a panic: copies that were finished may refer to one that never will be
			clear(s.routes)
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
