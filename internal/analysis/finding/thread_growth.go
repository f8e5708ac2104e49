package finding

import (
	"fmt"
	"time"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/query/series"
)

var threadGrowth = &check{id: "thread-growth", needs: []string{"jdk.JavaThreadStatistics"}, run: findThreadGrowth}

func findThreadGrowth(j *jvm) *Finding {
	const (
		manyThreads = 100 // and half again as many as there were: more than a change of load adds to a pool
		startCost   = 100 * time.Microsecond
	)
	f := &Finding{Blame: blame(j.ThreadStarts, "threads started"), Command: "top ThreadStart" + bySite}
	f.Evidence.Gauge = trackOf("threads", "Threads alive", "", &j.Threads, 0)
	r, rises := series.KeepsRising(j.Threads.Points())
	starting := j.StartedThreads.Rate() * startCost.Seconds() / j.busyCPUs()
	switch {
	case rises && r.Growth() >= max(manyThreads, r.From.Value/2):
		f.Severity, f.cost, f.precedes = warningIf(!j.isStarting(r)), heavy, []*check{lowMemory, outOfMemory}
		f.Summary = fmt.Sprintf("Threads grew from %s to %s in %s, by %s a minute, and had not stopped. Each has a stack, and lengthens every pause, until the system refuses more.",
			whole(r.From.Value), whole(r.To.Value), display.Duration(r.Span()), whole(r.Slope*60))
		if f.Severity == Note {
			f.Summary += " " + mayBeStartUp
		}
		f.Advice = "Use a pool with a limit, and shut down the executors and timers that are no longer needed."
	case starting >= needless:
		f.Severity, f.cost = warningIf(starting >= reducible), starting
		f.Summary = fmt.Sprintf("The application starts %s threads a second, which takes %s.", whole(j.StartedThreads.Rate()), j.ofOneCPU(starting*j.busyCPUs()))
		f.Advice = "Reuse threads in a pool, or use virtual threads."
		f.Evidence.Gauge = trackOf("started", "Count of thread starts", "", &j.StartedThreads, 0)
	default:
		return nil
	}
	return f
}
