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
	isSure := func(s facts.Site) bool { return s.Awaited || s.Role == facts.Calling && brief(s) }
	describe := func(subject string, waits facts.Sites) *Finding {
		return &Finding{
			Severity: Note, Blame: blame(waits, "time waited"), Command: "top io --by site,line,eventType", Evidence: Evidence{Profile: profile.IO},
			Summary: fmt.Sprintf("%s for %s, in %s%s.", subject, j.waited(waits.Time()), display.Count(waits.Sum().Count, "call"), around(" on ", mostly(waits), "")),
		}
	}
	sure := all.Where(isSure)
	unsure := all.Where(func(s facts.Site) bool { return !isSure(s) && brief(s) && s.Method != "" })
	switch share := j.waitingShare(sure.Time()); {
	case share < heavy && j.waitingShare(unsure.Time()) >= heavy:
		f := describe("Threads waited to read", unsure)
		f.Summary += " The events do not tell a slow answer from a thread that waits for work."
		f.Advice = "If these sites wait for answers, see why the other end is slow. An event of your own around each request would settle it."
		f.cost = j.waitingShare(unsure.Time()) * heavy
		return f
	case share >= needless && sure.Time() >= leastLoss:
		f := describe("Threads waited for files and sockets", sure)
		f.Advice = "See why the disk or the other end is slow. Else wait less often: batch, cache, or do it off the request's thread."
		j.judgeWaits(f, sure.Time())
		return f
	}
	return nil
}
