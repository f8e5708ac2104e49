package htmlreport

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/base/intern"
	"github.com/jfrkit/jfrkit/internal/gc/explain"
	"github.com/jfrkit/jfrkit/internal/gc/names"
	"github.com/jfrkit/jfrkit/timeline"
)

// The most that a page holds of one pause.
const (
	mostSpans = 100_000
	mostRows  = 500
)

// A detail is the swimlanes and the table of one pause.
type detail struct {
	Phases  []phase  `json:"phases,omitempty"`
	Threads []string `json:"threads,omitempty"`
	Spans   []span   `json:"spans,omitempty"`
	Steps   []span   `json:"steps,omitempty"`
	Rows    []row    `json:"rows,omitempty"`
	Culprit int      `json:"culprit"` // the worker that the verdict names, or -1
	Notes   []string `json:"notes,omitempty"`

	phases  intern.Table[phase]
	threads intern.Table[string]
}

type phase struct {
	Name string `json:"name"`
	Role role   `json:"role"`
}

// A span is the indexes of its phase and thread, then its worker, depth, offset and duration.
type span [6]int64

// A row is an [explain.Row].
type row struct {
	Phase    int        `json:"phase"`
	LogTitle string     `json:"logTitle,omitempty"`
	Depth    int        `json:"depth,omitempty"`
	Derived  bool       `json:"derived,omitempty"`
	IsCount  bool       `json:"isCount,omitempty"`
	Figures  [5]float64 `json:"figures"` // min, avg, max, diff, sum
	Workers  int        `json:"workers"`
}

// A role chooses a phase's colour.
type role string

const (
	scansRoots role = "roots"
	scansHeap  role = "scan"
	copies     role = "copy"
	references role = "references"
	waits      role = "wait"
	startsLate role = "late"
	otherWork  role = "other"
	otherStep  role = "step" // of the pause as a whole
)

func roleOf(name string, round timeline.Round) role {
	switch step := names.StepOf(name); {
	case step == names.Terminate:
		return waits
	case round == timeline.References, names.ProcessesReferences(name):
		return references
	case step == names.ScanRoots, names.ScansRoots(name):
		return scansRoots
	case step == names.Copy, names.TracesHeap(name):
		return copies
	case step.Copies():
		return scansHeap
	}
	return otherWork
}

func derivedRole(name string) role {
	if name == explain.LateStart {
		return startsLate
	}
	return copies
}

// A nesting is the stack of the roles of the enclosing phases, so that a phase with no role
// of its own can take its parent's. It starts out holding the default for outermost phases,
// and must be given every phase, parents first.
type nesting []role

func (n *nesting) roleOf(name string, round timeline.Round, depth int) role {
	*n = (*n)[:min(max(depth, 0)+1, len(*n))]
	r := roleOf(name, round)
	if r == otherWork {
		r = (*n)[len(*n)-1]
	}
	*n = append(*n, r)
	return r
}

func newDetail(c *timeline.Collection, p *timeline.Pause) *detail {
	alone := *c
	alone.Pauses = []timeline.Pause{*p}
	verdict := explain.Judge(c, p)
	d := &detail{Culprit: verdict.NamedWorker(), Notes: explain.Notes(&alone)}
	d.Spans = append(d.lateStarts(p.Spans), d.spans(p.Spans, otherWork)...)
	d.Steps = d.spans(p.Levels, otherStep)
	d.addRows(explain.Table(p))
	d.Phases, d.Threads = d.phases.Values, d.threads.Values
	return d
}

func (d *detail) phase(title string, r role) int {
	number, _ := d.phases.Add(phase{legible(title), r})
	return int(number)
}

func (d *detail) span(phase int, s *timeline.Span) span {
	thread, _ := d.threads.Add(legible(s.Thread))
	return span{int64(phase), int64(thread), int64(s.Worker), int64(s.Depth), int64(s.Offset), int64(s.Duration)}
}

// spans converts all of the spans or, if they are too many, the longest.
func (d *detail) spans(all []timeline.Span, outermost role) []span {
	shortest := time.Duration(math.MinInt64)
	if len(all) > mostSpans {
		sorted := slices.SortedFunc(slices.Values(all), func(a, b timeline.Span) int { return cmp.Compare(b.Duration, a.Duration) })
		shortest = sorted[mostSpans].Duration
		d.Notes = append(d.Notes, fmt.Sprintf("Of %s, those of %s or less are not drawn. The table counts them all.",
			display.Count(len(all), "event"), display.Duration(shortest)))
	}
	var spans []span
	roles := nesting{outermost}
	for i := range all {
		s := &all[i]
		r := roles.roleOf(s.Name, s.Round, s.Depth) // even if s is left out, so that the nesting stays right
		if s.Duration > shortest {
			spans = append(spans, d.span(d.phase(explain.Title(s.Name, s.Round), r), s))
		}
	}
	return spans
}

// lateStarts returns a span for each worker, from when the first worker began until it began itself.
// These are the delays that the row [explain.LateStart] sums up.
func (d *detail) lateStarts(all []timeline.Span) []span {
	var starts []timeline.Span
	first := time.Duration(math.MaxInt64)
	for _, s := range all {
		again := len(starts) > 0 && starts[len(starts)-1].Worker == s.Worker
		if s.Name == names.ExtRootScan && s.Depth == 0 && s.Round == timeline.Main && !again {
			starts = append(starts, s)
			first = min(first, s.Offset)
		}
	}
	var spans []span
	for _, s := range starts[:min(len(starts), mostSpans)] {
		s.Duration = s.Offset - first
		s.Offset = first
		if s.Duration > 0 {
			spans = append(spans, d.span(d.phase(explain.LateStart, startsLate), &s))
		}
	}
	return spans
}

func (d *detail) addRows(table []explain.Row) {
	if len(table) > mostRows {
		d.Notes = append(d.Notes, fmt.Sprintf("The table leaves out its last %s; jfrdump gc --id --json has them all.", display.Count(len(table)-mostRows, "row")))
		table = table[:mostRows]
	}
	roles := nesting{otherWork}
	for _, r := range table {
		role := roles.roleOf(r.Name, r.Round, r.Depth)
		if r.Derived {
			role = derivedRole(r.Name)
		}
		d.Rows = append(d.Rows, row{
			d.phase(explain.Title(r.Name, r.Round), role), r.LogTitle, r.Depth, r.Derived, r.IsCount,
			[5]float64{float64(r.Min), r.Avg, float64(r.Max), float64(r.Diff), float64(r.Sum)}, r.Workers,
		})
	}
}
