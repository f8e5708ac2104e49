package declare

import (
	"fmt"
	"maps"
	"slices"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/schema"
)

// The names of the JDK's annotations.
const (
	Label       = "jdk.jfr.Label"
	Description = "jdk.jfr.Description"
	Category    = "jdk.jfr.Category"
	Timestamp   = "jdk.jfr.Timestamp"
	Timespan    = "jdk.jfr.Timespan"
	DataAmount  = "jdk.jfr.DataAmount"
	Unsigned    = "jdk.jfr.Unsigned"
	Percentage  = "jdk.jfr.Percentage"
	Frequency   = "jdk.jfr.Frequency"
	Address     = "jdk.jfr.MemoryAddress"
)

// The supertypes that make a type an event and an annotation, and the name of the string type.
const (
	EventSuper      = "jdk.jfr.Event"
	AnnotationSuper = "java.lang.annotation.Annotation"
	StringName      = "java.lang.String"
)

// unitAnnotations change what a number means.
var unitAnnotations = []string{Timestamp, Timespan, DataAmount, Unsigned, Percentage, Frequency, Address}

// Note returns an annotation whose member "value" has the given values. Without any it is a marker.
func Note(name string, values ...string) schema.Annotation {
	if len(values) == 0 {
		return schema.Annotation{Name: name}
	}
	return schema.Annotation{Name: name, Values: map[string][]string{"value": values}}
}

// A note is an annotation, with the type that declares it.
type note struct {
	typ    *node
	values map[string][]string
}

func (g *graph) notes(list schema.Annotations) (notes []note) {
	for _, a := range list {
		if a.Name == wire.UndeclaredName {
			continue // not even its name is known
		}
		var t *schema.Type
		if g.Annotation != nil {
			t = g.Annotation(a.Name)
		}
		guessed := t == nil || !declares(t, a)
		if guessed {
			t = g.guess(a)
		}
		n := g.use(t)
		n.guessed = guessed
		notes = append(notes, note{n, a.Values})
	}
	return notes
}

// declares reports whether t has the members of a. The JDK needs a value for each that is no array.
func declares(t *schema.Type, a schema.Annotation) bool {
	members := 0
	for _, f := range t.Fields {
		values, ok := a.Values[f.Name]
		if !f.Array && len(values) != 1 {
			return false
		}
		if ok {
			members++
		}
	}
	return t.Super == AnnotationSuper && members == len(a.Values)
}

var stringType = &schema.Type{Name: StringName}

// guess makes up a type for an annotation, with strings for members.
func (g *graph) guess(a schema.Annotation) *schema.Type {
	t := &schema.Type{Name: a.Name, Super: AnnotationSuper}
	key := a.Name
	for _, name := range slices.Sorted(maps.Keys(a.Values)) {
		f := schema.Field{Name: name, Type: stringType, Array: len(a.Values[name]) != 1 || a.Name == Category}
		t.Fields = append(t.Fields, f)
		key += fmt.Sprintf(" %q %t", name, f.Array)
	}
	switch {
	case slices.Contains(unitAnnotations, a.Name):
		t.Annotations = schema.Annotations{Note("jdk.jfr.ContentType")} // or the JDK would not format it as a unit
	case a.Name == "jdk.types.GcId":
		t.Annotations = schema.Annotations{Note("jdk.jfr.Relational")}
	}
	if g.guessed[key] == nil {
		g.guessed[key] = t
	}
	return g.guessed[key]
}
