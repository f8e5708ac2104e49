package flame

import (
	"regexp"
	"slices"
	"strings"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/value"
)

const (
	deepest     = 4096 // frames; twice what the JVM records at most
	longestName = 1024
)

// traces reads the stack traces of one chunk into a graph.
type traces struct {
	*value.Reader
	sites   *value.Sites
	depth   int
	fields  []*fields      // by the index of a type
	numbers map[int]uint32 // of frames, by the position of their method
	frames  *value.FrameNumbers
	path    []uint32
}

type fields struct{ trace, class, thrown value.Path }

func newTraces(r *value.Reader, o *Options, g *Graph) *traces {
	t := &traces{
		Reader: r, sites: value.NewSites(r, o.App), depth: min(o.StackDepth, deepest),
		fields: make([]*fields, len(r.Meta.Types)), numbers: make(map[int]uint32),
	}
	t.frames = value.NewFrameNumbers(r, func(f value.Frame) uint32 { return t.frame(g, f.Method) })
	return t
}

// forgetNumbers is for when the graph has been rebuilt.
func (t *traces) forgetNumbers() {
	clear(t.numbers)
	t.frames.Forget()
}

func (t *traces) fieldsOf(event *wire.Type) *fields {
	if t.fields[event.Index] == nil {
		t.fields[event.Index] = &fields{value.Compile(event, "stackTrace"), value.ClassOf(event), value.ThrownOf(event)}
	}
	return t.fields[event.Index]
}

func (t *traces) stackOf(e wire.Event) value.Stack {
	return t.Stack(t.Get(t.fieldsOf(e.Type).trace, e.Body))
}

// node returns the innermost node of an event's stack trace.
func (t *traces) node(g *Graph, e wire.Event) (node uint32) {
	stack := t.stackOf(e)
	t.path = t.frames.Append(t.path[:0], stack, t.depth)
	if name := stack.Placeholder(t.depth); name != "" {
		t.path = append(t.path, g.frame(Frame{Name: name}))
	}
	for _, frame := range slices.Backward(t.path) {
		node = g.node(node, frame)
	}
	return node
}

// place returns that of the event whose node was read last.
func (t *traces) place(g *Graph, e wire.Event) Place {
	f := t.fieldsOf(e.Type)
	p := Place{Method: t.path[0]}
	if class := t.Name(t.Get(f.class, e.Body)); class != "" {
		p.Class = g.frame(Frame{cut(class), Platform})
	}
	var room [1]value.Frame
	if found := t.sites.Find(t.stackOf(e), t.Name(t.Get(f.thrown, e.Body)), room[:]); len(found) > 0 {
		p.Site, p.Line = t.frame(g, found[0].Method), max(int32(found[0].Line), 0)
	}
	return p
}

func (t *traces) frame(g *Graph, method wire.Value) uint32 {
	if n, known := t.numbers[method.Pos]; known {
		return n
	}
	m, owner := t.Method(method), Platform
	switch {
	case m.Name == "":
		return g.frame(Frame{Name: "(unknown)"})
	case m.IsNative():
		m.Class, m.Name, owner = withoutDirectory(m.Class), withoutDirectory(m.Name), Native
	case t.sites.IsApplication(method):
		owner = Application
	}
	name := m.String()
	t.Expansion.Spend(len(name))
	t.numbers[method.Pos] = g.frame(Frame{cut(name), owner})
	return t.numbers[method.Pos]
}

var directory = regexp.MustCompile(`^(\.{0,2}|[A-Za-z]:)[/\\](.*[/\\])?`)

// withoutDirectory keeps paths off a page. A profiler names a library by its path, and also a function that has no symbol.
func withoutDirectory(name string) string { return directory.ReplaceAllString(name, "") }

func cut(name string) string { return strings.Clone(name[:min(len(name), longestName)]) }
