package wire

import (
	"fmt"
)

// A ShortEvents is the cause of damage for the events of one type in one chunk that end before their last fields.
// It is the fault of a writer whose metadata and events disagree, as those of some GraalVM native images do.
type ShortEvents struct {
	Type  string
	Field string // the first that the first event lacks
	Count int
}

func (e *ShortEvents) Error() string {
	return fmt.Sprintf("%s is short: its record ends before the field %s that the metadata declares; skipped %s", e.Type, e.Field, countEvents(e.Count))
}

// skipShort skips the record at p if it is a short event, and another record or the end of the chunk follows it.
func (s *sifter) skipShort(p int) (after int, ok bool) {
	missing, end := s.missingField(p)
	if missing == nil {
		return 0, false
	}
	if end < len(s.Data) {
		if _, _, ok := s.sound(end); !ok {
			if next, _ := s.missingField(end); next == nil {
				return 0, false
			}
		}
	}
	t := missing.Owner
	i, seen := s.short[t]
	if !seen {
		if s.short == nil {
			s.short = make(map[*Type]int)
		}
		i, s.short[t] = len(s.Damage), len(s.Damage)
		s.Damage = append(s.Damage, s.damage(p, p, &ShortEvents{Type: t.Name, Field: missing.Name}))
	}
	s.Damage[i].Lost += int64(end - p)
	s.Damage[i].Err.(*ShortEvents).Count++ //nolint:errorlint // it was made above
	s.last = 0
	return end, true
}

// missingField returns the field before which the event at p ends, or nil if it is not an event of a likely time that ends so.
func (s *sifter) missingField(p int) (f *Field, end int) {
	id, body, end, ok := s.framed(p)
	t := s.Meta.Event(id)
	if !ok || t == nil || !s.afford(end-p) {
		return nil, 0
	}
	for i, q := 0, body; i < len(t.Fields) && q <= end; i++ {
		if q == end && i > 1 && s.timely(t, body) {
			return &t.Fields[i], end
		}
		q = t.Fields[i].Skip(s.Data, q, end)
	}
	return nil, 0
}
