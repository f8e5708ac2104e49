package jfrwriter

import (
	"slices"

	"github.com/jfrkit/jfrkit/internal/format/encode"
	"github.com/jfrkit/jfrkit/internal/format/loan"
	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/jfrreader"
)

var open = loan.Open.(func(jfrreader.Value) loan.Value)

// A source is a chunk from which values are copied.
type source struct {
	*wire.Chunk
	loan   *loan.Loan
	routes [][]*route         // by the index of the type that they lead from
	edited *wire.Memo[string] // encoded strings after editing; nil if there is no edit

	// For a Copier.
	translation *translation
	bounds      period
}

// sources holds the chunks that readers still have open.
type sources []*source

func (list *sources) of(l *loan.Loan) *source {
	for _, s := range *list {
		if s.loan == l {
			return s
		}
	}
	s := &source{Chunk: l.Chunk, loan: l, routes: make([][]*route, len(l.Chunk.Meta.Types))}
	*list = append(slices.DeleteFunc(*list, func(s *source) bool { return s.loan.Ended.Load() }), s)
	return s
}

func (s *source) editText(edit func(string) string) {
	if edit == nil {
		return
	}
	s.edited = wire.NewMemo(func(p int) string {
		text := string(wire.ToUTF8(wire.AppendText(nil, s.Data, p)))
		if edited := edit(text); edited != text {
			return string(encode.AppendString(nil, edited))
		}
		return string(s.Data[p:wire.SkipString(s.Data, p, len(s.Data))])
	})
}

// A route is how the values of one of the source's types become those of a type that is written.
type route struct {
	to     *wire.Type
	steps  []step
	copied []*constant // the copies so far of the type's constants, by their index in its pool
}

// A step copies one field. Without to it skips the field from, and without from it writes zero.
type step struct {
	to, from  *wire.Field
	outOfTurn bool // from is not the next field of the original
	way       way

	// For asConstant, from its first use.
	pool    *wire.Pool
	copies  []*constant
	last    *constant // events in a row tend to have one thread
	lastKey uint64
}

// copyOf returns the finished copy of the constant that has the key, or nil.
func (st *step) copyOf(s *source, key uint64) *constant {
	if st.last != nil && st.lastKey == key {
		return st.last
	}
	return st.find(s, key)
}

func (st *step) find(s *source, key uint64) *constant {
	if st.pool == nil {
		st.pool = s.Pool(st.from.Type)
		st.copies = s.route(st.to.Type, st.from.Type).copies(st.pool)
	}
	st.last, st.lastKey = nil, key
	if i := st.pool.Find(key); i >= 0 && st.copies[i] != underWay {
		st.last = st.copies[i]
	}
	return st.last
}

// A way is a short cut for one of the commonest kinds of field.
type way uint8

const (
	byKind way = iota // there is none
	asIs              // a varint
	asText
	asInstant
	asSpan
	asConstant
)

func (s *source) route(to, from *wire.Type) *route {
	for _, r := range s.routes[from.Index] {
		if r.to == to {
			return r
		}
	}
	r := &route{to: to}
	s.routes[from.Index] = append(s.routes[from.Index], r)
	r.steps = stepsBetween(to, from)
	return r
}

func (r *route) copies(pool *wire.Pool) []*constant {
	if r.copied == nil {
		r.copied = make([]*constant, len(pool.Entries))
	}
	return r.copied
}

// stepsBetween pairs the fields by name, in steps that pass once over the original.
func stepsBetween(to, from *wire.Type) (steps []step) {
	next := 0
	skipTo := func(index int) {
		for ; next < index; next++ {
			steps = append(steps, step{from: &from.Fields[next]})
		}
	}
	for i := range to.Fields {
		s := step{to: &to.Fields[i]}
		if next < len(from.Fields) && from.Fields[next].Name == s.to.Name {
			s.from = &from.Fields[next]
		} else {
			s.from = from.Field(s.to.Name)
		}
		if s.outOfTurn = s.from != nil && s.from.Index < next; s.from != nil && !s.outOfTurn {
			skipTo(s.from.Index)
			next++
			s.way = wayBetween(s.to, s.from)
		}
		steps = append(steps, s)
	}
	skipTo(len(from.Fields))
	return steps
}

func wayBetween(to, from *wire.Field) way {
	switch kind := from.TimeKind(); {
	case isInlineString(to) && isInlineString(from):
		return asText
	case !to.IsVarint() || !from.IsVarint() || to.Pooled != from.Pooled || to.Type.Kind != from.Type.Kind:
	case to.TimeKind() != kind || to.Unit != from.Unit || to.Unsigned != from.Unsigned:
	case from.Pooled:
		if kind == wire.NotTime && from.Type.Kind != wire.Undecodable {
			return asConstant
		}
	case kind == wire.NotTime || from.Unit != wire.Ticks:
		return asIs
	case from.Type.Kind != wire.Long:
	case kind == wire.Timestamp:
		return asInstant
	default:
		return asSpan
	}
	return byKind
}
