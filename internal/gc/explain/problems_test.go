package explain

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jfrkit/jfrkit/internal/gc/heap"
	"github.com/jfrkit/jfrkit/internal/testing/gctest"
	"github.com/jfrkit/jfrkit/internal/testing/readtest"
	"github.com/jfrkit/jfrkit/internal/testing/testenv"
	"github.com/jfrkit/jfrkit/jfrreader"
	"github.com/jfrkit/jfrkit/timeline"
)

func overviewOf(t *testing.T, r *jfrreader.Reader) *Overview {
	t.Helper()
	tally := Tally{Top: 3}
	jvms, err := tally.Visitor().Walk(r, &tally.Window)
	testenv.Must(t, err)
	return tally.Overview(jvms)
}

func sharedOverview(t *testing.T, name string) *Overview {
	t.Helper()
	return overviewOf(t, readtest.File(t, testenv.Shared(t, "recordings/"+name)))
}

// words returns all that an overview says.
func words(o *Overview) string {
	lines := append([]string{o.Headline(), o.Stalls.Advice}, o.Notes...)
	for _, s := range o.Stops.Worst {
		sentence, advice := JudgeStop(s)
		lines = append(lines, StopPurpose(s)+": "+sentence, advice)
	}
	for _, g := range slices.Concat(o.Reasons, o.Stalls.Sites) {
		lines = append(lines, fmt.Sprintf("%s: %d", g.Name, g.Count))
	}
	for _, w := range o.Worst {
		lines = append(lines, fmt.Sprintf("GC(%d) %s: %s", w.Collection.GCID, w.Reason, w.Sentence), w.Advice)
	}
	for _, f := range HeapFigures(&o.Heaps[0]) {
		lines = append(lines, f.Name+": "+f.Text)
	}
	return strings.Join(lines, "\n") + "\n"
}

func TestKnownProblems(t *testing.T) {
	for name, wanted := range map[string][]string{ // a leading ! marks what must not be said
		"problems/safepoint.jfr.gz":          {"stopped for 5.94 of 6.69 s, or 89% of the time: 5.92 s reaching safepoints", "0.32% of the time"},
		"problems/safepoint-fixed.jfr.gz":    {"!was stopped"},
		"problems/thread-dumps.jfr.gz":       {"26% of the time: 1.28 s in other VM operations", `ThreadDump: The operation took all of it. The thread "main"`},
		"problems/metaspace.jfr.gz":          {"The recorder itself", "class-unloading: 6\n", "MetaspaceSize (now 21 MiB)"},
		"problems/frozen.jfr.gz":             {"cpu-starved: 3\n", "GC(3) cpu-starved", "GC(5) cpu-starved", "GC(7) cpu-starved", "!rising"},
		"problems/h2-starved.jfr.gz":         {"GC(4) cpu-starved", "50.0 ms of CPU time, or 12% of that"},
		"problems/cycles-jdk11.jfr.gz":       {"32 pauses took", "!had no jdk.GCPhasePause"},
		"problems/allocation.jfr.gz":         {"fixed-cost: 469\n", "Allocation: 4.4 GiB/s"},
		"problems/healthy-serial.jfr.gz":     {"scan-and-copy: 2\n", "fixed-cost: 12\n", "!unknown"},
		"problems/healthy-g1.jfr.gz":         {"scan-and-copy: 2\n", "!root-scan"}, // its log has under 0.6 ms of roots a pause
		"problems/promotion-parallel.jfr.gz": {"scan-and-copy: 111\n", "Allocation: 146 MiB/s", "Promotion: 142 MiB/s", "in the old generation"},
		"problems/healthy-zgc.jfr.gz":        {"fixed-cost: 20\n", "flat over 4 old collections"},
		"problems/full-heap-zgc.jfr.gz":      {"195 allocation stalls", "demo.Problems.serve:130: 61\n", "Raise -Xmx (now 136 MiB)"},
		"problems/full-heap-g1.jfr.gz":       {"Live set: 109 MiB, and flat", "little for the collector to work in"},
		"problems/leak-g1.jfr.gz":            {"rising by 11 MiB/s, from 33 MiB over 16 old collections"},
		"problems/system-gc.jfr.gz":          {"System.gc() was called by demo.Problems$Janitor.cleanUp:"},
		"problems/humongous.jfr.gz":          {"Regions are 1.0 MiB"},
		"problems/gc-locker.jfr.gz":          {"The GCLocker held up"},
		"gc/jdk25-shenandoah-steady.jfr":     {"pacing has no event", "fixed-cost", "!G1", "!unknown"},
		"gc/jdk08-g1-steady.jfr":             {"!-Xlog", "!at age"}, // it writes 64 bytes for every age
		"faults/code-roots.jfr":              {"code-roots: Worker 0 spent 770 of 790 ms in CodeRoots", "!linked list"},
		"faults/only-collections.jfr":        {"3 pauses took 100 ms", "!JDK"},
		"faults/zero-duration.jfr":           {"80.0 ms of 9.00 s"},
		"public/async-profiler.jfr.gz":       {"No GC events were recorded", "!No pauses"},
	} {
		said := words(sharedOverview(t, name))
		for _, want := range wanted {
			if text, unwanted := strings.CutPrefix(want, "!"); strings.Contains(said, text) == unwanted {
				t.Errorf("%s: want %q in:\n%s", name, want, said)
			}
		}
	}
}

