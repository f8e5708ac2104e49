package timeline_test

import (
	"flag"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/jfrkit/jfrkit/internal/testing/gctest"
	"github.com/jfrkit/jfrkit/internal/testing/testenv"
	"github.com/jfrkit/jfrkit/timeline"
)

// A leg is a phase that lasts until the given hundredth of a pause. An empty name is a gap.
type leg struct {
	name  string
	until int
}

// plannedPause returns a pause of 100 units in which each worker follows its plan.
func plannedPause(unit time.Duration, workers int, plan func(worker int) []leg) *timeline.Pause {
	p := &timeline.Pause{Kind: timeline.Young, Duration: 100 * unit}
	for w := range workers {
		var now time.Duration
		for _, l := range plan(w) {
			end := time.Duration(l.until) * unit
			if l.name != "" {
				p.Spans = append(p.Spans, timeline.Span{Name: l.name, Worker: w, Offset: now, Duration: end - now})
			}
			now = end
		}
	}
	return p
}

func oneAndRest(one, rest []leg) func(worker, workers int) []leg {
	return func(worker, _ int) []leg {
		if worker == 1 {
			return one
		}
		return rest
	}
}

func everyone(legs ...leg) func(int, int) []leg { return oneAndRest(legs, legs) }

func TestDiagnoseAtAnyScale(t *testing.T) {
	idlers := []leg{{"ExtRootScan", 2}, {"ObjCopy", 10}, {"Termination", 95}}
	tests := []struct {
		name    string
		plan    func(worker, workers int) []leg
		want    timeline.Reason
		culprit int // -1 for any
	}{
		{"one worker copies", oneAndRest([]leg{{"ExtRootScan", 2}, {"ObjCopy", 94}, {"Termination", 95}}, idlers), timeline.SerialCopy, 1},
		{"copying hidden in a scan", oneAndRest([]leg{{"ExtRootScan", 2}, {"ScanHR", 93}, {"ObjCopy", 94}, {"Termination", 95}}, idlers), timeline.SerialCopy, 1},
		{"a list hops between workers", func(worker, workers int) []leg {
			turn := 4 + worker*90/workers
			return []leg{{"ExtRootScan", 2}, {"ObjCopy", 3}, {"Termination", turn}, {"ObjCopy", 4 + (worker+1)*90/workers}, {"Termination", 95}}
		}, timeline.SerialCopy, -1},
		{"one deep stack", oneAndRest([]leg{{"ExtRootScan", 90}, {"ObjCopy", 94}, {"Termination", 95}}, idlers), timeline.RootScan, 1},
		{"one deep stack while the rest are busy", oneAndRest(
			[]leg{{"ExtRootScan", 90}, {"ObjCopy", 94}, {"Termination", 95}},
			[]leg{{"ExtRootScan", 2}, {"ObjCopy", 80}, {"Termination", 95}}), timeline.RootScan, 1},
		{"one deep stack, which latecomers cannot share", oneAndRest(
			[]leg{{"ExtRootScan", 90}, {"ObjCopy", 94}, {"Termination", 95}},
			[]leg{{"", 80}, {"ExtRootScan", 81}, {"Termination", 95}}), timeline.RootScan, 1},
		{"many stacks, which latecomers share", oneAndRest(
			[]leg{{"ExtRootScan", 90}, {"ObjCopy", 94}, {"Termination", 95}},
			[]leg{{"", 75}, {"ExtRootScan", 90}, {"Termination", 95}}), timeline.LateStart, -1},
		{"many stacks", everyone(leg{"ExtRootScan", 60}, leg{"ObjCopy", 94}, leg{"Termination", 95}), timeline.RootScan, -1},
		{"all wait for one latecomer", oneAndRest([]leg{{"", 90}, {"ExtRootScan", 91}, {"ObjCopy", 92}, {"Termination", 95}}, idlers), timeline.LateStart, 1},
		{"one works alone until the rest arrive", oneAndRest(
			[]leg{{"ExtRootScan", 2}, {"ObjCopy", 90}, {"Termination", 95}},
			[]leg{{"", 85}, {"ExtRootScan", 86}, {"ObjCopy", 90}, {"Termination", 95}}), timeline.LateStart, -1},
		{"late for a task before evacuation", oneAndRest(
			[]leg{{"", 80}, {"MergeRS", 81}, {"", 82}, {"ExtRootScan", 83}, {"ObjCopy", 94}, {"Termination", 95}},
			[]leg{{"MergeRS", 1}, {"", 82}, {"ExtRootScan", 83}, {"ObjCopy", 94}, {"Termination", 95}}), timeline.LateStart, 1},
		{"a threshold hides the starts", oneAndRest(
			[]leg{{"ObjCopy", 95}}, []leg{{"", 85}, {"ObjCopy", 95}}), timeline.ScanAndCopy, 1},
		{"evenly spread", everyone(leg{"ExtRootScan", 5}, leg{"ScanHR", 60}, leg{"ObjCopy", 92}, leg{"Termination", 95}), timeline.ScanAndCopy, -1},
		{"the names of JDK 12", everyone(leg{"ExtRootScan", 5}, leg{"UpdateRS", 50}, leg{"ScanRS", 92}, leg{"Termination", 95}), timeline.ScanAndCopy, -1},
		{"a future scan", everyone(leg{"ExtRootScan", 5}, leg{"ScanNewThing", 90}, leg{"ObjCopy", 92}, leg{"Termination", 95}), timeline.ScanAndCopy, -1},
		{"mostly uncovered", everyone(leg{"ExtRootScan", 5}, leg{"ObjCopy", 30}, leg{"Termination", 31}), timeline.Unknown, -1},
		{"everyone waits", everyone(leg{"ExtRootScan", 5}, leg{"ObjCopy", 10}, leg{"Termination", 95}), timeline.Unknown, -1},
		{"a program's own phases", oneAndRest([]leg{{"resize", 95}}, []leg{{"resize", 20}}), timeline.Unknown, 1},
	}
	for _, test := range tests {
		for _, workers := range []int{2, 3, 4, 16, 64} {
			for _, unit := range []time.Duration{time.Microsecond, time.Second} {
				d := plannedPause(unit, workers, func(w int) []leg { return test.plan(w, workers) }).Diagnose()
				if d.Reason != test.want || test.culprit >= 0 && d.Culprit.Worker != test.culprit {
					t.Errorf("%s, %d workers, unit %v: got %+v, want %s by worker %d", test.name, workers, unit, d, test.want, test.culprit)
				}
			}
		}
	}
}

