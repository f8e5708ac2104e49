package jfrtest_test

import (
	"fmt"
	"math"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jfrkit/jfrkit/internal/testing/testenv"
	"github.com/jfrkit/jfrkit/jfrtest"
	"github.com/jfrkit/jfrkit/jfrwriter"
	"github.com/jfrkit/jfrkit/schema"
)

type job struct {
	_           struct{} `jfr:"test.Job"`
	StartTime   time.Time
	EventThread *schema.Thread
	Score       float64
	Steps       []string
}

func jobs(n int) []job {
	all := make([]job, n)
	for i := range all {
		all[i] = job{
			StartTime:   time.Date(2025, time.January, 1, 0, 0, i, 0, time.UTC),
			EventThread: &schema.Thread{OSName: fmt.Sprint("t", i%3)},
			Steps:       []string{"a", "b"},
		}
	}
	return all
}

func recordAll[T any](t testing.TB, events ...T) []byte {
	return jfrtest.Record(t, func(w *jfrwriter.Writer) { jfrtest.Commit(t, w, events...) })
}

func TestDiffIsBlindToLayout(t *testing.T) {
	type reordered struct {
		_           struct{} `jfr:"test.Job" label:"Another Label"`
		Steps       []string `jfr:",pool=test.Step"`
		Score       float32
		EventThread *schema.Thread
		StartTime   time.Time
	}
	events := jobs(5)
	events[0].Score = math.NaN()
	got := jfrtest.Record(t, func(w *jfrwriter.Writer) {
		jfrtest.Commit[schema.EventGCPhasePause](t, w) // unused, and takes the first ID
		for _, j := range slices.Backward(events) {
			jfrtest.Commit(t, w, reordered{Steps: j.Steps, Score: float32(j.Score), EventThread: j.EventThread, StartTime: j.StartTime})
			w.Flush()
		}
	})
	if diff := jfrtest.Diff(t, recordAll(t, events...), got); diff != "" {
		t.Error(diff)
	}
}

func TestDiffReport(t *testing.T) {
	const second = `{score: 0, startTime: 2025-01-01T00:00:01Z, eventThread: {group: null, javaName: null, ` +
		`javaThreadId: 0, osName: "t1", osThreadId: 0, virtual: false}, steps: [array of 2]}` + "\n"
	for name, test := range map[string]struct {
		change func([]job) []job
		ignore []string
		want   string
	}{
		"missing": {
			change: func(j []job) []job { return slices.Delete(j, 1, 2) },
			want:   "test.Job (want 3, got 2):\n  missing " + second,
		},
		"duplicate": {
			change: func(j []job) []job { return append(j, j[1]) },
			want:   "test.Job (want 3, got 4):\n  unexpected " + second,
		},
		"moved": {
			change: func(j []job) []job { j[0].StartTime = j[0].StartTime.Add(time.Hour); return j },
			want: "test.Job (want 3, got 3):\n  event at 2025-01-01T00:00:00Z:\n" +
				"    startTime: want 2025-01-01T00:00:00Z, got 2025-01-01T01:00:00Z\n",
		},
		"moved and ignored": {
			change: func(j []job) []job { j[0].StartTime = j[0].StartTime.Add(time.Hour); return j },
			ignore: []string{"startTime"},
		},
		"element, with another type's field ignored": {
			change: func(j []job) []job { j[2].Steps = []string{"a", "\x1b", "b"}; return j },
			ignore: []string{"test.Other.steps"},
			want:   "test.Job (want 3, got 3):\n  event at 2025-01-01T00:00:02Z:\n    steps[1]: want nothing, got \"\\x1b\"\n",
		},
	} {
		if got := jfrtest.Diff(t, recordAll(t, jobs(3)...), recordAll(t, test.change(jobs(3))...), test.ignore...); got != test.want {
			t.Errorf("%s: got\n%s\nwant\n%s", name, got, test.want)
		}
	}
}

func TestDiffReportIsShort(t *testing.T) {
	report := jfrtest.Diff(t, recordAll[job](t), recordAll(t, jobs(1000)...))
	if strings.Count(report, "\n") != 12 || !strings.HasSuffix(report, "  and 990 more\n") {
		t.Error(report)
	}
}

func TestRealRecordings(t *testing.T) {
	load := func(name string) []byte {
		data, err := os.ReadFile(testenv.Recording(name))
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	run, rerun := load("jdk25-g1-steady.jfr.gz"), load("jdk25-g1-steady-rerun.jfr.gz")
	if diff := jfrtest.Diff(t, run, run); diff != "" {
		t.Errorf("a recording differs from itself:\n%s", diff)
	}
	if diff := jfrtest.Diff(t, run, rerun, "startTime"); !strings.Contains(diff, "jdk.GCPhasePause (want") {
		t.Errorf("two runs have the same pauses:\n%s", diff)
	}

	// What the JVM wrote and our copy of it have nothing in common but their meaning.
	phases := jfrtest.Events[schema.EventGCPhaseParallel](t, run)
	diff := jfrtest.Diff(t, run, recordAll(t, phases...))
	if len(phases) == 0 || strings.Contains(diff, "jdk.GCPhaseParallel (want") {
		t.Errorf("the copy of %d phases differs:\n%s", len(phases), diff)
	}
}

// A fatalRecorder notes why a test would have ended.
type fatalRecorder struct {
	testing.TB
	message string
}

func (r *fatalRecorder) Fatalf(format string, args ...any) {
	r.message = fmt.Sprintf(format, args...)
	runtime.Goexit()
}

// failure returns why f ends its test.
func failure(t *testing.T, f func(testing.TB)) string {
	r := &fatalRecorder{TB: t}
	var wg sync.WaitGroup
	wg.Go(func() { f(r) })
	wg.Wait()
	return r.message
}

func TestFailuresEndTheTest(t *testing.T) {
	whole := recordAll(t, jobs(3)...)
	cut := slices.Concat(whole, whole[:len(whole)/2])
	for want, f := range map[string]func(testing.TB){
		"has no name":  func(t testing.TB) { recordAll(t, struct{ N int }{}) },
		"line 2":       func(t testing.TB) { jfrtest.RecordText(t, "\n{}") },
		"jfrreader":    func(t testing.TB) { jfrtest.Events[job](t, cut) },
		"reading want": func(t testing.TB) { jfrtest.Diff(t, nil, whole) },
		"reading got":  func(t testing.TB) { jfrtest.Diff(t, whole, cut) },
	} {
		if got := failure(t, f); !strings.Contains(got, want) {
			t.Errorf("the test ended with %q, want %q", got, want)
		}
	}
}
