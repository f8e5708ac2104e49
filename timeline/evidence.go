package timeline

import (
	"cmp"
	"strings"
	"time"

	"github.com/jfrkit/jfrkit/internal/base/saturate"
	"github.com/jfrkit/jfrkit/internal/gc/names"
)

// What it costs to copy a MiB of objects, summed over the workers. It varies with the size of the
// objects and with whether their new pages have been touched. docs/diagnosis-rules.md has the measurements.
const (
	usualCopyCost   = 4 * time.Millisecond  // most pauses take less
	slowestCopyCost = 10 * time.Millisecond // hardly any takes more
)

// What counts as short, with next to nothing to do.
const (
	fewBytes  = 1 << 20
	briefWork = time.Millisecond // also the longest pause that is taken for bookkeeping without a count of its survivors

	shortPause       = 5 * time.Millisecond
	shortOpaquePause = 3 * time.Millisecond // without worker events, which would show a scan of many roots or cards
)

// What it takes to show that a pause lacked processor time.
const (
	cpuError      = 20 * time.Millisecond // user and system time can each be a step too low
	shortestTimed = 40 * time.Millisecond // some systems only sample the running thread, every 10 to 16 ms
)

// couldTake reports whether copying the survivors takes as long as t, at the given cost for a MiB.
func (s *Survivors) couldTake(t, cost time.Duration) bool {
	if s == nil {
		return false
	}
	parts := float64(max(s.Promoted, 0)) // which may be all that is known
	for _, size := range s.Ages {
		parts += float64(size)
	}
	return max(float64(s.Copied), parts)/(1<<20)*float64(cost) >= float64(t)
}

// couldFill reports whether copying the survivors takes the wall time t. That is half the slowest cost for
// one worker. Each further one helps less than the first, and beyond a few they seldom all have work.
func (s *Survivors) couldFill(t time.Duration) bool {
	const usefulWorkers = 5
	return s != nil && s.couldTake(t, slowestCopyCost/time.Duration(1+min(cmp.Or(max(s.Workers, 0), usefulWorkers), usefulWorkers)))
}

// weighSurvivors corrects a diagnosis by how much the pause had to copy.
func (l *ledger) weighSurvivors(p *Pause, d *Diagnosis) {
	switch {
	case p.hasNothingToDo(d):
		d.Reason, d.Time = FixedCost, p.Duration
	case (d.Reason == RootScan || d.Reason == CodeRoots) && d.Workers > 0 && p.scansMostlyCopy(d):
		l.countScansAsCopying(p, d)
	case d.Reason == Unknown && len(p.Spans) == 0 && d.Time > p.Duration/2 && p.Survivors.couldFill(d.Time):
		// Nothing was timed inside the pause, but there was enough to copy to fill it.
		d.Reason = ScanAndCopy
	}
}

// hasNothingToDo reports whether p is short, and the work that its events show is too little to be the reason.
func (p *Pause) hasNothingToDo(d *Diagnosis) bool {
	switch d.Reason {
	case FullGC, EvacuationFailure, LateStart:
		return false
	case Unknown:
		if p.Duration-d.Time >= 2*briefWork {
			return false
		}
	default:
		if d.Time >= briefWork {
			return false
		}
	}
	s := p.Survivors
	switch {
	case s == nil:
		// HotSpot's concurrent cycles have pauses that only switch from one phase to the next.
		inCycle := p.Kind == Remark || p.Kind == Cleanup || p.Kind == Other && strings.HasPrefix(p.Name, "Pause ")
		return inCycle && p.Duration < briefWork
	case s.Copied < 0 || s.Copied >= fewBytes:
		return false
	case len(p.Spans) == 0:
		return p.Duration < shortOpaquePause
	}
	return p.Duration < shortPause
}

// scansMostlyCopy reports whether the workers' time in their scans went to copying what they found.
// Class loaders are quick to scan and their static fields can reach any amount, so there even slow copying is the likelier cause.
func (p *Pause) scansMostlyCopy(d *Diagnosis) bool {
	if d.Reason == RootScan && names.HoldsStaticFields(longestRootScan(p.Spans).Phase) {
		return p.Survivors.couldTake(d.Work, slowestCopyCost)
	}
	return p.Survivors.couldTake(d.Work, usualCopyCost)
}

func (l *ledger) countScansAsCopying(p *Pause, d *Diagnosis) {
	a := &l.accounts
	a[spreadWork] += a[rootWork] + a[codeWork] - l.loneScans
	a[serialWork] += l.loneScans
	a[rootWork], a[codeWork] = 0, 0
	larger := spreadWork
	if a[serialWork] > a[spreadWork] {
		larger = serialWork
	}
	d.Reason, d.Time = reasons[larger], min(toDuration(a[larger]), p.Duration)
}

// weighCPU finds out whether the collector's threads were running while they were busy.
func weighCPU(p *Pause, d *Diagnosis) {
	if p.CPU == nil || p.Duration < shortestTimed {
		return
	}
	// Some thread is busy throughout a pause. More can be only if there are processors for them.
	wanted := max(p.Duration, min(d.Work, toDuration(float64(d.Evacuation)*float64(p.CPU.Processors))))
	used := max(saturate.Add(p.CPU.User, p.CPU.System), 0)
	if saturate.Add(used, cpuError) >= wanted/2 {
		return
	}
	d.CPUWanted = wanted
	if d.Reason != LateStart && d.Reason != EvacuationFailure && d.Reason != FullGC {
		d.Reason, d.Time = CPUStarved, min(toDuration(float64(p.Duration)*(1-float64(used)/float64(wanted))), p.Duration)
	}
}
