// Package monotonic is the runtime's monotonic clock at less than half the cost,
// where the processor's cycle counter can stand in for it.
//
// The counter only fills in between real readings, which are taken whenever the
// last is over 100 µs old. It is scaled to run a little slow, so each real
// reading moves the result forward: it never goes back, and trails the real
// clock by a few hundred nanoseconds at most.
package monotonic

import (
	"math/bits"
	"sync"
	"sync/atomic"
	"time"
)

var base = time.Now()

var process = clock{counter: cycles, real: func() int64 { return int64(time.Since(base)) }, usable: sync.OnceValue(hasCycles)}

// Now returns nanoseconds on a clock that is the same throughout the process.
func Now() int64 {
	if rate := process.rate.Load(); rate != 0 {
		if t, ok := process.interpolate(cycles(), rate); ok {
			return t
		}
	}
	return process.read()
}

// At returns what the real clock read at t, a result of [time.Now].
func At(t time.Time) int64 { return int64(t.Sub(base)) }

// IsFake reports whether t, a result of [time.Now], comes from the fake clock of testing/synctest,
// which the cycle counter does not follow. Such a time has no monotonic reading for Round(0) to strip.
func IsFake(t time.Time) bool { return t == t.Round(0) } //nolint:staticcheck // Equal would ignore that reading

const (
	trustFor    = int64(100 * time.Microsecond)
	calibration = int64(20 * time.Millisecond)
	slowBy      = 1e-3 // twice as much as NTP may slew the real clock
	rateShift   = 32
)

type clock struct {
	counter func() uint64
	real    func() int64
	usable  func() bool

	rate   atomic.Uint64 // nanoseconds per cycle, times 2^rateShift; 0 while the counter is not in use
	offset atomic.Int64  // added to scaled cycles, it gives the real clock
	anchor atomic.Int64  // the scaled cycles of the last real reading
	broken atomic.Bool

	mu         sync.Mutex
	firstCycle uint64
	firstTime  int64
}

func scale(cycle, rate uint64) int64 {
	hi, lo := bits.Mul64(cycle, rate)
	return int64(hi<<(64-rateShift) | lo>>rateShift)
}

func (c *clock) interpolate(cycle, rate uint64) (t int64, ok bool) {
	t = scale(cycle, rate)
	ok = uint64(t-c.anchor.Load()) < uint64(trustFor)
	return t + c.offset.Load(), ok
}

// read takes a real reading, and corrects or calibrates the counter by it.
func (c *clock) read() int64 {
	if c.broken.Load() || !c.usable() {
		return c.real()
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	// A reading counts only if nothing interrupted it. Three tries nearly always give one.
	const longestReading, tries = 1000, 3 // cycles
	var before, after uint64
	var now int64
	for range tries {
		before = c.counter()
		now = c.real()
		after = c.counter()
		if after-before < longestReading {
			break
		}
	}
	rate := c.rate.Load()
	if rate == 0 {
		if after-before < longestReading {
			c.calibrate(after, now)
		}
		return now
	}
	// A counter that is ahead has run on while the real clock stood still, as in a suspended machine. Stop using it.
	if scale(before, rate)+c.offset.Load() > now+int64(time.Microsecond) {
		c.broken.Store(true)
		c.rate.Store(0)
		return now
	}
	scaled := scale(after, rate)
	offset := max(c.offset.Load(), now-scaled)
	c.offset.Store(offset)
	c.anchor.Store(scaled)
	return scaled + offset
}

func (c *clock) calibrate(cycle uint64, now int64) {
	switch elapsed := now - c.firstTime; {
	case c.firstCycle == 0 || cycle <= c.firstCycle:
		c.firstCycle, c.firstTime = cycle, now
	case elapsed >= calibration && !c.broken.Load():
		rate := uint64(float64(elapsed) / float64(cycle-c.firstCycle) * (1 - slowBy) * (1 << rateShift))
		c.offset.Store(now - scale(cycle, rate))
		c.anchor.Store(scale(cycle, rate))
		c.rate.Store(rate)
	}
}
