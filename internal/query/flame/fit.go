package flame

import (
	"slices"
	"sort"
)

// Limits bound the size of a graph.
type Limits struct{ Nodes, Stacks, Cells int }

// Size returns the least limits that g is within.
func (g *Graph) Size() Limits { return Limits{len(g.Nodes.Values), len(g.Stacks.Values), len(g.Cells)} }

// longestShift makes a step of 70 years.
const longestShift = 41

// Fit gives up detail until g is within some limits, or has none left. It leaves the cells in order of time.
func (g *Graph) Fit(l Limits) {
	// Time and stacks multiply. A graph with a dozen or so stacks for each step is of the most use.
	const stacksPerStep = 16
	g.fitStacks(l)
	for g.Cells = sumCells(g.Cells); len(g.Cells) > l.Cells; g.Cells = sumCells(g.Cells) {
		size := g.Size()
		if g.shift >= longestShift || g.steps()*stacksPerStep <= min(size.Stacks, size.Nodes) {
			if g.fitStacks(Limits{Nodes: size.Nodes, Stacks: size.Stacks / 2}); g.Size().Stacks < size.Stacks {
				continue
			}
		}
		if g.shift >= longestShift {
			return
		}
		g.coarsen(g.shift + 1)
	}
}

// fitStacks merges the lightest nodes and places until there are few enough nodes and stacks, or nothing is left to merge.
func (g *Graph) fitStacks(l Limits) {
	nodes, places := len(g.Nodes.Values), len(g.Places.Values)
	for size := g.Size(); (size.Nodes > l.Nodes || size.Stacks > l.Stacks) && nodes+places > 0; size = g.Size() {
		share := 0.8 * min(float64(l.Nodes)/float64(size.Nodes), float64(l.Stacks)/float64(max(size.Stacks, 1)))
		// A stack takes several nodes, so the nodes go first.
		if nodes >= places || size.Nodes > l.Nodes && nodes > 0 {
			nodes = int(float64(nodes) * share)
		} else {
			places = int(float64(places) * share)
		}
		g.keepHeaviest(nodes, places)
	}
}

// steps returns the number of steps in which any cell begins. The cells must be in order.
func (g *Graph) steps() (n int) {
	for i := range g.Cells {
		if i == 0 || g.Cells[i].First != g.Cells[i-1].First {
			n++
		}
	}
	return n
}

func (g *Graph) coarsen(shift uint) {
	for i := range g.Cells {
		g.Cells[i].coarsen(shift - g.shift)
	}
	g.shift = shift
}

// keepHeaviest merges all but so many nodes and places. A light place keeps its site, if that is among the heaviest.
func (g *Graph) keepHeaviest(nodes, places int) {
	// Whether counts or amounts will be shown is known only at the end, so both have a say.
	total := g.Total()
	perCount, perAmount := 1/float64(max(total.Count, 1)), 1/float64(max(total.Amount, 1))
	ofNode, ofPlace, ofSite := make([]float64, len(g.Nodes.Values)), make([]float64, len(g.Places.Values)), make([]float64, len(g.Frames.Values))
	for i := range g.Cells {
		c := &g.Cells[i]
		s, weight := g.Stacks.Values[c.Stack], float64(c.Count)*perCount+float64(c.Amount)*perAmount
		ofNode[s.Node] += weight
		ofPlace[s.Place] += weight
		ofSite[g.Places.Values[s.Place].Site] += weight
	}
	for n := len(ofNode) - 1; n > 0; n-- {
		ofNode[g.Nodes.Values[n].Parent] += ofNode[n]
	}
	lighter := newGraph(g.shift)
	lighter.Choice, lighter.Cells = g.Choice, g.Cells[:0]
	lighter.take(g, heaviest(ofNode, nodes), heaviest(ofPlace, places), heaviest(ofSite, places))
	*g = *lighter
}

// A selection says by number what to keep. Nil keeps all.
type selection []bool

func (s selection) has(n uint32) bool { return s == nil || s[n] }

// heaviest selects the n largest weights. Of equal ones it takes the first, so a node is never kept without its parent.
func heaviest(weights []float64, n int) selection {
	kept := make(selection, len(weights))
	if n = min(n, len(weights)); n == 0 {
		return kept
	}
	largest := slices.Sorted(slices.Values(weights))[len(weights)-n:]
	least := largest[0]
	ties := sort.Search(n, func(i int) bool { return largest[i] > least })
	for i, w := range weights {
		if kept[i] = w > least || w == least && ties > 0; w == least {
			ties--
		}
	}
	return kept
}

// take adds the cells of another graph, whose steps must be as long as those of g.
func (g *Graph) take(other *Graph, nodes, places, sites selection) {
	frame := func(n uint32) uint32 { return g.frame(other.Frames.Values[n]) }
	nodeFor := make([]uint32, len(other.Nodes.Values))
	for i, n := range other.Nodes.Values[1:] {
		switch number := uint32(i + 1); {
		case nodes.has(number):
			nodeFor[number] = g.node(nodeFor[n.Parent], frame(n.Frame))
		case n.Parent == 0 || nodes.has(n.Parent):
			nodeFor[number] = g.node(nodeFor[n.Parent], Merged)
		default:
			nodeFor[number] = nodeFor[n.Parent]
		}
	}
	stackFor := make([]uint32, len(other.Stacks.Values))
	for i, s := range other.Stacks.Values {
		p, place := other.Places.Values[s.Place], Place{Site: Merged, Method: Merged}
		if p.Class != None {
			place.Class = Merged
		}
		if places.has(s.Place) {
			place = Place{frame(p.Site), frame(p.Method), frame(p.Class), p.Line}
		} else if sites.has(p.Site) {
			place.Site = frame(p.Site)
		}
		stackFor[i] = g.stack(nodeFor[s.Node], place)
	}
	for _, c := range other.Cells {
		c.Stack = stackFor[c.Stack]
		g.Cells = append(g.Cells, c)
	}
}
