package group

import (
	"fmt"
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/pass"
	"github.com/jfrkit/jfrkit/internal/query/table"
	"github.com/jfrkit/jfrkit/internal/query/value"
)

// bindPath returns the reading of a field, or nil for a struct that has no name and so no value of its own.
func (s *Scope) bindPath(path value.Path) *Reading {
	f := path.Field()
	if f == nil || isCompound(f) {
		return nil
	}
	r := &Reading{Column: table.Column{Kind: value.KindOf(f), Unit: s.UnitOf(f)}, field: path[0]}
	r.Format.Notation = table.Fine
	switch {
	case f.Array:
		r.Column = table.Column{Kind: table.Text, List: true}
		r.Cell = func(p int) table.Cell { return s.list(s.Get(path, p)) }
	case value.IsStackTrace(f.Type):
		r.List = true
		r.Cell = func(p int) table.Cell { return s.stack(s.Get(path, p)) }
	case f.TimeKind() == wire.Timespan:
		r.Kind, r.Unit, r.Cell = table.Int, table.Nanoseconds, s.timespan(path)
		r.numbers = s.timespans(path)
	case f.TimeKind() == wire.Timestamp:
		r.Kind, r.Cell = table.Time, func(p int) table.Cell { return table.TimeCell(s.Time(s.Get(path, p))) }
	case r.Kind == table.Text:
		r.Cell = func(p int) table.Cell { return s.text(s.Get(path, p)) }
	default:
		if r.Unit == "" && r.Kind != table.Float && isIdentifier(f.Name) {
			r.Format.Notation = table.Decimal
		}
		r.Cell = func(p int) table.Cell {
			if v := s.Get(path, p); s.Available(v) {
				return s.Cell(v)
			}
			return table.Cell{}
		}
	}
	return r
}

// isCompound reports whether f is a struct that is shown by its fields.
func isCompound(f *wire.Field) bool {
	return !f.Array && f.Type.Kind == wire.Struct && !value.Named(f.Type) && !value.IsStackTrace(f.Type)
}

// isIdentifier reports whether a number with that name labels something, and so is written without commas.
func isIdentifier(name string) bool {
	return strings.HasSuffix(name, "Id") || slices.Contains([]string{"id", "pid", "port", "lineNumber", "bci"}, name)
}

func (s *Scope) timespan(path value.Path) func(p int) table.Cell {
	return func(p int) table.Cell {
		v := s.Get(path, p)
		switch d := s.Duration(v); {
		case d == wire.Forever:
			return table.Cell{}.ShownAs("Forever")
		case d == wire.NotAvailable || v.Field == nil:
			return table.Cell{}
		default:
			return table.IntCell(d)
		}
	}
}

// timespans returns the quick way to read an event's duration, which most measures are of.
func (s *Scope) timespans(path value.Path) func(bodies []int, bits []uint64) bool {
	f := path[0]
	if f != f.Owner.Duration || f.Unit != wire.Ticks {
		return nil
	}
	var room [pass.BatchEvents]int
	return func(bodies []int, bits []uint64) bool {
		wire.ReadVarints(s.Data, f.SeekAll(s.Data, bodies, room[:]), bits)
		for i, ticks := range bits[:len(bodies)] {
			if int64(ticks) == wire.Forever || int64(ticks) == wire.NotAvailable {
				return false
			}
			bits[i] = uint64(s.Clock.TickDuration(int64(ticks)))
		}
		return true
	}
}

// text reads a string or a name. If the query goes by identity, the cell's Bits tell it from others with the same text.
func (s *Scope) text(v wire.Value) table.Cell {
	c := s.Cell(v)
	if len(c.Text) > longestText {
		c.Text = strings.ToValidUTF8(c.Text[:longestText], "") + "..."
	}
	if !s.query.ByIdentity || !c.Valid {
		return c
	}
	const jvmBit = 48 // above any ID of a thread, and those of loaders, whose constants are numbered in turn
	switch modern := v.Field.Type.Modern; {
	case modern == value.ThreadType && s.Thread(v).IsJava():
		c.Bits = uint64(s.Thread(v).JavaID) ^ uint64(s.jvm)<<jvmBit
	case modern == value.ThreadType:
		c.Bits = ^uint64(s.Thread(v).OSID) ^ uint64(s.jvm)<<jvmBit
	case modern == value.ClassLoaderType && v.Pool != nil:
		c.Bits = v.Pool.Entries[v.Entry].Key ^ uint64(s.jvm)<<jvmBit
	}
	return c
}

// list reads an array as texts. A struct in it is shown only if it has a name.
func (s *Scope) list(v wire.Value) table.Cell {
	var texts []string
	size := 0
	for element := range s.Elements(v, math.MaxInt) {
		c := s.text(element)
		switch f := element.Field; {
		case !c.Valid:
			c.Text = "N/A"
		case value.KindOf(f) != table.Text:
			c.Text = plain(value.KindOf(f), c)
		case isCompound(f) || f.Array:
			c.Text = "{...}"
		}
		if size += len(c.Text) + 1; size > longestText {
			return table.ListCell(append(texts, "..."))
		}
		texts = append(texts, c.Text)
	}
	return table.ListCell(texts)
}

// plain writes a cell of any kind as text, for a column that has to hold several kinds.
func plain(kind table.Kind, c table.Cell) string {
	switch kind {
	case table.Text:
		return c.Text
	case table.Bool:
		return fmt.Sprint(c.Bits != 0)
	case table.Float:
		return fmt.Sprint(c.Float())
	case table.Uint:
		return fmt.Sprint(c.Bits)
	}
	return fmt.Sprint(int64(c.Bits))
}

// Paths returns the term for each value that events of type t hold, with the fields that lead to it.
// It looks into structs that have no name, but not into one that it is already in.
func Paths(t *wire.Type) iter.Seq2[string, value.Path] {
	const deepest, most = 4, 1024
	return func(yield func(string, value.Path) bool) {
		visited := 0
		var walk func(t *wire.Type, prefix string, outer value.Path) bool
		walk = func(t *wire.Type, prefix string, outer value.Path) bool {
			for i := range t.Fields {
				path := append(slices.Clip(outer), &t.Fields[i])
				name, f := prefix+t.Fields[i].Name, path.Field()
				within := func(o *wire.Field) bool { return o.Owner == f.Type }
				switch visited++; {
				case visited > most:
					return false
				case !isCompound(f):
					if !yield(name, path) {
						return false
					}
				case len(path) < deepest && !slices.ContainsFunc(path, within) && !walk(f.Type, name+".", path):
					return false
				}
			}
			return true
		}
		walk(t, "", nil)
	}
}
