package finding

import (
	"fmt"

	"github.com/jfrkit/jfrkit/internal/analysis/course"
	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/gc/explain"
	"github.com/jfrkit/jfrkit/internal/gc/names"
	"github.com/jfrkit/jfrkit/internal/query/table"
)

var lowMemory = &check{id: "low-memory", needs: []string{"jdk.PhysicalMemory", "jdk.ContainerConfiguration"}, run: findLowMemory}

// findLowMemory does not go by the memory in use alone, which counts the file cache, and so is nearly all on a healthy host too.
func findLowMemory(j *jvm) *Finding {
	const (
		nearlyAll    = 0.9      // of the limit: one burst of threads, buffers or compilation takes the rest
		leastSwapped = 64 << 20 // an idle host swaps out less
	)
	limit, what := j.memoryLimit()
	if limit == 0 {
		return nil
	}
	taken := j.GC.Peak.Max // the heap in use is resident, or swapped
	if j.trustsResident() {
		taken = max(taken, j.Resident.Max)
	}
	f := &Finding{
		Severity: Note, Command: "view system-information", cost: reducible,
		Evidence: Evidence{Track: course.Heap, Gauge: j.residentGauge()},
		Advice:   "Give it more memory, or lower " + j.maxHeapOption() + " so that a quarter is left for what lies outside the heap.",
	}
	if limit == j.ContainerLimit {
		f.Command = "view container-memory-usage"
	}
	switch swapped := -j.FreeSwap.Growth(); {
	case taken >= nearlyAll*float64(limit):
		f.Severity = Warning
		f.Summary = fmt.Sprintf("The process took %s, and %s is %s. Beyond that it is swapped or killed, without an OutOfMemoryError.", size(taken), what, display.Size(limit))
	case swapped >= leastSwapped:
		f.Severity, f.Command = warningIf(j.stopsHurt(j.GC.Starved, needless)), "view SwapSpace"
		f.Summary = "The host swapped out " + size(swapped) + " while it was recorded. If that was heap, collections wait for the disk."
		if f.Severity == Warning {
			f.Summary += " Pauses did stand still for " + j.took(j.GC.Starved) + "."
		}
		f.Advice = "Free memory on the host, or keep this process from being swapped."
		f.Evidence = Evidence{Pause: j.GC.Starved.LongestAt, Gauge: trackOf("swap", "Free swap space", table.Bytes, &j.FreeSwap, 0)}
	case j.JVM.MaxHeap >= limit:
		f.Severity = warningIf(taken >= float64(limit)/2) // a heap that has come so far is not kept small by the collector
		f.Summary = fmt.Sprintf("The heap may grow to %s, but %s is %s. The process would be swapped or killed before the heap is full.",
			display.Size(j.JVM.MaxHeap), what, display.Size(limit))
		if taken > 0 {
			f.Summary += " It has taken " + size(taken) + " so far."
		}
	default:
		return nil
	}
	return f
}

// memoryLimit returns the most that the process can have and words for that, or 0.
func (j *jvm) memoryLimit() (bytes int64, what string) {
	if j.ContainerLimit > 0 && (j.PhysicalMemory == 0 || j.ContainerLimit <= j.PhysicalMemory) {
		return j.ContainerLimit, "the container's limit"
	}
	return j.PhysicalMemory, "the host's memory"
}

// trustsResident reports whether the resident size is true. ZGC without generations maps its heap three times, and each counts.
func (j *jvm) trustsResident() bool {
	const alwaysGenerational = 24
	return j.JVM.Collector != names.ZGC || j.Flags["ZGenerational"] == "true" || explain.JDK(j.JVM) >= alwaysGenerational
}
