package jfrreader

import (
	"encoding/binary"
	"reflect"
	"time"

	"github.com/jfrkit/jfrkit/internal/format/wire"
)

// A column decodes one field of many events, the way a database works through
// a table. Each field's position depends on the one before it, but events do not
// depend on each other, so the processor overlaps them. It is about twice as fast as event by event.
//
// Row i is decoded from positions[i], which it advances, into first + i*stride.
type column func(first address, stride uintptr, positions []int)

// columnFor returns a loop of its own for the commonest fields, and otherwise calls the move's op.
func (d *decoder) columnFor(m move) column {
	f := m.from
	inTicks := f.Type.Kind == wire.Long && f.Unit == wire.Ticks
	switch {
	case m.to == nil && f.IsVarint():
		return func(_ address, _ uintptr, positions []int) { skipVarints(d.data, positions) }
	case m.to == nil || f.Array:
	case f.Pooled && m.to != valueType:
		return func(dst address, stride uintptr, positions []int) {
			d.fetchConstants(f.Type, positions)
			eachRow(m.op, dst, stride, positions)
		}
	case f.Pooled:
	case f.Type.Kind == wire.String && m.to.Kind() == reflect.String:
		return d.textColumn(m.op)
	case m.to == timeType && inTicks:
		return func(dst address, stride uintptr, positions []int) {
			for i, ticks := range d.readVarints(positions) {
				*at[time.Time](offsetBy(dst, uintptr(i)*stride)) = d.wire.Clock.Time(int64(ticks), wire.Ticks)
			}
		}
	case m.to == durationType && inTicks:
		return func(dst address, stride uintptr, positions []int) {
			for i, ticks := range d.readVarints(positions) {
				*at[time.Duration](offsetBy(dst, uintptr(i)*stride)) = d.wire.Clock.TickDuration(int64(ticks))
			}
		}
	case m.to != durationType && f.IsVarint() && isInteger(m.to) && alwaysFits(f, m.to):
		return d.integerColumn(f, m.to.Size())
	}
	return func(dst address, stride uintptr, positions []int) { eachRow(m.op, dst, stride, positions) }
}

func eachRow(decode op, first address, stride uintptr, positions []int) {
	for i, p := range positions {
		positions[i] = decode(offsetBy(first, uintptr(i)*stride), p)
	}
}

// fetchConstants brings the constants of a large pool into the processor's cache.
// Each is a few misses away, and in loops this short the misses overlap.
func (d *decoder) fetchConstants(t *wire.Type, positions []int) {
	const largePool = 4096
	pool := d.wire.Pool(t)
	if len(pool.Entries) < largePool {
		return
	}
	found := d.varints[:0]
	for _, p := range positions {
		key, _ := wire.Varint(d.data, p)
		if i := pool.Find(key); i >= 0 {
			found = append(found, uint64(i))
		}
	}
	for i, entry := range found {
		found[i] = uint64(pool.Entries[entry].Start)
	}
	for i, start := range found {
		found[i] = uint64(d.data[min(int(start), len(d.data)-1)])
	}
}

func skipVarints(b []byte, positions []int) {
	for i, p := range positions {
		if p+8 <= len(b) {
			positions[i] = p + wire.WordVarintLen(binary.LittleEndian.Uint64(b[p:p+8]))
		} else {
			_, positions[i] = wire.Varint(b, p)
		}
	}
}

func (d *decoder) readVarints(positions []int) []uint64 {
	values := d.varints[:len(positions)]
	wire.ReadVarints(d.data, positions, values)
	return values
}

func (d *decoder) integerColumn(f *wire.Field, size uintptr) column {
	mask := ^uint64(0) >> (64 - f.Type.Kind.Bits())
	var sign uint64
	if !isUnsigned(f) {
		sign = mask/2 + 1
	}
	store := map[uintptr]func(address, uintptr, []uint64, uint64, uint64){
		2: storeIntegers[int16], 4: storeIntegers[int32], 8: storeIntegers[int64],
	}[size]
	return func(dst address, stride uintptr, positions []int) {
		store(dst, stride, d.readVarints(positions), mask, sign)
	}
}

// storeIntegers cuts each value to the bits of mask, and extends the sign bit, if any.
func storeIntegers[T int16 | int32 | int64](first address, stride uintptr, values []uint64, mask, sign uint64) {
	for i, v := range values {
		*at[T](offsetBy(first, uintptr(i)*stride)) = T((v&mask ^ sign) - sign)
	}
}

func (d *decoder) textColumn(other op) column {
	return func(first address, stride uintptr, positions []int) {
		var ends [batchRows]int
		if !wire.SkipShortStrings(d.data, positions, ends[:]) {
			eachRow(other, first, stride, positions)
			return
		}
		var texts [batchRows]string
		d.inlineTexts().GetAll(d.data, positions, ends[:], texts[:])
		for i := range copy(positions, ends[:]) {
			*at[string](offsetBy(first, uintptr(i)*stride)) = texts[i]
		}
	}
}

// batchRows keeps a batch of typical events within the first-level cache.
const batchRows = 64

// decodeBatch decodes events of one type into zeroed memory, and reports whether all went well.
// If not, the caller finds the event at fault by decoding them one by one.
func (d *decoder) decodeBatch(p *plan, first address, stride uintptr, bodies []int) bool {
	if p.columns == nil {
		return false
	}
	positions := d.positions[:copy(d.positions[:], bodies)]
	d.expansion.Reset(0)
	for i, decode := range p.columns {
		decode(offsetBy(first, p.moves[i].offset), stride, positions)
	}
	if d.err != nil || d.expansion.Err() != nil {
		d.err = nil
		d.forgetConstants()
		return false
	}
	return d.chunk.damage() == nil
}