func TestDiagnoseOnlyWorker(t *testing.T) {
	d := plannedPause(time.Millisecond, 1, func(int) []leg { return []leg{{"ExtRootScan", 2}, {"ObjCopy", 94}, {"Termination", 95}} }).Diagnose()
	const ms = time.Millisecond
	want := timeline.Diagnosis{
		Reason: timeline.ScanAndCopy, Time: 92 * ms, RunnerUp: timeline.RootScan, RunnerUpTime: 2 * ms, Covered: 95 * ms, Workers: 1, Evacuation: 95 * ms, Work: 94 * ms, Waiting: ms,
		Culprit: timeline.Culprit{Time: 94 * ms},
	}
	if d != want {
		t.Errorf("got %+v, want %+v", d, want)
	}
}

func TestDiagnoseCountsNestedReferenceLevelsOnce(t *testing.T) {
	p := &timeline.Pause{Duration: 100, Levels: []timeline.Span{
		{Name: "Reference Processing", Offset: 10, Duration: 40},
		{Name: "Notify Soft/WeakReferences", Depth: 1, Offset: 10, Duration: 39},
	}}
	if d := p.Diagnose(); d.Reason != timeline.Unknown || d.Covered != 40 {
		t.Errorf("40%% of the pause: got %+v", d)
	}
	p.Duration = 60
	if d := p.Diagnose(); d.Reason != timeline.ReferenceProcessing || d.Time != 40 {
		t.Errorf("67%% of the pause: got %+v", d)
	}
}

func shareOf(tl *timeline.Timeline, reason timeline.Reason) float64 {
	var young, found float64
	for _, p := range gctest.Pauses(tl) {
		if p.Kind != timeline.Full {
			young++
			if p.Diagnose().Reason == reason {
				found++
			}
		}
	}
	return found / young
}

