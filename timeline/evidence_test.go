package timeline_test

import (
	"testing"
	"time"

	"github.com/jfrkit/jfrkit/timeline"
)

func TestDiagnoseByEvidence(t *testing.T) {
	const us, ms, mib = time.Microsecond, time.Millisecond, 1 << 20
	copied := func(bytes int64, workers int) *timeline.Survivors {
		return &timeline.Survivors{Copied: bytes, Workers: workers}
	}
	cpu := func(used time.Duration, processors int) *timeline.CPUTime {
		return &timeline.CPUTime{User: used, Processors: processors}
	}
	idlers := []leg{{"ExtRootScan", 2}, {"ObjCopy", 3}, {"Termination", 95}}
	var (
		opaque   = everyone()
		idle     = everyone(leg{"ExtRootScan", 5}, leg{"ObjCopy", 10}, leg{"Termination", 20})
		busy     = everyone(leg{"ExtRootScan", 2}, leg{"ObjCopy", 94}, leg{"Termination", 95})
		roots    = everyone(leg{"ExtRootScan", 90}, leg{"ObjCopy", 94}, leg{"Termination", 95})
		oneRoot  = oneAndRest([]leg{{"ExtRootScan", 93}, {"ObjCopy", 94}, {"Termination", 95}}, idlers)
		oneCode  = oneAndRest([]leg{{"ExtRootScan", 2}, {"CodeRoots", 93}, {"ObjCopy", 94}, {"Termination", 95}}, idlers)
		latecome = oneAndRest([]leg{{"", 90}, {"ExtRootScan", 91}, {"ObjCopy", 92}, {"Termination", 95}}, idlers)
	)
	for _, test := range []struct {
		name      string
		plan      func(worker, workers int) []leg
		length    time.Duration
		survivors *timeline.Survivors
		cpu       *timeline.CPUTime
		want      timeline.Reason
		starved   bool
	}{
		{"four workers with one CPU's time, of eight", busy, 100 * ms, nil, cpu(100*ms, 8), timeline.CPUStarved, true},
		{"the same, but there is only one CPU", busy, 100 * ms, nil, cpu(100*ms, 1), timeline.ScanAndCopy, false},
		{"the same, with an unknown number", busy, 100 * ms, nil, cpu(100*ms, 0), timeline.ScanAndCopy, false},
		{"too short to have been timed", busy, 30 * ms, nil, cpu(0, 8), timeline.ScanAndCopy, false},
		{"one busy worker that ran throughout", oneRoot, 100 * ms, nil, cpu(100*ms, 8), timeline.RootScan, false},
		{"a starved late start", latecome, 100 * ms, nil, cpu(10*ms, 8), timeline.LateStart, true},
		{"a frozen pause without worker events", opaque, 700 * ms, copied(mib, 1), cpu(10*ms, 2), timeline.CPUStarved, true},

		{"roots, with little to copy", roots, 100 * ms, copied(10*mib, 4), nil, timeline.RootScan, false},
		{"roots, with much to copy", roots, 100 * ms, copied(200*mib, 4), nil, timeline.ScanAndCopy, false},
		{"one root, with much to copy", oneRoot, 100 * ms, copied(200*mib, 4), nil, timeline.SerialCopy, false},
		{"code", oneCode, 100 * ms, copied(mib, 4), nil, timeline.CodeRoots, false},
		{"code, with much to copy", oneCode, 100 * ms, copied(200*mib, 4), nil, timeline.SerialCopy, false},

		{"short and idle", idle, 2 * ms, copied(4<<10, 4), nil, timeline.FixedCost, false},
		{"long and idle", idle, 20 * ms, copied(4<<10, 4), nil, timeline.Unknown, false},
		{"short, but busy with cards", busy, 4 * ms, copied(4<<10, 4), nil, timeline.ScanAndCopy, false},
		{"short, and nothing is known", opaque, 500 * us, nil, nil, timeline.Unknown, false},
		{"short, and nothing survived", opaque, 500 * us, copied(0, 1), nil, timeline.FixedCost, false},
		{"one thread copies", opaque, 30 * ms, copied(10*mib, 1), nil, timeline.ScanAndCopy, false},
		{"eight would have been done sooner", opaque, 30 * ms, copied(10*mib, 8), nil, timeline.Unknown, false},
		{"only the promotion is known", opaque, 30 * ms, &timeline.Survivors{Copied: -1, Promoted: 10 * mib, Workers: 1}, nil, timeline.ScanAndCopy, false},
	} {
		p := plannedPause(test.length/100, 4, func(w int) []leg { return test.plan(w, 4) })
		p.Survivors, p.CPU = test.survivors, test.cpu
		if d := p.Diagnose(); d.Reason != test.want || (d.CPUWanted > 0) != test.starved || d.Time <= 0 || d.Time > p.Duration {
			t.Errorf("%s: got %+v, want %s", test.name, d, test.want)
		}
	}
}
