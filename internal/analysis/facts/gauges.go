package facts

import (
	"time"

	"github.com/jfrkit/jfrkit/internal/analysis/course"
	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/pass"
	"github.com/jfrkit/jfrkit/internal/query/series"
	"github.com/jfrkit/jfrkit/internal/query/value"
)

// Gauges are the figures that the JVM reads again and again. Sizes are in bytes, and loads are shares of all the host's CPUs.
type Gauges struct {
	OwnLoad, HostLoad series.Series

	// While the host had no CPU to spare: the load of the JVM, and that of other processes.
	CrowdedLoad, CrowdingLoad series.Series

	// The container's periods of CPU quota, those in which it was throttled, and the nanoseconds for which it was, so far.
	Slices, ThrottledSlices, ThrottledTime series.Series

	HeapCommitted, Metaspace, DirectBuffers, Resident series.Series
	Native                                            map[string]*series.Series // committed, by what Native Memory Tracking says it is for

	ContainerMemory, HostMemory, FreeSwap series.Series // the first two count the file cache as in use

	Threads, Classes series.Series // alive

	// Counts since the JVM started.
	StartedThreads, LoadedClasses, UnloadedClasses, Throwables series.Series
}

// A gauge is a field, and the series that it goes into.
type gauge struct {
	field string
	into  *series.Series
}

func (g *Gauges) byEvent() map[string][]gauge {
	return map[string][]gauge{
		"jdk.ContainerCPUThrottling": {{"cpuElapsedSlices", &g.Slices}, {"cpuThrottledSlices", &g.ThrottledSlices}, {"cpuThrottledTime", &g.ThrottledTime}},
		"jdk.GCHeapSummary":          {{"heapSpace.committedSize", &g.HeapCommitted}},
		"jdk.MetaspaceSummary":       {{"metaspace.committed", &g.Metaspace}},
		"jdk.DirectBufferStatistics": {{"memoryUsed", &g.DirectBuffers}},
		"jdk.ResidentSetSize":        {{"size", &g.Resident}},
		"jdk.ContainerMemoryUsage":   {{"memoryUsage", &g.ContainerMemory}},
		"jdk.PhysicalMemory":         {{"usedSize", &g.HostMemory}},
		"jdk.SwapSpace":              {{"freeSize", &g.FreeSwap}},
		"jdk.JavaThreadStatistics":   {{"activeCount", &g.Threads}, {"accumulatedCount", &g.StartedThreads}},
		"jdk.ClassLoadingStatistics": {{"loadedClassCount", &g.LoadedClasses}, {"unloadedClassCount", &g.UnloadedClasses}},
		"jdk.ExceptionStatistics":    {{"throwables", &g.Throwables}},
	}
}

func (r *reader) askForGauges(w *pass.Chunk) {
	gauges := r.byEvent()
	for _, t := range w.Meta.Types {
		for _, g := range gauges[t.Modern] {
			field := value.Compile(t, g.field)
			r.inWindow(w, t, func(p int, at time.Time, _ time.Duration) {
				if x, known := r.Figure(field, p); known {
					g.into.Add(at, x)
				}
			})
		}
		switch t.Modern {
		case "jdk.CPULoad":
			r.inWindow(w, t, r.loads(t))
		case "jdk.ClassLoadingStatistics":
			r.inWindow(w, t, r.liveClasses(t))
		case "jdk.NativeMemoryUsage":
			r.inWindow(w, t, r.nativeMemory(t))
		}
	}
}

// fullLoad leaves room for the rounding of a load that is counted in ticks.
const fullLoad = 0.95

func (r *reader) loads(t *wire.Type) func(int, time.Time, time.Duration) {
	load := course.LoadOf(r.Reader, t)
	return func(p int, at time.Time, _ time.Duration) {
		own, all, known := load(p, !r.hasLoad)
		if r.hasLoad = true; !known {
			return
		}
		r.OwnLoad.Add(at, own)
		r.HostLoad.Add(at, all)
		if all >= fullLoad {
			r.CrowdedLoad.Add(at, own)
			r.CrowdingLoad.Add(at, all-own)
		}
	}
}

func (r *reader) liveClasses(t *wire.Type) func(int, time.Time, time.Duration) {
	loaded, unloaded := value.Compile(t, "loadedClassCount"), value.Compile(t, "unloadedClassCount")
	return func(p int, at time.Time, _ time.Duration) {
		r.Classes.Add(at, float64(r.Int(r.Get(loaded, p)))-float64(r.Int(r.Get(unloaded, p))))
	}
}

func (r *reader) nativeMemory(t *wire.Type) func(int, time.Time, time.Duration) {
	purpose, committed := value.Compile(t, "type"), value.Compile(t, "committed")
	return func(p int, at time.Time, _ time.Duration) {
		bytes, known := r.Figure(committed, p)
		if s := entry(&r.Native, r.text(purpose, p)); s != nil && known {
			s.Add(at, bytes)
		}
	}
}
