package finding

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jfrkit/jfrkit/internal/analysis/course"
	"github.com/jfrkit/jfrkit/internal/analysis/facts"
	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/gc/heap"
	"github.com/jfrkit/jfrkit/internal/gc/names"
	"github.com/jfrkit/jfrkit/internal/query/pass"
	"github.com/jfrkit/jfrkit/internal/query/profile"
	"github.com/jfrkit/jfrkit/internal/query/series"
)

var memoryLeak = &check{id: "memory-leak", needs: heapEvents, with: collectionEvents, run: findLeak}

var heapEvents = []string{"jdk.GCHeapSummary"}

func findLeak(j *jvm) *Finding {
	r, full := j.riseUntilFull()
	rises := full
	if !full {
		r, rises = j.liveRise()
	}
	if !rises {
		return j.unprovenRise()
	}
	kept := j.keptDuring(r)
	f := &Finding{
		Severity: Warning, Summary: "What collections leave in the heap grew " + grew(r) + ".",
		Blame: firstOf(blameOld(kept), j.makersOf(kept)), Command: "top live --by class,site,line",
		Advice:   "Find what holds these objects, and remove them or limit their number. If it is a cache that has yet to fill, record for longer.",
		Evidence: Evidence{Track: course.Heap, Profile: profile.Live},
		cost:     1,
		explains: []*check{heapTooSmall}, precedes: []*check{outOfMemory, lowMemory, gcPauses, allocationStall, prematurePromotion, allocationRate, humongous},
	}
	limit := heap.MaxOld(j.JVM)
	if full {
		f.Summary += fmt.Sprintf(" It was full %s.", j.at(r.To.At))
		f.explains = append(f.explains, gcPauses, allocationStall, prematurePromotion)
	} else if limit > 0 {
		f.Summary += reaches(r, limit, j.heapLimit())
		f.cost = min(r.Growth()/float64(limit), 1)
	}
	if kept.Total() >= fewestOld {
		f.Summary += around(" The old objects are mostly ", mostly(kept), ".")
	}
	if root := holder(kept); root != "" {
		f.Summary += " They are held by " + root + "."
	} else {
		f.Advice += " " + j.leakSettings(f.Sites == nil)
	}
	if len(j.OldObjects.Rows) == 0 {
		f.Command = "gc"
	}
	if doubt := j.doubtOfLeak(r, kept); doubt != "" && !full {
		f.Severity, f.Summary = Note, f.Summary+" "+doubt
		f.Advice = "Record again once the JVM has run for a while, and for longer. " + j.leakSettings(f.Sites == nil)
	}
	return f
}

// keptDuring returns the old objects of a rise. What the JVM made before it, or soon stopped making, is old too.
func (j *jvm) keptDuring(r series.Rise) facts.Sites {
	kept := j.OldObjects.Where(func(s facts.Site) bool { return s.Newest.IsZero() || s.Newest.After(r.From.At.Add(r.Span()/4)) })
	if kept.Total() < fewestOld {
		return j.OldObjects
	}
	return kept
}

// makersOf names the code that allocates the commonest class of some old objects, for when those
// have no stacks. It names none for arrays and the JDK's classes, which any code makes.
func (j *jvm) makersOf(old facts.Sites) Blame {
	classes := old.ByDetail()
	if old.Total() < fewestOld || len(classes) == 0 || strings.HasPrefix(classes[0].Detail, "java.") || strings.HasSuffix(classes[0].Detail, "[]") {
		return Blame{}
	}
	return blame(j.Allocation.Where(func(s facts.Site) bool { return s.Detail == classes[0].Detail }), "bytes allocated of the class that most old objects have")
}

// holder returns the path from a root that a quarter of some old objects have, or "".
func holder(old facts.Sites) string {
	if roots := old.By(func(s facts.Site) string { return s.Role }); len(roots) > 0 && roots[0].Amount >= old.Total()/4 {
		return roots[0].Role
	}
	return ""
}

func (j *jvm) heapLimit() string {
	if names.HasFixedGenerations(j.JVM.Collector) {
		return "the old generation's limit"
	}
	return "the limit"
}

func (j *jvm) leakSettings(lacksSites bool) string {
	if j.Types.WasOn("jdk.OldObjectSample") && !j.Types.HasEvents("jdk.OldObjectSample") {
		advice := "The recording lists no old objects. To see what holds them, run jcmd PID JFR.dump path-to-gc-roots=true filename=leak.jfr and analyze that file."
		if j.JVM.Collector == names.Shenandoah || j.JVM.Collector == names.ZGC {
			advice += " Some JDK releases list none with this collector; then compare two runs of jcmd PID GC.class_histogram."
		}
		return advice
	}
	if lacksSites && j.Types.WithoutStacks("jdk.OldObjectSample") != nil {
		return "To see the code and what holds them, record with " + pass.Option("jdk.OldObjectSample", "stackTrace=true,path-to-gc-roots=true")
	}
	return "To see what holds them, record with -XX:StartFlightRecording:settings=profile,path-to-gc-roots=true"
}

