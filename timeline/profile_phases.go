package timeline

import (
	"time"

	"github.com/jfrkit/jfrkit/internal/base/saturate"
	"github.com/jfrkit/jfrkit/internal/gc/names"
)

// A phaseID names a phase among its siblings.
type phaseID struct {
	name  string
	round Round
	sort  phaseSort
}

type phaseSort uint8

const (
	workerPhase phaseSort = iota // from Pause.Spans
	pauseStep                    // from Pause.Levels
	copyTotal                    // the parent of the phases that scan and copy
	remainder                    // what neither spans nor levels cover
)

var (
	scanAndCopyID = phaseID{name: "Scan and copy", sort: copyTotal}
	remainderID   = phaseID{name: "Outside any phase", sort: remainder}
)

// A phaseIndex numbers the phases of many pauses. A parent precedes its children.
type phaseIndex struct {
	entries []phaseEntry
	numbers map[phaseEntry]int
}

type phaseEntry struct {
	phaseID
	parent int
}

const (
	noParent = -1
	noRoom   = -2 // for a phase beyond the limit, and all that is nested in it
)

func (x *phaseIndex) number(parent int, id phaseID) int {
	entry := phaseEntry{id, parent}
	if n, ok := x.numbers[entry]; ok {
		return n
	}
	if parent == noRoom || len(x.entries) >= mostPhases {
		return noRoom
	}
	if x.numbers == nil {
		x.numbers = make(map[phaseEntry]int)
	}
	x.numbers[entry], x.entries = len(x.entries), append(x.entries, entry)
	return len(x.entries) - 1
}

// notRun is the time of a phase that a pause does not have.
const notRun time.Duration = -1

func (s *sample) time(phase int) time.Duration {
	if phase < 0 || phase >= len(s.phases) {
		return notRun
	}
	return s.phases[phase]
}

// measure fills times with the time of each phase of p, by number. For a parallel phase that is
// its slowest worker's, since the pause waits for that one however many workers there are.
func (x *phaseIndex) measure(p *Pause, covered time.Duration, times []time.Duration) []time.Duration {
	add := func(parent int, id phaseID, d time.Duration) int {
		n := x.number(parent, id)
		if n != noRoom {
			for len(times) <= n {
				times = append(times, notRun)
			}
			times[n] = saturate.Add(max(times[n], 0), max(d, 0))
		}
		return n
	}
	var path []int
	nest := func(top, depth int, id phaseID, d time.Duration) {
		if path = path[:min(max(depth, 0), len(path))]; len(path) > 0 {
			top = path[len(path)-1]
		}
		path = append(path, add(top, id, d))
	}

	for _, phase := range p.Phases() {
		top := noParent
		if phase.Depth == 0 && scansOrCopies(phase.Name, phase.Round) {
			top = add(noParent, scanAndCopyID, 0)
		}
		nest(top, phase.Depth, phaseID{phase.Name, phase.Round, workerPhase}, phase.Max)
	}
	if busiest := busiestCopier(p.Spans); busiest > 0 {
		add(noParent, scanAndCopyID, busiest)
	}

	path = path[:0]
	var stepped time.Duration
	for i := range p.Levels {
		level := &p.Levels[i]
		nest(noParent, level.Depth, phaseID{name: level.Name, sort: pauseStep}, level.Duration)
		if len(path) == 1 {
			stepped = saturate.Add(stepped, level.Duration)
		}
	}
	if len(times) > 0 {
		add(noParent, remainderID, p.Duration-max(covered, stepped))
	}
	return times
}

func scansOrCopies(phase string, round Round) bool {
	return round != References && names.StepOf(phase).Copies()
}

// busiestCopier returns the longest time that one worker spent scanning and copying.
func busiestCopier(spans []Span) (busiest time.Duration) {
	var worker int
	var sum time.Duration
	for i := range spans {
		if s := &spans[i]; s.Depth == 0 && scansOrCopies(s.Name, s.Round) {
			if s.Worker != worker {
				worker, sum = s.Worker, 0
			}
			sum = saturate.Add(sum, s.Duration)
			busiest = max(busiest, sum)
		}
	}
	return busiest
}
