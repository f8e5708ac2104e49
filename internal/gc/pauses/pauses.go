// Package pauses picks from a recording the GC pauses and collections that a user has asked for.
package pauses

import (
	"fmt"
	"math"

	"github.com/jfrkit/jfrkit/internal/gc/assemble"
	"github.com/jfrkit/jfrkit/internal/query/filter"
	"github.com/jfrkit/jfrkit/internal/query/pass"
	"github.com/jfrkit/jfrkit/timeline"
)

// A Visit takes one pause of a collection. An error ends the pass.
type Visit func(*timeline.Collection, *timeline.Pause) error

// Walk calls visit for each pause that touches the window, and returns the recording's JVMs.
func Walk(recording pass.Source, w *filter.Window, visit Visit) ([]*timeline.JVM, error) {
	return assemble.Walk(recording, within(w, visit))
}

// Scan is a quicker [Walk] in which the Spans of a pause are valid only during the call, as in [assemble.Scan].
func Scan(recording pass.Source, w *filter.Window, visit Visit) ([]*timeline.JVM, error) {
	return assemble.Scan(recording, within(w, visit))
}

func within(w *filter.Window, visit Visit) func(*timeline.Collection) error {
	return func(c *timeline.Collection) error {
		for i := range c.Pauses {
			if p := &c.Pauses[i]; w.Overlaps(c.JVM.FileStart, p.Start, p.Duration) {
				if err := visit(c, p); err != nil {
					return err
				}
			}
		}
		return nil
	}
}

// Period returns the window in the recording of the given JVMs. An open end is the zero time.
func Period(w *filter.Window, jvms []*timeline.JVM) (p timeline.Period) {
	if len(jvms) > 0 {
		p.Start, p.End = w.Bounds(jvms[0].FileStart)
	}
	return p
}

// FindCollections returns the collections in the window that have the given ID, of which
// a joined file can have several, and the recording's JVMs. To find none is an error.
func FindCollections(recording pass.Source, w *filter.Window, id uint32) (found []*timeline.Collection, jvms []*timeline.JVM, err error) {
	const mostMatches = 100
	lowest, highest := uint32(math.MaxUint32), uint32(0)
	jvms, err = assemble.Walk(recording, func(c *timeline.Collection) error {
		if !w.Overlaps(c.JVM.FileStart, c.Start, c.Duration) {
			return nil
		}
		lowest, highest = min(lowest, c.GCID), max(highest, c.GCID)
		if c.GCID == id {
			found = append(found, c)
		}
		if len(found) > mostMatches {
			return fmt.Errorf("more than %d collections have the ID %d; choose among them with --from and --to", mostMatches, id)
		}
		return nil
	})
	if err != nil || len(found) > 0 {
		return found, jvms, err
	}
	where := "in the recording"
	if !w.Empty() {
		where = "in that time"
	}
	if lowest > highest {
		return nil, nil, fmt.Errorf("no collection is %s", where)
	}
	gaps := ""
	if lowest < id && id < highest {
		gaps = ", with gaps"
	}
	return nil, nil, fmt.Errorf("no collection has the ID %d; those %s run from %d to %d%s", id, where, lowest, highest, gaps)
}
