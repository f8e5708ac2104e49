package gcterm

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/gc/explain"
	"github.com/jfrkit/jfrkit/timeline"
)

// mostRows limits each list in the view of one pause.
const mostRows = 500

// Collection draws c with each of its pauses: verdict, swimlanes and tables.
// A lane is a thread if byThread is set, and otherwise a worker.
func (p *Page) Collection(c *timeline.Collection, byThread bool) {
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
	p.gap()
	p.paragraph("", explain.Describe(c.JVM))
	p.paragraph("", title)
	switch {
	case len(c.Pauses) == 0:
		p.paragraph("", "It ran for "+display.Duration(c.Duration)+", and no pause of it was recorded.")
	case len(c.Pauses) > 1 || c.Pauses[0].Duration < c.Duration/2:
		p.paragraph("", fmt.Sprintf("It ran for %s, beside the application but for %s.", display.Duration(c.Duration), display.Count(len(c.Pauses), "pause")))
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
		p.gap()
		p.paragraph("", heading+": "+string(v.Reason))
		p.paragraph("  ", v.Sentence)
		p.paragraph("  Next: ", v.Advice)
		p.swimlanes(pause, byThread)
		p.phaseTable(pause)
		p.stepTable(pause)
	}
	p.notes(explain.Notes(c))
}

// decimalsFor returns the decimals with which milliseconds show the parts of a pause.
func decimalsFor(pause *timeline.Pause) int {
	if pause.Duration < 2*time.Millisecond {
		return 3
	}
	return 2
}

func milliseconds(nanos float64, decimals int) string {
	return strconv.FormatFloat(nanos/1e6, 'f', decimals, 64)
}

func (p *Page) phaseTable(pause *timeline.Pause) {
	table := explain.Table(pause)
	if len(table) == 0 {
		return
	}
	rows := [][]string{{"Phase (ms)", "Min", "Avg", "Max", "Diff", "Sum", "Workers", "In the GC log"}}
	for _, r := range table[:min(len(table), mostRows)] {
		name := explain.Title(r.Name, r.Round)
		figure := func(n int64) string { return milliseconds(float64(n), decimalsFor(pause)) }
		average := milliseconds(r.Avg, decimalsFor(pause))
		switch {
		case r.Workers == 0:
			rows = append(rows, []string{name})
			continue
		case r.Derived:
			name = derivedMark + name
		case r.IsCount:
			figure = func(n int64) string { return strconv.FormatInt(n, 10) }
			average = strconv.FormatFloat(r.Avg, 'f', 1, 64)
		}
		rows = append(rows, []string{
			indent(r.Depth, name), figure(r.Min), average, figure(r.Max), figure(r.Diff), figure(r.Sum), strconv.Itoa(r.Workers), r.LogTitle,
		})
	}
	if !slices.ContainsFunc(table, func(r explain.Row) bool { return r.LogTitle != "" }) {
		rows[0] = rows[0][:7]
	}
	p.gap()
	p.table("lrrrrrrl", rows, 7, 4, 1, 2)
	p.omitted(len(table)-mostRows, "row")
	if slices.ContainsFunc(table, func(r explain.Row) bool { return r.Derived }) {
		p.gap()
		p.paragraph(derivedMark, explain.DerivedNote)
	}
}

func (p *Page) stepTable(pause *timeline.Pause) {
	if len(pause.Levels) == 0 {
		return
	}
	rows := [][]string{{"Step (ms)", "Start", "Time"}}
	for _, s := range pause.Levels[:min(len(pause.Levels), mostRows)] {
		rows = append(rows, []string{
			indent(s.Depth, s.Name), milliseconds(float64(s.Offset), decimalsFor(pause)), milliseconds(float64(s.Duration), decimalsFor(pause)),
		})
	}
	p.gap()
	p.table("lrr", rows)
	p.omitted(len(pause.Levels)-mostRows, "step")
}

func (p *Page) omitted(n int, noun string) {
	if n > 0 {
		p.paragraph("", "and "+display.Count(n, "more "+noun)+"; --json has them all")
	}
}
