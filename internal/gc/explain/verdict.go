// Package explain turns a timeline into what people read: the headline figures of
// a recording, a sentence and advice for each pause, a table in the GC log's terms
// and the phase tree. All of it is plain data, for the terminal and the HTML report alike.
//
// Its strings hold recorded text as it is. Escape them when showing them.
package explain

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/gc/names"
	"github.com/jfrkit/jfrkit/timeline"
)

// A Verdict is a diagnosis in words.
type Verdict struct {
	timeline.Diagnosis
	Sentence string // what happened, with the figures
	Advice   string // what to look at next
}

// Judge diagnoses a pause of c.
func Judge(c *timeline.Collection, p *timeline.Pause) Verdict {
	v := Verdict{Diagnosis: p.Diagnose()}
	switch v.Reason {
	case timeline.SerialCopy:
		v.serialCopy(p)
	case timeline.RootScan:
		v.rootScan(c, p)
	case timeline.LateStart:
		v.lateStart(p)
	case timeline.ScanAndCopy:
		v.scanAndCopy(p)
	case timeline.ReferenceProcessing:
		v.references(p)
	case timeline.EvacuationFailure:
		v.evacuationFailure(c, p)
	case timeline.FullGC:
		v.fullGC(c, p)
	default:
		v.unknown(c, p)
	}
	v.addRunnerUp(p)
	if p.Kind == timeline.Degenerated {
		v.Sentence = "The application ran out of memory before a concurrent cycle could free any, so the cycle ran in a pause. " + v.Sentence
		v.Advice = "Give the collector more room or more time: a larger -Xmx, more -XX:ConcGCThreads, or less allocation."
	}
	return v
}

// Label names a pause by its kind, or by its name if the kind is [timeline.Other].
func Label(p *timeline.Pause) string {
	if p.Kind == timeline.Other && p.Name != "" {
		return p.Name
	}
	return string(p.Kind)
}

// addRunnerUp names a second reason that has a quarter of the pause.
func (v *Verdict) addRunnerUp(p *timeline.Pause) {
	if v.Reason == timeline.RootScan && v.Culprit.Time > p.Duration-v.RunnerUpTime {
		return // the second reason overlaps the scan that the sentence names, so the two would exceed the pause
	}
	if subject := runnersUp[v.RunnerUp]; subject != "" && runnersUp[v.Reason] != "" && v.RunnerUpTime >= p.Duration/4 {
		v.Sentence += fmt.Sprintf(" %s accounts for %s.", subject, display.Duration(v.RunnerUpTime))
	}
}

var runnersUp = map[timeline.Reason]string{
	timeline.SerialCopy:          "Copying that did not spread",
	timeline.ScanAndCopy:         "Shared scanning and copying",
	timeline.RootScan:            "Work on the roots",
	timeline.LateStart:           "The workers' late start",
	timeline.ReferenceProcessing: "Reference processing",
}

func (v *Verdict) serialCopy(p *timeline.Pause) {
	if v.Culprit.Time >= v.Evacuation/5*3 && v.Culprit.Time >= v.Work/3*2 {
		v.Sentence = fmt.Sprintf("Worker %d scanned and copied for %s, while %s waited (%s of Termination in all).",
			v.Culprit.Worker, partOf(v.Culprit.Time, p.Duration), others(v.Workers-1), display.Duration(v.Waiting))
	} else {
		v.Sentence = fmt.Sprintf("The copying did not spread: for %s of evacuation, on average %.1f of %d workers had work, and they waited %s in all in Termination.",
			display.Duration(v.Evacuation), v.busyWorkers(), v.Workers, display.Duration(v.Waiting))
	}
	v.Advice = "Look for a long chain of young objects, such as a linked list or queue, which only one worker at a time can follow; " +
		"more GC threads will not help. On a busy host, a worker that lost its CPU looks the same."
}

