package legacy

import (
	"encoding/binary"

	"github.com/jfrkit/jfrkit/internal/base/saturate"
	"github.com/jfrkit/jfrkit/internal/format/encode"
	"github.com/jfrkit/jfrkit/internal/format/wire"
)

// appendStruct converts the struct at the cursor, whose keys have the meaning that they had at the given ticks.
func (k *chunk) appendStruct(b []byte, c *cursor, l *layout, time int64) []byte {
	start, next := c.p, 0 // the cursor is at the field with the index next
	skipTo := func(source int) {
		if source < next {
			c.p, next = start, 0
		}
		for ; next < source && !c.failed; next++ {
			c.skipField(&l.from.fields[next])
		}
	}
	for i := 0; i < len(l.columns) && !c.failed; i++ {
		col := &l.columns[i]
		if col.source < 0 {
			b = append(b, col.absent...)
			continue
		}
		skipTo(col.source)
		f, n := &l.from.fields[next], 1
		if next++; f.array {
			n = c.count(1)
			b = wire.AppendVarint(b, uint64(n))
		}
		for ; n > 0 && !c.failed; n-- {
			if f.array && !k.fits(b) {
				c.fail()
			}
			b = k.appendValue(b, c, f, col, time)
		}
	}
	skipTo(len(l.from.fields))
	return b
}

// appendValue converts a field, or one element of it.
func (k *chunk) appendValue(b []byte, c *cursor, f *field, col *column, time int64) []byte {
	switch {
	case col.pool != nil:
		key := k.find(col.pool, c.unsigned(f.data.width()), time)
		if col.loader && key != 0 {
			k.entry(col.pool, key).isLoader = true
		}
		return wire.AppendVarint(b, uint64(key))
	case col.inner != nil:
		return k.appendStruct(b, c, col.inner, time)
	case col.kind == wire.String:
		return k.appendText(b, c, f.data)
	case col.kind == wire.Byte || !f.data.isInteger():
		return append(b, c.take(f.data.width())...)
	}
	v := c.integer(f.data) * col.scale
	switch {
	case f.content == tickSpan:
		v = int64(k.clock.Duration(v, wire.Ticks))
	case f.data == i16 && col.kind == wire.Int:
		v = int64(uint16(v)) // modifiers are bits
	}
	spare := 64 - col.kind.Bits()
	return wire.AppendVarint(b, uint64(v)<<spare>>spare)
}

func (k *chunk) appendText(b []byte, c *cursor, t dataType) []byte {
	k.text = k.text[:0]
	if t == utf8Text {
		k.text = wire.AppendModifiedUTF8(k.text, c.utf8())
	} else {
		for units := c.take(2 * c.count(2)); len(units) > 0; units = units[2:] {
			k.text = wire.AppendUnit(k.text, 0, binary.BigEndian.Uint16(units))
		}
	}
	return encode.AppendText(b, k.text)
}

// outputTicks converts a reading of the input's clock to one of the output's, whose tick is a nanosecond.
// A start and a duration then add up to the very end that was recorded.
func (k *chunk) outputTicks(ticks int64) int64 {
	return saturate.AddSigned(k.header.StartTicks, k.clock.Span(ticks-k.startTicks))
}
