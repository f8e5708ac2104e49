package explain

import (
	"time"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/timeline"
)

// TreeNote is the footnote that explains the phases of a [Tree].
const TreeNote = "Times are summed over workers, and quantiles are per pause. An indented phase is part of the one above. " +
	"Imbalance is the slowest worker's time over the average."

// A Tree is where the time of a recording's pauses went.
type Tree struct {
	JVMs []*timeline.JVM

	// Phases are the workers' phases, each followed by those nested in it. Their times are
	// summed over workers. The totals of depth 0 add up to WorkerTime, which shares refer to.
	Phases     []Branch
	WorkerTime time.Duration

	// Derived are [ScanAndCopy] and [LateStart], if any pause has an evacuation round.
	Derived []Branch

	// MainScanAndCopy is the main round's part of [ScanAndCopy], which is what
	// the JSON key of that name stands for. Its Count is 0 if no pause has that round.
	MainScanAndCopy Branch

	// Steps are the kinds of pause, each followed by its levels. Their times are wall time.
	// The totals of depth 0 add up to Paused, which shares refer to.
	Steps  []Branch
	Paused time.Duration
	Pauses int

	Notes []string // as in an [Overview]
}

// Headline gives the number of pauses and their time in a sentence.
func (t *Tree) Headline() string {
	if t.Pauses == 0 && lacksGCEvents(t.JVMs) {
		return noGCEvents(t.JVMs)
	}
	return display.Count(t.Pauses, "pause") + " took " + display.Duration(t.Paused) + "."
}

// A TreeTally collects a [Tree] from a stream of pauses, in bounded memory. The zero value is ready to use.
type TreeTally struct {
	phases, steps                           *forest
	scanAndCopy, mainScanAndCopy, lateStart derivedTally
	gaps                                    gaps

	// These are of the latest pause, and are kept for their memory.
	rows    []timeline.PhaseTimes
	derived derivedRows
}

func (t *TreeTally) init() {
	if t.phases == nil {
		t.phases, t.steps = newForest(), newForest()
	}
}

// Add counts a pause.
func (t *TreeTally) Add(p *timeline.Pause) {
	t.init()
	t.gaps.add(p)

	t.rows = p.PhasesInto(t.rows)
	for i := range t.rows {
		phase := &t.rows[i]
		if tally := t.phases.add(phase.Depth, branchKey{phase.Name, phase.Round}, phase.Sum); tally != nil {
			tally.addWorkers(phase)
		}
	}
	t.phases.endPause()

	t.derived.measure(p.Spans)
	if t.derived.evacuates() {
		t.scanAndCopy.add(&t.derived.scanAndCopy)
	}
	if t.derived.hasMainRound() {
		t.mainScanAndCopy.add(&t.derived.mainScanAndCopy)
		t.lateStart.add(&t.derived.lateStart)
	}

	t.steps.add(0, branchKey{name: Label(p)}, p.Duration)
	for i := range p.Levels {
		level := &p.Levels[i]
		t.steps.add(level.Depth+1, branchKey{name: level.Name}, level.Duration)
	}
	t.steps.endPause()
}

// Tree returns the result, given the recording's JVMs.
func (t *TreeTally) Tree(jvms []*timeline.JVM, window timeline.Period) *Tree {
	t.init()
	tree := &Tree{JVMs: jvms, Pauses: t.gaps.pauses, Notes: t.gaps.notes(jvms, window)}
	tree.Phases, tree.WorkerTime = t.phases.list()
	tree.Steps, tree.Paused = t.steps.list()
	tree.Derived = t.scanAndCopy.appendTo(tree.Derived, ScanAndCopy, tree.WorkerTime)
	tree.Derived = t.lateStart.appendTo(tree.Derived, LateStart, tree.WorkerTime)
	tree.MainScanAndCopy = t.mainScanAndCopy.branch(branchKey{name: ScanAndCopy}, 0, tree.WorkerTime)
	return tree
}

// A derivedTally collects a derived row, which has no place in the tree of phases.
type derivedTally struct{ branchTally }

func (t *derivedTally) add(phase *timeline.PhaseTimes) {
	t.sums.Add(phase.Sum)
	t.addWorkers(phase)
}

// appendTo appends the row, unless no pause had it.
func (t *derivedTally) appendTo(rows []Branch, name string, workerTime time.Duration) []Branch {
	if b := t.branch(branchKey{name: name}, 0, workerTime); b.Count > 0 {
		return append(rows, b)
	}
	return rows
}
