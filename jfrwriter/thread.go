package jfrwriter

import (
	"fmt"
	"io/fs"
	"slices"
	"sync"

	"github.com/jfrkit/jfrkit/schema"
)

// maxBufferBytes is how much a thread gathers before it takes the writer's lock.
const maxBufferBytes = 32 << 10

// A Thread is a buffer of events, and the thread that they name by default.
// It is safe for concurrent use, but fastest when each goroutine has its own.
//
// It gathers 32 KiB of events before it passes them on. With the list of their
// constants, that takes 40 to 130 KiB of memory, and 256 KiB at most.
type Thread struct {
	w *Writer

	mu      sync.Mutex // contended only while a chunk ends
	encoder encoder
	covered period
	closed  bool

	_ [64]byte // keeps two threads off one cache line
}

// NewThread returns a buffer whose events have id as their default EventThread.
// The writer holds on to it until either is closed.
//
// A type that has a StartTime field but no EventThread records no thread.
func (w *Writer) NewThread(id schema.Thread) *Thread {
	th := w.newBuffer()
	th.mu.Lock()
	defer th.mu.Unlock()
	th.encoder.self = &id
	return th
}

func (w *Writer) newBuffer() *Thread {
	th := &Thread{w: w, covered: emptyPeriod}
	th.encoder.table = w.constants
	th.encoder.allowNonPortable = w.options.AllowNonPortable
	w.mu.Lock()
	defer w.mu.Unlock()
	w.threads = append(w.threads, th)
	return th
}

// Close passes the buffered events to the writer and frees the buffer.
// A thread that lives as long as its writer need not be closed.
func (th *Thread) Close() error {
	th.mu.Lock()
	th.handOver()
	th.closed, th.encoder = true, encoder{}
	th.mu.Unlock()

	w := th.w
	w.mu.Lock()
	if i := slices.Index(w.threads, th); i >= 0 {
		w.threads = slices.Delete(w.threads, i, i+1)
	}
	w.mu.Unlock()
	w.rotateIfDue()
	return w.writeError()
}

var errThreadClosed = fmt.Errorf("jfrwriter: thread: %w", fs.ErrClosed)

// The caller of the following methods holds th.mu.

func (th *Thread) isFull() bool {
	return len(th.encoder.buf)+th.encoder.newConstantBytes >= th.w.bufferBytes
}

// handOver moves the buffered events into the writer's open chunk.
func (th *Thread) handOver() {
	e := &th.encoder
	if len(e.buf) == 0 {
		return
	}
	th.w.accept(e.buf, e.refs, th.covered)
	e.rewind(mark{})
	e.newConstantBytes, e.unfoldedBytes, e.selfType, th.covered = 0, 0, nil, emptyPeriod
	e.shrink()
}
