package assemble

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/jfrkit/jfrkit/timeline"
)

const (
	// A collection is held back until this many later events have been seen,
	// because each thread's events reach the file in their own time.
	heldEvents = 1 << 16

	// This many collections are held back whatever their size, and as many
	// unfinished ones: a concurrent cycle can outlast any number of chunks.
	heldCollections = 8

	// A chunk is matched against this many of the latest processes.
	searchedStreams = 64
)

// An Assembler joins parts into collections.
type Assembler struct {
	yield   func(*timeline.Collection) bool
	streams []*stream
	current *stream // whose drafts are pending
	pending map[uint32]*draft
	weight  int // of pending
	limit   int // the weight at which to release some
}

// New returns an assembler that passes collections to yield, until that returns false.
func New(yield func(*timeline.Collection) bool) *Assembler {
	return &Assembler{yield: yield, pending: make(map[uint32]*draft)}
}

// Add takes the next part of the file. It reports whether to go on.
func (a *Assembler) Add(p *Part) bool {
	s := a.streamOf(p)
	s.extend(p)
	if !p.fromCollector {
		return true
	}
	if s != a.current {
		if !a.Flush() {
			return false
		}
		a.current = s
	}
	for id, d := range p.drafts {
		d.tickOrigin = p.tickOrigin
		a.weight += d.weight
		if earlier := a.pending[id]; earlier != nil {
			earlier.absorb(d)
		} else {
			a.pending[id] = d
		}
	}
	p.drafts, p.last, p.runOf = nil, nil, nil // so that each draft is freed once it is built
	if a.weight < a.limit {
		return true
	}
	return a.release(a.complete())
}

func (a *Assembler) streamOf(p *Part) *stream {
	for _, s := range slices.Backward(a.streams[max(len(a.streams)-searchedStreams, 0):]) {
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
func (a *Assembler) repeatsCollection(p *Part) bool {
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

// Flush yields every collection that is held back. It reports whether to go on.
func (a *Assembler) Flush() bool { return a.release(a.byEnd()) }

// JVMs returns the processes seen so far. A profiler's chunks count only if there are no others.
func (a *Assembler) JVMs() []*timeline.JVM {
	var jvms []*timeline.JVM
	for _, s := range a.streams {
		if s.fromCollector || a.current == nil {
			jvms = append(jvms, s.jvm)
		}
	}
	return jvms
}

func (a *Assembler) byEnd() []*draft {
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
func (a *Assembler) complete() []*draft {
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

// release builds and yields drafts, one at a time so that the caller finds each in the processor's cache.
func (a *Assembler) release(drafts []*draft) bool {
	for _, d := range drafts {
		delete(a.pending, d.id)
		a.weight -= d.weight
	}
	a.limit = a.weight + heldEvents // many small chunks must not each sort all that is pending
	if len(drafts) == 0 {
		return true
	}
	b := builder{jvm: a.current.jvm, collector: a.current.jvm.Collector}
	for i, d := range drafts {
		drafts[i] = nil
		if c := b.collection(d); c != nil && !a.yield(c) {
			return false
		}
	}
	return true
}
