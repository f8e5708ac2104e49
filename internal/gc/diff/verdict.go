package diff

import (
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
)

// Verdict returns one of the verdicts above.
func (r *Report) Verdict() string {
	was, is := r.Loads()
	switch {
	case r.Regressed():
		return Regression
	case !r.any(isCompared) || r.any(isNewAndCostly) || r.Kinds[0].Outcome == timeline.TooFew:
		return CannotTell
	case r.any(isFaster) && !is.exceeds(was, 1):
		return Improvement
	}
	return NoRegression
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
		return "Cannot tell: " + r.obstacle()
	case verdict == Regression:
		return "Regression." + r.caveat(r.first(func(k *timeline.KindChange) bool { return k.Regression }))
	case verdict == Improvement:
		return "Improvement." + r.caveat(r.first(isFaster))
	case r.any(isFaster):
		return subjectOf(r.first(isFaster)) + " are shorter, " + rose + r.caveat(r.first(isFaster))
	case is.exceeds(was, 2):
		return "No regression in the length of pauses, " + rose + r.caveat(r.first(isCompared))
	}
	return "No regression." + r.caveat(r.first(isCompared))
}

// obstacle says why there is no verdict.
func (r *Report) obstacle() string {
	switch {
	case r.BaseRuns == 0 && r.NewRuns == 0:
		return "neither side has any pauses."
	case r.BaseRuns == 0:
		return "the base side has no pauses."
	case r.NewRuns == 0:
		return "the new side has no pauses."
	case r.any(isNewAndCostly):
		return strings.ToLower(subjectOf(r.first(isNewAndCostly))) + " are new, but not enough to call a regression."
	case r.any(func(k *timeline.KindChange) bool { return k.Outcome == timeline.TooFew }):
		return "too few pauses. A kind of pause needs three on each side after warm-up."
	}
	return "the sides have no kind of pause in common."
}

// caveat returns a warning if the verdict on k rests on one run a side and few pauses.
func (r *Report) caveat(k *timeline.KindChange) string {
	const few = 10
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
