package timeline

import (
	"math"
	"slices"
	"time"

	"github.com/jfrkit/jfrkit/internal/base/saturate"
)

// A StopChange compares one figure of the stops or stalls. It is the zero value if a side has no run to compare.
type StopChange struct {
	Outcome    Outcome
	Regression bool
	Base, New  StopSummary

	// Ratio is the new figure over the old, between Low and High with 95% confidence
	// over all three figures. All are zero unless the outcome is from a test of that ratio.
	Ratio, Low, High float64
}

// A StopSummary describes one side's stops or stalls.
type StopSummary struct {
	Count   int
	Total   time.Duration
	Share   float64       // of the time recorded; for stalls it is summed over threads, and can exceed 1
	Longest time.Duration // the mean of each run's three longest
}

// What it takes for a change in the stops to count. docs/comparing.md has the false alarms that result.
const (
	stopAlarms = falseAlarms / 3 // for each of the three figures

	leastStopped = 0.01  // a change in the share of time
	leastStalled = 0.001 // lower, as a healthy JVM has no stalls at all
	leastLonger  = 10 * time.Millisecond

	longestNoise = 0.25 // between the longest stops of identical runs
	stallNoise   = 0.5  // stalls come in bursts, whenever a cycle starts too late
)

// compareStops fills in the figures that are about all stops together.
func (m *match) compareStops(c *Comparison) {
	base, next := m.base.exposures, m.next.exposures
	stops, stalls := func(e *exposure) *total { return &e.stops }, func(e *exposure) *total { return &e.stalls }
	was, is := summarize(base, stops), summarize(next, stops)
	if len(base) == 0 || len(next) == 0 {
		return
	}
	c.Stopped = m.compareShares(stops, runNoise, math.Abs(is.Share-was.Share) >= leastStopped)
	c.LongestStops = StopChange{Base: was, New: is}
	c.LongestStops.test(longestLevels(base), longestLevels(next), m.threshold, (is.Longest-was.Longest).Abs() >= leastLonger)
	c.Stopped.allowFor(base, next, Off, Thresholded, On)
	c.LongestStops.allowFor(base, next, Off, On) // a threshold lets the longest through

	// A change of collector trades stops for stalls, so stalls count only beyond what the stops make up for.
	change, offset := summarize(next, stalls).Share-summarize(base, stalls).Share, is.Share-was.Share
	if change*offset > 0 {
		offset = 0
	}
	c.Stalled = m.compareShares(stalls, stallNoise, math.Abs(change)-math.Abs(offset) >= max(leastStalled, m.threshold*min(was.Share, is.Share)))
}

func (m *match) compareShares(of func(*exposure) *total, noise float64, matters bool) StopChange {
	base, next := m.base.exposures, m.next.exposures
	s := StopChange{Base: summarize(base, of), New: summarize(next, of)}
	was, is := shareLevels(base, of, noise), shareLevels(next, of, noise)
	switch {
	case s.Base.Count == 0 && s.New.Count == 0:
		s.Outcome = Unchanged
	case s.Base.Count == 0:
		// The base must have run for long enough to have had a few at the new rate.
		expected := float64(s.New.Count) * min(recordedIn(base)/recordedIn(next), 1)
		s.Outcome, s.Regression = Added, matters && expected >= fewestTimes && 2*len(is) > len(next)
	case s.New.Count == 0:
		s.Outcome = Removed
	default:
		s.test(was, is, m.threshold, matters)
		// Runs without any have no level, so the ratio is of the runs that have some.
		s.Regression = s.Regression && s.New.Share > s.Base.Share
	}
	return s
}

