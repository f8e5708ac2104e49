package timeline_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/jfrkit/jfrkit/internal/testing/gctest"
	"github.com/jfrkit/jfrkit/internal/testing/testenv"
	"github.com/jfrkit/jfrkit/timeline"
)

func profileOf(timelines ...*timeline.Timeline) []*timeline.Profile {
	p := new(timeline.Profile)
	for _, t := range timelines {
		for i := range t.Collections {
			p.Add(&t.Collections[i])
		}
	}
	return []*timeline.Profile{p}
}

// runOf returns a run with the pauses of each kind spread evenly over it, a second apart.
func runOf(kinds ...[]timeline.Pause) *timeline.Timeline {
	run, jvm, longest := new(timeline.Timeline), new(timeline.JVM), 0
	for _, pauses := range kinds {
		longest = max(longest, len(pauses))
	}
	for step := range longest {
		for _, pauses := range kinds {
			for _, p := range pauses[step*len(pauses)/longest : (step+1)*len(pauses)/longest] {
				id := len(run.Collections)
				p.Start = time.Unix(int64(id), 0)
				run.Collections = append(run.Collections, timeline.Collection{GCID: uint32(id), JVM: jvm, Pauses: []timeline.Pause{p}})
			}
		}
	}
	return run
}

func pausesOf(n int, kind timeline.Kind, milliseconds float64) []timeline.Pause {
	return slices.Repeat([]timeline.Pause{{Kind: kind, Duration: time.Duration(milliseconds * 1e6)}}, n)
}

func outcomes(c *timeline.Comparison) (lines []string) {
	for _, k := range c.Kinds {
		line := k.Name + " " + string(k.Outcome)
		if k.Regression {
			line += "!"
		}
		lines = append(lines, line)
	}
	return lines
}

func causeOf(k *timeline.KindChange) (names []string) {
	for _, n := range k.Cause {
		names = append(names, k.Phases[n].Name)
	}
	return names
}

