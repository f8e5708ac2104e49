package jfrwriter

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jfrkit/jfrkit/internal/base/monotonic"
	"github.com/jfrkit/jfrkit/internal/format/encode"
	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/schema"
)

const defaultChunkBytes = 8 << 20

// Options configure a [Writer]. A nil *Options means the defaults.
type Options struct {
	// ChunkBytes is the size at which a chunk is written and the next begun:
	// 8 MiB by default, and at most 512 MiB. A writer holds two chunks in memory.
	//
	// A chunk also takes its metadata, and what the threads have buffered. Past
	// 64 MiB of that it is split into chunks that overlap in time.
	// If ChunkBytes is 0, a [Copier] keeps the chunks of the original whole.
	ChunkBytes int

	// FlushEvery, if positive, makes the writer flush at that interval,
	// which bounds what a crash can lose.
	FlushEvery time.Duration

	// Start, if set, is when the recording begins, and makes it repeatable: the
	// writer reads no real clock, and the same calls give the same bytes.
	// Its clock then advances by one microsecond at each reading,
	// and FlushEvery is measured in the times of the events.
	Start time.Time

	// Zone is the time zone in which tools show the recording's times. Its offset
	// at the start holds throughout. If it is nil, a [Copier] keeps the zone of the
	// original, and other recordings are in UTC, whatever the machine's zone.
	Zone *time.Location

	// AllowNonPortable accepts shapes that are valid JFR but break one of the
	// JDK's jfr tool, JDK Mission Control and jfr-parser, such as an array or a
	// float in a pooled struct. The package documentation lists them.
	AllowNonPortable bool
}

func (o *Options) check() error {
	if o.ChunkBytes < 0 || o.ChunkBytes > maxChunkBytes {
		return fmt.Errorf("jfrwriter: a chunk size of %d bytes is not between 1 byte and 512 MiB", o.ChunkBytes)
	}
	if o.FlushEvery < 0 {
		return fmt.Errorf("jfrwriter: the flush interval %v is negative", o.FlushEvery)
	}
	if ticks, ok := ticksOf(o.Start); !o.Start.IsZero() && (!ok || ticks < 0) {
		return fmt.Errorf("jfrwriter: the start %v is outside the years 1970 to 2262", o.Start)
	}
	if _, offset := o.Start.In(cmp.Or(o.Zone, time.UTC)).Zone(); !wire.IsZone(offset) {
		return fmt.Errorf("jfrwriter: the zone %v is more than 18 hours from UTC", o.Zone)
	}
	return nil
}

// A Writer writes one recording. It is safe for concurrent use.
type Writer struct {
	// Every commit reads these, so they stay apart from what often changes.
	options     Options
	bufferBytes int
	clock       clock
	shared      *Thread
	err         atomic.Pointer[error] // the first failed write, or errWriterClosed
	deadline    atomic.Int64          // under a virtual clock, the event time that ends the open chunk
	epoch       atomic.Int64

	constants *constantTable
	stopTimer func() // waits for a flush under way
	closeOnce func() error

	// Locks are taken in the order Copier.mu, typesMu, sinkMu, Thread.mu, mu.
	typesMu    sync.Mutex
	types      *typeSet                // changed only with mu held too
	registered []*registration         // the latest of each name
	tagged     map[string]*schema.Type // what structs have declared

	sinkMu   sync.Mutex
	sink     sink
	writing  sync.WaitGroup // the last chunk's write, which has the sink and spare to itself
	spare    *encode.Chunk
	chunkEnd int64         // of the last chunk written, and so the start of the next
	splitAt  int64         // if that was split off, the earliest start of the next; else 0
	opening  bool          // the open chunk is the first of the recording, or of a copied chunk
	original period        // of the chunk that is being copied, or empty
	starts   encode.Starts // once copying has begun; without it starts only rise

	mu         sync.Mutex
	threads    []*Thread
	region     []wire.Attr
	metadata   []byte // the record for types and region, or nil if they have changed
	chunk      *encode.Chunk
	chunkBytes int           // the size at which it ends
	overrun    int           // by which it may pass that while the threads hand over
	sealed     []sealedChunk // before it, and yet to be written
	ended      int64         // bytes in the chunks before it
	serial     int           // of chunk, from 1
	covered    period        // by the events in chunk
}

var errWriterClosed = fmt.Errorf("jfrwriter: %w", fs.ErrClosed)

// Create creates or truncates the named file and returns a writer to it.
// The JDK's tools open only names that end in ".jfr".
func Create(name string, o *Options) (*Writer, error) {
	o = cmp.Or(o, &Options{})
	if err := o.check(); err != nil {
		return nil, err
	}
	file, err := os.Create(name)
	if err != nil {
		return nil, fmt.Errorf("jfrwriter: %w", err)
	}
	return newWriter(sink{out: file, file: file}, *o), nil
}

