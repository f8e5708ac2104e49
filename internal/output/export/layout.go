package export

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/table"
)

const (
	// A struct is JSON text, rather than columns, if it is nested deeper
	// than this, lies within itself, or comes after this many columns.
	deepestColumn    = 4
	flattenedColumns = 256

	mostColumns     = 4096
	mostColumnRunes = 128
)

// A layout turns the events of one type in one chunk into rows.
type layout struct {
	*rowReader
	described Table
	row       table.Row
	fill      filler

	taken   map[string]int // by lower-case name, the last number given to a namesake
	parents []*wire.Type
}

// A filler sets the cells of one value, which are null until then. It is not called for a null.
type filler func(v wire.Value)

func (r *rowReader) newLayout(t *wire.Type, source []table.Cell) (*layout, error) {
	l := &layout{rowReader: r, described: Table{Name: t.Name}, taken: make(map[string]int)}
	for _, c := range sourceColumns {
		l.add(c.Name, c.Kind, false)
	}
	if l.fill = l.fields("", t); len(l.described.Columns) > mostColumns {
		return nil, tooWide(t.Name)
	}
	l.taken = nil
	l.row = table.Row{Cells: make([]table.Cell, len(l.described.Columns)), Lists: make([][]table.Cell, len(l.described.Columns))}
	copy(l.row.Cells, source)
	return l, nil
}

func tooWide(name string) error {
	return fmt.Errorf("%w: %s has more than %d columns", wire.ErrLimit, name, mostColumns)
}

// read returns the row of e, which is valid until the next event is read.
func (l *layout) read(e wire.Event) (*table.Row, error) {
	clear(l.row.Cells[len(sourceColumns):])
	l.begin(e)
	l.fill(e.Value())
	return &l.row, l.Expansion.Err()
}

// add appends a column and returns its index.
func (l *layout) add(name string, kind table.Kind, list bool) int {
	base := columnName(name)
	key := FoldCase(base)
	for name = base; l.taken[FoldCase(name)] > 0; {
		l.taken[key]++
		name = base + "_" + strconv.Itoa(l.taken[key])
	}
	l.taken[FoldCase(name)] = 1
	l.described.Columns = append(l.described.Columns, table.Column{Name: name, Kind: kind, List: list})
	return len(l.described.Columns) - 1
}

// FoldCase returns a key that names share if they differ only in case.
func FoldCase(s string) string { return strings.ToLower(strings.ToUpper(s)) }

// columnName returns a name that SQL engines and spreadsheets take as it is.
func columnName(recorded string) string {
	var name []rune
	for _, r := range recorded {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			r = '_'
		}
		if name = append(name, r); len(name) == mostColumnRunes {
			break
		}
	}
	if len(name) == 0 {
		return "_"
	}
	return string(name)
}

// fields gives columns to each field of the struct t.
func (l *layout) fields(prefix string, t *wire.Type) filler {
	l.parents = append(l.parents, t)
	fillers := make([]filler, 0, len(t.Fields))
	for i := 0; i < len(t.Fields) && len(l.described.Columns) <= mostColumns; i++ {
		f := &t.Fields[i]
		fillers = append(fillers, l.value(columnName(prefix+f.Name), f))
	}
	l.parents = l.parents[:len(l.parents)-1]
	return func(v wire.Value) {
		p := v.Pos
		for i, fill := range fillers {
			f := &t.Fields[i]
			if member := l.Resolve(f, p); member.Field != nil {
				fill(member)
			}
			p = f.Skip(l.Data, p, len(l.Data))
		}
	}
}

// unwrap returns the field that f stands for, past simple types.
func unwrap(f *wire.Field) *wire.Field {
	const mostWrappers = 16 // only a cycle has more, and its values are null
	for i := 0; i < mostWrappers && !f.Array && f.Type.Simple; i++ {
		f = &f.Type.Fields[0]
	}
	return f
}

func (l *layout) value(name string, declared *wire.Field) filler {
	f := unwrap(declared)
	t := f.Type
	switch {
	case f.Array:
		return l.array(name, f)
	case len(l.parents) == 1 && (declared == declared.Owner.Start || declared == declared.Owner.Duration):
		return l.eventTime(name, declared)
	case t.Modern == threadType:
		return l.remembered(func() filler { return l.thread(name, t) })
	case isStackTrace(t):
		return l.stackTrace(name)
	case t.Kind != wire.Struct || named(t):
		return l.column(name, kindOf(f), l.scalar)
	case len(t.Fields) == 0 || len(l.parents) >= deepestColumn || len(l.described.Columns) >= flattenedColumns || slices.Contains(l.parents, t):
		return l.column(name, table.Text, l.json)
	}
	return l.fields(name+"_", t)
}

