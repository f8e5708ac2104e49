package assemble

import (
	"math"
	"slices"
	"strings"
	"time"

	"github.com/jfrkit/jfrkit/internal/base/saturate"
	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/pass"
	"github.com/jfrkit/jfrkit/internal/query/value"
	"github.com/jfrkit/jfrkit/timeline"
)

const parallelEvent = "jdk.GCPhaseParallel"

// A partReader reads the GC events of one chunk.
type partReader struct {
	*value.Reader
	part *part
}

// handlers makes the handler for each event type of interest.
var handlers = map[string]func(*partReader, *wire.Type) pass.Handler{
	parallelEvent:                      (*partReader).spans,
	"jdk.GCPhasePause":                 stepsOfLevel(0),
	"jdk.GCPhasePauseLevel1":           stepsOfLevel(1),
	"jdk.GCPhasePauseLevel2":           stepsOfLevel(2),
	"jdk.GCPhasePauseLevel3":           stepsOfLevel(3),
	"jdk.GCPhasePauseLevel4":           stepsOfLevel(4),
	"jdk.GarbageCollection":            (*partReader).collections,
	"jdk.G1GarbageCollection":          (*partReader).g1Types,
	"jdk.EvacuationFailed":             (*partReader).failures,
	"jdk.GCHeapSummary":                (*partReader).heapSummaries,
	"jfrkit.GCPhaseWorkItem":           (*partReader).workItems,
	"jdk.GCConfiguration":              (*partReader).configurations,
	"jdk.JVMInformation":               (*partReader).arguments,
	"jdk.GCHeapConfiguration":          (*partReader).heapLimits,
	"jdk.YoungGenerationConfiguration": (*partReader).youngLimits,
	"jdk.CPUInformation":               processorsIn("hwThreads"),
	"jdk.ContainerConfiguration":       processorsIn("effectiveCpuCount"),
	"jdk.ZAllocationStall":             (*partReader).stalls,
}

// readPart returns the part of a chunk, which the pass goes on to fill with its events.
// The part does not refer to the chunk.
func readPart(c *pass.Chunk) *part {
	p := newPart()
	p.History = c.History
	p.time = newInterval(c.Header.StartNanos, time.Duration(c.Header.DurationNanos))
	p.source.tickOrigin = p.Timing.TickOrigin
	if c.DeclaresGC {
		p.parallelEvents = timeline.Unsupported
	}
	r := &partReader{value.NewReader(c.Chunk), p}
	for _, t := range c.Meta.Types {
		recorded := c.Counts[t.Index].Records > 0
		if t.Event && t.Modern == parallelEvent {
			p.parallelEvents = parallelSetting(c.Settings, recorded)
		}
		if newHandler := handlers[t.Modern]; recorded && newHandler != nil {
			c.On(t, newHandler(r, t))
		}
	}
	return p
}

// parallelSetting says how a chunk that declares jdk.GCPhaseParallel was set to record it.
func parallelSetting(settings pass.Settings, recorded bool) timeline.Setting {
	was := func(name string, match func(string) bool) bool {
		return slices.ContainsFunc(settings.Values(parallelEvent, name), func(s pass.Setting) bool { return match(s.Value) })
	}
	switchedOn := was("enabled", func(text string) bool { return text == "true" })
	switch {
	case switchedOn && was("threshold", func(text string) bool { return strings.ContainsAny(text, "123456789") }):
		return timeline.Thresholded
	case switchedOn || recorded:
		return timeline.On
	case was("enabled", func(text string) bool { return text == "false" }):
		return timeline.Off
	}
	return ""
}

// integer returns a field of the event at position p.
func (r *partReader) integer(field value.Path, p int) int64 { return r.Int(r.Get(field, p)) }

func (r *partReader) interval(t *wire.Type, p int) interval {
	start, d := value.When(r.Chunk, t, p)
	if start.IsZero() {
		return newInterval(r.part.time.Start, d)
	}
	return newInterval(start.UnixNano(), d)
}

// keyed returns a handler that finds the gcId and the time of an event, and leaves the rest to add.
func (r *partReader) keyed(t *wire.Type, add func(id uint32, when interval, p int)) pass.Handler {
	id := value.Compile(t, "gcId")
	return pass.OneByOne(func(p int) { add(uint32(r.integer(id, p)), r.interval(t, p), p) })
}

func (r *partReader) spans(t *wire.Type) pass.Handler {
	names, threads := r.texts(t, "name", plainText), r.texts(t, "eventThread", threadName)
	if !hasHotSpotLayout(t) {
		worker := value.Compile(t, "gcWorkerId")
		return r.keyed(t, func(id uint32, when interval, p int) {
			r.part.addSpan(id, when, workerNumber(uint64(r.integer(worker, p))), names.of(p), threads.of(p))
		})
	}
	b, clock, into := r.Data, &r.Clock, r.part
	threadKey, thread := uint64(0), textID(math.MaxUint32)
	var positions [pass.BatchEvents]int
	var starts, durations, keys, ids, workers [pass.BatchEvents]uint64
	return func(bodies []int) {
		// Each field is read for the whole batch. Where a field begins depends on the one before it,
		// so the processor can work on several events at once, but not on several fields of one event.
		at := positions[:copy(positions[:], bodies)]
		for _, column := range [...]*[pass.BatchEvents]uint64{&starts, &durations, &keys, &ids, &workers} {
			wire.ReadVarints(b, at, column[:])
		}
		for i, p := range at {
			if keys[i] != threadKey || thread == math.MaxUint32 { // a thread's events come in bursts
				threadKey, thread = keys[i], threads.of(bodies[i])
			}
			when := newInterval(clock.Instant(int64(starts[i])), time.Duration(clock.Span(int64(durations[i]))))
			into.addSpan(uint32(ids[i]), when, workerNumber(workers[i]), names.at(p), thread)
		}
	}
}

