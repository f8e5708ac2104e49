package diff

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jfrkit/jfrkit/timeline"
)

// secondWith returns a run of one second with n young pauses of length d, and any others.
func secondWith(n int, d time.Duration, others ...timeline.Pause) *Side {
	start := time.Unix(1, 0)
	jvm := &timeline.JVM{Collector: "G1", Recorded: []timeline.Period{{Start: start, End: start.Add(time.Second)}}}
	s := &Side{JVMs: []*timeline.JVM{jvm}, Profiles: []*timeline.Profile{{}}}
	s.Profiles[0].Add(&timeline.Collection{JVM: jvm, Pauses: append(slices.Repeat([]timeline.Pause{{Kind: timeline.Young, Duration: d}}, n), others...)})
	return s
}

func TestHeadline(t *testing.T) {
	const ms = time.Millisecond
	for _, test := range []struct {
		next              *Side
		verdict, headline string
	}{
		{secondWith(20, ms), Improvement, "Improvement."},
		{secondWith(300, ms), NoRegression, "Young pauses are shorter, but the share of time paused rose from 10% to 30%."},
		{secondWith(100, 5*ms), NoRegression, "No regression in the length of pauses, but the share of time paused rose from 10% to 50%."},
		{secondWith(3, 50*ms), Regression, "Regression. This rests on one run a side, one of them with only 3 such pauses."},
		{
			secondWith(20, 5*ms, timeline.Pause{Kind: timeline.Degenerated, Duration: 50 * ms}),
			CannotTell, "Cannot tell: degenerated pauses are new, but not enough to call a regression.",
		},
	} {
		r := Compare(secondWith(20, 5*ms), test.next, timeline.CompareOptions{})
		if r.Verdict() != test.verdict || r.Headline() != test.headline {
			t.Errorf("got %s: %s\nwant %s: %s", r.Verdict(), r.Headline(), test.verdict, test.headline)
		}
		if findings := r.Findings(); !strings.HasPrefix(findings[len(findings)-1], "The share of time paused went from 10% to ") {
			t.Errorf("got %q", findings)
		}
	}
}

func TestFragmentsOfPausesAreNotCompared(t *testing.T) {
	fragment := timeline.Pause{Name: "GC Pause", Kind: timeline.Other, Inferred: true, Duration: time.Microsecond}
	if r := Compare(secondWith(20, time.Millisecond), secondWith(20, time.Millisecond, fragment), timeline.CompareOptions{}); len(r.Kinds) != 1 {
		t.Errorf("got %d kinds of pause, want only the young", len(r.Kinds))
	}
}

func TestIntervalText(t *testing.T) {
	for want, ends := range map[string][2]float64{
		"+51% to x10": {1.51, 10}, "x150 to x300": {150, 300}, "+87% or more": {1.87, 39238}, "too wide": {0.001, 7183}, "-99.9% to -85%": {1e-6, 0.15},
	} {
		if got := intervalText(ends[0], ends[1]); got != want {
			t.Errorf("%v: got %q, want %q", ends, got, want)
		}
	}
}

func TestNoiseIsNotMarkedAsTheCause(t *testing.T) {
	k := &timeline.KindChange{Cause: []int{0, 1}, Phases: []timeline.PhaseChange{
		{Change: timeline.Change{Outcome: timeline.Slower}, Effect: time.Second},
		{Change: timeline.Change{Outcome: timeline.Unchanged}, Effect: time.Second, Depth: 1},
	}}
	if rows := phaseTable(k).Rows; rows[0].Cells[6].Text != "slower: the cause" || rows[1].Cells[6].Text != "" {
		t.Errorf("got %+v and %+v", rows[0].Cells, rows[1].Cells)
	}
}

func TestAnIntervalThatHidesADoublingIsNoVerdict(t *testing.T) {
	const ms = time.Millisecond
	uneven := []timeline.Pause{{Kind: timeline.Young, Duration: ms}, {Kind: timeline.Young, Duration: 30 * ms}}
	r := Compare(secondWith(20, 5*ms), secondWith(0, 0, slices.Repeat(uneven, 3)...), timeline.CompareOptions{})
	if k := r.Kinds[0]; k.Low > 1 || k.High < 2 || r.Verdict() != CannotTell || !strings.Contains(r.Headline(), "young pauses could have doubled") {
		t.Errorf("from %.2f to %.2f: got %s", k.Low, k.High, r.Headline())
	}
}
