package timeline_test

import (
	"fmt"
	"math"
	"strconv"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/jfrkit/jfrkit/internal/testing/gctest"
	"github.com/jfrkit/jfrkit/timeline"
)

func phaseLines(p *timeline.Pause) (lines []string) {
	for _, phase := range p.Phases() {
		lines = append(lines, fmt.Sprintf("%d %s %s %v", phase.Depth, phase.Name, phase.Round, phase.Workers))
	}
	return lines
}

func TestPhases(t *testing.T) {
	for _, test := range []struct {
		name  string
		spans []timeline.Span
		want  []string
	}{
		{"a worker with nothing to scan counts, and scanning precedes copying", []timeline.Span{
			{Worker: 0, Name: "ObjCopy", Offset: 1, Duration: 1},
			{Worker: 0, Name: "Termination", Offset: 2, Duration: 8},
			{Worker: 1, Name: "ScanHR", Offset: 5, Duration: 1},
			{Worker: 1, Name: "ScanHR", Offset: 6, Duration: 2},
			{Worker: 1, Name: "Termination", Offset: 8, Duration: 2},
		}, []string{"0 ScanHR main [{0 0s 0} {1 3ns 2}]", "0 ObjCopy main [{0 1ns 1}]", "0 Termination main [{0 8ns 1} {1 2ns 1}]"}},
		{"rounds stay apart", []timeline.Span{
			{Name: "ObjCopy", Duration: 1},
			{Name: "ObjCopy", Offset: 5, Duration: 2, Round: timeline.References},
		}, []string{"0 ObjCopy main [{0 1ns 1}]", "0 ObjCopy references [{0 2ns 1}]"}},
		{"one name under two parents", []timeline.Span{
			{Name: "load", Duration: 5},
			{Name: "io", Depth: 1, Duration: 1},
			{Name: "save", Offset: 5, Duration: 5},
			{Name: "io", Depth: 1, Offset: 5, Duration: 2},
			{Worker: 1, Name: "load", Duration: 9},
			{Worker: 1, Name: "parse", Depth: 1, Offset: 7, Duration: 1},
		}, []string{"0 load main [{0 5ns 1} {1 9ns 1}]", "1 io main [{0 1ns 1}]", "1 parse main [{1 1ns 1}]", "0 save main [{0 5ns 1}]", "1 io main [{0 2ns 1}]"}},
		{"a span of no length on the edge of another", []timeline.Span{
			{Name: "Termination", Offset: 1, Duration: 5},
			{Name: "ObjCopy", Depth: 1, Offset: 1},
			{Worker: 1, Name: "ObjCopy", Duration: 4},
		}, []string{"0 ObjCopy main [{0 0s 1} {1 4ns 1}]", "0 Termination main [{0 5ns 1}]"}},
	} {
		if diff := cmp.Diff(test.want, phaseLines(&timeline.Pause{Spans: test.spans})); diff != "" {
			t.Errorf("%s (-want +got):\n%s", test.name, diff)
		}
	}
}

func TestPhasesDoNotCountNestedTimeTwice(t *testing.T) {
	var outermost, all time.Duration
	for _, p := range gctest.Pauses(gctest.Committed(t, "jdk25-g1-threads")) {
		for _, phase := range p.Phases() {
			if all += phase.Sum; phase.Depth == 0 {
				outermost += phase.Sum
			}
		}
	}
	// The JDK's own sum of these events is 567 ms.
	if got := fmt.Sprint(outermost.Round(time.Millisecond), all.Round(time.Millisecond)); got != "405ms 567ms" {
		t.Errorf("outermost and all phases take %s, want 405ms 567ms", got)
	}
}

func TestHugePauses(t *testing.T) {
	if testing.Short() {
		t.Skip("builds very large pauses")
	}
	const n = 200_000
	for name, span := range map[string]func(i int) timeline.Span{
		"distinct names": func(i int) timeline.Span { return timeline.Span{Name: strconv.Itoa(i), Offset: time.Duration(i)} },
		"deep nesting":   func(i int) timeline.Span { return timeline.Span{Name: "ObjCopy", Depth: i, Duration: math.MaxInt64} },
	} {
		p := &timeline.Pause{Duration: n}
		for i := range n {
			p.Spans = append(p.Spans, span(i))
		}
		if got := len(p.Phases()); got != n {
			t.Errorf("%s: %d phases, want %d", name, got, n)
		}
		if d := p.Diagnose(); d.Covered < 0 || d.Covered > p.Duration {
			t.Errorf("%s: %v of %v is covered", name, d.Covered, p.Duration)
		}
	}
}

func TestPhasesIntoGivesTheSameAsPhases(t *testing.T) {
	var reused []timeline.PhaseTimes
	for _, c := range gctest.Committed(t, "jdk17-g1-mixed").Collections {
		for _, p := range c.Pauses {
			reused = p.PhasesInto(reused)
			if diff := cmp.Diff(p.Phases(), reused, cmpopts.EquateEmpty()); diff != "" {
				t.Fatalf("GC(%d): -fresh +reused:\n%s", c.GCID, diff)
			}
		}
	}
}
