package diff

import (
	"cmp"
	"fmt"
	"maps"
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

const stoppedName, stalledName = "Time stopped", "Time stalled"

// figures returns those that there is anything to say about.
func (r *Report) figures() []figure {
	all := []figure{{stoppedName, r.Stopped, true}, {"Longest stops", r.LongestStops, false}, {stalledName, r.Stalled, true}}
	return slices.DeleteFunc(all, func(f figure) bool { return f.Base.Count == 0 && f.New.Count == 0 })
}

func (r *Report) finding(f *figure) string {
	change := map[timeline.Outcome]string{timeline.Slower: "rose", timeline.Added: "rose", timeline.Faster: "fell", timeline.Removed: "fell"}[f.Outcome]
	switch {
	case f.Name == stalledName && f.Outcome == timeline.Added:
		return fmt.Sprintf("Allocation stalls are new: threads waited %s for memory, in %s.", display.Duration(f.New.Total), display.Count(f.New.Count, "stall"))
	case f.Name == stalledName && f.Outcome == timeline.Removed:
		return fmt.Sprintf("Allocation stalls are gone: threads had waited %s for memory, in %s.", display.Duration(f.Base.Total), display.Count(f.Base.Count, "stall"))
	case change == "", f.Name == stoppedName && r.TradeOff: // which the headline has
		return ""
	}
	text := fmt.Sprintf("The %s %s from %s to %s", strings.ToLower(f.Name), change, f.format(f.Base), f.format(f.New))
	if f.Name == stoppedName {
		text += r.mainChangeInStops(f.New.Share - f.Base.Share)
	}
	return text + "."
}

// mainChangeInStops ends a sentence with the kind of stop that has most of a change in their share of time, if one has.
func (r *Report) mainChangeInStops(change float64) string {
	was, is := r.Base.stoppedShares(), r.New.stoppedShares()
	labels := slices.AppendSeq(slices.Collect(maps.Keys(was)), maps.Keys(is))
	part := func(label string) float64 { return (is[label] - was[label]) / change }
	slices.SortFunc(labels, func(a, b string) int { return cmp.Or(cmp.Compare(part(b), part(a)), cmp.Compare(a, b)) })
	switch {
	case len(labels) == 0 || !(part(labels[0]) > 0.5):
		return ""
	case labels[0] == string(timeline.GCStop):
		return ", mostly in GC pauses"
	case labels[0] == string(timeline.SafepointStop):
		return ", mostly in reaching safepoints"
	}
	return ", mostly in " + labels[0] + " operations"
}

func (f *figure) format(s timeline.StopSummary) string {
	if f.isShare {
		return display.Percent(s.Share)
	}
	if s.Count == 0 {
		return "-"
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
			countCell(f.Base.Count, f.New.Count), lengthWords.Replace(verdictText(f.Outcome, f.Regression)), f.Regression)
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
