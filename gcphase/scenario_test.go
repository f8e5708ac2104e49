package gcphase

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/jfrkit/jfrkit/internal/testing/gclog"
	"github.com/jfrkit/jfrkit/timeline"
)

func TestScenariosGetTheirDiagnosis(t *testing.T) {
	if testing.Short() {
		t.Skip("makes many runs in virtual time")
	}
	for _, scenario := range []Scenario{SerialCopy, RootScan, LateStart, ScanAndCopy, ReferenceProcessing, EvacuationFailure, FullGC} {
		for _, jdk := range jdks {
			for _, workers := range []int{4, 16, 64} {
				c := Config{Scenario: scenario, JDK: jdk, Workers: workers, Collections: 3}
				if scenario == FullGC || scenario == EvacuationFailure {
					c.Collections, c.HeapBytes = 9, 2<<20
				}
				t.Run(describe(c), func(t *testing.T) {
					recording, _ := generate(t, c)
					reasons, affected := make(map[timeline.Reason]int), 0
					for _, gc := range decode(t, recording) {
						// A full collection is a consequence of evacuation failure, and has a reason of its own.
						if gc.Name == "G1New" && scenario != FullGC || gc.Name == "G1Full" && scenario == FullGC {
							reasons[gc.Pauses[0].Diagnose().Reason]++
							affected++
						}
					}
					if n := reasons[timeline.Reason(scenario)]; n < 2 || 2*n <= affected {
						t.Errorf("diagnoses: %v", reasons)
					}
				})
			}
		}
	}
}

func TestCopyingHidesInTheScanEvents(t *testing.T) {
	var text bytes.Buffer
	_, account := generate(t, Config{Scenario: ScanAndCopy, Workers: 1, Collections: 1, HeapBytes: 8 << 20, Log: &text})
	log, err := gclog.Parse(&text)
	must(t, err)
	var scanning float64
	for _, s := range account[0].Pauses[0].Spans {
		if s.Name == "ScanHR" {
			scanning += s.Duration.Seconds() * 1000
		}
	}
	if logged := log[0].Times["Scan Heap Roots"][0]; logged == 0 || scanning < 10*logged {
		t.Errorf("ScanHR took %.2f ms by its events and %.2f ms by the log", scanning, logged)
	}
}

func TestSteadyHasEveryKindOfPause(t *testing.T) {
	_, account := generate(t, Config{HeapBytes: 2 << 20})
	kinds, rounds, counts := make(map[timeline.Kind]bool), make(map[timeline.Round]bool), make(map[string]int64)
	nested := false
	for i, gc := range account {
		nested = nested || i > 0 && gc.GCID < account[i-1].GCID
		for _, p := range gc.Pauses {
			kinds[p.Kind] = true
			for _, s := range p.Spans {
				rounds[s.Round] = true
			}
			for _, item := range p.WorkItems {
				counts[item.Name] += item.Count
			}
			if gc.Name != "G1New" && (len(p.Spans) > 0 || len(p.Levels) == 0) {
				t.Errorf("%s of %s has %d spans and %d levels", p.Name, gc.Name, len(p.Spans), len(p.Levels))
			}
		}
	}
	if len(kinds) != 7 || len(rounds) != 3 || !nested {
		t.Errorf("kinds %v, rounds %v, a pause within a cycle: %t", kinds, rounds, nested)
	}
	for _, name := range []string{"Merged Sparse", "Dirty Cards", "Skipped Cards", "Scanned Cards", "LAB Waste", "Redirtied Cards"} {
		if counts[name] == 0 {
			t.Errorf("no %s were counted", name)
		}
	}
}

func TestSwitchedOffPhasesLeaveNoTrace(t *testing.T) {
	for _, test := range []struct {
		on, off      Config
		phase, title string
	}{
		{Config{JDK: 12, AOT: true}, Config{JDK: 12}, "AOTCodeRoots", "AOT Root Scan"},
		{Config{JDK: 12, StringDedup: true}, Config{JDK: 12}, "StringDedupTableFixup", "Table Fixup"},
		{Config{JDK: 12}, Config{JDK: 12, NoHotCardCache: true}, "ScanHCC", "Scan HCC"},
		{Config{JDK: 17}, Config{JDK: 17, NoHotCardCache: true}, "MergeHCC", "Hot Card Cache"},
	} {
		for want, c := range map[bool]Config{true: test.on, false: test.off} {
			var log strings.Builder
			c.Log, c.HeapBytes, c.Collections = &log, minHeap, 1
			_, account := generate(t, c)
			recorded := slices.ContainsFunc(account[0].Pauses[0].Spans, func(s timeline.Span) bool { return s.Name == test.phase })
			if logged := strings.Contains(log.String(), test.title); recorded != want || logged != want {
				t.Errorf("%s: on is %t, but recorded is %t and logged is %t", test.phase, want, recorded, logged)
			}
		}
	}
}

func TestClaimedMarksAreLoggedOnlyWhenCleared(t *testing.T) {
	var log strings.Builder
	_, account := generate(t, Config{JDK: 17, HeapBytes: minHeap, Log: &log})
	starts := 0
	for _, gc := range account {
		if len(gc.Pauses) > 0 && gc.Pauses[0].Kind == timeline.ConcurrentStart {
			starts++
		}
	}
	if n := strings.Count(log.String(), "Clear Claimed Marks:"); n != starts || n == 0 {
		t.Errorf("%d lines for %d concurrent starts", n, starts)
	}
}

func TestShenandoahCycles(t *testing.T) {
	const mark = "Init Mark,Final Mark"
	for _, test := range []struct {
		config     Config
		pauses     string // of some collection
		statistics string
	}{
		{Config{}, mark + ",Init Update Refs,Final Update Refs", `[1-9]\d* successful concurrent GCs`},
		{Config{NoUpdateRefs: true}, mark, `Pause Final Mark \(N\) += +\d\.\d+ s \(a = +\d+ us\) \(n = +\d+\) \(lvls, us =( +\d+,?){5}\)`},
		{Config{Scenario: ScanAndCopy, Workers: 1}, "Degenerated GC", `[1-9]\d* caused by allocation failure`},
		{Config{Scenario: EvacuationFailure}, "Degenerated GC,Full", `[1-9]\d* upgraded to Full GC`},
		{Config{Scenario: FullGC}, "Full", `Full GCs\n.* [1-9]\d* invoked explicitly`},
	} {
		var log strings.Builder
		c := test.config
		c.Collector, c.HeapBytes, c.Collections, c.Log = Shenandoah, minHeap, 20, &log
		_, account := generate(t, c)
		var seen []string
		for _, gc := range account {
			var names []string
			for _, p := range gc.Pauses {
				name, _, _ := strings.Cut(strings.TrimPrefix(p.Name, "Pause "), " (")
				names = append(names, name)
			}
			seen = append(seen, strings.Join(names, ","))
		}
		if !slices.Contains(seen, test.pauses) {
			t.Errorf("%s: no collection has the pauses %s: %q", describe(c), test.pauses, seen)
		}
		if c.NoUpdateRefs && strings.Contains(log.String(), "Pause Init Update Refs") {
			t.Errorf("references were updated in a phase of their own")
		}
		if _, statistics, _ := strings.Cut(log.String(), "GC STATISTICS"); !regexp.MustCompile(test.statistics).MatchString(statistics) {
			t.Errorf("%s: the statistics do not match %s:%s", describe(c), test.statistics, statistics)
		}
	}
}
