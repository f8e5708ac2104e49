package explain

import (
	"slices"
	"time"

	"github.com/jfrkit/jfrkit/internal/base/saturate"
	"github.com/jfrkit/jfrkit/internal/query/stats"
	"github.com/jfrkit/jfrkit/timeline"
)

// A Tree is where the time of a recording's pauses went.
type Tree struct {
	JVMs []*timeline.JVM

	// Phases are the workers' phases, each followed by those nested in it. Their times are
	// summed over workers. The totals of depth 0 add up to WorkerTime, which shares refer to.
	Phases     []Branch
	WorkerTime time.Duration

	// Derived are [ScanAndCopy] and [LateStart], if any pause has an evacuation round.
	Derived []Branch

	// Steps are the kinds of pause, each followed by its levels. Their times are wall time.
	// The totals of depth 0 add up to Paused, which shares refer to.
	Steps  []Branch
	Paused time.Duration
	Pauses int

	Notes []string // as in an [Overview]
}

// A Branch is one phase over all the pauses that have it. Its Spread is of the sums per pause.
type Branch struct {
	Name  string
	Round timeline.Round
	Depth int
	Spread
	Share float64

	// Imbalance is the slowest worker's time over the average worker's, each summed
	// over the pauses: 1 is even. It is 0 if no pause had two workers in the phase.
	Imbalance float64
}

// InNoPhase reports whether b is no part of the workers' time, so that its share would mislead.
func (b Branch) InNoPhase() bool { return b.Name == LateStart }

// overflowName stands for all names beyond the limit of a tree or a list of groups.
const overflowName = "(further names)"

// A TreeTally collects a [Tree] from a stream of pauses, in bounded memory.
type TreeTally struct {
	phases, derived, steps forest
	gaps                   gaps
	round                  mainRound
	rows                   []timeline.PhaseTimes // of the latest pause
}

// Add counts a pause.
func (t *TreeTally) Add(p *timeline.Pause) {
	t.gaps.add(p)
	t.rows = p.PhasesInto(t.rows)
	phases := t.rows
	for i := range phases {
		t.phases.addPhase(&phases[i])
	}
	t.phases.endPause()

	if t.round.measure(p, phases) {
		t.derived.addPhase(&t.round.work)
		t.derived.addPhase(&t.round.delay)
		t.derived.endPause()
	}

	t.steps.add(Label(p), timeline.Main, 0, p.Duration)
	for i := range p.Levels {
		level := &p.Levels[i]
		t.steps.add(level.Name, timeline.Main, level.Depth+1, level.Duration)
	}
	t.steps.endPause()
}

// Tree returns the result, given the recording's JVMs.
func (t *TreeTally) Tree(jvms []*timeline.JVM, window timeline.Period) *Tree {
	tree := &Tree{JVMs: jvms, WorkerTime: t.phases.total(), Paused: t.steps.total(), Pauses: t.gaps.pauses, Notes: t.gaps.notes(jvms, window)}
	tree.Phases = t.phases.root.list(nil, 0, tree.WorkerTime)
	tree.Derived = t.derived.root.list(nil, 0, tree.WorkerTime)
	tree.Steps = t.steps.root.list(nil, 0, tree.Paused)
	return tree
}

// A forest merges the trees of many pauses.
type forest struct {
	root    node
	index   map[nodeKey]*node
	path    []*node // to the latest row of the current pause
	touched []*node // by the current pause
}

type nodeKey struct {
	parent *node
	name   string
	round  timeline.Round
}

type node struct {
	nodeKey
	children         []*node
	successor        *node // the row that last followed this one
	sums             stats.Sample
	slowest, average time.Duration
	shared           bool
	touched          bool
	sum              time.Duration // in the current pause
}

func (f *forest) addPhase(phase *timeline.PhaseTimes) {
	if n := f.add(phase.Name, phase.Round, phase.Depth, phase.Sum); n != nil {
		n.slowest, n.average = saturate.Add(n.slowest, phase.Max), saturate.Add(n.average, phase.Avg)
		n.shared = n.shared || len(phase.Workers) > 1
	}
}

// add counts the next row of the current pause. It returns nil for a row that
// the tree has no room for; its time is then still part of its parent's.
func (f *forest) add(name string, round timeline.Round, depth int, sum time.Duration) *node {
	const deepest, mostNodes = 32, 1000
	previous := &f.root
	if len(f.path) > 0 {
		previous = f.path[len(f.path)-1]
	}
	if depth >= len(f.path) && (len(f.path) == deepest || previous.name == overflowName) {
		return nil
	}
	depth = min(depth, len(f.path))
	key := nodeKey{&f.root, name, round}
	if depth > 0 {
		key.parent = f.path[depth-1]
	}
	n := previous.successor
	if n == nil || n.nodeKey != key {
		if n = f.index[key]; n == nil && len(f.index) >= mostNodes {
			key.name, key.round = overflowName, timeline.Main
			n = f.index[key]
		}
		if n == nil {
			n = f.insert(key, depth)
		}
		previous.successor = n
	}
	f.path = append(f.path[:depth], n)
	if !n.touched {
		n.touched, f.touched = true, append(f.touched, n)
	}
	n.sum = saturate.Add(n.sum, sum)
	return n
}

// insert places a new node after the sibling that it follows in the current pause.
func (f *forest) insert(key nodeKey, depth int) *node {
	if f.index == nil {
		f.index = make(map[nodeKey]*node)
	}
	n, siblings := &node{nodeKey: key}, key.parent.children
	f.index[key] = n
	at := len(siblings)
	if depth < len(f.path) {
		at = slices.Index(siblings, f.path[depth]) + 1
	}
	key.parent.children = slices.Insert(siblings, at, n)
	return n
}

func (f *forest) endPause() {
	for _, n := range f.touched {
		n.sums.Add(n.sum)
		n.touched, n.sum = false, 0
	}
	f.touched, f.path = f.touched[:0], f.path[:0]
}

func (f *forest) total() (total time.Duration) {
	for _, n := range f.root.children {
		total = saturate.Add(total, n.sums.Total())
	}
	return total
}

// list appends the descendants of n to rows.
func (n *node) list(rows []Branch, depth int, whole time.Duration) []Branch {
	for _, child := range n.children {
		row := Branch{Name: child.name, Round: child.round, Depth: depth, Spread: child.sums.Spread(), Share: ratio(child.sums.Total(), whole)}
		if child.shared {
			row.Imbalance = ratio(child.slowest, child.average)
		}
		rows = child.list(append(rows, row), depth+1, whole)
	}
	return rows
}
