package schema

// A Type describes an event, a struct, an annotation or a primitive.
// Types refer to each other, possibly in cycles, and are read-only.
type Type struct {
	Name        string // such as "jdk.GCPhaseParallel", "java.lang.Thread" or "int"
	Super       string // "jdk.jfr.Event" for events; empty for structs and primitives
	Simple      bool   // a wrapper that is shown as the value of its one field
	Fields      []Field
	Settings    []Setting
	Annotations Annotations
}

// IsEvent reports whether t is an event type.
func (t *Type) IsEvent() bool { return t.Super == "jdk.jfr.Event" }

// Field returns the field with the given name, or nil.
func (t *Type) Field(name string) *Field {
	for i := range t.Fields {
		if t.Fields[i].Name == name {
			return &t.Fields[i]
		}
	}
	return nil
}

// A Field is one member of a [Type].
type Field struct {
	Name        string
	Type        *Type // of the elements, if Array is set
	Array       bool
	Pooled      bool // stored once per chunk and referred to by key
	Annotations Annotations
}

// A Setting is an option of an event type, such as its threshold.
type Setting struct {
	Name        string
	Type        *Type
	Default     string
	Annotations Annotations
}

// An Annotation is a label, category, unit or other note on a type, field or setting.
type Annotation struct {
	Name   string              // such as "jdk.jfr.Label"
	Values map[string][]string // by member; most annotations have only "value"
}

// Annotations is a list of annotations in declared order.
type Annotations []Annotation

// Lookup returns the "value" member of the named annotation,
// and whether the annotation is present.
func (list Annotations) Lookup(name string) (values []string, ok bool) {
	for _, a := range list {
		if a.Name == name {
			return a.Values["value"], true
		}
	}
	return nil, false
}

// Label returns the human-readable name, or "".
func (list Annotations) Label() string { return list.first("jdk.jfr.Label") }

// Description returns the explanatory text, or "".
func (list Annotations) Description() string { return list.first("jdk.jfr.Description") }

// Category returns an event type's place in the category tree, outermost first.
func (list Annotations) Category() []string {
	values, _ := list.Lookup("jdk.jfr.Category")
	return values
}

func (list Annotations) first(name string) string {
	if values, _ := list.Lookup(name); len(values) > 0 {
		return values[0]
	}
	return ""
}
