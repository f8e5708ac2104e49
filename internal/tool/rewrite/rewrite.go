// Package rewrite copies the chunks of recordings into one file that every
// JDK reads correctly, leaving out what a [Filter] drops.
//
// JDK 17 and later take the chunks of a file for one JVM's. They carry
// constants over by key and type ID, metadata by its ID, and the clock. So in
// the output no key and no type ID ever gets a second meaning, and all chunks
// share one clock. Apart from that, values keep their bytes.
//
// A chunk passes through three steps. A selection finds the events to keep and
// the constants that they reach, on any goroutine. The numbering then gives
// those their keys, and an emitter writes them, both in file order.
package rewrite

import (
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/jfrkit/jfrkit/internal/format/jmcrule"
	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/pass"
)

// A Rewriter writes one recording. It is not safe for concurrent use.
type Rewriter struct {
	w      io.Writer
	filter *Filter

	layouts    layoutCache
	selections sync.Pool
	numbering  numbering
	clock      clock
	chunk      []byte // the latest, whose memory is reused
	emitter    emitter

	eventless []byte // the first chunk that the filter emptied, in case it empties all
	jmcNames  jmcrule.Names
	totals    Totals
}

// Totals say what a [Rewriter] has done.
type Totals struct {
	Chunks, Events int  // written
	Dropped        int  // events that the filter left out
	LostMethods    bool // some are referred to but not defined, on which jfr print fails
	Undeclared     int  // records of undeclared types, which nothing can decode and are left out

	// Renamed lists the event types that have events which JMC files under another name, since their fields differ between chunks.
	Renamed []string
}

// New returns a Rewriter that writes to w. With a nil filter it keeps every
// event and constant. With any other, it keeps only the constants that kept events reach.
func New(w io.Writer, filter *Filter) *Rewriter {
	rw := &Rewriter{w: w, filter: filter}
	rw.selections.New = func() any { return new(selection) }
	return rw
}

// Add appends the chunks of a recording.
func (rw *Rewriter) Add(recording pass.Source) error {
	// Writing is serial, so more goroutines would mostly hold more chunks in memory.
	return pass.Run(recording, pass.Consumer{Width: 2, Read: rw.read})
}

// AddChunk appends one chunk.
func (rw *Rewriter) AddChunk(c *pass.Chunk) error {
	write, err := rw.read(c)
	if err != nil {
		return err
	}
	return write()
}

// read makes the selection for a chunk, and returns what writes it.
func (rw *Rewriter) read(c *pass.Chunk) (pass.Merge, error) {
	s := rw.selections.Get().(*selection)
	s.make(c.Chunk, rw.layouts.get(c.Meta, rw.filter != nil && rw.filter.Secrets), rw.filter)
	if limit := growthLimit(c.Chunk); s.inlined > limit {
		return nil, fmt.Errorf("chunk at offset %d: %w: its pooled strings expand to more than %d MiB", c.Offset, wire.ErrLimit, limit>>20)
	}
	return func() error {
		defer rw.selections.Put(s)
		return rw.write(s)
	}, nil
}

func (rw *Rewriter) write(s *selection) error {
	rw.totals.Dropped += s.dropped
	rw.totals.Undeclared += s.Undeclared.Records
	for i := range s.pools {
		p := &s.pools[i]
		rw.totals.LostMethods = rw.totals.LostMethods || p.danglingBits != 0 && p.plan.Modern == "jdk.types.Method"
	}
	emptied := rw.filter != nil && len(s.events) == 0
	if emptied && (rw.eventless != nil || rw.totals.Chunks > 0) {
		return nil
	}
	rw.numbering.number(s)
	header := rw.clock.header(s.Chunk, s.start, s.end)
	rw.chunk = rw.emitter.emit(rw.chunk, s, header, rw.clock.origin)
	if emptied {
		rw.eventless = slices.Clone(rw.chunk)
		return nil
	}
	rw.totals.Events += len(s.events)
	rw.noteRenamed(s)
	return rw.writeChunk(rw.chunk)
}

func (rw *Rewriter) writeChunk(data []byte) error {
	rw.totals.Chunks++
	_, err := rw.w.Write(data)
	return err
}

// Finish completes the recording.
func (rw *Rewriter) Finish() (Totals, error) {
	var err error
	if rw.totals.Chunks == 0 && rw.eventless != nil {
		err = rw.writeChunk(rw.eventless)
	}
	return rw.totals, err
}
