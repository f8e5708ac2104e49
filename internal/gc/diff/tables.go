package diff

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/timeline"
)

// Align has a letter for each column of a [Table], as [display.NewTable] takes them.
const Align = "lrrrrrl"

// A Table compares the kinds of pause, or the phases of one kind.
type Table struct {
	Head      []string
	Rows      []Row
	Footnotes []string
}

// A Row is one line of a table. Its first cell is a name, nested Depth deep.
type Row struct {
	Depth  int
	Cells  []string
	Change *timeline.Change // what the cells describe
}

// Tables returns the table of pauses, and one for the phases of each kind that changed or takes the most time.
func (r *Report) Tables() []Table {
	if len(r.Kinds) == 0 {
		return nil
	}
	tables := []Table{{Head: head("Pause", "Count")}}
	for i := range r.Kinds {
		k := &r.Kinds[i]
		count := humanize.Comma(int64(k.BasePauses.Count)) + " to " + humanize.Comma(int64(k.NewPauses.Count))
		outcome := outcomeText(k.Outcome)
		if k.Regression {
			outcome += ": REGRESSION"
		}
		tables[0].Rows = append(tables[0].Rows, Row{0, cells(&k.Change, k.Name, count, outcome), &k.Change})
		if i == 0 || k.Regression || k.Outcome == timeline.Faster {
			if t := phaseTable(k); len(t.Rows) > 0 {
				tables = append(tables, t)
			}
		}
	}
	return tables
}

func head(name, detail string) []string {
	return []string{name, "Base", "New", "Change", "95% interval", detail, ""}
}

func phaseTable(k *timeline.KindChange) Table {
	t := Table{Head: head(subjectOf(k), "Per pause")}
	small := make(map[timeline.Outcome][]string)
	hidden := 0
	for i, shown := range worthShowing(k) {
		p := &k.Phases[i]
		switch {
		case shown:
			outcome := outcomeText(p.Outcome)
			if i == provenCause(k) {
				outcome += ": the cause"
			}
			name := title(p)
			if p.Step && hasWorkerPhase(k, p.Name) {
				name += " (step)"
			}
			t.Rows = append(t.Rows, Row{p.Depth, cells(&p.Change, name, signed(p.Effect), outcome), &p.Change})
		case p.Outcome == timeline.Added || p.Outcome == timeline.Removed:
			if !slices.Contains(small[p.Outcome], title(p)) {
				small[p.Outcome] = append(small[p.Outcome], title(p))
			}
		default:
			hidden++
		}
	}
	if names := small[timeline.Added]; names != nil {
		t.Footnotes = append(t.Footnotes, "Small phases added: "+strings.Join(names, ", ")+".")
	}
	if names := small[timeline.Removed]; names != nil {
		t.Footnotes = append(t.Footnotes, "Small phases removed: "+strings.Join(names, ", ")+".")
	}
	if hidden > 0 {
		t.Footnotes = append(t.Footnotes, "Not shown: "+display.Count(hidden, "phase")+" under 2% of the pause; --json has all.")
	}
	return t
}

func hasWorkerPhase(k *timeline.KindChange, name string) bool {
	return slices.ContainsFunc(k.Phases, func(p timeline.PhaseChange) bool { return !p.Step && p.Name == name })
}

// provenCause returns the innermost phase of the cause that is not within noise, or -1.
func provenCause(k *timeline.KindChange) int {
	for _, i := range slices.Backward(k.Cause) {
		if k.Phases[i].Outcome != timeline.Unchanged {
			return i
		}
	}
	return -1
}

// worthShowing marks the phases that take or change 2% of the pause, and those that enclose them.
func worthShowing(k *timeline.KindChange) []bool {
	least := max(min(k.Base.Median, k.New.Median)/50, 1)
	shown := make([]bool, len(k.Phases))
	wanted := -1 // the depth of the next parent to show
	for i := len(shown) - 1; i >= 0; i-- {
		p := &k.Phases[i]
		if shown[i] = p.Depth == wanted || max(p.Base.Median, p.New.Median, p.Effect.Abs()) >= least; shown[i] {
			wanted = p.Depth - 1
		}
	}
	return shown
}

func cells(c *timeline.Change, name, detail, outcome string) []string {
	var change, interval string
	if c.Ratio > 0 {
		change, interval = percent(c.Ratio), intervalText(c.Low, c.High)
	}
	if c.Outcome == timeline.Unchanged {
		change = "~"
	}
	return []string{name, median(&c.Base), median(&c.New), change, interval, detail, outcome}
}

// intervalText leaves out an upper end so far off that it says nothing.
func intervalText(low, high float64) string {
	switch {
	case high < 100 || high < 10*low:
		return percent(low) + " to " + percent(high)
	case low > 1:
		return percent(low) + " or more"
	}
	return "too wide"
}

func median(d *timeline.Distribution) string {
	if len(d.Samples) == 0 {
		return "-"
	}
	return display.Duration(d.Median)
}

func outcomeText(o timeline.Outcome) string {
	if o == timeline.Unchanged {
		return ""
	}
	return strings.ReplaceAll(string(o), "-", " ")
}

// percent formats a ratio as a change: "+185%", "-4%", or "x24" from tenfold up.
func percent(ratio float64) string {
	if ratio >= 10 {
		return fmt.Sprintf("x%.0f", ratio)
	}
	if ratio < 0.01 { // rounding must not say that nothing is left
		return fmt.Sprintf("%.1f%%", max((ratio-1)*100, -99.9))
	}
	return fmt.Sprintf("%+.0f%%", (ratio-1)*100)
}

func signed(d time.Duration) string {
	if d > 0 {
		return "+" + display.Duration(d)
	}
	return display.Duration(d)
}
