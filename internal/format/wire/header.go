package wire

import "encoding/binary"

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
