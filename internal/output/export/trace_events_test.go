package export_test

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/jfrkit/jfrkit/internal/output/export"
	"github.com/jfrkit/jfrkit/internal/testing/craft"
	"github.com/jfrkit/jfrkit/internal/testing/exporttest"
	"github.com/jfrkit/jfrkit/internal/testing/readtest"
	"github.com/jfrkit/jfrkit/internal/testing/testenv"
)

// requestChunk declares app.Request. Threads 1 and 2 share a name, and 3 and 4 are virtual and have none.
func requestChunk(second int) *craft.Chunk {
	c := exporttest.NewChunk(second)
	c.Struct("java.lang.Thread", "javaName java.lang.String", "javaThreadId long", "virtual boolean")
	c.EventType("app.Request", "startTime", "duration long Timespan=TICKS", "eventThread *java.lang.Thread", "id long")
	c.Checkpoint(c.Pool("java.lang.Thread",
		craft.Values(1, "main", 1, false), craft.Values(2, "main", 2, false), craft.Values(3, "", 3, true), craft.Values(4, "", 4, true)))
	return c
}

// drawn describes each thing in a trace by its phase, track, start and length in nanoseconds.
func drawn(events []traceEvent) (lines []string) {
	names := make(map[int]any)
	for _, e := range events {
		if e.Name == "thread_name" {
			names[e.TID] = e.Args["name"]
		} else if e.Ph != "M" {
			lines = append(lines, fmt.Sprintf("%s %v/%d %d+%d", e.Ph, names[e.TID], e.TID%100, nanos(e.TS), nanos(e.Dur)))
		}
	}
	return lines
}