func (v *Verdict) rootScan(c *timeline.Collection, p *timeline.Pause) {
	// In an evacuation round a worker copies what it finds as it goes, and no event says for how long.
	work := "scanning roots"
	if v.Workers > 0 {
		work += " and copying what they reach"
	}
	v.Sentence = fmt.Sprintf("Worker %d spent %s in %s, %s.", v.Culprit.Worker, partOf(v.Culprit.Time, p.Duration), v.Culprit.Phase, work)
	if v.Culprit.Time < v.Time/2 {
		v.Sentence = fmt.Sprintf("Workers spent %s %s; the longest scan was %s of %s by worker %d.",
			partOf(v.Time, p.Duration), work, display.Duration(v.Culprit.Time), v.Culprit.Phase, v.Culprit.Worker)
	}
	holders, many := "these roots", "a large group of roots in the pause's table"
	switch v.Culprit.Phase {
	case "ThreadRoots", "DU: Thread Roots":
		holders, many = "local variables", "very deep stacks or very many threads (jcmd PID Thread.print)"
	case "CLDGRoots", "SystemDictionaryRoots":
		holders, many = "static fields", "very many classes or class loaders (jcmd PID VM.classloader_stats)"
	case "JNI Global", "JNIRoots":
		holders, many = "JNI global references", "leaked ones (jcmd PID Thread.print ends with their count)"
	}
	if v.Workers == 0 {
		v.Advice = "Look for " + many + ". " + logAdvice(c)
		return
	}
	v.Advice = "Look for many young objects reached from " + holders + ", or else for " + many + ". " +
		"Events cannot tell the copying from the scan; -Xlog:gc+phases=debug can."
}

func (v *Verdict) lateStart(p *timeline.Pause) {
	v.Sentence = fmt.Sprintf("Workers that had not yet started account for %s; worker %d joined %s %s late.",
		partOf(v.Time, p.Duration), v.Culprit.Worker, v.Culprit.Phase, display.Duration(v.Culprit.Time))
	v.Advice = "The workers were most likely waiting for a CPU. Compare their number (-XX:ParallelGCThreads) with the CPUs that are really free, " +
		"and check the container's CPU quota and the host's load."
}

func (v *Verdict) scanAndCopy(p *timeline.Pause) {
	v.Advice = "The pause grows with what survives. Look at the survivors (-Xlog:gc+age=trace) and the young generation's size. " +
		"Events cannot tell scanning cards from copying; -Xlog:gc+phases=debug can."
	switch v.Workers {
	case 0:
		v.Sentence = fmt.Sprintf("Workers went through live objects for %s; the longest phase was %s, with %s on worker %d.",
			partOf(v.Time, p.Duration), v.Culprit.Phase, display.Duration(v.Culprit.Time), v.Culprit.Worker)
		v.Advice = "The pause grows with the live objects left for it to visit; -Xlog:gc+stats has each phase's times."
	case 1:
		v.Sentence = fmt.Sprintf("The only worker scanned and copied for %s.", partOf(v.Work, p.Duration))
		v.Advice += " If CPUs are free, raise -XX:ParallelGCThreads."
	default:
		v.Sentence = fmt.Sprintf("There was much to scan and copy: %s of work in a pause of %s, with on average %.1f of %d workers busy.",
			display.Duration(v.Work), display.Duration(p.Duration), v.busyWorkers(), v.Workers)
	}
}

func (v *Verdict) references(p *timeline.Pause) {
	v.Sentence = "Processing references took " + partOf(v.Time, p.Duration) + v.longestStep() + "."
	v.Advice = "Look for many soft, weak or phantom references, or objects with finalizers: jdk.GCReferenceStatistics counts them. " +
		"Check that -XX:+ParallelRefProcEnabled is on."
}

