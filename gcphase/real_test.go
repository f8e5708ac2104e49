package gcphase

import (
	"bytes"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/jfrkit/jfrkit/internal/testing/gctest"
	"github.com/jfrkit/jfrkit/internal/testing/readtest"
	"github.com/jfrkit/jfrkit/internal/testing/testenv"
	"github.com/jfrkit/jfrkit/jfrreader"
	"github.com/jfrkit/jfrkit/schema"
	"github.com/jfrkit/jfrkit/timeline"
)

// A pauseShape is what the pauses of some recordings have in common, and what any of them has.
type pauseShape struct {
	pauses int
	seen   map[string]int     // in how many pauses; a nested phase is named parent/child
	before map[[2]string]bool // some worker began the first before it began the second
}

func (s *pauseShape) add(p *timeline.Pause) {
	if s.seen == nil {
		s.seen, s.before = make(map[string]int), make(map[[2]string]bool)
	}
	s.pauses++
	begun, inPause := make(map[int][]string), make(map[string]bool)
	note := func(spans []timeline.Span, lane func(timeline.Span) int) {
		var path []string
		for _, span := range spans {
			name := span.Name
			if name == "MergeER" || name == "EagerlyReclaimHumongousObjects" {
				continue // the engine has no humongous objects
			}
			if span.Round == timeline.Optional {
				name = "optional " + name
			}
			if span.Depth > 0 {
				name = path[span.Depth-1] + "/" + name
			}
			path = append(path[:span.Depth], name)
			if earlier := begun[lane(span)]; span.Round != timeline.References && !slices.Contains(earlier, name) {
				for _, other := range earlier {
					s.before[[2]string{other, name}] = true
				}
				begun[lane(span)], inPause[name] = append(earlier, name), true
			}
		}
	}
	note(p.Spans, func(s timeline.Span) int { return s.Worker })
	note(slices.DeleteFunc(slices.Clone(p.Levels), func(s timeline.Span) bool { return s.Depth > 0 }), func(timeline.Span) int { return -1 })
	for name := range inPause {
		s.seen[name]++
	}
}

// agree checks the names, order and nesting of the engine's pauses of one sort against real ones.
func agree(t *testing.T, jvm *timeline.Timeline, c Config, sort func(*timeline.Pause) bool, further ...string) {
	t.Helper()
	var want, got pauseShape
	for _, p := range gctest.Pauses(jvm) {
		if sort(p) {
			want.add(p)
		}
	}
	c.HeapBytes = 2 << 20
	_, account := generate(t, c)
	for _, gc := range account {
		for i := range gc.Pauses {
			if p := &gc.Pauses[i]; sort(p) {
				got.add(p)
			}
		}
	}
	if want.pauses == 0 || got.pauses == 0 {
		t.Fatalf("%d real pauses and %d of ours", want.pauses, got.pauses)
	}
	for name, n := range want.seen {
		if n == want.pauses && got.seen[name] == 0 {
			t.Errorf("every real pause has %s, and none of ours", name)
		}
	}
	for name := range got.seen {
		if want.seen[name] == 0 && !slices.Contains(further, name) {
			t.Errorf("no real pause has %s", name)
		}
	}
	for _, name := range further {
		if got.seen[name] == 0 {
			t.Errorf("none of our pauses has %s", name)
		}
	}
	for pair := range got.before {
		if want.before[[2]string{pair[1], pair[0]}] && !want.before[pair] {
			t.Errorf("%s comes before %s, which it never does in a real pause", pair[0], pair[1])
		}
	}
}

func ofKind(kind timeline.Kind) func(*timeline.Pause) bool {
	return func(p *timeline.Pause) bool { return p.Kind == kind && !p.EvacuationFailed }
}

func failed(p *timeline.Pause) bool { return p.EvacuationFailed && p.Kind == timeline.Young }

