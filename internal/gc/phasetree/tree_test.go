package phasetree

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"
)

// addRows adds rows such as "a .b ..c d", where each dot is a level. Each row takes 1 ns.
func addRows(t *Tree[string], rows string) {
	for row := range strings.FieldsSeq(rows) {
		name := strings.TrimLeft(row, ".")
		t.Add(len(row)-len(name), name, 1)
	}
}

func treeOf(limits Limits[string], pauses ...string) *Tree[string] {
	t := New(limits)
	for _, rows := range pauses {
		addRows(t, rows)
		t.EndPause()
	}
	return t
}

// outline lists the descendants of n in the form that addRows takes.
func outline(n *Node[string], dots string) (rows []string) {
	for _, child := range n.Children {
		rows = append(rows, dots+child.Key)
		rows = append(rows, outline(child, dots+".")...)
	}
	return rows
}

func checkOutline(t *testing.T, tree *Tree[string], want string) {
	t.Helper()
	if got := strings.Join(outline(tree.Root(), ""), " "); got != want {
		t.Errorf("the tree is %q, want %q", got, want)
	}
}

func checkSums(t *testing.T, tree *Tree[string], want string) {
	t.Helper()
	var sums []string
	for _, n := range tree.InPause() {
		sums = append(sums, fmt.Sprintf("%s=%d", n.Key, n.Sum))
	}
	if got := strings.Join(sums, " "); got != want {
		t.Errorf("the pause has %q, want %q", got, want)
	}
}

func TestShape(t *testing.T) {
	roomy, more := Limits[string]{Nodes: 100}, "more"
	for _, test := range []struct {
		name   string
		limits Limits[string]
		pauses []string
		want   string
	}{
		{"equal pauses", roomy, []string{"a .b c", "a .b c"}, "a .b c"},
		{"one name under two parents", roomy, []string{"a .x b .x x"}, "a .x b .x x"},
		{"the usual successor at another depth", roomy, []string{"a .x", "a x"}, "a .x x"},
		{"a new row follows its sibling", roomy, []string{"a .x .z c", "a .x .y b"}, "a .x .y .z b c"},
		{"a new first row goes last", roomy, []string{"a b", "c a"}, "a b c"},
		{"skipped levels", roomy, []string{"a", "..b ...c"}, "a b .c"},
		{"too deep", Limits[string]{Nodes: 100, Depth: 2}, []string{"a .b ..c ...d .e"}, "a .b .e"},
		{"full", Limits[string]{Nodes: 2}, []string{"a .b c .d"}, "a .b"},
		{"overflow", Limits[string]{Nodes: 2, Overflow: &more}, []string{"a .b .c ..d e .f g"}, "a .b .more more"},
	} {
		t.Run(test.name, func(t *testing.T) { checkOutline(t, treeOf(test.limits, test.pauses...), test.want) })
	}
}

func TestSumsAreOfOnePause(t *testing.T) {
	tree := treeOf(Limits[string]{Nodes: 100}, "a b c")
	checkSums(t, tree, "")
	addRows(tree, "c .d a c .d c")
	checkSums(t, tree, "c=3 d=2 a=1")
}

func TestExtremeRows(t *testing.T) {
	tree := New(Limits[string]{Nodes: 100})
	tree.Add(0, "long", math.MaxInt64)
	tree.Add(0, "long", time.Hour)
	tree.Add(-1, "negative", -time.Hour)
	checkOutline(t, tree, "long negative")
	checkSums(t, tree, fmt.Sprintf("long=%d negative=0", int64(math.MaxInt64)))
}

func TestRowsBeyondTheLimit(t *testing.T) {
	// The b that is nested in x must not be taken for the one in a.
	const rows = "a x .b y a .b"
	tree := treeOf(Limits[string]{Nodes: 2}, "a .b")
	addRows(tree, rows)
	checkSums(t, tree, "a=2 b=1")
	if n := tree.Add(0, "z", 1); n != nil {
		t.Errorf("a full tree made the node %+v", n)
	}

	more := "more"
	tree = treeOf(Limits[string]{Nodes: 2, Overflow: &more}, "a .b")
	addRows(tree, rows)
	checkSums(t, tree, "a=2 more=2 b=1")
}

func TestMerge(t *testing.T) {
	tree := treeOf(Limits[string]{Nodes: 4}, "a .b c")
	other := treeOf(Limits[string]{Nodes: 100}, "c .d e .f a .b")
	var got []string
	for i, n := range tree.Merge(other) {
		if n != nil {
			got = append(got, fmt.Sprintf("%s=%d", other.Nodes()[i].Key, n.Number))
		}
	}
	if got, want := strings.Join(got, " "), "c=2 d=3 a=0 b=1"; got != want {
		t.Errorf("the nodes have the numbers %q, want %q", got, want)
	}
	checkOutline(t, tree, "a .b c .d")
}
