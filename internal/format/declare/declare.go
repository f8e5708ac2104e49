// Package declare turns descriptions of types into the classes of a metadata
// record, and into the compiled form by which values are encoded.
//
// A class's ID derives from its name and layout. The JDK carries each constant
// pool from chunk to chunk by ID, together with the fields that it first saw,
// even across joined recordings. So a type must keep its ID for as long as it
// keeps its layout, and no longer.
package declare

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/jfrkit/jfrkit/internal/format/encode"
	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/schema"
)

// A Class is one type, ready to go into a metadata record.
type Class struct {
	Type    *schema.Type
	ID      uint64
	Layout  uint64 // equal for two types of one name whose values are encoded alike and mean the same
	Element wire.Element

	Used    bool // by a field, a setting or an annotation
	Guessed bool // an annotation type that was made up from one of its uses
}

// WithID returns c under another ID. Nothing that refers to c follows, so it suits only event types.
func (c Class) WithID(id uint64) Class {
	c.ID = id
	c.Element.Attrs = append([]wire.Attr{idAttr("id", id)}, c.Element.Attrs[1:]...)
	return c
}

// A Set is some types, and all that they refer to.
type Set struct {
	Classes []Class // each layout once

	index map[*schema.Type]int // into Classes
	meta  *wire.Metadata
}

// Class returns the class of one of the types that were given to [Link].
func (s *Set) Class(t *schema.Type) Class { return s.Classes[s.index[t]] }

// Compiled returns the compiled form of one of the types that were given to [Link].
func (s *Set) Compiled(t *schema.Type) *wire.Type { return s.meta.Type(s.Class(t).ID) }

// Options adjust [Link]. Either function may be nil.
type Options struct {
	// Replace returns the type to declare in place of t, which is t itself for most.
	Replace func(t *schema.Type) *schema.Type

	// Annotation returns the declaration of the named annotation type, or nil if it is not known.
	Annotation func(name string) *schema.Type
}

// Link declares the types. It refuses only what no metadata record can hold; see [Check] for the rest.
func Link(types []*schema.Type, o Options) (*Set, error) {
	g := graph{Options: o, nodes: make(map[*schema.Type]*node), guessed: make(map[string]*schema.Type)}
	roots := make([]*node, len(types))
	for i, t := range types {
		roots[i] = g.node(t)
	}
	if err := g.expand(); err != nil {
		return nil, err
	}
	g.hashLayouts()

	s := &Set{index: make(map[*schema.Type]int)}
	byID := make(map[uint64]int)
	for _, n := range g.order {
		i, seen := byID[n.id()]
		if !seen {
			i, byID[n.id()] = len(s.Classes), len(s.Classes)
			s.Classes = append(s.Classes, Class{Type: n.Type, ID: n.id(), Layout: n.layout, Element: n.element(), Guessed: n.guessed})
		}
		c := &s.Classes[i]
		if c.Layout != n.layout {
			return nil, Collision(c.Type, n.Type)
		}
		c.Used = c.Used || n.used
	}
	for i, t := range types {
		s.index[t] = byID[roots[i].id()]
	}
	if s.meta = wire.ParseMetadata(Record(s.Classes, nil)); s.meta == nil {
		return nil, errors.New("the types take more room than a metadata record has")
	}
	return s, nil
}

// LinkAll is [Link] for all the types of one recording, among which are its annotation types.
func LinkAll(types []*schema.Type) (*Set, error) {
	byName := make(map[string]*schema.Type, len(types))
	for _, t := range types {
		byName[t.Name] = t
	}
	return Link(types, Options{Annotation: func(name string) *schema.Type { return byName[name] }})
}

// Collision returns the error for two types that happen to get one ID.
func Collision(a, b *schema.Type) error {
	return fmt.Errorf("the names %s and %s give the same type ID; change one", a.Name, b.Name)
}

// Record returns the metadata record of the classes. The region's attributes give the time zone.
func Record(classes []Class, region []wire.Attr) []byte {
	list := wire.Element{Name: "metadata", Children: make([]wire.Element, len(classes))}
	for i := range classes {
		list.Children[i] = classes[i].Element
	}
	return encode.Metadata(&wire.Element{Name: "root", Children: []wire.Element{list, {Name: "region", Attrs: region}}})
}

func idAttr(key string, id uint64) wire.Attr {
	return wire.Attr{Key: key, Value: strconv.FormatInt(int64(id), 10)}
}
