package explain

import (
	"math"
	"slices"
	"time"

	"github.com/jfrkit/jfrkit/internal/base/saturate"
	"github.com/jfrkit/jfrkit/internal/gc/names"
	"github.com/jfrkit/jfrkit/timeline"
)

// The names of the rows that are derived from the main evacuation round.
const (
	// ScanAndCopy is all scanning and copying. Unlike its parts, it agrees with the GC log.
	ScanAndCopy = "Scan and copy"
	// LateStart is the time from the first worker's start to each worker's own.
	LateStart = "Late start"
)

// The footnotes of the views.
const (
	// DerivedNote explains the rows [ScanAndCopy] and [LateStart].
	DerivedNote = "Derived from the main round. Workers copy while they scan, so only scan and copy as a whole agrees with the GC log. " +
		"Late start is each worker's delay after the first, and is part of no phase."
	// TreeNote explains the phases of a [Tree].
	TreeNote = "Times are summed over workers, and quantiles are per pause. An indented phase is part of the one above. " +
		"Imbalance is the slowest worker's time over the average."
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
// and nested phases, with the derived rows after the main round.
func Table(p *timeline.Pause) []Row {
	phases := p.Phases()
	var round mainRound
	hasRound := round.measure(p, phases)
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
		if hasRound && i == round.lastRow {
			rows = append(rows, timeRow(&round.work, true), timeRow(&round.delay, true))
		}
	}
	for _, item := range p.WorkItems {
		if counted, ok := items[item.Phase]; ok {
			delete(items, item.Phase)
			rows = appendItems(append(rows, Row{Name: item.Phase, LogTitle: names.LogTitle(item.Phase)}), counted, 1)
		}
	}
	return rows
}

// loggedAs returns the name under which the log and the work items know a phase.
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
			for worker := items[0].Worker; len(items) > 0 && items[0].Name == row.Name && items[0].Worker == worker; items = items[1:] {
				sum += items[0].Count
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
	r.Min, r.Max, r.Sum = min(r.Min, n), max(r.Max, n), r.Sum+min(n, math.MaxInt64-max(r.Sum, 0))
	r.Diff, r.Avg = r.Max-r.Min, float64(r.Sum)/float64(r.Workers)
}

// A mainRound holds the derived figures of a pause's main evacuation round.
type mainRound struct {
	work, delay timeline.PhaseTimes
	lastRow     int // of the round's phases
}

// measure fills in r, reusing its memory. It reports whether p has such a round.
func (r *mainRound) measure(p *timeline.Pause, phases []timeline.PhaseTimes) bool {
	work, delay := r.work.Workers[:0], r.delay.Workers[:0]
	first := time.Duration(math.MaxInt64)
	for i := range p.Spans {
		s := &p.Spans[i]
		if s.Depth != 0 || s.Round != timeline.Main || !names.StepOf(s.Name).Copies() {
			continue
		}
		if len(work) == 0 || work[len(work)-1].Worker != s.Worker {
			work = append(work, timeline.WorkerTime{Worker: s.Worker})
			if s.Name == names.ExtRootScan {
				delay, first = append(delay, timeline.WorkerTime{Worker: s.Worker, Time: s.Offset}), min(first, s.Offset)
			}
		}
		w := &work[len(work)-1]
		w.Time = saturate.Add(w.Time, s.Duration)
	}
	for i := range delay {
		delay[i].Time -= first
	}
	r.work, r.delay = derive(ScanAndCopy, work), derive(LateStart, delay)

	inRound := false
	for i := range phases {
		if phase := &phases[i]; phase.Depth == 0 {
			inRound = phase.Round == timeline.Main && names.StepOf(phase.Name) != names.NoStep
		}
		if inRound {
			r.lastRow = i
		}
	}
	return len(work) > 0
}

// derive returns a phase with the figures that a tree needs.
func derive(name string, workers []timeline.WorkerTime) timeline.PhaseTimes {
	phase := timeline.PhaseTimes{Name: name, Workers: workers}
	for _, w := range workers {
		phase.Max, phase.Sum = max(phase.Max, w.Time), saturate.Add(phase.Sum, w.Time)
	}
	phase.Avg = phase.Sum / time.Duration(max(len(workers), 1))
	return phase
}
