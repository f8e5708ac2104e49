package facts

import (
	"cmp"
	"slices"
	"time"

	"github.com/jfrkit/jfrkit/internal/gc/explain"
	"github.com/jfrkit/jfrkit/internal/query/value"
	"github.com/jfrkit/jfrkit/timeline"
)

// Stops are the times that the application stood still, outside GC pauses.
type Stops struct {
	Reaching Stopped // waiting for threads, where that took [SlowSafepoint] or more

	// The VM operations by name: those that the flight recorder asked for, and all others.
	Recorders, Operations map[string]*Stopped
}

// SlowSafepoint is the threshold of the JDK's default settings. A thread that is waiting for its time slice takes less.
const SlowSafepoint = 10 * time.Millisecond

// Stopped is a part of some stops.
type Stopped struct {
	Loss
	Worst *timeline.Stop
}

func (s *Stopped) addPart(stop *timeline.Stop, part time.Duration) {
	if s == nil {
		return
	}
	if s.Worst == nil || part > s.Longest {
		s.Worst = stop
	}
	s.add(stop.Start, part)
}

func (s *subject) addStop(stop *timeline.Stop) error {
	s.requests.addStop(stop)
	if stop.Reaching >= SlowSafepoint {
		s.Stops.Reaching.addPart(stop, s.clip(stop.Start, stop.Reaching))
	}
	if stop.Kind == timeline.OperationStop {
		into := &s.Stops.Operations
		if s.isRecorders(stop) {
			into = &s.Stops.Recorders
		}
		working := max(s.clip(stop.Start.Add(stop.Reaching), stop.Duration-stop.Reaching)-stop.Paused, 0)
		entry(into, cmp.Or(stop.Operation, "unnamed operations")).addPart(stop, working)
	}
	return s.count.Stop(stop)
}

// isRecorders reports whether the flight recorder asked for a stop. What it
// does as a chunk begins or ends runs on whichever thread started or dumped it.
func (s *subject) isRecorders(stop *timeline.Stop) bool {
	const reach = time.Second
	start, end := value.Nanos(stop.Start.Add(-reach)), value.Nanos(stop.Start.Add(stop.Duration+reach))
	near := func(seam int64) bool { return start <= seam && seam <= end }
	switch stop.Operation {
	case "ClassLoaderStatsOperation", "PrintThreads", "FindDeadlocks":
		return explain.IsRecorders(stop) || slices.ContainsFunc(s.seams, near)
	case "RedefineClasses": // which it does as it starts, as agents do at any time
		return explain.IsRecorders(stop) || near(s.seams[0]) && stop.Start.Before(time.Unix(0, s.seams[0]).Add(reach/10))
	}
	return explain.IsRecorders(stop)
}
