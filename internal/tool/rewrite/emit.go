package rewrite

import (
	"github.com/jfrkit/jfrkit/internal/format/encode"
	"github.com/jfrkit/jfrkit/internal/format/wire"
)

// An emitter writes the events and constants of a numbered selection.
type emitter struct {
	*selection
	origin     int64 // of the output's clock
	inConstant bool

	text []byte
}

// emit returns the whole chunk, with the times of h, reusing the memory of b. It lays the chunk
// out as [encode.Chunk] does, but does not use that, which would keep a second copy of the constants.
func (x *emitter) emit(b []byte, s *selection, h wire.Header, origin int64) []byte {
	x.selection, x.origin = s, origin
	if size := len(s.Data); cap(b) < size+size/16 {
		b = make([]byte, 0, size+size/4) // the slack is for the next chunk, of about the same size
	}
	b = x.appendEvents(b[:wire.HeaderSize])
	h.CheckpointOffset = int64(len(b))
	b = x.appendCheckpoint(b, h.StartTicks)
	h.MetadataOffset = int64(len(b))
	b = append(b, s.layout.record...)

	// Keep the input's version, since the type names of format 1.0 are not translated.
	h.Major, h.Minor = s.Header.Major, s.Header.Minor
	h.Size = int64(len(b))
	h.Flags = wire.FlagCompressed
	h.Append(b[:0])
	return b
}

func (x *emitter) appendEvents(b []byte) []byte {
	x.inConstant = false
	shift := x.Header.StartNanos - x.Header.StartTicks - x.origin
	onlyShifted := make([]bool, len(x.pools))
	for i := range x.pools {
		onlyShifted[i] = x.Counts[i].Records > 0 && x.onlyShifted(&x.pools[i])
	}
	for _, position := range x.events {
		e, start := x.Record(int(position)), len(b)
		if onlyShifted[e.Type.Index] {
			ticks, next := wire.Varint(x.Data, e.Body)
			if shifted := ticks + uint64(shift); shift == 0 || wire.VarintLen(shifted) == next-e.Body && int64(ticks) != wire.NotAvailable {
				b = append(b, x.Data[e.Start:e.End]...)
				if shift != 0 {
					wire.AppendVarint(b[:start+e.Body-e.Start], shifted)
				}
				continue
			}
		}
		plan := &x.layout.types[e.Type.Index]
		b, _ = x.appendValue(encode.BeginRecord(b, plan.id), plan.ops, e.Body)
		b = encode.EndRecord(b, start)
	}
	return b
}

// onlyShifted reports whether the events of p's type can be copied as they are, apart from adding an offset to their start.
func (x *emitter) onlyShifted(p *pool) bool {
	t := p.plan
	return t.id == t.ID && x.Spare.Records == 0 && x.Header.TicksPerSecond == 1e9 &&
		t.Start != nil && t.Start.Unit == wire.Ticks && !t.ops[0].moved && x.unchanged(p, t.ops[1:], 0)
}

// appendCheckpoint writes all pools that are not empty into one record.
func (x *emitter) appendCheckpoint(b []byte, ticks int64) []byte {
	x.inConstant = true
	var pools []*pool
	for i := range x.pools {
		if len(x.pools[i].used) > 0 {
			pools = append(pools, &x.pools[i])
		}
	}
	start := len(b)
	b = wire.AppendVarint(encode.BeginRecord(b, wire.CheckpointID), uint64(ticks))
	b = append(b, 0, 0, 0) // duration, distance to the previous checkpoint, kind
	b = wire.AppendVarint(b, uint64(len(pools)))
	for _, p := range pools {
		b = wire.AppendVarint(wire.AppendVarint(b, p.plan.id), uint64(len(p.used)))
		unchanged := x.unchanged(p, p.plan.ops, 0)
		for _, index := range p.used {
			e := p.Entries[index]
			b = wire.AppendVarint(b, p.constants[index].key)
			if unchanged {
				b = append(b, x.Data[e.Start:e.End]...)
			} else {
				b, _ = x.appendValue(b, p.plan.ops, int(e.Start))
			}
		}
	}
	return encode.EndRecord(b, start)
}