func TestDiagnoseKnownPauses(t *testing.T) {
	for _, test := range []struct {
		recording string
		id        uint32
		want      timeline.Reason
		culprit   string
	}{
		{"jdk25-g1-list", 13, timeline.SerialCopy, " 1 20.2ms"},
		{"jdk25-g1-threads", 1, timeline.RootScan, "ThreadRoots 2 20.8ms"},
		{"jdk25-g1-evacfail", 14, timeline.EvacuationFailure, ""},
		{"jdk25-g1-evacfail", 15, timeline.EvacuationFailure, ""},
		{"jdk25-g1-evacfail", 16, timeline.FullGC, "Phase 1: Mark live objects -1 181.9ms"},
		{"jdk11-g1-steady", 3, timeline.Unknown, ""},
	} {
		d := gctest.Collection(t, gctest.Committed(t, test.recording), test.id).Pauses[0].Diagnose()
		culprit := fmt.Sprintf("%s %d %v", d.Culprit.Phase, d.Culprit.Worker, d.Culprit.Time.Round(100*time.Microsecond))
		if d.Reason != test.want || test.culprit != "" && culprit != test.culprit {
			t.Errorf("%s GC(%d): got %s by %q, want %s by %q", test.recording, test.id, d.Reason, culprit, test.want, test.culprit)
		}
	}
}

func TestDiagnoseKnownRuns(t *testing.T) {
	for name, reason := range map[string]timeline.Reason{
		"jdk17-g1-list": timeline.SerialCopy, "jdk25-g1-list": timeline.SerialCopy,
		"jdk21-g1-cards": timeline.ScanAndCopy, "jdk25-g1-steady-rerun": timeline.LateStart,
	} {
		if share := shareOf(gctest.Read(t, testenv.Shared(t, "recordings/gc/"+name+".jfr")), reason); share < 0.8 {
			t.Errorf("%s: %.2f of the pauses are %s, want at least 0.8", name, share, reason)
		}
	}
}

var fresh = flag.Bool("fresh", false, "run JVMs on workloads with a known cause, which needs an idle host")

// On a busy host the cause of a pause really is another, so this is no test for CI.
func TestDiagnoseFreshRuns(t *testing.T) {
	if !*fresh {
		t.Skip("give -fresh, on an idle host")
	}
	dir := t.TempDir()
	sources := filepath.Join(testenv.Root(), "testdata", "workloads")
	testenv.Run(t, testenv.JDK(t, 17, "javac"), "-d", dir, filepath.Join(sources, "Workload.java"), filepath.Join(sources, "References.java"))
	for _, test := range []struct {
		jdk, workers int
		program      []string
		want         timeline.Reason
	}{
		{17, 2, []string{"Workload", "list", "400"}, timeline.SerialCopy},
		{25, 8, []string{"Workload", "list", "400"}, timeline.SerialCopy},
		{25, 1, []string{"-Dload=300", "Workload", "steady", "300"}, timeline.ScanAndCopy},
		{25, 1, []string{"-Dload=5", "Workload", "threads", "300"}, timeline.RootScan},
		{17, 3, []string{"References", "200"}, timeline.ReferenceProcessing},
	} {
		path := filepath.Join(dir, "run.jfr")
		testenv.Run(t, testenv.JDK(t, test.jdk, "java"), slices.Concat([]string{
			"-cp", dir, "-XX:+UseG1GC", "-XX:-UseDynamicNumberOfGCThreads", "-XX:ParallelGCThreads=" + strconv.Itoa(test.workers),
			"-Xms256m", "-Xmx256m", "-Xmn32m", "-XX:+AlwaysPreTouch", "-XX:StartFlightRecording=filename=" + path,
		}, test.program)...)
		// On a busy host some pauses really are late starts.
		tl := gctest.Read(t, path)
		if share := shareOf(tl, test.want) / (1 - shareOf(tl, timeline.LateStart)); !(share >= 0.5) {
			t.Errorf("%v on JDK %d with %d workers: %.2f of the pauses are %s, want most", test.program, test.jdk, test.workers, share, test.want)
		}
	}
}

func TestDiagnoseAllocatesNothing(t *testing.T) {
	p := &gctest.Collection(t, gctest.Committed(t, "jdk25-g1-list"), 13).Pauses[0]
	// Under the race detector a pool drops some of what it is given.
	best := 1.0
	for range 10 {
		best = min(best, testing.AllocsPerRun(1, func() { p.Diagnose() }))
	}
	if best != 0 {
		t.Error("Diagnose allocates")
	}
}
