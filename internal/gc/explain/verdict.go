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

	"github.com/dustin/go-humanize"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/gc/heap"
	"github.com/jfrkit/jfrkit/internal/gc/names"
	"github.com/jfrkit/jfrkit/timeline"
)

// A Verdict is a diagnosis in words.
type Verdict struct {
	timeline.Diagnosis
	Sentence string // what happened, with the figures
	Advice   string // what to look at next; the same for pauses that are alike
}

// Judge diagnoses a pause of c.
func Judge(c *timeline.Collection, p *timeline.Pause) Verdict {
	v, jvm := Verdict{Diagnosis: p.Diagnose()}, setupOf(c.JVM)
	switch v.Reason {
	case timeline.SerialCopy:
		v.serialCopy(p)
	case timeline.RootScan:
		v.rootScan(jvm, p)
	case timeline.CodeRoots:
		v.codeRoots(p)
	case timeline.LateStart:
		v.lateStart(jvm, p)
	case timeline.CPUStarved:
		v.cpuStarved(jvm, p)
	case timeline.ScanAndCopy:
		v.scanAndCopy(jvm, p)
	case timeline.FixedCost:
		v.fixedCost(p)
	case timeline.ReferenceProcessing:
		v.references(c, p)
	case timeline.ClassUnloading:
		v.classUnloading(jvm, p)
	case timeline.EvacuationFailure:
		v.evacuationFailure(c, p)
	case timeline.FullGC:
		v.fullGC(c, p)
	default:
		v.unknown(jvm, p)
	}
	v.addRunnerUp(p)
	if v.CPUWanted > 0 && v.Reason != timeline.CPUStarved {
		v.Sentence += " The collector was also starved of CPU: " + v.cpuUse(p) + "."
	}
	if c.Caller != "" {
		v.Sentence += " System.gc() was called by " + c.Caller + "."
	}
	if p.Kind == timeline.Degenerated {
		v.Sentence = "The application ran out of memory before a concurrent cycle could free any, so the cycle ran in a pause. " + v.Sentence
		v.Advice = fmt.Sprintf("Give the collector more room or more time: a larger %s, more %s, or less allocation.", jvm.maxHeapOption(), jvm.option("ConcGCThreads"))
	}
	return v
}

