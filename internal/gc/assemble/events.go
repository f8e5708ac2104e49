package assemble

import (
	"math"
	"time"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/pass"
	"github.com/jfrkit/jfrkit/internal/query/value"
)

const parallelEvent = "jdk.GCPhaseParallel"

// A partReader reads the GC events of one chunk.
type partReader struct {
	*value.Reader
	part *part
}

// handlers makes the handler for each event type of interest.
var handlers = map[string]func(*partReader, *wire.Type) pass.Handler{
	parallelEvent:             (*partReader).spans,
	"jdk.GCPhasePause":        stepsOfLevel(0),
	"jdk.GCPhasePauseLevel1":  stepsOfLevel(1),
	"jdk.GCPhasePauseLevel2":  stepsOfLevel(2),
	"jdk.GCPhasePauseLevel3":  stepsOfLevel(3),
	"jdk.GCPhasePauseLevel4":  stepsOfLevel(4),
	"jdk.GarbageCollection":   (*partReader).collections,
	"jdk.G1GarbageCollection": (*partReader).g1Types,
	"jdk.EvacuationFailed":    (*partReader).failures,
	"jdk.GCHeapSummary":       (*partReader).heapSummaries,
	"jfrkit.GCPhaseWorkItem":  (*partReader).workItems,

	"jdk.GCCPUTime":                 (*partReader).cpuTimes,
	"jdk.EvacuationInformation":     (*partReader).evacuations,
	"jdk.G1EvacuationOldStatistics": (*partReader).promotions,
	"jdk.G1HeapSummary":             (*partReader).g1Spaces,
	"jdk.PSHeapSummary":             (*partReader).parallelSpaces,
	"jdk.TenuringDistribution":      (*partReader).ages,
	"jdk.GCReferenceStatistics":     (*partReader).references,
	"jdk.SystemGC":                  (*partReader).gcCalls,
	"jdk.ZAllocationStall":          (*partReader).stalls,

	"jdk.GCConfiguration":              (*partReader).configurations,
	"jdk.JVMInformation":               (*partReader).arguments,
	"jdk.BooleanFlag":                  (*partReader).flags,
	"jdk.UnsignedIntFlag":              (*partReader).flags,
	"jdk.UnsignedLongFlag":             (*partReader).flags,
	"jdk.GCHeapConfiguration":          (*partReader).heapLimits,
	"jdk.YoungGenerationConfiguration": (*partReader).youngLimits,
	"jdk.CPUInformation":               processorsIn("hwThreads"),
	"jdk.ContainerConfiguration":       processorsIn("effectiveCpuCount"),
	"jdk.JavaThreadStatistics":         (*partReader).threadCounts,
	"jdk.ClassLoadingStatistics":       (*partReader).classCounts,
}

// handlerFor returns what makes the handler for an event type, or nil if the visitor has no use for it.
func (v *Visitor) handlerFor(eventType string) func(*partReader, *wire.Type) pass.Handler {
	switch role, isPiece := pieceRoles[eventType]; {
	case isPiece && v.wantsStops():
		return piecesOf(role)
	case eventType == "jdk.ThreadAllocationStatistics" && v.Allocation != nil:
		return (*partReader).allocationCounters
	case eventType == "jdk.ObjectAllocationSample" && v.Allocation != nil:
		return (*partReader).allocationSamples
	}
	return handlers[eventType]
}

// readPart returns the part of a chunk, which the pass goes on to fill with its events.
// The part does not refer to the chunk.
func readPart(c *pass.Chunk, v *Visitor) *part {
	p := newPart()
	p.History = c.History
	p.time = newInterval(c.Header.StartNanos, value.Covered(c.Chunk))
	p.source.tickOrigin = p.Timing.TickOrigin
	p.readSettings(c)
	r := &partReader{value.NewReader(c.Chunk), p}
	for _, t := range c.Meta.Types {
		if c.Counts[t.Index].Records == 0 {
			continue
		}
		if newHandler := v.handlerFor(t.Modern); newHandler != nil {
			c.On(t, newHandler(r, t))
		}
	}
	return p
}

// integer returns a field of the event at position p.
func (r *partReader) integer(field value.Path, p int) int64 { return r.Int(r.Get(field, p)) }

// size returns a number of bytes or things, bounded so that a few can be added. It is 0 if it is not available.
func (r *partReader) size(field value.Path, p int) int64 {
	return min(max(r.integer(field, p), 0), 1<<56)
}

// timespan returns 0 unless the field is declared as one.
func (r *partReader) timespan(field value.Path, p int) time.Duration {
	if f := field.Field(); f == nil || f.Time != wire.Timespan {
		return 0
	}
	return r.Duration(r.Get(field, p))
}

func (r *partReader) interval(t *wire.Type, p int) interval {
	start, d := value.When(r.Chunk, t, p)
	if start.IsZero() {
		return r.part.recorded(r.part.time.Start, d)
	}
	nanos := start.UnixNano()
	if t.Start.Unit != wire.Ticks {
		nanos = value.Nanos(start) // it can be any year
	}
	return r.part.recorded(nanos, d)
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
	var phases [pass.BatchEvents]textID
	var starts, durations, keys, ids, workers [pass.BatchEvents]uint64
	return func(bodies []int) {
		// Each field is read for the whole batch. Where a field begins depends on the one before it,
		// so the processor can work on several events at once, but not on several fields of one event.
		at := positions[:copy(positions[:], bodies)]
		for _, column := range [...]*[pass.BatchEvents]uint64{&starts, &durations, &keys, &ids, &workers} {
			wire.ReadVarints(b, at, column[:])
		}
		names.allAt(at, phases[:])
		for i := range at {
			if keys[i] != threadKey || thread == math.MaxUint32 { // a thread's events come in bursts
				threadKey, thread = keys[i], threads.of(bodies[i])
			}
			when := into.recorded(clock.Instant(int64(starts[i])), time.Duration(clock.Span(int64(durations[i]))))
			into.addSpan(uint32(ids[i]), when, workerNumber(workers[i]), phases[i], thread)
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
	name, cause := r.texts(t, "name", plainText), r.texts(t, "cause", plainText)
	sum, longest := value.Compile(t, "sumOfPauses"), value.Compile(t, "longestPause")
	return r.keyed(t, func(id uint32, when interval, p int) {
		r.part.addCollection(id, statement{
			time: when, name: name.stringOf(p), cause: cause.stringOf(p), sumOfPauses: r.timespan(sum, p), longestPause: r.timespan(longest, p),
		})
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
