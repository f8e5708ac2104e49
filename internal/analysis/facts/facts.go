// Package facts gathers what a recording says about the health of each of its JVMs, in one pass and in bounded memory.
// It judges nothing. Its strings hold recorded text as it is.
package facts

import (
	"fmt"
	"slices"
	"time"

	"github.com/jfrkit/jfrkit/internal/analysis/inventory"
	"github.com/jfrkit/jfrkit/internal/gc/assemble"
	"github.com/jfrkit/jfrkit/internal/gc/explain"
	"github.com/jfrkit/jfrkit/internal/gc/heap"
	"github.com/jfrkit/jfrkit/internal/gc/pauses"
	"github.com/jfrkit/jfrkit/internal/query/filter"
	"github.com/jfrkit/jfrkit/internal/query/group"
	"github.com/jfrkit/jfrkit/internal/query/pass"
	"github.com/jfrkit/jfrkit/internal/query/value"
	"github.com/jfrkit/jfrkit/timeline"
)

// Options narrow what is gathered.
type Options struct {
	Window filter.Window
	App    []string // the prefixes of the application's classes; by default all but the JDK's
}

// Facts are what is known about one JVM within the window.
type Facts struct {
	JVM      *timeline.JVM
	Period   timeline.Period // from the first moment that was recorded to the last
	Recorded time.Duration   // the part of that without gaps
	Types    inventory.Inventory

	Overview *explain.Overview
	Heap     *heap.Summary
	GC       Collector
	Stops    Stops

	Gauges
	Setup
	Incidents
	Profiles
	Requests []Requests // by total time, largest first
}

// mostJVMs bounds memory, and the length of an answer.
const mostJVMs = 1000

// Gather reads a recording once, and returns the facts about its JVMs, the earliest first. The other visitors share the pass.
func Gather(recording pass.Source, o *Options, others ...pauses.Visitor) ([]*Facts, error) {
	g := &gathering{Options: o, byJVM: make(map[*timeline.JVM]*subject)}
	v := pauses.Visitor{
		BorrowsSpans: true,
		Chunk:        g.addChunk,
		Collection:   func(c *timeline.Collection) { g.byJVM[c.JVM].addCollection(c) },
		Allocation:   func(a assemble.Allocation) { g.byJVM[a.JVM].count.Allocation(a) },
		Pause:        func(c *timeline.Collection, p *timeline.Pause) error { return g.byJVM[c.JVM].addPause(c, p) },
		Stop:         func(s *timeline.Stop) error { return g.byJVM[s.JVM].addStop(s) },
		Stall:        func(s *timeline.Stall) error { return g.byJVM[s.JVM].addStall(s) },
	}
	for _, other := range others {
		v = v.And(other)
	}
	if _, err := v.Walk(recording, &o.Window, pass.Consumer{Read: narrow}); err != nil {
		return nil, err
	}
	all := make([]*Facts, len(g.subjects))
	for i, s := range g.subjects {
		all[i] = s.finish()
	}
	slices.SortStableFunc(all, func(a, b *Facts) int { return explain.EarlierFirst(a.JVM, b.JVM) })
	return all, nil
}

// A gathering is one pass.
type gathering struct {
	*Options
	subjects []*subject
	byJVM    map[*timeline.JVM]*subject
}

// A subject is a JVM whose facts are being gathered.
type subject struct {
	Facts
	*Options
	onlyProfiled bool // all its chunks so far are a profiler's
	hasLoad      bool // a jdk.CPULoad has been read

	tally    explain.Tally
	count    pauses.Visitor // fills the tally
	seams    []int64        // the times at which chunks begin and end, in nanoseconds since 1970
	tables   []*group.Table
	requests requestLog
}

func (g *gathering) addChunk(c *pass.Chunk, jvm *timeline.JVM) error {
	s := g.subjectOf(c, jvm)
	if len(g.subjects) > mostJVMs {
		return fmt.Errorf("it joins the recordings of more than %d JVMs; split it with jfrdump disassemble", mostJVMs)
	}
	s.seams = append(s.seams, c.Timing.Start, c.Timing.End)
	s.Types.Add(c)
	s.Damaged = s.Damaged || c.LostEvents()
	r := &reader{value.NewReader(c.Chunk), s, c}
	c.Walk(func(w *pass.Chunk) {
		r.askForGauges(w)
		r.askForSetup(w)
		r.askForIncidents(w)
		r.askForRequests(w)
	})
	if err := r.Expansion.Err(); err != nil {
		return err
	}
	return group.Add(c, s.tables...)
}

// subjectOf returns the subject that a chunk is about. The pass gives a profiler's chunks a JVM of their
// own, but they belong to the one that was recorded at the same time, whichever comes first in the file.
func (g *gathering) subjectOf(c *pass.Chunk, jvm *timeline.JVM) *subject {
	byProfiler, s := !c.DeclaresGC, g.byJVM[jvm]
	if s != nil && s.JVM == jvm && !s.onlyProfiled {
		return s
	}
	for _, other := range slices.Backward(g.subjects) {
		if other.onlyProfiled != byProfiler && other.coincides(c.Timing) {
			s = other
			break
		}
	}
	if s == nil {
		s = &subject{Facts: Facts{JVM: jvm}, Options: g.Options, onlyProfiled: true, tally: explain.Tally{Window: g.Window}}
		s.count, s.tables = s.tally.Visitor(), s.newTables()
		g.subjects = append(g.subjects, s)
	}
	if !byProfiler {
		s.JVM, s.onlyProfiled = jvm, false
	}
	g.byJVM[jvm] = s
	return s
}

// coincides reports whether a chunk shares some time with those of s.
func (s *subject) coincides(t pass.Timing) bool {
	return t.Start <= slices.Max(s.seams) && t.End >= slices.Min(s.seams)
}

func (s *subject) finish() *Facts {
	s.Overview = s.tally.Overview([]*timeline.JVM{s.JVM})
	s.Heap, s.Recorded = &s.Overview.Heaps[0], s.Overview.Recorded
	if periods := s.Overview.Periods; len(periods) > 0 {
		s.Period = timeline.Period{Start: periods[0].Start, End: periods[len(periods)-1].End}
	}
	s.Requests = s.requests.result()
	s.finishTables()
	facts := s.Facts
	return &facts
}
