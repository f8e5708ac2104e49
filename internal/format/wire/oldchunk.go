package wire

import (
	"encoding/binary"
	"math"
)

// This file finds where chunks of format 0.9 begin and end. Package legacy reads what is in them.

// OldHeaderSize is the length of the header in format 0.9: the magic, the version and the offset of the descriptor.
const OldHeaderSize = 16

const oldMagic = Magic + "\x00\x00\x00\x09"

var errCutOld = cutError("cut short before the end of the chunk, where format 0.9 keeps the types without which no event can be decoded")

// IsOld reports whether b begins with the header of a chunk in format 0.9.
func IsOld(b []byte) bool { return len(b) >= OldHeaderSize && string(b[:len(oldMagic)]) == oldMagic }

// DescriptorOffset returns where the last record of the old chunk at the start of b begins, or 0 if b does not reach it.
func DescriptorOffset(b []byte) int {
	const headBytes = 8 // a size and the type 0
	at := binary.BigEndian.Uint64(b[len(oldMagic):])
	if at < OldHeaderSize || at > uint64(len(b)-headBytes) || binary.BigEndian.Uint32(b[at+4:]) != 0 || binary.BigEndian.Uint32(b[at:]) < headBytes {
		return 0
	}
	return int(at)
}

// nextOld returns the chunk of format 0.9 that begins the window. Only its last record says how long it is.
func (s *Scanner) nextOld() (Piece, error) {
	w := &s.w
	piece := Piece{Offset: w.offset, Old: true}
	var h Header // without a size, the chunk goes on to the next header
	if stated := binary.BigEndian.Uint64(w.buf[len(oldMagic):]); stated > uint64(s.limit) && stated < absurdSize {
		h.Size = int64(stated)
	} else if stated < absurdSize {
		w.fill(int(min(stated+8, math.MaxInt)))
		if at := DescriptorOffset(w.buf); at > 0 {
			h.Size = max(int64(at)+int64(binary.BigEndian.Uint32(w.buf[at:])), HeaderSize)
		}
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
