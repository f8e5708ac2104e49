package explain

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/base/saturate"
	"github.com/jfrkit/jfrkit/internal/gc/names"
	"github.com/jfrkit/jfrkit/internal/gc/pauses"
	"github.com/jfrkit/jfrkit/internal/query/stats"
	"github.com/jfrkit/jfrkit/timeline"
)

// Stops are the times in which the application could not run.
type Stops struct {
	stats.Spread
	Kinds []Group // by [StopLabel], largest first

	// Stopped is the part of their Total that lies in the window, and Share is that over the time recorded.
	Stopped time.Duration
	Share   float64

	// Reaching and Operating are the parts of Stopped spent waiting for threads, and in VM operations outside GC pauses.
	Reaching, Operating time.Duration

	// Worst are the longest, followed by the longest of each other label, if that is a noticeable stop.
	Worst []*timeline.Stop
}

// A stopTally collects [Stops].
type stopTally struct {
	all                          stats.Sample
	kinds                        groups
	stopped, reaching, operating time.Duration
	worst                        stats.Longest[*timeline.Stop]
	worstOfKind                  map[string]*timeline.Stop
}

func (t *Tally) addStop(s *timeline.Stop) {
	stops := &t.stops
	stops.all.Add(s.Duration)
	stops.stopped = saturate.Add(stops.stopped, t.inWindow(s.JVM, s.Start, s.Duration))
	// Threads are stopped first, so the window can cut off either part.
	reaching, after := t.inWindow(s.JVM, s.Start, s.Reaching), t.inWindow(s.JVM, s.Start.Add(s.Reaching), s.Duration-s.Reaching)
	stops.reaching = saturate.Add(stops.reaching, reaching)
	stops.operating = saturate.Add(stops.operating, max(after-s.Paused, 0))
	stops.worst.Add(s, s.Duration, t.Top)

	label := stops.kinds.add(StopLabel(s), s.Duration)
	if stops.worstOfKind == nil {
		stops.worstOfKind = make(map[string]*timeline.Stop)
	}
	if worst := stops.worstOfKind[label]; worst == nil || s.Duration > worst.Duration {
		stops.worstOfKind[label] = s
	}
}

func (t *stopTally) result(top int, recorded time.Duration) Stops {
	const noticeable = 10 * time.Millisecond
	s := Stops{
		Spread: t.all.Spread(), Kinds: t.kinds.list(t.all.Total()), Worst: t.worst.List(top),
		Stopped: t.stopped, Share: min(ratio(t.stopped, recorded), 1), Reaching: t.reaching, Operating: t.operating,
	}
	longerFirst := func(a, b *timeline.Stop) int {
		return cmp.Or(cmp.Compare(b.Duration, a.Duration), a.Start.Compare(b.Start))
	}
	for _, stop := range slices.SortedFunc(maps.Values(t.worstOfKind), longerFirst) {
		listed := slices.ContainsFunc(s.Worst, func(w *timeline.Stop) bool { return StopLabel(w) == StopLabel(stop) })
		if !listed && stop.Duration >= noticeable && len(s.Worst) < 2*top {
			s.Worst = append(s.Worst, stop)
		}
	}
	return s
}

// StopsDiffer reports whether the application was stopped for clearly longer than it was paused.
func (o *Overview) StopsDiffer() bool {
	return o.Stops.Stopped-o.InPauses >= max(o.InPauses/10, time.Millisecond, o.Recorded/1000)
}

// StopsMatter reports whether the stops say more than the pauses do: in their sum, or in the longest.
func (o *Overview) StopsMatter() bool {
	return o.StopsDiffer() || slices.ContainsFunc(o.Stops.Worst, func(s *timeline.Stop) bool {
		return s.Kind != timeline.GCStop && s.Duration >= time.Millisecond
	})
}

// stopHeadline gives the share of time stopped, and what that went to.
func (o *Overview) stopHeadline() string {
	type part struct {
		time time.Duration
		what string
	}
	parts := []part{{o.Stops.Reaching, "reaching safepoints"}, {o.InPauses, "in GC pauses"}, {o.Stops.Operating, "in other VM operations"}}
	if o.InPauses == 0 {
		parts[2].what = "in VM operations" // which may be the collector's, if its pauses were not recorded
	}
	slices.SortStableFunc(parts, func(a, b part) int { return cmp.Compare(b.time, a.time) })
	var shown []string
	for _, p := range parts {
		if p.time > o.Stops.Stopped/1000 {
			shown = append(shown, display.Duration(p.time)+" "+p.what)
		}
	}
	return fmt.Sprintf("The application was stopped for %s, or %s of the time: %s.",
		display.PartOf(o.Stops.Stopped, o.Recorded), display.Percent(o.Stops.Share), display.Enumerate(shown))
}

// stopNotes says which stops the recording cannot show.
func (o *Overview) stopNotes() []string {
	has := func(setting timeline.Setting) bool {
		return slices.ContainsFunc(o.JVMs, func(jvm *timeline.JVM) bool { return jvm.StopEvents == setting && RecordsPauses(jvm) })
	}
	switch {
	case has(timeline.Off):
		return []string{"jdk.SafepointBegin or jdk.ExecuteVMOperation was switched off, so the application may have been stopped for longer than is shown."}
	case has(timeline.Thresholded) && o.StopsMatter():
		return []string{"A threshold left out the short safepoints and VM operations, so the time stopped is a lower bound. The JDK's profile settings record them all."}
	}
	return nil
}

// StopLabel names a stop by its kind, or by its operation if that is its kind.
func StopLabel(s *timeline.Stop) string {
	if s.Kind == timeline.OperationStop && s.Operation != "" {
		return s.Operation
	}
	return string(s.Kind)
}

