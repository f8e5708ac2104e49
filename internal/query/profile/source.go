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
}

// A weigher returns how many samples an event stands for, and their total weight. A count of 0 leaves it out.
type weigher func(c *chunk, e wire.Event) (count, weight int64)

const executionSample = "jdk.ExecutionSample"

// sources are listed best first within each kind.
var sources = []*source{
	{CPU, pass.AsyncProfiler, map[string]weigher{executionSample: asyncCPU}},
	{CPU, 0, map[string]weigher{"datadog.ExecutionSample": datadogTime}},
	{CPU, 0, map[string]weigher{"jdk.CPUTimeSample": timespan("samplingPeriod")}},
	{CPU, pass.JDK, map[string]weigher{executionSample: periodic}},

	{Wall, pass.AsyncProfiler, map[string]weigher{
		executionSample:              asyncWall,
		"profiler.WallClockSample":   asyncBatch("samples"),
		"profiler.WallClockSleeping": asyncBatch("samplesCount"),
	}},
	{Wall, 0, map[string]weigher{"datadog.MethodSample": datadogTime}},
	{Wall, pass.JDK, map[string]weigher{executionSample: periodic, "jdk.NativeMethodSample": periodic}},

	{Alloc, 0, map[string]weigher{"jdk.ObjectAllocationInNewTLAB": newTLAB, "jdk.ObjectAllocationOutsideTLAB": amount("allocationSize")}},
	{Alloc, 0, map[string]weigher{"jdk.ObjectAllocationSample": amount("weight")}},
	{Alloc, 0, map[string]weigher{"datadog.ObjectSample": datadogAllocation}},

	{Lock, 0, map[string]weigher{"jdk.JavaMonitorEnter": timespan("duration"), "jdk.ThreadPark": timespan("duration")}},

	{Malloc, 0, map[string]weigher{"profiler.Malloc": amount("size")}},
}

func amount(field string) weigher {
	return func(c *chunk, e wire.Event) (int64, int64) { return 1, c.integer(e, field) }
}

func timespan(field string) weigher {
	return func(c *chunk, e wire.Event) (int64, int64) {
		return 1, int64(c.Duration(c.Member(e.Value(), field)))
	}
}

// newTLAB weighs an allocation by the buffer that it began, since the others in that buffer have no event.
func newTLAB(c *chunk, e wire.Event) (int64, int64) {
	if size := c.integer(e, "tlabSize"); size > 0 {
		return 1, size
	}
	return 1, c.integer(e, "allocationSize")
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

// datadogAllocation multiplies an object's size by the number of objects that it stands for.
func datadogAllocation(c *chunk, e wire.Event) (int64, int64) {
	objects := 1.0
	if v := c.Member(e.Value(), "weight"); v.Is(wire.Float) {
		objects = c.Float(v)
	}
	return 1, product(objects, c.integer(e, "size"))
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
