package view

import (
	"cmp"
	"slices"
	"strings"

	"github.com/jfrkit/jfrkit/internal/query/group"
	"github.com/jfrkit/jfrkit/internal/query/table"
)

// A draft is the rows of a run with a cell for each of its columns, hidden ones too.
type draft struct {
	*run
	described []table.Column
	rows      [][]table.Cell
	rest      []table.Cell // see [group.Result.Rest]
}

// sheet ends the run.
func (r *run) sheet() *table.Sheet {
	result := r.tables[0].Result()
	var notes []string
	if len(result.Rows) == 0 && r.or != nil {
		if result = r.tables[1].Result(); slices.Contains(result.Choice.Modern, r.types()[0]) {
			notes = append(notes, "These objects were allocated between --from and --to.")
		} else if len(result.Rows) > 0 {
			notes = append(notes, "From "+strings.Join(result.Choice.Events, " and ")+", as there is no "+r.types()[0]+" event.")
		}
	}
	d := r.draft(result)
	d.dropRows()
	d.computeShares()
	d.sort()
	if limit := r.rowLimit(); limit > 0 && (len(d.rows) > limit || d.rest != nil) {
		notes = append(notes, limitNote(min(limit, len(d.rows))))
		d.rows = d.rows[:min(limit, len(d.rows))]
	} else if d.rest != nil {
		d.rows = append(d.rows, d.rest)
	}
	if d.rest != nil && !r.showsLargestEvents() {
		notes = append(notes, group.RestNote)
	}
	s := d.shown()
	s.Notes = slices.Concat(notes, result.Notes, r.remarks(result, len(s.Rows)), r.otherLocks())
	return s
}

func (r *run) draft(result *group.Result) *draft {
	d := &draft{run: r, described: make([]table.Column, len(r.all))}
	for i, c := range r.all {
		d.described[i] = table.Column{Kind: table.Int, Unit: table.Nanoseconds}
		if c.derive == nil {
			d.described[i] = result.Columns[r.cellOf[i]]
		}
		d.described[i].Name, d.described[i].Lines, d.described[i].KeepEnd = c.heading, c.lines, c.keepEnd
	}
	arrange := func(cells []table.Cell) []table.Cell {
		row := make([]table.Cell, len(r.all))
		for i, c := range r.all {
			if c.derive == nil {
				row[i] = cells[r.cellOf[i]]
			} else {
				row[i] = c.derive(func(heading string) table.Cell { return cells[r.cellOf[r.index(heading)]] })
			}
			if !row[i].Valid && c.ifNull != "" {
				row[i].Text = c.ifNull
			}
		}
		return row
	}
	d.rows = result.Rows
	for i, cells := range d.rows {
		d.rows[i] = arrange(cells)
	}
	if result.Rest != nil {
		d.rest = arrange(result.Rest)
		first := slices.IndexFunc(r.all, func(c column) bool { return !c.isHidden })
		d.rest[first] = group.RestCell(&d.described[first])
	}
	return d
}

// dropRows leaves out the rows that lack a needed cell, and those that are older than the JVM's latest batch.
func (d *draft) dropRows() {
	for i, c := range d.all {
		if c.isNeeded {
			d.rows = slices.DeleteFunc(d.rows, func(row []table.Cell) bool { return row[i].Bits == 0 })
		}
	}
	if !d.has(latest) || !d.known.HasEvents(d.types()...) {
		return // the events of a profile that stand in are of one moment already
	}
	jvm, at := d.index(jvmHeading), d.index(latestHeading)
	newest := make(map[table.Cell]int64)
	for _, row := range d.rows {
		newest[row[jvm]] = max(newest[row[jvm]], int64(row[at].Bits))
	}
	d.rows = slices.DeleteFunc(d.rows, func(row []table.Cell) bool { return int64(row[at].Bits) < newest[row[jvm]] })
}

// computeShares turns figures into shares of their sum, which is that of their JVM if the view keeps those apart.
func (d *draft) computeShares() {
	rows := d.rows
	if d.rest != nil {
		rows = append(slices.Clip(rows), d.rest)
	}
	jvm := func(row []table.Cell) uint64 {
		if d.has(eachJVM) {
			return row[0].Bits
		}
		return 0
	}
	for i, c := range d.all {
		if !c.isShare {
			continue
		}
		totals, column := make(map[uint64]float64), &d.described[i]
		for _, row := range rows {
			totals[jvm(row)] += row[i].Number(column.Kind)
		}
		for _, row := range rows {
			if total := totals[jvm(row)]; row[i].Valid && total > 0 {
				row[i] = table.FloatCell(row[i].Number(column.Kind) / total)
			} else {
				row[i] = table.Cell{}
			}
		}
		column.Kind, column.Unit = table.Float, table.Fraction
	}
}

// sort orders the rows as the view says, within each JVM. Rows that are equal in that stay in the order of their first events.
func (d *draft) sort() {
	order := strings.FieldsFunc(d.order, func(r rune) bool { return r == ',' })
	if d.has(eachJVM) {
		order = slices.Insert(order, 0, jvmHeading)
	}
	places, signs := make([]int, len(order)), make([]int, len(order))
	for n, heading := range order {
		heading, descending := strings.CutPrefix(heading, "-")
		if places[n], signs[n] = d.index(heading), 1; descending {
			signs[n] = -1
		}
	}
	slices.SortStableFunc(d.rows, func(a, b []table.Cell) (result int) {
		for n, i := range places {
			result = cmp.Or(result, signs[n]*table.Compare(d.described[i].Kind, a[i], b[i]))
		}
		return result
	})
}

// shown returns the columns that are not hidden. If the rows are of several JVMs, a first one says of which.
func (d *draft) shown() *table.Sheet {
	s := &table.Sheet{Name: d.Name, Title: d.Name + ": " + d.Title, Upright: d.has(upright)}
	severalJVMs := d.has(eachJVM) && slices.ContainsFunc(d.rows, func(row []table.Cell) bool { return row[0].Valid && row[0] != d.rows[0][0] })
	var places []int
	for i, c := range d.all {
		if !c.isHidden || i == 0 && severalJVMs {
			places, s.Columns = append(places, i), append(s.Columns, d.described[i])
		}
	}
	cells := make([]table.Cell, len(places))
	for n, row := range d.rows {
		if severalJVMs {
			row[0].Bits++ // people count from 1
		}
		for k, i := range places {
			cells[k] = row[i]
		}
		s.Add(cells...)
		d.rows[n] = nil
	}
	return s
}
