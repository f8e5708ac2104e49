package gcterm

import (
	"fmt"
	"slices"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/gc/explain"
	"github.com/jfrkit/jfrkit/timeline"
)

// mostRows limits each list in the view of one pause.
const mostRows = 500

// Collection draws c with each of its pauses: verdict, swimlanes and tables.
// The stops are those that they lie in. A lane is a thread if byThread is set, and otherwise a worker.
func (p *Page) Collection(c *timeline.Collection, stops []*timeline.Stop, byThread bool) {
	start := c.JVM.FileStart
	title := fmt.Sprintf("GC(%d) %s", c.GCID, c.Name)
	if c.Name == "" && c.JVM.Collector != "" {
		title += "(its end was not recorded)"
	}
	if c.Cause != "" {
		title += " (" + c.Cause + ")"
	}
	title += " at " + sinceStart(c.Start, start)
	if heap := explain.Heap(c); heap != "" {
		title += ", heap from " + heap
	}
	p.Gap()
	p.Paragraph("", explain.Describe(c.JVM))
	p.Paragraph("", title)
	switch {
	case len(c.Pauses) == 0:
		p.Paragraph("", "It ran for "+display.Duration(c.Duration)+", and no pause of it was recorded.")
	case len(c.Pauses) > 1 || c.Pauses[0].Duration < c.Duration/2:
		p.Paragraph("", fmt.Sprintf("It ran for %s, beside the application but for %s.", display.Duration(c.Duration), display.Count(len(c.Pauses), "pause")))
	}
	for i := range c.Pauses {
		pause := &c.Pauses[i]
		v := explain.Judge(c, pause)
		heading := explain.Label(pause) + ", " + display.Duration(pause.Duration)
		if pause.Inferred {
			heading += " (inferred)"
		}
		if sinceStart(pause.Start, start) != sinceStart(c.Start, start) {
			heading += " at " + sinceStart(pause.Start, start)
		}
		p.Gap()
		p.Paragraph("", heading+": "+string(v.Reason))
		p.Paragraph("  ", v.Sentence)
		p.Paragraph("  Next: ", v.Advice)
		if sentence, advice := explain.StopAround(pause, stops); sentence != "" {
			p.Paragraph("  ", sentence)
			if advice != "" {
				p.Paragraph("  Next: ", advice)
			}
		}
		p.swimlanes(pause, byThread)
		p.phases(pause)
		p.steps(pause)
	}
	p.notes(explain.Notes(c))
}

func (p *Page) phases(pause *timeline.Pause) {
	rows := explain.Table(pause)
	if len(rows) == 0 {
		return
	}
	p.Gap()
	p.Table(phaseTable(pause, rows))
	p.omitted(len(rows)-mostRows, "row")
	if slices.ContainsFunc(rows, func(r explain.Row) bool { return r.Derived }) {
		p.Gap()
		p.Paragraph(derivedMark, explain.DerivedNote(rows))
	}
}

func (p *Page) steps(pause *timeline.Pause) {
	if len(pause.Levels) == 0 {
		return
	}
	p.Gap()
	p.Table(stepTable(pause))
	p.omitted(len(pause.Levels)-mostRows, "step")
}

func (p *Page) omitted(n int, noun string) {
	if n > 0 {
		p.Paragraph("", "and "+display.Count(n, "more "+noun)+"; --json has them all")
	}
}
