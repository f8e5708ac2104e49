package wire

import (
	"strconv"
	"strings"
)

// ParseMetadata compiles a whole metadata record. It returns nil if that is damaged or too large.
func ParseMetadata(record []byte) *Metadata {
	const leadingVarints = 5 // size, type, start, duration and ID
	root, ok := parseTree(record[min(SkipVarints(record, 0, leadingVarints), len(record)):])
	if !ok {
		return nil
	}
	return compile(root)
}

// compile returns the metadata that root describes, or nil if it makes no sense.
func compile(root node) *Metadata {
	classes, ok := root.child("metadata")
	if !ok {
		return nil
	}
	types := make([]Type, classes.count("class"))
	m := &Metadata{tree: root, ZoneOffset: zoneOffset(root), Types: make([]*Type, 0, len(types))}
	for class := range classes.children("class") {
		if !m.declare(&types[len(m.Types)], class) {
			return nil
		}
	}
	m.indexTypes()
	var fields []Field
	var steps []step
	for class := range classes.children("class") {
		m.compileFields(&types[0], class, &fields)
		types = types[1:]
	}
	for _, t := range m.Types {
		t.compileSteps(&steps)
		if t.ID < shapedIDs && m.Event(t.ID) == t {
			m.shapes[t.ID] = shapeOf(t)
		}
	}
	return m
}

func (m *Metadata) declare(t *Type, class node) (ok bool) {
	t.ID, ok = parseID(class.attr("id"))
	t.Name, _ = class.attr("name")
	super, _ := class.attr("superType")
	t.Index, t.Event = len(m.Types), super == "jdk.jfr.Event"
	t.Modern, t.Kind, t.Self.Type = modernName(t.Name), Struct, t
	if kind, ok := primitives[t.Name]; ok && !t.Event {
		t.Kind = kind
	}
	if t.Kind == String {
		m.String = t
	}
	m.Types = append(m.Types, t)
	return ok && t.Name != ""
}

func (m *Metadata) indexTypes() {
	const smallIDs = 1 << 14
	var n uint64
	for _, t := range m.Types {
		if t.ID < smallIDs {
			n = max(n, t.ID+1)
		}
	}
	m.small, m.large, m.events = make([]*Type, n), make(map[uint64]*Type), make([]*Type, n)
	for _, t := range m.Types {
		if t.ID < n {
			m.small[t.ID] = t
			m.events[t.ID] = m.rareEvent(t.ID)
		} else {
			m.large[t.ID] = t
		}
	}
}

// UndeclaredName is the name of the type that stands in for one which the metadata lacks.
const UndeclaredName = "(undeclared)"

var undecodable = &Type{Index: -1, Name: UndeclaredName}

func (m *Metadata) compileFields(t *Type, class node, slab *[]Field) {
	if t.Kind != Struct {
		return
	}
	t.Fields = carve(slab, class.count("field"))[:0]
	for e := range class.children("field") {
		f := Field{Type: m.typeOf(e.attr("class")), Pooled: e.flag("constantPool"), Owner: t, Index: len(t.Fields)}
		f.Name, _ = e.attr("name")
		switch dimension, _ := e.attr("dimension"); dimension {
		case "", "0":
		case "1":
			f.Array = true
		default:
			f.Type, f.Pooled = undecodable, false
		}
		if f.Type.Kind.IsInteger() {
			for annotation := range e.children("") {
				f.annotate(m, annotation)
			}
		}
		f.link(slab)
		t.Fields = append(t.Fields, f)
	}
	t.Simple = class.flag("simpleType") && len(t.Fields) == 1 && !t.Event
	if t.Event {
		t.Start, t.Duration = t.timeField("startTime", Timestamp), t.timeField("duration", Timespan)
	}
}

// typeOf returns the type that a class attribute refers to.
func (m *Metadata) typeOf(class string, present bool) *Type {
	if id, ok := parseID(class, present); ok && m.Type(id) != nil {
		return m.Type(id)
	}
	return undecodable
}

func (f *Field) annotate(m *Metadata, annotation node) {
	value, hasValue := annotation.attr("value")
	if hasValue && len(value) > 1 && value[1] >= 'a' {
		return // most are labels, and units are in capitals
	}
	switch name := m.typeOf(annotation.attr("class")).Name; name {
	case "jdk.jfr.Unsigned":
		f.Unsigned = true
	case "jdk.jfr.Timestamp", "jdk.jfr.Timespan":
		if unit, known := units[strings.TrimSuffix(value, "_SINCE_EPOCH")]; known {
			f.Time, f.Unit = Timespan, unit
			if name == "jdk.jfr.Timestamp" {
				f.Time = Timestamp
			}
		}
	}
}

func (f *Field) link(slab *[]Field) {
	if !f.Array && !f.Pooled {
		return
	}
	inner := &carve(slab, 1)[0]
	*inner = *f
	inner.Array, inner.Pooled = false, f.Array && f.Pooled
	inner.link(slab)
	f.Inner = inner
}

// timeField finds an event's start or duration. Like the JDK, it takes a bare long for ticks.
func (t *Type) timeField(name string, kind TimeKind) *Field {
	f := t.Field(name)
	if f == nil || f.Inner != nil || f.Type.Kind != Long || f.Time != kind && f.Time != NotTime {
		return nil
	}
	return f
}

func modernName(name string) string {
	if rest, ok := strings.CutPrefix(name, "com.oracle.jfr.types."); ok {
		return "jdk.types." + rest
	}
	if rest, ok := strings.CutPrefix(name, "com.oracle.jdk."); ok {
		return "jdk." + rest
	}
	return name
}

// IsZone reports whether a time zone can lie that many seconds east of UTC. The JDK fails on any other.
func IsZone(offset int) bool {
	const widest = 18 * 60 * 60
	return -widest <= offset && offset <= widest
}

func zoneOffset(root node) int {
	region, ok := root.child("region")
	if !ok {
		return 0
	}
	seconds := 0
	for _, key := range []string{"gmtOffset", "dst"} {
		text, _ := region.attr(key)
		if millis, err := strconv.ParseInt(text, 10, 32); err == nil {
			seconds += int(millis / 1000)
		}
	}
	if !IsZone(seconds) {
		return 0
	}
	return seconds
}

// carve takes n items from a slab: a JVM's metadata has thousands of tiny lists.
func carve[T any](slab *[]T, n int) []T {
	if n == 0 {
		return nil
	}
	if n > len(*slab) {
		*slab = make([]T, max(n, 64))
	}
	items := (*slab)[:n:n]
	*slab = (*slab)[n:]
	return items
}
