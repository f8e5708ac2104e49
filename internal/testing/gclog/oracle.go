package gclog

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/jfrkit/jfrkit/internal/gc/names"
	"github.com/jfrkit/jfrkit/timeline"
)

// An Oracle compares collections with their logs, over any number of runs.
//
// Pauses, kinds, evacuation failures, termination attempts and work items must all agree.
// Times must agree within the log's rounding, but for a few: the log and the events read
// the clock at different moments, between which a thread can lose its CPU.
type Oracle struct {
	Pauses   Score // lengths of pauses
	Phases   Score // one worker's time in one phase
	Totals   Score // one worker's scanning and copying in the main round
	Attempts Score // one worker's termination attempts
	Items    Score // one worker's count of one work item

	faults []string
}

// A Score counts comparisons of one kind.
type Score struct {
	Compared int
	Misses   []string
}

func (s *Score) note(agrees bool, format string, args ...any) {
	s.Compared++
	if !agrees {
		s.Misses = append(s.Misses, fmt.Sprintf(format, args...))
	}
}

// String gives the number of comparisons that agreed.
func (s Score) String() string { return fmt.Sprintf("%d of %d", s.Compared-len(s.Misses), s.Compared) }

// Err returns an error if too much disagreed, or if nothing was compared.
func (o *Oracle) Err() error {
	var errs []error
	report := func(what string, lines []string) {
		errs = append(errs, fmt.Errorf("gclog: %s:\n\t%s", what, strings.Join(lines[:min(len(lines), 10)], "\n\t")))
	}
	if len(o.faults) > 0 {
		report("the log tells another story", o.faults)
	}
	for _, rule := range []struct {
		what     string
		score    Score
		missRate float64
		required bool
	}{
		{"pause lengths", o.Pauses, 0.01, true},
		{"phase times", o.Phases, 0.001, true},
		{"scan and copy totals", o.Totals, 0.01, true},
		{"termination attempts", o.Attempts, 0, true},
		{"work items", o.Items, 0, false},
	} {
		if rule.required && rule.score.Compared == 0 {
			errs = append(errs, fmt.Errorf("gclog: no %s were compared", rule.what))
		} else if float64(len(rule.score.Misses)) > rule.missRate*float64(rule.score.Compared) {
			report(fmt.Sprintf("only %v %s agree", rule.score, rule.what), rule.score.Misses)
		}
	}
	return errors.Join(errs...)
}

func (o *Oracle) fault(format string, args ...any) {
	o.faults = append(o.faults, fmt.Sprintf(format, args...))
}

var pauseTitles = map[timeline.Kind][]string{
	timeline.Young:           {"Pause Young (Normal)"},
	timeline.ConcurrentStart: {"Pause Young (Concurrent Start)", "Pause Young (Initial Mark)"},
	timeline.PrepareMixed:    {"Pause Young (Prepare Mixed)"},
	timeline.Mixed:           {"Pause Young (Mixed)"},
	timeline.Remark:          {"Pause Remark"},
	timeline.Cleanup:         {"Pause Cleanup"},
	timeline.Full:            {"Pause Full"},
}

// Check compares one collection with its entry in log.
func (o *Oracle) Check(log Log, c *timeline.Collection) {
	e := log[c.GCID]
	if e == nil {
		e = new(Entry)
	}
	// The log runs on after the recording ends, so it may know more of an unfinished collection.
	if len(e.Pauses) < len(c.Pauses) || len(e.Pauses) > len(c.Pauses) && c.Name != "" {
		o.fault("GC(%d) has %d pauses, and %d in the log", c.GCID, len(c.Pauses), len(e.Pauses))
		return
	}
	for i := range c.Pauses {
		p, logged := &c.Pauses[i], e.Pauses[i]
		titled := false
		for _, title := range pauseTitles[p.Kind] {
			titled = titled || strings.HasPrefix(logged.Title, title)
		}
		if !titled || p.EvacuationFailed != e.EvacuationFailed {
			o.fault("GC(%d) is %s with evacuation failure %t, and %q with %t in the log", c.GCID, p.Kind, p.EvacuationFailed, logged.Title, e.EvacuationFailed)
		}
		// The log's pause includes writing the log.
		longer := logged.Milliseconds - milliseconds(p.Duration)
		o.Pauses.note(longer > -0.001 && longer < 0.25, "GC(%d) lasts %v, and %v ms in the log", c.GCID, p.Duration, logged.Milliseconds)
		if len(e.Times) > 0 {
			o.checkPhases(c.GCID, e, p)
			o.checkItems(c.GCID, e, p)
		}
	}
}

