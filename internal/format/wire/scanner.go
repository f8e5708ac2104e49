package wire

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strings"
)

// A Piece is the bytes of one chunk, or a stretch of the stream that is none.
type Piece struct {
	Offset int64 // in the stream
	Origin int64 // StartNanos of the first chunk of the input, if its reader has filled it in
	Header Header
	Data   []byte   // with the header; nil if the piece is not a chunk
	Faults []Damage // what is wrong with the stretch, as far as can be told without loading it

	// Old says that the chunk is of format 0.9 in the input. It has to be converted before it is loaded.
	Old bool

	// Skipped says that the chunk is of a time that is not wanted. It has no Data, unless it is Live.
	Skipped bool

	// Live says that Data is a running JVM's chunk, as far as that has been flushed. If Resume is not 0, an earlier
	// piece had the records before that position, and the first ResumeNanos of its time. Loading leaves those out.
	Live        bool
	Resume      int
	ResumeNanos int64
	Last        bool // the recording has stopped, so no flush follows for now
}

// A Scanner cuts a stream into pieces.
type Scanner struct {
	// Skip, unless nil, is asked about each finished chunk whose header is sound and not [Piece.Old].
	Skip func(Header) bool

	w     window
	limit int
}

// A Jumper is a stream that can pass over a chunk without reading it.
type Jumper interface {
	// Jump moves n bytes on if a chunk begins there or the stream ends there, and reports whether it did.
	Jump(n int64) bool
}

// NewScanner returns a scanner that refuses chunks longer than limit.
// The size of the stream is a hint, or -1. The reader may be a [Jumper].
func NewScanner(r io.Reader, size int64, limit int) *Scanner {
	return &Scanner{w: window{r: r, unread: size}, limit: limit}
}

// ScanBytes returns a scanner whose pieces are slices of b.
func ScanBytes(b []byte, limit int) *Scanner {
	return &Scanner{w: window{buf: b, err: io.EOF}, limit: limit}
}

// Next returns the next piece, or [io.EOF]. Any other error wraps [ErrLimit].
// It takes over spare, the Data of an earlier piece, unless it returns io.EOF.
func (s *Scanner) Next(spare []byte) (Piece, error) {
	w := &s.w
	w.adopt(spare)
	if !w.fill(HeaderSize) && len(w.buf) == 0 {
		if err := w.failure(); err != nil {
			return Piece{Offset: w.offset, Faults: []Damage{{Offset: w.offset, Err: err}}}, nil
		}
		return Piece{}, io.EOF
	}
	if isHeader(w.buf) && IsOld(w.buf) {
		return s.nextOld()
	}
	piece := Piece{Offset: w.offset}
	if isHeader(w.buf) {
		piece.Header = ParseHeader(w.buf)
	}
	if !isHeader(w.buf) || !isIntact(w.buf) {
		fault := Damage{Offset: w.offset, Lost: HeaderSize, Err: errHeader}
		switch restored, ok := s.headerCopy(); {
		case ok:
			fault.Err = fmt.Errorf("%w, restored from its copy", errHeader)
			piece.Header, piece.Faults = restored, []Damage{fault}
		case !isHeader(w.buf) || !piece.Header.hasClock():
			return s.skipStray(), nil
		case !piece.Header.believable() || w.buf[reservedAt]|w.buf[reservedAt+1] != 0:
			// The records can be walked without size or offsets, as those of an unfinished chunk are.
			piece.Header.Size, piece.Header.CheckpointOffset, piece.Header.MetadataOffset = 0, 0, 0
			piece.Faults = []Damage{fault}
		}
	}
	h := &piece.Header
	piece.Skipped = s.Skip != nil && piece.Faults == nil && h.Finished() && !h.hasPlaceholder() && s.Skip(*h)
	if piece.Skipped && w.jump(h.Size) {
		return piece, nil
	}
	n, err := s.extent(h)
	if err != nil {
		return piece, err
	}
	if piece.Skipped {
		w.discard(n)
	} else {
		piece.Data = w.take(n)
	}
	return piece, nil
}

