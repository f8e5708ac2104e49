package finding

import (
	"fmt"

	"github.com/jfrkit/jfrkit/internal/analysis/course"
	"github.com/jfrkit/jfrkit/internal/analysis/facts"
	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/query/profile"
)

var hotMethod = &check{id: "hot-method", needs: profile.CPU.Types(), run: findHotMethod}

func findHotMethod(j *jvm) *Finding {
	const (
		fewestSamples = 50  // with fewer, a share of a fifth could as well be a tenth
		standsOut     = 0.2 // of the samples
	)
	all, b := j.CPU.Sum(), blame(j.CPU, "CPU time")
	if all.Count < fewestSamples || b.Sites == nil || b.Sites[0].Share < standsOut {
		return nil
	}
	top := b.Sites[0]
	// The samples of a JVM that is nearly idle say little of what it waits for.
	busy := j.share(j.CPU.Time()) * top.Share
	if busy < heavy {
		return nil
	}
	within := j.CPU.Where(func(s facts.Site) bool { return s.Method == top.Method })
	return &Finding{
		Severity: Note, Blame: b, Command: "top cpu --by site,line,method",
		Summary: fmt.Sprintf("%s has %s of %s, which is %s%s.", top.Method, whole(float64(top.Count)), display.Count(all.Count, "CPU sample"),
			j.ofOneCPU(busy), around(", spent in its calls of ", mostly(within), "")),
		Advice:   "If the program should be faster or cheaper, start here.",
		Evidence: Evidence{Track: course.CPU},
		cost:     min(busy/j.busyCPUs(), 1) * heavy, // work is no loss, so it yields to notes about one
	}
}
