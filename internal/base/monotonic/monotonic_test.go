package monotonic

import (
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// A machine has real clocks and a counter, which advance as they are read.
type machine struct {
	Clock
	nanos, cycle float64
	perNano      float64
	boot         int64 // the wall clock when nanos was 0
	ahead        int64 // of the wall clock, as the Clock should be
	stall        float64
	realReadings int
	last         int64
}

const perNano = 2.8

// newMachine returns one whose clock has been in use for a while.
func newMachine(t *testing.T) *machine {
	m := &machine{cycle: 1e15, perNano: perNano, boot: 1.7e18}
	m.counter = func() uint64 { m.pass(10); return uint64(m.cycle) }
	m.real = func() (elapsed, wall int64) {
		m.pass(30)
		m.realReadings++
		elapsed = int64(m.nanos)
		m.pass(m.stall)
		m.stall = 0
		return elapsed, m.boot + elapsed
	}
	m.run(t, 10_000, 1000, exact)
	return m
}

func (m *machine) pass(nanos float64) { m.nanos, m.cycle = m.nanos+nanos, m.cycle+nanos*m.perNano }

const exact = 100 * time.Nanosecond

// run reads the clock with the given time between readings. It must not go back, nor be off by more than tolerance.
func (m *machine) run(t *testing.T, readings int, gap float64, tolerance time.Duration) {
	t.Helper()
	for range readings {
		m.pass(gap)
		now := m.Now()
		if off := time.Duration(now - m.ahead - m.boot - int64(m.nanos)); now < m.last || off.Abs() > tolerance {
			t.Fatalf("at %.0f the clock moved by %v, and is off by %v", m.nanos, time.Duration(now-m.last), off)
		}
		m.last = now
	}
}

// settles checks that the clock is within tolerance at once, and exact and cheap soon after.
func (m *machine) settles(t *testing.T, tolerance time.Duration) {
	t.Helper()
	m.run(t, 30_000, 500, tolerance)
	m.realReadings = 0
	m.run(t, 100_000, 100, exact)
	if m.realReadings > 200 {
		t.Errorf("%d of 100,000 readings were real", m.realReadings)
	}
}

func TestSlew(t *testing.T) {
	m := newMachine(t)
	for _, ppm := range []float64{0, 500, -500, 83_333, -83_333, 83_333, 0} {
		m.perNano = perNano / (1 + ppm/1e6)
		m.settles(t, 20*time.Microsecond)
		m.run(t, 10, 3600e9, exact)
	}
}

func TestSuspend(t *testing.T) {
	for name, counter := range map[string]func(float64) float64{
		"the counter runs on":     func(cycle float64) float64 { return cycle + 3600e9*perNano },
		"the counter stops":       func(cycle float64) float64 { return cycle + 1e6 },
		"the counter starts anew": func(float64) float64 { return 0 },
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t)
			m.boot, m.cycle = m.boot+int64(time.Hour), counter(m.cycle)
			m.settles(t, time.Millisecond)
		})
	}
}

func TestWallClockSetBack(t *testing.T) {
	m := newMachine(t)
	m.boot, m.ahead = m.boot-int64(time.Hour), int64(time.Hour)
	m.settles(t, exact)
	m.boot, m.ahead = m.boot+int64(time.Hour), 0 // and put right again
	m.settles(t, exact)
}

func TestInterruptedReading(t *testing.T) {
	m := newMachine(t)
	m.stall = 50e6
	m.run(t, 1, 1e6, 51*time.Millisecond)
	m.run(t, 1000, 500, exact)
}

func TestGoroutinesSeeOneOrder(t *testing.T) {
	// Each reading of the counter takes 5 µs, in which the real clock advances by 4 or 6.
	var cycle, nanos atomic.Int64
	c := &Clock{
		counter: func() uint64 {
			n := cycle.Add(500)
			nanos.Add(4000 + n>>20&1*2000)
			return uint64(n)
		},
		real: func() (elapsed, wall int64) { n := nanos.Load(); return n, n },
	}
	var latest atomic.Int64
	var running sync.WaitGroup
	for range 4 {
		running.Go(func() {
			for range 100_000 {
				before := latest.Load()
				now := c.Now()
				if now < before {
					t.Errorf("read %d after %d", now, before)
					return
				}
				latest.Store(now)
			}
		})
	}
	running.Wait()
}
