package timeline

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"github.com/jfrkit/jfrkit/internal/base/saturate"
	"github.com/jfrkit/jfrkit/internal/gc/names"
)

// A Reason is why a pause took as long as it did.
type Reason string

// The reasons. More may be added.
const (
	SerialCopy          Reason = "serial-copy"          // few workers had objects to copy while the rest waited
	RootScan            Reason = "root-scan"            // scanning thread stacks and other roots
	LateStart           Reason = "late-start"           // workers were slow to begin
	ScanAndCopy         Reason = "scan-and-copy"        // much work, shared among the workers
	ReferenceProcessing Reason = "reference-processing" // soft, weak, final and phantom references
	EvacuationFailure   Reason = "evacuation-failure"   // live objects could not be moved
	FullGC              Reason = "full-gc"              // the whole heap was collected in one pause
	Unknown             Reason = "unknown"              // the events explain less than half of the pause
	CPUStarved          Reason = "cpu-starved"          // the collector had far less processor time than it was busy for
	FixedCost           Reason = "fixed-cost"           // short, with next to nothing to do
	ClassUnloading      Reason = "class-unloading"      // checking and unloading classes and compiled code
	CodeRoots           Reason = "code-roots"           // scanning compiled code that points into the heap
)

// A Diagnosis is the reason for a pause's length, with the figures that support it.
type Diagnosis struct {
	Reason Reason
	Time   time.Duration // the part of the pause that is put down to Reason

	// RunnerUp is the other reason with the most time, if any. [SerialCopy] and
	// [ScanAndCopy] are parts of the same work, so neither is the other's runner-up.
	RunnerUp     Reason
	RunnerUpTime time.Duration

	// CPUWanted is the processor time that the pause would have used, had its threads run whenever they were busy.
	// It is zero unless [Pause.CPU] is far less, which can be so with any Reason.
	CPUWanted time.Duration

	// Covered is the part of the pause in which workers or reference processing were recorded.
	Covered time.Duration

	// The figures of G1's main and optional evacuation rounds; zero for other pauses.
	Workers    int
	Evacuation time.Duration // from the first worker's start to the last one's end
	Work       time.Duration // scanning and copying, summed over the workers
	Waiting    time.Duration // in Termination, summed over the workers

	// Culprit is what stands out most.
	Culprit Culprit
}

// A Culprit is the time of one worker in one phase, or of one step of the whole pause.
//
// For [SerialCopy] and [ScanAndCopy] in a G1 pause it is the busiest worker with all
// its scanning and copying, and for [LateStart] the latest worker with its delay.
// Otherwise it is the longest time in a phase that bears on the reason.
type Culprit struct {
	Phase  string // empty if no one phase is meant
	Worker int    // -1 if no one worker is meant
	Time   time.Duration
}

// Diagnose says why the pause took as long as it did.
//
// A full collection and an evacuation failure are reasons by themselves.
// Otherwise each instant of the pause is put down to what the workers were
// doing, or failing to do, and the reason with the most time wins. Those rules
// compare only shares, so they hold for any length of pause and any number of workers.
// Where they are recorded, [Pause.Survivors] and [Pause.CPU] then confirm or correct the result.
func (p *Pause) Diagnose() Diagnosis {
	l := ledgers.Get().(*ledger)
	defer ledgers.Put(l)
	*l = ledger{edges: l.edges[:0], stretches: l.stretches[:0], workers: l.workers[:0]}
	l.evacuate(p)
	l.addReferences(p)
	l.cover(p)
	l.addSteps(p)

	d := Diagnosis{Covered: min(l.covered, p.Duration), Evacuation: l.evacuation, Culprit: Culprit{Worker: -1}}
	for _, w := range l.workers {
		d.Workers++
		d.Work, d.Waiting = saturate.Add(d.Work, w.work), saturate.Add(d.Waiting, w.waiting)
	}
	d.Reason, d.Time = l.verdict(p)
	l.weighSurvivors(p, &d)
	weighCPU(p, &d)
	d.RunnerUp, d.RunnerUpTime = l.runnerUp(p, d.Reason)
	l.blame(p, &d)
	return d
}

// An account collects the time that is put down to one reason.
type account uint8

const (
	spreadWork account = iota
	serialWork
	rootWork
	lateness
	referenceWork
	codeWork
	classWork
	unexplained
	settled // a stretch whose time is already in the accounts
)

var reasons = [unexplained]Reason{ScanAndCopy, SerialCopy, RootScan, LateStart, ReferenceProcessing, CodeRoots, ClassUnloading}

// A ledger shares out the wall time of one pause.
type ledger struct {
	accounts   [settled + 1]float64 // nanoseconds
	loneScans  float64              // the part of rootWork and codeWork in which other workers had nothing to do
	covered    time.Duration
	evacuation time.Duration
	latest     Culprit
	workers    []workerTotals // of the evacuation rounds, by number
	stretches  []stretch
	edges      []edge
}

// A stretch is a part of the pause in which something was recorded.
type stretch struct {
	start, end time.Duration
	account    account
	span       int32 // index in Spans, or -1
}

var ledgers = sync.Pool{New: func() any { return new(ledger) }}

