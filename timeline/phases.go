package timeline

import (
	"cmp"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/jfrkit/jfrkit/internal/base/saturate"
	"github.com/jfrkit/jfrkit/internal/gc/names"
)

// PhaseTimes is one line of the GC log: the time of each worker in one phase of one round.
type PhaseTimes struct {
	Name  string
	Round Round
	Depth int // the phase is part of the nearest one before it that has a smaller Depth

	// Workers are those that took part, by number. As in the log, that includes
	// a worker of an evacuation round that found nothing to scan.
	Workers []WorkerTime

	Min, Avg, Max, Diff, Sum time.Duration // over Workers
}

// A WorkerTime is one worker's total in one phase.
type WorkerTime struct {
	Worker int
	Time   time.Duration
	Spans  int // in Termination, the number of termination attempts
}

// Phases sums the spans by phase and worker. Phases come in the order in which
// they ran, each followed by those nested in it.
func (p *Pause) Phases() []PhaseTimes { return p.PhasesInto(nil) }

// PhasesInto is like [Pause.Phases], but overwrites an earlier result instead of allocating another.
func (p *Pause) PhasesInto(earlier []PhaseTimes) []PhaseTimes {
	if len(p.Spans) == 0 {
		return earlier[:0]
	}
	t := spanTrees.Get().(*spanTree)
	defer spanTrees.Put(t)
	t.place(p.Spans)
	t.orderSteps()
	phases := t.flatten(earlier)
	for i := range p.Spans {
		s := &p.Spans[i]
		phases[t.nodes[t.nodeOf[i]].row].add(s)
	}
	for i := range phases {
		// A worker with nothing to scan may write no event. Termination shows that it took part.
		if step := names.StepOf(phases[i].Name); step == names.ScanHeap || step == names.ScanCode {
			if all := t.steps[phases[i].Round%roundCount][names.Terminate]; all != 0 && phases[i].Depth == 0 {
				phases[i].include(phases[t.nodes[all].row].Workers)
			}
		}
		phases[i].summarize()
	}
	return phases
}

func (t *PhaseTimes) add(s *Span) {
	if n := len(t.Workers); n == 0 || t.Workers[n-1].Worker != s.Worker {
		t.Workers = append(t.Workers, WorkerTime{Worker: s.Worker})
	}
	w := &t.Workers[len(t.Workers)-1]
	w.Time = saturate.Add(w.Time, s.Duration)
	w.Spans++
}

// include adds each of the workers that t lacks, with no time.
func (t *PhaseTimes) include(workers []WorkerTime) {
	present := t.Workers
	for _, w := range workers {
		for len(present) > 0 && present[0].Worker < w.Worker {
			present = present[1:]
		}
		if len(present) == 0 || present[0].Worker != w.Worker {
			t.Workers = append(t.Workers, WorkerTime{Worker: w.Worker})
		}
	}
	slices.SortFunc(t.Workers, func(a, b WorkerTime) int { return cmp.Compare(a.Worker, b.Worker) })
}

func (t *PhaseTimes) summarize() {
	t.Min, t.Max, t.Sum = math.MaxInt64, 0, 0
	for _, w := range t.Workers {
		t.Min, t.Max = min(t.Min, w.Time), max(t.Max, w.Time)
		t.Sum = saturate.Add(t.Sum, w.Time)
	}
	t.Avg = t.Sum / time.Duration(len(t.Workers))
	t.Diff = t.Max - t.Min
}

const roundCount = References + 1

// A spanTree finds the distinct phases of one pause. Node 0 is the root.
type spanTree struct {
	nodes  []spanNode
	nodeOf []int32                                // by span
	index  map[phaseKey]int32                     // nil while a search of nodes is quicker
	steps  [roundCount][names.Terminate + 1]int32 // the nodes that make up each evacuation round
	recent [1 << nameHashBits]int32               // the node last found for a name, by nameHash
	stack  []int32
	order  []int32
}

type phaseKey struct {
	name   string
	parent int32
	round  Round
}

// anyParent in a key matches a phase wherever it is nested.
const anyParent = -1

type spanNode struct {
	phaseKey
	step       names.Step
	first      time.Duration
	workers    int32
	lastWorker int
	size       int32 // the rows of the node and its descendants
	row        int32 // the node's place in the result
	next       int32 // the row for the next child
	depth      int32
}

var spanTrees = sync.Pool{New: func() any { return new(spanTree) }}

