package pass

import (
	"slices"
	"time"
)

// A chronicle follows the JVMs of a recording through its chunks, in file order.
type chronicle struct {
	jvms []*jvm // the latest ones
	next int    // the number of the next JVM
}

// RememberedJVMs is how many of the latest JVMs a chunk is matched against.
const RememberedJVMs = 64

// A jvm is what the chunks of one process have said so far.
type jvm struct {
	Trail
	number   int
	settings map[Producer]settingValues
}

// add takes what the next chunk says, and returns its history.
func (c *chronicle) add(s *statement) History {
	h := s.History
	j := c.find(&h)
	j.Extend(&h)
	h.JVM = j.number
	h.Settings = j.applySettings(s)
	return h
}

// find returns the JVM that wrote the chunk, which is a new one if none fits.
func (c *chronicle) find(h *History) *jvm {
	for _, j := range slices.Backward(c.jvms) {
		if j.LeadsTo(h) != Unrelated {
			return j
		}
	}
	j := &jvm{number: c.next, settings: make(map[Producer]settingValues)}
	c.next++
	if len(c.jvms) == RememberedJVMs {
		c.jvms = slices.Delete(c.jvms, 0, 1)
	}
	c.jvms = append(c.jvms, j)
	return j
}

// A Trail is what the chunks of one process have said about who it is. A consumer
// whose events can tell more JVMs apart than [History.JVM] does keeps a trail for each.
type Trail struct {
	DeclaresGC bool // any of the chunks does

	latest  Timing
	process Process
}

// Extend adds the next chunk.
func (t *Trail) Extend(h *History) {
	t.latest = h.Timing
	t.DeclaresGC = t.DeclaresGC || h.DeclaresGC
	if h.Process != (Process{}) {
		t.process = h.Process
	}
}

// A Link says whether a chunk is the next one of a [Trail].
type Link uint8

// The links.
const (
	Unrelated Link = iota

	// SameClockOnly means that nothing but the clock says so. Two JVMs
	// that started within a tenth of a second look alike in that respect.
	SameClockOnly

	Continues
)

// LeadsTo says whether the chunk can be the next one of t.
func (t *Trail) LeadsTo(h *History) Link {
	last, next := t.latest, h.Timing
	bothNamed := t.process != Process{} && h.Process != Process{}
	switch {
	case bothNamed && t.process != h.Process:
		return Unrelated
	case !t.DeclaresGC && !h.DeclaresGC:
		return Continues // a profiler's chunks are taken as one series, whatever their clocks say
	case last.TicksPerSecond != next.TicksPerSecond:
		return Unrelated
	case next.Start <= last.Start:
		return Unrelated // the same recording again, or a profiler's view of the same time
	case t.DeclaresGC != h.DeclaresGC:
		if last.TickOrigin == next.TickOrigin {
			return Continues // a writer that declares its types as it needs them
		}
		return Unrelated
	case bothNamed, time.Duration(next.Start-last.End).Abs() < time.Millisecond:
		return Continues
	case SameClock(last.TickOrigin, next.TickOrigin):
		return SameClockOnly
	}
	return Unrelated
}

// SameClock reports whether the wall times at which the tick counters of two chunks
// were zero differ by no more than the adjustments of a wall clock explain.
func SameClock(a, b int64) bool { return time.Duration(a-b).Abs() < 100*time.Millisecond }
