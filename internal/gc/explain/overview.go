package explain

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/base/saturate"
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
	Paused   float64 // the pauses' share of Recorded

	Kinds, Reasons []Group  // by total time, largest first
	Worst          []Judged // longest first
	Notes          []string // what is missing from the recording, why, and how to get it; and what else bears on the pauses

	windowed bool
}

// A Group is the pauses of one [Label] or one reason.
type Group struct {
	Name string `json:"name"`
	stats.Spread
	Share float64 `json:"share"` // of the time paused
}

// A Judged is a pause with its verdict.
type Judged struct {
	Collection *timeline.Collection
	Pause      *timeline.Pause
	Verdict
}

// A Tally collects an [Overview] from a stream of pauses, in bounded memory.
type Tally struct {
	// Top is the number of worst pauses to keep.
	Top int

	all            stats.Sample
	kinds, reasons groups
	causes         groups // only those that causeAdvice knows
	worst          []Judged
	shortestKept   time.Duration
	gaps           gaps
}

// Add counts a pause of c. If it keeps the pause as one of the worst so far, it gives
// the pause a copy of its Spans, so the caller may reuse the memory of the original.
func (t *Tally) Add(c *timeline.Collection, p *timeline.Pause) {
	t.all.Add(p.Duration)
	t.kinds.add(Label(p), p.Duration)
	t.reasons.add(string(p.Diagnose().Reason), p.Duration)
	if causeAdvice(c.Cause) != "" {
		t.causes.add(c.Cause, p.Duration)
	}
	t.gaps.add(p)
	t.gaps.addWorkers(c.JVM, p)
	if t.Top == 0 || p.Duration < t.shortestKept {
		return
	}
	p.Spans = slices.Clone(p.Spans)
	t.worst = append(t.worst, Judged{Collection: c, Pause: p})
	// Sorting only when the list has doubled keeps the cost per pause low.
	if len(t.worst)/2 > t.Top {
		t.trim()
		t.shortestKept = t.worst[t.Top-1].Pause.Duration
	}
}

func (t *Tally) trim() {
	slices.SortStableFunc(t.worst, func(a, b Judged) int { return cmp.Compare(b.Pause.Duration, a.Pause.Duration) })
	t.worst = slices.Delete(t.worst, min(t.Top, len(t.worst)), len(t.worst))
}

// Overview returns the result, given the recording's JVMs and the window
// that the pauses were taken from. A zero bound of the window is open.
func (t *Tally) Overview(jvms []*timeline.JVM, window timeline.Period) *Overview {
	t.trim()
	for i := range t.worst {
		w := &t.worst[i]
		w.Verdict = Judge(w.Collection, w.Pause)
	}
	o := &Overview{
		JVMs: jvms, Pauses: t.all.Spread(),
		Kinds: t.kinds.list(t.all.Total()), Reasons: t.reasons.list(t.all.Total()),
		Worst: t.worst, windowed: window != timeline.Period{},
	}
	if len(jvms) > 0 {
		o.Start = jvms[0].FileStart
	}
	o.Periods, o.Recorded = Recorded(jvms, window)
	o.Paused = min(ratio(o.Pauses.Total, o.Recorded), 1)
	if o.stalls() != "" {
		o.Notes = []string{stallNote}
	}
	o.Notes = slices.Concat(o.Notes, o.causeNotes(t.causes.list(t.all.Total())), t.gaps.notes(jvms, window))
	return o
}

// Recorded returns the periods that the JVMs recorded within a window, and their sum.
func Recorded(jvms []*timeline.JVM, window timeline.Period) (periods []timeline.Period, sum time.Duration) {
	for _, jvm := range jvms {
		for _, period := range jvm.Recorded {
			if period.Start.Before(window.Start) {
				period.Start = window.Start
			}
			if !window.End.IsZero() && period.End.After(window.End) {
				period.End = window.End
			}
			if period.Start.Before(period.End) {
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

// Headline gives the number of pauses and the share of time paused in one sentence, and any allocation stalls in another.
func (o *Overview) Headline() string {
	switch {
	case o.Pauses.Count == 0 && o.Recorded == 0:
		return "No pauses were recorded."
	case o.Pauses.Count == 0:
		return "No pauses in " + display.Duration(o.Recorded) + "." + o.stalls()
	}
	return fmt.Sprintf("%s took %s, or %s of the time.",
		display.Count(o.Pauses.Count, "pause"), partOf(o.Pauses.Total, o.Recorded), display.Percent(o.Paused)) + o.stalls()
}

// Describe names a JVM in a few words: "OpenJDK 64-Bit Server VM 25.0.3+9-LTS, G1".
func Describe(jvm *timeline.JVM) string {
	name := cmp.Or(strings.TrimSpace(jvm.Name+" "+strings.TrimSpace(strings.TrimPrefix(release(jvm.Version), jvm.Name))), "Unnamed JVM")
	if jvm.Collector == "" {
		return name + ", collector not recorded"
	}
	return name + ", " + jvm.Collector + " collector"
}

// DescribeAll is [Describe] for the first few distinct JVMs. A last entry says if there are others.
func DescribeAll(jvms []*timeline.JVM) []string {
	const mostNames = 4
	var names []string
	for _, jvm := range jvms {
		switch name := Describe(jvm); {
		case slices.Contains(names, name):
		case len(names) == mostNames:
			return append(names, "and others")
		default:
			names = append(names, name)
		}
	}
	return names
}

// release picks the JDK's version out of HotSpot's long description of itself.
func release(version string) string {
	if m := releasePattern.FindStringSubmatch(version); m != nil {
		return m[1]
	}
	return version
}

// releasePattern finds the first parentheses after "JRE" that begin with a digit.
// Vendors put their own name in parentheses too, before or after the version.
var releasePattern = regexp.MustCompile(` JRE (?:\([^)]*\) )*?\((\d[^)]*)\)`)

// groups collects durations by name.
type groups map[string]*stats.Sample

func (g *groups) add(name string, d time.Duration) {
	const mostGroups = 32
	if *g == nil {
		*g = make(groups)
	}
	s := (*g)[name]
	if s == nil && len(*g) >= mostGroups {
		name = overflowName
		s = (*g)[name]
	}
	if s == nil {
		s = new(stats.Sample)
		(*g)[name] = s
	}
	s.Add(d)
}

func (g groups) list(total time.Duration) []Group {
	list := make([]Group, 0, len(g))
	for name, s := range g {
		list = append(list, Group{name, s.Spread(), ratio(s.Total(), total)})
	}
	slices.SortFunc(list, func(a, b Group) int { return cmp.Or(cmp.Compare(b.Total, a.Total), cmp.Compare(a.Name, b.Name)) })
	return list
}
