package jmcrule

import (
	"hash/maphash"

	"github.com/jfrkit/jfrkit/internal/format/jdkrule"
	"github.com/jfrkit/jfrkit/internal/format/wire"
)

// Names follows the event types of a file as JMC does. A name belongs to the first chunk that declares
// it, with events or without. A later type of that name and another shape gets a random suffix,
// so JMC's pages and rules do not find its events. The zero value is ready.
type Names struct{ first map[string]shape }

// A shape sums up the order of some fields, their names and the kinds of their values.
// Widths, signs, units of time, pooling, labels and the fields of a constant make no difference.
type shape uint64

var seed = maphash.MakeSeed()

// Declare takes the next metadata of the file, and returns by [wire.Type.Index] which types JMC renames.
func (n *Names) Declare(m *wire.Metadata) (renamed []bool) {
	if n.first == nil {
		n.first = make(map[string]shape)
	}
	s := shaper{m, make(map[*wire.Type]shape), make(map[*wire.Type][]string)}
	renamed = make([]bool, len(m.Types))
	for _, t := range m.Types {
		if !t.Event {
			continue
		}
		own := s.shape(t)
		if first, taken := n.first[t.Modern]; taken {
			renamed[t.Index] = own != first
		} else {
			n.first[t.Modern] = own
		}
	}
	return renamed
}

type shaper struct {
	meta   *wire.Metadata
	shapes map[*wire.Type]shape
	units  map[*wire.Type][]string // by Field.Index
}

// shape takes in the fields of the structs that an event holds in place, since JMC makes them the event's own.
func (s shaper) shape(t *wire.Type) shape {
	type link struct {
		before, inner shape
		name, kind    string
	}
	sum, known := s.shapes[t]
	if known {
		return sum
	}
	for i := range t.Fields {
		f := &t.Fields[i]
		l := link{before: sum, name: f.Name}
		if t.Event && f.Inner == nil && f.Type.Kind == wire.Struct && !f.Type.Simple && !f.Type.Event {
			l.inner = s.shape(f.Type)
		} else {
			l.kind = s.kind(f)
		}
		sum = shape(maphash.Comparable(seed, l))
	}
	s.shapes[t] = sum
	return sum
}

func (s shaper) kind(f *wire.Field) string {
	const mostWrappers = 8 // stops at simple types that wrap each other
	for i := 0; i < mostWrappers && f.Type.Simple && !f.Array; i++ {
		f = &f.Type.Fields[0]
	}
	switch k := f.Type.Kind; {
	case f.Array:
		return "array"
	case k == wire.Struct || k == wire.String || k == wire.Bool:
		return f.Type.Modern
	}
	return s.unitsOf(f.Owner)[f.Index]
}

// unitsOf returns what each field of t measures, or "" if JMC takes it for a bare number.
func (s shaper) unitsOf(t *wire.Type) []string {
	units, known := s.units[t]
	if known {
		return units
	}
	for _, e := range s.meta.Class(t).Children {
		if e.Name == "field" {
			units = append(units, s.unit(&e))
		}
	}
	s.units[t] = units
	return units
}

func (s shaper) unit(field *wire.Element) (unit string) {
	for i := range field.Children {
		t := jdkrule.ClassOf(s.meta, &field.Children[i])
		if t == nil {
			continue
		}
		switch t.Name {
		case "jdk.jfr.Timespan":
			if value, _ := field.Children[i].Attr("value"); value != "MICROSECONDS" {
				unit = t.Name
			}
		case "jdk.jfr.Timestamp", "jdk.jfr.Percentage", "jdk.jfr.MemoryAddress", "jdk.jfr.DataAmount":
			unit = t.Name
		case "jdk.jfr.MemoryAmount":
			unit = "jdk.jfr.DataAmount"
		}
	}
	return unit
}
