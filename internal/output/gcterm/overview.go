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
	if o.StopsDiffer() {
		p.stops(o)
	}
	p.stalls(o)
	if o.Pauses.Count > 0 {
		p.Gap()
		p.Table(groupTable(o))
	}
	p.heaps(o)
	p.longestPauses(o)
	if o.StopsMatter() && !o.StopsDiffer() {
		p.stops(o)
	}
	p.notes(o.Notes)
}

func (p *Page) longestPauses(o *explain.Overview) {
	if len(o.Worst) == 0 {
		return
	}
	entries := make([]entry, len(o.Worst))
	for i, w := range o.Worst {
		name := fmt.Sprintf("GC(%d)", w.Collection.GCID)
		entries[i] = entry{name, []string{name, display.Duration(w.Pause.Duration), string(w.Reason), pauseTitle(w)}, w.Pause.Start, w.Sentence, w.Advice}
	}
	p.entries("Longest pauses", entries, o.Start)
	p.Gap()
	p.Paragraph("", fmt.Sprintf("Add --id %d to see the longest in full.", o.Worst[0].Collection.GCID))
}

func (p *Page) stops(o *explain.Overview) {
	p.Gap()
	p.Table(breakdown("Stops", o.Stops.Spread, o.Stops.Kinds))
	entries := make([]entry, len(o.Stops.Worst))
	for i, s := range o.Stops.Worst {
		sentence, advice := explain.JudgeStop(s)
		heading := []string{display.Duration(s.Duration), string(s.Kind), explain.StopPurpose(s)}
		entries[i] = entry{"the stop at " + sinceStart(s.Start, o.Start), heading, s.Start, sentence, advice}
	}
	p.entries("Longest stops", entries, o.Start)
}

func (p *Page) stalls(o *explain.Overview) {
	if o.Stalls.Count == 0 {
		return
	}
	p.Gap()
	p.Table(breakdown("Allocation stalls, by site", o.Stalls.Spread, o.Stalls.Sites))
	entries := make([]entry, len(o.Stalls.Worst))
	for i, s := range o.Stalls.Worst {
		entries[i] = entry{heading: []string{display.Duration(s.Duration), "allocation stall"}, start: s.Start, sentence: explain.DescribeStall(s)}
		if i == len(entries)-1 {
			entries[i].advice = o.Stalls.Advice
		}
	}
	p.entries("Longest stalls", entries, o.Start)
}

func (p *Page) heaps(o *explain.Overview) {
	const mostHeaps = 4
	for i := range o.Heaps[:min(len(o.Heaps), mostHeaps)] {
		for j, figure := range explain.HeapFigures(&o.Heaps[i]) {
			if j == 0 {
				p.Gap()
				p.Paragraph("", heapTitle(o, i))
			}
			p.Paragraph(fmt.Sprintf("  %-12s", figure.Name), figure.Text)
		}
	}
	p.omitted(len(o.Heaps)-mostHeaps, "heap")
}

func heapTitle(o *explain.Overview, i int) string {
	if len(o.Heaps) == 1 {
		return "Heap"
	}
	return fmt.Sprintf("Heap of recording %d (%s)", i+1, explain.Describe(o.Heaps[i].JVM))
}

// An entry is one of the longest pauses, stops or stalls.
type entry struct {
	name             string // by which a later one refers to it
	heading          []string
	start            time.Time
	sentence, advice string
}

// entries draws a list, in which no advice is spelled out twice.
func (p *Page) entries(title string, entries []entry, origin time.Time) {
	if len(entries) > 0 {
		p.Gap()
		p.Paragraph("", title)
	}
	advised := make(map[string]string)
	for _, e := range entries {
		var heading []string
		for _, item := range e.heading {
			if item != "" {
				heading = append(heading, display.Printable(item))
			}
		}
		p.Flow("  ", "  ", append(heading, "at "+sinceStart(e.start, origin)))
		p.Paragraph("    ", e.sentence)
		if first, ok := advised[e.advice]; ok {
			p.Paragraph("    Next: ", "as for "+first+".")
		} else if e.advice != "" {
			advised[e.advice] = e.name
			p.Paragraph("    Next: ", e.advice)
		}
	}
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
