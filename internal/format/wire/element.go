package wire

import "strconv"

// An Element is a node of the tree in a metadata record, much as in XML.
type Element struct {
	Name     string
	Attrs    []Attr
	Children []Element
}

// An Attr is an attribute of an [Element]. Numbers are decimal text.
type Attr struct{ Key, Value string }

// Attr returns the value of the attribute with the given key, and whether it is present.
func (e *Element) Attr(key string) (string, bool) {
	for _, a := range e.Attrs {
		if a.Key == key {
			return a.Value, true
		}
	}
	return "", false
}

// Child returns the first child with the given name, or nil.
func (e *Element) Child(name string) *Element {
	for i := range e.Children {
		if e.Children[i].Name == name {
			return &e.Children[i]
		}
	}
	return nil
}

// ID returns the type ID in the attribute with the given key.
func (e *Element) ID(key string) (uint64, bool) { return parseID(e.Attr(key)) }

func parseID(text string, present bool) (uint64, bool) {
	id, err := strconv.ParseInt(text, 10, 64)
	return uint64(id), present && err == nil
}

// Root returns the elements of the metadata, which it builds on first use.
func (m *Metadata) Root() *Element {
	m.unfolded.Do(func() {
		m.root = new(unfolder).element(m.tree)
		classes := m.root.Child("metadata").Children
		for i := range classes {
			if classes[i].Name == "class" {
				m.classes = append(m.classes, &classes[i])
			}
		}
	})
	return &m.root
}

// Class returns the element that declares t, or an empty one if t is not declared.
func (m *Metadata) Class(t *Type) *Element {
	if t.Index < 0 {
		return &Element{Name: "class"}
	}
	m.Root()
	return m.classes[t.Index]
}

// An unfolder turns nodes into elements.
type unfolder struct {
	attrs    []Attr
	elements []Element
}

func (u *unfolder) element(n node) Element {
	attrs := n.attrs()
	e := Element{n.name(), carve(&u.attrs, len(attrs)/2), carve(&u.elements, n.count(""))[:0]}
	for i := range e.Attrs {
		e.Attrs[i] = Attr{n.strings[attrs[2*i]], n.strings[attrs[2*i+1]]}
	}
	for child := range n.children("") {
		e.Children = append(e.Children, u.element(child))
	}
	return e
}
