// Package diff puts a comparison of recordings into words and tables.
// Its strings hold recorded text as it is, so whatever writes them must escape them.
package diff

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/gc/explain"
	"github.com/jfrkit/jfrkit/internal/gc/names"
	"github.com/jfrkit/jfrkit/timeline"
)

// A Report is a comparison, with the sides and the options that it was made from.
type Report struct {
	*timeline.Comparison
	Base, New *Side
	Options   timeline.CompareOptions
}

// Compare compares two sides.
func Compare(base, next *Side, o timeline.CompareOptions) *Report {
	return &Report{timeline.Compare(base.Profiles, next.Profiles, &o), base, next, o}
}

// Findings has a short paragraph for each figure of the stops and each kind of pause
// that bears on the verdict, regressions first, and then one for the shares of time and the allocation.
func (r *Report) Findings() []string {
	var regressions, others []string
	for _, f := range r.figures() {
		switch text := r.finding(&f); {
		case f.Regression:
			regressions = append(regressions, text)
		case text != "":
			others = append(others, text)
		}
	}
	for i := range r.Kinds {
		k := &r.Kinds[i]
		switch text := finding(k, i == 0); {
		case k.Regression:
			regressions = append(regressions, text)
		case text != "":
			others = append(others, text)
		}
	}
	if text := r.background(); text != "" {
		others = append(others, text)
	}
	return append(regressions, others...)
}

// background gives the figures that are not judged.
func (r *Report) background() string {
	var sentences []string
	if was, is := r.Loads(); was.Recorded > 0 && is.Recorded > 0 {
		sentences = append(sentences, fmt.Sprintf("The share of time paused went from %s to %s.", display.Percent(was.Share), display.Percent(is.Share)))
	}
	if was, is := r.Base.Allocation, r.New.Allocation; was.Known() && is.Known() {
		sentences = append(sentences, fmt.Sprintf("The allocation rate went from %s to %s.", explain.Rate(was.PerSecond()), explain.Rate(is.PerSecond())))
	}
	return strings.Join(sentences, " ")
}

func finding(k *timeline.KindChange, isLargest bool) string {
	subject := subjectOf(k)
	medians := fmt.Sprintf("the median went from %s to %s.", display.Duration(k.Base.Median), display.Duration(k.New.Median))
	switch {
	case k.Outcome == timeline.Slower:
		return fmt.Sprintf("%s are slower: %s %s", subject, medians, cause(k))
	case k.Outcome == timeline.Faster:
		return fmt.Sprintf("%s are faster: %s %s", subject, medians, cause(k))
	case k.Outcome == timeline.MoreFrequent:
		return fmt.Sprintf("%s are more frequent: %s took %s, against %s that took %s.", subject,
			display.Count(k.NewPauses.Count, "pause"), display.Duration(k.NewPauses.Total),
			display.Count(k.BasePauses.Count, "pause"), display.Duration(k.BasePauses.Total))
	case k.Outcome == timeline.Added && k.Regression, isNewAndCostly(k):
		return fmt.Sprintf("%s are new: %s took %s.", subject, display.Count(k.NewPauses.Count, "pause"), display.Duration(k.NewPauses.Total))
	case k.Outcome == timeline.Unchanged && isLargest && k.High >= 10:
		return subject + " are within noise, which here could hide even a tenfold slowdown."
	case k.Outcome == timeline.Unchanged && isLargest:
		return fmt.Sprintf("%s are within noise, which here could hide a slowdown of up to %s.", subject, display.Percent(k.High-1))
	case k.Outcome == timeline.Minor && isLargest:
		return fmt.Sprintf("%s changed by %s, which is beyond noise but too little to count.", subject, display.Change(k.Ratio))
	case k.Outcome == timeline.TooFew && isLargest:
		return subject + " take the most time, but there are too few of them to compare."
	}
	return ""
}

// subjectOf names the pauses of a kind at the start of a sentence: "Young pauses", "Init Mark pauses".
func subjectOf(k *timeline.KindChange) string {
	name := strings.TrimPrefix(k.Name, "Pause ")
	if name != "" && 'a' <= name[0] && name[0] <= 'z' {
		name = strings.ToUpper(name[:1]) + name[1:]
	}
	return name + " pauses"
}

// cause says which phase explains a change.
func cause(k *timeline.KindChange) string {
	text := "No one phase recorded on both sides explains it."
	if len(k.Cause) > 0 {
		outer, inner := &k.Phases[k.Cause[0]], &k.Phases[k.Cause[len(k.Cause)-1]]
		text = "The cause is"
		if outer.Outcome == timeline.Unchanged {
			text = "The likeliest cause, though within noise by itself, is"
		}
		text += fmt.Sprintf(" %s (%s a pause)", quoted(outer), display.SignedDuration(outer.Effect))
		if inner != outer {
			text += partOfCause(inner, outer)
			// A step that scans also copies the objects that it finds. Such a step is second in
			// the chain of causes: after the total of scanning and copying, before any group of roots.
			if step := names.StepOf(k.Phases[k.Cause[1]].Name); step.Copies() && step != names.Copy {
				text += ", which includes copying what it finds"
			}
		}
		text += "."
		if wait := waiting(k); wait != nil && wait != outer {
			text += fmt.Sprintf(" The other workers wait for it in %s (%s).", wait.Name, display.SignedDuration(wait.Effect))
		}
	}
	if was, is := k.BasePauses.Reason, k.NewPauses.Reason; was != is && was != timeline.Unknown && is != timeline.Unknown {
		text += fmt.Sprintf(" The most common diagnosis went from %s to %s.", was, is)
	}
	return text
}