// unchanged reports whether ops leave every value of p's type in this chunk as it is.
func (x *emitter) unchanged(p *pool, ops []op, depth int) bool {
	const deepest, widest = 3, 32 // enough for stack traces; the limits keep a crafted type from making this slow
	if depth == deepest || len(ops) > widest {
		return false
	}
	for i := range ops {
		switch o := &ops[i]; {
		case o.action == copyVarints || o.action == copyField:
		case o.action == mapString && !p.awkwardText:
		case o.action == mapSpan && x.Header.TicksPerSecond == 1e9 && o.field.Unit <= 1 && o.field.Type.Kind == wire.Long && !o.field.Pooled:
		case o.action == mapKey && !x.pools[o.field.Type.Index].renumbered:
		case o.action == mapStruct && x.unchanged(p, o.plan.ops, depth+1):
		case o.action == mapArray && x.unchanged(p, o.element, depth+1):
		default:
			return false
		}
	}
	return true
}

// appendValue appends the value at position p as ops rewrite it, and returns the position after it.
func (x *emitter) appendValue(dst []byte, ops []op, p int) ([]byte, int) {
	b, start := x.Data, p
	kept := p // b[kept:p] is yet to be copied
	for i := range ops {
		o, at := &ops[i], p
		switch o.action {
		case copyVarints:
			p = wire.SkipVarints(b, p, o.count)
			continue
		case copyField:
			p = o.field.Skip(b, p, len(b))
			continue
		case mapKey:
			var key uint64
			key, p = wire.Varint(b, p)
			if pool := &x.pools[o.field.Type.Index]; pool.renumbered {
				dst = wire.AppendVarint(append(dst, b[kept:at]...), pool.outputKey(key))
				kept = p
			}
			continue
		case mapString:
			if p = wire.SkipString(b, p, len(b)); isPortable(b[at:p]) {
				continue
			}
		case mapInstant, mapSpan:
			if o.moved {
				at = o.field.Seek(b, start)
			}
			v, next := timeValue(x.Chunk, o, at)
			if o.action == mapInstant && v != wire.NotAvailable {
				v -= x.origin
			}
			if kept < p {
				dst = append(dst, b[kept:p]...)
			}
			dst = wire.AppendVarint(dst, uint64(v))
			if !o.moved {
				p = next
			}
			kept = p
			continue
		}
		dst, p = x.appendOther(append(dst, b[kept:at]...), o, at)
		kept = p
	}
	return append(dst, b[kept:p]...), p
}

// appendOther handles the ops for which an extra call matters little: the rare ones, and whole structs and arrays.
func (x *emitter) appendOther(dst []byte, o *op, p int) ([]byte, int) {
	b := x.Data
	switch o.action {
	case mapStruct:
		return x.appendValue(dst, o.plan.ops, p)
	case mapArray:
		var n uint64
		n, p = wire.Varint(b, p)
		dst = wire.AppendVarint(dst, n)
		for ; n > 0; n-- {
			dst, p = x.appendValue(dst, o.element, p)
		}
		return dst, p
	case putStart:
		return wire.AppendVarint(dst, uint64(x.Header.StartNanos-x.origin)), p
	case addZero:
		return append(dst, 0), p
	case addNullKey:
		return wire.AppendVarint(dst, x.pools[o.plan.Index].null), p
	case mapString, inlineString:
		dst = x.appendString(dst, o, p)
	case mapTypeID:
		id, _ := wire.Varint(b, p)
		dst = wire.AppendVarint(dst, x.layout.outputID(id))
	case putNull:
		dst = append(dst, wire.StringNull)
	case putBlank:
		dst = append(dst, wire.StringEmpty)
	}
	return dst, o.field.Skip(b, p, len(b))
}

func (p *pool) outputKey(key uint64) uint64 {
	if i := p.find(key); i >= 0 {
		return p.constants[i].key
	}
	return p.null
}

// outputID translates a type ID. An undeclared one stays as it is, or becomes 0 if the output uses it for a type.
func (l *layout) outputID(id uint64) uint64 {
	if t := l.meta.Type(id); t != nil {
		return l.types[t.Index].id
	}
	if l.outputIDs[id] {
		return 0
	}
	return id
}

// timeValue returns the time at position p, and the position after it.
// A timespan is in nanoseconds, and a timestamp in nanoseconds since the Unix epoch.
func timeValue(c *wire.Chunk, o *op, p int) (v int64, next int) {
	f := o.field
	if !f.Pooled {
		v, next = f.Integer(c.Data, p)
	} else {
		v, next = wire.NotAvailable, wire.SkipVarints(c.Data, p, 1)
		if constant := c.Resolve(f, p); constant.Field != nil {
			v, _ = f.Inner.Integer(c.Data, constant.Pos)
		}
	}
	switch {
	case o.action == mapSpan:
		return int64(c.Clock.Duration(v, f.Unit)), next
	case v == wire.NotAvailable:
		return v, next
	case f.Unit == wire.Ticks:
		return c.Clock.Instant(v), next
	}
	return v * int64(f.Unit), next
}
