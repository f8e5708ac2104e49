package jfrwriter

import (
	"math"
	"sync/atomic"
	"time"

	"github.com/jfrkit/jfrkit/internal/base/monotonic"
)

// Ticks is a reading of a [Writer]'s clock, from [Writer.Begin].
type Ticks int64

// Ticks are nanoseconds since the Unix epoch. JDK 25 applies the first chunk's
// clock to a whole file, so only a clock that all recordings share gives the
// right times when two of them are joined.
const ticksPerSecond = 1e9

const (
	missing = math.MinInt64 // shown as "N/A"
	forever = math.MaxInt64

	// lastTick leaves room for each later chunk to start after the one before.
	lastTick = forever - int64(time.Hour)

	virtualStep = int64(time.Microsecond)
)

// A clock counts ticks from the start of a recording.
type clock struct {
	start      time.Time
	startTicks int64
	virtual    bool
	real       *monotonic.Clock // unless it is virtual
	readings   atomic.Int64     // of a virtual clock
}

func (c *clock) now() int64 {
	if c.virtual {
		return c.startTicks + c.readings.Add(1)*virtualStep
	}
	return c.real.Now()
}

// startToEndNow returns the start of an event that has the given duration and ends now.
func (c *clock) startToEndNow(duration int64) int64 {
	now := c.now()
	if 0 < duration && duration < now {
		return now - duration
	}
	return now
}

// ticksOf converts t, and reports whether it lies within the years 1678 to 2262 that ticks can express.
func ticksOf(t time.Time) (ticks int64, ok bool) {
	const limit = lastTick / ticksPerSecond
	seconds := t.Unix()
	return seconds*ticksPerSecond + int64(t.Nanosecond()), -limit < seconds && seconds < limit
}

// A period is the stretch of time that some events cover.
type period struct{ first, last int64 }

var emptyPeriod = period{first: forever, last: missing}

func (p *period) include(q period) {
	p.first, p.last = min(p.first, q.first), max(p.last, q.last)
}

// within returns the part of p that lies in bounds, or else the nearest end of bounds.
func (p period) within(bounds period) period {
	return period{min(max(p.first, bounds.first), bounds.last), min(max(p.last, bounds.first), bounds.last)}
}

// periodOf returns the period of one event. A negative or endless duration counts as none.
func periodOf(start, duration int64) period {
	if end := start + duration; start < end && end < lastTick {
		return period{start, end}
	}
	return period{start, min(start, lastTick)}
}

// firstStart returns when the first chunk begins: with the recording, or else with its first
// event if that is earlier or much later. Readers convert the ticks since then by way of a float64.
func firstStart(recording int64, events period) int64 {
	const exact = 1 << 53
	if events == emptyPeriod || events.first < 0 || events.last-events.first > exact {
		return recording
	}
	if events.first < recording || events.last-recording > exact {
		return events.first
	}
	return recording
}