// partOfCause names the nested phase that has most of a change. It can have more than all, if the rest moved the other way.
func partOfCause(inner, outer *timeline.PhaseChange) string {
	effect := display.SignedDuration(inner.Effect)
	switch {
	case effect == display.SignedDuration(outer.Effect):
		return ", all of it in " + quoted(inner)
	case inner.Effect.Abs() < outer.Effect.Abs():
		return fmt.Sprintf(", mostly %s (%s)", quoted(inner), effect)
	}
	return fmt.Sprintf(", all of it in %s (%s, of which the other parts offset %s)", quoted(inner), effect, display.Duration((inner.Effect - outer.Effect).Abs()))
}

// waiting returns the main round's Termination, in which idle workers wait for the others,
// if it changed in the same direction as the pause, and by at least a third as much as the cause.
func waiting(k *timeline.KindChange) *timeline.PhaseChange {
	for i := range k.Phases {
		if p := &k.Phases[i]; p.Name == names.Termination && p.Round == timeline.Main && p.Outcome == k.Outcome &&
			p.Effect.Abs() >= k.Phases[k.Cause[0]].Effect.Abs()/3 {
			return p
		}
	}
	return nil
}

func title(p *timeline.PhaseChange) string { return explain.Title(p.Name, p.Round) }

// quoted returns a phase's title for use within a sentence.
func quoted(p *timeline.PhaseChange) string {
	if name := title(p); strings.Contains(name, " ") {
		return `"` + name + `"`
	}
	return title(p)
}

// Notes says what limits the comparison.
func (r *Report) Notes() []string {
	notes := r.inputNotes()
	if r.BaseRuns == 1 && r.NewRuns == 1 && (r.any(isCompared) || r.Regressed()) {
		notes = append(notes, "With one run a side, the noise between runs is assumed, not measured, and only large changes show. "+
			"Give three or more interleaved runs to --base and --new.")
	}
	if r.stopSettingsDiffer() {
		notes = append(notes, "The sides differ in which safepoints and VM operations they record, so a change in the stops counts only against the side that records less. "+
			"Record both with the same settings.")
	}
	collector := func(jvm *timeline.JVM) string { return jvm.Collector }
	if was, is := r.Base.distinct(collector), r.New.distinct(collector); len(was) > 0 && len(is) > 0 && !slices.Equal(was, is) {
		notes = append(notes, fmt.Sprintf("The collector changed from %s to %s. A kind of pause that is new counts as a regression if it is much longer than the base's pauses, and common. "+
			"Concurrent work is not compared.",
			strings.Join(was, " and "), strings.Join(is, " and ")))
	}
	for _, side := range []struct {
		name string
		*Side
	}{{"base", r.Base}, {"new", r.New}} {
		if len(side.DescribeJVMs()) > 1 {
			notes = append(notes, "The "+side.name+" side mixes different JVMs, whose differences count as noise.")
		}
		if slices.ContainsFunc(side.JVMs, func(jvm *timeline.JVM) bool { return jvm.ParallelEvents == timeline.Thresholded }) {
			notes = append(notes, "A threshold left out short per-worker events on the "+side.name+" side, so its phases read low.")
		}
	}
	if lacking := r.lackingSpans(); lacking != "" {
		notes = append(notes, lacking+" per-worker events (jdk.GCPhaseParallel), so only pauses and their steps are compared. "+
			"jfrdump gc says why they are missing and how to record them.")
	}
	return append(notes, explain.PacingNotes(slices.Concat(r.Base.JVMs, r.New.JVMs))...)
}

// lackingSpans begins a sentence that says which side lacks per-worker events. It is empty if there is nothing to say.
func (r *Report) lackingSpans() string {
	hasSpans := func(p *timeline.Pause) bool { return p != nil && len(p.Spans) > 0 }
	inBase := r.any(func(k *timeline.KindChange) bool { return hasSpans(k.BasePauses.Typical) })
	inNew := r.any(func(k *timeline.KindChange) bool { return hasSpans(k.NewPauses.Typical) })
	switch {
	case inBase && inNew, !r.any(isCompared):
		return ""
	case inBase:
		return "Only the base side has"
	case inNew:
		return "Only the new side has"
	}
	return "Neither side has"
}

// Legend says how to read the tables.
func (r *Report) Legend() string {
	warmUp := "without each run's first pauses"
	if d := r.Options.WarmUp; d > 0 {
		warmUp = "without each run's first " + d.String()
	} else if d < 0 {
		warmUp = "with warm-up"
	}
	return fmt.Sprintf("Times of pauses are medians, %s; a parallel phase's is its slowest worker's. "+
		"The change is in the trimmed geometric mean; ~ is within noise. The threshold is %.4g%%.", warmUp, r.Threshold*100)
}
