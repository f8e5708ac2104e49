package finding

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/jfrkit/jfrkit/internal/analysis/facts"
	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/query/series"
	"github.com/jfrkit/jfrkit/internal/query/table"
)

var nativeMemory = &check{
	id: "native-memory", needs: []string{"jdk.ResidentSetSize", "jdk.DirectBufferStatistics", "jdk.NativeMemoryUsage"},
	run: func(j *jvm) *Finding { return cmp.Or(j.directBuffers(), j.trackedMemory(), j.residentMemory()) },
}

// leastNative is more than a JVM's own code, compilers and threads usually take as it warms up.
const leastNative = 128 << 20

func (j *jvm) directBuffers() *Finding {
	const nearlyAll = 0.9
	used, limit := &j.DirectBuffers, j.DirectBufferLimit
	f := &Finding{
		Command: "view DirectBufferStatistics", Blame: blame(j.Allocation.Doing(facts.AllocatingBuffer), "samples of allocating them"),
		Advice:   "Reuse the buffers. One is freed only once a collection finds it unreachable, so look for what keeps them, or raise -XX:MaxDirectMemorySize.",
		Evidence: Evidence{Gauge: trackOf("direct", "Direct buffers", table.Bytes, used, limit)},
		cost:     heavy, precedes: []*check{outOfMemory, lowMemory, systemGC},
	}
	r, rises := series.KeepsRising(used.Points())
	switch {
	case rises && limit > 0 && r.Growth() >= min(leastNative, float64(limit)/10):
		f.Summary = "Direct buffers grew " + grew(r) + "." + reaches(r, limit, "their limit")
		collected := slices.ContainsFunc(j.GC.After.Points(), func(p series.Point) bool { return p.At.After(r.From.At) && p.At.Before(r.To.At) })
		if f.Severity = warningIf(collected && j.runsOut(r, limit)); !collected {
			f.Summary += " No collection ran meanwhile, so they may be garbage."
		}
	case limit > 0 && used.Max >= nearlyAll*float64(limit):
		f.Severity, f.cost = Note, 0
		f.Summary = "Direct buffers took " + display.SharingUnit(size(used.Max), " of their ", display.Size(limit)) + ". At the limit, each new one forces a collection."
	default:
		return nil
	}
	return f
}

// trackedMemory looks at what Native Memory Tracking says.
func (j *jvm) trackedMemory() *Finding {
	var most series.Rise
	var purpose string
	for _, name := range slices.Sorted(maps.Keys(j.Native)) {
		// The collector's own memory follows the size of the heap.
		if r, rises := series.KeepsRising(j.Native[name].Points()); rises && name != "Java Heap" && name != "GC" && r.Growth() > most.Growth() {
			most, purpose = r, name
		}
	}
	if most.Growth() < leastNative {
		return nil
	}
	f := j.nativeRise(`Native memory for "`+purpose+`" grew `+grew(most)+".", most)
	f.Command = "view native-memory-committed"
	f.Evidence.Gauge = trackOf("native", "Native memory: "+purpose, table.Bytes, j.Native[purpose], 0)
	f.Advice = `See which code of the JVM takes it with -XX:NativeMemoryTracking=detail and jcmd PID VM.native_memory. "Other" is mostly direct buffers and Unsafe.`
	return f
}

// residentMemory looks for growth of the process that the heap cannot explain, not even by touching pages that it had not used.
func (j *jvm) residentMemory() *Finding {
	r, rises := series.KeepsRising(j.Resident.Points())
	if !rises || !j.trustsResident() {
		return nil
	}
	heap := float64(j.JVM.MaxHeap)
	if last := j.HeapCommitted.Last; j.HeapCommitted.Count > 0 { // it is read only at collections, and can have grown since
		rate, _ := j.allocationRate()
		heap = min(j.HeapCommitted.Max+rate*max(r.To.At.Sub(last.At).Seconds(), 0), cmp.Or(heap, math.Inf(1)))
	}
	untouched := max(heap-min(j.GC.Peak.First.Value, r.From.Value), 0)
	outside := min(r.Growth(), r.To.Value-r.From.Value) - untouched
	if heap == 0 || outside < max(leastNative, r.Growth()/2) {
		return nil
	}
	f := j.nativeRise("The process grew "+grew(r)+", of which at least "+size(outside)+" is outside the heap.", r)
	f.Command, f.Evidence.Gauge = "view ResidentSetSize", j.residentGauge()
	f.Advice = "Look for streams of java.util.zip or native handles that are not closed, for Unsafe, and for mapped files, which count too but are harmless. " +
		"Record with -XX:NativeMemoryTracking=summary to see the JVM's own part."
	return f
}

func (j *jvm) nativeRise(summary string, r series.Rise) *Finding {
	limit, what := j.memoryLimit()
	r.To.Value = max(r.To.Value, j.Resident.Last.Value)
	if limit > 0 {
		summary += reaches(r, limit, what)
	}
	if j.isStarting(r) {
		summary += " " + mayBeStartUp
	}
	return &Finding{
		Severity: warningIf(j.runsOut(r, limit) && !j.isStarting(r)), Summary: summary, cost: heavy, precedes: []*check{outOfMemory, lowMemory},
		Blame: firstOf(blame(j.Malloc, "native bytes allocated, whether freed or not"), blame(j.Allocation.Doing(facts.AllocatingBuffer), "samples of allocating direct buffers")),
	}
}
