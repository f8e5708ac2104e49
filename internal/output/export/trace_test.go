package export_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jfrkit/jfrkit/internal/output/export"
	"github.com/jfrkit/jfrkit/internal/testing/exporttest"
	"github.com/jfrkit/jfrkit/internal/testing/readtest"
	"github.com/jfrkit/jfrkit/internal/testing/testenv"
	"github.com/jfrkit/jfrkit/jfrreader"
)

type traceEvent struct {
	Ph, Name, Cat string
	PID, TID      int
	TS, Dur       float64
	Args          map[string]any
	ID2           struct{ Local string }
}

func nanos(micros float64) int64 { return int64(math.Round(micros * 1000)) }

// exportTrace returns the events of a trace, having checked that each track is named and nests as viewers demand.
func exportTrace(t *testing.T, r *jfrreader.Reader, o *export.Options) []traceEvent {
	t.Helper()
	var out bytes.Buffer
	trace := export.NewTrace(&out, o)
	must(t, trace.Add(r, "test"))
	must(t, trace.Finish())
	var document struct{ TraceEvents []traceEvent }
	must(t, json.Unmarshal(out.Bytes(), &document))
	events := document.TraceEvents
	slices.SortStableFunc(events, func(a, b traceEvent) int { return cmp.Compare(a.TS, b.TS) })
	open := make(map[[2]int][]int64)
	for _, e := range events {
		track := [2]int{e.PID, e.TID}
		if e.Name == "thread_name" {
			open[track] = []int64{math.MaxInt64}
		}
		if e.TS < 0 || e.Dur < 0 || e.Ph == "X" && open[track] == nil {
			t.Fatalf("negative, or on a track without a name: %v", e)
		}
		if e.Ph == "X" {
			start, end := nanos(e.TS), nanos(e.TS)+nanos(e.Dur)
			ends := slices.DeleteFunc(open[track], func(end int64) bool { return end <= start })
			if end > ends[len(ends)-1] {
				t.Fatalf("outlasts its parent: %v", e)
			}
			open[track] = append(ends, end)
		}
	}
	return events
}

func TestTraceHasEverySpan(t *testing.T) {
	for _, name := range []string{"jdk17-g1-mixed", "jdk25-g1-evacfail", "jdk25-shenandoah-steady", "jdk25-zgc-steady", "cat-jdk17-jdk17"} {
		path := testenv.Recording(name + ".jfr.gz")
		type total struct{ count, nanos int64 }
		var want, got [2]total // pauses with their levels, and workers
		for e, err := range readtest.File(t, path).Events() {
			must(t, err)
			for i, prefix := range []string{"jdk.GCPhasePause", "jdk.GCPhaseParallel"} {
				if strings.HasPrefix(e.Name(), prefix) {
					want[i] = total{want[i].count + 1, want[i].nanos + int64(e.Duration())}
				}
			}
		}
		for _, e := range exportTrace(t, readtest.File(t, path), exporttest.Options(t)) {
			if i := min(e.TID-1, 1); e.Ph == "X" && e.Args["inferred"] != true {
				got[i] = total{got[i].count + 1, got[i].nanos + nanos(e.Dur)}
			}
		}
		if got != want {
			t.Errorf("%s: the slices are %v, but the events %v", name, got, want)
		}
	}
}

func TestTraceHasStopsAndStalls(t *testing.T) {
	for name, want := range map[string]string{"jdk25-g1-safepoint": "9 stops of 5.94s, 0 stalls", "jdk25-zgc-steady": "9 stops of 0s, 8 stalls"} {
		counts, stopped := make(map[string]int), 0.0
		for _, e := range exportTrace(t, readtest.File(t, testenv.Recording(name+".jfr.gz")), exporttest.Options(t)) {
			if counts[e.Ph+e.Cat]++; e.Cat == "stop" {
				stopped += map[string]float64{"b": -e.TS, "e": e.TS}[e.Ph]
			}
		}
		if got := fmt.Sprintf("%d stops of %v, %d stalls", counts["bstop"], time.Duration(nanos(stopped)).Round(10*time.Millisecond), counts["bstall"]); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestTraceFitsOverlappingSpans(t *testing.T) {
	const name = "a\"\\\x01"
	c := exporttest.NewChunk(0)
	c.EventType("jdk.GCPhaseParallel", "startTime long", "duration long", "gcId long", "gcWorkerId long", "name java.lang.String")
	c.Event("jdk.GCPhaseParallel", -1000, 2000, 1, 0, name)
	c.Event("jdk.GCPhaseParallel", 500, 2000, 1, 0, "b")
	events := exportTrace(t, readtest.Bytes(t, c.Bytes()), exporttest.Options(t, "GCPhaseParallel"))
	events = slices.DeleteFunc(events, func(e traceEvent) bool { return e.Ph == "M" })
	if len(events) != 2 || events[0].Name != name || events[0].Dur != 2 || events[1].Dur != 0.5 {
		t.Errorf("got %v", events)
	}
}

func TestTracesOfSharedRecordingsNest(t *testing.T) {
	for _, path := range append(testenv.SharedGlob(t, "recordings/gc/*.jfr"), testenv.Shared(t, "recordings/public/metadata_new.jfr")) {
		if len(exportTrace(t, readtest.File(t, path), exporttest.Options(t))) == 0 {
			t.Errorf("%s: the trace is empty", path)
		}
	}
}
