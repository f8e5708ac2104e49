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
	*cellReader

	described Table
	fill      filler

	taken   map[string]int // by lower-case name, the last number given to a namesake
	parents []*wire.Type
}

// A filler sets the cells of one value, which are null until then. It is not called for a null.
type filler func(v wire.Value)

func newLayout(r *cellReader, t *wire.Type) (*layout, error) {
	l := &layout{cellReader: r, described: Table{Name: t.Name, Modern: t.Modern}, taken: make(map[string]int)}
	for _, c := range sourceColumns {
		l.add(c.Name, c.Kind, false)
	}
	l.fill = l.fields("", t)
	if len(l.described.Columns) > mostColumns {
		return nil, tooWide(t.Name)
	}
	l.taken = nil
	return l, nil
}

func tooWide(name string) error {
	return fmt.Errorf("%w: %s has more than %d columns", wire.ErrLimit, name, mostColumns)
}

// write passes the row of e to a sink.
func (l *layout) write(e wire.Event, to RowWriter) error {
	if err := l.begin(e); err != nil {
		return err
	}
	l.row.Cells = l.row.Cells[:len(l.described.Columns)]
	l.fill(e.Value())
	err := l.end(e)
	if err == nil {
		err = to(&l.row)
	}
	l.clearRow()
	return err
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
	steps := make([]step, 0, len(t.Fields))
	for i := 0; i < len(t.Fields) && len(l.described.Columns) <= mostColumns; i++ {
		f, first := &t.Fields[i], len(l.described.Columns)
		steps = append(steps, l.step(f, first, l.field(columnName(prefix+f.Name), f)))
	}
	l.parents = l.parents[:len(l.parents)-1]
	return func(v wire.Value) {
		p := v.Pos
		for _, step := range steps {
			if l.Expansion.Err() != nil {
				return
			}
			p = step(p)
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
		return l.thread(name)
	case value.IsStackTrace(t):
		return l.stackTrace(name, t)
	case fitsCell(f):
		return l.column(name, kindOf(f), l.cell)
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
		return l.column(name, table.Int, l.durationCell)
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
		list := l.newList(l.Len(v))
		for element := range l.Elements(v, math.MaxInt) {
			list = append(list, l.cell(element))
		}
		l.setList(i, list)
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

func (l *layout) stackTrace(name string, t *wire.Type) filler {
	methodColumn, lineColumn := l.add(name, table.Text, true), l.add(name+"_lines", table.Int, true)
	topColumn, truncatedColumn := l.add(name+"_topFrame", table.Text, false), l.add(name+"_truncated", table.Bool, false)
	frames := l.framesOf(t)
	return func(v wire.Value) {
		stack := l.Stack(v)
		methods, lines := frames(stack)
		l.setList(methodColumn, methods)
		l.setList(lineColumn, lines)
		l.row.Cells[truncatedColumn] = table.BoolCell(stack.GoesBeyond(l.stackDepth))
		if len(methods) > 0 {
			l.row.Cells[topColumn] = methods[0]
		}
	}
}
