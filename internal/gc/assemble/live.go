package assemble

import (
	"math"
	"slices"
	"time"

	"github.com/jfrkit/jfrkit/internal/gc/names"
	"github.com/jfrkit/jfrkit/timeline"
)

// longestWait is how long a stop of a running JVM waits for the end of its concurrent cycle.
const longestWait = int64(2 * time.Minute)

// releaseBefore visits what a running JVM had finished by the given time, that of the flush before its latest.
// A flush empties one thread's buffer after another, so it can have a part of a pause that ran meanwhile. The next has the rest.
func (a *assembler) releaseBefore(horizon int64) error {
	overdue := a.complete() // so that collections whose end is not recorded do not pile up
	drafts := slices.DeleteFunc(a.byEnd(), func(d *draft) bool {
		return d.end() >= horizon || !d.finished && !slices.Contains(overdue, d)
	})
	if err := a.release(drafts); err != nil {
		return err
	}
	firstPending := int64(math.MaxInt64)
	for _, d := range a.pending {
		if horizon-d.extent.Start < longestWait {
			firstPending = min(firstPending, d.extent.Start)
		}
	}
	jvm := a.current.jvm
	return a.stops.release(jvm, func(pieces []piece, bounds interval, _ int) bool {
		if bounds.End+longestHandover >= horizon {
			return true
		}
		if _, pause := timeIn(pieces, pausing); pause != nil || horizon-bounds.End > longestWait {
			return false
		}
		// HotSpot writes the pauses of a concurrent cycle only when that ends.
		if _, operation := timeIn(pieces, operating); operation != nil {
			return names.CollectsGarbage(operation.name) && jvm.PauseEvents == timeline.On
		}
		return firstPending <= bounds.End+longestHandover
	}, a.visitStop)
}
