package gcterm

import (
	"fmt"
	"time"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/gc/explain"
	"github.com/jfrkit/jfrkit/timeline"
)

// Overview draws the verdict on a recording.
func (p *Page) Overview(o *explain.Overview) {
	p.jvms(o.JVMs)
	p.Paragraph("", o.Headline())
	if o.Pauses.Count > 0 {
		p.Gap()
		p.Table(groupTable(o))
	}
	if len(o.Worst) > 0 {
		p.Gap()
		p.Paragraph("", "Longest pauses")
	}
	advised := make(map[string]uint32)
	for _, w := range o.Worst {
		p.Flow("  ", "  ", []string{
			fmt.Sprintf("GC(%d)", w.Collection.GCID), display.Duration(w.Pause.Duration), string(w.Reason),
			display.Printable(pauseTitle(w)), "at " + sinceStart(w.Pause.Start, o.Start),
		})
		p.Paragraph("    ", w.Sentence)
		if first, ok := advised[w.Advice]; ok {
			p.Paragraph("    Next: ", fmt.Sprintf("as for GC(%d).", first))
		} else {
			advised[w.Advice] = w.Collection.GCID
			p.Paragraph("    Next: ", w.Advice)
		}
	}
	if len(o.Worst) > 0 {
		p.Gap()
		p.Paragraph("", fmt.Sprintf("Add --id %d to see the longest in full.", o.Worst[0].Collection.GCID))
	}
	p.notes(o.Notes)
}

func pauseTitle(j explain.Judged) string {
	title := explain.Label(j.Pause)
	// For a remark or a cleanup, the recorded cause says why the marking cycle began, not why it paused.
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
	p.Paragraph("", fmt.Sprintf("%s took %s.", display.Count(t.Pauses, "pause"), display.Duration(t.Paused)))
	if len(t.Phases) > 0 {
		p.Gap()
		p.Table(phaseTree(t))
		p.Gap()
		p.Paragraph("", explain.TreeNote)
		if len(t.Derived) > 0 {
			p.Paragraph(derivedMark, t.DerivedNote())
		}
	}
	if len(t.Steps) > 0 {
		p.Gap()
		p.Table(stepTree(t))
	}
	p.notes(t.Notes)
}
