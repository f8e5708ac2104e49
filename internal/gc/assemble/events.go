package assemble

import (
	"math"
	"slices"
	"strings"
	"time"

	"github.com/jfrkit/jfrkit/internal/base/saturate"
	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/timeline"
)

// The event types that only a collector declares.
const (
	parallelEvent   = "jdk.GCPhaseParallel"
	pauseEvent      = "jdk.GCPhasePause"
	collectionEvent = "jdk.GarbageCollection"
)

// A partReader reads the GC events of one chunk. It takes fields by name, and one that is
// absent or of the wrong kind as zero: any producer may declare these types in its own way.
type partReader struct {
	wire *wire.Chunk
	part *Part

	cutTexts map[int]string // the overlong strings, by position

	parallelType   *wire.Type // nil if not declared
	switchedOn     bool
	switchedOff    bool
	thresholdIsSet bool
}

// An eventReader reads events of one type, given the positions of their first fields.
type eventReader func(bodies []int)

// batchEvents is the most that an eventReader gets at once.
const batchEvents = 64

func oneByOne(read func(p int)) eventReader {
	return func(bodies []int) {
		for _, p := range bodies {
			read(p)
		}
	}
}

// eventReaders makes the reader for each event type of interest.
var eventReaders = map[string]func(*partReader, *wire.Type) eventReader{
	parallelEvent:                      (*partReader).spans,
	pauseEvent:                         stepsOfLevel(0),
	"jdk.GCPhasePauseLevel1":           stepsOfLevel(1),
	"jdk.GCPhasePauseLevel2":           stepsOfLevel(2),
	"jdk.GCPhasePauseLevel3":           stepsOfLevel(3),
	"jdk.GCPhasePauseLevel4":           stepsOfLevel(4),
	collectionEvent:                    (*partReader).collections,
	"jdk.G1GarbageCollection":          (*partReader).g1Types,
	"jdk.EvacuationFailed":             (*partReader).failures,
	"jdk.GCHeapSummary":                (*partReader).heapSummaries,
	"jfrkit.GCPhaseWorkItem":           (*partReader).workItems,
	"jdk.GCConfiguration":              (*partReader).configurations,
	"jdk.JVMInformation":               (*partReader).processes,
	"jdk.GCHeapConfiguration":          (*partReader).heapLimits,
	"jdk.YoungGenerationConfiguration": (*partReader).youngLimits,
	"jdk.CPUInformation":               processorsIn("hwThreads"),
	"jdk.ContainerConfiguration":       processorsIn("effectiveCpuCount"),
	"jdk.ZAllocationStall":             (*partReader).stalls,
	"jdk.ActiveSetting":                (*partReader).settings,
}

// ReadPart reads the GC events of a chunk. The part does not refer to the chunk.
func ReadPart(w *wire.Chunk) *Part {
	r := &partReader{wire: w, part: newPart(), cutTexts: make(map[int]string)}
	r.part.time = newInterval(w.Header.StartNanos, time.Duration(w.Header.DurationNanos))
	r.part.tickOrigin, r.part.ticksPerSecond = w.Clock.Instant(0), w.Header.TicksPerSecond
	readers := make([]eventReader, len(w.Meta.Types))
	for _, t := range w.Meta.Types {
		if !t.Event {
			continue
		}
		if t.Modern == parallelEvent {
			r.parallelType = t
		}
		if t.Modern == parallelEvent || t.Modern == collectionEvent || strings.HasPrefix(t.Modern, pauseEvent) {
			r.part.fromCollector = true
		}
		if newReader := eventReaders[t.Modern]; newReader != nil && w.Counts[t.Index].Records > 0 {
			readers[t.Index] = newReader(r, t)
		}
	}
	if wanted := w.Select(func(t *wire.Type) bool { return readers[t.Index] != nil }); wanted != nil {
		room := make([]int, batchEvents)
		for _, run := range w.Runs {
			for p := run.Start; p < run.End; {
				t, bodies, next := w.Batch(p, run.End, wanted, room)
				if p = next; t != nil {
					readers[t.Index](bodies)
				}
			}
		}
	}
	r.part.endRun()
	r.part.parallelEvents, r.part.source.tickOrigin = r.parallelSetting(), r.part.tickOrigin
	return r.part
}

