package group

import (
	"maps"

	"github.com/jfrkit/jfrkit/internal/query/profile"
	"github.com/jfrkit/jfrkit/internal/query/table"
)

// A Result is a finished table.
type Result struct {
	// Columns has one for each term of [Query.By], and then one for each measure. They have no names.
	Columns []table.Column

	// Rows are in the order of their first events.
	Rows [][]table.Cell

	// Rest, if not nil, stands for the smallest groups, of which there were too many to keep apart.
	// Its terms are null, and so are the measures that would tell of only one of them.
	Rest []table.Cell

	Terms  map[string]table.Column // those of the query that the events have or, if there were none, their types
	Choice profile.Choice          // if the query is of a profile
	Notes  []string
}

// Result ends the work on t.
func (t *Table) Result() *Result {
	r := &Result{Terms: t.terms}
	all := t.groups
	if t.picker != nil {
		var sources []*groups
		r.Choice, sources = t.picker.Finish()
		for i, source := range sources {
			if i == 0 {
				all = source
			} else {
				all.absorb(source)
			}
		}
	}
	r.Notes = t.problems
	if t.read {
		maps.DeleteFunc(r.Terms, func(term string, _ table.Column) bool { return !t.used[term] })
	}
	for _, key := range t.keys {
		r.Columns = append(r.Columns, key.Column)
	}
	for i := range t.query.Measures {
		r.Columns = append(r.Columns, t.measureColumn(i))
	}
	r.Rows = make([][]table.Cell, len(all.list))
	for i, g := range all.list {
		r.Rows[i] = t.row(g)
		*g = group{}
	}
	if all.rest != nil {
		r.Rest = t.restRow(all.rest)
	}
	return r
}

func (t *Table) row(g *group) []table.Cell {
	cells := make([]table.Cell, len(t.keys)+len(t.query.Measures))
	for i, key := 0, g.key; key != ""; i++ {
		cells[i], key = cutKey(key)
	}
	for i := range t.query.Measures {
		cells[len(t.keys)+i] = t.measure(g, i)
	}
	return cells
}

func (t *Table) restRow(rest *group) []table.Cell {
	cells := t.row(rest)
	for i, m := range t.query.Measures {
		if m.Stat == First || m.Stat == Last || m.Stat == Growth || m.Stat == Set {
			cells[len(t.keys)+i] = table.Cell{}
		}
	}
	return cells
}

func (t *Table) measure(g *group, i int) table.Cell {
	in := t.inputOf[i]
	return g.summaries[in].cell(t.inputs[in], &t.query.Measures[i])
}

func (t *Table) measureColumn(i int) table.Column {
	return t.inputs[t.inputOf[i]].columnOf(t.query.Measures[i].Stat)
}

// RestNote explains [Result.Rest] to the user.
const RestNote = "There were more than 100,000 groups, or 48 MiB of their text, so the smallest are merged into one. " +
	"Any other can lack events from when it was still among the smallest."

// RestCell returns the cell that names [Result.Rest] in a column.
func RestCell(c *table.Column) table.Cell {
	return table.Cell{Valid: c.Kind == table.Text, Text: "(the rest)"}
}
