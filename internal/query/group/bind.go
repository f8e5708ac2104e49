package group

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/table"
)

// bind looks for the terms of the query in an event type.
func (t *Table) bind(s *Scope, typ *wire.Type, into *groups) (a *adder, err error) {
	t.bound[typ.Name], t.read = true, t.read || !s.probing
	a = &adder{Scope: s, typ: typ, into: into}
	if a.selected, err = t.bindSelection(s, typ); err != nil {
		return nil, err
	}
	for i, term := range t.query.By {
		a.keys = append(a.keys, cmp.Or(t.bindColumn(s, typ, term, &t.keys[i]), constant(table.Text, table.Cell{})))
	}
	a.inputs, err = t.bindInputs(s, typ)
	return a, err
}

// bindSelection returns the tests that an event must pass to be in any group.
func (t *Table) bindSelection(s *Scope, typ *wire.Type) (tests []func(p int) bool, err error) {
	if w := &t.query.Window; !w.Empty() && t.picker == nil {
		tests = append(tests, func(p int) bool { return w.OverlapsEvent(s.Chunk, wire.Event{Type: typ, Body: p}) })
	}
	for _, c := range t.query.Where {
		meets, err := t.bindCondition(s, typ, c)
		if err != nil {
			return nil, err
		}
		tests = append(tests, meets)
	}
	return tests, nil
}

func (t *Table) bindCondition(s *Scope, typ *wire.Type, c Condition) (func(p int) bool, error) {
	r := t.bindTerm(s, typ, c.Term)
	if r == nil {
		return func(int) bool { return false }, nil
	}
	return s.test(c, r)
}

func (t *Table) bindInputs(s *Scope, typ *wire.Type) (bound []boundInput, err error) {
	for i, in := range t.inputs {
		if in.Types != "" && !slices.Contains(strings.Fields(in.Types), typ.Modern) {
			continue
		}
		b := boundInput{input: in, index: i}
		if in.Term != "" {
			r := t.bindColumn(s, typ, in.Term, &in.column)
			if r == nil {
				continue
			}
			b.reading = r
		}
		if in.Where != "" {
			c, err := ParseCondition(in.Where)
			if err != nil {
				return nil, err
			}
			if b.meets, err = t.bindCondition(s, typ, c); err != nil {
				continue // this type declares the field in a way of its own
			}
		}
		bound = append(bound, b)
	}
	return bound, nil
}

func (t *Table) bindTerm(s *Scope, typ *wire.Type, term string) *Reading {
	r := s.Bind(typ, term)
	if _, known := t.terms[term]; r != nil && !known {
		t.terms[term] = r.Column
	}
	if r != nil && !s.probing {
		t.used[term] = true
	}
	return r
}

// bindColumn returns a reading whose cells suit the column, or nil if the type has none.
func (t *Table) bindColumn(s *Scope, typ *wire.Type, term string, c *column) *Reading {
	r := t.bindTerm(s, typ, term)
	if r == nil {
		return nil
	}
	// A type without events decides only until one with events comes.
	if !c.decided {
		c.Column, c.decided = r.Column, !s.probing
	} else if s.probing {
		return nil
	}
	if r = r.As(&c.Column); r == nil {
		problem := fmt.Sprintf("Left out %s of %s, as it is another kind of value there than in earlier events.", term, typ.Name)
		if !slices.Contains(t.problems, problem) {
			t.problems = append(t.problems, problem)
		}
	}
	return r
}

// As returns a reading of the same values for a column that another type has set up, or nil if they do not fit it.
func (r *Reading) As(c *table.Column) *Reading {
	isInteger := func(k table.Kind) bool { return k == table.Int || k == table.Uint }
	converted := *r
	switch {
	case r.List != c.List || (r.Unit == table.Nanoseconds) != (c.Unit == table.Nanoseconds) && c.Kind != table.Text:
		return nil
	case r.Kind == c.Kind || isInteger(r.Kind) && isInteger(c.Kind):
	case c.Kind == table.Text:
		converted.numbers = nil
		converted.Cell = func(p int) table.Cell {
			if cell := r.Cell(p); cell.Valid {
				return table.TextCell(plain(r.Kind, cell))
			}
			return table.Cell{}
		}
	case c.Kind == table.Float && isInteger(r.Kind):
		converted.Cell = func(p int) table.Cell {
			if cell := r.Cell(p); cell.Valid {
				return table.FloatCell(cell.Number(r.Kind))
			}
			return table.Cell{}
		}
	default:
		return nil
	}
	return &converted
}
