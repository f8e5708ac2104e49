package gcterm

import (
	"slices"
	"time"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/gc/explain"
	"github.com/jfrkit/jfrkit/internal/query/stats"
	"github.com/jfrkit/jfrkit/internal/query/table"
	"github.com/jfrkit/jfrkit/timeline"
)

// derivedMark starts the name of a row that is worked out from other rows, and the note on such rows.
const derivedMark = "= "

var (
	wholeNumber = table.Format{Notation: table.Decimal}
	oneDecimal  = table.Format{Notation: table.Decimal, Decimals: 1}

	notApplicable = table.Cell{}.ShownAs("-")
)

// The indexes of the columns that [spreadTable] makes.
const (
	nameColumn = iota
	countColumn
	totalColumn
	shareColumn
	medianColumn
	p90Column
	p99Column
	maxColumn
)

// spreadTable returns an empty table for rows of [spreadCells].
// A narrow terminal leaves out the spare columns, in that order.
func spreadTable(name, count string, spare ...int) *table.Table {
	duration := func(name string) table.Column {
		return table.Column{Name: name, Kind: table.Int, Unit: table.Nanoseconds}
	}
	columns := []table.Column{
		nameColumn:   {Name: name, Kind: table.Text},
		countColumn:  {Name: count, Kind: table.Int},
		totalColumn:  duration("Total"),
		shareColumn:  {Name: "Share", Kind: table.Float, Unit: table.Fraction, Format: table.Format{Notation: table.Share}},
		medianColumn: duration("Median"),
		p90Column:    duration("P90"),
		p99Column:    duration("P99"),
		maxColumn:    duration("Max"),
	}
	for i, column := range spare {
		columns[column].DropOrder = uint8(i + 1)
	}
	return &table.Table{Columns: columns}
}

func spreadCells(name string, s stats.Spread, share float64) []table.Cell {
	return []table.Cell{
		table.TextCell(name), table.IntCell(s.Count), table.IntCell(s.Total), table.FloatCell(share),
		table.IntCell(s.Median), table.IntCell(s.P90), table.IntCell(s.P99), table.IntCell(s.Max),
	}
}

// breakdown has a row for each group, after one for them all if there are several.
func breakdown(name string, all stats.Spread, groups []explain.Group) *table.Table {
	t := spreadTable(name, "Count", p90Column, p99Column, shareColumn, totalColumn)
	if len(groups) > 1 {
		t.AddNested(1, spreadCells("all", all, 1)...)
	}
	for _, g := range groups {
		t.AddNested(1, spreadCells(g.Name, g.Spread, g.Share)...)
	}
	return t
}

// groupTable has the pauses of a recording by kind, and then by diagnosis.
func groupTable(o *explain.Overview) *table.Table {
	t := breakdown("Pauses", o.Pauses, o.Kinds)
	t.Add(table.TextCell("By diagnosis"))
	for _, g := range o.Reasons {
		t.AddNested(1, spreadCells(g.Name, g.Spread, g.Share)...)
	}
	return t
}

// phaseTree has the workers' phases over all pauses.
func phaseTree(tree *explain.Tree, phases []explain.Branch, folded explain.Branch) *table.Table {
	t := spreadTable("Workers' phases", "Pauses", p99Column, p90Column, countColumn, maxColumn, medianColumn)
	t.Columns = append(t.Columns, table.Column{Name: "Imbalance", Kind: table.Float, Format: oneDecimal})
	for _, b := range phases {
		t.AddNested(b.Depth, append(branchCells(b), imbalanceCell(b))...)
	}
	addFolded(t, folded)
	t.Add(table.TextCell("All phases"), table.Cell{}, table.IntCell(tree.WorkerTime), table.FloatCell(1))
	for _, b := range tree.Derived {
		cells := append(branchCells(b), imbalanceCell(b))
		cells[nameColumn].Text = derivedMark + cells[nameColumn].Text
		if b.InNoPhase() {
			cells[nameColumn].Text += " (in no phase)"
			cells[shareColumn] = notApplicable
		}
		t.Add(cells...)
	}
	return t
}