func TestCompareKinds(t *testing.T) {
	type kinds = [][]timeline.Pause
	young := pausesOf(40, timeline.Young, 5)
	named := func(name string, milliseconds float64) []timeline.Pause {
		return slices.Repeat([]timeline.Pause{{Kind: timeline.Other, Name: name, Duration: time.Duration(milliseconds * 1e6)}}, 40)
	}
	split := func(milliseconds float64) kinds {
		return kinds{pausesOf(2, timeline.Young, milliseconds), pausesOf(2, timeline.ConcurrentStart, milliseconds),
			pausesOf(2, timeline.PrepareMixed, milliseconds), pausesOf(2, timeline.Mixed, milliseconds)}
	}
	for _, test := range []struct {
		name       string
		base, next kinds
		want       []string
	}{
		{"doubled", kinds{young}, kinds{pausesOf(40, timeline.Young, 10)}, []string{"young slower!"}},
		{"halved", kinds{young}, kinds{pausesOf(40, timeline.Young, 2.5)}, []string{"young faster"}},
		{"many pauses do not make one run certain", kinds{pausesOf(5000, timeline.Young, 5)}, kinds{pausesOf(5000, timeline.Young, 6.5)}, []string{"young unchanged"}},
		{"two pauses", kinds{young}, kinds{pausesOf(2, timeline.Young, 500)}, []string{"young too-few"}},
		{"no pauses", nil, nil, nil},
		{"no base pauses", nil, kinds{young}, []string{"young added"}},
		{"no new pauses", kinds{young}, nil, []string{"young removed"}},
		{"a short kind triples", kinds{young, pausesOf(8, timeline.Cleanup, 0.2)}, kinds{young, pausesOf(8, timeline.Cleanup, 0.6)},
			[]string{"young unchanged", "cleanup minor"}},
		{"the longest kind triples, though it is rare",
			kinds{pausesOf(4000, timeline.Young, 5), pausesOf(8, timeline.Remark, 20)}, kinds{pausesOf(4000, timeline.Young, 5), pausesOf(8, timeline.Remark, 60)},
			[]string{"young unchanged", "remark slower!"}},
		{"microseconds", kinds{named("Pause Mark End", 0.01)}, kinds{named("Pause Mark End", 0.04)}, []string{"Pause Mark End minor"}},
		{"a remark in the name", kinds{named("Pause Final Mark (unload classes)", 1)}, kinds{named("Pause Final Mark", 3)}, []string{"Pause Final Mark slower!"}},
		{"full collections appear", kinds{young}, kinds{young, pausesOf(3, timeline.Full, 30)}, []string{"young unchanged", "full added!"}},
		{"one full collection", kinds{young}, kinds{young, pausesOf(1, timeline.Full, 30)}, []string{"young unchanged", "full added"}},
		{"full collections multiply", kinds{young, pausesOf(1, timeline.Full, 30)}, kinds{young, pausesOf(20, timeline.Full, 30)},
			[]string{"full more-frequent!", "young unchanged"}},
		{"a longer run has more of everything", kinds{young, pausesOf(4, timeline.Full, 30)}, kinds{pausesOf(400, timeline.Young, 5), pausesOf(40, timeline.Full, 30)},
			[]string{"young unchanged", "full unchanged"}},
		{"one marking cycle more", kinds{young}, kinds{young, pausesOf(4, timeline.Mixed, 12)}, []string{"young unchanged", "mixed added"}},
		{"a collector with shorter pauses", kinds{young}, kinds{named("Pause Mark End", 0.02)}, []string{"young removed", "Pause Mark End added"}},
		{"a collector with longer pauses", kinds{named("Pause Mark End", 0.02)}, kinds{young}, []string{"young added!", "Pause Mark End removed"}},
		{"evacuations of several kinds", split(5), split(12),
			[]string{"all evacuation slower!", "concurrent-start too-few", "mixed too-few", "prepare-mixed too-few", "young too-few"}},
		{"no time at all", kinds{pausesOf(9, timeline.Young, 0)}, kinds{pausesOf(9, timeline.Young, 0)}, []string{"young unchanged"}},
		{"from no time to some", kinds{pausesOf(9, timeline.Young, 0)}, kinds{young}, []string{"young slower!"}},
		{"centuries", kinds{young}, kinds{pausesOf(9, timeline.Young, 9e12)}, []string{"young slower!"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			c := timeline.Compare(profileOf(runOf(test.base...)), profileOf(runOf(test.next...)), nil)
			if diff := cmp.Diff(test.want, outcomes(c)); diff != "" {
				t.Errorf("(-want +got)\n%s", diff)
			}
		})
	}
}

func TestCompareWarmUp(t *testing.T) {
	run := profileOf(runOf(slices.Concat(pausesOf(10, timeline.Young, 50), pausesOf(90, timeline.Young, 5))))
	for warmUp, want := range map[time.Duration]int{0: 90, -1: 100, 30 * time.Second: 70} {
		k := timeline.Compare(run, run, &timeline.CompareOptions{WarmUp: warmUp}).Kinds[0]
		if got := k.Base.Samples; len(got) != want || k.BasePauses.Count != 100 || (slices.Max(got) > 5*time.Millisecond) != (warmUp < 0) {
			t.Errorf("WarmUp %v: %d of %d pauses, up to %v; want %d of 100", warmUp, len(got), k.BasePauses.Count, slices.Max(got), want)
		}
	}
}