func (v *Verdict) evacuationFailure(c *timeline.Collection, p *timeline.Pause) {
	v.Sentence = "Some live objects could not be moved, and their regions had to be repaired in place" + heapChange(c) + "."
	if v.Workers > 0 {
		v.Sentence += " Evacuation took " + partOf(v.Evacuation, p.Duration) + "."
	}
	// A heap that is under 40% full has room for a copy of all of it, so lack of room cannot be the cause.
	if c.JVM != nil && pinsRegions(c.JVM) && c.HeapBefore > 0 && c.HeapBefore < c.JVM.MaxHeap/5*2 {
		v.Advice = "The heap had room, so native code had most likely pinned them (the GC log says), and a larger heap will not help. " +
			"See in the pause's table what took the time."
		return
	}
	v.Advice = "Unless native code had pinned them (the GC log says), the heap was too full to copy into. " +
		"Raise -Xmx or -XX:G1ReservePercent, start marking sooner, or look for a leak."
}

// pinsRegions reports whether G1 collects around what native code has pinned, as it does from JDK 22 on.
func pinsRegions(jvm *timeline.JVM) bool {
	var major int
	_, err := fmt.Sscanf(release(jvm.Version), "%d", &major)
	return err == nil && major >= 22
}

func (v *Verdict) fullGC(c *timeline.Collection, p *timeline.Pause) {
	v.Sentence = "The whole heap was collected in one pause of " + display.Duration(p.Duration) + v.longestStep() + heapChange(c) + "."
	v.Advice = causeAdvice(c.Cause)
	if v.Advice != "" && c.Cause != humongousCause {
		return
	}
	switch {
	case c.JVM == nil || c.JVM.MaxHeap <= 0 || c.HeapAfter <= 0:
		v.Advice = cmp.Or(v.Advice, "If the heap is nearly full afterwards too, raise -Xmx or look for a leak. If not, look at the collections just before this one.")
	case c.HeapAfter >= nearlyFull(c.JVM):
		v.Advice = "What is still live leaves the collector little room. Raise -Xmx or look for a leak."
		if hasFixedGenerations(c.JVM) {
			v.Advice = "What is still live leaves the old generation little room. Raise -Xmx, shrink the young generation, or look for a leak."
		}
	default:
		v.Advice = cmp.Or(v.Advice, "The heap had room afterwards. Look at what filled it in the collections just before this one.")
	}
}

func hasFixedGenerations(jvm *timeline.JVM) bool {
	return jvm.Collector == names.Serial || jvm.Collector == names.Parallel || jvm.Collector == names.CMS
}

// nearlyFull returns the amount of live data from which the collector has too little room.
func nearlyFull(jvm *timeline.JVM) int64 {
	if !hasFixedGenerations(jvm) {
		return jvm.MaxHeap / 10 * 7
	}
	young := jvm.MaxYoung
	if young <= 0 || young >= jvm.MaxHeap {
		young = jvm.MaxHeap / 3 // the default
	}
	return (jvm.MaxHeap - young) / 10 * 9
}

func (v *Verdict) unknown(c *timeline.Collection, p *timeline.Pause) {
	v.Advice = logAdvice(c)
	switch outer, inner := mainSteps(p); {
	case p.Inferred && p.Kind == timeline.Other && len(p.Spans) > 0:
		v.Sentence = "Only events within this pause were recorded, so it may have been longer" + v.longestStep() + "."
	case outer != nil:
		v.Sentence = fmt.Sprintf("The step %q took %s", outer.Name, partOf(outer.Duration, p.Duration))
		if inner != outer {
			v.Sentence += fmt.Sprintf(", mostly in %q (%s)", inner.Name, display.Duration(inner.Duration))
		}
		v.Sentence += "."
		v.Advice = cmp.Or(stepAdvice(inner.Name), stepAdvice(outer.Name), "See with jfrdump phases whether this step is always as long.")
	case len(p.Spans) == 0 && len(p.Levels) == 0:
		v.Sentence = "Nothing was recorded inside this pause."
	case len(p.Spans) == 0 && v.Culprit.Time >= p.Duration/10:
		v.Sentence = fmt.Sprintf("No worker events were recorded; the longest step was %q, with %s.", v.Culprit.Phase, partOf(v.Culprit.Time, p.Duration))
	case len(p.Spans) == 0:
		v.Sentence = "No worker events were recorded, and no recorded step took a tenth of the pause."
	case v.Covered < p.Duration/2:
		v.Sentence = "Worker events cover only " + partOf(v.Covered, p.Duration) + v.longestStep() + "."
	case v.Culprit.Phase == names.Termination:
		v.Sentence = fmt.Sprintf("The work was soon done, but the workers were slow to finish: worker %d spent %s in Termination.",
			v.Culprit.Worker, partOf(v.Culprit.Time, p.Duration))
		v.Advice = "Waiting workers sleep, and need a CPU to notice that the work is done. Check the host's load."
	default:
		v.Sentence = "Most of the pause fits no diagnosis" + v.longestStep() + "."
		v.Advice = "See in the pause's table which phase is large, and whether the workers shared it."
	}
}