// workerNumber keeps a worker's number within an int on any platform.
func workerNumber(recorded uint64) uint32 { return uint32(min(uint64(uint32(recorded)), math.MaxInt)) }

// hasHotSpotLayout reports whether t begins with five varints and the name, as every JDK has it.
func hasHotSpotLayout(t *wire.Type) bool {
	f := t.Fields
	isNumber := func(f *wire.Field, name string) bool {
		return f.Name == name && f.IsVarint() && !f.Pooled && f.Type.Kind.Bits() >= 32
	}
	return len(f) >= 6 &&
		t.Start == &f[0] && isNumber(&f[0], "startTime") && f[0].Unit == wire.Ticks &&
		t.Duration == &f[1] && isNumber(&f[1], "duration") && f[1].Unit == wire.Ticks &&
		f[2].Name == "eventThread" && f[2].IsVarint() &&
		isNumber(&f[3], "gcId") && isNumber(&f[4], "gcWorkerId") && t.Field("name") == &f[5]
}

func stepsOfLevel(level int) func(*partReader, *wire.Type) pass.Handler {
	return func(r *partReader, t *wire.Type) pass.Handler {
		names, threads := r.texts(t, "name", plainText), r.texts(t, "eventThread", threadName)
		return r.keyed(t, func(id uint32, when interval, p int) {
			r.part.addStep(id, when, level, names.of(p), threads.of(p))
		})
	}
}

func (r *partReader) collections(t *wire.Type) pass.Handler {
	name, cause, longest := r.texts(t, "name", plainText), r.texts(t, "cause", plainText), value.Compile(t, "longestPause")
	return r.keyed(t, func(id uint32, when interval, p int) {
		var longestPause time.Duration
		if f := longest.Field(); f != nil && f.Time == wire.Timespan {
			longestPause = r.Duration(r.Get(longest, p))
		}
		r.part.addCollection(id, when, name.stringOf(p), cause.stringOf(p), longestPause)
	})
}

func (r *partReader) g1Types(t *wire.Type) pass.Handler {
	g1Type := r.texts(t, "type", plainText)
	return r.keyed(t, func(id uint32, when interval, p int) {
		r.part.addG1Type(id, when, g1Type.stringOf(p))
	})
}

func (r *partReader) failures(t *wire.Type) pass.Handler {
	return r.keyed(t, func(id uint32, when interval, _ int) { r.part.addFailure(id, when) })
}

func (r *partReader) heapSummaries(t *wire.Type) pass.Handler {
	moment, used := r.texts(t, "when", plainText), value.Compile(t, "heapUsed")
	return r.keyed(t, func(id uint32, when interval, p int) {
		r.part.addHeapSummary(id, when, moment.stringOf(p), r.integer(used, p))
	})
}

func (r *partReader) workItems(t *wire.Type) pass.Handler {
	worker, count := value.Compile(t, "gcWorkerId"), value.Compile(t, "count")
	phases, names := r.texts(t, "phase", plainText), r.texts(t, "name", plainText)
	return r.keyed(t, func(id uint32, when interval, p int) {
		r.part.addWorkItem(id, when, phases.of(p), names.of(p), workerNumber(uint64(r.integer(worker, p))), r.integer(count, p))
	})
}

func (r *partReader) configurations(t *wire.Type) pass.Handler {
	young, old := r.texts(t, "youngCollector", plainText), r.texts(t, "oldCollector", plainText)
	return pass.OneByOne(func(p int) { r.part.configure(young.stringOf(p), old.stringOf(p)) })
}

func (r *partReader) arguments(t *wire.Type) pass.Handler {
	arguments := r.texts(t, "jvmArguments", plainText)
	return pass.OneByOne(func(p int) {
		r.part.epsilon = slices.Contains(strings.Fields(arguments.stringOf(p)), "-XX:+UseEpsilonGC")
	})
}

func (r *partReader) heapLimits(t *wire.Type) pass.Handler {
	size := value.Compile(t, "maxSize")
	return pass.OneByOne(func(p int) { r.part.maxHeap = max(r.integer(size, p), 0) })
}

func (r *partReader) youngLimits(t *wire.Type) pass.Handler {
	size := value.Compile(t, "maxSize")
	return pass.OneByOne(func(p int) { r.part.maxYoung = max(r.integer(size, p), 0) })
}

// processorsIn reads a limit on the number of processors. The lowest one holds.
func processorsIn(field string) func(*partReader, *wire.Type) pass.Handler {
	return func(r *partReader, t *wire.Type) pass.Handler {
		count := value.Compile(t, field)
		return pass.OneByOne(func(p int) {
			if n := int(min(max(r.integer(count, p), 0), math.MaxInt32)); n > 0 && (r.part.processors == 0 || n < r.part.processors) {
				r.part.processors = n
			}
		})
	}
}

func (r *partReader) stalls(t *wire.Type) pass.Handler {
	return pass.OneByOne(func(p int) {
		d := r.interval(t, p).duration()
		r.part.stalls++
		r.part.stallTime = saturate.Add(r.part.stallTime, d)
		r.part.longestStall = max(r.part.longestStall, d)
	})
}
