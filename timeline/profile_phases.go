package timeline

import (
	"time"

	"github.com/jfrkit/jfrkit/internal/base/saturate"
	"github.com/jfrkit/jfrkit/internal/gc/names"
	"github.com/jfrkit/jfrkit/internal/gc/phasetree"
)

// A phaseID names a phase among its siblings.
type phaseID struct {
	name  string
	round Round
	sort  phaseSort
}

// A phaseSort says where a phase comes from. A comparison lists siblings in this order.
type phaseSort uint8

const (
	copyTotal   phaseSort = iota // the parent of the phases that scan and copy
	workerPhase                  // from Pause.Spans
	pauseStep                    // from Pause.Levels
	remainder                    // what neither spans nor levels cover
)

var (
	scanAndCopyID = phaseID{name: names.ScanAndCopy, sort: copyTotal}
	remainderID   = phaseID{name: "Outside any phase", sort: remainder}
)

type (
	phaseTree = phasetree.Tree[phaseID]
	phaseNode = phasetree.Node[phaseID]
)

func newPhaseTree() *phaseTree {
	return phasetree.New(phasetree.Limits[phaseID]{Nodes: mostPhases})
}

// notRun is the time of a phase that a pause does not have.
const notRun time.Duration = -1

func (s *sample) time(phase int) time.Duration {
	if phase >= len(s.phases) {
		return notRun
	}
	return s.phases[phase]
}

// measurePhases returns the time of each phase of p, by its number in the tree. It reuses the memory of times.
// covered is the part of p that its diagnosis found events for.
func measurePhases(tree *phaseTree, p *Pause, covered time.Duration, times []time.Duration) []time.Duration {
	addWorkerPhases(tree, p)
	stepped := addSteps(tree, p.Levels)
	if len(tree.InPause()) > 0 {
		tree.Add(0, remainderID, p.Duration-max(covered, stepped))
	}

	times = times[:0]
	for _, n := range tree.InPause() {
		for len(times) <= n.Number {
			times = append(times, notRun)
		}
		times[n.Number] = n.Sum
	}
	tree.EndPause()
	return times
}

// addWorkerPhases gives each parallel phase the time of its slowest worker,
// since the pause waits for that one however many workers there are.
func addWorkerPhases(tree *phaseTree, p *Pause) {
	indent := 0 // 1 for the phases that are listed under scanAndCopyID
	for _, phase := range p.Phases() {
		if phase.Depth == 0 {
			indent = 0
			if names.InScanAndCopy(phase.Name, phase.Round) {
				tree.Add(0, scanAndCopyID, 0)
				indent = 1
			}
		}
		tree.Add(phase.Depth+indent, phaseID{phase.Name, phase.Round, workerPhase}, phase.Max)
	}
	if busiest := busiestCopier(p.Spans); busiest > 0 {
		tree.Add(0, scanAndCopyID, busiest)
	}
}

// addSteps adds the levels of a pause, and returns the total of the outermost ones.
func addSteps(tree *phaseTree, levels []Span) (total time.Duration) {
	for i := range levels {
		level := &levels[i]
		depth := level.Depth
		if i == 0 {
			depth = 0 // even if its parent was not recorded, it is no part of a worker's phase
		}
		tree.Add(depth, phaseID{name: level.Name, sort: pauseStep}, level.Duration)
		if depth <= 0 {
			total = saturate.Add(total, level.Duration)
		}
	}
	return total
}

// busiestCopier returns the longest time that one worker spent scanning and copying.
func busiestCopier(spans []Span) (busiest time.Duration) {
	var worker int
	var sum time.Duration
	for i := range spans {
		if s := &spans[i]; s.Depth == 0 && names.InScanAndCopy(s.Name, s.Round) {
			if s.Worker != worker {
				worker, sum = s.Worker, 0
			}
			sum = saturate.Add(sum, s.Duration)
			busiest = max(busiest, sum)
		}
	}
	return busiest
}
