package eventtext

import (
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/jfrkit/jfrkit/internal/format/declare"
	"github.com/jfrkit/jfrkit/internal/query/value"
	"github.com/jfrkit/jfrkit/schema"
)

// A guess is what all the values of one field have in common.
type guess struct {
	seen    sort
	names   []string // of an object's members, as first met
	members map[string]*guess
	element *guess
}

// A sort is a set of the sorts of value.
type sort uint16

const (
	sortNull sort = 1 << iota
	sortBool
	sortInteger
	sortHuge // an integer that fits only an unsigned long
	sortFloat
	sortDate
	sortSpan
	sortString
	sortArray
	sortObject
)

// The limits of an inferred type.
const (
	mostLevels = 32
	mostFields = 1024
)

func sortOf(n *node) sort {
	switch n.kind {
	case jsontext.KindTrue, jsontext.KindFalse:
		return sortBool
	case jsontext.KindBeginArray:
		return sortArray
	case jsontext.KindBeginObject:
		return sortObject
	case jsontext.KindNumber:
		if _, err := strconv.ParseInt(n.text, 10, 64); err == nil {
			return sortInteger
		} else if _, err := strconv.ParseUint(n.text, 10, 64); err == nil {
			return sortHuge
		}
		return sortFloat
	case jsontext.KindString:
		if _, ok := parseDate(n.text); ok {
			return sortDate
		} else if _, ok := parseSpan(n.text); ok && !strings.HasSuffix(n.text, "0") { // "0" alone has no unit
			return sortSpan
		}
		return sortString
	}
	return sortNull
}

func (g *guess) observe(n *node, level int) error {
	g.seen |= sortOf(n)
	for i := range n.children {
		child := &n.children[i]
		if level == mostLevels || len(g.names) > mostFields {
			return wrong(child, "a type that is inferred may have %d fields and %d levels", mostFields, mostLevels)
		}
		if err := g.part(n, child.name).observe(child, level+1); err != nil {
			return err
		}
	}
	return nil
}

// part returns the guess for the elements of the array n, or for a member of the object n.
func (g *guess) part(n *node, name string) *guess {
	if n.kind == jsontext.KindBeginArray {
		if g.element == nil {
			g.element = new(guess)
		}
		return g.element
	}
	if g.members[name] == nil {
		if g.members == nil {
			g.members = make(map[string]*guess)
		}
		g.names, g.members[name] = append(g.names, name), new(guess)
	}
	return g.members[name]
}

// An inference turns guesses into types. Where a field's values are of
// several sorts it picks one, and the others are mistakes when they are written.
type inference struct {
	shared func(name string) *schema.Type
}

func (in *inference) event(name string, g *guess) *schema.Type {
	t := &schema.Type{Name: name, Super: declare.EventSuper}
	standard := []schema.Field{
		in.timeField("startTime", declare.Timestamp), in.timeField("duration", declare.Timespan),
		{Name: "eventThread", Type: in.shared(value.ThreadType), Pooled: true},
		{Name: "stackTrace", Type: in.shared(value.StackTraceType), Pooled: true},
	}
	for i, f := range standard {
		if i == 0 || g.members[f.Name] != nil {
			t.Fields = append(t.Fields, f)
		}
	}
	for _, name := range g.names {
		if t.Field(name) == nil {
			t.Fields = append(t.Fields, in.field(t, name, g.members[name]))
		}
	}
	return t
}

func (in *inference) timeField(name, annotation string) schema.Field {
	return schema.Field{Name: name, Type: in.shared("long"), Annotations: schema.Annotations{declare.Note(annotation, "TICKS")}}
}

func (in *inference) field(owner *schema.Type, name string, g *guess) schema.Field {
	f := schema.Field{Name: name}
	if f.Array = g.seen&sortArray != 0; f.Array {
		if g = g.element; g == nil {
			g = new(guess)
		}
	}
	mayBeTime := !f.Array && !strings.Contains(name, ".") // the JDK fails on any other
	switch seen := g.seen &^ sortNull; {
	case seen&sortObject != 0:
		if f.Type, f.Pooled = in.standard(g), true; f.Type == nil {
			f.Type, f.Pooled = in.structure(owner.Name+"$"+name, g), g.seen&sortNull != 0 // only a constant can be null
		}
	case seen == sortDate && mayBeTime:
		f.Type, f.Annotations = in.shared("long"), in.timeField(name, declare.Timestamp).Annotations
	case seen == sortSpan && mayBeTime:
		f.Type, f.Annotations = in.shared("long"), in.timeField(name, declare.Timespan).Annotations
	case seen == 0 || seen&(sortString|sortDate|sortSpan) != 0:
		f.Type = in.shared(declare.StringName)
	case seen&sortFloat != 0:
		f.Type = in.shared("double")
	case seen&sortHuge != 0:
		f.Type, f.Annotations = in.shared("long"), schema.Annotations{declare.Note(declare.Unsigned)}
	case seen&sortInteger != 0:
		f.Type = in.shared("long")
	default:
		f.Type = in.shared("boolean")
	}
	return f
}

func (in *inference) structure(name string, g *guess) *schema.Type {
	t := &schema.Type{Name: name}
	for _, name := range g.names {
		t.Fields = append(t.Fields, in.field(t, name, g.members[name]))
	}
	return t
}

// telltales are the members by which a printed object shows that it is of a standard type.
var telltales = []struct{ member, typeName string }{
	{"javaThreadId", value.ThreadType}, {"frames", value.StackTraceType}, {"package", value.ClassType}, {"descriptor", value.MethodType},
}

// standard returns the standard type that the objects of g are, or nil.
func (in *inference) standard(g *guess) *schema.Type {
	for _, tell := range telltales {
		if g.members[tell.member] == nil || len(g.names) < 2 {
			continue
		}
		t := in.shared(tell.typeName)
		if len(g.names) >= len(t.Fields)-1 && !slices.ContainsFunc(g.names, func(name string) bool { return t.Field(name) == nil }) {
			return t
		}
	}
	return nil
}

// signature lists the fields of an inferred type.
func signature(t *schema.Type) string {
	var fields []string
	for _, f := range t.Fields {
		kind := f.Type.Name[strings.LastIndexAny(f.Type.Name, ".")+1:]
		if _, ok := f.Annotations.Lookup(declare.Timestamp); ok {
			kind = "timestamp"
		} else if _, ok := f.Annotations.Lookup(declare.Timespan); ok {
			kind = "timespan"
		}
		if f.Array {
			kind += "[]"
		}
		fields = append(fields, f.Name+" ("+kind+")")
	}
	return strings.Join(fields, ", ")
}

// hasArray reports whether an inferred type has an array of its own, as opposed to the frames of a stack.
func hasArray(t *schema.Type) bool {
	return slices.ContainsFunc(t.Fields, func(f schema.Field) bool {
		return f.Array || strings.HasPrefix(f.Type.Name, t.Name+"$") && hasArray(f.Type)
	})
}
