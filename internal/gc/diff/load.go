package diff

import (
	"time"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/base/saturate"
	"github.com/jfrkit/jfrkit/internal/gc/explain"
	"github.com/jfrkit/jfrkit/internal/gc/names"
	"github.com/jfrkit/jfrkit/timeline"
)

// A Load is how much of the recorded time one side spent in pauses, including those of the warm-up.
type Load struct {
	Paused   time.Duration
	Recorded time.Duration
	Share    float64
}

// Loads returns the load of each side.
func (r *Report) Loads() (base, next Load) {
	var basePaused, nextPaused time.Duration
	for i := range r.Kinds {
		k := &r.Kinds[i]
		if k.Name == names.AllEvacuation { // its pauses are also counted under their own kinds
			continue
		}
		basePaused = saturate.Add(basePaused, k.BasePauses.Total)
		nextPaused = saturate.Add(nextPaused, k.NewPauses.Total)
	}
	return r.Base.load(basePaused), r.New.load(nextPaused)
}

func (s *Side) load(paused time.Duration) Load {
	_, recorded := explain.Recorded(s.JVMs, timeline.Period{})
	l := Load{Paused: paused, Recorded: recorded}
	if recorded > 0 {
		l.Share = min(float64(paused)/float64(recorded), 1)
	}
	return l
}

// exceeds reports whether l's share is more than the given multiple of other's.
// Shares that print alike do not count, so that no headline says "rose from 2% to 2%".
func (l Load) exceeds(other Load, times float64) bool {
	return other.Recorded > 0 && l.Share > other.Share*times && display.Percent(l.Share) != display.Percent(other.Share)
}
