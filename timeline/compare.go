package timeline

import (
	"cmp"
	"slices"
	"time"
)

// DefaultThreshold is the threshold that [Compare] uses unless it is given another.
const DefaultThreshold = 0.1

// CompareOptions adjust [Compare]. The zero value gives the defaults.
type CompareOptions struct {
	// Threshold is the smallest change in a kind of pause that matters: 0.1 is 10%.
	// Zero means [DefaultThreshold]. With a negative value every change beyond noise matters.
	Threshold float64

	// WarmUp is the time at the start of each run's recording to leave out. Zero leaves out
	// the first tenth of its pauses, and at least two unless it has fewer than eight.
	// A negative value leaves out nothing.
	WarmUp time.Duration
}

// A Comparison says how the pauses and stops of a program changed.
type Comparison struct {
	// BaseRuns and NewRuns count the JVMs that paused. With one a side, the variation
	// between runs is assumed, not measured, and only large changes stand out.
	BaseRuns, NewRuns int

	Threshold float64 // the one that was applied; 0 if there was none

	Kinds []KindChange // by their time on both sides, largest first

	// Stopped compares the share of time stopped, LongestStops the length of the longest stops, and
	// Stalled the share of time stalled. They need profiles that were given stops; see [Profile.AddStop].
	Stopped, LongestStops, Stalled StopChange

	// TradeOff is set if some pauses are Slower, but the time stopped has clearly
	// fallen and the longest stops are no worse. Those pauses are then no regression.
	TradeOff bool
}

// Regressed reports whether any kind of pause, or any figure of the stops, is a regression.
func (c *Comparison) Regressed() bool {
	return c.Stopped.Regression || c.LongestStops.Regression || c.Stalled.Regression ||
		slices.ContainsFunc(c.Kinds, func(k KindChange) bool { return k.Regression })
}

// An Outcome is the verdict on one kind of pause, one phase or one figure of the stops.
type Outcome string

// The outcomes. More may be added.
const (
	Unchanged    Outcome = "unchanged" // within noise
	Minor        Outcome = "minor"     // beyond noise, but too small to matter to the pause time
	Slower       Outcome = "slower"
	Faster       Outcome = "faster"
	MoreFrequent Outcome = "more-frequent" // a kind of long pause that was rare no longer is
	Added        Outcome = "added"
	Removed      Outcome = "removed"
	TooFew       Outcome = "too-few" // a side has fewer than three pauses after warm-up
)

// A Change compares the times of one kind of pause, or of one phase in it.
type Change struct {
	Name      string
	Outcome   Outcome
	Base, New Distribution

	// Ratio is the new time over the old, between Low and High with 95% confidence over all
	// the kinds, or all the phases of a kind. It compares trimmed geometric means, which vary
	// less than medians do. All three are zero if a side has too few samples or none.
	Ratio, Low, High float64
}

// A Distribution is the times of one side, over all its runs and without warm-up.
type Distribution struct {
	Samples []time.Duration // in ascending order
	Median  time.Duration
}

// A KindChange compares the pauses of one kind. Its Name is the [Kind] or,
// for [Other], the name of the pause without any remark in brackets.
//
// Where young, concurrent-start, prepare-mixed and mixed pauses are each few, a further
// KindChange named "all evacuation" compares them together, and so counts them again.
type KindChange struct {
	Change

	// Regression is set if the pauses are Slower or MoreFrequent,
	// or Added while being long and too many to be chance; but see [Comparison.TradeOff].
	Regression bool

	BasePauses, NewPauses PauseSummary

	// Phases are those of both sides, each followed by those nested in it. There are none for a
	// kind that only one side has, and no workers' phases if only one side recorded any.
	Phases []PhaseChange

	// Cause explains a Slower or Faster outcome, if a phase does: indexes in Phases of an
	// outermost phase, and of each one nested in the last that has most of its change.
	Cause []int
}

// A PauseSummary describes one side's pauses of one kind.
type PauseSummary struct {
	Count  int           // with warm-up
	Total  time.Duration // with warm-up
	Reason Reason        // the most common diagnosis

	// Typical is a pause of about the median length, or any pause if all are in the warm-up.
	// It is part of Collection. Both may be nil.
	Typical    *Pause
	Collection *Collection
}

// A PhaseChange compares a phase, over the pauses that have it. The time of a parallel
// phase is its slowest worker's, so phases do not add up to the pause.
//
// Two phases are derived. "Scan and copy" is the parent of G1's phases that copy objects in the [Main]
// and [Optional] rounds, among which time shifts by chance. "Outside any phase" is what no event covers.
type PhaseChange struct {
	Change
	Round Round
	Depth int
	Step  bool // it is one of [Pause.Levels], which may share its name with a phase of the workers

	// Effect is the change in the phase's time in an average pause,
	// leaving out the shortest and the longest tenth of the pauses.
	Effect time.Duration
}

// Compare says whether the pauses and stops of next are worse than those of base. Nil options mean the defaults.
//
// The pauses of one run share its conditions, so the samples are the runs: more
// pauses narrow the uncertainty only so far, and more runs narrow it further.
// A phase never regresses by itself. It explains why its pauses did.
func Compare(base, next []*Profile, o *CompareOptions) *Comparison {
	if o == nil {
		o = new(CompareOptions)
	}
	threshold := max(cmp.Or(o.Threshold, DefaultThreshold), 0)
	m := &match{base: gather(base, o.WarmUp), next: gather(next, o.WarmUp), threshold: threshold}
	c := &Comparison{BaseRuns: m.base.runs, NewRuns: m.next.runs, Threshold: threshold}
	m.pairUp()
	for i := range m.pairs {
		c.Kinds = append(c.Kinds, m.compareKind(&m.pairs[i]))
	}
	m.compareStops(c)
	if c.TradeOff = c.isTradeOff(); c.TradeOff {
		for i := range c.Kinds {
			c.Kinds[i].Regression = false
		}
	}
	return c
}
