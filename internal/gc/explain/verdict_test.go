package explain

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jfrkit/jfrkit/timeline"
)

const ms = time.Millisecond

func span(worker int, name string, from, to time.Duration) timeline.Span {
	return timeline.Span{Worker: worker, Name: name, Offset: from * ms, Duration: (to - from) * ms}
}

func nested(s timeline.Span) timeline.Span {
	s.Depth++
	return s
}

func TestJudge(t *testing.T) {
	full := func(collector string, after int64) timeline.Collection {
		return timeline.Collection{JVM: &timeline.JVM{Collector: collector, MaxHeap: 100 << 20}, HeapBefore: 99 << 20, HeapAfter: after << 20}
	}
	for _, test := range []struct {
		name             string
		c                timeline.Collection
		p                timeline.Pause
		reason           timeline.Reason
		sentence, advice string
	}{
		{name: "work that passes between workers", p: timeline.Pause{
			Spans: []timeline.Span{
				span(0, "ObjCopy", 0, 44), span(0, "Termination", 44, 70),
				span(1, "Termination", 0, 36), span(1, "ObjCopy", 36, 70),
			},
			Levels: []timeline.Span{span(0, "Notify and keep alive finalizable", 70, 100)},
		}, reason: timeline.SerialCopy, sentence: "1.1 of 2 workers had work, and they waited 62.0 ms in all in Termination. Reference processing accounts for 30.0 ms."},
		{name: "copying within a root scan", p: timeline.Pause{
			Spans: []timeline.Span{span(0, "ExtRootScan", 0, 90), nested(span(0, "CLDGRoots", 0, 80))},
		}, reason: timeline.RootScan, sentence: "in CLDGRoots, scanning roots and copying what they reach.", advice: "Look for many young objects reached from static fields"},
		{name: "bounds from the spans alone", p: timeline.Pause{
			Kind: timeline.Other, Inferred: true, Spans: []timeline.Span{span(0, "Finish Mark", 0, 100)},
		}, reason: timeline.Unknown, sentence: "it may have been longer"},
		{name: "one step", p: timeline.Pause{
			Levels: []timeline.Span{span(0, "Class Unloading", 0, 77), nested(span(0, "Cleaning", 0, 60)), span(0, "Purge", 80, 90)},
		}, reason: timeline.ClassUnloading, sentence: "classes and compiled code took 77.0 of 100 ms.", advice: "classloader_stats"},
		{name: "a step of the future", p: timeline.Pause{
			Levels: []timeline.Span{span(0, "Tidy", 0, 77), nested(span(0, "Cleaning", 0, 60))},
		}, reason: timeline.Unknown, sentence: `No event says why the step "Tidy" took 77.0 of 100 ms, mostly in "Cleaning" (60.0 ms).`},
		{name: "a scan that copied nothing", p: timeline.Pause{
			Spans: []timeline.Span{span(0, "ExtRootScan", 0, 90), nested(span(0, "ThreadRoots", 0, 80))}, Survivors: &timeline.Survivors{Copied: 1 << 10},
		}, reason: timeline.RootScan, sentence: "in ThreadRoots, scanning roots. The whole pause copied 1.0 KiB.", advice: "Look for very deep stacks"},
		{name: "cards, with nothing to copy", p: timeline.Pause{
			Spans: []timeline.Span{span(0, "ScanHR", 0, 90)}, Survivors: &timeline.Survivors{Copied: 1 << 10},
		}, reason: timeline.ScanAndCopy, advice: "the time went to scanning"},
		{name: "a starved full pause", p: timeline.Pause{Kind: timeline.Full, CPU: &timeline.CPUTime{User: 10 * ms}},
			reason: timeline.FullGC, sentence: "also starved of CPU: its threads were busy for 100 ms in all, but the process had 10.0 ms"},
		{name: "references, counted", c: timeline.Collection{WeakReferences: 12000, FinalReferences: 3}, p: timeline.Pause{
			Levels: []timeline.Span{span(0, "Reference Processing", 0, 90)},
		}, reason: timeline.ReferenceProcessing, sentence: "found 12,000 weak and 3 final references."},
		{"a heap that stays full", full("G1", 95), timeline.Pause{Kind: timeline.Full}, timeline.FullGC, "99 to 95 MiB of at most 100 MiB", "little room"},
		{"a heap with room", full("G1", 66), timeline.Pause{Kind: timeline.Full}, timeline.FullGC, "", "had room"},
		{"an old generation that stays full", full("Serial", 66), timeline.Pause{Kind: timeline.Full}, timeline.FullGC, "", "little room"},
		{"a small old generation", timeline.Collection{JVM: &timeline.JVM{Collector: "Parallel", MaxHeap: 130, MaxYoung: 72}, HeapAfter: 58},
			timeline.Pause{Kind: timeline.Full}, timeline.FullGC, "", "old generation little room"},
		{"a degenerated pause that compacts", full("Shenandoah", 95), timeline.Pause{
			Kind: timeline.Degenerated, Levels: []timeline.Span{span(0, "Degen STW Mark", 0, 30), span(0, "Phase 1: Mark live objects", 30, 70)},
		}, timeline.FullGC, "ran in a pause. The whole heap was collected", "more room"},
		{"no room to copy", full("G1", 95), timeline.Pause{EvacuationFailed: true}, timeline.EvacuationFailure, "", "Raise -Xmx"},
		{"pinned objects", timeline.Collection{JVM: &timeline.JVM{Version: "25.0.3+9", MaxHeap: 256}, HeapBefore: 50},
			timeline.Pause{EvacuationFailed: true}, timeline.EvacuationFailure, "", "most likely pinned"},
		{"a heap of unknown use", full("G1", 0), timeline.Pause{Kind: timeline.Full}, timeline.FullGC, "", "If the heap"},
	} {
		test.p.Duration = 100 * ms
		if v := Judge(&test.c, &test.p); v.Reason != test.reason || !strings.Contains(v.Sentence, test.sentence) || !strings.Contains(v.Advice, test.advice) {
			t.Errorf("%s: got %s: %s Next: %s", test.name, v.Reason, v.Sentence, v.Advice)
		}
	}
}