// extent returns the length of the chunk that begins the window.
func (s *Scanner) extent(h *Header) (int, error) {
	w := &s.w
	if h.Size > int64(s.limit) && !h.hasPlaceholder() {
		// If this is not the first chunk, and the next header or the end of the stream comes soon, the size is merely damaged.
		if near := min(s.limit, strayWindow); w.offset > 0 {
			if n := s.nextHeader(HeaderSize, near); n < near {
				return n, nil
			}
		}
		return 0, TooLarge(h.Size, s.limit)
	}
	if !h.Finished() || h.hasPlaceholder() {
		n := s.nextHeader(HeaderSize, s.limit+1)
		if n > s.limit {
			return 0, fmt.Errorf("%w: it has more than the %d bytes allowed", ErrChunkSize, s.limit)
		}
		return n, nil
	}
	size := int(h.Size)
	// What follows the chunk matters only if another could begin inside it. On a pipe, that may be long in coming.
	if w.r != nil && w.unread < 0 && w.fill(size) && !mayHoldHeader(w.buf[:size], h) {
		return size, nil
	}
	w.fill(size + len(Magic))
	if len(w.buf) == size || len(w.buf) > size && bytes.HasPrefix(w.buf[size:], []byte(Magic)) {
		return size, nil
	}
	// Stray bytes follow the chunk, or it is cut short and another may have been joined to it.
	return s.nextHeader(HeaderSize, size), nil
}

// mayHoldHeader reports whether a header, other than its own and the copies of that, may begin in chunk.
func mayHoldHeader(chunk []byte, h *Header) bool {
	// If the last record is where the header says, nothing before it was cut, and most of the search is spared.
	at := int(max(h.MetadataOffset, h.CheckpointOffset))
	if size, id, _ := frame(chunk, at); id > CheckpointID || size != uint64(len(chunk)-at) || size == 0 {
		at = 0
	}
	for {
		i := bytes.Index(chunk[at+1:], []byte(Magic))
		if i < 0 {
			break
		}
		if at += 1 + i; !isHeaderCopy(chunk, at) && (len(chunk)-at < HeaderSize || isHeader(chunk[at:])) {
			return true
		}
	}
	for n := 1; n < len(Magic); n++ {
		if bytes.HasSuffix(chunk, []byte(Magic[:n])) {
			return true
		}
	}
	return false
}

// nextHeader returns the position of the first chunk header in [from, to).
// Failing that it returns to, or the end of the stream if that comes first.
func (s *Scanner) nextHeader(from, to int) int {
	for {
		at := s.nextMagic(from, to)
		if at == min(to, len(s.w.buf)) || !isHeaderCopy(s.w.buf, at) {
			return at
		}
		from = at + 1
	}
}

// nextMagic is like nextHeader, but also stops at copies of a header.
func (s *Scanner) nextMagic(from, to int) int {
	w := &s.w
	for from < to {
		more := w.fill(from + smallRead/2 + HeaderSize)
		if from >= len(w.buf) {
			break
		}
		end := min(to, len(w.buf))
		if more {
			end = min(to, len(w.buf)-HeaderSize)
		}
		i := bytes.Index(w.buf[from:min(end+len(Magic)-1, len(w.buf))], []byte(Magic))
		switch {
		case i < 0:
			from = end
		case isHeader(w.buf[from+i:]):
			return from + i
		default:
			from += i + 1
		}
	}
	return min(to, len(w.buf))
}

// strayWindow bounds the memory spent on bytes that belong to no chunk,
// and how far into a stream its first chunk may begin.
const strayWindow = 32 << 20

