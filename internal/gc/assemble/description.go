package assemble

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/gc/names"
	"github.com/jfrkit/jfrkit/internal/query/pass"
	"github.com/jfrkit/jfrkit/internal/query/value"
	"github.com/jfrkit/jfrkit/timeline"
)

// A description is what one chunk says about its JVM as a whole.
type description struct {
	parallelEvents, pauseEvents, stopEvents timeline.Setting

	configured string // the collector, according to jdk.GCConfiguration
	inferred   string // the collector, according to the names of collections
	flags      map[string]string

	maxHeap, maxYoung            int64
	processors, threads, classes int
}

// configure adds a jdk.GCConfiguration event.
func (p *part) configure(young, old string) {
	for _, name := range []string{old, young} {
		if collector, _ := names.Collection(name); collector != "" {
			p.configured = collector
			return
		}
	}
	if old != "N/A" {
		p.configured = old
	}
}

func (r *partReader) configurations(t *wire.Type) pass.Handler {
	young, old := r.texts(t, "youngCollector", plainText), r.texts(t, "oldCollector", plainText)
	return pass.OneByOne(func(p int) {
		r.part.configure(young.stringOf(p), old.stringOf(p))
		for flag, field := range configuredFlags {
			r.setFlag(flag, r.Get(value.Compile(t, field), p))
		}
	})
}

// configuredFlags are the fields of jdk.GCConfiguration that repeat a flag.
var configuredFlags = map[string]string{
	"ParallelGCThreads":           "parallelGCThreads",
	"ConcGCThreads":               "concurrentGCThreads",
	"ExplicitGCInvokesConcurrent": "isExplicitGCConcurrent",
	"DisableExplicitGC":           "isExplicitGCDisabled",
}

func (r *partReader) flags(t *wire.Type) pass.Handler {
	name, setting := value.Compile(t, "name"), value.Compile(t, "value")
	return pass.OneByOne(func(p int) {
		if flag := r.ShortText(r.Get(name, p)); names.IsCollectorFlag(flag) {
			r.setFlag(flag, r.Get(setting, p))
		}
	})
}

func (r *partReader) setFlag(flag string, v wire.Value) {
	if v.Is(wire.Bool) {
		r.part.flags[flag] = strconv.FormatBool(r.Bool(v))
	} else if r.Available(v) {
		r.part.flags[flag] = strconv.FormatInt(r.Int(v), 10)
	}
}

// arguments reads the switches on the command line, for a recording that has no events for them.
func (r *partReader) arguments(t *wire.Type) pass.Handler {
	arguments := value.Compile(t, "jvmArguments")
	return pass.OneByOne(func(p int) {
		for _, argument := range slices.Backward(strings.Fields(r.ShortText(r.Get(arguments, p)))) { // as the last one holds
			option, _ := strings.CutPrefix(argument, "-XX:")
			if flag := strings.TrimLeft(option, "+-"); flag != option && names.IsCollectorFlag(flag) && r.part.flags[flag] == "" {
				r.part.flags[flag] = strconv.FormatBool(option[0] == '+')
			}
		}
	})
}

func (r *partReader) heapLimits(t *wire.Type) pass.Handler {
	size := value.Compile(t, "maxSize")
	return pass.OneByOne(func(p int) { r.part.maxHeap = r.size(size, p) })
}

func (r *partReader) youngLimits(t *wire.Type) pass.Handler {
	size := value.Compile(t, "maxSize")
	return pass.OneByOne(func(p int) { r.part.maxYoung = r.size(size, p) })
}

// count is size for a number that has to fit an int on any platform.
func (r *partReader) count(field value.Path, p int) int {
	return int(min(r.size(field, p), math.MaxInt32))
}

// processorsIn reads a limit on the number of processors. The lowest one holds.
func processorsIn(field string) func(*partReader, *wire.Type) pass.Handler {
	return func(r *partReader, t *wire.Type) pass.Handler {
		count := value.Compile(t, field)
		return pass.OneByOne(func(p int) {
			if n := r.count(count, p); n > 0 && (r.part.processors == 0 || n < r.part.processors) {
				r.part.processors = n
			}
		})
	}
}

func (r *partReader) threadCounts(t *wire.Type) pass.Handler {
	active := value.Compile(t, "activeCount")
	return pass.OneByOne(func(p int) { r.part.threads = max(r.part.threads, r.count(active, p)) })
}

func (r *partReader) classCounts(t *wire.Type) pass.Handler {
	loaded, unloaded := value.Compile(t, "loadedClassCount"), value.Compile(t, "unloadedClassCount")
	return pass.OneByOne(func(p int) { r.part.classes = max(r.part.classes, r.count(loaded, p)-r.count(unloaded, p)) })
}
