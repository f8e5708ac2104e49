// Package phasetree merges the phases of many pauses into one tree.
//
// A pause is a list of rows, each followed by those nested in it. Rows of
// different pauses share a node if they have the same key and the same parent.
// The tree sums each node's time within a pause. Its user keeps whatever
// else it wants to know of a node, by the node's number.
package phasetree

import (
	"slices"
	"time"

	"github.com/jfrkit/jfrkit/internal/base/saturate"
)

// Limits bound a tree's memory, since a damaged or invented recording can have any number of names.
// A row that they leave out takes its nested rows with it.
type Limits[K comparable] struct {
	Nodes int
	Depth int // the number of levels that Add goes down; 0 means any

	// Overflow is the key that a new row gets once the tree is full, so that its time still counts.
	// Such nodes are in addition to Nodes, and have no children. If Overflow is nil, the row is left out.
	Overflow *K
}

// A Node is one phase. Only the tree may change it.
type Node[K comparable] struct {
	Key    K
	Number int // from 0, in the order in which nodes were made; -1 for the root

	// Children are in the order in which they run: a new one
	// goes after the sibling that came before it in its pause.
	Children []*Node[K]

	// Sum is the node's time in the current pause.
	Sum time.Duration

	parent    *Node[K]
	successor *Node[K] // of the row that last followed this one
	inPause   bool
	childless bool // rows nested in this one are left out
}

// A Tree holds phases that keys of type K tell apart from their siblings.
type Tree[K comparable] struct {
	limits Limits[K]
	root   Node[K]
	nodes  []*Node[K] // by number
	index  map[place[K]]*Node[K]

	path    []*Node[K] // from depth 0 to the latest row of the current pause
	inPause []*Node[K]
	leftOut Node[K] // stands in the path for a row that has no node
}

type place[K comparable] struct {
	parent *Node[K]
	key    K
}

// New returns an empty tree.
func New[K comparable](limits Limits[K]) *Tree[K] {
	return &Tree[K]{
		limits:  limits,
		root:    Node[K]{Number: -1},
		index:   make(map[place[K]]*Node[K]),
		leftOut: Node[K]{childless: true},
	}
}

// Root returns the node whose children are the phases of depth 0. It is no phase itself.
func (t *Tree[K]) Root() *Node[K] { return &t.root }

// Nodes returns all nodes but the root, by number. A parent precedes its children.
func (t *Tree[K]) Nodes() []*Node[K] { return t.nodes }

// Add counts the next row of the current pause and returns its node, or nil if the row is left out.
// A row that skips a level is nested in the one before it. A negative depth or time counts as 0.
func (t *Tree[K]) Add(depth int, key K, d time.Duration) *Node[K] {
	depth = min(max(depth, 0), len(t.path))
	parent := t.ancestor(depth)
	if parent.childless || t.limits.Depth > 0 && depth >= t.limits.Depth {
		return nil
	}

	// Most pauses have the same rows in the same order, which saves hashing the key.
	previous := t.ancestor(len(t.path))
	n := previous.successor
	if n == nil || n.parent != parent || n.Key != key {
		var sibling *Node[K]
		if depth < len(t.path) {
			sibling = t.path[depth]
		}
		n = t.child(parent, key, sibling)
		previous.successor = n
	}
	if n == nil {
		t.path = append(t.path[:depth], &t.leftOut)
		return nil
	}

	t.path = append(t.path[:depth], n)
	if !n.inPause {
		n.inPause = true
		t.inPause = append(t.inPause, n)
	}
	n.Sum = saturate.Add(n.Sum, max(d, 0))
	return n
}

// ancestor returns the node that a row of the given depth would be nested in.
func (t *Tree[K]) ancestor(depth int) *Node[K] {
	if depth == 0 {
		return &t.root
	}
	return t.path[depth-1]
}

// child finds or makes the node for a key, and returns nil if there is no room for it.
// A new node goes after sibling or, if that is nil, after all others.
func (t *Tree[K]) child(parent *Node[K], key K, sibling *Node[K]) *Node[K] {
	if n := t.index[place[K]{parent, key}]; n != nil {
		return n
	}
	overflow := t.limits.Overflow
	overflows := overflow != nil && key == *overflow
	if len(t.nodes) >= t.limits.Nodes && !overflows {
		if overflow == nil {
			return nil
		}
		return t.child(parent, *overflow, sibling)
	}

	n := &Node[K]{Key: key, Number: len(t.nodes), parent: parent, childless: overflows}
	t.nodes = append(t.nodes, n)
	t.index[place[K]{parent, key}] = n
	at := len(parent.Children)
	if sibling != nil {
		at = slices.Index(parent.Children, sibling) + 1
	}
	parent.Children = slices.Insert(parent.Children, at, n)
	return n
}

// InPause returns the nodes that the current pause has so far, each once.
// The slice is valid until the pause ends.
func (t *Tree[K]) InPause() []*Node[K] { return t.inPause }

// EndPause forgets the sums of the current pause, so that the next row begins another.
func (t *Tree[K]) EndPause() {
	for _, n := range t.inPause {
		n.Sum, n.inPause = 0, false
	}
	t.inPause, t.path = t.inPause[:0], t.path[:0]
}

// Merge gives t the nodes of other that it lacks, after its own. For each node
// of other, by number, it returns the one of t, or nil if that is left out.
func (t *Tree[K]) Merge(other *Tree[K]) []*Node[K] {
	merged := make([]*Node[K], len(other.nodes))
	for i, n := range other.nodes {
		parent := &t.root
		if n.parent != &other.root {
			parent = merged[n.parent.Number]
		}
		if parent != nil && !parent.childless {
			merged[i] = t.child(parent, n.Key, nil)
		}
	}
	return merged
}
