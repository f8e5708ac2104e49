package g1

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/jfrkit/jfrkit/gcphase/internal/heap"
	"github.com/jfrkit/jfrkit/gcphase/internal/record"
	"github.com/jfrkit/jfrkit/timeline"
)

// titleWidth is what HotSpot pads the title of a line of statistics to.
const titleWidth = 30

func youngTitle(kind timeline.Kind) string {
	return "Pause Young (" + pauseTypes[kind] + ") (" + evacuationCause + ")"
}

func (c *collector) logYoungStart(gc *record.Collection, kind timeline.Kind) {
	if c.Log != nil {
		gc.Logf(record.Info, "gc,start", "%s", youngTitle(kind))
		gc.Logf(record.Info, "gc,task", "Using %d workers of %d for evacuation", len(c.workers), len(c.workers))
	}
}

func (c *collector) logYoungEnd(gc *record.Collection, before, after heap.Usage) {
	if c.Log == nil {
		return
	}
	title := youngTitle(c.kind)
	if c.failed() {
		if title += c.jdk.failureSuffix; c.jdk.failureSuffix == "" {
			gc.Logf(record.Info, "gc", "To-space exhausted")
		}
	}
	other := &stage{title: "Other", level: record.Info, ran: true, took: gc.Account.Pauses[0].Duration}
	for _, s := range c.jdk.stages {
		if s.ran {
			other.took -= s.took
		}
	}
	c.logStages(gc, c.jdk.stages, "  ")
	c.logStages(gc, []*stage{other}, "  ")
	c.logEnd(gc, title, before, after)
}

func (c *collector) logEnd(gc *record.Collection, title string, before, after heap.Usage) {
	gc.Logf(record.Info, "gc,heap", "Eden regions: %d->%d(%d)", before.Regions[heap.Eden], after.Regions[heap.Eden], c.edenRegions)
	gc.Logf(record.Info, "gc,heap", "Survivor regions: %d->%d(%d)", before.Regions[heap.Survivor], after.Regions[heap.Survivor], c.survivorRegions())
	gc.Logf(record.Info, "gc,heap", "Old regions: %d->%d", before.Regions[heap.Old], after.Regions[heap.Old])
	gc.Logf(record.Info, "gc,heap", "Humongous regions: 0->0")
	gc.Logf(record.Info, "gc", "%s %s %.3fms", title, c.Change(before.Total()), record.Millis(gc.Account.Pauses[0].Duration))
}

func logLevel(gc *record.Collection, at record.Level, level timeline.Span) {
	if level.Depth == 0 || strings.HasPrefix(level.Name, "Phase") {
		gc.Logf(at, "gc,phases", "%s %.3fms", level.Name, record.Millis(level.Duration))
	}
}

func (c *collector) logStages(gc *record.Collection, stages []*stage, indent string) {
	for _, s := range stages {
		if !s.ran {
			continue
		}
		inner := indent
		if s.title != "" {
			took := strings.TrimSpace(fmt.Sprintf(c.jdk.decimals, record.Millis(s.took)))
			gc.Logf(cmp.Or(s.level, record.Debug), "gc,phases", "%s%s: %sms", indent, s.title, took)
			inner += "  "
		}
		c.logSteps(gc, s.task, inner)
		c.logStages(gc, s.stages, inner)
	}
}

func (c *collector) logSteps(gc *record.Collection, steps []*step, indent string) {
	for _, s := range steps {
		if s.phase == nil {
			continue
		}
		r := row{level: record.Debug, indent: indent, title: s.phase.title + " (ms):", cell: " " + c.jdk.decimals, figure: c.jdk.decimals, mean: c.jdk.decimals}
		if s.trace {
			r.level = record.Trace
		}
		if r.instants = s.phase == workerStart || s.phase == workerEnd; r.instants {
			r.indent += "  "
		}
		if !c.fill(&r, s.phase, func(t *phaseTime) float64 { return record.Millis(t.time) }) && !s.skippable {
			continue
		}
		r.log(gc)
		counted := cmp.Or(s.itemsOf, s.phase)
		for i, item := range counted.items {
			r := row{level: r.level, indent: indent + "  ", title: item + ":", cell: "  %.0f", figure: "%.0f", mean: "%4.1f"}
			c.fill(&r, counted, func(t *phaseTime) float64 { return float64(t.counts[i]) })
			r.log(gc)
		}
		c.logSteps(gc, s.within, indent+"  ")
	}
}

// A row is one figure of each worker, logged as statistics and then one by one.
type row struct {
	level              record.Level
	indent, title      string
	cell, figure, mean string    // formats
	instants           bool      // which have no sum
	values             []float64 // NaN for a worker that took no part
}

// fill gives r its values, and reports whether any worker took part in the phase.
func (c *collector) fill(r *row, p *phase, value func(*phaseTime) float64) (attended bool) {
	for _, w := range c.workers {
		v := math.NaN()
		if t := &w.times[p.index]; t.tookPart {
			v, attended = value(t), true
		}
		r.values = append(r.values, v)
	}
	return attended
}

func (r *row) log(gc *record.Collection) {
	least, most, sum, workers := math.Inf(1), 0.0, 0.0, 0
	var cells []byte
	for _, v := range r.values {
		if math.IsNaN(v) {
			cells = append(cells, " -"...)
			continue
		}
		least, most, sum, workers = min(least, v), max(most, v), sum+v, workers+1
		cells = fmt.Appendf(cells, r.cell, v)
	}
	summary := "skipped"
	if workers > 0 {
		summary = fmt.Sprintf("Min: "+r.figure+", Avg: "+r.mean+", Max: "+r.figure+", Diff: "+r.figure, least, sum/float64(workers), most, most-least)
		if !r.instants {
			summary += fmt.Sprintf(", Sum: "+r.figure, sum)
		}
		summary += fmt.Sprintf(", Workers: %d", workers)
	}
	gc.Logf(r.level, "gc,phases", "%s%-*s %s", r.indent, titleWidth, r.title, summary)
	gc.Logf(record.Trace, "gc,phases,task", "%s%-*s%s", r.indent, titleWidth, "", cells)
}
