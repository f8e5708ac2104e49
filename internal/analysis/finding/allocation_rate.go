package finding

import (
	"fmt"

	"github.com/jfrkit/jfrkit/internal/analysis/course"
	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/gc/explain"
	"github.com/jfrkit/jfrkit/internal/gc/names"
	"github.com/jfrkit/jfrkit/internal/query/profile"
	"github.com/jfrkit/jfrkit/timeline"
)

var allocationRate = &check{id: "allocation-rate", needs: append(profile.Alloc.Types(), heapEvents...), run: findAllocationRate}

// fillRate is about the most bytes that one CPU can write to fresh memory in a second, so it gives the least that allocation costs.
const fillRate = 10 << 30

func findAllocationRate(j *jvm) *Finding {
	rate, known := j.allocationRate()
	filling := rate / fillRate / j.busyCPUs()
	routine := j.GC.ByTrigger[names.Routine].Paused
	// Pauses that have next to nothing to do cost by their number, which follows the rate.
	idle := j.GC.ByReason[timeline.FixedCost]
	frequent := idle != nil && idle.Total >= routine.Total/2 && j.hurts(routine, reducible)
	if !known || filling < reducible && !frequent {
		return nil
	}
	f := &Finding{
		Severity: warningIf(frequent || filling >= heavy), Blame: blame(j.Allocation, "bytes allocated"), Command: "top alloc" + bySite,
		Summary:  "The application allocates " + explain.Rate(rate) + around(", mostly ", mostly(j.Allocation), "") + ".",
		Advice:   "Allocate less at these sites: reuse buffers and builders, size collections at once, and avoid boxing.",
		Evidence: Evidence{Profile: profile.Alloc, Track: course.Allocation},
		cost:     filling,
	}
	if len(j.Allocation.Rows) == 0 {
		f.Command, f.Advice = "view thread-allocation", "Allocate less. No allocation was sampled; to see the code, record with -XX:StartFlightRecording:settings=profile"
	}
	if filling >= reducible {
		f.Summary += " Merely filling that memory takes " + j.ofOneCPU(rate/fillRate) + "."
	}
	if pauses := j.perSecond(int64(routine.Count)); pauses >= 1 && j.share(routine.Total) >= needless {
		f.Summary += fmt.Sprintf(" It needs %s a second.", display.Count(int(pauses+0.5), "pause"))
		f.Advice = "A larger young generation makes the pauses fewer. " + f.Advice
	}
	if j.promotedShare() < manySurvive {
		f.cost, f.explains = f.cost+j.share(routine.Total), j.accountsFor(routine)
	}
	return f
}

// allocationRate returns the bytes in a second by the heap's growth or, without collections, by a profile.
func (j *jvm) allocationRate() (rate float64, known bool) {
	if j.Heap.Allocation.Known() && !j.Heap.IsPartial() {
		return j.Heap.Allocation.PerSecond(), true
	}
	// What was measured in a part of the time may be a burst, so it is spread over all.
	bytes := max(j.Allocation.Total(), j.Heap.Allocation.Bytes)
	return j.perSecond(bytes), bytes > 0
}