func (r *partReader) parallelSetting() timeline.Setting {
	switch {
	case r.parallelType == nil && r.part.fromCollector:
		return timeline.Unsupported
	case r.parallelType == nil:
		return ""
	case r.switchedOn && r.thresholdIsSet:
		return timeline.Thresholded
	case r.switchedOn || r.wire.Counts[r.parallelType.Index].Records > 0:
		return timeline.On
	case r.switchedOff:
		return timeline.Off
	}
	return ""
}

// integer returns the field f, which may be nil, of the event at position p.
func (r *partReader) integer(f *wire.Field, p int) int64 {
	if f == nil {
		return 0
	}
	return r.wire.Int(r.wire.Resolve(f, f.Seek(r.wire.Data, p)))
}

func (r *partReader) interval(t *wire.Type, p int) interval {
	start, duration := t.Ticks(r.wire.Data, p)
	if t.Duration != nil {
		duration = int64(r.wire.Clock.Duration(duration, t.Duration.Unit))
	}
	if t.Start == nil || start == wire.NotAvailable {
		return newInterval(r.part.time.Start, time.Duration(duration))
	}
	return newInterval(r.wire.Clock.Time(start, t.Start.Unit).UnixNano(), time.Duration(duration))
}

// keyed returns a reader that finds the gcId and the time of an event, and leaves the rest to add.
func (r *partReader) keyed(t *wire.Type, add func(id uint32, when interval, p int)) eventReader {
	id := t.Field("gcId")
	return oneByOne(func(p int) { add(uint32(r.integer(id, p)), r.interval(t, p), p) })
}

