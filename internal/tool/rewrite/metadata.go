package rewrite

import (
	"slices"
	"strconv"
	"strings"

	"github.com/jfrkit/jfrkit/internal/format/encode"
	"github.com/jfrkit/jfrkit/internal/format/jdkrule"
	"github.com/jfrkit/jfrkit/internal/format/jmcrule"
	"github.com/jfrkit/jfrkit/internal/format/wire"
)

// encodeMetadata returns the metadata record for the types as they are numbered and rewritten.
func (l *layout) encodeMetadata() []byte {
	classes := wire.Element{Name: "metadata"}
	for _, t := range l.declared() {
		classes.Children = append(classes.Children, l.class(t))
	}
	// The JDK needs a region, and other readers refuse anything else.
	region := wire.Element{Name: "region"}
	if e := l.meta.Root().Child("region"); e != nil {
		region.Attrs = e.Attrs
	}
	return encode.Metadata(&wire.Element{Name: "root", Children: []wire.Element{classes, region}})
}

func (l *layout) class(t *typePlan) wire.Element {
	declared := l.meta.Class(t.Type)
	e := wire.Element{Name: "class", Attrs: slices.Clone(declared.Attrs)}
	setID(&e, "id", t.id)
	setFlag(&e, "simpleType", t.Simple)
	set(&e, "name", t.Name)
	if t.Event {
		set(&e, "name", jdkrule.EventName(t.Name))
	}
	sources := fieldElements(declared)
	for i := range t.fields {
		switch o := &t.fields[i]; o.action {
		case putStart:
			e.Children = append(e.Children, l.startField())
		case addZero, addNullKey:
			e.Children = append(e.Children, l.addedField(o))
		default:
			e.Children = append(e.Children, l.field(t, o, sources[o.field.Index]))
		}
	}
	e.Children = append(e.Children, l.notes(declared, t.Event)...)
	return e
}

// fieldElements returns the fields of a class by Field.Index.
func fieldElements(class *wire.Element) (fields []*wire.Element) {
	for i := range class.Children {
		if child := &class.Children[i]; child.Name == "field" {
			fields = append(fields, child)
		}
	}
	return fields
}

func (l *layout) field(owner *typePlan, o *op, source *wire.Element) wire.Element {
	f := o.field
	e := wire.Element{Name: "field", Attrs: slices.Clone(source.Attrs), Children: l.notes(source, false)}
	if owner.Event && (f.Name == "startTime" && f != owner.Start || f.Name == "duration" && f != owner.Duration) {
		set(&e, "name", f.Name+"_") // the JDK would take it for a time
	} else if name := strings.ReplaceAll(f.Name, ".", "_"); f.Time != wire.NotTime && name != f.Name {
		for owner.Field(name) != nil {
			name += "_"
		}
		set(&e, "name", name) // the JDK would take it for a path
	}
	if f.Array {
		set(&e, "dimension", "1")
	}
	if o.action == mapArray {
		o = &o.element[0]
	}
	t, pooled := o.plan, f.Pooled
	switch o.action {
	case putNull, putBlank:
		t, pooled = l.text, false
		unset(&e, "dimension")
	case inlineString:
		pooled = false
	case mapInstant, mapSpan:
		t, pooled = l.long, false
		e.Children = l.notes(l.inTicks(source), false)
	}
	setID(&e, "class", t.id)
	setFlag(&e, "constantPool", pooled)
	return e
}

// inTicks returns a copy of a field's element that gives ticks as its unit of time.
func (l *layout) inTicks(field *wire.Element) *wire.Element {
	e := &wire.Element{Name: field.Name, Children: slices.Clone(field.Children)}
	for i := range e.Children {
		note := &e.Children[i]
		if t := jdkrule.ClassOf(l.meta, note); t != nil && (t.Name == "jdk.jfr.Timestamp" || t.Name == "jdk.jfr.Timespan") {
			note.Attrs = slices.Clone(note.Attrs)
			set(note, "value", "TICKS")
		}
	}
	return e
}

func (l *layout) startField() wire.Element {
	e := wire.Element{Name: "field", Attrs: []wire.Attr{{Key: "name", Value: "startTime"}, {Key: "class", Value: strconv.FormatUint(l.long.id, 10)}}}
	if t := l.timestamp; t != nil {
		e.Children = []wire.Element{{Name: "annotation", Attrs: []wire.Attr{
			{Key: "class", Value: strconv.FormatUint(t.id, 10)}, {Key: "value", Value: "TICKS"},
		}}}
	}
	return e
}

// notes returns the annotations of owner and, if asked, its settings, less those that the JDK or JMC would fail on.
func (l *layout) notes(owner *wire.Element, settings bool) []wire.Element {
	var notes []wire.Element
	for i := range owner.Children {
		source := &owner.Children[i]
		t := jdkrule.ClassOf(l.meta, source)
		e := wire.Element{Name: source.Name}
		switch {
		case t == nil:
			continue
		case source.Name == "setting" && settings:
			e.Children = l.notes(source, false)
		case source.Name != "annotation" || jdkrule.MissingMember(t, source) != "" || jmcrule.LacksValue(t, source, owner):
			continue
		}
		e.Attrs = slices.Clone(source.Attrs)
		setID(&e, "class", l.types[t.Index].id)
		notes = append(notes, e)
	}
	return notes
}

func set(e *wire.Element, key, value string) {
	found := false
	for i := range e.Attrs {
		if e.Attrs[i].Key == key {
			e.Attrs[i].Value = value
			found = true
		}
	}
	if !found {
		e.Attrs = append(e.Attrs, wire.Attr{Key: key, Value: value})
	}
}

func setID(e *wire.Element, key string, id uint64) { set(e, key, strconv.FormatUint(id, 10)) }

func unset(e *wire.Element, key string) {
	e.Attrs = slices.DeleteFunc(e.Attrs, func(a wire.Attr) bool { return a.Key == key })
}

// setFlag never writes "false", since the JDK tests only whether a flag is present.
func setFlag(e *wire.Element, key string, on bool) {
	if on {
		set(e, key, "true")
	} else {
		unset(e, key)
	}
}
