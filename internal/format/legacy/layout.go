package legacy

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/jfrkit/jfrkit/internal/format/declare"
	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/schema"
)

// A layout is a type of the output, and where its values come from in a structure of the input.
type layout struct {
	*schema.Type
	id      uint64
	from    *structure
	columns []column
}

// A column is one field of a layout.
type column struct {
	source int    // in the structure's fields; negative if it has no such field
	absent []byte // the value in that case

	kind   wire.Kind // of a number or a string
	scale  int64     // by which an integer is multiplied
	pool   *pool     // of a key
	loader bool      // the key is that of a class, and stands for a loader of that class
	inner  *layout   // of a struct
}

// A namespace makes names unique. For each that is taken it has the number of times that it was asked for again.
type namespace map[string]int

func (taken namespace) unique(wanted string) string {
	name := wanted
	for _, clash := taken[name]; clash; _, clash = taken[name] {
		taken[wanted]++
		name = wanted + "_" + strconv.Itoa(taken[wanted]+1)
	}
	taken[name] = 0
	return name
}

var primitiveNames = map[wire.Kind]string{
	wire.Bool: "boolean", wire.Byte: "byte", wire.Short: "short", wire.Int: "int", wire.Long: "long",
	wire.Float: "float", wire.Double: "double", wire.String: declare.StringName,
}

var kinds = [...]wire.Kind{
	boolean: wire.Bool, i8: wire.Byte, u8: wire.Byte, i16: wire.Short, u16: wire.Short, i32: wire.Int, u32: wire.Int,
	i64: wire.Long, u64: wire.Long, f32: wire.Float, f64: wire.Double, utf8Text: wire.String, utf16Text: wire.String,
}

var unitNotes = map[content]schema.Annotation{
	byteCount:   declare.Note(declare.DataAmount, "BYTES"),
	epochMillis: declare.Note(declare.Timestamp, "MILLISECONDS_SINCE_EPOCH"),
	millis:      declare.Note(declare.Timespan, "MILLISECONDS"),
	nanos:       declare.Note(declare.Timespan, "NANOSECONDS"),
	tickSpan:    declare.Note(declare.Timespan, "TICKS"),
	address:     declare.Note(declare.Address),
	fraction:    declare.Note(declare.Percentage),
}

// add makes the field of l's structure at the given index the next one of l. It returns the column, to be adjusted.
func (t *types) add(l *layout, source int, name string) *column {
	f := &l.from.fields[source]
	c := column{source: source, scale: 1}
	out := schema.Field{Name: name, Array: f.array, Annotations: describe(f.label, f.description)}
	switch c.pool = t.poolOf(f); {
	case c.pool != nil:
		c.loader = c.pool == t.classes && slices.Contains(loaderFields, name) && (l == &t.classes.layout || isJDKs(l))
		out.Type, out.Pooled = c.pool.target().Type, true
		if c.loader {
			out.Type = t.loaders.Type
		}
	case f.inner != nil:
		c.inner = t.structLayout(l, f)
		out.Type = c.inner.Type
	default:
		var notes schema.Annotations
		c.kind, notes = primitiveOf(f)
		out.Type, out.Annotations = t.primitives[c.kind], append(out.Annotations, notes...)
	}
	l.Fields, l.columns = append(l.Fields, out), append(l.columns, c)
	return &l.columns[len(l.columns)-1]
}

// addAll adds every field of l's structure, under a name that is not yet taken.
func (t *types) addAll(l *layout, taken namespace) {
	for i, f := range l.from.fields {
		t.add(l, i, taken.unique(fieldName(f.name)))
	}
}

// fieldName avoids dots, which the JDK takes for a path.
func fieldName(name string) string { return cmp.Or(strings.ReplaceAll(name, ".", "_"), "_") }

// primitiveOf returns the kind that a number or a string becomes, and the annotations that say what it means.
func primitiveOf(f *field) (wire.Kind, schema.Annotations) {
	var notes schema.Annotations
	kind := kinds[f.data]
	switch isFloat := f.data == f32 || f.data == f64; {
	case !f.data.isInteger() && (!isFloat || f.content.isTime()):
		return kind, nil
	case isFloat:
	case f.content.isTime(), f.array && !f.data.signed():
		kind = wire.Long // the JDK wants that of a time, and cannot print an unsigned array
	case f.name == "modifiers" && f.data == i16:
		kind = wire.Int // as it is today
	case !f.data.signed():
		notes = append(notes, declare.Note(declare.Unsigned))
	}
	if note, ok := unitNotes[f.content]; ok {
		notes = append(notes, note)
	}
	if f.relation == hotSpot+"jvm/vm/gc/id" {
		notes = append(notes, declare.Note("jdk.types.GcId"))
	}
	return kind, notes
}

// structLayout returns the layout of the structure that a field of owner holds. It is named for its first use.
func (t *types) structLayout(owner *layout, f *field) *layout {
	if l := t.structs[f.inner]; l != nil {
		return l
	}
	name := "legacy.types." + f.name
	for _, member := range f.inner.fields {
		if modern := modernStructs[member.name]; modern != "" && isJDKs(owner) {
			name = modern
		}
	}
	l := &layout{Type: t.newType(name), from: f.inner}
	t.structs[f.inner] = l
	t.addAll(l, namespace{})
	return l
}

func isJDKs(l *layout) bool { return strings.HasPrefix(l.Name, "jdk.") }

func describe(label, description string) (notes schema.Annotations) {
	if label != "" {
		notes = append(notes, declare.Note(declare.Label, label))
	}
	if description != "" {
		notes = append(notes, declare.Note(declare.Description, description))
	}
	return notes
}