func (l *ledger) verdict(p *Pause) (Reason, time.Duration) {
	switch {
	case p.Kind == Full, p.Kind == Degenerated && p.compactsHeap():
		return FullGC, p.Duration
	case p.EvacuationFailed:
		return EvacuationFailure, p.Duration
	}
	largest, explained := spreadWork, 0.0
	for a := range unexplained {
		explained += l.accounts[a]
		if l.accounts[a] > l.accounts[largest] {
			largest = a
		}
	}
	if explained <= 0 || explained < float64(p.Duration)/2 {
		return Unknown, p.Duration - time.Duration(explained)
	}
	// The round cannot end before its longest root scan does, however busy the others are meanwhile.
	// Nor would they have shortened it by starting sooner, if they found no roots to share.
	scan, second := l.longestRootScans()
	unshared := largest == lateness && scan > p.Duration/2 && second < scan/10
	if scan > l.evacuation/3*2 && (largest == spreadWork || largest == serialWork || unshared) {
		return RootScan, min(scan, p.Duration)
	}
	return reasons[largest], min(toDuration(l.accounts[largest]), p.Duration)
}

// compactsHeap reports whether p has the steps of a full collection,
// which Shenandoah runs within a degenerated pause that frees too little.
func (p *Pause) compactsHeap() bool {
	return slices.ContainsFunc(p.Levels, func(s Span) bool { return names.CompactsHeap(s.Name) })
}

func (l *ledger) longestRootScans() (first, second time.Duration) {
	for _, w := range l.workers {
		first, second = max(first, w.roots), max(second, min(first, w.roots))
	}
	return first, second
}

func (l *ledger) runnerUp(p *Pause, winner Reason) (second Reason, most time.Duration) {
	copies := func(r Reason) bool { return r == ScanAndCopy || r == SerialCopy }
	for a, reason := range reasons {
		if t := min(toDuration(l.accounts[a]), p.Duration); t > most && reason != winner && (!copies(reason) || !copies(winner)) {
			second, most = reason, t
		}
	}
	return second, most
}

// addReferences notes the pause levels that process references.
func (l *ledger) addReferences(p *Pause) {
	for i := range p.Levels {
		if s := &p.Levels[i]; names.ProcessesReferences(s.Name) {
			l.stretches = append(l.stretches, stretch{s.Offset, s.end(), referenceWork, -1})
		}
	}
}

// addSteps puts the steps of a pause down to their reasons. What is nested in a step that has a reason counts with it.
// Worker events say more than the step that they lie in, but there are none for unloading classes.
func (l *ledger) addSteps(p *Pause) {
	if p.isFragment() {
		return
	}
	var counted time.Duration // the end of the last step that has a reason
	for i := range p.Levels {
		s := &p.Levels[i]
		if a := stepAccount(s.Name); a != unexplained && s.Offset >= counted {
			counted = s.end()
			if (len(p.Spans) == 0 || a == classWork) && !names.ProcessesReferences(s.Name) { // those are among the stretches
				l.accounts[a] += float64(s.Duration)
			}
		}
	}
}

func stepAccount(step string) account {
	switch {
	case names.ProcessesReferences(step), step == names.WeakProcessing:
		return referenceWork
	case names.UnloadsClasses(step):
		return classWork
	case names.VisitsLiveObjects(step):
		return spreadWork
	case names.ScansRoots(step):
		return rootWork
	}
	return unexplained
}

// isFragment reports whether p is only a burst of events, from a pause of unknown kind and length.
func (p *Pause) isFragment() bool { return p.Inferred && p.Kind == Other }

// accountOf returns the account for a span outside the main and optional rounds.
func accountOf(p *Pause, s *Span) account {
	switch {
	case s.Round == References:
		return referenceWork
	case p.isFragment():
		return unexplained // its spans fill it because they are its bounds
	case names.TracesHeap(s.Name):
		return spreadWork
	case names.ScansCode(s.Name):
		return codeWork
	case names.ScansRoots(s.Name):
		return rootWork
	}
	return unexplained
}

// cover walks the pause from start to end. Time in several stretches counts for the earliest.
func (l *ledger) cover(p *Pause) {
	slices.SortFunc(l.stretches, func(a, b stretch) int {
		if a.start != b.start {
			return cmp.Compare(a.start, b.start)
		}
		return cmp.Compare(b.end, a.end)
	})
	var now time.Duration
	for i, s := range l.stretches {
		// Looking only at gaps of over 1% bounds the searches at a hundred.
		if gap := min(s.start, p.Duration) - now; gap > p.Duration/100 && joinsTask(p, l.stretches[:i], s) {
			l.accounts[lateness] += float64(gap)
			l.noteDelay(Culprit{p.Spans[s.span].Name, p.Spans[s.span].Worker, gap})
		}
		if fresh := min(s.end, p.Duration) - max(now, s.start); fresh > 0 {
			l.accounts[s.account] += float64(fresh)
			l.covered += fresh
		}
		now = max(now, s.end)
	}
}

// joinsTask reports whether s is a worker's arrival in a phase that others began earlier.
// A task ends only when every worker has run it, so the pause was waiting for that worker.
func joinsTask(p *Pause, earlier []stretch, s stretch) bool {
	if s.span < 0 || s.account == referenceWork {
		return false
	}
	span, begun := &p.Spans[s.span], false
	for _, e := range earlier {
		if e.span >= 0 && p.Spans[e.span].Name == span.Name {
			if p.Spans[e.span].Worker == span.Worker {
				return false
			}
			begun = true
		}
	}
	return begun
}

func (l *ledger) noteDelay(c Culprit) {
	if c.Time > l.latest.Time {
		l.latest = c
	}
}
