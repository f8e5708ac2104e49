package gcterm

import "github.com/jfrkit/jfrkit/internal/gc/diff"

// Comparison draws the verdict on two sides, and the tables behind it.
func (p *Page) Comparison(r *diff.Report) {
	p.Paragraph("Base: ", r.Base.Describe())
	p.Paragraph("New:  ", r.New.Describe())
	p.Gap()
	p.Paragraph("", r.Headline())
	for _, finding := range r.Findings() {
		p.Paragraph("  ", finding)
	}
	tables := r.Tables()
	for _, t := range tables {
		p.Gap()
		p.Table(&t.Table)
		for _, footnote := range t.Footnotes {
			p.Paragraph("", footnote)
		}
	}
	if len(tables) > 0 {
		p.Gap()
		p.Paragraph("", r.Legend())
	}
	p.notes(r.Notes())
}