// headerCopy restores the header that should begin the window. A format 2.1 chunk repeats it in a
// checkpoint at each flush. A copy belongs to this chunk if the size that it states ends with the copy itself.
func (s *Scanner) headerCopy() (h Header, ok bool) {
	for at := 0; ; {
		at = s.nextMagic(at+1, strayWindow)
		if at == min(strayWindow, len(s.w.buf)) || !isHeaderCopy(s.w.buf, at) {
			return h, ok
		}
		if copied := ParseHeader(s.w.buf[at:]); copied.believable() && copied.Size == int64(at+HeaderSize) {
			h, ok = copied, true
			if h.Finished() {
				return h, ok
			}
		}
	}
}

// skipStray discards everything up to the next chunk header.
func (s *Scanner) skipStray() Piece {
	w := &s.w
	fault := Damage{Offset: w.offset, Err: errNotChunk}
	switch head := string(w.buf[:min(len(w.buf), len(Magic))]); {
	case isHeader(w.buf) && w.offset == 0 && ParseHeader(w.buf).Minor == 0:
		fault.Err = errBlankHeader
	case isHeader(w.buf):
		fault.Err = errHeader
	case head == Magic && len(w.buf) >= 8 && !knownVersion(w.buf):
		fault.Err = errVersion(binary.BigEndian.Uint16(w.buf[4:]), binary.BigEndian.Uint16(w.buf[6:]))
	case strings.HasPrefix(Magic, head):
		fault.Err = errCutHeader
	}
	for from := 1; ; from = len(copyPrefix) {
		n := s.nextHeader(from, strayWindow)
		if n < strayWindow {
			w.discard(n)
			break
		}
		if fault.Offset == 0 || w.offset-fault.Offset > DefaultMaxChunkBytes {
			w.abandon() // the rest of the stream may be huge, or endless
			if fault.Offset > 0 {
				fault.Err = fmt.Errorf("%w; gave up the search for another", fault.Err)
			}
			break
		}
		w.discard(n - len(copyPrefix))
	}
	if fault.Offset == 0 && len(w.buf) == 0 && errors.Is(fault.Err, errNotChunk) {
		fault.Err = errNotRecording
	}
	fault.Lost = w.offset - fault.Offset
	return Piece{Offset: fault.Offset, Faults: []Damage{fault}}
}

func knownVersion(b []byte) bool {
	return b[4] == 0 && b[6] == 0 && (b[5] == 1 || b[5] == 2 || b[5] == 0 && b[7] == 9)
}

func isHeader(b []byte) bool {
	return len(b) >= HeaderSize && string(b[:len(Magic)]) == Magic && knownVersion(b)
}

// copyPrefix precedes a copy of the header: one entry, its key, and the length of its byte array.
const copyPrefix = "\x01\x01\x44"

func isHeaderCopy(b []byte, at int) bool { return bytes.HasSuffix(b[:at], []byte(copyPrefix)) }

const reservedAt = 65 // two bytes that are zero

// isIntact tells the header that begins b from one that has been overwritten.
func isIntact(b []byte) bool {
	h := ParseHeader(b)
	return h.believable() && b[reservedAt]|b[reservedAt+1] == 0 && h.Flags&FlagCompressed != 0
}

const absurdSize = 1 << 40

func (h Header) believable() bool {
	const absurdRate = 1e13
	within := func(offset int64) bool { return offset >= 0 && offset <= h.Size }
	return h.TicksPerSecond > 0 && h.TicksPerSecond < absurdRate && h.Size < absurdSize &&
		within(h.MetadataOffset) && within(h.CheckpointOffset) && (!h.Finished() || h.MetadataOffset >= HeaderSize)
}

// hasClock reports whether a header that is damaged elsewhere still gives times that can be used.
func (h Header) hasClock() bool {
	const year2001, year2128 = 1e18, 5e18
	const slowest, fastest = 1e3, 1e10
	return h.believable() || h.StartNanos > year2001 && h.StartNanos < year2128 && h.TicksPerSecond >= slowest && h.TicksPerSecond <= fastest
}
