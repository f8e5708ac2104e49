package wire

import (
	"encoding/binary"
)

// This file finds where chunks of format 0.9 begin and end. Package legacy reads what is in them.

// OldHeaderSize is the length of the header in format 0.9: the magic, the version and the offset of the descriptor.
const OldHeaderSize = 16

const oldMagic = Magic + "\x00\x00\x00\x09"

var errCutOld = cutError("cut short before the end of the chunk, where format 0.9 keeps the types without which no event can be decoded")

// IsOld reports whether b begins with the header of a chunk in format 0.9.
func IsOld(b []byte) bool { return len(b) >= OldHeaderSize && string(b[:len(oldMagic)]) == oldMagic }

// StatedDescriptorOffset returns where the header that begins b puts the chunk's last record.
// It reports false unless that is a header of format 0.9 with a believable offset.
func StatedDescriptorOffset(b []byte) (int64, bool) {
	if !IsOld(b) {
		return 0, false
	}
	at := int64(binary.BigEndian.Uint64(b[len(oldMagic):]))
	return at, at >= OldHeaderSize && at < absurdSize
}

const oldRecordHead = 8 // a size and a type

// DescriptorSize returns the size of the descriptor that begins b, or 0 if none does.
func DescriptorSize(b []byte) int64 {
	if len(b) < oldRecordHead || binary.BigEndian.Uint32(b) < oldRecordHead || binary.BigEndian.Uint32(b[4:]) != 0 {
		return 0
	}
	return int64(binary.BigEndian.Uint32(b))
}

// OldSize returns the size of the chunk of format 0.9 that begins b, or 0 if b does not reach its descriptor.
func OldSize(b []byte) int64 {
	at, ok := StatedDescriptorOffset(b)
	if !ok || at > int64(len(b)) || DescriptorSize(b[at:]) == 0 {
		return 0
	}
	return max(at+DescriptorSize(b[at:]), HeaderSize)
}

// nextOld returns the chunk of format 0.9 that begins the window. Only its last record says how long it is.
func (s *Scanner) nextOld() (Piece, error) {
	w := &s.w
	piece := Piece{Offset: w.offset, Old: true}
	var h Header // without a size, the chunk goes on to the next header
	if at, ok := StatedDescriptorOffset(w.buf); ok && at > int64(s.limit) {
		h.Size = at
	} else if ok {
		w.fill(int(at) + oldRecordHead)
		h.Size = OldSize(w.buf)
	}
	n, err := s.extent(&h)
	if err != nil {
		return piece, err
	}
	if data := w.take(n); int64(n) == h.Size {
		piece.Data = data
	} else {
		piece.Faults = []Damage{{Offset: piece.Offset, Lost: int64(n), Err: errCutOld}}
	}
	return piece, nil
}
