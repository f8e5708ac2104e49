package group

import (
	"iter"
	"slices"

	"github.com/jfrkit/jfrkit/internal/query/profile"
	"github.com/jfrkit/jfrkit/internal/query/value"
)

// Add takes the events of a profile, as a [profile.Sink].
func (gs *groups) Add(r *value.Reader, events iter.Seq[profile.Event]) error {
	s := gs.table.scope(r)
	adders := make([]*adder, len(r.Meta.Types))
	body := make([]int, 1) // the scope has room for the weight of one event
	for e := range events {
		a := adders[e.Type.Index]
		if a == nil {
			var err error
			if a, err = gs.table.bind(s, e.Type, gs); err != nil {
				return err
			}
			adders[e.Type.Index] = a
		}
		s.first = true
		for s.sample = range s.byInterval(e) {
			body[0] = e.Body
			a.add(body)
			s.first = false
		}
		if err := r.Expansion.Err(); err != nil {
			return r.EventError(e.Event, err)
		}
	}
	return nil
}

// byInterval shares out an event's weight among the intervals that it lasts through, if the query has any.
func (s *Scope) byInterval(e profile.Event) iter.Seq[profile.Event] {
	return func(yield func(profile.Event) bool) {
		// A field's value cannot be shared out, as a weight can.
		if s.query.Every == 0 || e.Start == e.End || !slices.ContainsFunc(s.query.Measures, func(m Measure) bool { return m.Term == Amount }) {
			yield(e)
			return
		}
		origin, every := s.query.Window.Start(s.Origin), int64(s.query.Every)
		first, last := s.interval(origin, e.Start), s.interval(origin, e.End-1)
		counted := int64(0)
		for start := first; start <= last && start >= first; start += every {
			part := e.Within(start, start+every)
			part.Count = min(part.Count, e.Count-counted) // a wait counts where it begins
			counted += part.Count
			if !yield(part) {
				return
			}
		}
	}
}
