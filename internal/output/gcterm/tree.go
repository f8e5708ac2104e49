package gcterm

import (
	"math"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/base/saturate"
	"github.com/jfrkit/jfrkit/internal/gc/explain"
)

// Tree draws where the time of all pauses went. Unless all is set, it folds the small rows.
func (p *Page) Tree(t *explain.Tree, all bool) {
	p.jvms(t.JVMs)
	p.Paragraph("", t.Headline())
	phases, steps := t.Phases, t.Steps
	var otherPhases, otherSteps explain.Branch
	if !all {
		phases, otherPhases = fold(phases)
		steps, otherSteps = fold(steps)
	}
	if len(t.Phases) > 0 {
		p.Gap()
		p.Table(phaseTree(t, phases, otherPhases))
		p.Gap()
		p.Paragraph("", explain.TreeNote)
		if len(t.Derived) > 0 {
			p.Paragraph(derivedMark, t.DerivedNote())
		}
	}
	if len(t.Steps) > 0 {
		p.Gap()
		p.Table(stepTree(steps, otherSteps))
	}
	if folded := len(t.Phases) + len(t.Steps) - len(phases) - len(steps); folded > 0 {
		p.Gap()
		p.Paragraph("", "Add --all to see "+display.Count(folded, "more row")+" under 1%.")
	}
	p.notes(t.Notes)
}

// smallShare is the share under which a row is folded.
const smallShare = 0.01

// fold returns the rows that are not small. A small row's time is still part of its parent's. The outermost
// small rows have no parent, so they are summed in the other result, whose Count is their number.
func fold(rows []explain.Branch) (large []explain.Branch, rest explain.Branch) {
	hiddenBelow := math.MaxInt // the depth of the small row that the next ones may be nested in
	for _, b := range rows {
		switch {
		case b.Depth > hiddenBelow:
		case b.Share >= smallShare:
			large, hiddenBelow = append(large, b), math.MaxInt
		default:
			if hiddenBelow = b.Depth; b.Depth == 0 {
				rest.Count, rest.Total, rest.Share = rest.Count+1, saturate.Add(rest.Total, b.Total), rest.Share+b.Share
			}
		}
	}
	return large, rest
}
