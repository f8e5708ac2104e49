package finding

import (
	"fmt"
	"strconv"
	"time"

	"github.com/jfrkit/jfrkit/internal/analysis/course"
	"github.com/jfrkit/jfrkit/internal/analysis/facts"
	"github.com/jfrkit/jfrkit/internal/base/display"
)

var deoptimization = &check{id: "deoptimization", needs: []string{"jdk.Deoptimization"}, run: findDeoptimization}

func findDeoptimization(j *jvm) *Finding {
	const (
		// The JVM stops guessing about a method after 100 traps, so a place with twice that is stuck. Warm-up has thousands, in as many places.
		stuck = 200

		trapCost = 20 * time.Microsecond // to rebuild the frames, without the interpreting that follows
	)
	place := func(s facts.Site) string { return s.Role + ":" + strconv.FormatInt(s.Line, 10) + s.Detail }
	repeated := make(map[string]bool)
	for _, s := range j.Deoptimizations.By(place) {
		repeated[place(s)] = s.Count >= stuck
	}
	traps := j.Deoptimizations.Where(func(s facts.Site) bool { return repeated[place(s)] })
	if len(traps.Rows) == 0 {
		return nil
	}
	rate := j.perSecond(traps.Total())
	share := rate * trapCost.Seconds() / j.busyCPUs()
	return &Finding{
		Severity: warningIf(share >= needless), Blame: blame(traps, "traps"), Command: "top Deoptimization --by method,lineNumber,reason,action",
		Summary: fmt.Sprintf("Compiled code fell back to the interpreter at the same places again and again, %s in all, which takes %s before any interpreting.%s",
			display.Count(traps.Total(), "time"), j.ofOneCPU(share*j.busyCPUs()), around(" The reason is ", mostly(traps), ".")),
		Advice:   "The compiler keeps guessing wrong there, or has given up recompiling. Simplify or split the method, and try a newer JDK.",
		Evidence: Evidence{Track: course.Deoptimizations},
		cost:     share,
	}
}
