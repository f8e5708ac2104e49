package jfrwriter_test

import (
	"bytes"
	"flag"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/jfrkit/jfrkit/jfrtest"
	"github.com/jfrkit/jfrkit/jfrwriter"
	"github.com/jfrkit/jfrkit/schema"
)

func wantEvents[T any](t *testing.T, recording []byte, want ...T) {
	t.Helper()
	if diff := diffEvents(t, recording, want); diff != "" {
		t.Error(diff)
	}
}

func diffEvents[T any](t *testing.T, recording []byte, want []T) string {
	t.Helper()
	return cmp.Diff(want, jfrtest.Events[T](t, recording), cmpopts.EquateEmpty(), cmpopts.EquateNaNs(), cmp.AllowUnexported(everything{}))
}

// random has every kind of field.
type random struct {
	_ struct{} `jfr:"test.Random"`

	StartTime   time.Time
	Duration    time.Duration
	EventThread *schema.Thread
	StackTrace  *schema.StackTrace
	Numbers     numbers
	Bool        bool
	Char        uint16 `jfr:",char"`
	Text        string
	Colour      string `jfr:",pool=test.Colour"`
	When        time.Time
	Coarse      time.Duration `jfr:",s"`
	Pooled      *numbers
	List        []numbers
	Pointers    []*point
	Bytes       []byte
	Texts       []string
}

func randomEvents() *rapid.Generator[random] {
	instant := rapid.Map(rapid.Int64Range(0, 50*24*int64(time.Hour)), func(n int64) time.Time { return epoch.Add(time.Duration(n)) })
	frame := rapid.Map(rapid.Make[schema.Frame](), func(f schema.Frame) schema.Frame {
		f.Descriptor += "()V"
		return f
	})
	stacks := rapid.Ptr(rapid.Custom(func(t *rapid.T) schema.StackTrace {
		return schema.StackTrace{Frames: rapid.SliceOfN(frame, 0, 4).Draw(t, "frames"), Truncated: rapid.Bool().Draw(t, "truncated")}
	}), true)
	return rapid.Custom(func(t *rapid.T) random {
		return random{
			StartTime: instant.Draw(t, "start"), When: instant.Draw(t, "when"),
			Duration:    time.Duration(rapid.Int64Range(-1<<53, 1<<53).Draw(t, "duration")),
			Coarse:      time.Duration(rapid.Int32().Draw(t, "seconds")) * time.Second,
			EventThread: draw[*schema.Thread](t), StackTrace: stacks.Draw(t, "stack"),
			Numbers: draw[numbers](t), Bool: draw[bool](t), Char: draw[uint16](t),
			Text: draw[string](t), Colour: draw[string](t), Pooled: draw[*numbers](t), List: draw[[]numbers](t),
			Pointers: draw[[]*point](t), Bytes: draw[[]byte](t), Texts: draw[[]string](t),
		}
	})
}

func draw[T any](t *rapid.T) T { return rapid.Make[T]().Draw(t, "value") }

func TestRoundTrip(t *testing.T) {
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		must(t, seed.Set("1"))
	}
	rapid.Check(t, func(r *rapid.T) {
		want := rapid.SliceOfN(randomEvents(), 0, 12).Draw(r, "events")
		options := &jfrwriter.Options{Start: epoch, AllowNonPortable: true, ChunkBytes: rapid.IntRange(0, 4000).Draw(r, "chunk")}
		recording := record(t, options, func(w *jfrwriter.Writer) {
			events := register[random](t, w)
			for i := range want {
				must(t, events.Commit(nil, &want[i]))
				if rapid.IntRange(0, 5).Draw(r, "flush") == 0 {
					must(t, w.Flush())
				}
			}
		})
		if diff := diffEvents(t, recording, want); diff != "" {
			r.Fatal(diff)
		}
	})
}

func TestEveryShapeReadsBack(t *testing.T) {
	sentinels := everything{StartTime: epoch, Duration: math.MaxInt64, Latency: math.MinInt64, SpanS: math.MaxInt64, Text: strings.Repeat("long ", 50_000)}
	wantEvents(t, jfrtest.Record(t, func(w *jfrwriter.Writer) {
		jfrtest.Commit(t, w, *fullEvent(), sentinels)
	}), *fullEvent(), sentinels)
}

func TestTimesFarFromTheStartStayExact(t *testing.T) {
	for _, years := range []int{-20, 20} {
		ev := tick{StartTime: epoch.AddDate(years, 0, 0).Add(time.Nanosecond)}
		recording := record(t, &jfrwriter.Options{Start: epoch}, func(w *jfrwriter.Writer) { jfrtest.Commit(t, w, ev) })
		if got := headers(t, recording)[0].StartNanos; got != ev.StartTime.UnixNano() {
			t.Errorf("the chunk starts at %v, far from its event at %v", time.Unix(0, got), ev.StartTime)
		}
	}
}

