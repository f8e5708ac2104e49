package finding

import (
	"fmt"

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
		Summary: fmt.Sprintf("Threads waited for ZGC to free memory for %s, which no pause shows. There were %s, of up to %s.",
			j.waited(l.Total), display.Count(l.Count, "stall"), display.Duration(l.Longest)),
		Advice: j.Overview.Stalls.Advice,
		cost:   j.waitingShare(l.Total),
	}
}

func (j *jvm) stallsHurt() bool { return j.stopsHurt(j.GC.Stalled, needless*j.busyCPUs()) }