func TestPausesHaveTheShapeOfRealOnes(t *testing.T) {
	if testing.Short() {
		t.Skip("makes many runs in virtual time")
	}
	mixed17, failing25 := gctest.Committed(t, "jdk17-g1-mixed"), gctest.Committed(t, "jdk25-g1-evacfail")
	for _, kind := range []timeline.Kind{timeline.Young, timeline.ConcurrentStart, timeline.PrepareMixed, timeline.Mixed} {
		t.Run("17,"+string(kind), func(t *testing.T) { agree(t, mixed17, Config{JDK: 17}, ofKind(kind)) })
	}
	t.Run("25,young", func(t *testing.T) {
		agree(t, gctest.Committed(t, "jdk25-g1-steady"), Config{}, ofKind(timeline.Young))
	})
	t.Run("25,concurrent-start", func(t *testing.T) { agree(t, failing25, Config{}, ofKind(timeline.ConcurrentStart)) })
	t.Run("25,failed", func(t *testing.T) { agree(t, failing25, Config{Scenario: EvacuationFailure}, failed) })
	t.Run("25,full", func(t *testing.T) { agree(t, failing25, Config{}, ofKind(timeline.Full)) })
	t.Run("25,shenandoah", func(t *testing.T) {
		agree(t, gctest.Committed(t, "jdk25-shenandoah-steady"), Config{Collector: Shenandoah, Collections: 8}, ofKind(timeline.Other), "Manage GCLABs")
	})
	t.Run("17,failed", func(t *testing.T) {
		agree(t, gctest.Read(t, testenv.Shared(t, "recordings/gc/jdk17-g1-evacfail.jfr")), Config{JDK: 17, Scenario: EvacuationFailure}, failed)
	})
	t.Run("21,young", func(t *testing.T) {
		agree(t, gctest.Read(t, testenv.Shared(t, "recordings/gc/jdk21-g1-cards.jfr")), Config{JDK: 21}, ofKind(timeline.Young))
	})
	for kind, further := range map[timeline.Kind][]string{
		timeline.ConcurrentStart: nil, timeline.Remark: nil, timeline.Cleanup: nil, timeline.PrepareMixed: nil, timeline.Full: nil,
		timeline.Mixed: {"optional OptMergeRS", "optional OptScanHR", "optional OptCodeRoots", "optional OptObjCopy", "optional Termination"},
	} {
		t.Run("21,"+string(kind), func(t *testing.T) {
			agree(t, gctest.Read(t, testenv.Shared(t, "recordings/gc/jdk21-g1-humongous.jfr")), Config{JDK: 21}, ofKind(kind), further...)
		})
	}
	t.Run("12,young", func(t *testing.T) {
		agree(t, gctest.Read(t, testenv.Shared(t, "recordings/public/metadata_new.jfr")), Config{JDK: 12, AOT: true, StringDedup: true}, ofKind(timeline.Young),
			"ExtRootScan/AOTCodeRoots", "ExtRootScan/WaitForStrongCLD", "ExtRootScan/WeakCLDRoots", "ScanRS", "StringDedupQueueFixup", "StringDedupTableFixup")
	})
}

