package facts

import (
	"slices"
	"time"

	"github.com/jfrkit/jfrkit/internal/base/saturate"
	"github.com/jfrkit/jfrkit/internal/gc/explain"
	"github.com/jfrkit/jfrkit/internal/gc/names"
	"github.com/jfrkit/jfrkit/internal/query/series"
	"github.com/jfrkit/jfrkit/timeline"
)

// A Collector is what the garbage collector cost, and why.
type Collector struct {
	Paused, Stalled Loss
	ByTrigger       [names.Triggers]Triggered
	ByReason        map[timeline.Reason]*Diagnosed

	Forced  Loss // the full and degenerated pauses for which the heap had no room
	Starved Loss // the parts of pauses in which the collector's threads were busy, but not running

	After series.Series // the heap in use after each collection
	Peak  series.Series // and before

	// LastResorts are the times that a full collection followed another at once, and freed next to nothing.
	// HotSpot does that as its last try before it throws an OutOfMemoryError.
	LastResorts series.Series

	lastFull struct {
		end  time.Time
		left int64
	}
}

// Triggered are the collections with one family of causes.
type Triggered struct {
	Collections int
	Paused      Loss
	Concurrent  time.Duration // the time of their cycles, outside pauses

	// Of the first of them.
	Cause, Advice string
}

// Diagnosed are the pauses with one diagnosis.
type Diagnosed struct {
	Loss
	Time  time.Duration   // the part of their total that is put down to it
	Worst explain.Verdict // on the longest
	GCID  uint32          // likewise
}

func (s *subject) addCollection(c *timeline.Collection) {
	s.count.Collection(c)
	gc, trigger := &s.GC, names.TriggerOf(c.Cause)
	t := &gc.ByTrigger[trigger]
	if t.Collections++; t.Cause == "" {
		t.Cause, t.Advice = c.Cause, explain.CauseAdvice(c.Cause, c.JVM, c.Caller)
	}
	if _, scope := names.Collection(c.Name); scope == names.Concurrent {
		running := s.clip(c.Start, c.Duration)
		for i := range c.Pauses {
			running = max(running-c.Pauses[i].Duration, 0)
		}
		t.Concurrent = saturate.Add(t.Concurrent, running)
	}
	if c.HeapBefore <= 0 || c.HeapAfter <= 0 {
		return
	}
	gc.Peak.Add(c.Start, float64(c.HeapBefore))
	gc.After.Add(c.Start.Add(c.Duration), float64(c.HeapAfter))
	if trigger.NeedsHeap() && trigger != names.Locker && slices.ContainsFunc(c.Pauses, func(p timeline.Pause) bool { return p.Kind == timeline.Full }) {
		gc.addFull(c)
	}
}

func (gc *Collector) addFull(c *timeline.Collection) {
	const atOnce = 10 * time.Millisecond
	last := &gc.lastFull
	if c.Start.Sub(last.end) < atOnce && c.HeapBefore == last.left && c.HeapBefore-c.HeapAfter < c.HeapBefore/100 {
		gc.LastResorts.Add(c.Start, float64(c.HeapAfter))
	}
	last.end, last.left = c.Start.Add(c.Duration), c.HeapAfter
}

func (s *subject) addPause(c *timeline.Collection, p *timeline.Pause) error {
	gc, d, lost := &s.GC, s.tally.Add(c, p), s.clip(p.Start, p.Duration)
	trigger := names.TriggerOf(c.Cause)
	gc.Paused.add(p.Start, lost)
	gc.ByTrigger[trigger].Paused.add(p.Start, lost)
	if trigger.NeedsHeap() && (p.Kind == timeline.Full || p.Kind == timeline.Degenerated) {
		gc.Forced.add(p.Start, lost)
	}
	if d.CPUWanted > 0 {
		running := float64(p.CPU.User+p.CPU.System) / float64(d.CPUWanted)
		gc.Starved.add(p.Start, time.Duration(float64(lost)*min(max(1-running, 0), 1)))
	}
	if gc.ByReason == nil {
		gc.ByReason = make(map[timeline.Reason]*Diagnosed)
	}
	alike := gc.ByReason[d.Reason]
	if alike == nil {
		alike = new(Diagnosed)
		gc.ByReason[d.Reason] = alike
	}
	if alike.Count == 0 || lost > alike.Longest {
		alike.Worst, alike.GCID = explain.Judge(c, p), c.GCID
	}
	alike.add(p.Start, lost)
	alike.Time = saturate.Add(alike.Time, min(d.Time, lost))
	return nil
}

func (s *subject) addStall(stall *timeline.Stall) error {
	s.GC.Stalled.add(stall.Start, s.clip(stall.Start, stall.Duration))
	return s.count.Stall(stall)
}
