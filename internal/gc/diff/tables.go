package diff

import (
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/query/table"
	"github.com/jfrkit/jfrkit/timeline"
)

// A Table compares the stops, the kinds of pause, or the phases of one kind.
type Table struct {
	table.Table
	Changes     []*timeline.Change // what each row describes
	Regressions []bool             // for each row, whether it is one
	Footnotes   []string
}

// Tables returns the table of stops, that of pauses, and one for the phases of each kind that changed or takes the most time.
func (r *Report) Tables() []Table {
	if r.Base.isLeftOut() || r.New.isLeftOut() {
		return nil
	}
	tables := []Table{r.stopTable(), newTable("Pause", countColumn)}
	for i := range r.Kinds {
		k := &r.Kinds[i]
		tables[1].addChange(&k.Change, 0, k.Name, countCell(k.BasePauses.Count, k.NewPauses.Count), verdictText(k.Outcome, k.Regression), k.Regression)
		if i == 0 || k.Regression || k.Outcome == timeline.Faster || k.Outcome == timeline.Slower {
			tables = append(tables, phaseTable(k))
		}
	}
	return slices.DeleteFunc(tables, func(t Table) bool { return len(t.Rows) == 0 })
}

var countColumn = table.Column{Name: "Count", Kind: table.Text, AlignRight: true}

func countCell(base, next int) table.Cell {
	return table.TextCell(humanize.Comma(int64(base)) + " to " + humanize.Comma(int64(next)))
}

func verdictText(o timeline.Outcome, regression bool) string {
	if regression {
		return outcomeText(o) + ": REGRESSION"
	}
	return outcomeText(o)
}

// newTable returns an empty table. The kinds of pause and the phases each have their own column of detail.
func newTable(name string, detail table.Column) Table {
	detail.DropOrder = 1
	return Table{Table: table.Table{Columns: []table.Column{
		{Name: name, Kind: table.Text},
		{Name: "Base", Kind: table.Int, Unit: table.Nanoseconds},
		{Name: "New", Kind: table.Int, Unit: table.Nanoseconds},
		{Name: "Change", Kind: table.Float, Format: table.Format{Notation: table.Change}},
		{Name: "95% interval", Kind: table.Text, AlignRight: true, DropOrder: 2},
		detail,
		{Kind: table.Text}, // the outcome
	}}}
}

func (t *Table) addChange(c *timeline.Change, depth int, name string, detail table.Cell, outcome string, regression bool) {
	var ratio, interval table.Cell
	if c.Ratio > 0 {
		ratio = table.FloatCell(c.Ratio)
		interval = table.TextCell(intervalText(c.Low, c.High))
	}
	if c.Outcome == timeline.Unchanged {
		ratio = ratio.ShownAs("~")
	}
	t.AddNested(depth, table.TextCell(name), median(&c.Base), median(&c.New), ratio, interval, detail, table.TextCell(outcome))
	t.Changes, t.Regressions = append(t.Changes, c), append(t.Regressions, regression)
}

func phaseTable(k *timeline.KindChange) Table {
	t := newTable(subjectOf(k), table.Column{
		Name: "Per pause", Kind: table.Int, Unit: table.Nanoseconds, Format: table.Format{Notation: table.Difference},
	})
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
			t.addChange(&p.Change, p.Depth, name, table.IntCell(p.Effect), outcome, false)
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
	wanted := -1 // going backwards, the next phase at this depth is the parent of one that is shown
	for i := len(shown) - 1; i >= 0; i-- {
		p := &k.Phases[i]
		shown[i] = p.Depth == wanted || max(p.Base.Median, p.New.Median, p.Effect.Abs()) >= least
		if shown[i] {
			wanted = p.Depth - 1
		}
	}
	return shown
}

// intervalText formats the confidence interval of a ratio. An upper end of x100 or more
// that is also ten times the lower end tells the reader nothing, and is left out.
func intervalText(low, high float64) string {
	switch {
	case high < 100 || high < 10*low:
		return display.Change(low) + " to " + display.Change(high)
	case low > 1:
		return display.Change(low) + " or more"
	}
	return "too wide"
}

func median(d *timeline.Distribution) table.Cell {
	if len(d.Samples) == 0 {
		return table.Cell{}.ShownAs("-")
	}
	return table.IntCell(d.Median)
}

func outcomeText(o timeline.Outcome) string {
	if o == timeline.Unchanged {
		return ""
	}
	return strings.ReplaceAll(string(o), "-", " ")
}
