package explain

import (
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
		}, reason: timeline.Unknown, sentence: `The step "Class Unloading" took 77.0 of 100 ms, mostly in "Cleaning" (60.0 ms).`, advice: "classloader_stats"},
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
		{timeline.JVM{}, humongousCause, "caused 3 pauses, with 100% of the time paused. Objects of half a region"},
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
