package explain

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/jfrkit/jfrkit/internal/testing/gctest"
	"github.com/jfrkit/jfrkit/timeline"
)

func TestOverview(t *testing.T) {
	tl := gctest.Committed(t, "jdk25-g1-list")
	tally := Tally{Top: 2}
	for c, p := range gctest.Pauses(tl) {
		tally.Add(c, p)
	}
	o := tally.Overview(tl.JVMs)
	got := []string{Describe(o.JVMs[0]), o.Headline(), o.Reasons[0].Name, fmt.Sprint(len(o.Worst), o.Worst[1].Collection.GCID), o.Worst[0].Sentence}
	want := []string{
		"OpenJDK 64-Bit Server VM 25.0.3+9-LTS, G1 collector", "22 pauses took 312 of 399 ms, or 78% of the time.", "serial-copy", "2 14",
		"Worker 1 scanned and copied for 20.2 of 24.0 ms, while the other 3 waited (49.8 ms of Termination in all). " +
			"It copied 12 MiB, and promoted 6.8 MiB of that. What stayed young was mostly 3.9 MiB at age 1.",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestRelease(t *testing.T) {
	for version, want := range map[string]string{
		"VM (25.472-b08) for linux-amd64 JRE (Zulu 8.90.0.19-CA-linux64) (1.8.0_472-b08), built on": "1.8.0_472-b08",
		"VM (21.0.4+7-LTS) for linux-amd64 JRE (21.0.4+7-LTS) (Zulu21.36+17-CA), built on":          "21.0.4+7-LTS",
		"17.0.7+10": "17.0.7+10",
	} {
		if got := release(version); got != want {
			t.Errorf("release(%q) = %q, want %q", version, got, want)
		}
	}
}

func TestDescribeNamesAJVMOnce(t *testing.T) {
	if got := Describe(&timeline.JVM{Name: "Some VM", Version: "Some VM (1.2)", Collector: "G1"}); got != "Some VM (1.2), G1 collector" {
		t.Errorf("got %q", got)
	}
}

func TestNotes(t *testing.T) {
	for want, c := range map[string]timeline.Collection{
		"#enabled=true":        {JVM: &timeline.JVM{Collector: "G1", ParallelEvents: timeline.Off}},
		"#threshold=0ms":       {JVM: &timeline.JVM{Collector: "G1", ParallelEvents: timeline.Thresholded}},
		"On JDK 11 the GC log": {JVM: &timeline.JVM{Collector: "G1", Version: "11.0.30", ParallelEvents: timeline.Unsupported}},
		"Serial collector":     {JVM: &timeline.JVM{Collector: "Serial", ParallelEvents: timeline.Off}},
		"settings=default":     {JVM: &timeline.JVM{Collector: "G1"}},
		"in full, remark":      {JVM: &timeline.JVM{Collector: "G1", ParallelEvents: timeline.On}, Pauses: []timeline.Pause{{Kind: timeline.Full}}},
		"1 pause had no jdk":   {JVM: &timeline.JVM{}, Pauses: []timeline.Pause{{Inferred: true, Spans: make([]timeline.Span, 1)}}},
	} {
		if c.Pauses == nil {
			c.Pauses = []timeline.Pause{{Kind: timeline.Young}}
		}
		if notes := Notes(&c); len(notes) != 1 || !strings.Contains(notes[0], want) {
			t.Errorf("want one note with %q, got %q", want, notes)
		}
	}
}

func TestTable(t *testing.T) {
	p := &timeline.Pause{
		Spans: []timeline.Span{
			{Name: "ExtRootScan", Offset: 1, Duration: 1},
			{Name: "ObjCopy", Offset: 2, Duration: 6},
			{Name: "Termination", Offset: 8, Duration: 1},
			{Name: "Termination", Offset: 9, Duration: 1},
			{Name: "Termination", Offset: 20, Duration: 1, Round: timeline.Optional},
			{Worker: 1, Name: "ExtRootScan", Offset: 4, Duration: 3},
			{Worker: 1, Name: "Termination", Offset: 7, Duration: 3},
		},
		WorkItems: []timeline.WorkItem{
			{Phase: "MergeLB", Name: "Dirty Cards", Count: 9},
			{Phase: "ObjCopy", Name: "LAB Waste", Count: 10},
			{Phase: "ObjCopy", Name: "LAB Waste", Worker: 1, Count: 30},
			{Phase: "OptTermination", Name: "Termination Attempts", Count: 1},
		},
	}
	var got []string
	for _, r := range Table(p) {
		got = append(got, fmt.Sprintf("%d %s: %v %v %v %v %v %v", r.Depth, Title(r.Name, r.Round), r.Min, r.Avg, r.Max, r.Diff, r.Sum, r.Workers))
	}
	want := []string{
		"0 ExtRootScan: 1 2 3 2 4 2",
		"0 ObjCopy: 6 6 6 0 6 1",
		"1 LAB Waste: 10 20 30 20 40 2",
		"0 Termination: 2 2.5 3 1 5 2",
		"1 Termination Attempts: 1 1.5 2 1 3 2",
		"0 Termination (optional): 1 1 1 0 1 1",
		"1 Termination Attempts: 1 1 1 0 1 1",
		"0 Scan and copy: 3 5 7 4 10 2",
		"0 Late start: 0 1.5 3 3 3 2",
		"0 MergeLB: 0 0 0 0 0 0",
		"1 Dirty Cards: 9 9 9 0 9 1",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestTreeAddsUp(t *testing.T) {
	var tally TreeTally
	for _, p := range gctest.Pauses(gctest.Committed(t, "jdk25-g1-threads")) {
		tally.Add(p)
	}
	tree := tally.Tree(nil, timeline.Period{})
	totals := make(map[string]time.Duration)
	share := 0.0
	for _, b := range tree.Phases {
		totals[Title(b.Name, b.Round)] += b.Total
		if b.Depth == 0 {
			share += b.Share
		}
	}
	if tree.WorkerTime.Round(time.Millisecond) != 405*time.Millisecond || math.Abs(share-1) > 1e-9 {
		t.Errorf("the phases take %v and their shares add up to %v, want 405ms and 1", tree.WorkerTime, share)
	}
	if want := totals["ExtRootScan"] + totals["ScanHR"] + totals["CodeRoots"] + totals["ObjCopy"]; tree.Derived[0].Total != want {
		t.Errorf("%s takes %v, and its parts %v", tree.Derived[0].Name, tree.Derived[0].Total, want)
	}
}

func TestTreeStaysSmall(t *testing.T) {
	const n = 20_000
	var tally TreeTally
	deep := new(timeline.Pause)
	for i := range n {
		name := strconv.Itoa(i)
		tally.Add(&timeline.Pause{Name: name, Kind: timeline.Other, Duration: 3, Spans: []timeline.Span{{Name: name, Duration: 2}, {Name: name, Depth: 1, Duration: 1}}})
		deep.Spans = append(deep.Spans, timeline.Span{Name: "0", Depth: i, Duration: 2})
	}
	tally.Add(deep)
	if tree := tally.Tree(nil, timeline.Period{}); len(tree.Phases) > 2100 || len(tree.Steps) > 2100 || tree.WorkerTime != 2*n+2 || tree.Paused != 3*n {
		t.Errorf("%d phases take %v and %d steps take %v", len(tree.Phases), tree.WorkerTime, len(tree.Steps), tree.Paused)
	}
}
