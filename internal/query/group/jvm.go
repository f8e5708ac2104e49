package group

import "github.com/jfrkit/jfrkit/internal/query/pass"

// A place is where a chunk stands among the JVMs of a recording.
type place struct {
	jvm int

	// drift is how far the chunk's wall clock is ahead of that of its JVM's first chunk. Each chunk sets its ticks
	// against the wall clock anew, and can be some milliseconds off, which would spoil a time measured across two.
	drift int64
}

// A census follows the JVMs of a recording. A pass gives a profiler's chunks a number of their own, but here they get
// that of the JVM beside them. Either can come first in the file, so the nth series of the one goes with the nth of the other.
type census struct {
	known           map[int]member // by [pass.History.JVM]
	jvms, profilers int
}

type member struct {
	number     int
	tickOrigin int64
}

func (c *census) place(h *pass.History) place {
	m, known := c.known[h.JVM]
	if !known {
		next := &c.profilers
		if h.DeclaresGC {
			next = &c.jvms
		}
		m = member{*next, h.Timing.TickOrigin}
		c.known[h.JVM] = m
		*next++
	}
	if !pass.SameClock(h.Timing.TickOrigin, m.tickOrigin) {
		return place{jvm: m.number}
	}
	return place{m.number, h.Timing.TickOrigin - m.tickOrigin}
}