// TestCompareErrorRates simulates runs, whose truth is known, in shapes that the recorded ones do not have.
func TestCompareErrorRates(t *testing.T) {
	if testing.Short() {
		t.Skip("makes thousands of comparisons")
	}
	const trials = 200
	for _, test := range []struct {
		name                       string
		baseRuns, newRuns, pauses  int
		kinds                      int
		runNoise, carryOver, power float64
	}{
		{"short runs", 1, 1, 18, 1, 0.1, 0, 0.8},
		{"long runs", 1, 1, 300, 1, 0.12, 0, 0.8},
		{"drifting runs", 1, 1, 60, 1, 0.1, 0.8, 0.8},
		{"four kinds", 1, 1, 18, 4, 0.1, 0, 0.8},
		{"three a side", 3, 3, 18, 1, 0.14, 0, 0.95},
		{"five against one", 5, 1, 18, 1, 0.14, 0, 0.8},
		{"a noisy host", 8, 8, 18, 1, 0.3, 0, 0.95},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(3, 4))
			side := func(runs int, factor float64) []*timeline.Profile {
				var all []*timeline.Timeline
				for range runs {
					var kinds [][]timeline.Pause
					for _, kind := range []timeline.Kind{timeline.Young, timeline.Mixed, timeline.Remark, timeline.Full}[:test.kinds] {
						pauses, level, drift := pausesOf(test.pauses, kind, 0), test.runNoise*random.NormFloat64(), random.NormFloat64()
						for i := range pauses {
							drift = test.carryOver*drift + math.Sqrt(1-test.carryOver*test.carryOver)*random.NormFloat64()
							pauses[i].Duration = time.Duration(5e6 * factor * math.Exp(level+0.25*drift))
						}
						kinds = append(kinds, pauses)
					}
					all = append(all, runOf(kinds...))
				}
				return profileOf(all...)
			}
			rate := func(factor float64) float64 {
				alarms := 0
				for range trials {
					if timeline.Compare(side(test.baseRuns, 1), side(test.newRuns, factor), nil).Regressed() {
						alarms++
					}
				}
				return float64(alarms) / trials
			}
			falseAlarms, power := rate(1), rate(2)
			t.Logf("false alarms %.3f, power %.3f", falseAlarms, power)
			if falseAlarms > 0.05 || power < test.power {
				t.Errorf("want at most 0.05 and at least %v", test.power)
			}
		})
	}
}

func TestCompareCause(t *testing.T) {
	const ms = time.Millisecond
	stepped := func(steps ...timeline.Span) []timeline.Pause {
		p := timeline.Pause{Kind: timeline.Full, Levels: steps}
		for _, s := range steps {
			if s.Depth == 0 {
				p.Duration += s.Duration
			}
		}
		return slices.Repeat([]timeline.Pause{p}, 20)
	}
	worked := func(whole time.Duration, spans ...timeline.Span) []timeline.Pause {
		return slices.Repeat([]timeline.Pause{{Kind: timeline.Young, Duration: whole, Spans: spans}}, 20)
	}
	step := func(name string, depth int, d time.Duration) timeline.Span {
		return timeline.Span{Name: name, Depth: depth, Duration: d}
	}
	copying := step("ObjCopy", 0, 4*ms)
	after := func(name string, d time.Duration) timeline.Span {
		return timeline.Span{Name: name, Offset: 4 * ms, Duration: d}
	}
	for _, test := range []struct {
		name       string
		base, next []timeline.Pause
		want       []string
	}{
		{"a nested step", stepped(step("Mark", 0, 5*ms), step("Unload", 1, ms), step("Move", 0, 5*ms)),
			stepped(step("Mark", 0, 25*ms), step("Unload", 1, 20*ms), step("Move", 0, 6*ms)), []string{"Mark", "Unload"}},
		{"a renamed step is not to blame", stepped(step("Phase 1", 0, 30*ms), step("Move", 0, ms)),
			stepped(step("Marking", 0, 30*ms), step("Move", 0, 26*ms)), []string{"Move"}},
		{"a phase of a future JDK", worked(5*ms, copying), worked(15*ms, copying, after("Novel", 10*ms)), []string{"Novel"}},
		{"waiting alone", worked(5*ms, copying, after("Termination", ms)), worked(15*ms, copying, after("Termination", 11*ms)), []string{"Termination"}},
		{"no event", worked(5*ms, copying), worked(15*ms, copying), []string{"Outside any phase"}},
		{"events on one side only", worked(5 * ms), worked(15*ms, step("ObjCopy", 0, 14*ms)), nil},
	} {
		k := &timeline.Compare(profileOf(runOf(test.base)), profileOf(runOf(test.next)), nil).Kinds[0]
		if got := causeOf(k); k.Outcome != timeline.Slower || !slices.Equal(got, test.want) {
			t.Errorf("%s: %s because of %q, want slower because of %q", test.name, k.Outcome, got, test.want)
		}
	}
}

