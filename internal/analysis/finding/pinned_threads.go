package finding

import (
	"fmt"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/gc/explain"
	"github.com/jfrkit/jfrkit/internal/query/profile"
)

var pinnedThreads = &check{
	id: "pinned-threads", needs: profile.Pinned.Types(), run: findPins,
	applies: func(j *jvm) bool { return explain.JDK(j.JVM) >= 21 || len(j.Pins.Rows) > 0 },
}

func findPins(j *jvm) *Finding {
	const freedMonitors = 24 // the JDK from which synchronized does not pin
	pinned := j.Pins.Time()
	share := j.share(pinned) / j.cpus() // there is a carrier for each CPU
	if pinned < leastLoss || share < needless/10 {
		return nil
	}
	f := &Finding{
		Severity: warningIf(share >= reducible), Blame: blame(j.Pins, "time pinned"), Command: "top pinned" + bySite,
		Summary: fmt.Sprintf("Virtual threads kept their carriers while they waited, %s and for %s in all. That is %s of what %s can run.%s",
			times(j.Pins.Sum().Count), display.Duration(pinned), display.Percent(min(share, 1)), display.Count(int(j.cpus()), "carrier"),
			around(" The reason is ", mostly(j.Pins), ".")),
		Advice:   "Wait outside native frames and class initializers.",
		Evidence: Evidence{Profile: profile.Pinned},
		cost:     min(share, 1), precedes: []*check{lockContention, slowIO},
	}
	if explain.JDK(j.JVM) < freedMonitors {
		f.Advice = "Replace synchronized around the wait with a ReentrantLock, or move to JDK 24 or later, where it does not pin."
	}
	return f
}
