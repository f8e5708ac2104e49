package gclog_test

import (
	"fmt"
	"math"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/jfrkit/jfrkit/internal/gc/explain"
	"github.com/jfrkit/jfrkit/internal/testing/gctest"
	"github.com/jfrkit/jfrkit/internal/testing/readtest"
	"github.com/jfrkit/jfrkit/internal/testing/testenv"
	"github.com/jfrkit/jfrkit/timeline"
)

// eachLoggedProblem runs a test for each problem recording that has a log.
func eachLoggedProblem(t *testing.T, test func(t *testing.T, recording, log string)) {
	for _, path := range testenv.SharedGlob(t, "recordings/problems/*.log.gz") {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".log.gz"), func(t *testing.T) {
			test(t, strings.Replace(path, ".log", ".jfr", 1), readLog(t, path))
		})
	}
}

func number(text string) float64 {
	n, _ := strconv.ParseFloat(text, 64) // the patterns match only numbers, or nothing
	return n
}

func seconds(text string) time.Duration { return time.Duration(number(text) * float64(time.Second)) }

// logOrigin returns the time at which the log's clock was zero, from the end of the recording's first pause.
func logOrigin(t *testing.T, tl *timeline.Timeline, log string) time.Time {
	for c, p := range gctest.Pauses(tl) {
		m := regexp.MustCompile(fmt.Sprintf(`\[([\d.]+)s\].* GC\(%d\) .*Pause .*ms\n`, c.GCID)).FindStringSubmatch(log)
		if m == nil {
			t.Fatalf("the log lacks GC(%d)", c.GCID)
		}
		return p.Start.Add(p.Duration - seconds(m[1]))
	}
	t.Fatal("no pauses")
	return time.Time{}
}

// A line is written as its safepoint ends. The second form is JDK 11's.
var safepointLine = regexp.MustCompile(`\[([\d.]+)s\].*(?:Safepoint ".* Total: (\d+) ns|threads were stopped: ([\d.]+) seconds)`)

func TestStopsAgreeWithSafepointLogs(t *testing.T) {
	const slack = 5 * time.Millisecond // between the two clocks
	eachLoggedProblem(t, func(t *testing.T, recording, log string) {
		tl := gctest.Read(t, recording)
		origin, recorded := logOrigin(t, tl, log), tl.JVMs[0].Recorded[0]
		var logged, stopped time.Duration
		long := 0
		for _, m := range safepointLine.FindAllStringSubmatch(log, -1) {
			end, length := origin.Add(seconds(m[1])), time.Duration(number(m[2]))+seconds(m[3])
			start := end.Add(-length)
			if end.Before(recorded.Start) || start.After(recorded.End) {
				continue
			}
			logged += length
			if length <= 20*time.Millisecond || start.Before(recorded.Start) || end.After(recorded.End.Add(slack)) {
				continue
			}
			var found time.Duration
			for _, s := range tl.Stops {
				if s.Start.Before(end) && s.Start.Add(s.Duration).After(start.Add(slack)) {
					found = max(found, s.Duration)
				}
			}
			// The way out of a safepoint is not recorded, and on a starved host it can be the larger part.
			if long++; found < 10*time.Millisecond {
				t.Errorf("the log has a stop of %v that ends at %ss, but the recording one of %v", length, m[1], found)
			} else if found < length/10*9 {
				t.Logf("a stop of %v is seen as %v", length, found)
			}
		}
		for _, s := range tl.Stops {
			stopped += s.Duration
		}
		t.Logf("stopped for %v, and by the log for %v, with %d stops of over 20 ms", stopped, logged, long)
		if stopped > logged {
			t.Errorf("stopped for %v, but by the log for only %v", stopped, logged)
		}
	})
}

var (
	heapChangeLine = regexp.MustCompile(`\[([\d.]+)s\]\[info *\]\[gc *\] GC\((\d+)\) .*? (\d+)M(?:\(\d+%\))?->(\d+)M`)
	zgcRateLine    = regexp.MustCompile(`Memory: Allocation Rate +\d+ / \d+ +(\d+) /`)
)

// loggedRate returns the MiB a second by which the heap grew between the recorded collections,
// or since the JVM started if only one was recorded.
func loggedRate(tl *timeline.Timeline, log string) float64 {
	first, last := math.Inf(1), math.Inf(-1)
	for _, c := range tl.Collections {
		first, last = min(first, float64(c.GCID)), max(last, float64(c.GCID))
	}
	var grown, used, from, to float64
	for _, m := range heapChangeLine.FindAllStringSubmatch(log, -1) {
		switch id := number(m[2]); {
		case id > last:
		case id <= first && first < last:
			used, from = number(m[4]), number(m[1])
		default:
			grown, used, to = grown+max(number(m[3])-used, 0), number(m[4]), number(m[1])
		}
	}
	return grown / (to - from)
}

func TestAllocationRatesAgreeWithLogs(t *testing.T) {
	eachLoggedProblem(t, func(t *testing.T, recording, log string) {
		tl := gctest.Read(t, recording)
		want := loggedRate(tl, log)
		switch filepath.Base(recording) {
		case "full-heap-zgc-fixed.jfr.gz":
			want = number(zgcRateLine.FindStringSubmatch(log)[1]) // the growth between cycles misses the catalog, which is loaded during them
		case "full-heap-zgc.jfr.gz":
			// The log has 65 MiB/s in the short gaps between cycles, and 194 in pages, which each cycle abandons half
			// empty. The program tells more: its catalog is 108 MiB, and a request allocates 500 KB and 300 entries of 272 bytes.
			requests := 0.0
			for e, err := range readtest.File(t, recording).Events() {
				if testenv.Must(t, err); e.Name() == "demo.Request" {
					requests++
				}
			}
			_, recorded := explain.Recorded(tl.JVMs, timeline.Period{})
			want = (108 + requests*(500*1000+300*272)/(1<<20)) / recorded.Seconds()
		}
		var tally explain.Tally
		jvms, err := tally.Visitor().Walk(readtest.File(t, recording), &tally.Window)
		testenv.Must(t, err)
		got := tally.Overview(jvms).Heaps[0].Allocation.PerSecond() / (1 << 20)
		t.Logf("%.1f MiB/s, and by the log %.1f: %+.0f%%", got, want, 100*(got/want-1))
		if math.Abs(got/want-1) > 0.15 {
			t.Errorf("got %.1f MiB/s, want %.1f", got, want)
		}
	})
}
