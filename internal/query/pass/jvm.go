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
	number     int
	latest     timing
	process    Process
	declaresGC bool
	settings   map[Producer]settingValues
}

// add takes what the next chunk says, and returns its history.
func (c *chronicle) add(s *statement) History {
	j, found := c.find(s)
	j.latest = s.timing
	j.declaresGC = j.declaresGC || s.declaresGC
	if s.process != (Process{}) {
		j.process = s.process
	}
	return History{
		JVM: j.number, Presumed: found == sameClockOnly,
		Process: s.process, Producer: s.producer, DeclaresGC: s.declaresGC,
		Settings: j.applySettings(s),
	}
}

// find returns the JVM that wrote the chunk, which is a new one if none fits.
func (c *chronicle) find(s *statement) (*jvm, evidence) {
	for _, j := range slices.Backward(c.jvms) {
		if found := j.wrote(s); found != unrelated {
			return j, found
		}
	}
	j := &jvm{number: c.next, settings: make(map[Producer]settingValues)}
	c.next++
	if len(c.jvms) == RememberedJVMs {
		c.jvms = slices.Delete(c.jvms, 0, 1)
	}
	c.jvms = append(c.jvms, j)
	return j, unrelated
}

// An evidence says how sure it is that a chunk is the next one of a JVM.
type evidence uint8

const (
	unrelated evidence = iota
	sameClockOnly
	certain
)

func (j *jvm) wrote(s *statement) evidence {
	last := j.latest
	bothNamed := j.process != Process{} && s.process != Process{}
	switch {
	case bothNamed && j.process != s.process:
		return unrelated
	case !j.declaresGC && !s.declaresGC:
		return certain // a profiler's chunks hold no gcIds that could clash
	case last.ticksPerSecond != s.ticksPerSecond:
		return unrelated
	case s.start <= last.start:
		return unrelated // the same recording again, or a profiler's view of the same time
	case j.declaresGC != s.declaresGC:
		if last.tickOrigin == s.tickOrigin {
			return certain // a writer that declares its types as it needs them
		}
		return unrelated
	case bothNamed, time.Duration(s.start-last.end).Abs() < time.Millisecond:
		return certain
	case SameClock(last.tickOrigin, s.tickOrigin):
		return sameClockOnly
	}
	return unrelated
}

// SameClock reports whether the wall times at which the tick counters of two chunks
// were zero differ by no more than the adjustments of a wall clock explain.
func SameClock(a, b int64) bool { return time.Duration(a-b).Abs() < 100*time.Millisecond }
