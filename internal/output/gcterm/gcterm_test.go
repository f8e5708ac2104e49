package gcterm

import (
	"math"
	"strings"
	"testing"

	"github.com/mattn/go-runewidth"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/gc/explain"
	"github.com/jfrkit/jfrkit/internal/testing/gctest"
	"github.com/jfrkit/jfrkit/internal/testing/testenv"
	"github.com/jfrkit/jfrkit/timeline"
)

func textOf(t *testing.T, page *Page) string {
	t.Helper()
	var b strings.Builder
	if err := page.Write(&b); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

// drawsCleanly draws every view of tl, and checks that it fits and cannot steer a terminal.
func drawsCleanly(t *testing.T, name string, tl *timeline.Timeline, width int) {
	t.Helper()
	tally, tree := explain.Tally{Top: 3}, new(explain.TreeTally)
	for c, p := range gctest.Pauses(tl) {
		tally.Add(c, p)
		tree.Add(p)
	}
	page, overview := NewPage(width), tally.Overview(tl.JVMs)
	page.Overview(overview)
	page.Tree(tree.Tree(tl.JVMs, timeline.Period{}), true)
	for i, worst := range overview.Worst {
		page.Collection(worst.Collection, nil, i%2 == 0)
	}
	for line := range strings.SplitSeq(textOf(t, page), "\n") {
		if runewidth.StringWidth(line) > width || display.Printable(line) != line || strings.Contains(line, "NaN") || strings.Contains(line, "%!") {
			t.Fatalf("%s at %d columns has the line %q", name, width, line)
		}
	}
}

func TestViewsFit(t *testing.T) {
	for _, name := range []string{"jdk11-g1-steady", "jdk17-g1-mixed", "jdk25-g1-evacfail", "jdk25-shenandoah-steady", "jdk25-zgc-steady"} {
		tl := gctest.Committed(t, name)
		for _, width := range []int{40, 57, 80, 200} {
			drawsCleanly(t, name, tl, width)
		}
	}
}

func TestViewsOfSharedRecordings(t *testing.T) {
	for _, path := range append(testenv.SharedGlob(t, "recordings/gc/*.jfr"), testenv.SharedGlob(t, "recordings/public/*.jfr*")...) {
		drawsCleanly(t, path, gctest.Read(t, path), 80)
	}
}

func TestViewsOfHostileValues(t *testing.T) {
	text := "\x1b[2J\n\u202e" + strings.Repeat("漢", 300)
	jvm := &timeline.JVM{Name: text, Version: text, Collector: text}
	spans := []timeline.Span{
		{Name: text, Thread: text, Offset: -1 << 60, Duration: 1 << 61},
		{Name: "ObjCopy", Worker: math.MaxInt32, Offset: 1 << 60, Duration: 1 << 55},
	}
	drawsCleanly(t, "hostile", &timeline.Timeline{JVMs: []*timeline.JVM{jvm}, Collections: []timeline.Collection{{
		JVM: jvm, Name: text, Cause: text, Pauses: []timeline.Pause{
			{Name: text, Kind: timeline.Other, Duration: 1, Spans: spans, Levels: spans, WorkItems: []timeline.WorkItem{{Phase: text, Name: text, Count: math.MinInt64}}},
			{Kind: timeline.Other, Spans: spans},
		},
	}}}, 100)
}

func TestSwimlanes(t *testing.T) {
	pause := &timeline.Pause{Duration: 290, Spans: []timeline.Span{
		{Name: "ExtRootScan", Thread: "T", Duration: 50},
		{Name: "ThreadRoots", Thread: "T", Depth: 1, Duration: 50},
		{Name: "ObjCopy", Thread: "T", Offset: 50, Duration: 150},
		{Worker: 1, Name: "Termination", Thread: "U", Offset: 100, Duration: 100},
		{Worker: 1, Name: "Future", Thread: "T", Offset: 220, Duration: 30},
		{Worker: 1, Name: "Blink", Thread: "T", Offset: 270, Duration: 1},
	}}
	page := NewPage(40)
	page.swimlanes(pause, false)
	want := `         0                        290 ns
worker 0 |RRRRRCCCCCCCCCCCCCCC         |
worker 1 |          ..........  aaa  ' |
         R ExtRootScan  C ObjCopy
         . Termination (waiting)
         a Future  ' brief events
         blank: no event
`
	if got := textOf(t, page); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}