// allowFor discounts a change that may be only in what the sides record. The settings are
// those that make a difference to the figure, in order; [Thresholded] otherwise counts as [On].
func (s *StopChange) allowFor(base, next []exposure, settings ...Setting) {
	rank := func(e exposure) int {
		if e.setting == Thresholded && !slices.Contains(settings, Thresholded) {
			return slices.Index(settings, On)
		}
		return slices.Index(settings, e.setting)
	}
	recordsMore := func(a, b []exposure) bool {
		return slices.ContainsFunc(a, func(x exposure) bool {
			return slices.ContainsFunc(b, func(y exposure) bool { return rank(y) >= 0 && rank(x) > rank(y) })
		})
	}
	s.Regression = s.Regression && !recordsMore(next, base)
	if (s.Outcome == Faster || s.Outcome == Removed) && recordsMore(base, next) {
		s.Outcome = Minor
	}
}

func recordedIn(runs []exposure) (nanoseconds float64) {
	for i := range runs {
		nanoseconds += float64(runs[i].recorded)
	}
	return nanoseconds
}

func (s *StopChange) test(base, next []level, threshold float64, matters bool) {
	var c Change
	if len(base) > 0 && len(next) > 0 {
		c.Ratio, c.Low, c.High = ratioOf(base, next, stopAlarms)
	}
	c.judge(threshold, matters)
	s.Outcome, s.Regression, s.Ratio, s.Low, s.High = c.Outcome, c.Outcome == Slower, c.Ratio, c.Low, c.High
}

// isTradeOff reports whether the application gains from a change that lengthens its typical pauses.
func (c *Comparison) isTradeOff() bool {
	// Identical runs differ by this much, so demanding less would leave the verdict to chance.
	const noWorse = 1 + longestNoise
	lengthened := slices.ContainsFunc(c.Kinds, func(k KindChange) bool { return k.Outcome == Slower })
	multiplied := slices.ContainsFunc(c.Kinds, func(k KindChange) bool { return k.Regression && k.Outcome != Slower })
	return lengthened && !multiplied && c.Stopped.Outcome == Faster && c.LongestStops.Ratio <= noWorse &&
		!c.LongestStops.Regression && !c.Stalled.Regression
}

func summarize(runs []exposure, of func(*exposure) *total) (s StopSummary) {
	var longest, withAny float64
	for i := range runs {
		t := of(&runs[i])
		s.Count, s.Total = s.Count+t.count, saturate.Add(s.Total, t.time)
		if t.count > 0 {
			mean, _ := t.longestMean()
			longest, withAny = longest+mean, withAny+1
		}
	}
	if s.Count > 0 {
		s.Share, s.Longest = float64(s.Total)/recordedIn(runs), toDuration(longest/withAny)
	}
	return s
}

// shareLevels returns the level of the share of time in each run that has one. A sum
// is as uncertain as its parts are uneven, and by one part more or less at the run's ends.
func shareLevels(runs []exposure, of func(*exposure) *total, noise float64) (levels []level) {
	for i := range runs {
		if t := of(&runs[i]); t.time > 0 {
			n, sum := float64(t.count), float64(t.time)
			levels = append(levels, level{math.Log(sum / float64(runs[i].recorded)), max(t.squares/(sum*sum)-1/n, 0) + 1/(n*n) + noise*noise})
		}
	}
	return levels
}

func longestLevels(runs []exposure) (levels []level) {
	for i := range runs {
		if t := &runs[i].stops; t.time > 0 {
			mean, variance := t.longestMean()
			levels = append(levels, level{math.Log(mean), variance + longestNoise*longestNoise})
		}
	}
	return levels
}

// longestMean returns the mean of the longest times, and its variance over its square.
// That is about 1 if one time dwarfs the rest, so that a single hiccup proves nothing.
func (t *total) longestMean() (mean, variance float64) {
	times := t.longest[:min(t.count, longestCompared)]
	n := float64(len(times))
	for _, d := range times {
		mean += float64(d) / n
	}
	if n == 1 || mean == 0 {
		return mean, 1
	}
	for _, d := range times {
		variance += math.Pow(float64(d)/mean-1, 2) / (n * (n - 1))
	}
	return mean, variance
}
