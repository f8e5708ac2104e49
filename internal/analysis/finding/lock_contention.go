package finding

import (
	"fmt"

	"github.com/jfrkit/jfrkit/internal/analysis/facts"
	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/query/profile"
)

var lockContention = &check{id: "lock-contention", needs: profile.Lock.Types(), run: findContention}

func findContention(j *jvm) *Finding {
	waits := j.Locks.Where(isWork)
	if j.waitingShare(waits.Time()) < needless || waits.Time() < leastLoss {
		return nil
	}
	f := &Finding{
		Blame: blame(waits, "time waited"), Command: "top lock" + bySite + ",class",
		Summary: fmt.Sprintf("Threads waited for locks for %s, in %s%s.", j.waited(waits.Time()), display.Count(waits.Sum().Count, "wait"),
			around(" on ", mostly(waits), "")),
		Evidence: Evidence{Profile: profile.Lock},
		Advice:   "Hold the lock for less long, above all not across I/O or sleep, or split it. The sites are those that wait; what holds it may be other code.",
	}
	j.judgeWaits(f, waits.Time())
	return f
}

// isWork reports whether a wait held up something that the application wanted done.
func isWork(s facts.Site) bool { return s.Role != facts.AwaitingWork && s.Role != facts.Recording }
