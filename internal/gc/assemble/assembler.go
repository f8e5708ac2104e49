package assemble

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/jfrkit/jfrkit/internal/gc/names"
	"github.com/jfrkit/jfrkit/internal/query/pass"
	"github.com/jfrkit/jfrkit/timeline"
)

const (
	// A collection is held back until this many later events have been seen,
	// because each thread's events reach the file in their own time.
	heldEvents = 1 << 16

	// This many collections are held back whatever their size, and as many
	// unfinished ones: a concurrent cycle can outlast any number of chunks.
	heldCollections = 8
)

// An assembler joins parts into collections and stops.
type assembler struct {
	visitor Visitor
	builder builder
	streams []*stream
	current *stream // whose drafts, calls and stops are pending
	pending map[uint32]*draft
	weight  int // of pending
	limit   int // the weight at which to release some
	calls   gcCalls
	stops   stopQueue
	from    time.Time // what ends before this is not visited; see [wire.Piece.Skipped]
}

func newAssembler(v Visitor) *assembler {
	return &assembler{visitor: v, builder: builder{lendsSpans: v.BorrowsSpans}, pending: make(map[uint32]*draft)}
}

// add takes the next chunk of the file, and the part that was read from it. It returns the error of a visit.
func (a *assembler) add(c *pass.Chunk, p *part) error {
	if p.overflows {
		return tooMany(mostInChunk, "collections or pauses are in one chunk")
	}
	p.endRun()
	s := a.streamOf(p, cmp.Or(c.Origin, p.time.Start))
	s.extend(p)
	if c.Skipped {
		a.from = utc(c.Header.End())
	}
	hasEvents := p.DeclaresGC || len(p.pieces) > 0 || len(p.stalls) > 0
	if hasEvents && s != a.current {
		if err := a.flush(); err != nil {
			return err
		}
		a.current, s.hasEvents = s, true
	}
	if a.visitor.Chunk != nil {
		if err := a.visitor.Chunk(c, s.jvm); err != nil {
			return err
		}
	}
	if !hasEvents {
		return nil
	}
	if err := a.visitStalls(p.stalls); err != nil {
		return err
	}
	if bytes, known := p.allocated(); known {
		a.visitor.Allocation(Allocation{s.jvm, timeline.Period{Start: utc(p.time.Start), End: utc(p.time.End)}, bytes})
	}
	a.calls.add(p.calls)
	a.stops.pieces = append(a.stops.pieces, p.pieces...)
	for id, d := range p.drafts {
		d.tickOrigin = p.Timing.TickOrigin
		a.weight += d.weight
		if earlier := a.pending[id]; earlier != nil {
			earlier.absorb(d)
		} else {
			a.pending[id] = d
		}
		if err := a.pending[id].checkSize(); err != nil {
			return err
		}
	}
	p.drafts, p.last, p.runOf = nil, nil, nil // so that each draft is freed once it is built
	if c.Last {
		return a.releaseBefore(c.Header.End() + int64(time.Second))
	} else if c.Live {
		return a.releaseBefore(c.Header.StartNanos)
	}
	if a.weight >= a.limit {
		if err := a.release(a.complete()); err != nil {
			return err
		}
	}
	if !a.stops.isFull() {
		return nil
	}
	return a.stops.release(s.jvm, holdLatest(heldPieces, a.pendingTimes()), a.visitStop)
}

// wants reports whether something that lasts d from start is to be visited.
func (a *assembler) wants(start time.Time, d time.Duration) bool {
	return a.from.IsZero() || !start.Add(d).Before(a.from)
}

func (a *assembler) visitStop(s *timeline.Stop, in *pauseOf) error {
	switch {
	case !a.wants(s.Start, s.Duration):
		return nil
	case a.visitor.StopAndPause == nil:
		return a.visitor.Stop(s)
	case in == nil:
		return a.visitor.StopAndPause(s, nil, nil)
	}
	return a.visitor.StopAndPause(s, in.collection, in.pause)
}

func (a *assembler) visitStalls(stalls []timeline.Stall) error {
	if a.visitor.Stall == nil {
		return nil
	}
	slices.SortStableFunc(stalls, func(a, b timeline.Stall) int { return a.Start.Compare(b.Start) })
	for _, s := range stalls {
		if s.JVM = a.current.jvm; !a.wants(s.Start, s.Duration) {
			continue
		}
		if err := a.visitor.Stall(&s); err != nil {
			return err
		}
	}
	return nil
}

