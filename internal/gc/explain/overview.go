package explain

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/base/saturate"
	"github.com/jfrkit/jfrkit/internal/gc/heap"
	"github.com/jfrkit/jfrkit/internal/gc/pauses"
	"github.com/jfrkit/jfrkit/internal/query/filter"
	"github.com/jfrkit/jfrkit/internal/query/stats"
	"github.com/jfrkit/jfrkit/timeline"
)

// An Overview is the verdict on a whole recording.
type Overview struct {
	JVMs     []*timeline.JVM
	Start    time.Time         // of the recording, whatever the window
	Periods  []timeline.Period // the parts of the window that were recorded
	Recorded time.Duration     // their sum
	Pauses   stats.Spread

	// InPauses is the part of the pauses' Total that lies in the window, and Paused is its share of Recorded.
	InPauses time.Duration
	Paused   float64

	Kinds, Reasons []Group  // by total time, largest first
	Worst          []Judged // longest first

	Stops  Stops
	Stalls Stalls
	Heaps  []heap.Summary // one for each of JVMs

	Notes []string // what is missing from the recording, why, and how to get it; and what else bears on the pauses
}

// A Judged is a pause with its verdict.
type Judged struct {
	Collection *timeline.Collection
	Pause      *timeline.Pause
	Verdict
}

// A Tally collects an [Overview] from a stream of pauses, stops, stalls and collections, in bounded memory.
type Tally struct {
	Top    int           // the number of the longest pauses, stops and stalls to keep
	Window filter.Window // that they all touch

	all            stats.Sample
	inPauses       time.Duration
	kinds, reasons groups
	causes         causeTally
	worst          stats.Longest[Judged]
	gaps           gaps

	stops  stopTally
	stalls stallTally
	heaps  heap.Tally
}

// Add counts a pause of c, and returns its diagnosis. If it keeps the pause as one of the worst
// so far, it gives the pause a copy of its Spans, so the caller may reuse the memory of the original.
func (t *Tally) Add(c *timeline.Collection, p *timeline.Pause) timeline.Diagnosis {
	d := p.Diagnose()
	t.all.Add(p.Duration)
	t.inPauses = saturate.Add(t.inPauses, t.inWindow(c.JVM, p.Start, p.Duration))
	t.kinds.add(Label(p), p.Duration)
	t.reasons.add(string(d.Reason), p.Duration)
	t.causes.add(c, p)
	t.gaps.add(p)
	t.gaps.addWorkers(c.JVM, p)
	if t.worst.Add(Judged{Collection: c, Pause: p}, p.Duration, t.Top) {
		p.Spans = slices.Clone(p.Spans)
	}
	return d
}

// Visitor returns what fills the tally.
func (t *Tally) Visitor() pauses.Visitor {
	return pauses.Visitor{
		Collection: t.heaps.Add,
		Allocation: t.heaps.AddAllocation,
		Pause: func(c *timeline.Collection, p *timeline.Pause) error {
			t.Add(c, p)
			return nil
		},
		Stop: func(s *timeline.Stop) error {
			t.addStop(s)
			return nil
		},
		Stall: func(s *timeline.Stall) error {
			t.addStall(s)
			return nil
		},
	}
}

// inWindow returns the part of a stretch of time that lies in the window.
func (t *Tally) inWindow(jvm *timeline.JVM, start time.Time, d time.Duration) time.Duration {
	if t.Window.Empty() {
		return d
	}
	var window timeline.Period
	window.Start, window.End = t.Window.Bounds(jvm.FileStart)
	part := clip(timeline.Period{Start: start, End: start.Add(d)}, window)
	return max(part.End.Sub(part.Start), 0)
}

// clip cuts a period to a window, in which a zero bound is open. If they do not meet, the result ends before it starts.
func clip(period, window timeline.Period) timeline.Period {
	if period.Start.Before(window.Start) {
		period.Start = window.Start
	}
	if !window.End.IsZero() && period.End.After(window.End) {
		period.End = window.End
	}
	return period
}

// Overview returns the result, given the recording's JVMs.
func (t *Tally) Overview(jvms []*timeline.JVM) *Overview {
	o := &Overview{
		JVMs: jvms, Pauses: t.all.Spread(), InPauses: t.inPauses,
		Kinds: t.kinds.list(t.all.Total()), Reasons: t.reasons.list(t.all.Total()), Worst: t.worst.List(t.Top),
	}
	for i := range o.Worst {
		w := &o.Worst[i]
		w.Verdict = Judge(w.Collection, w.Pause)
	}
	if len(jvms) > 0 {
		o.Start = jvms[0].FileStart
	}
	window := pauses.Period(&t.Window, jvms)
	o.Periods, o.Recorded = Recorded(jvms, window)
	o.Paused = min(ratio(o.InPauses, o.Recorded), 1)
	for _, jvm := range jvms {
		_, recorded := Recorded([]*timeline.JVM{jvm}, window)
		o.Heaps = append(o.Heaps, t.heaps.Summary(jvm, recorded))
	}
	o.Stops, o.Stalls = t.stops.result(t.Top, o.Recorded), t.stalls.result(t.Top, o.Heaps)
	if o.Stalls.Count > 0 && len(o.Stalls.Worst) == 0 {
		o.Notes = []string{o.Stalls.Advice}
	}
	o.Notes = slices.Concat(o.Notes, t.causes.notes(o), o.stopNotes(), PacingNotes(jvms), t.gaps.notes(jvms, window))
	return o
}

// Recorded returns the periods that the JVMs recorded within a window, and their sum.
func Recorded(jvms []*timeline.JVM, window timeline.Period) (periods []timeline.Period, sum time.Duration) {
	for _, jvm := range jvms {
		for _, period := range jvm.Recorded {
			if period = clip(period, window); period.Start.Before(period.End) {
				periods = append(periods, period)
				sum = saturate.Add(sum, period.End.Sub(period.Start))
			}
		}
	}
	return periods, sum
}

// missedNote says what the recording covers, for a window that lies outside it.
func missedNote(jvms []*timeline.JVM) string {
	start := jvms[0].FileStart
	var length time.Duration
	for _, jvm := range jvms {
		for _, period := range jvm.Recorded {
			length = max(length, period.End.Sub(start))
		}
	}
	return fmt.Sprintf("The recording begins at %s and ends %s later. It covers none of the time that --from and --to choose.",
		start.Format(time.RFC3339), display.Duration(length))
}

// Headline gives the share of time paused in a sentence. The time stopped
// comes before it if that differs, and any allocation stalls after it.
func (o *Overview) Headline() string {
	sentences := []string{o.pauseHeadline()}
	if o.StopsDiffer() {
		sentences = slices.Insert(sentences, 0, o.stopHeadline())
	}
	if o.Stalls.Count > 0 {
		sentences = append(sentences, o.Stalls.headline())
	}
	if o.InPauses < o.Pauses.Total || o.Stops.Stopped < o.Stops.Total || o.Stalls.Stalled < o.Stalls.Total {
		sentences = append(sentences, "The sums end at the window's edges; below, each counts in full.")
	}
	return strings.Join(sentences, " ")
}

func (o *Overview) pauseHeadline() string {
	switch {
	case o.Pauses.Count > 0:
	case lacksGCEvents(o.JVMs):
		return noGCEvents(o.JVMs)
	case o.Recorded == 0:
		return "No pauses were recorded."
	default:
		return "No pauses in " + display.Duration(o.Recorded) + "."
	}
	return fmt.Sprintf("%s took %s, or %s of the time.", display.Count(o.Pauses.Count, "pause"), display.PartOf(o.InPauses, o.Recorded), display.Percent(o.Paused))
}
