package finding

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jfrkit/jfrkit/internal/analysis/course"
	"github.com/jfrkit/jfrkit/internal/analysis/facts"
	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/gc/explain"
	"github.com/jfrkit/jfrkit/internal/gc/names"
)

var prematurePromotion = &check{
	id: "premature-promotion", needs: heapEvents, with: collectionEvents, run: findPromotion,
	applies: func(j *jvm) bool { return j.JVM.Collector != names.ZGC && j.JVM.Collector != names.Shenandoah },
}

// manySurvive is the share of allocation from which promotion is the collector's main work. In most programs it is a few hundredths.
const manySurvive = 0.1

func findPromotion(j *jvm) *Finding {
	const turnover = 3 // so many times the live set has been promoted that most of it must have died
	h := j.Heap
	if h.Live.Collections == 0 || j.promotedShare() < manySurvive || h.Promotion.Bytes/turnover < h.Live.Bytes || !j.hurts(j.GC.Paused, needless) {
		return nil
	}
	routine := j.GC.ByTrigger[names.Routine].Paused
	f := &Finding{
		Severity: warningIf(j.hurts(routine, reducible)), Command: "top alloc" + bySite,
		Summary: fmt.Sprintf("%s, or %s of all allocation, is copied to the old generation and dies there: %s was promoted, and at most %s is left.",
			explain.Rate(h.Promotion.PerSecond()), display.Percent(j.promotedShare()), display.Size(h.Promotion.Bytes), display.Size(h.Live.Bytes)),
		Advice:   "Keep these objects for less long, or give the young generation room for them to die in",
		Evidence: Evidence{Track: course.Heap, Pause: routine.LongestAt},
		cost:     j.share(routine.Total), explains: j.accountsFor(routine), precedes: []*check{allocationRate},
	}
	if young := j.JVM.MaxYoung; young > 0 && j.limitsYoung() {
		f.Advice += ": raise -Xmn (now " + display.Size(young) + "), and -Xmx with it."
	} else {
		f.Advice += ": raise -Xms and -Xmx, or -XX:MaxGCPauseMillis."
	}
	var fromOld bool
	if f.Blame, fromOld = j.promoted(); fromOld {
		f.Command = "top live" + bySite
	} else if f.Sites == nil {
		f.Blame = blame(j.Allocation, "bytes allocated, whether promoted or not")
	}
	return f
}

// limitsYoung reports whether the young generation has a size of its own, which G1 otherwise chooses.
func (j *jvm) limitsYoung() bool {
	return names.HasFixedGenerations(j.JVM.Collector) || slices.ContainsFunc(j.Arguments, func(a string) bool {
		return strings.HasPrefix(a, "-Xmn") || strings.HasPrefix(a, "-XX:MaxNewSize=")
	})
}

func (j *jvm) promotedShare() float64 {
	if j.Heap.Allocation.PerSecond() == 0 {
		return 0
	}
	return min(j.Heap.Promotion.PerSecond()/j.Heap.Allocation.PerSecond(), 1)
}

// promoted names the code whose objects grow old. What allocates most need not be that, unless most of it is promoted.
func (j *jvm) promoted() (b Blame, fromOldObjects bool) {
	const nearlyAll = 0.9
	middle := j.Period.Start.Add(j.Period.End.Sub(j.Period.Start) / 2)
	recent := j.OldObjects.Where(func(s facts.Site) bool { return s.Newest.After(middle) })
	old, all := blameOld(recent), blame(j.Allocation, "bytes allocated")
	switch {
	case j.promotedShare() >= nearlyAll:
		return all, false
	case old.Sites != nil:
		return old, true
	case all.Sites != nil && j.promotedShare() >= 0.5 && all.Sites[0].Share >= nearlyAll:
		return all, false
	}
	return j.makersOf(recent), false
}
