package group

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/profile"
	"github.com/jfrkit/jfrkit/internal/query/table"
	"github.com/jfrkit/jfrkit/internal/query/value"
)

// A Scope reads terms from the events of one chunk.
type Scope struct {
	*value.Reader
	place
	query  *Query
	sites  *value.Sites
	search search

	probing bool // the type that is being bound has no events for the table

	sample profile.Event // the one being read, if the query is of a profile
	first  bool          // it is not the later part of one that was shared out among intervals
}

// NewScope returns a scope for the chunk of r. Of q it uses the fields that say what terms mean.
func NewScope(r *value.Reader, q *Query) *Scope {
	return &Scope{Reader: r, query: q, sites: value.NewSites(r, q.App)}
}

func (t *Table) scope(r *value.Reader) *Scope {
	s := NewScope(r, &t.query)
	s.place = t.place
	return s
}

// A Reading is a term that has been bound to an event type.
type Reading struct {
	table.Column

	// Cell reads the term from the event whose fields begin at position p.
	Cell func(p int) table.Cell

	// numbers, if not nil, is a quicker way to read a batch. It gives the Bits of the cells, or reports that some are null.
	numbers func(bodies []int, bits []uint64) bool

	// field is the event's field that alone decides the value, if there is one. Its
	// bytes then stand for the value within the chunk, and are much quicker to look up.
	field *wire.Field

	otherFields []*wire.Field // that decide the value together with field
}

// TextOf returns the reading of a text that depends on nothing but the fields at which some paths begin.
// It is nil if the first path is.
func TextOf(path value.Path, text func(p int) string, others ...value.Path) *Reading {
	if path == nil {
		return nil
	}
	r := &Reading{Column: table.Column{Kind: table.Text}, field: path[0], Cell: func(p int) table.Cell { return table.TextCell(text(p)) }}
	for _, other := range others {
		if other != nil {
			r.otherFields = append(r.otherFields, other[0])
		}
	}
	return r
}

// Words are the terms that users can give besides fields. A field of the same name wins.
var Words = []string{"method", "site", "line", "caller", "class", "thread", "eventType"}

// Bind returns the reading of a term in the events of type t, or nil if they do not have it.
// A term may list several choices, as in "value|newValue", of which it takes the first that t has.
func (s *Scope) Bind(t *wire.Type, term string) *Reading {
	if own := s.query.Own[term]; own != nil {
		return own(s, t)
	}
	if r := s.bindPath(value.Compile(t, term)); r != nil && !strings.HasPrefix(term, "$") {
		return r
	}
	if first, rest, ok := strings.Cut(term, "|"); ok {
		return cmp.Or(s.Bind(t, first), s.Bind(t, rest))
	}
	if inner, ok := strings.CutPrefix(term, AsText); ok {
		if r := s.Bind(t, inner); r != nil {
			r = r.As(&table.Column{Kind: table.Text, List: r.List})
			r.Kind, r.Unit = table.Text, ""
			return r
		}
	}
	if word, member, ok := strings.Cut(term, "."); ok && (word == "thread" || word == "class") && t.Field(word) == nil {
		path := value.ThreadOf(t)
		if word == "class" {
			path = value.ClassOf(t)
		}
		if path == nil {
			return nil
		}
		if rest := value.Compile(path.Field().Type, member); rest != nil {
			return s.bindPath(slices.Concat(path, rest))
		}
	}
	switch term {
	case "class":
		return s.bindPath(value.ClassOf(t))
	case "thread":
		return s.bindThread(t)
	case "eventType":
		return constant(table.Text, table.TextCell(t.Name))
	case Label:
		return constant(table.Text, table.TextCell(s.label(t)))
	case Subject:
		return s.bindSubject(t)
	case JVM:
		return constant(table.Int, table.IntCell(s.jvm))
	case Start, End, Interval:
		return s.bindTime(t, term)
	case Samples, Amount, Wait:
		return s.bindWeight(t, term)
	}
	return s.bindFrame(t, term)
}

func constant(kind table.Kind, c table.Cell) *Reading {
	return &Reading{Column: table.Column{Kind: kind}, Cell: func(int) table.Cell { return c }}
}

func (s *Scope) label(t *wire.Type) string {
	return cmp.Or(s.Meta.Describe(t).Annotations.Label(), t.Name)
}

func (s *Scope) bindSubject(t *wire.Type) *Reading {
	id := value.Compile(t, "id")
	if id == nil {
		return nil
	}
	return &Reading{Column: table.Column{Kind: table.Text}, field: id[0], Cell: func(p int) table.Cell {
		n := s.Int(s.Get(id, p))
		if subject := s.Meta.Type(uint64(n)); subject != nil {
			return table.TextCell(s.label(subject))
		}
		return table.TextCell(strconv.FormatInt(n, 10))
	}}
}

// bindThread gives virtual threads without a name, which is most of them, one that says what they are.
func (s *Scope) bindThread(t *wire.Type) *Reading {
	path := value.ThreadOf(t)
	r := s.bindPath(path)
	if r == nil {
		return nil
	}
	name := r.Cell
	r.Cell = func(p int) table.Cell {
		c := name(p)
		if c.Valid && c.Text == "" && s.Thread(s.Get(path, p)).Virtual {
			c.Text = "(virtual threads)"
		}
		return c
	}
	return r
}

func (s *Scope) bindTime(t *wire.Type, term string) *Reading {
	r := &Reading{Column: table.Column{Kind: table.Int, Unit: table.Nanoseconds}}
	origin := s.query.Window.Start(s.Origin)
	r.Cell = func(p int) table.Cell {
		start, end := value.Stretch(s.Chunk, t, p)
		switch {
		case term == Start:
			return table.IntCell(start - s.drift)
		case term == End:
			return table.IntCell(end - s.drift)
		case s.query.Profile != nil:
			start = s.sample.Start
		}
		return table.IntCell(s.interval(origin, start))
	}
	return r
}

// interval returns the start of the interval that holds a time. What began before the window counts
// for its first interval. A time that is too far off gives the first interval past the limit.
func (s *Scope) interval(origin, at int64) int64 {
	every := int64(s.query.Every)
	if at < origin && s.query.Window.From.String() != "" {
		return origin
	}
	if at >= origin {
		return origin + int64(min(uint64(at-origin)/uint64(every), MostIntervals))*every
	}
	return origin - int64(min((uint64(origin-at)-1)/uint64(every)+1, MostIntervals))*every
}

func (s *Scope) bindWeight(t *wire.Type, term string) *Reading {
	kind := s.query.Profile
	if kind == nil && term == Samples {
		return constant(table.Int, table.IntCell(1))
	} else if kind == nil {
		return nil
	}
	r := &Reading{Column: table.Column{Kind: table.Int, Unit: kind.Unit, Format: table.Format{Notation: table.Fine}}}
	switch term {
	case Samples:
		r.Unit, r.Cell = "", func(int) table.Cell { return table.IntCell(s.sample.Count) }
	case Amount:
		r.Cell = func(int) table.Cell { return table.IntCell(s.sample.Amount) }
	case Wait:
		r.Cell = func(p int) table.Cell {
			_, d := value.When(s.Chunk, t, p)
			return table.Cell{Valid: s.first, Bits: uint64(max(d, 0))}
		}
	}
	return r
}
