package explain

import (
	"fmt"
	"slices"
	"time"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/base/saturate"
)

const humongousCause = "G1 Humongous Allocation"

// causeAdvice says what to do about the cause of a collection. It is empty for a routine cause.
func causeAdvice(cause string) string {
	switch cause {
	case humongousCause:
		return "Objects of half a region or more are humongous: raise -XX:G1HeapRegionSize to over twice their size, or allocate smaller arrays."
	case "System.gc()":
		return "Find the caller of System.gc() (jdk.SystemGC has its stack), or use -XX:+ExplicitGCInvokesConcurrent or -XX:+DisableExplicitGC."
	case "Heap Inspection Initiated GC", "Heap Dump Initiated GC", "Diagnostic Command", "JvmtiEnv ForceGarbageCollection":
		return "A tool asked for the collection. Find out which, and whether it has to."
	case "Metadata GC Threshold", "Metadata GC Clear Soft References":
		return "Class metadata filled up. Raise -XX:MetaspaceSize, or look for leaked class loaders."
	}
	return ""
}

// causeNotes returns a note for each of the causes that recurs and has a tenth of the pauses
// or of their time. It leaves out a cause if one of the worst pauses already gives its advice.
func (o *Overview) causeNotes(causes []Group) (notes []string) {
	for _, g := range causes {
		advice := causeAdvice(g.Name)
		if g.Count > 1 && (g.Share >= 0.1 || g.Count*10 >= o.Pauses.Count) &&
			!slices.ContainsFunc(o.Worst, func(j Judged) bool { return j.Advice == advice }) {
			notes = append(notes, fmt.Sprintf("%q caused %s, with %s of the time paused. %s", g.Name, display.Count(g.Count, "pause"), display.Percent(g.Share), advice))
		}
	}
	return notes
}

// stalls describes the allocation stalls, which the pauses do not include. It is empty if there were none.
func (o *Overview) stalls() string {
	var count int
	var total, longest time.Duration
	for _, jvm := range o.JVMs {
		count += jvm.Stalls
		total = saturate.Add(total, jvm.StallTime)
		longest = max(longest, jvm.LongestStall)
	}
	if count == 0 {
		return ""
	}
	subject := "Threads"
	if o.windowed {
		subject = "In the whole recording, threads"
	}
	return fmt.Sprintf(" %s also waited %s for memory, in %s of up to %s.",
		subject, display.Duration(total), display.Count(count, "allocation stall"), display.Duration(longest))
}

const stallNote = "A thread stalls when ZGC frees memory too slowly (jdk.ZAllocationStall has its stack). Raise -Xmx or -XX:ConcGCThreads, or allocate less."