func TestConstantsMayChangeBetweenCommits(t *testing.T) {
	type event struct {
		_         struct{} `jfr:"test.Reused"`
		StartTime time.Time
		Thread    *schema.Thread
		Class     *schema.Class
		Stack     *schema.StackTrace
		Route     *route
	}
	fresh := func(i int) event {
		ev := event{StartTime: epoch, Thread: new(worker(i)), Class: &schema.Class{Name: phaseNames[i]}, Stack: stack(0, 3), Route: &route{Port: int32(i)}}
		ev.Stack.Frames[2].Line = int32(i)
		return ev
	}
	var want []event
	recording := jfrtest.Record(t, func(w *jfrwriter.Writer) {
		reused := fresh(0)
		for _, i := range []int{0, 1, 1, 2, 0} {
			next := fresh(i)
			*reused.Thread, *reused.Class, *reused.Route = *next.Thread, *next.Class, *next.Route
			copy(reused.Stack.Frames, next.Stack.Frames)
			jfrtest.Commit(t, w, reused)
			want = append(want, next)
		}
	})
	wantEvents(t, recording, want...)
}

func TestEqualConstantsAreStoredOnce(t *testing.T) {
	recording := jfrtest.Record(t, func(w *jfrwriter.Writer) {
		events := register[routed](t, w)
		for i := range 10 {
			must(t, events.Commit(w.NewThread(worker(i)), &routed{Route: &route{Path: "/only/once"}}))
		}
	})
	if n := bytes.Count(recording, []byte("/only/once")); n != 1 {
		t.Errorf("the constant is stored %d times", n)
	}
}

func TestDefaultsOfAnEvent(t *testing.T) {
	type bare struct {
		_ struct{} `jfr:"test.Tick"`
		N int
	}
	const µs = time.Microsecond
	gc, other := new(worker(0)), new(worker(1))
	wantEvents(t, record(t, &jfrwriter.Options{Start: epoch}, func(w *jfrwriter.Writer) {
		ticks, th := register[tick](t, w), w.NewThread(*gc)
		must(t, ticks.Commit(nil, &tick{N: 1}))
		must(t, ticks.Commit(th, &tick{N: 2, Duration: time.Second}))
		must(t, ticks.CommitSince(th, w.Begin(), &tick{N: 3, StartTime: epoch.Add(time.Hour), Duration: time.Hour, EventThread: other}))
	}),
		tick{N: 1, StartTime: epoch.Add(1 * µs)},
		tick{N: 2, StartTime: epoch.Add(2*µs - time.Second), Duration: time.Second, EventThread: gc},
		tick{N: 3, StartTime: epoch.Add(3 * µs), Duration: µs, EventThread: other})

	wantEvents(t, record(t, &jfrwriter.Options{Start: epoch}, func(w *jfrwriter.Writer) {
		must(t, register[bare](t, w).CommitSince(w.NewThread(*gc), w.Begin(), &bare{N: 4}))
	}), tick{N: 4, StartTime: epoch.Add(µs), Duration: µs, EventThread: gc})
}

func TestBadEventIsLeftOut(t *testing.T) {
	cycle := &node{Name: "cycle"}
	cycle.Parent = cycle
	type fork struct {
		Left, Right *fork
		Name        string
	}
	var forks *fork
	for range 30 {
		forks = &fork{forks, forks, strings.Repeat("x", 1000)}
	}
	good := *fullEvent()
	recording := record(t, &jfrwriter.Options{Start: epoch}, func(w *jfrwriter.Writer) {
		events := register[everything](t, w)
		must(t, events.Commit(nil, &good))
		for want, bad := range map[string]*everything{
			"is nil":                      nil,
			"refer to themselves":         {Node: cycle},
			"9999-01-01T00:00:00Z is out": {StartTime: time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC)},
			"1500-01-01T00:00:00Z is out": {When: time.Date(1500, 1, 1, 0, 0, 0, 0, time.UTC)},
			"not a JVM method descriptor": {StackTrace: &schema.StackTrace{Frames: []schema.Frame{{Descriptor: "int"}}}},
			"not a JVM array type":        {Class: &schema.Class{Name: "[]byte"}},
			"larger than 64 MiB":          {Text: strings.Repeat("x", 64<<20)},
		} {
			wantError(t, events.Commit(nil, bad), want)
			wantError(t, events.Commit(nil, bad), want)
		}
		wantError(t, register[with[*fork]](t, w).Commit(nil, &with[*fork]{V: forks}), "larger than 64 MiB")
		wantError(t, events.CommitSince(nil, 0, &good), "not from Begin")
		wantError(t, events.Commit(newWriter(t, new(bytes.Buffer), nil).NewThread(mainThread), &good), "another writer")
		must(t, events.Commit(nil, &good))
	})
	wantEvents(t, recording, good, good)
}

func TestCallers(t *testing.T) {
	var recurse func(int) *schema.StackTrace
	recurse = func(n int) *schema.StackTrace {
		if n == 0 {
			return jfrwriter.Callers(0)
		}
		return recurse(n - 1)
	}
	s := func() *schema.StackTrace { return jfrwriter.Callers(1) }()
	if f := s.Frames[0]; f.Class != "github.com/jfrkit/jfrkit/jfrwriter_test" || f.Method != "TestCallers" || f.Line == 0 || s.Truncated {
		t.Errorf("got %+v", s)
	}
	if s := recurse(100); len(s.Frames) != 64 || !s.Truncated {
		t.Errorf("a deep stack has %d frames, and Truncated is %v", len(s.Frames), s.Truncated)
	}
	if s := jfrwriter.Callers(1000); len(s.Frames) != 0 {
		t.Errorf("skipping every frame leaves %+v", s)
	}
}