// pendingTimes returns the time that each pending draft has events in, in order of their start.
func (a *assembler) pendingTimes() []interval {
	times := make([]interval, 0, len(a.pending))
	for _, d := range a.pending {
		times = append(times, d.extent)
	}
	slices.SortFunc(times, func(a, b interval) int { return cmp.Compare(a.Start, b.Start) })
	return times
}

// streamOf returns the stream that p continues, or a new one. It goes by the pass's
// rule and also by the gcIds, which can show that what looks like one JVM is two.
func (a *assembler) streamOf(p *part, origin int64) *stream {
	for _, s := range slices.Backward(a.streams[max(len(a.streams)-pass.RememberedJVMs, 0):]) {
		if s.continuedBy(p) && (s != a.current || !a.repeatsCollection(p)) {
			return s
		}
	}
	s := &stream{jvm: &timeline.JVM{FileStart: utc(origin)}}
	if len(a.streams) > 0 {
		s.jvm.FileStart = a.streams[0].jvm.FileStart
	}
	a.streams = append(a.streams, s)
	return s
}

// repeatsCollection reports whether p has a collection that has already run,
// which tells apart two processes that do not say who they are.
func (a *assembler) repeatsCollection(p *part) bool {
	const longestSilence = int64(100 * time.Millisecond) // of all workers within one pause
	for id, d := range p.drafts {
		earlier := a.pending[id]
		switch {
		case earlier == nil:
		case earlier.finished && d.finished:
			return true
		case a.current.jvm.Collector == "" && len(earlier.runs) > 0 && len(d.runs) > 0 && d.extent.Start-earlier.extent.End > longestSilence:
			return true
		}
	}
	return false
}

// flush visits every collection and stop that is held back.
func (a *assembler) flush() error {
	if a.current == nil {
		return nil
	}
	if err := a.release(a.byEnd()); err != nil {
		return err
	}
	a.calls, a.builder.lastOld = nil, oldGeneration{}
	return a.stops.release(a.current.jvm, holdLatest(0, nil), a.visitStop)
}

// jvms returns the processes seen so far. A profiler's chunks count only if there are no others.
func (a *assembler) jvms() []*timeline.JVM {
	var jvms []*timeline.JVM
	for _, s := range a.streams {
		if s.hasEvents || a.current == nil {
			jvms = append(jvms, s.jvm)
		}
	}
	return jvms
}

func (a *assembler) byEnd() []*draft {
	return slices.SortedFunc(maps.Values(a.pending), func(a, b *draft) int {
		return cmp.Or(cmp.Compare(a.end(), b.end()), cmp.Compare(a.id, b.id))
	})
}

func (d *draft) end() int64 {
	if d.finished {
		return d.time.End
	}
	return d.extent.End
}

// complete returns the pending drafts that later chunks will not add to, in order of their end.
func (a *assembler) complete() []*draft {
	drafts := a.byEnd()
	laterEvents, unfinished := 0, 0
	for i, d := range slices.Backward(drafts) {
		if !d.finished {
			unfinished++
		}
		if laterEvents < heldEvents || len(drafts)-i <= heldCollections || !d.finished && unfinished <= heldCollections {
			drafts[i] = nil
		}
		laterEvents += d.weight
	}
	return slices.DeleteFunc(drafts, func(d *draft) bool { return d == nil })
}

// release builds and visits drafts, one at a time so that the caller finds each in the processor's cache.
func (a *assembler) release(drafts []*draft) error {
	for _, d := range drafts {
		delete(a.pending, d.id)
		a.weight -= d.weight
	}
	a.limit = a.weight + heldEvents // many small chunks must not each sort all that is pending
	for i, d := range drafts {
		drafts[i] = nil
		c, err := a.builder.collection(a.current.jvm, d)
		if err != nil {
			return err
		} else if c == nil {
			continue
		}
		if c.Cause == names.SystemGC {
			c.Caller = a.calls.during(d.time.Start)
		}
		if a.visitor.wantsStops() {
			a.stops.addPauses(c, d, a.visitor.StopAndPause != nil)
		}
		if !a.wants(c.Start, c.Duration) {
			continue
		}
		if err := a.visitor.Collection(c); err != nil {
			return err
		}
	}
	return nil
}
