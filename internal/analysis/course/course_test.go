package course_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jfrkit/jfrkit/internal/analysis/course"
	"github.com/jfrkit/jfrkit/internal/query/filter"
	"github.com/jfrkit/jfrkit/internal/testing/readtest"
	"github.com/jfrkit/jfrkit/internal/testing/testenv"
	"github.com/jfrkit/jfrkit/jfrreader"
	"github.com/jfrkit/jfrkit/jfrtest"
	"github.com/jfrkit/jfrkit/timeline"
)

func follow(t *testing.T, r *jfrreader.Reader) *course.Log {
	t.Helper()
	var window filter.Window
	l := course.New(&window, true)
	v := l.Visitor()
	v.Pause = func(*timeline.Collection, *timeline.Pause) error { return nil }
	_, err := v.Walk(r, &window)
	testenv.Must(t, err)
	return l
}

func integral(steps []course.Step) (sum float64) {
	for _, s := range steps {
		sum += s.Value * s.End.Sub(s.Start).Seconds()
	}
	return sum
}

// The totals are those of jfrdump top alloc, and the heap's growth is independent of them.
func TestAllocationAddsUp(t *testing.T) {
	for _, test := range []struct {
		name, method string
		bytes        float64
	}{{"allocation", "by the heap's growth", 16.7 * (1 << 30)}, {"full-heap-zgc", "by samples", 600 << 20}} {
		tracks := follow(t, readtest.File(t, testenv.Shared(t, "recordings/problems/"+test.name+".jfr.gz"))).Tracks()
		line := tracks[slices.IndexFunc(tracks, func(t *course.Track) bool { return t.ID == course.Allocation })].Lines[0]
		if got := integral(line.Steps); line.Name != test.method || math.Abs(got/test.bytes-1) > 0.1 {
			t.Errorf("%s: %.0f bytes %s, want %.0f %s", test.name, got, line.Name, test.bytes, test.method)
		}
	}
}

func TestLoadIsOfTheTimeBeforeEachReading(t *testing.T) {
	var text strings.Builder
	for i, load := range []float64{0, 0.25, 0, 0.5} { // the first has nothing to compare with
		fmt.Fprintf(&text, `{"type":"jdk.CPULoad","values":{"startTime":"%ds","jvmUser":%g,"machineTotal":%g}}`+"\n", i+1, load, 2*load)
	}
	l := follow(t, readtest.Bytes(t, jfrtest.RecordText(t, text.String())))
	var got []string
	for _, line := range l.Tracks()[0].Lines {
		for _, s := range line.Steps {
			got = append(got, fmt.Sprint(s.Start.Sub(l.Periods()[0].Start), "+", s.End.Sub(s.Start), "=", s.Value))
		}
	}
	if want := []string{"1s+1s=0.25", "2s+1s=0", "3s+1s=0.5", "1s+1s=0.5", "2s+1s=0", "3s+1s=1"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestManyEventsKeepTheirPeakAndTheirNumber(t *testing.T) {
	const events, slowest = 20_000, 7777
	var text strings.Builder
	for i := range events {
		length := 1
		if i == slowest {
			length = 900
		}
		fmt.Fprintf(&text, `{"type":"app.Request","values":{"startTime":"%dms","duration":"%dms"}}`+"\n", i, length)
		fmt.Fprintf(&text, `{"type":"jdk.ExecuteVMOperation","values":{"startTime":"%dms","duration":"%dus","operation":"ThreadDump","safepoint":true,"safepointId":%d}}`+"\n", i, length, i+1)
	}
	text.WriteString(`{"type":"app.Login","values":{"startTime":"1s"}}`)
	l := follow(t, readtest.Bytes(t, jfrtest.RecordText(t, text.String())))
	if got := l.OwnTypes(); !slices.Equal(got, []string{"app.Request", "app.Login"}) || l.EventTrack("app.Absent") != nil {
		t.Errorf("the types are %q", got)
	}
	at := l.Periods()[0].Start.Add(slowest * time.Millisecond)
	lines := l.EventTrack("app.Request").Lines
	peak := slices.MaxFunc(lines[0].Steps, func(a, b course.Step) int { return int(a.Value - b.Value) })
	if n := integral(lines[2].Steps); len(lines[0].Steps) > 600 || peak.Value != 900e6 || at.Before(peak.Start) || at.After(peak.End) || math.Abs(n/events-1) > 0.005 {
		t.Errorf("%d steps of %.0f events, with the peak %v", len(lines[0].Steps), n, peak)
	}
	kept, omitted := l.Holdups()
	if len(kept) > events/4 || len(kept)+omitted != events || !slices.ContainsFunc(kept, func(h course.Holdup) bool { return h.Start.Equal(at) }) {
		t.Errorf("%d stops were kept and %d left out, perhaps the longest too", len(kept), omitted)
	}
}
