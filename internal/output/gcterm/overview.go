package gcterm

import (
	"fmt"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/gc/explain"
	"github.com/jfrkit/jfrkit/timeline"
)

// Overview draws the verdict on a recording.
func (p *Page) Overview(o *explain.Overview) {
	p.jvms(o.JVMs)
	p.paragraph("", o.Headline())
	if o.Pauses.Count > 0 {
		rows := [][]string{{"Pauses", "Count", "Total", "Share", "Median", "P90", "P99", "Max"}}
		if len(o.Kinds) > 1 {
			rows = append(rows, groupRow(explain.Group{Name: "all", Spread: o.Pauses, Share: 1}))
		}
		for _, g := range o.Kinds {
			rows = append(rows, groupRow(g))
		}
		rows = append(rows, []string{"By diagnosis"})
		for _, g := range o.Reasons {
			rows = append(rows, groupRow(g))
		}
		p.gap()
		p.table("lrrrrrrr", rows, 5, 6, 3, 2)
	}
	if len(o.Worst) > 0 {
		p.gap()
		p.paragraph("", "Longest pauses")
	}
	advised := make(map[string]uint32)
	for _, w := range o.Worst {
		p.flow("  ", "  ", []string{
			fmt.Sprintf("GC(%d)", w.Collection.GCID), display.Duration(w.Pause.Duration), string(w.Reason),
			display.Printable(pauseTitle(w)), "at " + sinceStart(w.Pause.Start, o.Start),
		})
		p.paragraph("    ", w.Sentence)
		if first, ok := advised[w.Advice]; ok {
			p.paragraph("    Next: ", fmt.Sprintf("as for GC(%d).", first))
		} else {
			advised[w.Advice] = w.Collection.GCID
			p.paragraph("    Next: ", w.Advice)
		}
	}
	if len(o.Worst) > 0 {
		p.gap()
		p.paragraph("", fmt.Sprintf("Add --id %d to see the longest in full.", o.Worst[0].Collection.GCID))
	}
	p.notes(o.Notes)
}

func groupRow(g explain.Group) []string {
	return []string{
		indent(1, g.Name), humanize.Comma(int64(g.Count)), display.Duration(g.Total), explain.Percent(g.Share),
		display.Duration(g.Median), display.Duration(g.P90), display.Duration(g.P99), display.Duration(g.Max),
	}
}

func pauseTitle(j explain.Judged) string {
	title := explain.Label(j.Pause)
	// The cause of a marking cycle is not that of its pauses.
	if cause := j.Collection.Cause; cause != "" && j.Pause.Kind != timeline.Remark && j.Pause.Kind != timeline.Cleanup {
		title += " (" + cause + ")"
	}
	return title
}

// sinceStart formats a time in the form that --from and --to take.
func sinceStart(t, start time.Time) string {
	return t.Sub(start).Truncate(time.Millisecond).String()
}

// Tree draws where the time of all pauses went.
func (p *Page) Tree(t *explain.Tree) {
	p.jvms(t.JVMs)
	p.paragraph("", fmt.Sprintf("%s took %s.", display.Count(t.Pauses, "pause"), display.Duration(t.Paused)))
	if len(t.Phases) > 0 {
		rows := [][]string{{"Workers' phases", "Pauses", "Total", "Share", "Median", "P90", "P99", "Max", "Imbalance"}}
		for _, b := range t.Phases {
			rows = append(rows, branchRow(b))
		}
		rows = append(rows, []string{"All phases", "", display.Duration(t.WorkerTime), "100%"})
		for _, b := range t.Derived {
			row := branchRow(b)
			if row[0] = derivedMark + row[0]; b.InNoPhase() {
				row[0], row[3] = row[0]+" (in no phase)", "-"
			}
			rows = append(rows, row)
		}
		p.gap()
		p.table("lrrrrrrrr", rows, 6, 5, 1, 7, 4)
		p.gap()
		p.paragraph("", explain.TreeNote)
		if len(t.Derived) > 0 {
			p.paragraph(derivedMark, explain.DerivedNote)
		}
	}
	if len(t.Steps) > 0 {
		rows := [][]string{{"Pauses' steps, in wall time", "Pauses", "Total", "Share", "Median", "P90", "P99", "Max"}}
		for _, b := range t.Steps {
			rows = append(rows, branchRow(b)[:len(rows[0])])
		}
		p.gap()
		p.table("lrrrrrrr", rows, 6, 5, 1, 7)
	}
	p.notes(t.Notes)
}

const derivedMark = "= "

func branchRow(b explain.Branch) []string {
	imbalance := "-"
	if b.Imbalance > 0 {
		imbalance = fmt.Sprintf("%.1f", b.Imbalance)
	}
	return []string{
		indent(b.Depth, explain.Title(b.Name, b.Round)), humanize.Comma(int64(b.Count)), display.Duration(b.Total), explain.Percent(b.Share),
		display.Duration(b.Median), display.Duration(b.P90), display.Duration(b.P99), display.Duration(b.Max), imbalance,
	}
}
