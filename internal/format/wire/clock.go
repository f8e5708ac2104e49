package wire

import (
	"math"
	"time"
)

// A TimeKind says whether an integer field is a point or a length of time.
type TimeKind uint8

// The kinds of time.
const (
	NotTime TimeKind = iota
	Timestamp
	Timespan
)

// A Unit is the length, in nanoseconds, of one step of a time field; or Ticks.
type Unit int64

// Ticks is the unit whose length the chunk's header gives.
const Ticks Unit = 0

var units = map[string]Unit{
	"TICKS": Ticks, "NANOSECONDS": 1, "MICROSECONDS": 1e3, "MILLISECONDS": 1e6, "SECONDS": 1e9,
}

// The values of a time field that are not times.
const (
	NotAvailable = math.MinInt64
	Forever      = math.MaxInt64
)

// A Clock turns the ticks of one chunk into time.
type Clock struct {
	startNanos, startTicks int64
	ticksPerNano           float64
	whole                  bool // a tick is a nanosecond
}

// Clock returns the clock of h's chunk.
func (h Header) Clock() Clock {
	return Clock{h.StartNanos, h.StartTicks, float64(h.TicksPerSecond) / 1e9, h.TicksPerSecond == 1e9}
}

// Rounding returns a clock that always goes through float64, as the JDK's does.
// That loses a few nanoseconds beyond 104 days.
func (c Clock) Rounding() Clock {
	c.whole = false
	return c
}

// Span converts a number of ticks to nanoseconds.
func (c *Clock) Span(ticks int64) int64 {
	if c.whole {
		return ticks
	}
	return toInt64(float64(ticks) / c.ticksPerNano)
}

// Instant converts a reading of the tick counter to nanoseconds since the Unix epoch.
func (c *Clock) Instant(ticks int64) int64 { return c.startNanos + c.Span(ticks-c.startTicks) }

// Time converts a timestamp to UTC. NotAvailable becomes the zero time.
func (c *Clock) Time(v int64, unit Unit) time.Time {
	switch {
	case v == NotAvailable:
		return time.Time{}
	case unit == Ticks:
		return time.Unix(0, c.Instant(v)).UTC()
	}
	perSecond := 1e9 / int64(unit)
	return time.Unix(v/perSecond, v%perSecond*int64(unit)).UTC()
}

// Duration converts a timespan. NotAvailable and Forever keep their values,
// and lengths out of range stop just short of them.
func (c *Clock) Duration(v int64, unit Unit) time.Duration {
	switch {
	case v == NotAvailable || v == Forever:
		return time.Duration(v)
	case unit == Ticks:
		return time.Duration(c.Span(v))
	case v > Forever/int64(unit):
		return Forever - 1
	case v < NotAvailable/int64(unit):
		return NotAvailable + 1
	}
	return time.Duration(v * int64(unit))
}

// TickDuration is c.Duration(ticks, Ticks), small enough to be inlined.
func (c *Clock) TickDuration(ticks int64) time.Duration {
	if c.whole {
		return time.Duration(ticks)
	}
	return c.Duration(ticks, Ticks)
}

// toInt64 converts as Java does; in Go the result of an overflow depends on the processor.
func toInt64(x float64) int64 {
	switch {
	case x >= math.MaxInt64:
		return math.MaxInt64
	case x <= math.MinInt64:
		return math.MinInt64
	}
	return int64(x)
}