// StopPurpose says what a stop was for: "GC(3) (G1 Evacuation Pause)" or "ThreadDump". It is empty if that was not recorded.
func StopPurpose(s *timeline.Stop) string {
	switch {
	case s.Paused == 0, s.Kind == timeline.OperationStop:
		return s.Operation
	case s.Cause == "":
		return fmt.Sprintf("GC(%d)", s.GCID)
	}
	return fmt.Sprintf("GC(%d) (%s)", s.GCID, s.Cause)
}

// OutlastsPauses reports whether the application stood still for clearly longer than the GC pauses in a stop.
func OutlastsPauses(s *timeline.Stop) bool {
	return s.Duration-s.Paused >= max(s.Paused/10, time.Millisecond)
}

// StopAround describes the stop that a pause lies in, if the application stood still for clearly longer than the pause.
func StopAround(p *timeline.Pause, stops []*timeline.Stop) (sentence, advice string) {
	for _, s := range stops {
		if pauses.LiesIn(p, s) && OutlastsPauses(s) {
			sentence, advice = JudgeStop(s)
			return "It is part of a stop of " + display.Duration(s.Duration) + ". " + sentence, advice
		}
	}
	return "", ""
}

// JudgeStop says what happened in a stop, and what to look at next. There is no advice for a GC pause, which has its own.
func JudgeStop(s *timeline.Stop) (sentence, advice string) {
	switch s.Kind {
	case timeline.SafepointStop:
		sentence = "Bringing all threads to a stop took " + allOrPartOf(s.Reaching, s.Duration) + "."
		if s.Operation == "" && s.Paused == 0 {
			sentence += " What that was for was not recorded."
		}
		return sentence, setupOf(s.JVM).safepointAdvice()
	case timeline.GCStop:
		sentence = "The GC pause took " + allOrPartOf(s.Paused, s.Duration) + "."
		if s.Paused == 0 {
			sentence = "The collector stopped the application, but no pause is recorded: that event was off, or its concurrent cycle had not ended."
		}
	default:
		sentence = "The operation took " + allOrPartOf(s.Duration-s.Reaching, s.Duration) + "."
		if s.Thread != "" {
			sentence += fmt.Sprintf(" The thread %q asked for it.", s.Thread)
		}
		if s.Paused > 0 {
			sentence += fmt.Sprintf(" GC(%d) ran in it, for %s.", s.GCID, display.Duration(s.Paused))
		}
		advice = setupOf(s.JVM).operationAdvice(s)
	}
	if s.Reaching >= s.Duration/10 && s.Reaching > 0 {
		sentence += " Bringing all threads to a stop took " + display.Duration(s.Reaching) + "."
	}
	return sentence, advice
}

func (s setup) safepointAdvice() string {
	const finder = " -XX:+SafepointTimeout with a lower -XX:SafepointTimeoutDelay names the thread."
	if s.Flags["UseCountedLoopSafepoints"] != "false" {
		return "All threads waited for the last one. Look for one that copies or fills a huge array, or that has no CPU." + finder
	}
	fix := "-XX:+UseCountedLoopSafepoints -XX:LoopStripMiningIter=1000"
	if s.isBefore(10) {
		fix = "-XX:+UseCountedLoopSafepoints"
	}
	return "All threads waited for the last one. In this JVM a compiled loop over an int cannot be stopped before its end: look for a long one, or use " +
		fix + ". Copying a huge array, or having no CPU, does the same." + finder
}

// IsRecorders reports whether the name of a stop's operation or thread shows that the flight recorder asked for it.
func IsRecorders(s *timeline.Stop) bool {
	return strings.HasPrefix(s.Operation, "JFR") || strings.HasPrefix(s.Thread, "JFR ")
}

// WithoutThread returns a copy of a stop that does not name the thread that asked for it.
func WithoutThread(s *timeline.Stop) *timeline.Stop {
	nameless := *s
	nameless.Thread = ""
	return &nameless
}

func (s setup) operationAdvice(stop *timeline.Stop) string {
	switch name := stop.Operation; {
	case name == "JFROldObject":
		return "The recorder stops the application to find the paths to leaked objects. Record without path-to-gc-roots if that takes too long."
	case IsRecorders(stop):
		return "The recorder itself does this, mostly as a chunk begins or ends. It does not happen without a recording."
	case names.ReadsStacks(name):
		return "Something reads the threads' stacks, which takes longer the more threads there are" + census(s.Threads) +
			" and the deeper they are. Do it less often, or for fewer threads or frames."
	case name == "HeapDumper", name == "GC_HeapInspection", name == "HeapWalkOperation", name == "HeapIterateOperation":
		return "A tool walked the whole heap, for a dump or a histogram. Find out which, and whether it has to."
	case name == "ClassLoaderStatsOperation":
		return "The recorder, as a chunk begins or ends, or jcmd counted each loader's classes. That takes longer the more there are" + census(s.Classes) + "."
	case name == "RedefineClasses":
		return "An agent changed loaded classes, as the recorder also does when it starts. Have it change fewer, or at start-up."
	case strings.HasSuffix(name, "RevokeBias"):
		return "Locks that were biased to one thread were taken by another. -XX:-UseBiasedLocking ends that."
	}
	return "See what the thread that asked for it was doing at that time."
}

// allOrPartOf is [display.PartOf], unless the two look alike.
func allOrPartOf(part, whole time.Duration) string {
	if display.Duration(part) == display.Duration(whole) {
		return "all of it"
	}
	return display.PartOf(part, whole)
}
