// Package legacy turns chunks of format 0.9, which Oracle JDK 7 and 8 and JRockit
// write, into chunks of today's format. Package wire only finds where the old ones end.
//
// Events, fields and constants get the names that the JDK gives them today. Which
// events there are follows JDK Mission Control, the only other reader of the format.
package legacy

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/jfrkit/jfrkit/internal/format/encode"
	"github.com/jfrkit/jfrkit/internal/format/wire"
)

// The records that the descriptor does not declare.
const (
	descriptorID = 0
	checkpointID = 1
	lostDataID   = 2
)

var errDescriptor = errors.New("damaged descriptor, without which no event of the chunk can be decoded")

// A Converter converts the chunks of one input. The zero value is ready.
type Converter struct {
	chunk     chunk
	producers []byte // of the latest descriptor, which the next mostly repeats
}

// A chunk is the state of one conversion.
type chunk struct {
	*types
	timing
	data    []byte // without the descriptor
	clock   wire.Clock
	entries [][]entry // by pool.index; ordered by key, then by time

	limit        int // on the output's bytes; negative once it has been passed
	header       wire.Header
	out          encode.Chunk
	record, text []byte
	damage       []wire.Damage // with offsets in the chunk
}

// Convert takes a piece that is [wire.Piece.Old] and has data. It returns the piece with a chunk
// of today's format in place of the old one, or without data if that is unreadable.
// The data is written to room if it fits. It may have up to limit bytes; the error for more wraps [wire.ErrChunkSize].
func (v *Converter) Convert(piece wire.Piece, room []byte, limit int) (wire.Piece, error) {
	k, old := &v.chunk, piece.Data
	piece.Data = nil
	if at, _ := wire.StatedDescriptorOffset(old); !v.readDescriptor(old, int(at)) {
		piece.Faults = append(piece.Faults, wire.Damage{Offset: piece.Offset, Lost: int64(len(old)), Err: errDescriptor})
		return piece, nil
	}
	k.limit = limit
	converted := k.convert()
	if k.data = nil; k.limit < 0 || len(converted) > limit {
		return piece, fmt.Errorf("%w: in today's format it has more than the %d bytes allowed", wire.ErrChunkSize, limit)
	}
	for _, d := range k.damage {
		d.Offset += piece.Offset
		piece.Faults = append(piece.Faults, d)
	}
	room = append(room[:0], converted...)
	piece.Data, piece.Header = room, wire.ParseHeader(room)
	return piece, nil
}

// readDescriptor begins a chunk, and reports whether its descriptor is sound.
func (v *Converter) readDescriptor(data []byte, at int) bool {
	k, c := &v.chunk, cursor{b: data, p: at + recordHeadBytes}
	switch start := c.p; {
	case c.left() > maxDescriptorBytes:
		return false
	case k.types != nil && bytes.HasPrefix(data[start:], v.producers):
		c.take(len(v.producers))
	default:
		producers := parseProducers(&c)
		if c.failed {
			return false
		}
		t, err := newTypes(producers)
		if err != nil {
			return false
		}
		k.types, v.producers = t, bytes.Clone(data[start:c.p])
	}
	k.timing, k.data = parseTiming(&c), data[:at]
	return !c.failed
}

func (k *chunk) convert() []byte {
	const milli = 1e6
	k.header = wire.Header{StartNanos: k.startMillis * milli, DurationNanos: max(k.endMillis-k.startMillis, 0) * milli, TicksPerSecond: k.ticksPerSecond}
	k.clock = k.header.Clock()
	k.header.StartTicks, k.header.TicksPerSecond = k.clock.Span(k.startTicks), 1e9

	k.entries, k.damage = make([][]entry, len(k.pools)), nil
	for id, c := range k.records(func(from, to int) { k.lose(from, to, wire.ErrRecords) }) {
		if start := c.p - recordHeadBytes; id == checkpointID && !k.readCheckpoint(c) {
			k.lose(start, len(c.b), wire.ErrConstants)
		}
	}
	k.indexEntries()
	for id, c := range k.records(func(int, int) {}) {
		if start := c.p - recordHeadBytes; id > checkpointID && k.fits(nil) && !k.addEvent(c, k.events[id]) {
			k.lose(start, len(c.b), wire.ErrRecords)
		}
	}
	k.addConstants()
	slices.SortFunc(k.damage, func(a, b wire.Damage) int { return int(a.Offset - b.Offset) })
	return k.out.Finish(k.header, k.metadata(&k.timing))
}

// fits reports whether the output is within its limit, with the record or constant that is being built.
func (k *chunk) fits(pending []byte) bool {
	if k.out.Len()+len(pending) > k.limit {
		k.limit = -1
	}
	return k.limit >= 0
}

// lose notes damage, as a part of the one before if it follows that.
func (k *chunk) lose(from, to int, err error) {
	if n := len(k.damage); n > 0 && errors.Is(k.damage[n-1].Err, err) && k.damage[n-1].Offset+k.damage[n-1].Lost == int64(from) {
		k.damage[n-1].Lost += int64(to - from)
	} else {
		k.damage = append(k.damage, wire.Damage{Offset: int64(from), Lost: int64(to - from), Err: err})
	}
}
