package course

import (
	"time"

	"github.com/jfrkit/jfrkit/internal/query/series"
	"github.com/jfrkit/jfrkit/internal/query/table"
	"github.com/jfrkit/jfrkit/timeline"
)

// The IDs of tracks. One that counts events has the name of their type.
const (
	Heap       = "heap"
	Allocation = "allocation"
	CPU        = "cpu"
)

// A Track is some figures through time that share a scale.
type Track struct {
	ID, Title string
	Limit     float64 // that they cannot pass, or 0
	Lines     []Line
}

// A Line is one figure of one JVM.
type Line struct {
	Name  string
	Unit  table.Unit
	Style Style
	Steps []Step // in order of time
}

// A Step is the value of a figure during a period, which has no length if it was read at one moment.
type Step struct {
	timeline.Period
	Value float64
}

// A Style says what a line is to its track.
type Style string

// The styles.
const (
	Level    Style = "level"    // the track's main figure
	Peak     Style = "peak"     // the most in each step
	Context  Style = "context"  // a figure to compare with
	Landmark Style = "landmark" // a few readings that matter
	Aside    Style = "aside"    // in another unit, and so off the scale
)

// PerSecond is the unit of a number of events in a second.
const PerSecond table.Unit = "1/s"

func (t *Track) add(name string, unit table.Unit, style Style, steps []Step) {
	if len(steps) > 0 {
		t.Lines = append(t.Lines, Line{name, unit, style, steps})
	}
}

// Readings turns points into steps without a length.
func Readings(points []series.Point) []Step {
	steps := make([]Step, len(points))
	for i, p := range points {
		steps[i] = Step{timeline.Period{Start: p.At, End: p.At}, p.Value}
	}
	return steps
}

// measures are amounts that were each measured over a stretch of time.
type measures struct{ bins series.Bins[measure] }

type measure struct {
	timeline.Period
	amount, seconds float64 // the period can have gaps
}

func (m measure) plus(other measure) measure {
	if other.Start.Before(m.Start) {
		m.Start = other.Start
	}
	if other.End.After(m.End) {
		m.End = other.End
	}
	return measure{m.Period, m.amount + other.amount, m.seconds + other.seconds}
}

func (m *measures) add(start time.Time, d time.Duration, amount float64, most int) {
	if d > 0 {
		m.bins.Add(start, measure{timeline.Period{Start: start, End: start.Add(d)}, amount, d.Seconds()}, most, measure.plus)
	}
}

// rates returns the amounts in a second.
func (m *measures) rates(most int) (steps []Step) {
	m.bins.Limit(most, measure.plus)
	for _, item := range m.bins.Items() {
		steps = append(steps, Step{item.Period, item.amount / item.seconds})
	}
	return steps
}

// A tally sums amounts that each arose at one moment.
type tally struct {
	all  sum
	bins series.Bins[sum]
}

type sum struct{ count, amount, most float64 }

func (s sum) plus(other sum) sum {
	return sum{s.count + other.count, s.amount + other.amount, max(s.most, other.most)}
}

func (t *tally) add(at time.Time, amount float64, most int) {
	one := sum{1, amount, amount}
	t.all = t.all.plus(one)
	t.bins.Add(at, one, most, sum.plus)
}

// steps gives a figure for every interval of some periods, also for those in which nothing arose. The intervals are at least as long as given.
func (t *tally) steps(periods []timeline.Period, least time.Duration, figure func(s sum, seconds float64) float64) (steps []Step) {
	t.bins.Widen(max(least, time.Millisecond), sum.plus)
	for _, p := range periods {
		for start := p.Start; start.Before(p.End); {
			s, end := t.bins.At(start)
			if end.After(p.End) || !end.After(start) {
				end = p.End
			}
			// In a sliver at the end of a period, one event would look like a flood.
			length := max(end.Sub(start), t.bins.Step()/2)
			steps = append(steps, Step{timeline.Period{Start: start, End: end}, figure(s, length.Seconds())})
			start = end
		}
	}
	return steps
}
