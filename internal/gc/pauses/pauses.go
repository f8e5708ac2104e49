// Package pauses picks from a recording the GC pauses, collections, stops and stalls that a user has asked for.
package pauses

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/jfrkit/jfrkit/internal/gc/assemble"
	"github.com/jfrkit/jfrkit/internal/query/filter"
	"github.com/jfrkit/jfrkit/internal/query/pass"
	"github.com/jfrkit/jfrkit/timeline"
)

// A Visit takes one pause of a collection. An error ends the pass.
type Visit func(*timeline.Collection, *timeline.Pause) error

// A Visitor takes what touches a window. Any of its functions but Pause may be nil.
type Visitor struct {
	Pause      Visit
	Collection func(*timeline.Collection)
	Stop       func(*timeline.Stop) error
	Stall      func(*timeline.Stall) error
	Allocation func(assemble.Allocation) // only if it lies wholly in the window

	// These are as in [assemble.Visitor].
	Chunk        func(*pass.Chunk, *timeline.JVM) error
	BorrowsSpans bool
}

// Walk makes one pass over a recording, which the other consumers share, and returns its JVMs.
func (v Visitor) Walk(recording pass.Source, w *filter.Window, others ...pass.Consumer) ([]*timeline.JVM, error) {
	all := assemble.Visitor{Chunk: v.Chunk, BorrowsSpans: v.BorrowsSpans, Collection: func(c *timeline.Collection) error {
		if v.Collection != nil && w.Overlaps(c.JVM.FileStart, c.Start, c.Duration) {
			v.Collection(c)
		}
		for i := range c.Pauses {
			if p := &c.Pauses[i]; w.Overlaps(c.JVM.FileStart, p.Start, p.Duration) {
				if err := v.Pause(c, p); err != nil {
					return err
				}
			}
		}
		return nil
	}}
	all.Stop = only(v.Stop, func(s *timeline.Stop) bool { return w.Overlaps(s.JVM.FileStart, s.Start, s.Duration) })
	all.Stall = only(v.Stall, func(s *timeline.Stall) bool { return w.Overlaps(s.JVM.FileStart, s.Start, s.Duration) })
	if v.Allocation != nil {
		all.Allocation = func(a assemble.Allocation) {
			if w.Overlaps(a.JVM.FileStart, a.Start, 0) && w.Overlaps(a.JVM.FileStart, a.End, 0) {
				v.Allocation(a)
			}
		}
	}
	return all.Walk(recording, others...)
}

// And returns a visitor that passes everything to v, and then to other.
func (v Visitor) And(other Visitor) Visitor {
	return Visitor{
		Pause: bothOfTwo(v.Pause, other.Pause), Chunk: bothOfTwo(v.Chunk, other.Chunk),
		Stop: both(v.Stop, other.Stop), Stall: both(v.Stall, other.Stall),
		Collection: bothPlain(v.Collection, other.Collection), Allocation: bothPlain(v.Allocation, other.Allocation),
		BorrowsSpans: v.BorrowsSpans && other.BorrowsSpans,
	}
}

func bothPlain[T any](first, second func(T)) func(T) {
	if first == nil {
		return second
	} else if second == nil {
		return first
	}
	return func(item T) {
		first(item)
		second(item)
	}
}

func both[T any](first, second func(T) error) func(T) error {
	if first == nil {
		return second
	} else if second == nil {
		return first
	}
	return func(item T) error { return cmp.Or(first(item), second(item)) }
}

func bothOfTwo[A, B any](first, second func(A, B) error) func(A, B) error {
	if first == nil {
		return second
	} else if second == nil {
		return first
	}
	return func(a A, b B) error { return cmp.Or(first(a, b), second(a, b)) }
}

// only returns a function that passes the wanted items on to visit, or nil if that is nil.
func only[T any](visit func(T) error, wanted func(T) bool) func(T) error {
	if visit == nil {
		return nil
	}
	return func(item T) error {
		if !wanted(item) {
			return nil
		}
		return visit(item)
	}
}

// EachStop visits the stops and stalls that touch a window. A stop comes with the longest GC pause in it, or with nil.
func EachStop(recording pass.Source, w *filter.Window, stop assemble.StopVisit, stall func(*timeline.Stall) error) error {
	_, err := assemble.Visitor{
		Collection: func(*timeline.Collection) error { return nil },
		Stall:      only(stall, func(s *timeline.Stall) bool { return w.Overlaps(s.JVM.FileStart, s.Start, s.Duration) }),
		StopAndPause: func(s *timeline.Stop, c *timeline.Collection, p *timeline.Pause) error {
			if !w.Overlaps(s.JVM.FileStart, s.Start, s.Duration) {
				return nil
			}
			return stop(s, c, p)
		},
	}.Walk(recording)
	return err
}

// Period returns the window in the recording of the given JVMs. An open end is the zero time.
func Period(w *filter.Window, jvms []*timeline.JVM) (p timeline.Period) {
	if len(jvms) > 0 {
		p.Start, p.End = w.Bounds(jvms[0].FileStart)
	}
	return p
}

// LiesIn reports whether a pause is part of a stop of its JVM.
func LiesIn(p *timeline.Pause, s *timeline.Stop) bool {
	return !p.Start.Before(s.Start) && p.Start.Sub(s.Start) <= s.Duration-p.Duration
}

// A Found is a collection with the stops that its pauses lie in.
type Found struct {
	*timeline.Collection
	Stops []*timeline.Stop
}

// FindCollections returns the collections in the window that have the given ID, of which
// a joined file can have several, and the recording's JVMs. To find none is an error.
func FindCollections(recording pass.Source, w *filter.Window, id uint32) (found []Found, jvms []*timeline.JVM, err error) {
	const mostMatches = 100
	lowest, highest := uint32(math.MaxUint32), uint32(0)
	addStop := func(s *timeline.Stop) error { // which comes after the collections that it has pauses of
		for i := range found {
			if f := &found[i]; f.JVM == s.JVM && s.Paused > 0 && slices.ContainsFunc(f.Pauses, func(p timeline.Pause) bool { return LiesIn(&p, s) }) {
				f.Stops = append(f.Stops, s)
			}
		}
		return nil
	}
	jvms, err = assemble.Visitor{Stop: addStop, Collection: func(c *timeline.Collection) error {
		if !w.Overlaps(c.JVM.FileStart, c.Start, c.Duration) {
			return nil
		}
		lowest, highest = min(lowest, c.GCID), max(highest, c.GCID)
		if c.GCID == id {
			found = append(found, Found{Collection: c})
		}
		if len(found) > mostMatches {
			return fmt.Errorf("more than %d collections have the ID %d; choose among them with --from and --to", mostMatches, id)
		}
		return nil
	}}.Walk(recording)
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
