package htmlreport

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/query/flame"
	"github.com/jfrkit/jfrkit/internal/query/pass"
	"github.com/jfrkit/jfrkit/internal/query/profile"
	"github.com/jfrkit/jfrkit/internal/query/table"
)

var (
	// timedLimits keep a selection quick to sum.
	timedLimits = flame.Limits{Nodes: 200_000, Stacks: 60_000, Cells: 750_000}

	// FlameGraphLimits keep the file of one flame graph small.
	FlameGraphLimits = flame.Limits{Nodes: 60_000, Stacks: 30_000, Cells: 30_000}
)

// mostGraphBytes bounds all the graphs of a page, before base64 adds a third.
const mostGraphBytes = 3_000_000

var profileTitles = map[*profile.Kind]string{
	profile.CPU: "CPU", profile.Wall: "Wall clock", profile.Alloc: "Allocation", profile.Lock: "Locks", profile.Malloc: "Native allocation",
	profile.Live: "Old objects", profile.Exceptions: "Exceptions", profile.Pinned: "Pinning", profile.IO: "I/O",
}

func profileTitle(k *profile.Kind) string { return cmp.Or(profileTitles[k], k.Name) }

// codeView is what the template of the flame graphs shows.
type codeView struct {
	Profiles []profileTab
	Timed    bool
	Narrowed bool // the user has said what the application is, so the rest is not only the JDK
}

type profileTab struct {
	Name  string `json:"name"`
	Title string `json:"title"`
}

// codeData is what their script reads, besides the packs.
type codeData struct {
	Profiles []profileTab `json:"profiles"`
	First    string       `json:"first"` // to show, unless empty

	// The parts of a command about the same events: the page's window, and what follows those flags.
	From string `json:"from"`
	To   string `json:"to"`
	Tail string `json:"tail"`
}

func newCodeView(graphs []*flame.Graph, timed bool, app []string) codeView {
	v := codeView{[]profileTab{}, timed, len(app) > 0}
	for _, g := range graphs {
		v.Profiles = append(v.Profiles, profileTab{g.Kind.Name, profileTitle(g.Kind)})
	}
	return v
}

// hasStacks reports whether any event of g has a stack trace.
func hasStacks(g *flame.Graph) bool {
	return slices.ContainsFunc(g.Nodes.Values, func(n flame.Node) bool { return g.Frames.Values[n.Frame].Owner != flame.Nobody })
}

// firstTelling returns the name of the first profile that has enough samples to tell something, or "".
func firstTelling(graphs []*flame.Graph) string {
	const fewest = 50
	if i := slices.IndexFunc(graphs, func(g *flame.Graph) bool { return g.Total().Count >= fewest && hasStacks(g) }); i >= 0 {
		return graphs[i].Kind.Name
	}
	return ""
}

// WriteFlameGraph writes a page with one flame graph, of the named recordings.
func WriteFlameGraph(w io.Writer, name string, g *flame.Graph, o *flame.Options, damaged bool) error {
	var graphs []*flame.Graph
	if len(g.Cells) > 0 {
		graphs = append(graphs, g)
	}
	packs, err := packGraphs(graphs, false)
	if err != nil {
		return err
	}
	view := struct {
		Name, Title, From, To string
		Damaged               bool
		Code                  codeView
	}{name, profileTitle(g.Kind), o.Window.From.String(), o.Window.To.String(), damaged, newCodeView(graphs, false, o.App)}
	return flameGraphLayout.write(w, content{Title: name + ": " + view.Title, View: view, Profiles: packs}, codeData{Profiles: view.Code.Profiles})
}

// packGraphs compresses the graphs. While they are too large together, it takes detail from the largest.
func packGraphs(graphs []*flame.Graph, timed bool) (packs [][]byte, err error) {
	packs = make([][]byte, len(graphs))
	for {
		total, largest := 0, 0
		for i, g := range graphs {
			if packs[i] == nil {
				if packs[i], err = pack(newGraph(g, timed)); err != nil {
					return nil, err
				}
			}
			if total += len(packs[i]); len(packs[i]) > len(packs[largest]) {
				largest = i
			}
		}
		if total <= mostGraphBytes {
			return packs, nil
		}
		size := graphs[largest].Size()
		graphs[largest].Fit(flame.Limits{Nodes: size.Nodes * 3 / 4, Stacks: size.Stacks * 3 / 4, Cells: size.Cells * 3 / 4})
		packs[largest] = nil
	}
}

// A graph is a [flame.Graph] in columns, which compress well and are quick to sum.
type graph struct {
	Unit    table.Unit    `json:"unit"`
	ByCount bool          `json:"byCount"`
	Noun    string        `json:"noun"` // for one of the events
	Step    time.Duration `json:"step"`
	Notes   []string      `json:"notes"`
	Merged  bool          `json:"merged"` // some stacks are cut short, so what is summed along them is a lower bound

	Names  []string `json:"names"` // of the frames
	Owners []int    `json:"owners"`

	// The nodes come depth first, so that their depths give the tree.
	Depths []int    `json:"depths"`
	Frames []uint32 `json:"frames"`

	Places [][4]int64 `json:"places"` // site, method, class and line
	Stacks struct {
		Nodes  []int    `json:"nodes"`
		Places []uint32 `json:"places"`
	} `json:"stacks"`

	Cells struct {
		Steps   []int64 `json:"steps"`  // from the first step of the cell before
		Stacks  []int64 `json:"stacks"` // likewise, if that is the same step
		Counts  []int64 `json:"counts"`
		Amounts []int64 `json:"amounts"`
	} `json:"cells"`
	Long [][5]int64 `json:"long"` // the cells of several steps: index, further steps, head, tail, and 1 for a batch
}

