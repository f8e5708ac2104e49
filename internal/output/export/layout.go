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
	"github.com/jfrkit/jfrkit/internal/query/value"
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
	*value.Reader
	stackDepth int

	described Table
	row       table.Row
	fill      filler

	taken   map[string]int // by lower-case name, the last number given to a namesake
	parents []*wire.Type
}

// A filler sets the cells of one value, which are null until then. It is not called for a null.
type filler func(v wire.Value)

func newLayout(r *value.Reader, t *wire.Type, source []table.Cell, stackDepth int) (*layout, error) {
	l := &layout{Reader: r, stackDepth: stackDepth, described: Table{Name: t.Name, Modern: t.Modern}, taken: make(map[string]int)}
	for _, c := range sourceColumns {
		l.add(c.Name, c.Kind, false)
	}
	l.fill = l.fields("", t)
	if len(l.described.Columns) > mostColumns {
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
	l.Begin(e)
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
		name = append(name, r)
		if len(name) == mostColumnRunes {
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
		fillers = append(fillers, l.field(columnName(prefix+f.Name), f))
	}
	l.parents = l.parents[:len(l.parents)-1]
	return func(v wire.Value) {
		for f, member := range l.Fields(v) {
			if member.Field != nil {
				fillers[f.Index](member)
			}
		}
	}
}

// fitsCell reports whether the unwrapped field f is a number, a string or something with a name.
func fitsCell(f *wire.Field) bool {
	return !f.Array && (f.Type.Kind != wire.Struct || value.Named(f.Type))
}

// kindOf is [value.KindOf], except that it takes a few fields of the JDK for signed, as some versions and
// profilers declare them. Spark cannot read files with both types together, and the values fit either.
func kindOf(f *wire.Field) table.Kind {
	kind := value.KindOf(f)
	if kind != table.Uint {
		return kind
	}
	if strings.HasPrefix(f.Owner.Modern, "jdk.") && slices.Contains([]string{"safepointId", "certificateId", "freedMemory"}, f.Name) ||
		f.Owner.Modern == "jdk.ActiveRecording" && f.Name == "maxSize" {
		return table.Int
	}
	return kind
}

// field gives columns to one field.
func (l *layout) field(name string, declared *wire.Field) filler {
	f := value.Unwrap(declared)
	t := f.Type
	switch {
	case f.Array:
		return l.array(name, f)
	case len(l.parents) == 1 && (declared == declared.Owner.Start || declared == declared.Owner.Duration):
		return l.eventTime(name, declared)
	case t.Modern == value.ThreadType:
		return l.remembered(func() filler { return l.thread(name) })
	case value.IsStackTrace(t):
		return l.stackTrace(name)
	case fitsCell(f):
		return l.column(name, kindOf(f), l.Cell)
	case len(t.Fields) == 0 || len(l.parents) >= deepestColumn || len(l.described.Columns) >= flattenedColumns || slices.Contains(l.parents, t):
		return l.column(name, table.Text, l.nestedCell)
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
		return l.column(name, table.Int, l.DurationCell)
	}
	micros, nanos := l.add(name, table.Time, false), l.add(name+"Nanos", table.Int, false)
	return func(v wire.Value) {
		t := l.Time(v)
		l.row.Cells[micros], l.row.Cells[nanos] = table.TimeCell(t), nanosCell(t)
	}
}

func (l *layout) array(name string, f *wire.Field) filler {
	element := value.Unwrap(f.Inner)
	if !fitsCell(element) {
		return l.column(name, table.Text, l.nestedCell)
	}
	i := l.add(name, kindOf(element), true)
	return func(v wire.Value) {
		list := l.row.Lists[i][:0]
		for element := range l.Elements(v, math.MaxInt) {
			list = append(list, l.Cell(element))
		}
		l.row.Cells[i].Valid, l.row.Lists[i] = true, list
	}
}

// thread gives every thread the same columns, whichever fields its producer declares.
func (l *layout) thread(name string) filler {
	first := l.add(name, table.Text, false)
	l.add(name+"_javaThreadId", table.Int, false)
	l.add(name+"_osThreadId", table.Int, false)
	l.add(name+"_group", table.Text, false)
	l.add(name+"_virtual", table.Bool, false)
	return func(v wire.Value) {
		t := l.Thread(v)
		copy(l.row.Cells[first:], []table.Cell{
			table.TextCell(l.Name(v)),
			table.IntCell(t.JavaID).NullIfZero(),
			table.IntCell(t.OSID).NullIfZero(),
			table.TextCell(l.Name(t.Group)).NullIfZero(),
			table.BoolCell(t.Virtual),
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
	return func(v wire.Value) {
		stack := l.Stack(v)
		methods, lines := l.row.Lists[methodColumn][:0], l.row.Lists[lineColumn][:0]
		for frame := range l.Frames(stack, l.stackDepth) {
			methods = append(methods, table.TextCell(l.Name(frame.Method)).NullIfZero())
			lines = append(lines, table.IntCell(frame.Line).NullIfZero())
		}
		l.row.Cells[methodColumn].Valid, l.row.Lists[methodColumn] = true, methods
		l.row.Cells[lineColumn].Valid, l.row.Lists[lineColumn] = true, lines
		l.row.Cells[truncatedColumn] = table.BoolCell(stack.GoesBeyond(l.stackDepth))
		if len(methods) > 0 {
			l.row.Cells[topColumn] = methods[0]
		}
	}
}
