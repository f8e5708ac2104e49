package explain

import (
	"math"
	"slices"

	"github.com/jfrkit/jfrkit/internal/gc/names"
	"github.com/jfrkit/jfrkit/timeline"
)

// A Row is one line of a pause's table, in the GC log's terms.
type Row struct {
	Name     string
	Round    timeline.Round
	LogTitle string // what the GC log calls the phase, if known
	Depth    int
	Derived  bool // worked out from other rows, so not to be added to them
	IsCount  bool // the figures are counts, not nanoseconds

	Min, Max, Diff, Sum int64
	Avg                 float64
	Workers             int // 0 for a heading over work items whose phase has no event
}

// Title returns a phase's name, with its round unless that is the main one.
func Title(name string, round timeline.Round) string {
	if round == timeline.Main || names.IsOptional(name) {
		return name
	}
	return name + " (" + round.String() + ")"
}

// Table returns the phases of p, each followed by its work items
// and nested phases, with the derived rows after the rounds that they count.
func Table(p *timeline.Pause) []Row {
	phases := p.Phases()
	lastEvacuating := lastEvacuationPhase(phases)
	items := itemsByPhase(p.WorkItems)

	var rows []Row
	for i := range phases {
		phase := &phases[i]
		rows = append(rows, timeRow(phase, false))
		owner := loggedAs(phase)
		counted := items[owner]
		delete(items, owner)
		if phase.Name == names.Termination && !slices.ContainsFunc(counted, isAttempts) {
			rows = append(rows, attemptsRow(phase))
		}
		rows = appendItems(rows, counted, phase.Depth+1)
		if i == lastEvacuating {
			rows = appendDerived(rows, p)
		}
	}
	// The items that are left belong to phases without an event, and get a heading instead.
	for _, item := range p.WorkItems {
		if counted, ok := items[item.Phase]; ok {
			delete(items, item.Phase)
			rows = append(rows, Row{Name: item.Phase, LogTitle: names.LogTitle(item.Phase)})
			rows = appendItems(rows, counted, 1)
		}
	}
	return rows
}

// lastEvacuationPhase returns the index of the last phase that is,
// or is nested in, a step of the main or an optional round; or -1.
func lastEvacuationPhase(phases []timeline.PhaseTimes) int {
	last, inStep := -1, false
	for i := range phases {
		if phase := &phases[i]; phase.Depth == 0 {
			inStep = names.EvacuationStep(phase.Name, phase.Round) != names.NoStep
		}
		if inStep {
			last = i
		}
	}
	return last
}

func appendDerived(rows []Row, p *timeline.Pause) []Row {
	var d derivedRows
	d.measure(p.Spans)
	if d.evacuates() {
		rows = append(rows, timeRow(&d.scanAndCopy, true))
	}
	if d.hasMainRound() {
		rows = append(rows, timeRow(&d.lateStart, true))
	}
	return rows
}

// loggedAs returns the name by which [names.LogTitle] and the work items know a phase,
// or "" if the GC log has no line for it in its round.
func loggedAs(phase *timeline.PhaseTimes) string {
	switch {
	case phase.Round == timeline.Main, names.IsOptional(phase.Name):
		return phase.Name
	case phase.Round == timeline.Optional && phase.Name == names.Termination:
		return names.InOptionalRound(phase.Name)
	}
	return ""
}

func timeRow(phase *timeline.PhaseTimes, derived bool) Row {
	row := Row{Name: phase.Name, Round: phase.Round, LogTitle: names.LogTitle(loggedAs(phase)), Depth: phase.Depth, Derived: derived}
	for _, w := range phase.Workers {
		row.count(int64(w.Time))
	}
	return row
}

const attempts = "Termination Attempts"

func isAttempts(item timeline.WorkItem) bool {
	return item.Name == attempts || item.Name == "Optional "+attempts
}

func attemptsRow(termination *timeline.PhaseTimes) Row {
	row := Row{Name: attempts, Depth: termination.Depth + 1, IsCount: true}
	for _, w := range termination.Workers {
		row.count(int64(w.Spans))
	}
	return row
}

func itemsByPhase(items []timeline.WorkItem) map[string][]timeline.WorkItem {
	byPhase := make(map[string][]timeline.WorkItem)
	for _, item := range items {
		byPhase[item.Phase] = append(byPhase[item.Phase], item)
	}
	return byPhase
}

// appendItems appends a row for each name among the sorted items of one phase.
func appendItems(rows []Row, items []timeline.WorkItem, depth int) []Row {
	for len(items) > 0 {
		row := Row{Name: items[0].Name, Depth: depth, IsCount: true}
		for len(items) > 0 && items[0].Name == row.Name {
			var sum int64
			worker := items[0].Worker
			for len(items) > 0 && items[0].Name == row.Name && items[0].Worker == worker {
				sum += items[0].Count
				items = items[1:]
			}
			row.count(sum)
		}
		rows = append(rows, row)
	}
	return rows
}

// count adds one worker's figure.
func (r *Row) count(n int64) {
	if r.Workers == 0 {
		r.Min, r.Max = n, n
	}
	r.Workers++
	r.Min, r.Max = min(r.Min, n), max(r.Max, n)
	r.Sum += min(n, math.MaxInt64-max(r.Sum, 0)) // stop at the largest sum instead of overflowing
	r.Diff = r.Max - r.Min
	r.Avg = float64(r.Sum) / float64(r.Workers)
}
