package finding

import (
	"fmt"

	"github.com/jfrkit/jfrkit/internal/analysis/facts"
	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/gc/explain"
	"github.com/jfrkit/jfrkit/timeline"
)

var slowSafepoint = &check{id: "slow-safepoint", needs: []string{"jdk.SafepointBegin"}, run: findSlowSafepoints}

func findSlowSafepoints(j *jvm) *Finding {
	s := j.Stops.Reaching
	if s.Total < leastLoss || !j.stopsHurt(s.Loss, needless/10) {
		return nil
	}
	// No site is named: the JDK's sampler sees a thread least just when it cannot be stopped.
	_, advice := explain.JudgeStop(&timeline.Stop{JVM: j.JVM, Kind: timeline.SafepointStop})
	return &Finding{
		Severity: warningIf(j.stopsHurt(s.Loss, needless)), Advice: advice, Command: "gc",
		Summary: fmt.Sprintf("The application stood still for %s, while the JVM waited for its last thread to stop. That took over %s at %s, and no GC pause shows it.",
			j.took(s.Loss), display.Duration(facts.SlowSafepoint), display.Count(s.Count, "safepoint")),
		Evidence: Evidence{Stop: s.LongestAt},
		cost:     j.share(s.Total),
	}
}