func (r *partReader) spans(t *wire.Type) eventReader {
	names, threads := r.texts(t, "name", plainText), r.texts(t, "eventThread", threadName)
	if !hasHotSpotLayout(t) {
		worker := t.Field("gcWorkerId")
		return r.keyed(t, func(id uint32, when interval, p int) {
			r.part.addSpan(id, when, workerNumber(uint64(r.integer(worker, p))), names.of(p), threads.of(p))
		})
	}
	b, clock, part := r.wire.Data, &r.wire.Clock, r.part
	threadKey, thread := uint64(0), textID(math.MaxUint32)
	var positions [batchEvents]int
	var starts, durations, keys, ids, workers [batchEvents]uint64
	return func(bodies []int) {
		// A field at a time, as the processor can overlap events but not the fields of one.
		at := positions[:copy(positions[:], bodies)]
		for _, column := range [...]*[batchEvents]uint64{&starts, &durations, &keys, &ids, &workers} {
			wire.ReadVarints(b, at, column[:])
		}
		for i, p := range at {
			if keys[i] != threadKey || thread == math.MaxUint32 { // a thread's events come in bursts
				threadKey, thread = keys[i], threads.of(bodies[i])
			}
			when := newInterval(clock.Instant(int64(starts[i])), time.Duration(clock.Span(int64(durations[i]))))
			part.addSpan(uint32(ids[i]), when, workerNumber(workers[i]), names.at(p), thread)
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

func stepsOfLevel(level int) func(*partReader, *wire.Type) eventReader {
	return func(r *partReader, t *wire.Type) eventReader {
		names, threads := r.texts(t, "name", plainText), r.texts(t, "eventThread", threadName)
		return r.keyed(t, func(id uint32, when interval, p int) {
			r.part.addStep(id, when, level, names.of(p), threads.of(p))
		})
	}
}

func (r *partReader) collections(t *wire.Type) eventReader {
	name, cause, longest := r.texts(t, "name", plainText), r.texts(t, "cause", plainText), t.Field("longestPause")
	return r.keyed(t, func(id uint32, when interval, p int) {
		var longestPause time.Duration
		if longest != nil && longest.Time == wire.Timespan {
			longestPause = r.wire.Clock.Duration(r.integer(longest, p), longest.Unit)
		}
		r.part.addCollection(id, when, name.stringOf(p), cause.stringOf(p), longestPause)
	})
}

func (r *partReader) g1Types(t *wire.Type) eventReader {
	g1Type := r.texts(t, "type", plainText)
	return r.keyed(t, func(id uint32, when interval, p int) {
		r.part.addG1Type(id, when, g1Type.stringOf(p))
	})
}

func (r *partReader) failures(t *wire.Type) eventReader {
	return r.keyed(t, func(id uint32, when interval, _ int) { r.part.addFailure(id, when) })
}

func (r *partReader) heapSummaries(t *wire.Type) eventReader {
	moment, used := r.texts(t, "when", plainText), t.Field("heapUsed")
	return r.keyed(t, func(id uint32, when interval, p int) {
		r.part.addHeapSummary(id, when, moment.stringOf(p), r.integer(used, p))
	})
}

func (r *partReader) workItems(t *wire.Type) eventReader {
	worker, count := t.Field("gcWorkerId"), t.Field("count")
	phases, names := r.texts(t, "phase", plainText), r.texts(t, "name", plainText)
	return r.keyed(t, func(id uint32, when interval, p int) {
		r.part.addWorkItem(id, when, phases.of(p), names.of(p), workerNumber(uint64(r.integer(worker, p))), r.integer(count, p))
	})
}

func (r *partReader) configurations(t *wire.Type) eventReader {
	young, old := r.texts(t, "youngCollector", plainText), r.texts(t, "oldCollector", plainText)
	return oneByOne(func(p int) { r.part.configure(young.stringOf(p), old.stringOf(p)) })
}

func (r *partReader) processes(t *wire.Type) eventReader {
	name, version, pid, start := r.texts(t, "jvmName", plainText), r.texts(t, "jvmVersion", plainText), t.Field("pid"), t.Field("jvmStartTime")
	arguments := r.texts(t, "jvmArguments", plainText)
	return oneByOne(func(p int) {
		r.part.process = process{
			Name: name.stringOf(p), Version: version.stringOf(p),
			PID: r.integer(pid, p), Start: r.integer(start, p),
			Epsilon: slices.Contains(strings.Fields(arguments.stringOf(p)), "-XX:+UseEpsilonGC"),
		}
	})
}

func (r *partReader) heapLimits(t *wire.Type) eventReader {
	size := t.Field("maxSize")
	return oneByOne(func(p int) { r.part.maxHeap = max(r.integer(size, p), 0) })
}

func (r *partReader) youngLimits(t *wire.Type) eventReader {
	size := t.Field("maxSize")
	return oneByOne(func(p int) { r.part.maxYoung = max(r.integer(size, p), 0) })
}

// processorsIn reads a limit on the number of processors. The lowest one holds.
func processorsIn(field string) func(*partReader, *wire.Type) eventReader {
	return func(r *partReader, t *wire.Type) eventReader {
		count := t.Field(field)
		return oneByOne(func(p int) {
			if n := int(min(max(r.integer(count, p), 0), math.MaxInt32)); n > 0 && (r.part.processors == 0 || n < r.part.processors) {
				r.part.processors = n
			}
		})
	}
}

func (r *partReader) stalls(t *wire.Type) eventReader {
	return oneByOne(func(p int) {
		d, part := r.interval(t, p).duration(), r.part
		part.stalls, part.stallTime, part.longestStall = part.stalls+1, saturate.Add(part.stallTime, d), max(part.longestStall, d)
	})
}

func (r *partReader) settings(t *wire.Type) eventReader {
	id, name, value := t.Field("id"), r.texts(t, "name", plainText), r.texts(t, "value", plainText)
	return oneByOne(func(p int) {
		if r.parallelType == nil || uint64(r.integer(id, p)) != r.parallelType.ID {
			return
		}
		switch name, value := name.stringOf(p), value.stringOf(p); name {
		case "enabled":
			r.switchedOn, r.switchedOff = r.switchedOn || value == "true", r.switchedOff || value == "false"
		case "threshold":
			r.thresholdIsSet = r.thresholdIsSet || strings.ContainsAny(value, "123456789")
		}
	})
}