// mainSteps returns the outermost and the innermost step that took most of the pause, or nil.
func mainSteps(p *timeline.Pause) (outer, inner *timeline.Span) {
	for i := range p.Levels {
		if s := &p.Levels[i]; s.Duration > p.Duration/2 {
			outer = cmp.Or(outer, s)
			inner = s
		}
	}
	return outer, inner
}

func stepAdvice(step string) string {
	switch step {
	case "Class Unloading", "Purge Metaspace":
		return "This step grows with the classes and compiled code there are to check and unload (jcmd PID VM.classloader_stats)."
	case "Finish Mark", "Finalize Marking":
		return "This step finishes what concurrent marking left. Look for a long chain of objects, or many references overwritten while marking."
	case "Scavenge":
		return "This step copies what survives. Look at the survivors (-Xlog:gc+age=trace) and the young generation's size."
	}
	return ""
}

// logAdvice says where to find what the events do not show.
func logAdvice(c *timeline.Collection) string {
	switch jvm := c.JVM; {
	case jvm == nil || jvm.Collector == "":
		return "Record events for the rest of the pause, or see its log if it has one."
	case jvm.Collector == names.ZGC:
		return "ZGC pauses briefly; an application that waits for memory shows as jdk.ZAllocationStall instead."
	case jvm.Collector == names.Shenandoah:
		return "The GC log times each phase of Shenandoah: -Xlog:gc+stats."
	case strings.HasPrefix(release(jvm.Version), "1.8."):
		return "The GC log times the steps that have no event: -XX:+PrintGCDetails."
	}
	return "The GC log times the steps that have no event: -Xlog:gc+phases=debug."
}

func (v *Verdict) busyWorkers() float64 { return min(ratio(v.Work, v.Evacuation), float64(v.Workers)) }

func (v *Verdict) longestStep() string {
	switch c := v.Culprit; {
	case c.Phase == "":
		return ""
	case c.Worker >= 0:
		return fmt.Sprintf("; the longest phase was %s (%s on worker %d)", c.Phase, display.Duration(c.Time), c.Worker)
	default:
		return fmt.Sprintf("; the longest step was %s (%s)", strconv.Quote(c.Phase), display.Duration(c.Time))
	}
}

func heapChange(c *timeline.Collection) string {
	change := Heap(c)
	switch {
	case change == "":
		return ""
	case c.JVM != nil && c.JVM.MaxHeap > 0:
		change += " of at most " + humanize.IBytes(uint64(c.JVM.MaxHeap))
	}
	return "; the heap went from " + change
}

func others(n int) string {
	if n == 1 {
		return "the other"
	}
	return fmt.Sprintf("the other %d", n)
}

// partOf formats a part of a whole, naming a shared unit once: "20.2 of 24.0 ms".
func partOf(part, whole time.Duration) string {
	return sharingUnit(display.Duration(part), " of ", display.Duration(whole))
}
