package wire

import (
	"encoding/binary"

	"github.com/jfrkit/jfrkit/internal/base/saturate"
)

// Magic begins every chunk.
const Magic = "FLR\x00"

// HeaderSize is the length of a chunk's header.
const HeaderSize = 68

// Bits of [Header.Flags].
const (
	FlagCompressed = 1 // integers are varints
	FlagFinal      = 2 // the producer means to write no further chunk
)

// The two record IDs that are not events.
const (
	MetadataID   = 0
	CheckpointID = 1
)

// A Header begins a chunk. Offsets count from the chunk's first byte.
type Header struct {
	Major, Minor     uint16
	Size             int64
	CheckpointOffset int64 // of the last checkpoint
	MetadataOffset   int64
	StartNanos       int64
	DurationNanos    int64
	StartTicks       int64
	TicksPerSecond   int64
	State            byte // zero once the chunk is finished
	Flags            byte
}

// ParseHeader decodes the first HeaderSize bytes of b, without checking them.
func ParseHeader(b []byte) Header {
	long := func(offset int) int64 { return int64(binary.BigEndian.Uint64(b[offset:])) }
	return Header{
		Major:            binary.BigEndian.Uint16(b[4:]),
		Minor:            binary.BigEndian.Uint16(b[6:]),
		Size:             long(8),
		CheckpointOffset: long(16),
		MetadataOffset:   long(24),
		StartNanos:       long(32),
		DurationNanos:    long(40),
		StartTicks:       long(48),
		TicksPerSecond:   long(56),
		State:            b[64],
		Flags:            b[67],
	}
}

// Append appends the encoded header to b.
func (h Header) Append(b []byte) []byte {
	b = append(b, Magic...)
	b = binary.BigEndian.AppendUint16(b, h.Major)
	b = binary.BigEndian.AppendUint16(b, h.Minor)
	for _, v := range [...]int64{
		h.Size, h.CheckpointOffset, h.MetadataOffset,
		h.StartNanos, h.DurationNanos, h.StartTicks, h.TicksPerSecond,
	} {
		b = binary.BigEndian.AppendUint64(b, uint64(v))
	}
	return append(b, h.State, 0, 0, h.Flags)
}

// Finished reports whether the producer completed the chunk.
// Format 2.0 has no state byte, and leaves the size zero until then.
func (h Header) Finished() bool { return h.State == 0 && h.Size != 0 }

// End returns when the chunk ends, or its latest flush, in nanoseconds since 1970.
func (h Header) End() int64 {
	return saturate.AddSigned(h.StartNanos, max(h.DurationNanos, 0))
}

// advance has the chunk begin later, on the same clock.
func (h *Header) advance(nanos int64) {
	h.StartNanos, h.DurationNanos = h.StartNanos+nanos, h.DurationNanos-nanos
	h.StartTicks += toInt64(float64(nanos) * (float64(h.TicksPerSecond) / 1e9))
}

// Sound reports whether b begins with a header of format 1.0 or later that shows no sign of damage.
func Sound(b []byte) bool { return isHeader(b) && !IsOld(b) && isIntact(b) }

// FlushBefore returns the header as it was at the last flush that came before a time, in nanoseconds since 1970.
// It looks at the records of chunk from position p on, and returns false if no such flush is among them.
func FlushBefore(chunk []byte, p int, time int64) (last Header, ok bool) {
	for p = max(p, HeaderSize); p < len(chunk); {
		size, id, _ := frame(chunk, p)
		if size == 0 || size > uint64(len(chunk)-p) {
			break
		}
		p += int(size)
		// A flush ends with a checkpoint that ends with a copy of the header.
		if at := p - HeaderSize; id == CheckpointID && size > HeaderSize && Sound(chunk[at:]) && isHeaderCopy(chunk, at) {
			if h := ParseHeader(chunk[at:]); h.Size == int64(p) && h.End() < time {
				last, ok = h, true
			}
		}
	}
	return last, ok
}
