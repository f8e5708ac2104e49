// Package heap follows the use of the heap through a JVM's collections: how fast
// it fills, how fast the old generation does, and how much of it is alive.
package heap

import (
	"slices"
	"time"

	"github.com/jfrkit/jfrkit/internal/base/saturate"
	"github.com/jfrkit/jfrkit/internal/gc/assemble"
	"github.com/jfrkit/jfrkit/internal/gc/names"
	"github.com/jfrkit/jfrkit/internal/query/series"
	"github.com/jfrkit/jfrkit/timeline"
)

// A Summary describes the heap of one JVM.
type Summary struct {
	JVM                   *timeline.JVM
	Recorded              time.Duration
	Allocation, Promotion Rate
	ByThreads             bool  // the Allocation is by the threads' own account, rather than by the growth of the heap
	Used                  int64 // after the last collection; 0 if not recorded
	Live                  LiveSet
	LivePoints            []series.Point // what the old collections left, one after another
}

// A Rate is a number of bytes, and the time in which they were counted. The zero Rate is not known.
type Rate struct {
	Bytes int64
	In    time.Duration
}

// Known reports whether anything was measured.
func (r Rate) Known() bool { return r.In > 0 }

// PerSecond returns the bytes in a second, or 0 if that is not known.
func (r Rate) PerSecond() float64 {
	if !r.Known() {
		return 0
	}
	return float64(r.Bytes) / r.In.Seconds()
}

// Add counts another stretch of time.
func (r *Rate) Add(other Rate) {
	r.Bytes, r.In = saturate.Add(r.Bytes, other.Bytes), saturate.Add(r.In, other.In)
}

// IsPartial reports whether the allocation was measured in less than half of the time, so that it may be a burst.
func (s *Summary) IsPartial() bool { return s.Allocation.In < s.Recorded/2 }

// Room returns what the live set leaves of the largest heap, if both are known.
func (s *Summary) Room() (bytes int64, known bool) {
	return max(s.JVM.MaxHeap-s.Live.Bytes, 0), s.JVM.MaxHeap > 0 && s.Live.Collections > 0
}

// OldRoom is [Summary.Room] for the old generation, if that has a limit of its own.
func (s *Summary) OldRoom() (bytes int64, known bool) {
	_, known = s.Room()
	return max(MaxOld(s.JVM)-s.Live.Bytes, 0), known && names.HasFixedGenerations(s.JVM.Collector)
}

// MaxOld returns the most that the old generation can hold.
func MaxOld(jvm *timeline.JVM) int64 {
	switch {
	case !names.HasFixedGenerations(jvm.Collector):
		return jvm.MaxHeap
	case jvm.MaxYoung <= 0 || jvm.MaxYoung >= jvm.MaxHeap:
		return jvm.MaxHeap - jvm.MaxHeap/3 // the default
	}
	return jvm.MaxHeap - jvm.MaxYoung
}

// IsNearlyFull reports whether that much live data leaves the collector too little room.
func IsNearlyFull(jvm *timeline.JVM, live int64) bool {
	if names.HasFixedGenerations(jvm.Collector) {
		return jvm.MaxHeap > 0 && live >= MaxOld(jvm)/10*9
	}
	return jvm.MaxHeap > 0 && live >= jvm.MaxHeap/10*7
}

// A Tally collects summaries from a stream of collections, in bounded memory. The zero value is ready to use.
type Tally struct {
	// Grew, unless nil, is told of each stretch between two collections in which the allocation was measured.
	Grew func(jvm *timeline.JVM, since time.Time, growth Rate)

	byJVM map[*timeline.JVM]*history
}

// A history is what the collections of one JVM have shown so far.
type history struct {
	first      time.Time // the start of the earliest collection
	last       reading   // after the latest one
	peak       int64     // the most in use before any
	emptied    time.Time // when eden last was
	allocation Rate      // by the growth of the heap
	byThreads  Rate
	promotion  Rate
	live       liveLog
}

// A reading is the heap in use at one time.
type reading struct {
	at    time.Time
	used  int64
	exact bool // a full pause left it, so none of it is garbage
}

// Add counts a collection. Those of one JVM must come in order of their end.
func (t *Tally) Add(c *timeline.Collection) {
	if c.JVM == nil || c.HeapBefore <= 0 || c.HeapAfter <= 0 {
		return
	}
	h := t.historyOf(c.JVM)
	if h.first.IsZero() {
		h.first = c.Start
	}
	after := reading{c.Start.Add(c.Duration), c.HeapAfter, hasPause(c, timeline.Full)}
	if after.at.Before(h.last.at) {
		return
	}
	if growth, measured := h.growthUntil(c); measured {
		h.allocation.Add(growth)
		if t.Grew != nil {
			t.Grew(c.JVM, h.last.at, growth)
		}
	}
	h.addPromotion(c, after.at)
	h.live.add(after, collectsOld(c))
	h.last, h.peak = after, max(h.peak, c.HeapBefore)
}

