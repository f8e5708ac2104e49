package finding

import (
	"fmt"

	"github.com/jfrkit/jfrkit/internal/analysis/course"
	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/gc/heap"
	"github.com/jfrkit/jfrkit/internal/gc/names"
)

var heapTooSmall = &check{id: "heap-too-small", needs: heapEvents, with: collectionEvents, run: findSmallHeap}

func findSmallHeap(j *jvm) *Finding {
	const ample = 3 // times the live set, beyond which more room saves little
	live := j.Heap.Live
	// One concurrent cycle can leave any amount of garbage.
	if !live.Exact && live.Collections < 2 || !j.isTight(live.Bytes) {
		return nil
	}
	about, room := "", "the heap"
	if !live.Exact {
		about = "up to "
	}
	if names.HasFixedGenerations(j.JVM.Collector) {
		room = "the old generation"
	}
	f := &Finding{
		Severity: warningIf(j.struggles()), Command: "gc",
		Summary:  fmt.Sprintf("Old collections leave %s%s in use, and %s holds %s.", about, display.Size(live.Bytes), room, display.Size(heap.MaxOld(j.JVM))),
		Advice:   fmt.Sprintf("Raise %s towards %s, or keep less alive.", j.maxHeapOption(), size(ample*float64(live.Bytes))),
		Blame:    firstOf(blame(j.Stalls, "time stalled"), blameOld(j.OldObjects)),
		Evidence: Evidence{Track: course.Heap, Pause: j.GC.Forced.LongestAt},
		cost:     j.share(j.GC.Paused.Total) + j.cycleShare()/j.cpus(),
		explains: []*check{gcPauses, allocationStall, prematurePromotion}, precedes: []*check{outOfMemory, humongous, allocationRate},
	}
	if live.Trend == heap.Flat || live.Trend == heap.Levelled {
		f.Summary += " That is not growing, so it is no leak."
	}
	if forced := j.GC.Forced; forced.Count > 0 {
		f.Summary += fmt.Sprintf(" The whole heap had to be collected in %s, for %s.", display.Count(forced.Count, "pause"), display.Duration(forced.Total))
	}
	switch {
	case j.cycleShare() >= restless:
		f.Summary += " Concurrent collections ran " + display.Percent(j.cycleShare()) + " of the time."
	case f.Severity == Note:
		f.Summary += " It costs little so far: pauses took " + display.Percent(j.Overview.Paused) + " of the time."
	}
	return f
}

// restless is the share of the time in concurrent cycles from which the collector hardly rests between them.
const restless = 0.5

// isTight reports whether a live set leaves little room, or half of it and the collector fell back on full pauses.
func (j *jvm) isTight(live int64) bool {
	forced := j.GC.Forced
	return heap.IsNearlyFull(j.JVM, live) ||
		j.JVM.MaxHeap > 0 && live >= heap.MaxOld(j.JVM)/2 && forced.Count > 1 && forced.Total >= j.GC.Paused.Total/2 && j.hurts(forced, heavy)
}

// struggles reports whether the collector costs the application something, in any way that more room would cure.
func (j *jvm) struggles() bool {
	return j.hurts(j.GC.Paused, reducible) || j.stopsHurt(j.GC.Forced, needless) || j.stallsHurt() || j.cycleShare() >= restless ||
		j.GC.LastResorts.Count > 0 || !j.OutOfMemory.IsZero()
}

// cycleShare returns the share of the time in concurrent cycles that the heap needed.
func (j *jvm) cycleShare() float64 {
	return min(j.share(j.GC.ByTrigger[names.Routine].Concurrent), 1)
}
