package profile

import (
	"math"
	"slices"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/pass"
)

// A source is a set of event types that together make a profile. Two sources of
// one kind measure the same thing, so only one of them counts for any stretch of time.
type source struct {
	kind     *Kind
	producer pass.Producer // zero for any
	events   map[string]weigher

	study func(*chunk) // if not nil, it sees each chunk before its events are weighed
	place placer       // if nil, an event's weight is spread over its duration

	caveat func(*chunk) string // if not nil, it says what the chunk's events miss, or gives ""

	snapshots bool // a chunk's events describe one moment, and replace those of the JVM's earlier chunks
	byCount   bool // see [Choice.ByCount]
}

// A weigher returns how many samples an event stands for, and their total weight. A count of 0 leaves it out.
type weigher func(c *chunk, e wire.Event) (count, weight int64)

const executionSample = "jdk.ExecutionSample"

// sources are listed best first within each kind.
var sources = []*source{
	{kind: CPU, producer: pass.AsyncProfiler, events: map[string]weigher{executionSample: asyncCPU}},
	{kind: CPU, events: map[string]weigher{"datadog.ExecutionSample": datadogTime}},
	{kind: CPU, events: map[string]weigher{"jdk.CPUTimeSample": timespan("samplingPeriod")}},
	{kind: CPU, producer: pass.JDK, events: map[string]weigher{executionSample: periodic}},

	{kind: Wall, producer: pass.AsyncProfiler, place: inBatches, events: map[string]weigher{
		executionSample:              asyncWall,
		"profiler.WallClockSample":   asyncBatch("samples"),
		"profiler.WallClockSleeping": asyncBatch("samplesCount"),
	}},
	{kind: Wall, events: map[string]weigher{"datadog.MethodSample": datadogTime}},
	{kind: Wall, producer: pass.JDK, caveat: onlyRunning, events: map[string]weigher{executionSample: periodic, "jdk.NativeMethodSample": periodic}},

	{kind: Alloc, events: map[string]weigher{"jdk.ObjectAllocationInNewTLAB": newTLAB, "jdk.ObjectAllocationOutsideTLAB": amount("allocationSize")}},
	{kind: Alloc, study: findFirstSamples, events: map[string]weigher{allocationSample: allocationWeight}},
	{kind: Alloc, events: map[string]weigher{"datadog.ObjectSample": datadogAllocation}},

	{kind: Lock, events: map[string]weigher{"jdk.JavaMonitorEnter": duration, "jdk.ThreadPark": parkForLock}},

	{kind: Malloc, events: map[string]weigher{"profiler.Malloc": amount("size")}},

	{kind: Live, snapshots: true, events: map[string]weigher{"datadog.HeapLiveObject": datadogAllocation}},
	{kind: Live, snapshots: true, byCount: true, place: atAllocation, events: map[string]weigher{"profiler.LiveObject": amount("allocationSize")}},
	{kind: Live, snapshots: true, byCount: true, place: atAllocation, events: map[string]weigher{"jdk.OldObjectSample": amount("objectSize")}},

	// Datadog's settings leave the JDK's event for errors on, which misses all other exceptions.
	{kind: Exceptions, study: countDatadogThrows, events: map[string]weigher{datadogException: exceptionWeight}},
	{kind: Exceptions, study: countThrows, caveat: missedThrows, events: map[string]weigher{exceptionThrow: exceptionWeight, errorThrow: exceptionWeight}},

	{kind: Pinned, events: map[string]weigher{"jdk.VirtualThreadPinned": duration}},

	{kind: IO, caveat: throttledIO, events: map[string]weigher{
		"jdk.SocketRead": duration, "jdk.SocketWrite": duration, "jdk.FileRead": duration, "jdk.FileWrite": duration, "jdk.FileForce": duration,
	}},
}

var duration = timespan("duration")

func onlyRunning(*chunk) string {
	return "The JDK samples no thread that sleeps, waits or is blocked, so that time is missing. The profiles lock and io have some of it."
}

func throttledIO(c *chunk) string {
	for i, t := range c.Meta.Types {
		if rate := c.throttle(t.Modern); rate != "" && c.Counts[i].Records > 0 && slices.Contains(ioTypes, t.Modern) {
			return ThrottleNote(t.Modern, rate)
		}
	}
	return ""
}

func amount(field string) weigher {
	return func(c *chunk, e wire.Event) (int64, int64) { return 1, c.integer(e, field) }
}

func timespan(field string) weigher {
	return func(c *chunk, e wire.Event) (int64, int64) {
		return 1, int64(c.Duration(c.Member(e.Value(), field)))
	}
}

func periodic(c *chunk, e wire.Event) (int64, int64) { return 1, c.period(e, "period", jdkPeriod) }

// isAsyncWall reports whether a jdk.ExecutionSample of async-profiler comes from its wall-clock sampler.
// When both samplers run, those of the CPU sampler are the ones without a thread state.
func isAsyncWall(c *chunk, e wire.Event) bool {
	if c.asyncEvent(e) == "wall" {
		return true
	}
	_, both := c.setting(e, executionSample, "wall")
	return both && c.Name(c.Member(e.Value(), "state")) != "STATE_DEFAULT"
}

func asyncCPU(c *chunk, e wire.Event) (int64, int64) {
	if isAsyncWall(c, e) {
		return 0, 0
	}
	if !slices.Contains([]string{"", "cpu", "itimer", "ctimer", "cpu-clock", "task-clock"}, c.asyncEvent(e)) {
		return 1, 0 // the interval counts cache misses, calls or the like
	}
	return 1, c.period(e, "interval", asyncCPUInterval)
}

func asyncWall(c *chunk, e wire.Event) (int64, int64) {
	if !isAsyncWall(c, e) {
		return 0, 0
	}
	return 1, c.wallInterval(e)
}

// asyncBatch weighs an event that stands for several samples of a thread that did not move.
func asyncBatch(field string) weigher {
	return func(c *chunk, e wire.Event) (int64, int64) {
		n := max(c.integer(e, field), 1)
		return n, product(float64(n), c.wallInterval(e))
	}
}

func datadogTime(c *chunk, e wire.Event) (int64, int64) {
	n := max(c.integer(e, "weight"), 1)
	return n, product(float64(n), c.period(e, "interval", asyncCPUInterval))
}

// product stops at the largest int64, and is 0 rather than negative or NaN.
func product(x float64, n int64) int64 {
	x *= float64(n)
	switch {
	case x >= math.MaxInt64:
		return math.MaxInt64
	case x > 0:
		return int64(math.Round(x))
	}
	return 0
}
