package declare

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/fnv"
	"maps"
	"slices"
	"strconv"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/schema"
)

// A graph is the types that are being linked. They may refer to each other in cycles.
type graph struct {
	Options
	nodes   map[*schema.Type]*node
	order   []*node                 // as first met
	guessed map[string]*schema.Type // annotation types, by name and members
}

type node struct {
	*schema.Type
	fields, settings []member
	notes            []note
	used, guessed    bool
	layout           uint64
}

// A member is the type and the annotations of a field or a setting.
type member struct {
	typ   *node
	notes []note
}

func (g *graph) node(t *schema.Type) *node {
	if g.Replace != nil && t != nil {
		t = g.Replace(t)
	}
	n := g.nodes[t]
	if n == nil {
		n = &node{Type: t}
		g.nodes[t], g.order = n, append(g.order, n)
	}
	return n
}

func (g *graph) use(t *schema.Type) *node {
	n := g.node(t)
	n.used = true
	return n
}

// expand adds all that the nodes refer to.
func (g *graph) expand() error {
	for i := 0; i < len(g.order); i++ {
		n := g.order[i]
		if n.Type == nil || n.Name == "" {
			return errors.New("a type is nil or has no name")
		}
		for _, f := range n.Fields {
			if f.Type == nil {
				return fmt.Errorf("the field %s of %s has no type", f.Name, n.Name)
			}
			n.fields = append(n.fields, member{g.use(typeOf(f)), g.notes(f.Annotations)})
		}
		for _, s := range n.Settings {
			if s.Type == nil {
				return fmt.Errorf("the setting %s of %s has no type", s.Name, n.Name)
			}
			n.settings = append(n.settings, member{g.use(s.Type), g.notes(s.Annotations)})
		}
		n.notes = g.notes(n.Annotations)
	}
	return nil
}

// typeOf returns the type to declare for f. The JDK reads a simple wrapper that is not pooled only if the
// hashes of the IDs happen to put it before its user. What it wraps has the same bytes, and looks the same.
func typeOf(f schema.Field) *schema.Type {
	if t := f.Type; t.Simple && !f.Pooled && len(t.Fields) == 1 {
		inner := t.Fields[0]
		hasUnit := slices.ContainsFunc(inner.Annotations, func(a schema.Annotation) bool { return slices.Contains(unitAnnotations, a.Name) })
		if inner.Type != nil && !inner.Array && !inner.Pooled && !hasUnit {
			return inner.Type
		}
	}
	return f.Type
}

// hashLayouts gives each type a hash of its own fields, and then mixes in the hashes of their types
// round by round. Unlike a recursive walk, that takes linear time and is the same wherever a cycle is entered.
func (g *graph) hashLayouts() {
	const rounds = 12 // from a stack trace to the name of a module is 7 steps
	own, next := make([]uint64, len(g.order)), make([]uint64, len(g.order))
	for i, n := range g.order {
		own[i] = hash(n.appendLayout(nil))
		n.layout = own[i]
	}
	var b []byte
	for range rounds {
		for i, n := range g.order {
			b = binary.LittleEndian.AppendUint64(b[:0], own[i])
			for _, f := range n.fields {
				b = binary.LittleEndian.AppendUint64(b, f.typ.layout)
			}
			next[i] = hash(b)
		}
		for i, n := range g.order {
			n.layout = next[i]
		}
	}
}

func hash(b []byte) uint64 {
	h := fnv.New64a()
	h.Write(b)
	return h.Sum64()
}

func (n *node) appendLayout(b []byte) []byte {
	b = fmt.Appendf(b, "%q %q %t", n.Name, n.Super, n.Simple)
	for _, f := range n.Fields {
		b = fmt.Appendf(b, ";%q %t %t", f.Name, f.Array, f.Pooled)
		for _, unit := range unitAnnotations {
			if values, ok := f.Annotations.Lookup(unit); ok {
				b = fmt.Appendf(b, " %s%q", unit, values)
			}
		}
	}
	return b
}

// id lies above the small numbers that event types take, since theirs are in every record.
func (n *node) id() uint64 {
	const floor = 1 << 30
	return floor | (n.layout^n.layout>>32)%floor
}

func (n *node) element() wire.Element {
	e := wire.Element{Name: "class", Attrs: []wire.Attr{idAttr("id", n.id()), {Key: "name", Value: n.Name}}}
	addAttr(&e, n.Super != "", "superType", n.Super)
	addAttr(&e, n.Simple, "simpleType", "true")
	for i, f := range n.Fields {
		field := n.fields[i].element("field", f.Name)
		addAttr(&field, f.Pooled, "constantPool", "true")
		addAttr(&field, f.Array, "dimension", "1")
		e.Children = append(e.Children, field)
	}
	for i, s := range n.Settings {
		setting := n.settings[i].element("setting", s.Name)
		addAttr(&setting, true, "defaultValue", s.Default)
		e.Children = append(e.Children, setting)
	}
	e.Children = append(e.Children, noteElements(n.notes)...)
	return e
}

func (m member) element(kind, name string) wire.Element {
	return wire.Element{Name: kind, Attrs: []wire.Attr{{Key: "name", Value: name}, idAttr("class", m.typ.id())}, Children: noteElements(m.notes)}
}

// addAttr leaves out an attribute that is off, since the JDK tests only whether a flag is present.
func addAttr(e *wire.Element, on bool, key, value string) {
	if on {
		e.Attrs = append(e.Attrs, wire.Attr{Key: key, Value: value})
	}
}

func noteElements(notes []note) (elements []wire.Element) {
	for _, n := range notes {
		e := wire.Element{Name: "annotation", Attrs: []wire.Attr{idAttr("class", n.typ.id())}}
		for _, name := range slices.Sorted(maps.Keys(n.values)) {
			for i, value := range n.values[name] {
				key := name
				if n.typ.Field(name).Array {
					key += "-" + strconv.Itoa(i)
				}
				addAttr(&e, true, key, value)
			}
		}
		elements = append(elements, e)
	}
	return elements
}