// AddAllocation counts what the threads say they allocated.
func (t *Tally) AddAllocation(a assemble.Allocation) {
	t.historyOf(a.JVM).byThreads.Add(Rate{a.Bytes, a.End.Sub(a.Start)})
}

func (t *Tally) historyOf(jvm *timeline.JVM) *history {
	if t.byJVM == nil {
		t.byJVM = make(map[*timeline.JVM]*history)
	}
	if t.byJVM[jvm] == nil {
		t.byJVM[jvm] = new(history)
	}
	return t.byJVM[jvm]
}

// growthUntil returns the growth since the last collection. The time of a concurrent
// one is left out, since it frees an unknown amount while the application allocates.
func (h *history) growthUntil(c *timeline.Collection) (growth Rate, measured bool) {
	if c.HeapBefore < h.last.used || !recordedBetween(c.JVM, h.last.at, c.Start) {
		return Rate{}, false
	}
	growth = Rate{c.HeapBefore - h.last.used, c.Start.Sub(h.last.at)}
	if _, scope := names.Collection(c.Name); scope != names.Concurrent {
		growth.In = saturate.Add(growth.In, c.Duration)
	}
	return growth, true
}

func (h *history) addPromotion(c *timeline.Collection, end time.Time) {
	if len(c.Pauses) == 0 {
		return
	}
	s := c.Pauses[0].Survivors
	if s != nil && s.Promoted >= 0 && recordedBetween(c.JVM, h.emptied, end) {
		h.promotion.Add(Rate{s.Promoted, end.Sub(h.emptied)})
	}
	if s != nil || c.Pauses[0].Kind == timeline.Full {
		h.emptied = end
	}
}

// recordedBetween reports whether to follows from, and no collection between them can have been lost.
func recordedBetween(jvm *timeline.JVM, from, to time.Time) bool {
	i, _ := slices.BinarySearchFunc(jvm.Recorded, to, func(p timeline.Period, t time.Time) int { return p.End.Compare(t) })
	return !to.Before(from) && i < len(jvm.Recorded) && !from.Before(jvm.Recorded[i].Start)
}

func hasPause(c *timeline.Collection, kind timeline.Kind) bool {
	return slices.ContainsFunc(c.Pauses, func(p timeline.Pause) bool { return p.Kind == kind })
}

// collectsOld reports whether c found out what is alive in the whole heap.
func collectsOld(c *timeline.Collection) bool {
	switch collector, scope := names.Collection(c.Name); {
	case hasPause(c, timeline.Full), hasPause(c, timeline.Remark):
		return true
	case collector == names.G1, collector == names.CMS:
		return len(c.Pauses) > 1 // an abandoned cycle has fewer
	default:
		return scope == names.Concurrent && !names.CollectsOnlyYoung(c.Name) &&
			!slices.ContainsFunc(c.Pauses, func(p timeline.Pause) bool { return names.CollectsOnlyYoung(p.Name) })
	}
}

// Summary describes the heap of a JVM, over the given time in which it was recorded.
func (t *Tally) Summary(jvm *timeline.JVM, recorded time.Duration) Summary {
	h := t.historyOf(jvm)
	collecting := h.last.at.Sub(h.first)
	s := Summary{JVM: jvm, Recorded: recorded, Promotion: h.promotion, Used: h.last.used, Live: h.live.set(collecting), LivePoints: asPoints(h.live.points)}
	// If cycles follow each other closely, the gaps between them say little about the rest.
	if h.allocation.In >= min(collecting, recorded)/4 {
		s.Allocation = h.allocation
	}
	// The heap's growth is exact between pauses. The threads also saw the time before the first and after the last, and that of the cycles.
	inCycles := jvm.Collector == names.ZGC || jvm.Collector == names.Shenandoah
	// G1 leaves the region that it is allocating in out of the heap in use, which is all of a very small eden.
	// Up to a full heap before the first collection, and another after the last, are no sign of that.
	missesMost := h.byThreads.Bytes/2-h.peak > h.allocation.Bytes && h.byThreads.PerSecond()/2 > h.allocation.PerSecond()
	if (inCycles || s.IsPartial()) && h.byThreads.In > s.Allocation.In || missesMost {
		s.Allocation, s.ByThreads = Rate{max(h.byThreads.Bytes, h.allocation.Bytes), h.byThreads.In}, true
	}
	return s
}
