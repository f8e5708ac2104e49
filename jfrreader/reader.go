package jfrreader

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/jfrkit/jfrkit/internal/format/legacy"
	"github.com/jfrkit/jfrkit/internal/format/repository"
	"github.com/jfrkit/jfrkit/internal/format/unpack"
	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/pass"
)

// Options configure a [Reader]. A nil *Options means the defaults.
type Options struct {
	// MaxChunkBytes is the size above which a chunk is refused, since each is
	// held in memory whole. Zero means 1 GiB. Sizes of 4 GiB and more are always refused.
	MaxChunkBytes int64

	// OnDamage is told of each damaged or unfinished part of the input, in order,
	// on the goroutine that iterates. If it returns nil, reading goes on with
	// whatever can be trusted; otherwise it ends with that error.
	// Without OnDamage, reading ends with the first [*FormatError].
	// An input of which no chunk can be read is an error either way,
	// and an error from the file system or the stream is returned as it is.
	OnDamage func(*FormatError) error

	// From and To, unless zero, leave out the chunks that ended before the one or began after the other.
	// In an uncompressed file only the headers of those are read. The other chunks are given whole, so some events
	// lie outside these times. A profiler's first chunk is always given, since no other has its settings.
	From, To time.Time
}

// A Reader reads a recording in one pass. It is not safe for concurrent use.
type Reader struct {
	passHandle

	onDamage  func(*FormatError) error
	limit     int
	metadata  wire.MetadataCache
	converter legacy.Converter

	period period

	follower  *repository.Follower // if set, there is no input
	input     *unpack.Input
	name      string        // of the current member of the input
	scanner   *wire.Scanner // nil between members
	chunks    int           // in the current member
	borrowed  bool          // the current member is the caller's memory
	readAhead bool          // no read can block for long, and there is enough to read
	origin    int64         // the start of the first chunk
	pending   *FormatError  // met before the pass began

	started      bool
	iterating    bool // so the pass, which may be reading ahead, owns the input
	closed       bool
	decoded      bool         // some chunk was readable
	firstFault   *FormatError // the reason to give if none is
	showsSkipped bool         // the pass also gets what a followed JVM flushed before Options.From
	unreported   error        // met after the caller had stopped iterating
}

// Open opens a recording, or a directory of chunks such as a JVM's repository.
// If that JVM is seen to be running, its open chunk is read up to its last flush; see also [Follow].
func Open(name string, o *Options) (*Reader, error) { return newReader(unpack.Path(name), o) }

// NewReader returns a Reader for the recording in r. Closing it does not close r.
// A finished chunk is delivered as soon as its last byte has come.
func NewReader(r io.Reader, o *Options) (*Reader, error) { return newReader(unpack.Stream("", r), o) }

// FromBytes returns a Reader for the recording in b, which it neither copies nor changes.
func FromBytes(b []byte, o *Options) (*Reader, error) { return newReader(unpack.Bytes("", b), o) }

// configure returns a Reader that has yet to get its input.
func configure(o *Options) (*Reader, error) {
	o = cmp.Or(o, new(Options))
	if o.MaxChunkBytes < 0 {
		return nil, fmt.Errorf("jfrreader: MaxChunkBytes is negative: %d", o.MaxChunkBytes)
	}
	r := &Reader{onDamage: o.OnDamage, period: newPeriod(o.From, o.To)}
	r.limit = int(min(cmp.Or(o.MaxChunkBytes, wire.DefaultMaxChunkBytes), wire.MaxChunkBytes))
	r.passHandle = pass.NewHandle(feeder{r})
	return r, nil
}

func newReader(input *unpack.Input, o *Options) (*Reader, error) {
	r, err := configure(o)
	if err != nil {
		return nil, err
	}
	r.input = input
	if r.pending, _ = r.nextMember(); r.pending != nil && (r.onDamage == nil || r.pending.Name == input.Name()) {
		if input.Close(); input.Err() != nil {
			return nil, input.Err()
		}
		return nil, r.pending
	}
	return r, nil
}