func newGraph(g *flame.Graph, timed bool) *graph {
	out := &graph{Unit: g.Kind.Unit, ByCount: g.GoesByCount(), Noun: "sample", Step: g.Step(), Notes: graphNotes(g, timed), Long: [][5]int64{}}
	if g.Kind.Waits {
		out.Noun = "wait"
	}
	out.Merged = slices.ContainsFunc(g.Nodes.Values, func(n flame.Node) bool { return n.Frame == flame.Merged })
	for _, f := range g.Frames.Values {
		out.Names, out.Owners = append(out.Names, legible(f.Name)), append(out.Owners, int(f.Owner))
	}
	numbers := out.addNodes(g.Nodes.Values)
	for _, p := range g.Places.Values {
		out.Places = append(out.Places, [4]int64{int64(p.Site), int64(p.Method), int64(p.Class), int64(p.Line)})
	}
	for _, s := range g.Stacks.Values {
		out.Stacks.Nodes, out.Stacks.Places = append(out.Stacks.Nodes, numbers[s.Node]), append(out.Stacks.Places, s.Place)
	}
	var step, stack int64
	for i, c := range g.Cells {
		if c.First != step {
			stack = 0
		}
		cells := &out.Cells
		cells.Steps, cells.Stacks = append(cells.Steps, c.First-step), append(cells.Stacks, int64(c.Stack)-stack)
		cells.Counts, cells.Amounts = append(cells.Counts, c.Count), append(cells.Amounts, c.Amount)
		step, stack = c.First, int64(c.Stack)
		if c.Last > c.First {
			long := [5]int64{int64(i), c.Last - c.First, int64(c.Head + 0.5), int64(c.Tail + 0.5)}
			if c.Batch {
				long[4] = 1
			}
			out.Long = append(out.Long, long)
		}
	}
	return out
}

// addNodes lists the nodes depth first, and returns their new numbers.
func (out *graph) addNodes(nodes []flame.Node) (numbers []int) {
	sizes := make([]int, len(nodes)) // of the subtrees, without their roots
	for n := len(nodes) - 1; n > 0; n-- {
		sizes[nodes[n].Parent] += sizes[n] + 1
	}
	numbers, out.Depths, out.Frames = make([]int, len(nodes)), make([]int, len(nodes)), make([]uint32, len(nodes))
	placed := make([]int, len(nodes)) // below each node so far
	for n := 1; n < len(nodes); n++ {
		parent := nodes[n].Parent
		numbers[n] = numbers[parent] + placed[parent] + 1
		placed[parent] += sizes[n] + 1
		out.Depths[numbers[n]], out.Frames[numbers[n]] = out.Depths[numbers[parent]]+1, nodes[n].Frame
	}
	return numbers
}

// graphNotes says what the graph is made of, and what was merged.
func graphNotes(g *flame.Graph, timed bool) []string {
	notes := []string{"From " + strings.Join(g.Events, " and ") + "."}
	var inGraph, inTables, all float64
	byCount := g.GoesByCount()
	for _, c := range g.Cells {
		s, weight := g.Stacks.Values[c.Stack], float64(c.Amount)
		if byCount {
			weight = float64(c.Count)
		}
		if all += weight; g.Nodes.Values[s.Node].Frame == flame.Merged {
			inGraph += weight
		}
		if g.Places.Values[s.Place].Method == flame.Merged {
			inTables += weight
		}
	}
	if inGraph > 0 {
		notes = append(notes, fmt.Sprintf("To keep the page small, the lightest stacks, with %s of the total, are cut short and end in (merged).", display.Percent(inGraph/all)))
	}
	switch {
	case inTables > 0:
		notes = append(notes, fmt.Sprintf("In the tables, the lightest rows, with %s of the total, are merged too.", display.Percent(inTables/all)))
	case inGraph > 0:
		notes = append(notes, "They still count in full for their sites, methods and classes, but a search, a method’s callers and its total with callees can miss them.")
	}
	if !hasStacks(g) && strings.HasPrefix(g.Modern[0], "jdk.") {
		notes = append(notes, "They have no stack traces ("+pass.Option(g.Modern[0], "stackTrace=true")+" records those).")
	}
	if timed && slices.Contains(g.Modern, "jdk.ObjectAllocationSample") {
		notes = append(notes, "A sample weighs all that its thread allocated since the one before, so the total of a short stretch is rough.")
	}
	if timed && g.Kind == profile.Live {
		notes = append(notes, "These objects were still alive at the end. Each counts at the time when it was allocated.")
	}
	notes = slices.Concat(notes, g.Notes())
	for i, note := range notes {
		notes[i] = prose(note)
	}
	return notes
}
