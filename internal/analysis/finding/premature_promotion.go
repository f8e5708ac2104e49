package finding

import (
	"fmt"

	"github.com/jfrkit/jfrkit/internal/analysis/facts"
	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/gc/explain"
	"github.com/jfrkit/jfrkit/internal/gc/names"
)

var prematurePromotion = &check{
	id: "premature-promotion", needs: heapEvents, run: findPromotion,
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
		Advice: "Keep these objects for less long, or give the young generation room for them to die in",
		cost:   j.share(routine.Total), explains: j.accountsFor(routine), precedes: []*check{allocationRate},
	}
	if young := j.JVM.MaxYoung; young > 0 && young < j.JVM.MaxHeap {
		f.Advice += ": raise -Xmn (now " + display.Size(young) + "), and -Xmx with it."
	} else {
		f.Advice += ": raise -Xms and -Xmx, or -XX:MaxGCPauseMillis."
	}
	f.Blame = j.promoted()
	if f.SitesBy == "samples of old objects" {
		f.Command = "top live" + bySite
	}
	return f
}

func (j *jvm) promotedShare() float64 {
	if j.Heap.Allocation.PerSecond() == 0 {
		return 0
	}
	return min(j.Heap.Promotion.PerSecond()/j.Heap.Allocation.PerSecond(), 1)
}

// promoted names the code whose objects grow old. What allocates most need not be that, unless most of it is promoted.
func (j *jvm) promoted() Blame {
	const fewestToTell = 10
	middle := j.Period.Start.Add(j.Period.End.Sub(j.Period.Start) / 2)
	recent := j.OldObjects.Where(func(s facts.Site) bool { return s.Newest.After(middle) })
	switch old := blame(recent, "samples of old objects"); {
	case j.promotedShare() >= 0.5:
		return blame(j.Allocation, "bytes allocated")
	case old.Sites != nil && recent.Total() >= fewestToTell:
		return old
	}
	return blame(j.Allocation, "bytes allocated, whether promoted or not")
}