// Close releases the input. It returns damage that came to light
// too late for a loop, which had been left early, to report it.
// A loop that goes on after Close finishes its chunk, and ends with an error that wraps [io/fs.ErrClosed].
func (r *Reader) Close() error {
	if !r.iterating {
		r.closeInput()
	}
	err := r.unreported
	r.closed, r.unreported = true, nil
	return err
}

func (r *Reader) closeInput() {
	if r.follower != nil {
		r.follower.Close()
	} else {
		r.input.Close()
	}
}

// nextMember moves to the next stream of chunks. It returns a fault if that is unreadable.
func (r *Reader) nextMember() (fault *FormatError, more bool) {
	const worthAGoroutine = 16 << 20
	rec, err := r.input.Next()
	if e, ok := errors.AsType[*unpack.Error](err); ok {
		return &FormatError{Name: e.Name, Err: e.Err}, true
	} else if err != nil {
		return nil, false
	}
	r.name, r.chunks = rec.Name, 0
	if r.borrowed = rec.Bytes != nil; r.borrowed {
		r.scanner = wire.ScanBytes(rec.Bytes, r.limit)
	} else {
		r.scanner = wire.NewScanner(rec.Reader, rec.Size, r.limit)
	}
	r.scanner.Skip = r.period.skips
	r.readAhead = r.readAhead || rec.Size >= worthAGoroutine
	return nil, true
}

// fetch reads the next piece of the input into s, and reports whether there was one, or a failure.
func (r *Reader) fetch(s *slot) bool {
	if r.follower != nil {
		return r.fetchFlush(s)
	}
	more := r.scan(s)
	h := &s.piece.Header
	whole := more && s.fault == nil && h.Finished() && (s.piece.Skipped || h.Size == int64(len(s.piece.Data)))
	if s.failure = r.input.Err(); whole || s.failure == nil {
		s.failure = nil
		return more
	}
	r.scanner = nil
	r.input.Close()
	return true
}

func (r *Reader) scan(s *slot) bool {
	s.fault, r.pending = r.pending, nil
	for s.fault == nil {
		if r.scanner == nil {
			var more bool
			if s.fault, more = r.nextMember(); !more {
				return false
			}
			continue
		}
		piece, err := r.scanner.Next(s.buffer)
		if errors.Is(err, io.EOF) {
			r.scanner = nil // which leaves s.buffer free again
			continue
		}
		r.take(s, piece, err)
		break
	}
	return true
}

// take puts what the scanner has returned into s, in today's format.
func (r *Reader) take(s *slot, piece wire.Piece, err error) {
	s.name, s.number, s.buffer = r.name, 0, nil
	if !r.borrowed {
		s.buffer = piece.Data
	}
	if piece.Data != nil || piece.Old || piece.Skipped || err != nil {
		r.chunks++
		s.number = r.chunks
	}
	if piece.Old && piece.Data != nil {
		piece, err = r.converter.Convert(piece, s.buffer, r.limit)
		if s.buffer = piece.Data; piece.Data != nil && r.period.skips(piece.Header) {
			piece = wire.Piece{Offset: piece.Offset, Header: piece.Header, Skipped: true}
		}
	}
	r.origin = cmp.Or(r.origin, piece.Header.StartNanos)
	piece.Origin = r.origin
	if s.piece = piece; err != nil {
		s.fault = s.formatError(wire.Damage{Offset: piece.Offset, Err: err})
		r.scanner = nil
		r.input.Close()
	}
}

// report passes damage to the caller, and returns the error that ends the pass, if any.
func (r *Reader) report(e *FormatError) error {
	if r.firstFault == nil {
		r.firstFault = e
	}
	if r.onDamage == nil || errors.Is(e.Err, ErrLimit) {
		return e
	}
	return r.onDamage(e)
}
