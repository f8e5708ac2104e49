package monotonic

import (
	"testing"
	"time"
)

// A machine has a real clock and a counter, which advance as they are read.
type machine struct {
	clock
	nanos, cycle float64
	perNano      float64
	realReadings int
	last         int64
}

func newMachine() *machine {
	m := &machine{cycle: 1e15, perNano: 2.8}
	m.counter = func() uint64 { m.pass(10); return uint64(m.cycle) }
	m.real = func() int64 { m.pass(30); m.realReadings++; return int64(m.nanos) }
	m.usable = func() bool { return true }
	return m
}

func (m *machine) pass(nanos float64) { m.nanos, m.cycle = m.nanos+nanos, m.cycle+nanos*m.perNano }

// run reads the clock as Now does, with the given time between readings.
func (m *machine) run(t *testing.T, readings int, gap float64) {
	t.Helper()
	for range readings {
		m.pass(gap)
		var now int64
		ok := false
		if rate := m.rate.Load(); rate != 0 {
			now, ok = m.interpolate(m.counter(), rate)
		}
		if !ok {
			now = m.read()
		}
		if lag := int64(m.nanos) - now; now < m.last || lag < -1 || lag > 300 {
			t.Fatalf("read %d after %d, at %.0f", now, m.last, m.nanos)
		}
		m.last = now
	}
}

func TestFollowsTheRealClock(t *testing.T) {
	m := newMachine()
	m.run(t, 30_000, 1000)
	m.realReadings = 0
	m.run(t, 100_000, 100)
	if m.realReadings > 200 {
		t.Errorf("%d of 100,000 readings were real", m.realReadings)
	}
	for _, slew := range []float64{1.0005, 0.9995} {
		m.perNano = 2.8 * slew
		m.run(t, 100_000, 500)
		m.run(t, 10, 3600e9)
	}
	m.cycle = 0 // as after a move to another machine
	m.run(t, 1000, 500)
	if m.rate.Load() == 0 {
		t.Error("the counter is no longer used")
	}
	m.cycle += 1e12 // as after a suspension
	m.run(t, 100_000, 500)
}

func TestNowLiesBetweenRealReadings(t *testing.T) {
	const slack = int64(time.Millisecond) // far more than the lag, far less than a wrong rate would give
	for start := time.Now(); time.Since(start) < 3*time.Duration(calibration); {
		before, now, after := At(time.Now()), Now(), At(time.Now())
		if now < before-slack || now > after+slack {
			t.Fatalf("read %d between %d and %d", now, before, after)
		}
	}
}
