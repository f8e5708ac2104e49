package filter

import (
	"fmt"
	"math"

	"github.com/jfrkit/jfrkit/jfrreader"
	"github.com/jfrkit/jfrkit/timeline"
)

// WalkPauses calls visit for each pause of r that touches the window, and returns the recording's JVMs.
func (w *Window) WalkPauses(r *jfrreader.Reader, visit func(*timeline.Collection, *timeline.Pause) error) ([]*timeline.JVM, error) {
	return jfrreader.WalkCollections(r, func(c *timeline.Collection) error {
		for i := range c.Pauses {
			if p := &c.Pauses[i]; w.Overlaps(c.JVM.FileStart, p.Start, p.Duration) {
				if err := visit(c, p); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

// Period returns the window in the recording of the given JVMs. An open end is the zero time.
func (w *Window) Period(jvms []*timeline.JVM) (p timeline.Period) {
	if len(jvms) == 0 {
		return p
	}
	if w.From.text != "" {
		p.Start = w.From.at(jvms[0].FileStart)
	}
	if w.To.text != "" {
		p.End = w.To.at(jvms[0].FileStart)
	}
	return p
}

// FindCollections returns the collections in the window that have the given ID, of which
// a joined file can have several, and the recording's JVMs. To find none is an error.
func (w *Window) FindCollections(r *jfrreader.Reader, id uint32) (found []*timeline.Collection, jvms []*timeline.JVM, err error) {
	const mostMatches = 100
	lowest, highest := uint32(math.MaxUint32), uint32(0)
	jvms, err = jfrreader.WalkCollections(r, func(c *timeline.Collection) error {
		if !w.Overlaps(c.JVM.FileStart, c.Start, c.Duration) {
			return nil
		}
		lowest, highest = min(lowest, c.GCID), max(highest, c.GCID)
		if c.GCID == id {
			if found = append(found, c); len(found) > mostMatches {
				return fmt.Errorf("more than %d collections have the ID %d; choose among them with --from and --to", mostMatches, id)
			}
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
