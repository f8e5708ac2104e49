package timeline

import (
	"cmp"
	"slices"
	"time"

	"github.com/jfrkit/jfrkit/internal/gc/names"
)

// A phaseTable lines up the phases of all runs of both sides.
type phaseTable struct {
	tree       *phaseTree
	base, next phaseColumns
}

// phaseColumns find a phase of the table in the runs of one side.
type phaseColumns struct {
	*group
	numbers []map[*phaseNode]int // for each run, its number for each node of the table
	has     [remainder + 1]bool  // by phaseSort
}

func (t *phaseTable) include(g *group) phaseColumns {
	c := phaseColumns{group: g}
	for _, r := range g.runs {
		inTable := t.tree.Merge(r.phases)
		inRun := make(map[*phaseNode]int)
		for _, n := range r.phases.Nodes() {
			c.has[n.Key.sort] = true
			if merged := inTable[n.Number]; merged != nil {
				inRun[merged] = n.Number
			}
		}
		c.numbers = append(c.numbers, inRun)
	}
	return c
}

// column returns a function that gives a phase's time in a sample.
func (c *phaseColumns) column(phase *phaseNode) func(int, *sample) time.Duration {
	return func(run int, x *sample) time.Duration {
		if n, ok := c.numbers[run][phase]; ok {
			return x.time(n)
		}
		return notRun
	}
}

// average returns the mean of a time over the pauses, leaving out the shortest and the longest tenth of them.
// A pause that does not have the time counts as zero.
func (g *group) average(timeOf func(int, *sample) time.Duration) float64 {
	all := g.times.Samples
	cut := int(trimmed * float64(len(all)))
	var sum, n float64
	for i, r := range g.runs {
		for j := range r.samples {
			if x := &r.samples[j]; all[cut] <= x.duration && x.duration <= all[len(all)-1-cut] {
				sum += float64(max(timeOf(i, x), 0))
				n++
			}
		}
	}
	return sum / max(n, 1)
}

// comparable reports whether both sides recorded phases of a sort. If one did not, they are unknown, not absent.
func (t *phaseTable) comparable(sort phaseSort) bool {
	switch sort {
	case remainder:
		return t.base.has[workerPhase] == t.next.has[workerPhase] && (t.comparable(workerPhase) || t.comparable(pauseStep))
	case pauseStep:
		return t.base.has[remainder] && t.next.has[remainder]
	}
	return t.base.has[workerPhase] && t.next.has[workerPhase]
}

type phaseRow struct {
	node  *phaseNode
	depth int
}

// list appends the phases within parent. Siblings come by sort, and then in the order in which they were first seen.
func (t *phaseTable) list(rows []phaseRow, parent *phaseNode, depth int) []phaseRow {
	children := slices.SortedFunc(slices.Values(parent.Children), func(a, b *phaseNode) int {
		return cmp.Or(cmp.Compare(a.Key.sort, b.Key.sort), cmp.Compare(a.Number, b.Number))
	})
	for _, n := range children {
		if t.comparable(n.Key.sort) {
			rows = append(rows, phaseRow{n, depth})
			rows = t.list(rows, n, depth+1)
		}
	}
	return rows
}

func (k *KindChange) comparePhases(base, next *group, threshold float64) {
	t := &phaseTable{tree: newPhaseTree()}
	t.base = t.include(base)
	t.next = t.include(next)
	rows := t.list(nil, t.tree.Root(), 0)
	for _, row := range rows {
		id := row.node.Key
		before, after := t.base.column(row.node), t.next.column(row.node)
		p := PhaseChange{Change: Change{Name: id.name}, Round: id.round, Depth: row.depth, Step: id.sort == pauseStep}
		var from, to []level
		p.Base, from = base.collect(before)
		p.New, to = next.collect(after)
		p.Effect = toDuration(next.average(after) - base.average(before))
		switch {
		case len(from) == 0 && len(to) == 0:
			continue // the phase ran only in warm-up, and so did those nested in it
		case len(from) == 0:
			p.Outcome = Added
		case len(to) == 0:
			p.Outcome = Removed
		default:
			if min(len(p.Base.Samples), len(p.New.Samples)) >= fewestTimes {
				p.Ratio, p.Low, p.High = ratioOf(from, to, falseAlarms/float64(len(rows)))
			}
			p.judge(threshold, p.shift() >= leastShare*float64(min(k.Base.Median, k.New.Median)))
		}
		k.Phases = append(k.Phases, p)
	}
	if k.Outcome == Slower || k.Outcome == Faster {
		k.explain(next.average(wholePause) - base.average(wholePause))
	}
}

func toDuration(nanoseconds float64) time.Duration {
	const longest = 1 << 62
	return time.Duration(min(max(nanoseconds, -longest), longest))
}

// explain finds the phases that account for a change in the average pause.
func (k *KindChange) explain(change float64) {
	const outermostShare, nestedShare = 1.0 / 3, 0.6
	if change == 0 || (change > 0) != (k.Outcome == Slower) {
		return
	}
	// Workers wait in Termination for whichever is slowest, so it grows
	// with the real cause, and is blamed only if no work accounts for the change.
	n := k.largest(-1, change*outermostShare, false)
	if n < 0 {
		n = k.largest(-1, change*outermostShare, true)
	}
	for ; n >= 0; n = k.largest(n, float64(k.Phases[n].Effect)*nestedShare, false) {
		k.Cause = append(k.Cause, n)
	}
}

// largest returns the index of the child of parent that has the largest effect, or -1 if none exceeds least.
// A negative least asks for the largest fall instead. A parent of -1 stands for the pause.
// If waits is set only Termination is a candidate, and otherwise every other phase is.
func (k *KindChange) largest(parent int, least float64, waits bool) int {
	best, depth := -1, 0
	if parent >= 0 {
		depth = k.Phases[parent].Depth + 1
	}
	var children []int
	effects := make(map[Outcome]float64)
	for n := parent + 1; n < len(k.Phases) && k.Phases[n].Depth >= depth; n++ {
		if p := &k.Phases[n]; p.Depth == depth {
			children = append(children, n)
			effects[p.Outcome] += float64(p.Effect)
		}
	}
	for _, n := range children {
		p := &k.Phases[n]
		effect := float64(p.Effect)
		// JDKs rename and split phases, so an added phase is set against the removed ones, and the reverse.
		switch p.Outcome {
		case Added:
			effect += effects[Removed]
		case Removed:
			effect += effects[Added]
		}
		if (names.StepOf(p.Name) == names.Terminate) == waits && effect/least > 1 {
			best, least = n, effect
		}
	}
	return best
}
