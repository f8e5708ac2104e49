package explain

import (
	"time"

	"github.com/jfrkit/jfrkit/internal/base/saturate"
	"github.com/jfrkit/jfrkit/internal/gc/phasetree"
	"github.com/jfrkit/jfrkit/internal/query/stats"
	"github.com/jfrkit/jfrkit/timeline"
)

// A Branch is one phase over all the pauses that have it. Its Spread is of the sums per pause.
type Branch struct {
	Name  string
	Round timeline.Round
	Depth int
	stats.Spread
	Share float64

	// Imbalance is the slowest worker's time over the average worker's, each summed
	// over the pauses: 1 is even. It is 0 if no pause had two workers in the phase.
	Imbalance float64
}

// InNoPhase reports whether b is no part of the workers' time, so that its share would mislead.
func (b Branch) InNoPhase() bool { return b.Name == LateStart }

// A branchTally collects the figures of one [Branch].
type branchTally struct {
	sums             stats.Sample  // one for each pause
	slowest, average time.Duration // of the workers, summed over the pauses
	shared           bool          // some pause had several workers
}

func (t *branchTally) addWorkers(phase *timeline.PhaseTimes) {
	t.slowest = saturate.Add(t.slowest, phase.Max)
	t.average = saturate.Add(t.average, phase.Avg)
	t.shared = t.shared || len(phase.Workers) > 1
}

// branch returns the figures, with their share of whole.
func (t *branchTally) branch(key branchKey, depth int, whole time.Duration) Branch {
	b := Branch{Name: key.name, Round: key.round, Depth: depth, Spread: t.sums.Spread(), Share: ratio(t.sums.Total(), whole)}
	if t.shared {
		b.Imbalance = ratio(t.slowest, t.average)
	}
	return b
}

type branchKey struct {
	name  string
	round timeline.Round
}

// overflowName stands for all names beyond the limit of a tree or a list of groups.
const overflowName = "(further names)"

var forestLimits = phasetree.Limits[branchKey]{Nodes: 1000, Depth: 32, Overflow: &branchKey{name: overflowName}}

// A forest collects a list of branches from the rows of many pauses.
type forest struct {
	tree    *phasetree.Tree[branchKey]
	tallies []branchTally // by node number
}

func newForest() *forest { return &forest{tree: phasetree.New(forestLimits)} }

// add counts the next row of the current pause. It returns nil for a row that
// the tree has no room for; its time is then still part of its parent's.
func (f *forest) add(depth int, key branchKey, sum time.Duration) *branchTally {
	n := f.tree.Add(depth, key, sum)
	if n == nil {
		return nil
	}
	if n.Number == len(f.tallies) {
		f.tallies = append(f.tallies, branchTally{})
	}
	return &f.tallies[n.Number]
}

func (f *forest) endPause() {
	for _, n := range f.tree.InPause() {
		f.tallies[n.Number].sums.Add(n.Sum)
	}
	f.tree.EndPause()
}

// list returns the branches, each followed by those nested in it, and the total of those of depth 0.
func (f *forest) list() (branches []Branch, total time.Duration) {
	for _, n := range f.tree.Root().Children {
		total = saturate.Add(total, f.tallies[n.Number].sums.Total())
	}
	return f.appendChildren(nil, f.tree.Root(), 0, total), total
}

func (f *forest) appendChildren(branches []Branch, parent *phasetree.Node[branchKey], depth int, total time.Duration) []Branch {
	for _, n := range parent.Children {
		branches = append(branches, f.tallies[n.Number].branch(n.Key, depth, total))
		branches = f.appendChildren(branches, n, depth+1, total)
	}
	return branches
}
