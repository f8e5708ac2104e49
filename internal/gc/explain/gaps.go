package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/gc/names"
	"github.com/jfrkit/jfrkit/internal/query/pass"
	"github.com/jfrkit/jfrkit/timeline"
)

// Notes says what is missing from the pauses of one collection, why, and how to record it.
func Notes(c *timeline.Collection) []string {
	if len(c.Pauses) == 0 || c.JVM == nil {
		return nil
	}
	var g gaps
	for i := range c.Pauses {
		g.add(&c.Pauses[i])
		g.addWorkers(c.JVM, &c.Pauses[i])
	}
	return g.notes([]*timeline.JVM{c.JVM}, timeline.Period{})
}

// gaps counts the pauses that lack some events, so that notes can say how to record them.
type gaps struct {
	pauses    int
	inferred  int // pauses without an event of their own
	withSpans int
	serial    int // pauses without spans, of the kinds in which G1 never writes any

	workers, processors int // of the pause with the most workers, if they outnumber the processors
}

// addWorkers notices whether the workers of a pause had to share processors.
func (g *gaps) addWorkers(jvm *timeline.JVM, p *timeline.Pause) {
	if jvm == nil || jvm.Processors == 0 || len(p.Spans) == 0 {
		return
	}
	if workers := p.Spans[len(p.Spans)-1].Worker + 1; workers > max(jvm.Processors, g.workers) {
		g.workers, g.processors = workers, jvm.Processors
	}
}

// add looks at one more pause.
func (g *gaps) add(p *timeline.Pause) {
	g.pauses++
	if p.Inferred {
		g.inferred++
	}
	switch {
	case len(p.Spans) > 0:
		g.withSpans++
	case p.Kind == timeline.Full || p.Kind == timeline.Remark || p.Kind == timeline.Cleanup:
		g.serial++
	}
}

// notes says what is missing from the pauses seen, why, and how to record it.
func (g *gaps) notes(jvms []*timeline.JVM, window timeline.Period) []string {
	var notes []string
	if g.pauses == 0 {
		if _, recorded := Recorded(jvms, window); recorded == 0 && len(jvms) > 0 && window != (timeline.Period{}) {
			return []string{missedNote(jvms)}
		}
		return noPauseNotes(jvms)
	}
	if g.workers > 0 {
		notes = append(notes, fmt.Sprintf("%d workers shared %s, so a worker's time includes waiting for one. Lower -XX:ParallelGCThreads.",
			g.workers, display.Count(g.processors, "processor")))
	}
	if g.inferred > 0 {
		notes = append(notes, fmt.Sprintf("%s had no jdk.GCPhasePause event, so the bounds come from other events. "+
			"For a concurrent cycle, those may tell how long it paused but not when.", display.Count(g.inferred, "pause")))
	}
	for _, jvm := range jvms {
		if note := whyNoSpans(jvm); note != "" && !slices.Contains(notes, note) {
			notes = append(notes, note)
		} else if note == "" && g.withSpans == 0 && g.serial < g.pauses && len(jvms) == 1 {
			notes = append(notes, "These pauses have no per-worker events (jdk.GCPhaseParallel)."+howToRecord(jvm))
		}
	}
	if g.serial > 0 && slices.ContainsFunc(jvms, func(jvm *timeline.JVM) bool { return jvm.Collector == names.G1 && whyNoSpans(jvm) == "" }) {
		notes = append(notes, "G1 writes no per-worker events in full, remark and cleanup pauses; those have only their steps, "+
			"and the GC log has more.")
	}
	return notes
}

// RecordsPauses reports whether a JVM is known to have recorded its pauses, if it had any.
func RecordsPauses(jvm *timeline.JVM) bool {
	return jvm.PauseEvents == timeline.On || jvm.PauseEvents == timeline.Thresholded
}

func lacksGCEvents(jvms []*timeline.JVM) bool {
	return len(jvms) > 0 && !slices.ContainsFunc(jvms, RecordsPauses)
}

func isJRockit(jvm *timeline.JVM) bool { return strings.Contains(jvm.Name, "JRockit") }

func noGCEvents(jvms []*timeline.JVM) string {
	if slices.ContainsFunc(jvms, isJRockit) {
		return "Only HotSpot's pauses can be explained, and JRockit has GC events of its own."
	}
	return "No GC events were recorded, so nothing is known about pauses."
}

// noPauseNotes says whether pauses can be missing from a recording that has none.
func noPauseNotes(jvms []*timeline.JVM) []string {
	const howTo = "A JVM started with -XX:StartFlightRecording records them by default; profilers do not."
	switch {
	case lacksGCEvents(jvms) && slices.ContainsFunc(jvms, isJRockit):
		return []string{"Its collections are listed by jfrdump view " + pass.JRockit + "vm.gc.garbage_collection"}
	case lacksGCEvents(jvms):
		return []string{"Pauses need jdk.GCPhasePause or jdk.GarbageCollection. " + howTo}
	case slices.ContainsFunc(jvms, func(jvm *timeline.JVM) bool { return jvm.PauseEvents != timeline.On }):
		return []string{"Either no collection paused the application in this time, or its events were left out. " + howTo}
	}
	return nil
}

// PacingNotes warns of the delays that Shenandoah has no event for. JDK 26 no longer has them.
func PacingNotes(jvms []*timeline.JVM) []string {
	for _, jvm := range jvms {
		if s := setupOf(jvm); s.Collector == names.Shenandoah && s.Flags["ShenandoahPacing"] != "false" && s.jdk() < 26 {
			return []string{"When memory runs short, Shenandoah also delays the threads that allocate. " +
				"That pacing has no event, so it is invisible here; the GC log has it with " + s.logOption() + "."}
		}
	}
	return nil
}

// howToRecord returns a sentence on getting per-worker events, with a space before it. It is empty if no setting would help.
func howToRecord(jvm *timeline.JVM) string {
	switch s := setupOf(jvm); {
	case s.Collector == "":
		return ""
	case s.isBefore(12) || s.Collector == names.Shenandoah && s.isBefore(17):
		return fmt.Sprintf(" %s writes them on JDK 17 or later. On JDK %d the GC log has the workers' times: %s.", s.Collector, s.jdk(), s.logOption())
	case s.Collector == names.Shenandoah:
		return " Shenandoah writes them only for pauses that mark or move objects."
	}
	return " G1 on JDK 17 or later writes them with -XX:StartFlightRecording:settings=default."
}

func whyNoSpans(jvm *timeline.JVM) string {
	switch jvm.Collector {
	case names.ZGC, names.Parallel, names.Serial, names.CMS:
		return "The " + jvm.Collector + " collector writes no per-worker events (jdk.GCPhaseParallel), so only pauses and their steps are shown."
	}
	switch jvm.ParallelEvents {
	case timeline.Unsupported:
		return "This JVM has no per-worker events (jdk.GCPhaseParallel), so only pauses and their steps are shown." + howToRecord(jvm)
	case timeline.Off:
		return "The per-worker events were switched off. Record them with -XX:StartFlightRecording:jdk.GCPhaseParallel#enabled=true."
	case timeline.Thresholded:
		return "A threshold left out the short per-worker events, so sums are too low and late starts may not show. " +
			"Record with -XX:StartFlightRecording:jdk.GCPhaseParallel#threshold=0ms."
	}
	return ""
}