func (l *layout) column(name string, kind table.Kind, cell func(wire.Value) table.Cell) filler {
	i := l.add(name, kind, false)
	return func(v wire.Value) { l.row.Cells[i] = cell(v) }
}

// eventTime lays out an event's start or duration, which are times even without an annotation.
func (l *layout) eventTime(name string, f *wire.Field) filler {
	if f == f.Owner.Duration {
		return l.column(name, table.Int, l.timespan)
	}
	micros, nanos := l.add(name, table.Time, false), l.add(name+"Nanos", table.Int, false)
	return func(v wire.Value) {
		t := l.Clock.Time(l.Int(v), f.Unit)
		l.row.Cells[micros], l.row.Cells[nanos] = table.TimeCell(t), nanosCell(t)
	}
}

func (l *layout) array(name string, f *wire.Field) filler {
	element := unwrap(f.Inner)
	if element.Array || element.Type.Kind == wire.Struct && !named(element.Type) {
		return l.column(name, table.Text, l.json)
	}
	i := l.add(name, kindOf(element), true)
	return func(v wire.Value) {
		list := l.row.Lists[i][:0]
		for element := range l.elements(v, math.MaxInt) {
			list = append(list, l.scalar(element))
		}
		l.row.Cells[i].Valid, l.row.Lists[i] = true, list
	}
}

// thread gives every thread the same columns, whichever fields its producer declares.
func (l *layout) thread(name string, t *wire.Type) filler {
	javaID, osID, group, virtual := t.Field("javaThreadId"), t.Field("osThreadId"), t.Field("group"), t.Field("virtual")
	first := l.add(name, table.Text, false)
	l.add(name+"_javaThreadId", table.Int, false)
	l.add(name+"_osThreadId", table.Int, false)
	l.add(name+"_group", table.Text, false)
	l.add(name+"_virtual", table.Bool, false)
	return func(v wire.Value) {
		isVirtual := l.Get(virtual, v.Pos)
		copy(l.row.Cells[first:], []table.Cell{
			table.TextCell(l.Name(v)),
			table.IntCell(l.Int(l.Get(javaID, v.Pos))).NullIfZero(),
			table.IntCell(l.Int(l.Get(osID, v.Pos))).NullIfZero(),
			table.TextCell(l.Name(l.Get(group, v.Pos))).NullIfZero(),
			table.BoolCell(isVirtual.Is(wire.Bool) && l.Data[isVirtual.Pos] != 0),
		})
	}
}

// remembered spares the work of a value that the previous event had too, as events come in bursts from one thread.
func (l *layout) remembered(layOut func() filler) filler {
	first := len(l.described.Columns)
	fill := layOut()
	cells, position := make([]table.Cell, len(l.described.Columns)-first), -1
	return func(v wire.Value) {
		if v.Pos == position {
			copy(l.row.Cells[first:], cells)
			return
		}
		fill(v)
		position = v.Pos
		copy(cells, l.row.Cells[first:])
	}
}

func (l *layout) stackTrace(name string) filler {
	methodColumn, lineColumn := l.add(name, table.Text, true), l.add(name+"_lines", table.Int, true)
	topColumn, truncatedColumn := l.add(name+"_topFrame", table.Text, false), l.add(name+"_truncated", table.Bool, false)
	return func(stack wire.Value) {
		methods, lines := l.row.Lists[methodColumn][:0], l.row.Lists[lineColumn][:0]
		for method, line := range l.Frames(stack, l.stackDepth) {
			methods = append(methods, table.TextCell(l.Name(method)).NullIfZero())
			lines = append(lines, table.IntCell(max(line, 0)).NullIfZero())
		}
		l.row.Cells[methodColumn].Valid, l.row.Lists[methodColumn] = true, methods
		l.row.Cells[lineColumn].Valid, l.row.Lists[lineColumn] = true, lines
		l.row.Cells[truncatedColumn] = table.BoolCell(l.Truncated(stack, l.stackDepth))
		if len(methods) > 0 {
			l.row.Cells[topColumn] = methods[0]
		}
	}
}
