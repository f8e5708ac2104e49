package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/timeline"
)

// The verdicts on a whole comparison.
const (
	Regression   = "regression"
	Improvement  = "improvement"
	NoRegression = "no-regression"
	CannotTell   = "cannot-tell"
	TradeOff     = "trade-off"
)

// Verdict returns one of the verdicts above.
func (r *Report) Verdict() string {
	was, is := r.Loads()
	switch {
	case r.Regressed():
		return Regression
	case r.TradeOff:
		return TradeOff
	case r.warning() != "":
		return CannotTell
	case r.stopsImproved():
		return Improvement
	case r.obstacle() != "":
		return CannotTell
	case r.any(isFaster) && !is.exceeds(was, 1):
		return Improvement
	}
	return NoRegression
}

// stopsImproved reports whether the application loses clearly less time, and its longest stops may be no worse.
func (r *Report) stopsImproved() bool {
	fell := func(c timeline.StopChange) bool {
		const clearlyGone = 5
		return c.Outcome == timeline.Faster || c.Outcome == timeline.Removed && isNoticeable(c) && c.Base.Count >= clearlyGone
	}
	return (fell(r.Stopped) || fell(r.Stalled)) && r.LongestStops.Low <= 1
}

func isCompared(k *timeline.KindChange) bool { return k.Ratio > 0 }
func isFaster(k *timeline.KindChange) bool   { return k.Outcome == timeline.Faster }

func isNewAndCostly(k *timeline.KindChange) bool {
	return k.Outcome == timeline.Added && (k.Name == string(timeline.Full) || k.Name == string(timeline.Degenerated))
}

// Headline gives the verdict in a sentence or two.
func (r *Report) Headline() string {
	was, is := r.Loads()
	rose := fmt.Sprintf("but the share of time paused rose from %s to %s.", display.Percent(was.Share), display.Percent(is.Share))
	switch verdict := r.Verdict(); {
	case verdict == CannotTell:
		return "Cannot tell: " + cmp.Or(r.warning(), r.obstacle())
	case verdict == Regression:
		return "Regression." + r.caveat(r.first(func(k *timeline.KindChange) bool { return k.Regression }))
	case verdict == TradeOff:
		return fmt.Sprintf("Trade-off: %s are longer, but the time stopped fell from %s to %s, and the longest stops are no worse.",
			inSentence(r.first(func(k *timeline.KindChange) bool { return k.Outcome == timeline.Slower })),
			display.Percent(r.Stopped.Base.Share), display.Percent(r.Stopped.New.Share))
	case verdict == Improvement:
		return "Improvement." + r.caveat(r.first(isFaster))
	case r.any(isFaster):
		return subjectOf(r.first(isFaster)) + " are shorter, " + rose + r.caveat(r.first(isFaster))
	case is.exceeds(was, 2):
		return "No regression in the length of pauses, " + rose + r.caveat(r.first(isCompared))
	}
	return "No regression." + r.caveat(r.first(isCompared))
}

// warning says what may have got worse without being a regression. It is empty if nothing has.
func (r *Report) warning() string {
	switch {
	case r.BaseRuns > 0 && r.any(isNewAndCostly):
		return inSentence(r.first(isNewAndCostly)) + " are new, but not enough to call a regression."
	case r.Stalled.Outcome == timeline.Added:
		return "allocation stalls are new, but not enough to call a regression."
	case r.stopSettingsDiffer() && (r.Stopped.Outcome == timeline.Slower || r.LongestStops.Outcome == timeline.Slower):
		return "the stops look worse, but the new side also records more of them."
	}
	return ""
}

// obstacle says why the runs cannot show that nothing got worse. It is empty if they can.
func (r *Report) obstacle() string {
	const hidden = " could have doubled, or not changed at all. Record for longer, or give more runs."
	tooFew := func(k *timeline.KindChange) bool { return k.Outcome == timeline.TooFew }
	switch {
	case r.Base.isLeftOut():
		return "the base side has no GC events."
	case r.New.isLeftOut():
		return "the new side has no GC events."
	case r.BaseRuns == 0 && r.NewRuns == 0:
		return "neither side has any pauses."
	case r.BaseRuns == 0:
		return "the base side has no pauses."
	case r.NewRuns == 0:
		return "the new side has no pauses."
	case !r.any(isCompared) && !r.any(tooFew):
		return "the sides have no kind of pause in common."
	case !r.any(isCompared) || tooFew(&r.Kinds[0]):
		return "too few pauses. A kind of pause needs three on each side after warm-up."
	case mayHaveDoubled(r.Kinds[0].Low, r.Kinds[0].High):
		return "the length of " + inSentence(&r.Kinds[0]) + hidden
	case mayHaveDoubled(r.Stopped.Low, r.Stopped.High) && isNoticeable(r.Stopped):
		return "the time stopped" + hidden
	case mayHaveDoubled(r.Stalled.Low, r.Stalled.High) && isNoticeable(r.Stalled):
		return "the time stalled" + hidden
	}
	return ""
}

func mayHaveDoubled(low, high float64) bool { return low <= 1 && high >= 2 }

// isNoticeable reports whether either side loses a hundredth of its time. A doubling of less would not be a regression.
func isNoticeable(c timeline.StopChange) bool { return max(c.Base.Share, c.New.Share) >= 0.01 }

// inSentence is [subjectOf] for the middle of a sentence.
func inSentence(k *timeline.KindChange) string {
	return strings.TrimPrefix(k.Name, "Pause ") + " pauses"
}

// caveat returns a warning if the verdict on k rests on one run a side and few pauses.
func (r *Report) caveat(k *timeline.KindChange) string {
	const few = 10
	if k == nil {
		return ""
	}
	fewest := len(k.New.Samples)
	if k.Outcome != timeline.Added && k.Outcome != timeline.MoreFrequent {
		fewest = min(fewest, len(k.Base.Samples))
	}
	if r.BaseRuns > 1 || r.NewRuns > 1 || fewest >= few {
		return ""
	}
	return " This rests on one run a side, one of them with only " + display.Count(fewest, "such pause") + "."
}

// first returns the kind with the most time paused among those that pass a test, or nil.
func (r *Report) first(is func(*timeline.KindChange) bool) *timeline.KindChange {
	if i := slices.IndexFunc(r.Kinds, func(k timeline.KindChange) bool { return is(&k) }); i >= 0 {
		return &r.Kinds[i]
	}
	return nil
}

func (r *Report) any(is func(*timeline.KindChange) bool) bool { return r.first(is) != nil }