// stepTree has the steps over all pauses.
func stepTree(steps []explain.Branch, folded explain.Branch) *table.Table {
	t := spreadTable("Pauses' steps, in wall time", "Pauses", p99Column, p90Column, countColumn, maxColumn)
	for _, b := range steps {
		t.AddNested(b.Depth, branchCells(b)...)
	}
	addFolded(t, folded)
	return t
}

// addFolded adds the row that stands for the small outermost ones, if there are any.
func addFolded(t *table.Table, folded explain.Branch) {
	if folded.Count > 0 {
		t.Add(table.TextCell("("+display.Count(folded.Count, "other")+")"), table.Cell{}, table.IntCell(folded.Total), table.FloatCell(folded.Share))
	}
}

func branchCells(b explain.Branch) []table.Cell {
	return spreadCells(explain.Title(b.Name, b.Round), b.Spread, b.Share)
}

func imbalanceCell(b explain.Branch) table.Cell {
	if b.Imbalance > 0 {
		return table.FloatCell(b.Imbalance)
	}
	return notApplicable
}

// phaseTable has the first [mostRows] of the phases and work items of one pause.
// Its columns have no unit, since a phase has nanoseconds where a work item has counts.
func phaseTable(pause *timeline.Pause, rows []explain.Row) *table.Table {
	logTitles := table.Column{Kind: table.Text, DropOrder: 1}
	if slices.ContainsFunc(rows, func(r explain.Row) bool { return r.LogTitle != "" }) {
		logTitles.Name = "In the GC log"
	}
	ms := millisecondsFor(pause)
	t := &table.Table{Columns: []table.Column{
		{Name: "Phase (ms)", Kind: table.Text},
		{Name: "Min", Kind: table.Int, Format: ms, DropOrder: 3},
		{Name: "Avg", Kind: table.Float, Format: ms, DropOrder: 4},
		{Name: "Max", Kind: table.Int, Format: ms},
		{Name: "Diff", Kind: table.Int, Format: ms, DropOrder: 2},
		{Name: "Sum", Kind: table.Int, Format: ms},
		{Name: "Workers", Kind: table.Int, Format: wholeNumber},
		logTitles,
	}}
	asCounts := []table.Format{{}, wholeNumber, oneDecimal, wholeNumber, wholeNumber, wholeNumber, wholeNumber, {}}
	for _, r := range rows[:min(len(rows), mostRows)] {
		name := explain.Title(r.Name, r.Round)
		var formats []table.Format
		switch {
		case r.Workers == 0:
			t.Add(table.TextCell(name))
			continue
		case r.Derived:
			name = derivedMark + name
		case r.IsCount:
			formats = asCounts
		}
		t.Rows = append(t.Rows, table.Row{Depth: r.Depth, Formats: formats, Cells: []table.Cell{
			table.TextCell(name), table.IntCell(r.Min), table.FloatCell(r.Avg), table.IntCell(r.Max),
			table.IntCell(r.Diff), table.IntCell(r.Sum), table.IntCell(r.Workers), table.TextCell(r.LogTitle),
		}})
	}
	return t
}

// stepTable has the first [mostRows] of the steps of one pause.
func stepTable(pause *timeline.Pause) *table.Table {
	ms := millisecondsFor(pause)
	t := &table.Table{Columns: []table.Column{
		{Name: "Step (ms)", Kind: table.Text},
		{Name: "Start", Kind: table.Int, Unit: table.Nanoseconds, Format: ms},
		{Name: "Time", Kind: table.Int, Unit: table.Nanoseconds, Format: ms},
	}}
	for _, s := range pause.Levels[:min(len(pause.Levels), mostRows)] {
		t.AddNested(s.Depth, table.TextCell(s.Name), table.IntCell(s.Offset), table.IntCell(s.Duration))
	}
	return t
}

// millisecondsFor returns a format with enough decimals to tell the parts of a pause apart.
func millisecondsFor(pause *timeline.Pause) table.Format {
	if pause.Duration < 2*time.Millisecond {
		return table.Format{Notation: table.Milliseconds, Decimals: 3}
	}
	return table.Format{Notation: table.Milliseconds, Decimals: 2}
}
