package finding

import (
	"fmt"
	"time"

	"github.com/jfrkit/jfrkit/internal/analysis/facts"
	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/query/profile"
)

var slowIO = &check{id: "slow-io", needs: profile.IO.Types(), run: findSlowIO}

func findSlowIO(j *jvm) *Finding {
	// longPoll is the wait from which a client has more likely asked to be told of news than for an answer.
	const longPoll = 5 * time.Second
	brief := func(s facts.Site) bool { return time.Duration(s.Amount/max(s.Count, 1)) < longPoll }
	all := j.IO.Where(isWork)
	waits := all.Where(func(s facts.Site) bool { return s.Awaited || s.Role == facts.Calling && brief(s) })
	f := &Finding{
		Severity: warningIf(j.waitingShare(waits.Time()) >= heavy), Command: "top io --by site,line,eventType",
		Advice: "See why the disk or the other end is slow. Else wait less often: batch, cache, or do it off the request's thread.",
		cost:   j.waitingShare(waits.Time()),
	}
	subject, doubt := "Threads waited for files and sockets", ""
	if unsure := all.Where(func(s facts.Site) bool { return !s.Awaited && brief(s) }); f.Severity == Note && j.waitingShare(unsure.Time()) >= heavy {
		waits, subject = unsure, "Threads waited to read"
		doubt = " The events do not tell a slow answer from a thread that waits for work."
		f.Advice = "If these sites wait for answers, see why the other end is slow. An event of your own around each request would settle it."
	} else if f.cost < needless || waits.Time() < leastLoss {
		return nil
	}
	f.Summary = fmt.Sprintf("%s for %s, in %s%s.%s", subject, j.waited(waits.Time()), display.Count(waits.Sum().Count, "call"), around(" on ", mostly(waits), ""), doubt)
	f.Blame = blame(waits, "time waited")
	return f
}