// NamedWorker returns the worker that the sentence speaks of, or -1. Not every culprit is worth a mention.
func (v *Verdict) NamedWorker() int {
	if v.Culprit.Worker < 0 || !strings.Contains(strings.ToLower(v.Sentence), "worker "+strconv.Itoa(v.Culprit.Worker)) {
		return -1
	}
	return v.Culprit.Worker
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
	if (v.Reason == timeline.RootScan || v.Reason == timeline.CodeRoots) && v.Culprit.Time > p.Duration-v.RunnerUpTime {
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
	timeline.CodeRoots:           "Scanning compiled code",
	timeline.ClassUnloading:      "Class unloading",
}

func (v *Verdict) lateStart(jvm setup, p *timeline.Pause) {
	v.Sentence = fmt.Sprintf("Workers that had not yet started account for %s; worker %d joined %s %s late.",
		display.PartOf(v.Time, p.Duration), v.Culprit.Worker, v.Culprit.Phase, display.Duration(v.Culprit.Time))
	v.Advice = "The workers were most likely waiting for a CPU. Compare " + jvm.option("ParallelGCThreads") + " with the CPUs that are really free, " +
		"and check the container's CPU quota and the host's load."
}

func (v *Verdict) cpuStarved(jvm setup, p *timeline.Pause) {
	v.Sentence = "The collector was not running for most of the pause: " + v.cpuUse(p) + "."
	v.Advice = "Look outside the JVM: the host's load, the container's CPU quota, swapping, a suspended process or virtual machine, or a GC log on a slow disk."
	if jvm.Collector != names.Serial {
		v.Advice += " More GC threads will not help."
	}
}

func (v *Verdict) cpuUse(p *timeline.Pause) string {
	used := p.CPU.User + p.CPU.System
	if used <= 0 {
		return "its threads were busy for " + display.Duration(v.CPUWanted) + " in all, but the process had too little CPU time to count"
	}
	return fmt.Sprintf("its threads were busy for %s in all, but the process had %s of CPU time, or %s of that",
		display.Duration(v.CPUWanted), display.Duration(used), display.Percent(ratio(used, v.CPUWanted)))
}

func (v *Verdict) fixedCost(p *timeline.Pause) {
	v.Sentence = "There was next to nothing to do, so the time is what any such pause takes."
	v.Advice = "Nothing needs doing about a pause this short."
	if s := p.Survivors; s != nil {
		v.Sentence = "Only " + display.Size(s.Copied) + " had to be copied, so the time is what any such pause takes."
		v.Advice = "The pause will hardly get shorter. If there are too many, allocate less or give the young generation more room."
	}
}

func (v *Verdict) references(c *timeline.Collection, p *timeline.Pause) {
	v.Sentence = "Processing references took " + display.PartOf(v.Time, p.Duration) + v.longestStep() + "."
	if v.Culprit.Phase == names.WeakProcessing {
		v.Advice = "That step clears the JVM's own weak references. Look for very many interned strings or weak JNI references."
		return
	}
	var found []string
	for i, n := range [...]int64{c.SoftReferences, c.WeakReferences, c.FinalReferences, c.PhantomReferences} {
		if n > 0 {
			found = append(found, humanize.Comma(n)+" "+[...]string{"soft", "weak", "final", "phantom"}[i])
		}
	}
	if found != nil {
		v.Sentence += " The collection found " + display.Enumerate(found) + " references."
	}
	v.Advice = setupOf(c.JVM).referenceAdvice()
}

func (v *Verdict) classUnloading(jvm setup, p *timeline.Pause) {
	v.Sentence = "Checking and unloading classes and compiled code took " + display.PartOf(v.Time, p.Duration) + "."
	v.Advice = "This grows with the classes" + census(jvm.Classes) + ", class loaders and compiled methods that there are. " +
		"If it is too long, look for code that keeps generating classes (jcmd PID VM.classloader_stats)."
}

func (v *Verdict) evacuationFailure(c *timeline.Collection, p *timeline.Pause) {
	v.Sentence = "Some live objects could not be moved, and their regions had to be repaired in place" + heapChange(c, p) + "."
	if v.Workers > 0 {
		v.Sentence += " Evacuation took " + display.PartOf(v.Evacuation, p.Duration) + "."
	}
	// From JDK 22 on, G1 collects around what native code has pinned. A heap that is under 40% full
	// has room for a copy of all of it, so there lack of room cannot be the cause.
	switch jvm := setupOf(c.JVM); {
	case jvm.Collector != names.G1 && jvm.Collector != "":
		v.Advice = "The heap was too full to copy into. Raise " + jvm.maxHeapOption() + ", or look for a leak."
	case jvm.jdk() >= 22 && c.HeapBefore > 0 && c.HeapBefore < jvm.MaxHeap/5*2:
		v.Advice = "The heap had room, so native code had most likely pinned them (the GC log says), and a larger heap will not help. " +
			"See in the pause's table what took the time."
	default:
		v.Advice = "Unless native code had pinned them (the GC log says), the heap"
		if jvm.isBefore(22) {
			v.Advice = "The heap"
		}
		v.Advice += fmt.Sprintf(" was too full to copy into. Raise %s or %s, start marking sooner, or look for a leak.", jvm.maxHeapOption(), jvm.option("G1ReservePercent"))
	}
}

func (v *Verdict) fullGC(c *timeline.Collection, p *timeline.Pause) {
	v.Sentence = "The whole heap was collected in one pause of " + display.Duration(p.Duration) + v.longestStep() + heapChange(c, p) + "."
	v.Advice = CauseAdvice(c.Cause, c.JVM, c.Caller)
	if !names.TriggerOf(c.Cause).NeedsHeap() && v.Advice != "" {
		return
	}
	switch jvm := setupOf(c.JVM); {
	case jvm.MaxHeap <= 0 || c.HeapAfter <= 0:
		v.Advice = cmp.Or(v.Advice, "If the heap is nearly full afterwards too, raise -Xmx or look for a leak. If not, look at the collections just before this one.")
	case !heap.IsNearlyFull(c.JVM, c.HeapAfter):
		v.Advice = cmp.Or(v.Advice, "The heap had room afterwards. Look at what filled it in the collections just before this one.")
	case names.HasFixedGenerations(jvm.Collector):
		v.Advice = "What is still live leaves the old generation little room. Raise -Xmx, shrink the young generation, or look for a leak."
	default:
		v.Advice = "What is still live leaves the collector little room. Raise -Xmx or look for a leak."
	}
}

func (v *Verdict) unknown(jvm setup, p *timeline.Pause) {
	v.Advice = jvm.logAdvice()
	switch outer, inner := mainSteps(p); {
	case p.Inferred && p.Kind == timeline.Other && len(p.Spans) > 0:
		v.Sentence = "Only events within this pause were recorded, so it may have been longer" + v.longestStep() + "."
	case outer != nil:
		v.Sentence = fmt.Sprintf("No event says why the step %q took %s", outer.Name, display.PartOf(outer.Duration, p.Duration))
		if inner != outer {
			v.Sentence += fmt.Sprintf(", mostly in %q (%s)", inner.Name, display.Duration(inner.Duration))
		}
		v.Sentence += "."
		v.Advice = "See with jfrdump phases whether this step is always as long."
	case len(p.Spans) == 0 && p.Survivors != nil:
		v.Sentence = "No event times the work, and copying this much is usually quicker." + survivors(p.Survivors)
	case len(p.Spans) == 0 && len(p.Levels) == 0:
		v.Sentence = "Nothing was recorded inside this pause."
	case len(p.Spans) == 0 && v.Culprit.Time >= p.Duration/10:
		v.Sentence = fmt.Sprintf("No worker events were recorded; the longest step was %q, with %s.", v.Culprit.Phase, display.PartOf(v.Culprit.Time, p.Duration))
	case len(p.Spans) == 0:
		v.Sentence = "No worker events were recorded, and no recorded step took a tenth of the pause."
	case v.Covered < p.Duration/2:
		v.Sentence = "Worker events cover only " + display.PartOf(v.Covered, p.Duration) + v.longestStep() + "."
	case v.Culprit.Phase == names.Termination:
		v.Sentence = fmt.Sprintf("No event says why the workers went on waiting after the work was done: worker %d spent %s in Termination.",
			v.Culprit.Worker, display.PartOf(v.Culprit.Time, p.Duration))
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

func heapChange(c *timeline.Collection, p *timeline.Pause) string {
	change := Heap(c)
	switch {
	case change == "":
		return ""
	case c.JVM != nil && c.JVM.MaxHeap > 0:
		change += " of at most " + display.Size(c.JVM.MaxHeap)
	}
	return "; the heap went from " + change + duringCycle(c, p)
}
