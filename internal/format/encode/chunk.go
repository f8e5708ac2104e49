package encode

import (
	"slices"

	"github.com/jfrkit/jfrkit/internal/format/wire"
)

// A Chunk gathers events and constants in memory and lays them out in the form
// that every reader accepts: header, events, one checkpoint, metadata.
// The zero value is an empty chunk.
type Chunk struct {
	// ExpectedLen, if set, is about what Len will reach. It saves copying as the chunk grows.
	ExpectedLen int

	buf       []byte // room for the header, then the events
	pools     []pool // in the order of their first constant
	poolIndex map[uint64]int
	poolBytes int
}

type pool struct {
	typeID  uint64
	count   int
	entries []byte
}

// AddEvents copies whole event records into the chunk.
func (c *Chunk) AddEvents(records []byte) {
	if len(c.buf) == 0 {
		c.buf = append(c.buf, make([]byte, wire.HeaderSize)...)
	}
	if need := len(c.buf) + len(records); need > cap(c.buf) {
		size := max(need+need/2, min(32*need, c.ExpectedLen+c.ExpectedLen/8))
		c.buf = append(make([]byte, 0, size), c.buf...)
	}
	c.buf = append(c.buf, records...)
}

// AddConstant copies an encoded value into the pool of its type.
// The caller adds each key of a type at most once.
func (c *Chunk) AddConstant(typeID, key uint64, value []byte) {
	i, ok := c.poolIndex[typeID]
	if !ok {
		if c.poolIndex == nil {
			c.poolIndex = make(map[uint64]int)
		}
		i = len(c.pools)
		c.poolIndex[typeID] = i
		c.pools = slices.Grow(c.pools, 1)[:i+1]
		c.pools[i] = pool{typeID: typeID, entries: c.pools[i].entries[:0]}
	}
	p := &c.pools[i]
	p.count++
	p.entries = append(wire.AppendVarint(p.entries, key), value...)
	c.poolBytes += wire.VarintLen(key) + len(value)
}

// Len returns the bytes of events and constants added so far.
func (c *Chunk) Len() int { return max(len(c.buf)-wire.HeaderSize, 0) + c.poolBytes }

// Finish returns the whole chunk and empties c. The result is valid until the
// next call on c, which reuses its memory.
//
// The times, the clock and [wire.FlagFinal] come from h; Finish sets the rest.
// The metadata is a whole record, as from [Metadata].
func (c *Chunk) Finish(h wire.Header, metadata []byte) []byte {
	c.AddEvents(nil)
	h.CheckpointOffset = int64(len(c.buf))
	b := c.appendCheckpoint(c.buf, h.StartTicks)
	h.MetadataOffset = int64(len(b))
	b = append(b, metadata...)

	h.Major, h.Minor = 2, 1
	h.Size = int64(len(b))
	h.State = 0
	h.Flags |= wire.FlagCompressed
	h.Append(b[:0])

	c.buf = b[:0]
	c.pools, c.poolBytes = c.pools[:0], 0
	clear(c.poolIndex)
	return b
}

// appendCheckpoint writes every pool into one record, because jfr-parser keeps
// only a type's first pool. No pool is empty, which JDK 17 and later refuse.
func (c *Chunk) appendCheckpoint(b []byte, ticks int64) []byte {
	start := len(b)
	b = BeginRecord(b, wire.CheckpointID)
	b = wire.AppendVarint(b, uint64(ticks))
	b = append(b, 0, 0, 0) // duration, distance to the previous checkpoint, kind
	b = wire.AppendVarint(b, uint64(len(c.pools)))
	for _, p := range c.pools {
		b = wire.AppendVarint(b, p.typeID)
		b = wire.AppendVarint(b, uint64(p.count))
		b = append(b, p.entries...)
	}
	return EndRecord(b, start)
}

// Starts holds the start times of a recording's chunks: for each that is taken, the next one to try.
// JDK Mission Control drops a chunk that starts when an earlier one does.
type Starts map[int64]int64

// Take returns the wanted time, delayed by as many nanoseconds as make it unique.
func (s Starts) Take(wanted int64) int64 {
	start := wanted
	for next, used := s[start]; used; next, used = s[start] {
		start = next
	}
	s[wanted], s[start] = start+1, start+1
	return start
}
