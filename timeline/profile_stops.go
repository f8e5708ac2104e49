package timeline

import (
	"time"

	"github.com/jfrkit/jfrkit/internal/base/saturate"
)

// AddJVM counts a run even if it has no pause or stop, so that [Compare] can tell that those of the other side are new.
func (p *Profile) AddJVM(jvm *JVM) { p.runOf(jvm, jvm.FileStart) }

// AddStop counts a stop, so that [Compare] can judge the time stopped and the longest stops.
// Give a profile all of a recording's stops, or none.
func (p *Profile) AddStop(s *Stop) { p.runOf(s.JVM, s.Start).stops.add(s.Start, s.Duration) }

// AddStall counts an allocation stall, so that [Compare] can judge the time stalled.
func (p *Profile) AddStall(s *Stall) { p.runOf(s.JVM, s.Start).stalls.add(s.Start, s.Duration) }

// longestCompared is how many of a run's longest stops stand for them all. One alone varies too much.
const longestCompared = 3

// A total sums up some stops or stalls.
type total struct {
	count   int
	time    time.Duration
	squares float64                        // of the times
	longest [longestCompared]time.Duration // in descending order
}

func (t *total) add(other *total) {
	t.count, t.time, t.squares = t.count+other.count, saturate.Add(t.time, other.time), t.squares+other.squares
	for _, d := range other.longest {
		for i := range t.longest {
			t.longest[i], d = max(t.longest[i], d), min(t.longest[i], d)
		}
	}
}

// A timeLog has a total for each slot of a run's time, so that a warm-up of any length can be
// left out afterwards. The slots double in width whenever the run outgrows them.
type timeLog struct {
	start time.Time
	width time.Duration
	slots []total
}

const mostSlots = 1024

func (l *timeLog) add(start time.Time, d time.Duration) {
	if l.width == 0 {
		l.start, l.width = start, time.Millisecond
	}
	since := max(start.Sub(l.start), 0)
	for since/l.width >= mostSlots {
		merged := make([]total, (len(l.slots)+1)/2)
		for i := range l.slots {
			merged[i/2].add(&l.slots[i])
		}
		l.slots, l.width = merged, 2*l.width
	}
	i := int(since / l.width)
	l.slots = append(l.slots, make([]total, max(i+1-len(l.slots), 0))...)
	d = max(d, 0)
	l.slots[i].add(&total{1, d, float64(d) * float64(d), [longestCompared]time.Duration{d}})
}

// from returns the total of the slots that begin at the given time or later.
func (l *timeLog) from(start time.Time) (sum total) {
	for i := range l.slots {
		if !l.start.Add(time.Duration(i) * l.width).Before(start) {
			sum.add(&l.slots[i])
		}
	}
	return sum
}

// An exposure is the stops and stalls of one run, and the time in which they were recorded.
type exposure struct {
	stops, stalls total
	recorded      time.Duration
	setting       Setting
}

// exposure leaves out the given time at the start of the run. The default warm-up is
// a number of pauses, which says nothing about other stops, so that is left in.
func (r *run) exposure(warmUp time.Duration) (e exposure) {
	if r.jvm == nil || len(r.jvm.Recorded) == 0 || r.pauses > 0 && r.stops.slots == nil {
		return e // the time is not known, or the profile was not given the stops
	}
	var start time.Time
	if warmUp > 0 {
		start = r.jvm.Recorded[0].Start.Add(warmUp)
	}
	for _, period := range r.jvm.Recorded {
		if period.Start.Before(start) {
			period.Start = start
		}
		e.recorded = saturate.Add(e.recorded, max(period.End.Sub(period.Start), 0))
	}
	e.stops, e.stalls, e.setting = r.stops.from(start), r.stalls.from(start), r.jvm.StopEvents
	return e
}
