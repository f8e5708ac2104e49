package jfrwriter

import (
	"slices"

	"github.com/jfrkit/jfrkit/internal/format/encode"
	"github.com/jfrkit/jfrkit/internal/format/wire"
)

// accept adds events, and the constants that they refer to, to the open chunk.
func (w *Writer) accept(records []byte, refs []*constant, covered period) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.chunk.Len() >= w.chunkBytes+w.overrun { // any number of threads can get here before one ends the chunk
		w.sealed = append(w.sealed, w.seal(&encode.Chunk{ExpectedLen: w.chunk.ExpectedLen}))
	}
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

// A sealedChunk takes no more events.
type sealedChunk struct {
	*encode.Chunk
	covered period
}

// seal returns the open chunk, and opens next. The caller holds mu.
func (w *Writer) seal(next *encode.Chunk) sealedChunk {
	c := sealedChunk{w.chunk, w.covered}
	w.chunk, w.covered = next, emptyPeriod
	w.serial++
	w.ended += int64(c.Len())
	return c
}

// due reports whether the open chunk is full, and whether it has reached the deadline.
func (w *Writer) due() (full, late bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.chunk.Len() >= w.chunkBytes || len(w.sealed) > 0, w.covered.last >= w.deadline.Load()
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
		w.endChunk(0)
	}
}

// The caller of the following methods holds sinkMu.

func (w *Writer) flush() {
	if w.failure() != nil {
		return
	}
	w.endChunk(0)
	if w.awaitSink() {
		w.fail(w.sink.sync())
	}
}

// awaitSink waits for the write under way, and reports whether all have succeeded.
func (w *Writer) awaitSink() bool {
	w.writing.Wait()
	return w.writeError() == nil
}

// An ending is flags that say how a chunk ends.
type ending uint8

const (
	final         ending = 1 << iota // the recording ends with it
	endOfOriginal                    // so does the chunk that was being copied, if any
	ifNotEmpty                       // even the first is not written without events
	splitOff                         // the next has more events of the same time
)

// endChunk ends the open chunk with all that the threads have buffered, and starts
// writing it. It writes no empty chunk, unless the recording would otherwise have none.
func (w *Writer) endChunk(how ending) {
	if !w.awaitSink() {
		return
	}
	w.mu.Lock()
	threads := slices.Clone(w.threads)
	w.mu.Unlock()
	for _, th := range threads {
		th.mu.Lock()
		th.handOver()
		th.mu.Unlock()
		w.writeSealed()
	}

	w.mu.Lock()
	if w.chunk.Len() == 0 && (w.serial > 1 || how&ifNotEmpty != 0) {
		w.mu.Unlock()
		return
	}
	earlier, last := w.sealed, w.seal(w.spare)
	w.sealed, w.spare = nil, last.Chunk
	w.mu.Unlock()
	for _, c := range earlier {
		w.write(c, splitOff)
	}
	w.write(last, how)
}

// writeSealed writes the chunks that accept has split off, so that they do not pile up.
func (w *Writer) writeSealed() {
	w.mu.Lock()
	sealed := w.sealed
	w.sealed = nil
	w.mu.Unlock()
	for _, c := range sealed {
		w.write(c, splitOff)
	}
}

// write starts writing c, once the chunk before it is written.
func (w *Writer) write(c sealedChunk, how ending) {
	if !w.awaitSink() {
		return
	}
	w.mu.Lock()
	if w.metadata == nil {
		w.metadata = w.types.record(w.region)
	}
	metadata := w.metadata
	w.mu.Unlock()

	start, end := w.chunkTimes(c.covered, how)
	w.beginChunkAt(end)
	w.opening, w.splitAt = false, 0
	if how&splitOff != 0 {
		w.splitAt = start + 1
	}

	h := wire.Header{StartNanos: start, DurationNanos: end - start, StartTicks: start, TicksPerSecond: ticksPerSecond}
	if how&final != 0 {
		h.Flags = wire.FlagFinal
	}
	content := c.Len()
	finished := c.Finish(h, metadata)
	w.mu.Lock()
	w.ended += int64(len(finished) - content)
	w.mu.Unlock()
	w.writing.Go(func() { w.fail(w.sink.write(finished)) })
}

// chunkTimes returns the times of the chunk that ends. Chunks abut, as the JVM's do, so their durations add up
// to the recording's. None is instant, because Mission Control drops a chunk that starts when another does.
func (w *Writer) chunkTimes(covered period, how ending) (start, end int64) {
	start = w.chunkEnd
	if w.opening {
		start = firstStart(start, covered)
	} else if w.splitAt != 0 { // overlap, or a reader that chooses chunks by their times would miss events
		start = min(start, max(covered.first, w.splitAt))
	}
	switch {
	case w.original != emptyPeriod:
		moved := covered != emptyPeriod && (covered.first > w.original.last && w.original.last > w.original.first || covered.last < w.original.first)
		if moved && w.opening {
			start = max(covered.first, 0)
		}
		if start = w.starts.Take(start); how&endOfOriginal != 0 && !moved {
			end = w.original.last
		}
	case !w.clock.virtual:
		end = w.clock.now()
	}
	return start, max(end, covered.last, start+1)
}

func (w *Writer) beginChunkAt(ticks int64) {
	w.chunkEnd = ticks
	deadline := ticks + int64(w.options.FlushEvery)
	if !w.clock.virtual || deadline <= ticks { // there is no interval, or it overflows
		deadline = forever
	}
	w.deadline.Store(deadline)
}