// place gives each span its node.
func (t *spanTree) place(spans []Span) {
	*t = spanTree{
		nodes:  append(t.nodes[:0], spanNode{}),
		nodeOf: slices.Grow(t.nodeOf[:0], len(spans))[:len(spans)],
		stack:  t.stack[:0],
		order:  t.order[:0],
	}
	for i := range spans {
		s := &spans[i]
		t.stack = t.stack[:min(max(s.Depth, 0), len(t.stack))]
		key := phaseKey{name: s.Name, round: s.Round}
		if len(t.stack) > 0 {
			key.parent = t.stack[len(t.stack)-1]
		}
		if s.Duration == 0 {
			t.nodeOf[i] = key.parent
			continue
		}
		recent := &t.recent[nameHash(s.Name)]
		n := *recent
		if n == 0 {
			n = t.add(key, s)
		} else if node := &t.nodes[n]; node.parent != key.parent || node.round != key.round || node.name != key.name {
			n = t.findOrAdd(key, s)
		}
		*recent = n
		t.assign(i, s, n)
		t.stack = append(t.stack, n)
	}
	// With a coarse clock a span of no length may lie on the edge of another, so its depth
	// is a guess. It joins the node of the longer spans of its name, if there are any.
	for i := range spans {
		if s := &spans[i]; s.Duration == 0 {
			n := t.find(phaseKey{s.Name, anyParent, s.Round})
			if n == 0 {
				n = t.findOrAdd(phaseKey{s.Name, t.nodeOf[i], s.Round}, s)
			}
			t.assign(i, s, n)
		}
	}
}

const nameHashBits = 10

func nameHash(name string) uint32 {
	n := len(name)
	if n == 0 {
		return 0
	}
	return (uint32(n)<<24 | uint32(name[0])<<16 | uint32(name[n/2])<<8 | uint32(name[n-1])) * 0x9e3779b1 >> (32 - nameHashBits)
}

func (t *spanTree) assign(i int, s *Span, n int32) {
	t.nodeOf[i] = n
	node := &t.nodes[n]
	node.first = min(node.first, s.Offset)
	if node.lastWorker != s.Worker {
		node.lastWorker = s.Worker
		node.workers++
	}
}

func (t *spanTree) find(key phaseKey) int32 {
	if t.index != nil {
		return t.index[key]
	}
	for n := 1; n < len(t.nodes); n++ {
		node := &t.nodes[n]
		if len(node.name) == len(key.name) && (node.parent == key.parent || key.parent == anyParent) &&
			node.round == key.round && node.name == key.name {
			return int32(n)
		}
	}
	return 0
}

func (t *spanTree) findOrAdd(key phaseKey, s *Span) int32 {
	if n := t.find(key); n != 0 {
		return n
	}
	return t.add(key, s)
}

func (t *spanTree) add(key phaseKey, s *Span) int32 {
	n := int32(len(t.nodes))
	node := spanNode{phaseKey: key, first: s.Offset, workers: 1, lastWorker: s.Worker}
	if key.parent == 0 {
		node.step = names.StepOf(key.name)
		t.steps[key.round%roundCount][node.step] = n
	}
	t.nodes = append(t.nodes, node)

	const longestSearch = 96
	if t.index != nil {
		t.remember(n)
	} else if n > longestSearch {
		t.index = make(map[phaseKey]int32)
		for i := range n {
			t.remember(i + 1)
		}
	}
	return n
}

func (t *spanTree) remember(n int32) {
	key := t.nodes[n].phaseKey
	t.index[key] = n
	key.parent = anyParent
	if t.index[key] == 0 {
		t.index[key] = n
	}
}

// orderSteps keeps the steps of a round in their order even if, say,
// the only worker with cards to scan began after another had begun to copy.
func (t *spanTree) orderSteps() {
	for round := range t.steps {
		first := time.Duration(math.MaxInt64)
		for step := names.Terminate; step > names.NoStep; step-- {
			if n := t.steps[round][step]; n != 0 {
				first = min(first, t.nodes[n].first)
				t.nodes[n].first = first
			}
		}
	}
}

// flatten lays the tree out in rows that have room for their workers.
// It does not recurse, as a recording can nest spans to any depth.
func (t *spanTree) flatten(earlier []PhaseTimes) []PhaseTimes {
	nodes, workers := t.nodes, 0
	for n := int32(len(nodes)) - 1; n > 0; n-- { // a parent precedes its children
		node := &nodes[n]
		node.size++
		nodes[node.parent].size += node.size
		workers += int(node.workers)
		t.order = append(t.order, int32(len(nodes))-n)
	}
	slices.SortFunc(t.order, func(i, j int32) int {
		a, b := &nodes[i], &nodes[j]
		if a.parent != b.parent {
			return int(a.parent - b.parent)
		}
		if a.first != b.first {
			return cmp.Compare(a.first, b.first)
		}
		return cmp.Or(cmp.Compare(a.step, b.step), cmp.Compare(i, j))
	})
	phases := slices.Grow(earlier[:0], len(t.order))[:len(t.order)]
	var room []WorkerTime
	for _, n := range t.order {
		node, parent := &nodes[n], &nodes[nodes[n].parent]
		node.row = parent.next
		node.next = node.row + 1
		node.depth = parent.depth + 1
		parent.next += node.size
		phase := &phases[node.row]
		if cap(phase.Workers) < int(node.workers) {
			if room == nil {
				room = make([]WorkerTime, workers)
			}
			phase.Workers = room[:0:node.workers]
			room = room[node.workers:]
		}
		phase.Name, phase.Round, phase.Depth = node.name, node.round, int(parent.depth)
		phase.Workers = phase.Workers[:0]
	}
	return phases
}
