package jfrwriter

import (
	"slices"

	"github.com/jfrkit/jfrkit/internal/format/wire"
)

// accept adds events, and the constants that they refer to, to the open chunk.
func (w *Writer) accept(records []byte, refs []*constant, covered period) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.chunk.AddEvents(records)
	w.addConstants(refs)
	w.covered.include(covered)
}

func (w *Writer) addConstants(constants []*constant) {
	for _, c := range constants {
		if c.lastChunk != w.serial {
			c.lastChunk = w.serial
			w.addConstants(c.refs)
			w.chunk.AddConstant(c.typeID, c.key, c.value)
		}
	}
}

// due reports whether the open chunk is full, and whether it has reached the deadline.
func (w *Writer) due() (full, late bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.chunk.Len() >= w.options.ChunkBytes, w.covered.last >= w.deadline.Load()
}

// rotateIfDue ends the open chunk if its time has come. While one chunk is
// being written the next fills up, and then committers wait here for the sink.
func (w *Writer) rotateIfDue() {
	if full, late := w.due(); !full && !late {
		return
	}
	w.sinkMu.Lock()
	defer w.sinkMu.Unlock()
	switch full, late := w.due(); {
	case late:
		w.flush()
	case full:
		w.endChunk(false)
	}
}

// The caller of the following methods holds sinkMu.

func (w *Writer) flush() {
	if w.failure() != nil {
		return
	}
	w.endChunk(false)
	if w.awaitSink() {
		w.fail(w.sink.sync())
	}
}

// awaitSink waits for the write under way, and reports whether all have succeeded.
func (w *Writer) awaitSink() bool {
	w.writing.Wait()
	return w.writeError() == nil
}

// endChunk ends the open chunk with all that the threads have buffered, and starts
// writing it. It writes no empty chunk, unless the recording would otherwise have none.
func (w *Writer) endChunk(final bool) {
	if !w.awaitSink() {
		return
	}
	w.mu.Lock()
	threads := slices.Clone(w.threads)
	w.mu.Unlock()
	for _, th := range threads {
		th.mu.Lock()
		if !th.closed {
			th.handOver()
			th.encoder.cache.refresh() // or an idle thread would keep forgotten constants alive
		}
		th.mu.Unlock()
	}

	w.mu.Lock()
	chunk, covered, isFirst := w.chunk, w.covered, w.serial == 1
	if chunk.Len() == 0 && !isFirst {
		w.mu.Unlock()
		return
	}
	if w.metadata == nil {
		w.metadata = w.types.record()
	}
	metadata := w.metadata
	w.chunk, w.spare, w.covered = w.spare, chunk, emptyPeriod
	w.serial++
	content := chunk.Len()
	w.ended += int64(content)
	w.mu.Unlock()

	// Chunks abut, as the JVM's do, so their durations add up to the recording's.
	// None is instant, because Mission Control drops a chunk that starts when another does.
	start := w.chunkEnd
	if isFirst {
		start = firstStart(start, covered)
	}
	end := max(covered.last, start+1)
	if !w.clock.virtual {
		end = max(end, w.clock.now())
	}
	w.beginChunkAt(end)

	h := wire.Header{StartNanos: start, DurationNanos: end - start, StartTicks: start, TicksPerSecond: ticksPerSecond}
	if final {
		h.Flags = wire.FlagFinal
	}
	finished := chunk.Finish(h, metadata)
	w.mu.Lock()
	w.ended += int64(len(finished) - content)
	w.mu.Unlock()
	w.writing.Go(func() { w.fail(w.sink.write(finished)) })
}

func (w *Writer) beginChunkAt(ticks int64) {
	w.chunkEnd = ticks
	deadline := ticks + int64(w.options.FlushEvery)
	if !w.clock.virtual || deadline <= ticks { // there is no interval, or it overflows
		deadline = forever
	}
	w.deadline.Store(deadline)
}
