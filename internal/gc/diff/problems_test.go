package diff

import (
	"strings"
	"testing"

	"github.com/jfrkit/jfrkit/internal/testing/readtest"
	"github.com/jfrkit/jfrkit/internal/testing/testenv"
	"github.com/jfrkit/jfrkit/timeline"
)

func problem(t *testing.T, name string) *Side {
	t.Helper()
	in, side := &Input{Name: name}, new(Side)
	testenv.Must(t, in.Read(readtest.File(t, testenv.Shared(t, "recordings/problems/"+name+".jfr.gz"))))
	side.Add(in)
	return side
}

func TestKnownProblems(t *testing.T) {
	for _, test := range []struct{ base, next, verdict, says string }{
		{"safepoint-fixed", "safepoint", Regression, "The time stopped rose from 2.0% to 89%, mostly in reaching safepoints."},
		{"safepoint", "safepoint-fixed", Improvement, "The allocation rate went from 9.3 MiB/s to 88 MiB/s."},
		{"full-heap-g1", "full-heap-g1-fixed", TradeOff, "the time stopped fell from 27% to 7.8%"},
		{"full-heap-g1-fixed", "full-heap-g1", Regression, "The time stopped rose from 7.8% to 27%, mostly in GC pauses."},
		{"full-heap-zgc-fixed", "full-heap-zgc", Regression, "threads waited 3.91 s for memory, in 195 stalls"},
		{"full-heap-zgc", "full-heap-zgc-fixed", Improvement, "Allocation stalls are gone"},
		{"healthy-g1", "thread-dumps", Regression, "mostly in ThreadDump operations. The longest stops rose"},
	} {
		r := Compare(problem(t, test.base), problem(t, test.next), timeline.CompareOptions{})
		said := r.Headline() + " " + strings.Join(r.Findings(), " ")
		if r.Verdict() != test.verdict || r.Regressed() != (test.verdict == Regression) || !strings.Contains(said, test.says) {
			t.Errorf("%s to %s: got %s: %s\nwant %s: %s", test.base, test.next, r.Verdict(), said, test.verdict, test.says)
		}
	}
}
