package course

import (
	"time"

	"github.com/jfrkit/jfrkit/internal/gc/explain"
	"github.com/jfrkit/jfrkit/internal/query/series"
	"github.com/jfrkit/jfrkit/timeline"
)

// A Holdup is a stall, or a stop that is not just a GC pause. One of the two is set.
type Holdup struct {
	Start    time.Time
	Duration time.Duration
	Stop     *timeline.Stop
	Stall    *timeline.Stall
}

// mostHoldups bounds the stops that are kept, and the stalls.
const mostHoldups = 5000

// holdups keep the longest of each interval.
type holdups struct {
	count int
	bins  series.Bins[Holdup]
}

func (h *holdups) add(next Holdup) {
	h.count++
	h.bins.Add(next.Start, next, mostHoldups, func(known, added Holdup) Holdup {
		if added.Duration > known.Duration {
			return added
		}
		return known
	})
}

func (l *Log) addStop(s *timeline.Stop) error {
	if s.Paused == 0 || explain.OutlastsPauses(s) {
		l.stops.add(Holdup{Start: s.Start, Duration: s.Duration, Stop: s})
	}
	return nil
}

func (l *Log) addStall(s *timeline.Stall) error {
	l.stalls.add(Holdup{Start: s.Start, Duration: s.Duration, Stall: s})
	return nil
}

// Holdups returns the stops and then the stalls, each in order of time, and the number that were left out for a longer one close by.
func (l *Log) Holdups() (kept []Holdup, omitted int) {
	kept = append(l.stops.bins.Items(), l.stalls.bins.Items()...)
	return kept, l.stops.count + l.stalls.count - len(kept)
}