func TestOverAllProblems(t *testing.T) {
	paths := testenv.SharedGlob(t, "recordings/problems/*.jfr.gz")
	var unknown float64
	for _, path := range paths {
		name, o := strings.TrimSuffix(filepath.Base(path), ".jfr.gz"), overviewOf(t, readtest.File(t, path))
		for _, g := range o.Reasons {
			if g.Name == string(timeline.Unknown) {
				unknown += g.Share / float64(len(paths))
			}
		}
		for c, p := range gctest.Pauses(gctest.Read(t, path)) {
			if p.Diagnose().CPUWanted > 0 && name != "frozen" && name != "h2-starved" {
				t.Errorf("%s: GC(%d) is said to lack CPU time, on an idle host", name, c.GCID)
			}
		}
		// The classes that metaspace loads stay alive until the recording ends.
		if leaks := strings.HasPrefix(name, "leak-") || name == "metaspace"; (o.Heaps[0].Live.Trend == heap.Rising) != leaks {
			t.Errorf("%s: the live set is %+v", name, o.Heaps[0].Live)
		}
	}
	t.Logf("on average %.1f%% of a file's time paused is unknown", 100*unknown)
	if unknown >= 0.15 {
		t.Errorf("that is not under 15%%")
	}
}

func TestNoPausesAreInvented(t *testing.T) {
	for _, path := range slices.Concat(testenv.SharedGlob(t, "recordings/public/*.jfr*"), testenv.SharedGlob(t, "recordings/problems/*.jfr.gz")) {
		r, err := jfrreader.Open(path, &jfrreader.Options{OnDamage: func(*jfrreader.FormatError) error { return nil }})
		testenv.Must(t, err)
		tl, _ := jfrreader.ReadTimeline(r) // some are in a format that is refused
		testenv.Must(t, r.Close())
		for c, p := range gctest.Pauses(tl) {
			if p.Inferred && c.Name == "G1Old" && len(p.Levels) > 0 {
				t.Errorf("%s: GC(%d) has a pause of %v without an event", filepath.Base(path), c.GCID, p.Duration)
			}
		}
	}
}

func TestTheLostEndOfAChunkIsNotFreeOfPauses(t *testing.T) {
	whole := testenv.ReadFile(t, testenv.Shared(t, "recordings/odd/oom-emergency-jdk17.jfr"))
	r, err := jfrreader.NewReader(bytes.NewReader(whole[:108_465]), &jfrreader.Options{OnDamage: func(*jfrreader.FormatError) error { return nil }})
	testenv.Must(t, err)
	if lost := overviewOf(t, readtest.Bytes(t, whole)).Recorded - overviewOf(t, r).Recorded; (lost - 2500*time.Millisecond).Abs() > 100*time.Millisecond {
		t.Errorf("the cut file covers %v less than the whole, want 2.5 s", lost)
	}
}
