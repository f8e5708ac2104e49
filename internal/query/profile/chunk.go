package profile

import (
	"iter"
	"time"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/pass"
	"github.com/jfrkit/jfrkit/internal/query/value"
)

// A chunk has what weighing its events needs.
type chunk struct {
	*value.Reader
	pass.History
	source  *pass.Chunk
	options *Options
	past    *past
	remarks remarks // about the events that were weighed last

	// What the sources have found by studying the chunk, by the position of an event's body.
	firstSamples map[int]bool
	thrownInAll  int64         // by the JVM's latest count
	throws       map[int]int64 // the number of exceptions that an event stands for, unless it is one

	// The setting that was parsed last, which the next event will need again.
	intervalText string
	interval     time.Duration
}

// A past is what the earlier chunks of a JVM have shown, since the last gap between them.
type past struct {
	end            int64             // of the latest, in nanoseconds since 1970
	accounted      map[threadID]bool // the threads whose next allocation sample is true
	counted        *reading          // the latest count of exceptions
	throwsPerEvent float64           // up to that reading
}

func (c *chunk) integer(e wire.Event, field string) int64 { return c.Int(c.Member(e.Value(), field)) }

// weighers returns the weigher of each selected type of s, by type index; or nil if c has no event of s.
func (c *chunk) weighers(s *source) []weigher {
	if s.producer != 0 && s.producer != c.Producer {
		return nil
	}
	var weighers []weigher
	for i, t := range c.Meta.Types {
		if weigh := s.events[t.Modern]; weigh != nil && c.Counts[i].Records > 0 && c.options.Types.Match(c.Meta, t) {
			if weighers == nil {
				weighers = make([]weigher, len(c.Meta.Types))
			}
			weighers[i] = weigh
		}
	}
	return weighers
}

// nameTypes adds each type that has a weigher to names, with its modern name.
func (c *chunk) nameTypes(weighers []weigher, names map[string]string) {
	for i, weigh := range weighers {
		if weigh != nil {
			names[c.Meta.Types[i].Name] = c.Meta.Types[i].Modern
		}
	}
}

func (c *chunk) hasSamples(s *source, weighers []weigher) bool {
	for range c.samples(s, weighers) {
		return true
	}
	return false
}

// samples returns the events of c that count, each cut to the window.
func (c *chunk) samples(s *source, weighers []weigher) iter.Seq[Event] {
	from, to := c.options.Window.Nanos(c.Origin)
	return func(yield func(Event) bool) {
		c.remarks = remarks{}
		var e Event
		for event := range c.Selected(c.Select(func(t *wire.Type) bool { return weighers[t.Index] != nil })) {
			c.Begin(event)
			before := c.remarks
			count, weight := weighers[event.Type.Index](c, event)
			e = Event{Event: event, Weight: Weight{count, max(weight, 0)}}
			if e.Start, e.End = value.Stretch(c.Chunk, event.Type, event.Body); s.place != nil {
				s.place(c, &e)
			}
			if e.End < from || e.Start > to {
				c.remarks = before
			} else if e = e.Within(from, to); e.Count > 0 && !yield(e) {
				return
			}
		}
	}
}