// The shared recordings of JDK 21 have no evacuation failure, and none is of Shenandoah.
// Nor do they have the short safepoints, which the default settings leave out.
func TestPausesHaveTheShapeOfARunningJDK21(t *testing.T) {
	if testing.Short() {
		t.Skip("runs JVMs")
	}
	dir := t.TempDir()
	testenv.Run(t, testenv.JDK(t, 21, "javac"), "-d", dir, filepath.Join(testenv.Root(), "testdata", "workloads", "Workload.java"))
	recordJVM := func(t *testing.T, args string) string {
		path := filepath.Join(t.TempDir(), "run.jfr")
		testenv.Run(t, testenv.JDK(t, 21, "java"), append([]string{
			"-cp", dir, "-XX:ParallelGCThreads=4",
			"-XX:StartFlightRecording=jdk.SafepointBegin#threshold=0ms,jdk.ExecuteVMOperation#threshold=0ms,filename=" + path,
		}, strings.Fields(args)...)...)
		checkStops(t, testenv.ReadFile(t, path), 21)
		return path
	}
	t.Run("failed", func(t *testing.T) {
		// A young generation of half the heap cannot be copied once the other half is full.
		path := recordJVM(t, "-XX:+UseG1GC -XX:-UseDynamicNumberOfGCThreads -Xms64m -Xmx64m -Xmn32m Workload evacfail 20")
		agree(t, gctest.Read(t, path), Config{JDK: 21, Scenario: EvacuationFailure}, failed)
	})
	t.Run("shenandoah", func(t *testing.T) {
		path := recordJVM(t, "-XX:+UseShenandoahGC -Xms128m -Xmx128m Workload systemgc 300")
		c := Config{JDK: 21, Collector: Shenandoah, Collections: 8, HeapBytes: 2 << 20}
		agree(t, gctest.Read(t, path), c, ofKind(timeline.Other))

		recording, _ := generate(t, c)
		ours, theirs := firstCycle(t, recording), firstCycle(t, testenv.ReadFile(t, path))
		if shared := slices.DeleteFunc(theirs, func(name string) bool { return !slices.Contains(ours, name) }); !slices.Equal(ours, shared) {
			t.Errorf("our concurrent phases are\n%q, and the JVM's of those names\n%q", ours, shared)
		}
	})
}

// firstCycle returns the names of the concurrent phases in the first Shenandoah
// cycle that ran to its end, as the control thread records them.
func firstCycle(t *testing.T, recording []byte) []string {
	phases := jdkEvents(t, recording, "GCPhaseConcurrent")
	slices.SortFunc(phases, func(a, b event) int { return a.StartTime.Compare(b.StartTime) })
	cycles := make(map[uint32][]string)
	for _, p := range phases {
		if p.EventThread.Name() != "Shenandoah Control Thread" {
			continue
		}
		cycles[p.GCID] = append(cycles[p.GCID], p.Name)
		names := cycles[p.GCID]
		if names[0] == "Concurrent reset" && slices.Contains(names, "Concurrent update references") && p.Name == "Concurrent cleanup" {
			return names
		}
	}
	t.Fatalf("no cycle is whole: %v", cycles)
	return nil
}

func TestLogHasTheLinesOfJDK21(t *testing.T) {
	// titles returns how the lines of young pauses start: the indentation, and the words before the colon.
	titles := func(log []byte) map[string]bool {
		found := make(map[string]bool)
		for _, m := range regexp.MustCompile(`(?m)\[gc,phases *\] GC\(\d+\)( +[A-Z][^:\n]*)(?: \(ms\): |: [\d.]+ms)`).FindAllSubmatch(log, -1) {
			found[string(m[1])] = true
		}
		return found
	}
	want := titles(testenv.ReadFile(t, testenv.Shared(t, "recordings/gc/jdk21-g1-humongous.log")))
	var log bytes.Buffer
	generate(t, Config{JDK: 21, HeapBytes: minHeap, Collections: 24, Log: &log})
	got := titles(log.Bytes())
	for title := range got {
		if !want[title] && !strings.Contains(title, "Optional") {
			t.Errorf("the JVM logs no %q", title)
		}
	}
	if len(got) < len(want)*3/4 {
		t.Errorf("%d of the JVM's %d titles", len(got), len(want))
	}
}

func TestJDK12RepeatsTheEventsOfFreeing(t *testing.T) {
	recording, account := generate(t, Config{JDK: 12, HeapBytes: minHeap, Collections: 1})
	written, distinct := 0, 0
	for e, err := range jfrreader.All[schema.EventGCPhaseParallel](readtest.Bytes(t, recording)) {
		if must(t, err); e.Name == "YoungFreeCSet" {
			written++
		}
	}
	for _, s := range account[0].Pauses[0].Spans {
		if s.Name == "YoungFreeCSet" {
			distinct++
		}
	}
	if written != 32 || distinct > 4 {
		t.Errorf("%d events, %d of them distinct; want one for each of 32 regions, and at most one distinct for each worker", written, distinct)
	}
}
