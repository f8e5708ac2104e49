package diff

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/timeline"
)

// A figure is one of the comparisons of all stops or stalls together.
type figure struct {
	Name string
	timeline.StopChange
	isShare bool // rather than a length
}

// figures returns those that there is anything to say about.
func (r *Report) figures() []figure {
	all := []figure{{"Time stopped", r.Stopped, true}, {"Longest stops", r.LongestStops, false}, {"Time stalled", r.Stalled, true}}
	return slices.DeleteFunc(all, func(f figure) bool { return f.Base.Count == 0 && f.New.Count == 0 })
}

func (f *figure) finding() string {
	change := map[timeline.Outcome]string{timeline.Slower: "rose", timeline.Faster: "fell"}[f.Outcome]
	switch {
	case f.Outcome == timeline.Added:
		return fmt.Sprintf("Allocation stalls are new: threads waited %s for memory, in %s.", display.Duration(f.New.Total), display.Count(f.New.Count, "stall"))
	case f.Outcome == timeline.Removed:
		return fmt.Sprintf("Allocation stalls are gone: threads had waited %s for memory, in %s.", display.Duration(f.Base.Total), display.Count(f.Base.Count, "stall"))
	case change == "":
		return ""
	}
	return fmt.Sprintf("The %s %s from %s to %s.", strings.ToLower(f.Name), change, f.format(f.Base), f.format(f.New))
}

func (f *figure) format(s timeline.StopSummary) string {
	if f.isShare {
		return display.Percent(s.Share)
	}
	return display.Duration(s.Longest)
}

// lengthWords replaces the outcomes that fit only the length of a pause.
var lengthWords = strings.NewReplacer("slower", "worse", "faster", "better")

// stopTable has the figures, in the columns of the table of pauses.
func (r *Report) stopTable() Table {
	t := newTable("All stops", countColumn)
	for _, f := range r.figures() {
		t.addChange(&timeline.Change{Outcome: f.Outcome, Ratio: f.Ratio, Low: f.Low, High: f.High}, 0, f.Name,
			countCell(f.Base.Count, f.New.Count), lengthWords.Replace(verdictText(f.Outcome, f.Regression)))
		cells := t.Rows[len(t.Rows)-1].Cells
		cells[1], cells[2] = cells[1].ShownAs(f.format(f.Base)), cells[2].ShownAs(f.format(f.New))
	}
	return t
}

// stopSettingsDiffer reports whether the sides are known to record different stops.
func (r *Report) stopSettingsDiffer() bool {
	setting := func(jvm *timeline.JVM) string { return string(jvm.StopEvents) }
	was, is := r.Base.distinct(setting), r.New.distinct(setting)
	return len(was) > 0 && len(is) > 0 && !slices.Equal(was, is)
}