// liveRise returns the rise of the live set over the old collections, if it goes on until the recording ends.
func (j *jvm) liveRise() (series.Rise, bool) {
	r, rises := series.KeepsRising(j.Heap.LivePoints)
	if !rises || j.Heap.Live.Trend != heap.Rising {
		return r, false
	}
	// After the last old collection, the young ones must have left at least a part of what the line expects.
	last := j.GC.After.Last
	since := last.At.Sub(r.To.At)
	levelled := since >= r.Span()/4 && last.Value-r.To.Value < r.Slope*since.Seconds()/4
	return r, !levelled && j.Period.End.Sub(last.At) <= r.Span()
}

// riseUntilFull returns the gradual rise that led to a full heap. That old collections
// then freed little shows that it was not garbage, even if there were none during it.
func (j *jvm) riseUntilFull() (series.Rise, bool) {
	const reached = 0.95 // of the final level
	points := j.GC.After.Points()
	if len(points) == 0 || len(j.Heap.LivePoints) == 0 {
		return series.Rise{}, false
	}
	level := j.Heap.LivePoints[len(j.Heap.LivePoints)-1].Value
	if !j.isTight(int64(level)) || !j.struggles() {
		return series.Rise{}, false
	}
	// What is freed later was no leak, so each point counts for no more than any after it.
	for i := len(points) - 2; i >= 0; i-- {
		points[i].Value = min(points[i].Value, points[i+1].Value)
	}
	top := slices.IndexFunc(points, func(p series.Point) bool { return p.Value >= reached*min(level, float64(heap.MaxOld(j.JVM))) })
	r, rises := series.KeepsRising(points[:top+1])
	// A program that loads its data at the start fills the heap much sooner.
	return r, rises && r.Span() >= j.Recorded/3 && r.Growth() >= level/4
}

// doubtOfLeak says why a rise may be harmless, or returns "".
func (j *jvm) doubtOfLeak(r series.Rise, kept facts.Sites) string {
	const (
		fewClasses   = 3 // a leak repeats a few kinds of object, which then have half of the samples
		fewestToTell = 20
	)
	var common int64
	for i, class := range kept.ByDetail() {
		if i < fewClasses {
			common += class.Amount
		}
	}
	switch {
	case j.JVM.MaxHeap > 0 && !j.runsOut(r, heap.MaxOld(j.JVM)):
		return "That is too far off to tell a leak from a cache that is filling."
	case j.warmedUp(r):
	case j.isStarting(r):
		return mayBeStartUp
	case kept.Total() >= fewestToTell && common < kept.Total()/2:
		return "The JVM was young and the objects are of many kinds, so that may be its start-up or its work rather than a leak."
	}
	return ""
}

// unprovenRise reports a heap that fills with too few old collections to show how much of it is garbage.
func (j *jvm) unprovenRise() *Finding {
	const tooFew, leastShare, leastBytes = 4, 0.1, 100 << 20
	r, rises := series.KeepsRising(j.GC.After.Points())
	old := j.Heap.Live.Collections
	if !rises || old >= tooFew && j.Heap.Live.Trend != "" || r.Growth() < min(leastShare*float64(j.JVM.MaxHeap), leastBytes) || j.JVM.MaxHeap == 0 {
		return nil
	}
	if live := j.Heap.LivePoints; old > 1 && live[len(live)-1].Value-live[0].Value < leastShare*live[0].Value {
		return nil
	}
	r.Slope = (r.To.Value - r.From.Value) / r.Span().Seconds() // since the line may be bent
	unseen := "no old collection shows"
	if old > 0 {
		unseen = display.Count(old, "old collection") + " cannot show"
	}
	return &Finding{
		Severity: Note, Command: "gc", Blame: blameOld(j.keptDuring(r)), cost: r.Growth() / float64(j.JVM.MaxHeap),
		Summary: fmt.Sprintf("The heap after collections grew %s. That may be a leak or mere garbage: %s which.", grew(r), unseen) +
			around(" The sampled old objects are still held, by ", holder(j.keptDuring(r)), "."),
		Evidence: Evidence{Track: course.Heap, Profile: profile.Live},
		Advice:   "Record until there have been four old collections, or force them at intervals with jcmd PID GC.run.",
	}
}
