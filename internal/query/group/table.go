package group

import (
	"slices"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/pass"
	"github.com/jfrkit/jfrkit/internal/query/profile"
	"github.com/jfrkit/jfrkit/internal/query/table"
	"github.com/jfrkit/jfrkit/internal/query/value"
)

// A Table is the answer to a query, as it builds up.
type Table struct {
	// Unless, if not nil, is a table with better events. Once that has some, this one reads no more.
	Unless *Table

	query      Query
	keys       []column
	inputs     []*input
	inputOf    []int // by measure
	mostGroups int

	groups *groups                  // of a query of event types
	picker *profile.Picker[*groups] // of one of a profile
	read   bool                     // some events, even if none was selected
	events int64                    // that were selected
	place  place                    // of the chunk that is being read

	bound    map[string]bool         // the names of the types that the terms have been looked for in
	terms    map[string]table.Column // those that were found
	used     map[string]bool         // in types whose events were read
	problems []string
}

// A column describes the cells of a term. The first event type that has the term decides.
type column struct {
	table.Column
	decided bool
}

// New returns an empty table for q.
func New(q Query) *Table {
	t := &Table{
		query: q, keys: make([]column, len(q.By)), mostGroups: MostGroups,
		bound: make(map[string]bool), terms: make(map[string]table.Column), used: make(map[string]bool),
	}
	for i := range t.keys {
		t.keys[i].Kind = table.Text // until a type has the term
	}
	for _, m := range q.Measures {
		i := slices.IndexFunc(t.inputs, func(in *input) bool { return in.Input == m.Input })
		if i < 0 {
			i = len(t.inputs)
			t.inputs = append(t.inputs, &input{Input: m.Input, column: column{Column: table.Column{Kind: table.Int}}})
		}
		t.inputs[i].need(m.Stat)
		t.inputOf = append(t.inputOf, i)
	}
	t.groups = newGroups(t)
	if q.Profile != nil {
		o := profile.Options{Kind: q.Profile, Types: q.Types, Window: q.Window}
		t.picker = profile.NewPicker(o, func() *groups { return newGroups(t) })
	}
	return t
}

// KeepLargest has the table hold only as many groups as it needs to know the n largest.
// That is exact for a query of each event, whose groups never grow.
func (t *Table) KeepLargest(n int) { t.mostGroups = min(max(2*n, 1024), MostGroups) }

// Consumer returns what fills the tables from one recording. Chunks are loaded and
// indexed side by side, and then read in order, so that no table needs a copy for each.
func Consumer(tables ...*Table) pass.Consumer {
	const width = 4 // more could not keep ahead of the one that is being read
	jvms := census{known: make(map[int]member)}
	return pass.Consumer{Width: width, History: true, Read: func(c *pass.Chunk) (pass.Merge, error) {
		c.IndexPools()
		return func() error { return read(c, jvms.place(&c.History), tables) }, nil
	}}
}

// Add fills the tables from one chunk, for a caller that keeps tables for each JVM. The chunk needs its [pass.History].
func Add(c *pass.Chunk, tables ...*Table) error { return read(c, place{}, tables) }

func read(c *pass.Chunk, at place, tables []*Table) (err error) {
	r := value.NewReader(c.Chunk)
	c.Walk(func(w *pass.Chunk) {
		for _, t := range tables {
			t.place = at
			t.ask(w, r, &err)
		}
	})
	for _, t := range tables {
		if err == nil && t.picker != nil && !t.superseded() {
			err = t.picker.Add(c)
		}
	}
	return err
}

func (t *Table) superseded() bool { return t.Unless != nil && t.Unless.events > 0 }

// ask asks for the events of a query of event types. It also looks for the terms in types that have
// no events, so that a wrong name can be told from an empty answer. The first error is stored in *failure.
func (t *Table) ask(c *pass.Chunk, r *value.Reader, failure *error) {
	s := t.scope(r)
	var ofProfile []string
	if t.query.Profile != nil {
		ofProfile = t.query.Profile.Types()
	}
	for i, typ := range c.Meta.Types {
		wanted := c.Counts[i].Records > 0 && t.picker == nil && !t.superseded()
		if *failure != nil || !wanted && t.bound[typ.Name] || ofProfile != nil && !slices.Contains(ofProfile, typ.Modern) || !t.query.Types.Match(c.Meta, typ) {
			continue
		}
		s.probing = !wanted
		a, err := t.bind(s, typ, t.groups)
		if *failure = err; err == nil && wanted {
			c.On(typ, func(bodies []int) {
				if *failure != nil {
					return
				}
				a.add(bodies)
				if err := r.Expansion.Err(); err != nil {
					*failure = c.EventError(wire.Event{Type: typ, Start: bodies[0]}, err)
				}
			})
		}
	}
}
