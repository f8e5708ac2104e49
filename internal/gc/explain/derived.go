package explain

import (
	"math"
	"slices"
	"time"

	"github.com/jfrkit/jfrkit/internal/base/saturate"
	"github.com/jfrkit/jfrkit/internal/gc/names"
	"github.com/jfrkit/jfrkit/timeline"
)

// The names of the rows that are derived from the evacuation rounds.
const (
	// ScanAndCopy is the total that [names.InScanAndCopy] defines. Unlike its parts, it agrees with the GC log.
	ScanAndCopy = names.ScanAndCopy
	// LateStart is the time from the first worker's start in the main round to each worker's own.
	LateStart = "Late start"
)

// DerivedNote returns the footnote that explains the derived rows of a pause's table.
func DerivedNote(table []Row) string {
	return derivedNote(slices.ContainsFunc(table, func(r Row) bool { return r.Round == timeline.Optional }))
}

// DerivedNote returns the footnote that explains t.Derived.
func (t *Tree) DerivedNote() string {
	return derivedNote(slices.ContainsFunc(t.Phases, func(b Branch) bool { return b.Round == timeline.Optional }))
}

func derivedNote(hasOptionalRound bool) string {
	rounds, when := "the main round", ""
	if hasOptionalRound {
		rounds, when = "the main and optional rounds", " in the main round"
	}
	return "Derived from " + rounds + ". Workers copy while they scan, so only scan and copy as a whole agrees with the GC log. " +
		"Late start is each worker's delay after the first" + when + ", and is part of no phase."
}

// derivedRows are the derived rows of one pause. Of their figures, they have only Max, Avg and Sum.
type derivedRows struct {
	scanAndCopy     timeline.PhaseTimes
	mainScanAndCopy timeline.PhaseTimes // the main round's part of it
	lateStart       timeline.PhaseTimes
}

// evacuates reports whether the pause has the row [ScanAndCopy].
func (d *derivedRows) evacuates() bool { return len(d.scanAndCopy.Workers) > 0 }

// hasMainRound reports whether the pause has the other rows.
func (d *derivedRows) hasMainRound() bool { return len(d.mainScanAndCopy.Workers) > 0 }

// measure fills in d from the spans of a pause, reusing its memory.
func (d *derivedRows) measure(spans []timeline.Span) {
	work, mainWork, starts := d.scanAndCopy.Workers[:0], d.mainScanAndCopy.Workers[:0], d.lateStart.Workers[:0]
	for i := range spans {
		s := &spans[i]
		if s.Depth != 0 || !names.InScanAndCopy(s.Name, s.Round) {
			continue
		}
		work = addSpan(work, s)
		if s.Round != timeline.Main {
			continue
		}
		// If a worker begins with another phase, a threshold has hidden its root scan, and so its start.
		if !endsWithWorker(mainWork, s.Worker) && s.Name == names.ExtRootScan {
			starts = append(starts, timeline.WorkerTime{Worker: s.Worker, Time: s.Offset})
		}
		mainWork = addSpan(mainWork, s)
	}
	subtractEarliest(starts)
	d.scanAndCopy = derive(ScanAndCopy, work)
	d.mainScanAndCopy = derive(ScanAndCopy, mainWork)
	d.lateStart = derive(LateStart, starts)
}

func endsWithWorker(times []timeline.WorkerTime, worker int) bool {
	return len(times) > 0 && times[len(times)-1].Worker == worker
}

// addSpan adds s to its worker's time. Spans must come in the order of their workers.
func addSpan(times []timeline.WorkerTime, s *timeline.Span) []timeline.WorkerTime {
	if !endsWithWorker(times, s.Worker) {
		times = append(times, timeline.WorkerTime{Worker: s.Worker})
	}
	w := &times[len(times)-1]
	w.Time = saturate.Add(w.Time, s.Duration)
	return times
}

func subtractEarliest(starts []timeline.WorkerTime) {
	earliest := time.Duration(math.MaxInt64)
	for _, w := range starts {
		earliest = min(earliest, w.Time)
	}
	for i := range starts {
		starts[i].Time -= earliest
	}
}

func derive(name string, workers []timeline.WorkerTime) timeline.PhaseTimes {
	phase := timeline.PhaseTimes{Name: name, Workers: workers}
	for _, w := range workers {
		phase.Max = max(phase.Max, w.Time)
		phase.Sum = saturate.Add(phase.Sum, w.Time)
	}
	phase.Avg = phase.Sum / time.Duration(max(len(workers), 1))
	return phase
}
