package assemble

import (
	"cmp"
	"maps"
	"slices"
	"time"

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

// An assembler joins parts into collections.
type assembler struct {
	visit   func(*timeline.Collection) error
	builder builder
	streams []*stream
	current *stream // whose drafts are pending
	pending map[uint32]*draft
	weight  int // of pending
	limit   int // the weight at which to release some
}

func newAssembler(visit func(*timeline.Collection) error) *assembler {
	return &assembler{visit: visit, pending: make(map[uint32]*draft)}
}

// add takes the next part of the file. It returns the error of a visit.
func (a *assembler) add(p *part) error {
	p.endRun()
	s := a.streamOf(p)
	s.extend(p)
	if !p.DeclaresGC {
		return nil
	}
	if s != a.current {
		if err := a.flush(); err != nil {
			return err
		}
		a.current = s
	}
	for id, d := range p.drafts {
		d.tickOrigin = p.Timing.TickOrigin
		a.weight += d.weight
		if earlier := a.pending[id]; earlier != nil {
			earlier.absorb(d)
		} else {
			a.pending[id] = d
		}
	}
	p.drafts, p.last, p.runOf = nil, nil, nil // so that each draft is freed once it is built
	if a.weight < a.limit {
		return nil
	}
	return a.release(a.complete())
}

// streamOf returns the stream that p continues, or a new one. It goes by the pass's
// rule and also by the gcIds, which can show that what looks like one JVM is two.
func (a *assembler) streamOf(p *part) *stream {
	for _, s := range slices.Backward(a.streams[max(len(a.streams)-pass.RememberedJVMs, 0):]) {
		if s.continuedBy(p) && (s != a.current || !a.repeatsCollection(p)) {
			return s
		}
	}
	s := &stream{jvm: &timeline.JVM{FileStart: utc(p.time.Start)}}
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

// flush visits every collection that is held back.
func (a *assembler) flush() error { return a.release(a.byEnd()) }

// jvms returns the processes seen so far. A profiler's chunks count only if there are no others.
func (a *assembler) jvms() []*timeline.JVM {
	var jvms []*timeline.JVM
	for _, s := range a.streams {
		if s.trail.DeclaresGC || a.current == nil {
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
		if c := a.builder.collection(a.current.jvm, d); c != nil {
			if err := a.visit(c); err != nil {
				return err
			}
		}
	}
	return nil
}
