package jfrwriter

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/jfrkit/jfrkit/internal/format/encode"
	"github.com/jfrkit/jfrkit/internal/format/loan"
	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/jfrreader"
	"github.com/jfrkit/jfrkit/schema"
)

// Edits are what a [Copier] changes throughout a recording. A nil *Edits changes nothing, nor does a nil function.
// Neither function is called again before it has returned. They must not use the writer.
type Edits struct {
	// Type may change a copy of each of the recording's types, events and others alike: its name,
	// annotations, settings and fields. Values are copied by the names of their fields, so
	// deleting a field drops it. One that is added or renamed is zero unless Copy is given a value.
	Type func(*schema.Type)

	// Text returns what to write for a recorded string, wherever that stands: in an event, or as the
	// name of a thread, a class or a method. It must give the same result each time, as results are reused.
	Text func(string) string
}

// A Copier copies events from a [jfrreader.Reader] to a [Writer], with all that they refer to.
//
// The copy has the chunks of the original, each with its times, its time zone and all
// its types, and event types keep their IDs. A chunk of which no event is copied is left out.
// Constants get new keys, and those that are equal in every field become one.
//
// Copy one chunk after another. A copier is safe for concurrent use, but no faster for it, and
// chunks that are copied at the same time get mixed: readers could then take two JVMs for one.
type Copier struct {
	w     *Writer
	edits Edits

	// What a source remembers is guarded by the lock of the buffer that its events go into.
	current atomic.Pointer[source]

	mu           sync.Mutex
	sources      sources
	translations []*translation // the latest, of which there are few
	latest       chunkIdentity  // of the original
}

// A chunkIdentity is the same for all parts of a chunk.
type chunkIdentity struct {
	chunk  *wire.Chunk
	header wire.Header
	offset int64
}

// NewCopier returns a copier that writes to w. It needs no closing, and edits may be nil.
func (w *Writer) NewCopier(edits *Edits) *Copier {
	return &Copier{w: w, edits: *cmp.Or(edits, &Edits{})}
}

// Copy commits a copy of e. The changes, which may be nil, replace the values of the fields that they name.
// A struct that is given as [Fields] keeps its other fields, so that a thread can be renamed and keep its IDs:
//
//	if e.Name() == "jdk.ThreadPark" {
//		err = c.Copy(e, jfrwriter.Fields{"stackTrace": nil, "eventThread": jfrwriter.Fields{"javaName": "anonymous"}})
//	}
//
// If the changes move events in time, their chunk grows to cover them, or moves with them if all leave it.
// An event that cannot be written is left out, and the copy goes on.
func (c *Copier) Copy(e jfrreader.Event, changes Fields) error {
	if e == (jfrreader.Event{}) {
		return errors.New("jfrwriter: copy: the event is not from a reader")
	}
	from := open(e.Value())
	s := c.current.Load()
	if s == nil || s.loan != from.Loan {
		var err error
		if s, err = c.enter(from.Loan); err != nil {
			return err
		}
	}
	original := from.Field.Type
	t := s.translation.types[original.Index]
	return c.w.commitWith(nil, &s.translation.registration, t.Name, func(e *encoder, p *plan) (period, error) {
		start, body := e.beginRecord(p.ids[s.translation.events[original.Index]])
		var covered period
		if len(changes) == 0 {
			e.copied.start, e.copied.duration = s.bounds.first, 0
			e.copyFields(s, t, original, from.Pos)
			// Recorded events reach beyond their chunk, as one that began before the recording does. The chunk stays as it is.
			covered = periodOf(e.copied.start, e.copied.duration).within(s.bounds)
		} else {
			e.copyWithChanges(s, t, original, from.Pos, changes)
			if covered = e.periodAt(t, body); changes["startTime"] == nil && changes["duration"] == nil && covered != emptyPeriod {
				covered = covered.within(s.bounds)
			}
		}
		return covered, e.endRecord(start)
	})
}

// enter makes the chunk on loan the current source.
func (c *Copier) enter(l *loan.Loan) (*source, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	s := c.sources.of(l)
	if s.translation == nil {
		if err := c.begin(s); err != nil {
			return nil, err
		}
	}
	c.current.Store(s)
	return s, nil
}

// begin prepares for the first event of a chunk, or of a part of one.
func (c *Copier) begin(s *source) error {
	if err := c.w.failure(); err != nil {
		return err
	}
	h := s.Header
	covered := periodOf(min(max(h.StartNanos, 0), lastTick), h.DurationNanos)
	t, err := c.translate(s.Meta)
	if identity := (chunkIdentity{s.Chunk, h, s.Offset}); err == nil && (identity != c.latest || t.plan.Load() == nil) {
		c.latest, err = identity, c.w.beginCopy(t, covered, len(s.Data))
	}
	if err != nil {
		return fmt.Errorf("jfrwriter: copy the types: %w", err)
	}
	if s.translation, s.bounds = t, covered; h.DurationNanos <= 0 || !h.Finished() {
		s.bounds.last = lastTick // the header does not know the end
	}
	s.editText(c.edits.Text)
	return nil
}

// beginCopy ends the open chunk, and makes the next the copy of one with the given types, period and size.
func (w *Writer) beginCopy(t *translation, covered period, size int) (err error) {
	w.typesMu.Lock()
	defer w.typesMu.Unlock()
	w.sinkMu.Lock()
	defer w.sinkMu.Unlock()
	if w.failure() != nil {
		return w.failure()
	}
	if w.endChunk(endOfOriginal | ifNotEmpty); !w.isCurrent(&t.registration) {
		err = w.beginEpoch(&t.registration)
	}
	if w.starts == nil {
		w.starts = make(encode.Starts)
	}
	w.original, w.opening = covered, true
	w.beginChunkAt(covered.first)

	w.mu.Lock()
	defer w.mu.Unlock()
	region := t.from.Root().Child("region")
	if region != nil && w.options.Zone == nil && !slices.Equal(region.Attrs, w.region) && encode.MaxElementLen(region) <= maxRegionBytes {
		w.region, w.metadata = region.Attrs, nil
	}
	if w.options.ChunkBytes == 0 {
		const mostGrowth = 4 // times and keys take more bytes here than a JVM gives them
		w.chunkBytes = max(mostGrowth*min(size, maxChunkBytes/mostGrowth), defaultChunkBytes)
	}
	return err
}
