// Package monotonic is a wall clock that never goes back, at less than half the
// cost of [time.Now] where the processor's cycle counter can stand in for it.
//
// The counter only fills in between real readings, which are taken whenever the
// last is over 100 µs old. Its rate is measured again and again, since NTP may
// change the speed of the real clock by a twelfth at any moment. Where the counter
// has run ahead, the result stands still until the real clock has caught up.
package monotonic

import (
	"sync"
	"sync/atomic"
	"time"
)

const (
	trustFor    = uint64(100 * time.Microsecond)
	trustCycles = 1 << 20 // bounds the harm of a rate that was measured across a suspend
	calibration = int64(5 * time.Millisecond)
	rateShift   = 32
	maxRate     = 1 << 10 << rateShift // so that no product with trustCycles overflows
)

// A Clock follows the wall clock forward, as after a suspend. If that is set back,
// the Clock runs on, and stays ahead of it. It is safe for concurrent use.
type Clock struct {
	counter func() uint64
	real    func() (elapsed, wall int64) // on the system's monotonic clock, and since 1970

	// The last real reading. The anchor is 0 while the rest changes, or is of no use.
	anchor atomic.Uint64 // the counter
	time   atomic.Int64
	rate   atomic.Uint64 // nanoseconds per cycle, times 2^rateShift; 0 until it is known
	floor  atomic.Int64  // no earlier reading gave more

	mu           sync.Mutex
	origin       int64  // the wall clock at an elapsed time of 0; it only rises
	firstCycle   uint64 // of the stretch over which the rate is being measured
	firstElapsed int64
}

var useCycles = sync.OnceValue(hasCycles)

// New returns a clock that begins at start, a result of [time.Now].
func New(start time.Time) *Clock {
	c := &Clock{counter: cycles, origin: start.UnixNano()}
	c.real = func() (elapsed, wall int64) {
		now := time.Now()
		return int64(now.Sub(start)), now.UnixNano()
	}
	if isFake(start) || !useCycles() {
		c.counter = func() uint64 { return uint64(time.Since(start)) }
	}
	return c
}

// isFake reports whether t comes from the fake clock of testing/synctest, which the
// cycle counter does not follow. Such a time has no monotonic reading for Round(0) to strip.
func isFake(t time.Time) bool { return t == t.Round(0) } //nolint:staticcheck // Equal would ignore that reading

// Now returns nanoseconds since the Unix epoch.
func (c *Clock) Now() int64 {
	if t, ok := c.interpolate(c.counter()); ok {
		return t
	}
	return c.read()
}

func (c *Clock) interpolate(cycle uint64) (t int64, ok bool) {
	anchor := c.anchor.Load()
	passed := (cycle - anchor) * c.rate.Load() >> rateShift
	t = max(c.time.Load()+int64(passed), c.floor.Load())
	return t, anchor != 0 && cycle-anchor < trustCycles && passed < trustFor && c.anchor.Load() == anchor
}

// read takes a real reading, and anchors the counter to it.
func (c *Clock) read() int64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	if t, ok := c.interpolate(c.counter()); ok {
		return t // another goroutine has just done so
	}
	floor := c.floor.Load()
	if c.anchor.Swap(0) != 0 {
		floor = max(floor, c.time.Load()+int64(trustFor))
	}
	const longestReading = 2000 // cycles; a longer one was interrupted
	before := c.counter()
	elapsed, wall := c.real()
	after := c.counter()

	c.origin = max(c.origin, wall-elapsed)
	now := c.origin + elapsed
	floor = max(floor, now)
	c.time.Store(now)
	c.floor.Store(floor)
	if after-before < longestReading {
		if c.calibrate(after, elapsed); c.rate.Load() != 0 {
			c.anchor.Store(after)
		}
	}
	return floor
}

func (c *Clock) calibrate(cycle uint64, elapsed int64) {
	if c.firstCycle != 0 && cycle > c.firstCycle {
		if elapsed-c.firstElapsed < calibration {
			return
		}
		c.rate.Store(uint64(min(float64(elapsed-c.firstElapsed)/float64(cycle-c.firstCycle)*(1<<rateShift), maxRate)))
	}
	c.firstCycle, c.firstElapsed = cycle, elapsed
}