func wantDrawn(t *testing.T, recording []byte, o *export.Options, want ...string) {
	t.Helper()
	if diff := cmp.Diff(want, drawn(exportTrace(t, readtest.Bytes(t, recording), o))); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func TestEventsGoOnTheirThreadsTracks(t *testing.T) {
	c := requestChunk(0)
	for thread := 1; thread <= 5; thread++ { // 5 is not defined
		c.Event("app.Request", thread, 100, thread, 0)
	}
	c.Event("app.Request", 200, uint64(1<<63), 1, 0)
	wantDrawn(t, c.Bytes(), exporttest.Options(t, "Request"), "X main/1 1+100", "X main/2 2+100",
		"X Virtual thread 3/3 3+100", "X Virtual thread 4/4 4+100", "X app.Request/5 5+100", "i main/1 200+0")
	wantDrawn(t, c.Bytes(), exporttest.Options(t))

	o := exporttest.Options(t, "Request")
	must(t, o.Window.From.Set("104ns"))
	must(t, o.Window.To.Set("199ns"))
	wantDrawn(t, c.Bytes(), o, "X Virtual thread 4/1 4+100", "X app.Request/2 5+100")
}

func TestOnlyOverlapsLeaveTheTrack(t *testing.T) {
	first, second := requestChunk(0), requestChunk(1)
	first.Event("app.Request", 10, 10, 1, 0)
	first.Event("app.Request", 10, 40, 1, 0) // around it
	first.Event("app.Request", 40, 20, 1, 0) // across that one's end
	first.Event("app.Request", 100, 10, 1, 0)
	second.Event("app.Request", 90, int(1e9), 1, 0)  // around a slice of the first chunk
	second.Event("app.Request", 105, int(1e9), 1, 0) // across its end
	wantDrawn(t, append(first.Bytes(), second.Bytes()...), exporttest.Options(t, "Request"),
		"X main/1 10+40", "X main/1 10+10", "X main (overlap 1)/2 40+20",
		"X main/1 90+1000000000", "X main/1 100+10", "X main (overlap 1)/2 105+1000000000")
}

func TestRandomSlicesKeepTheirTimes(t *testing.T) {
	const step = int(1e6) // coarse, so that many start or end together
	random := rand.New(rand.NewPCG(1, 2))
	var recording []byte
	want := make(map[float64][2]int64)
	for second := range 4 {
		c := requestChunk(second)
		for range 1500 {
			end := second*1000 + random.IntN(1000)
			start := max(end-random.IntN([]int{3, 3, 30, 3000}[random.IntN(4)]), 0)
			c.Event("app.Request", start*step, (end-start)*step, random.IntN(3), len(want))
			want[float64(len(want))] = [2]int64{int64(start) * 1e6, int64(end-start) * 1e6}
		}
		recording = append(recording, c.Bytes()...)
	}
	got, phases := make(map[float64][2]int64), make(map[string]int)
	begun := make(map[string]traceEvent)
	for _, e := range exportTrace(t, readtest.Bytes(t, recording), exporttest.Options(t, "Request")) {
		switch phases[e.Ph]++; e.Ph {
		case "X":
			got[e.Args["id"].(float64)] = [2]int64{nanos(e.TS), nanos(e.Dur)}
		case "b":
			begun[e.ID2.Local] = e
		case "e":
			b := begun[e.ID2.Local]
			got[b.Args["id"].(float64)] = [2]int64{nanos(b.TS), nanos(e.TS) - nanos(b.TS)}
		}
	}
	if !maps.Equal(got, want) || phases["b"] == 0 || phases["b"] > phases["X"] {
		t.Errorf("%d of %d slices are drawn, as %v, and not all at their times", len(got), len(want), phases)
	}
}

func TestEventsBeforeTheRecording(t *testing.T) {
	first, second := requestChunk(0), requestChunk(1)
	first.Event("app.Request", -50, 100, 1, 0) // moves time zero
	second.Event("app.Request", -80, int(1e9), 2, 0)
	second.Event("app.Request", uint64(1<<63), 1, 2, 0)
	recording := append(first.Bytes(), second.Bytes()...)
	wantDrawn(t, recording, exporttest.Options(t, "Request"), "X main/1 0+100", "X main/2 0+999999970")

	trace := export.NewTrace(io.Discard, exporttest.Options(t, "Request"))
	must(t, trace.Add(readtest.Bytes(t, recording), "test"))
	if notes := trace.Notes(); len(notes) != 2 || !strings.HasPrefix(notes[0], "left out 1 event of app.Request ") || !strings.HasPrefix(notes[1], "1 event began before") {
		t.Errorf("got notes %q", notes)
	}

	// Joined files can go back in time.
	first, second = requestChunk(0), requestChunk(1)
	first.Event("app.Request", 7, 1, 1, 0)
	second.Event("app.Request", int(1e9)+5, 1, 1, 0)
	wantDrawn(t, append(second.Bytes(), first.Bytes()...), exporttest.Options(t, "Request"), "X main/1 5+1", "X main/2 7+1")
}

func TestEventArguments(t *testing.T) {
	events := exportTrace(t, readtest.Bytes(t, craft.Everything().Bytes()), exporttest.Options(t, "Everything"))
	got := events[slices.IndexFunc(events, func(e traceEvent) bool { return e.Ph == "X" })].Args
	const want = "map[count:0 duration:500 eventThread:main flag:true letter:é name:name node:map[id:1 next:map[id:2 next:<nil>]] note:hé " +
		"numbers:[7 8] points:[map[x:1 y:2] map[x:3 y:4]] share:0.25 size:2.147483648e+09 small:-2 stackTrace:[libc.so.read:10 N/A] startTime:2026-01-31T12:00:00Z]"
	if fmt.Sprint(got) != want {
		t.Errorf("got  %v\nwant %s", got, want)
	}
}

func TestRecordedTextInEventsStaysText(t *testing.T) {
	const text = "a\"}\\\x1b[2J\x7f\u202e"
	c := exporttest.NewChunk(0)
	c.Struct("java.lang.Thread", "javaName java.lang.String")
	c.Constant("java.lang.Thread", 1, text)
	c.EventType(text, "startTime", "eventThread *java.lang.Thread", fmt.Sprintf("%q java.lang.String", text))
	c.Event(text, 0, 1, text)
	events := exportTrace(t, readtest.Bytes(t, c.Bytes()), exporttest.Options(t, "*"))
	if e := events[len(events)-1]; e.Name != text || e.Args[text] != text || drawn(events)[0] != "i "+text+"/1 0+0" {
		t.Errorf("got %+v", events)
	}
	var out bytes.Buffer
	trace := export.NewTrace(&out, exporttest.Options(t, "*"))
	trace.ForTerminal = true
	must(t, trace.Add(readtest.Bytes(t, c.Bytes()), "test"))
	must(t, trace.Finish())
	if bytes.ContainsAny(out.Bytes(), "\x1b\x7f\u202e") {
		t.Errorf("could steer a terminal: %q", out.Bytes())
	}
}

// A profiler's chunk between two of a JVM's must not split the JVM's process.
func TestEventsShareTheProcessOfTheirPauses(t *testing.T) {
	three := testenv.Unpacked(t, testenv.Recording("multichunk-jdk17.jfr.gz"))
	profiler := requestChunk(0)
	profiler.Event("app.Request", 0, 1, 1, 0)
	const firstChunk = 109896
	processes := make(map[string]int)
	for _, e := range exportTrace(t, readtest.Bytes(t, slices.Concat(three[:firstChunk], profiler.Bytes(), three[firstChunk:])), exporttest.Options(t, "Tick", "Request", "GCPhasePause")) {
		if name, _, _ := strings.Cut(e.Name, " "); e.Ph == "X" {
			processes[fmt.Sprint(name, " ", e.PID%10)]++
		}
	}
	if got := slices.Sorted(maps.Keys(processes)); !slices.Equal(got, []string{"Pause 1", "app.Request 2", "odd.Tick 1"}) {
		t.Errorf("got %v", processes)
	}
}

// The reader, which other tests compare with the JDK, says what must be there.
func TestEverySelectedEventIsDrawn(t *testing.T) {
	for _, name := range []string{"problems/h2-starved.jfr.gz", "problems/pinned.jfr.gz", "odd/virtual-threads-jdk25.jfr", "odd/types-jdk25.jfr", "odd/cat-jdk17-jdk25.jfr"} {
		path := testenv.Shared(t, "recordings/"+name)
		key := func(name string, start time.Time, d int64) string {
			return fmt.Sprint(name, " ", start.UnixNano(), " ", d)
		}
		want, got := make(map[string]int), make(map[string]int)
		for e, err := range readtest.File(t, path).Events() {
			must(t, err)
			switch name := e.Name(); {
			case strings.HasPrefix(name, "jdk.GCPhasePause"), name == "jdk.GCPhaseParallel", name == "jdk.GarbageCollection", name == "jdk.GCHeapSummary",
				name == "jdk.SafepointBegin", name == "jdk.ExecuteVMOperation" && e.Field("safepoint").Bool():
			case e.Duration() < 0 || e.Duration() == math.MaxInt64:
				want[key(name, e.Start(), 0)]++
			default:
				want[key(name, e.Start(), int64(e.Duration()))]++
			}
		}
		zero := make(map[int]time.Time)
		for _, e := range exportTrace(t, readtest.File(t, path), exporttest.Options(t, "*")) {
			if e.Name == "process_labels" {
				_, from, _ := strings.Cut(e.Args["labels"].(string), " from ")
				zero[e.PID], _ = time.Parse(time.RFC3339Nano, from)
			} else if e.Cat == "event" && e.Name != "jdk.GCHeapSummary" {
				got[key(e.Name, zero[e.PID].Add(time.Duration(nanos(e.TS))), nanos(e.Dur))]++
			}
		}
		if !maps.Equal(got, want) || len(want) == 0 {
			t.Errorf("%s: -want +got:\n%.2000s", name, cmp.Diff(want, got))
		}
	}
}