func (o *Oracle) checkPhases(id uint32, e *Entry, p *timeline.Pause) {
	rounding, totalRounding := 0.015, 0.05
	if e.Decimals < 2 {
		rounding, totalRounding = 0.06, 0.12
	}
	totals, seen := make(Workers), make(map[string]Workers)
	for _, phase := range p.Phases() {
		name, step := phase.Name, names.StepOf(phase.Name)
		switch {
		case phase.Round == timeline.References:
			continue // the log has this only within Reference Processing
		case phase.Round == timeline.Optional:
			name = names.InOptionalRound(name)
		case step.Copies() && phase.Depth == 0:
			addTimes(totals, phase.Workers)
			continue
		}
		title := names.LogTitle(name)
		if phase.Round == timeline.Optional && step.Copies() {
			title = optionalCopying
		}
		if seen[title] == nil {
			seen[title] = make(Workers)
		}
		addTimes(seen[title], phase.Workers)
		if step == names.Terminate {
			o.checkAttempts(id, e.Counts[[2]string{title, title + " Attempts"}], phase.Workers)
		}
	}
	if seen[names.Termination] == nil {
		o.fault("GC(%d) has no Termination in its main round", id)
	}

	for title, recorded := range seen {
		logged, slack := e.Times[title], rounding
		if title == optionalCopying {
			logged, slack = e.sum("OptScanHR", "OptScanRS", "OptCodeRoots", "OptObjCopy"), 2*totalRounding
		}
		if len(logged) == 0 {
			continue // each JDK logs only some of its phases
		}
		for worker := range union(recorded, logged) {
			got, want := recorded[worker], logged[worker]
			// A Termination event includes some of the time taken to record it, so it may be a little longer than in the log.
			agrees := math.Abs(got-want) <= slack || strings.HasSuffix(title, names.Termination) && got > want && got <= want*1.03+slack
			o.Phases.note(agrees, "GC(%d) %s of worker %d is %.3f ms, and %v in the log", id, title, worker, got, want)
		}
	}

	// JDK 21 and 25 log the time for code roots under GC Worker Other.
	logged := e.sum(names.ExtRootScan, "ScanHCC", "UpdateRS", "ScanRS", "ScanHR", "CodeRoots", names.ObjCopy)
	for worker := range union(totals, logged) {
		got, want, other := totals[worker], logged[worker], e.Times["GC Worker Other"][worker]
		o.Totals.note(got >= want-totalRounding && got <= want+other+totalRounding,
			"GC(%d) scanning and copying of worker %d is %.3f ms, and %.2f with %v other in the log", id, worker, got, want, other)
	}
}

// optionalCopying is the title for all the scanning and copying of an optional round. The log and
// the events divide that time differently among the phases, so only the sums can be compared.
const optionalCopying = "optional scanning and copying"

func (o *Oracle) checkAttempts(id uint32, logged Workers, termination []timeline.WorkerTime) {
	recorded := make(Workers)
	for _, w := range termination {
		recorded[w.Worker] = float64(w.Spans)
	}
	for worker := range union(recorded, logged) {
		o.Attempts.note(recorded[worker] == logged[worker], "GC(%d) worker %d made %v attempts, and %v in the log", id, worker, recorded[worker], logged[worker])
	}
}

func (o *Oracle) checkItems(id uint32, e *Entry, p *timeline.Pause) {
	for _, item := range p.WorkItems {
		if logged, ok := e.Counts[[2]string{names.LogTitle(item.Phase), item.Name}]; ok {
			o.Items.note(float64(item.Count) == logged[item.Worker], "GC(%d) %s of worker %d in %s is %d, and %v in the log",
				id, item.Name, item.Worker, item.Phase, item.Count, logged[item.Worker])
		}
	}
}

// sum adds up the lines of the named phases.
func (e *Entry) sum(phases ...string) Workers {
	sum := make(Workers)
	for _, phase := range phases {
		line := e.Times[names.LogTitle(phase)]
		if phase == "CodeRoots" && line == nil {
			line = e.Times["Code Root Scanning"] // as JDK 12 has it
		}
		for worker, figure := range line {
			sum[worker] += figure
		}
	}
	return sum
}

func addTimes(sum Workers, times []timeline.WorkerTime) {
	for _, w := range times {
		sum[w.Worker] += milliseconds(w.Time)
	}
}

func union(a, b Workers) map[int]bool {
	workers := make(map[int]bool)
	for _, w := range []Workers{a, b} {
		for worker := range w {
			workers[worker] = true
		}
	}
	return workers
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }
