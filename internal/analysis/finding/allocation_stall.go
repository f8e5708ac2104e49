package finding

import (
	"fmt"

	"github.com/jfrkit/jfrkit/internal/analysis/course"
	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/gc/names"
)

var allocationStall = &check{
	id: "allocation-stall", needs: []string{stallEvent}, run: findStalls,
	applies: func(j *jvm) bool { return j.JVM.Collector == names.ZGC },
}

const stallEvent = "jdk.ZAllocationStall"

func findStalls(j *jvm) *Finding {
	l := j.GC.Stalled
	if l.Count == 0 {
		return nil
	}
	return &Finding{
		Severity: warningIf(j.stallsHurt()), Blame: blame(j.Stalls, "time stalled"), Command: "top ZAllocationStall" + bySite,
		Summary: fmt.Sprintf("In %s of up to %s, which no pause shows, threads waited for ZGC to free memory for %s.",
			display.Count(l.Count, "allocation stall"), display.Duration(l.Longest), j.waited(l.Total)),
		Advice:   j.Overview.Stalls.Advice,
		Evidence: Evidence{Stall: l.LongestAt, Track: course.Heap},
		cost:     j.waitingShare(l.Total),
	}
}

func (j *jvm) stallsHurt() bool { return j.stopsHurt(j.GC.Stalled, needless*j.busyCPUs()) }