func TestOverviewBeyondThePauses(t *testing.T) {
	for _, test := range []struct {
		jvm   timeline.JVM
		cause string
		want  string // empty for no note
	}{
		{timeline.JVM{Processors: 4}, "G1 Evacuation Pause", ""},
		{timeline.JVM{Processors: 2}, "", "4 workers shared 2 processors"},
		{timeline.JVM{}, "G1 Humongous Allocation", "caused 3 pauses, with 100% of the time paused. Objects of half a region"},
	} {
		var tally Tally
		for range 3 {
			tally.Add(&timeline.Collection{JVM: &test.jvm, Cause: test.cause}, &timeline.Pause{Duration: ms, Spans: []timeline.Span{{Worker: 3}}})
		}
		o := tally.Overview([]*timeline.JVM{&test.jvm})
		if got := o.Headline() + strings.Join(o.Notes, " "); !strings.Contains(got, test.want) || (test.want == "") != (len(o.Notes) == 0) {
			t.Errorf("want %q, got %q", test.want, got)
		}
	}
}

func TestAdviceFitsTheJVM(t *testing.T) {
	jvm := func(collector, version string, flags ...string) *timeline.JVM {
		j := &timeline.JVM{Collector: collector, Version: version, Flags: make(map[string]string)}
		for pair := range slices.Chunk(flags, 2) {
			j.Flags[pair[0]] = pair[1]
		}
		return j
	}
	full, failed := timeline.Pause{Kind: timeline.Full}, timeline.Pause{EvacuationFailed: true}
	references := timeline.Pause{Levels: []timeline.Span{span(0, "Reference Processing", 0, 90)}}
	const concurrent, parallel = "ExplicitGCInvokesConcurrent", "ParallelRefProcEnabled"
	for _, test := range []struct {
		jvm        *timeline.JVM
		cause      string
		p          timeline.Pause
		has, lacks string
	}{
		{jvm("G1", "25"), "System.gc()", full, concurrent, "JDK 17"},
		{jvm("G1", "25", concurrent, "true"), "System.gc()", full, "DisableExplicitGC", concurrent},
		{jvm("Parallel", "11.0.1"), "System.gc()", full, "from JDK 17 on it is recorded", concurrent},
		{jvm("Shenandoah", "25", concurrent, "false"), "System.gc()", full, concurrent, "G1"},
		{jvm("Serial", "1.8.0_472", parallel, "false"), "", references, "finalizers", parallel},
		{jvm("G1", "21", parallel, "true"), "", references, "finalizers", parallel},
		{jvm("G1", "26", parallel, "false"), "", references, "finalizers", parallel},
		{jvm("G1", "1.8.0_472"), "", references, parallel, "-Xlog"},
		{jvm("G1", "1.8.0_472"), "", timeline.Pause{}, "PrintGCDetails", "-Xlog"},
		{jvm("Shenandoah", "25"), "", failed, "-Xmx", "G1"},
		{jvm("G1", "17", "G1ReservePercent", "10"), "", failed, "-XX:G1ReservePercent (now 10)", "pinned"},
		{jvm("G1", "25", "G1HeapRegionSize", "4194304"), "G1 Humongous Allocation", full, "Regions are 4.0 MiB, so objects of 2.0 MiB", "no larger"},
		{jvm("G1", "17", "G1HeapRegionSize", "33554432"), "G1 Humongous Allocation", full, "no larger regions", "raise"},
		{jvm("Parallel", "21"), "GCLocker Initiated GC", full, "GCLocker", "G1"},
	} {
		test.p.Duration = 100 * ms
		if v := Judge(&timeline.Collection{JVM: test.jvm, Cause: test.cause}, &test.p); !strings.Contains(v.Advice, test.has) || strings.Contains(v.Advice, test.lacks) {
			t.Errorf("%+v: got %q, want it with %q and without %q", test.jvm, v.Advice, test.has, test.lacks)
		}
	}
}
