package gcterm

import (
	"slices"

	"github.com/jfrkit/jfrkit/internal/gc/diff"
)

// Comparison draws the verdict on two sides, and the tables behind it.
func (p *Page) Comparison(r *diff.Report) {
	p.paragraph("Base: ", r.Base.Describe())
	p.paragraph("New:  ", r.New.Describe())
	p.gap()
	p.paragraph("", r.Headline())
	for _, finding := range r.Findings() {
		p.paragraph("  ", finding)
	}
	for _, t := range r.Tables() {
		rows := [][]string{t.Head}
		for _, row := range t.Rows {
			rows = append(rows, slices.Concat([]string{indent(row.Depth, row.Cells[0])}, row.Cells[1:]))
		}
		p.gap()
		const detail, interval = 5, 4
		p.table(diff.Align, rows, detail, interval)
		for _, footnote := range t.Footnotes {
			p.paragraph("", footnote)
		}
	}
	if len(r.Kinds) > 0 {
		p.gap()
		p.paragraph("", r.Legend())
	}
	p.notes(r.Notes())
}