// NewWriter returns a writer to w. Each chunk is one call of w.Write, made from
// another goroutine but one at a time. Closing the Writer does not close w.
//
// Commits wait for w, so its methods must not use the Writer or its threads and
// types, nor wait for a goroutine that does: that can deadlock.
func NewWriter(w io.Writer, o *Options) (*Writer, error) {
	o = cmp.Or(o, &Options{})
	if err := o.check(); err != nil {
		return nil, err
	}
	if w == nil {
		return nil, errors.New("jfrwriter: the destination is nil")
	}
	return newWriter(sink{out: w}, *o), nil
}

func newWriter(s sink, o Options) *Writer {
	chunkBytes := cmp.Or(o.ChunkBytes, defaultChunkBytes)
	w := &Writer{
		options:     o,
		bufferBytes: min(maxBufferBytes, chunkBytes/8),
		clock:       clock{start: o.Start, virtual: !o.Start.IsZero()},
		constants:   &constantTable{entries: make(map[string]*constant), serials: make(map[uint64]uint64)},
		stopTimer:   func() {},
		types:       newTypeSet(),
		tagged:      make(map[string]*schema.Type),
		sink:        s,
		spare:       &encode.Chunk{ExpectedLen: chunkBytes},
		opening:     true,
		original:    emptyPeriod,
		chunkBytes:  chunkBytes,
		chunk:       &encode.Chunk{ExpectedLen: chunkBytes},
		overrun:     maxOverrun,
		serial:      1,
		covered:     emptyPeriod,
	}
	w.closeOnce = sync.OnceValue(w.close)
	w.shared = w.newBuffer()
	if !w.clock.virtual {
		w.clock.start = time.Now()
		w.clock.real = monotonic.New(w.clock.start)
	}
	w.clock.startTicks = w.clock.start.UnixNano()
	_, offset := w.clock.start.In(cmp.Or(o.Zone, time.UTC)).Zone()
	w.region = regionOf(offset)
	w.beginChunkAt(w.clock.startTicks)
	if !w.clock.virtual && o.FlushEvery > 0 {
		w.startTimer()
	}
	return w
}

func (w *Writer) startTimer() {
	stop := make(chan struct{})
	var running sync.WaitGroup
	w.stopTimer = func() {
		close(stop)
		running.Wait()
	}
	running.Go(func() {
		ticks := time.Tick(w.options.FlushEvery)
		for {
			select {
			case <-stop:
				return
			case <-ticks:
				if w.Flush() != nil {
					return // the next call on w reports it
				}
			}
		}
	})
}

// Start returns the time at which the recording began.
func (w *Writer) Start() time.Time { return w.clock.start }

// Size returns the length of the recording so far, written or not. Until Close it
// may fall short by the open chunk's metadata and 32 KiB for each thread.
func (w *Writer) Size() int64 {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.ended + int64(w.chunk.Len())
}

// Begin reads the writer's clock, for a later [EventType.CommitSince].
//
// That clock never goes back. It follows the wall clock forward, so an event
// that spans a suspend includes it. If the wall clock is set back, it stays ahead.
func (w *Writer) Begin() Ticks { return Ticks(w.clock.now()) }

// Flush ends the open chunk, writes every event committed so far, and calls
// the destination's Flush and Sync methods if it has them. What has been
// written is then a complete recording, whatever becomes of the process.
//
// Each chunk repeats the metadata and the constants that it uses, some kilobytes at least.
func (w *Writer) Flush() error {
	w.sinkMu.Lock()
	defer w.sinkMu.Unlock()
	w.flush()
	return w.failure()
}

// Close writes the remaining events and closes the file if [Create] opened it.
// It calls the destination's Flush method, but not Sync.
// It returns the first error in writing the recording, also when called again.
// After it, registering, committing and flushing return an error that wraps [fs.ErrClosed].
func (w *Writer) Close() error { return w.closeOnce() }

func (w *Writer) close() error {
	w.stopTimer()
	w.sinkMu.Lock()
	defer w.sinkMu.Unlock()
	w.err.CompareAndSwap(nil, &errWriterClosed)
	w.endChunk(final | endOfOriginal)
	if w.awaitSink() {
		w.fail(w.sink.flush())
	}
	w.fail(w.sink.close())
	return w.writeError()
}

func (w *Writer) failure() error {
	if err := w.err.Load(); err != nil {
		return *err
	}
	return nil
}

// writeError is failure, but for having been closed.
func (w *Writer) writeError() error {
	if err := w.err.Load(); err != nil && err != &errWriterClosed {
		return *err
	}
	return nil
}

// fail makes the sink's first error stick. The caller has the sink to itself.
func (w *Writer) fail(err error) {
	if err != nil && w.writeError() == nil {
		w.err.Store(new(fmt.Errorf("jfrwriter: %w", err)))
	}
}
