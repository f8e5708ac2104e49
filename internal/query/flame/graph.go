// Package flame sums a profile by stack and by time, in bounded memory, so that a flame graph can be drawn for any stretch of it.
//
// A profile that outgrows its limits loses detail, but no weight: its steps of time grow longer, and its lightest stacks are merged.
package flame

import (
	"time"

	"github.com/jfrkit/jfrkit/internal/base/intern"
	"github.com/jfrkit/jfrkit/internal/query/profile"
)

// A Graph is the stacks of one profile, with their weights through time. Its tables refer to each other by number.
type Graph struct {
	profile.Choice
	Frames intern.Table[Frame]
	Nodes  intern.Table[Node] // the first is the root, and each comes after its parent
	Places intern.Table[Place]
	Stacks intern.Table[Stack]
	Cells  []Cell

	shift uint // a step is 2^shift milliseconds long
}

// Step returns the length of the steps in which time is counted.
func (g *Graph) Step() time.Duration { return time.Millisecond << g.shift }

// A Frame is a method, a class, or a placeholder.
type Frame struct {
	Name  string
	Owner Owner
}

// An Owner says whose code a frame is.
type Owner uint8

// The owners.
const (
	Nobody Owner = iota // the frame is a placeholder
	Application
	Platform // the JDK, or a library that is not counted as the application's
	Native
)

// Every graph has these frames.
const (
	None   = iota // the root, or a part of a place that is not known
	Merged        // whatever was too light to keep
)

// A Node is a frame with all its callers.
type Node struct{ Parent, Frame uint32 }

// A Place is what the tables group by, as frames. It outlives the merging of its stack.
type Place struct {
	Site, Method, Class uint32
	Line                int32 // of the site, or 0
}

// A Stack is the innermost node of some events, and their place.
type Stack struct{ Node, Place uint32 }

func newGraph(shift uint) *Graph {
	g := &Graph{shift: shift}
	g.Frames.Add(Frame{})
	g.Frames.Add(Frame{Name: "(merged)"})
	g.Nodes.Add(Node{})
	return g
}

func (g *Graph) frame(f Frame) uint32 {
	n, _ := g.Frames.Add(f)
	return n
}

func (g *Graph) node(parent, frame uint32) uint32 {
	n, _ := g.Nodes.Add(Node{parent, frame})
	return n
}

func (g *Graph) stack(node uint32, p Place) uint32 {
	place, _ := g.Places.Add(p)
	n, _ := g.Stacks.Add(Stack{node, place})
	return n
}

// Total returns the weight of all cells.
func (g *Graph) Total() (total profile.Weight) {
	for i := range g.Cells {
		total = total.Plus(g.Cells[i].Weight)
	}
	return total
}

// GoesByCount reports whether the samples' counts are what to show, rather than their amounts.
func (g *Graph) GoesByCount() bool { return g.ByCount || g.Total().Amount == 0 }