func TestCompareTypicalPause(t *testing.T) {
	k := timeline.Compare(profileOf(gctest.Committed(t, "jdk25-g1-steady")), profileOf(gctest.Committed(t, "jdk25-g1-list")), nil).Kinds[0]
	side, times := k.NewPauses, k.New.Samples
	if side.Typical != &side.Collection.Pauses[0] || side.Reason != timeline.SerialCopy {
		t.Errorf("the typical pause is not its collection's, or the reason is %s", side.Reason)
	}
	if rank := slices.Index(times, side.Typical.Duration); rank < len(times)/3 || rank > len(times)*2/3 {
		t.Errorf("the typical pause is number %d of %d by length", rank, len(times))
	}
}

func TestCompareAcrossJDKs(t *testing.T) {
	read := func(name string) []*timeline.Profile {
		return profileOf(gctest.Read(t, testenv.Shared(t, "recordings/gc/"+name+".jfr")))
	}
	old := read("jdk17-g1-steady")
	k := timeline.Compare(old, read("jdk25-g1-steady"), nil).Kinds[0]
	got := map[string]timeline.Outcome{k.Name: k.Outcome}
	for _, p := range k.Phases {
		if p.Name == "MergeHCC" || p.Name == "ResizeTLABs" || p.Name == "Scan and copy" {
			got[p.Name] = p.Outcome
		}
	}
	want := map[string]timeline.Outcome{"young": timeline.Unchanged, "Scan and copy": timeline.Unchanged, "MergeHCC": timeline.Removed, "ResizeTLABs": timeline.Added}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
	if k := &timeline.Compare(old, read("jdk17-g1-list"), nil).Kinds[0]; !k.Regression || !slices.Contains(causeOf(k), "ObjCopy") {
		t.Errorf("list is %s because of %q", k.Outcome, causeOf(k))
	}
}

func TestProfileIsBounded(t *testing.T) {
	const pauses = 100_000
	heap := func() int64 {
		var m runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&m)
		return int64(m.HeapAlloc)
	}
	before, p, jvm := heap(), new(timeline.Profile), new(timeline.JVM)
	for i := range pauses {
		p.Add(&timeline.Collection{JVM: jvm, Pauses: []timeline.Pause{{
			Kind: timeline.Other, Name: fmt.Sprint("Pause ", i), Duration: time.Duration(i) * time.Microsecond,
			Spans: []timeline.Span{{Name: fmt.Sprint("Phase ", i), Duration: 1}},
		}}})
	}
	if held := heap() - before; held > 6<<20 {
		t.Errorf("the profile holds %d bytes", held)
	}
	// Without its first tenth, the run's median is at 55% of its length.
	side := []*timeline.Profile{p}
	k := timeline.Compare(side, side, nil).Kinds[0]
	if got := k.Base.Median.Seconds() / (pauses * 1e-6); math.Abs(got-0.55) > 0.03 {
		t.Errorf("the median of the sample is at %.2f of the run", got)
	}
}

func TestCompareThresholdOption(t *testing.T) {
	for given, want := range map[float64]float64{0: timeline.DefaultThreshold, -1: 0, 0.25: 0.25} {
		if got := timeline.Compare(nil, nil, &timeline.CompareOptions{Threshold: given}).Threshold; got != want {
			t.Errorf("given the threshold %v, Compare applies %v, want %v", given, got, want)
		}
	}
}
