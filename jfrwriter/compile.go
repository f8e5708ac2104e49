package jfrwriter

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/jfrkit/jfrkit/internal/format/declare"
	"github.com/jfrkit/jfrkit/internal/format/structtag"
	"github.com/jfrkit/jfrkit/schema"
)

var (
	timeType       = reflect.TypeFor[time.Time]()
	durationType   = reflect.TypeFor[time.Duration]()
	threadType     = reflect.TypeFor[*schema.Thread]()
	stackTraceType = reflect.TypeFor[*schema.StackTrace]()
)

// A layout says how to encode a struct, with an op for each field.
type layout struct {
	described *schema.Type
	ops       []op
}

type layoutKey struct {
	goType reflect.Type
	inPool bool
}

// An eventLayout is the layout of an event. Its times have no ops: they lead the record wherever the struct has them.
type eventLayout struct {
	layout
	eventTimes
}

type eventTimes struct {
	start, duration *structtag.Field // nil if the struct lacks it
	timed           bool             // the record has a duration
}

// A compiler turns one event's Go type into layouts and the types that
// describe them. It touches no Writer, so a refusal leaves nothing behind.
type compiler struct {
	allowNonPortable bool
	layouts          map[layoutKey]*layout
	types            []*schema.Type
	byName           map[string]*schema.Type
}

func newCompiler(allowNonPortable bool) *compiler {
	return &compiler{allowNonPortable: allowNonPortable, layouts: make(map[layoutKey]*layout), byName: make(map[string]*schema.Type)}
}

// checkNames refuses types that would give one name two meanings.
func (c *compiler) checkNames() error {
	for _, t := range c.types {
		if err := checkUnique(c.byName, t); err != nil {
			return err
		}
		c.byName[t.Name] = t
	}
	return nil
}

// checkUnique refuses t if its name belongs to a different type. Of the
// standard types, those that are structs give way to a struct of any shape.
func checkUnique(byName map[string]*schema.Type, t *schema.Type) error {
	old := byName[t.Name]
	if standard := standardTypes().byName[t.Name]; old == nil && standard != nil && (!isStruct(standard) || !isStruct(t)) {
		old = standard
	}
	if old != nil && !reflect.DeepEqual(outline(old), outline(t)) {
		return fmt.Errorf("the name %s already belongs to a different type", t.Name)
	}
	return nil
}

func isStruct(t *schema.Type) bool { return len(t.Fields) > 0 && !t.Simple && t.Super == "" }

// outline returns t with only the names of its fields' types.
func outline(t *schema.Type) schema.Type {
	o := *t
	o.Fields = slices.Clone(t.Fields)
	for i := range o.Fields {
		o.Fields[i].Type = &schema.Type{Name: o.Fields[i].Type.Name}
	}
	return o
}

// reshapesStandardType reports whether the event has a struct of its own for a type such as java.lang.Class.
func (c *compiler) reshapesStandardType() bool {
	return slices.ContainsFunc(c.types, func(t *schema.Type) bool { return isStruct(t) && standardTypes().byName[t.Name] != nil })
}

// plan links the event. Its flat threads, classes and stacks take the shapes that it declares, or else those in force.
func (c *compiler) plan(event *eventLayout, inForce *typeSet) (*plan, error) {
	types, err := link([]*schema.Type{event.described}, func(name string) *schema.Type {
		return cmp.Or(c.byName[name], inForce.named(name))
	})
	if err != nil {
		return nil, err
	}
	fields := types.Compiled(event.described).Fields
	return &plan{
		ops:         make(binder).bind(event.ops, fields[len(fields)-len(event.ops):]),
		declaration: &declaration{Set: types, events: []wantedEvent{{class: types.Class(event.described)}}, tagged: true},
	}, nil
}

// nonPortable returns the error for a shape that is valid but breaks some reader.
func nonPortable(reason string) error {
	return fmt.Errorf("%s (Options.AllowNonPortable permits it)", reason)
}

func (c *compiler) refuse(reason string) error {
	if c.allowNonPortable {
		return nil
	}
	return nonPortable(reason)
}

// implicitFields are what an event without a start time gets, as in Java.
var implicitFields = []structtag.Field{
	{Name: "startTime", Type: timeType, Tag: `label:"Start Time"`},
	{Name: "duration", Type: durationType, Tag: `label:"Duration"`},
	{Name: "eventThread", Type: threadType, Tag: `label:"Event Thread"`},
}

// reservedFields are the fields to which the JDK gives a meaning, with the Go type that each must have.
var reservedFields = map[string]reflect.Type{
	"startTime":   timeType,
	"duration":    durationType,
	"eventThread": threadType,
	"stackTrace":  stackTraceType,
}

// jfrParserEvents are the events that jfr-parser decodes, with the limits that it has for pools. It skips all others.
var jfrParserEvents = []string{
	"jdk.ActiveSetting", "jdk.ExecutionSample", "jdk.JavaMonitorEnter", "jdk.ObjectAllocationInNewTLAB",
	"jdk.ObjectAllocationOutsideTLAB", "jdk.ObjectAllocationSample", "jdk.ThreadPark",
	"profiler.Free", "profiler.LiveObject", "profiler.Malloc", "profiler.WallClockSample",
}

// event compiles t.
func (c *compiler) event(t reflect.Type) (*eventLayout, error) {
	s, err := structtag.Parse(t)
	if err != nil {
		return nil, err
	}
	if s.Name == "" {
		return nil, errors.New("the event has no name; add a field such as: _ struct{} `jfr:\"example.Request\"`")
	}
	if err := declare.CheckName(s.Name); err != nil {
		return nil, err
	}
	event := &eventLayout{layout: layout{described: &schema.Type{Name: s.Name, Super: declare.EventSuper}}}
	for _, f := range eventFields(s.Fields, implicitFields, func(f structtag.Field) string { return f.Name }) {
		if err := c.eventField(event, &f); err != nil {
			return nil, fmt.Errorf("field %s: %w", f.GoName, err)
		}
	}
	if err := cmp.Or(addSettings(event.described, s.Tag.Get("settings")), annotateType(event.described, s)); err != nil {
		return nil, err
	}
	c.types = append(c.types, event.described)
	return event, c.checkNames()
}

// eventFields adds the implicit fields and moves the times to the front, where the JDK reads them by position.
func eventFields[F any](declared, implicit []F, nameOf func(F) string) []F {
	has := func(name string) bool {
		return slices.ContainsFunc(declared, func(f F) bool { return nameOf(f) == name })
	}
	var fields []F
	for _, f := range implicit {
		if !has("startTime") && !has(nameOf(f)) {
			fields = append(fields, f)
		}
	}
	fields = append(fields, declared...)
	rank := map[string]int{"startTime": -2, "duration": -1}
	slices.SortStableFunc(fields, func(a, b F) int { return rank[nameOf(a)] - rank[nameOf(b)] })
	return fields
}

func (c *compiler) eventField(event *eventLayout, f *structtag.Field) error {
	if want, ok := reservedFields[f.Name]; ok {
		if f.Type != want && !standsFor(f.Type, want) {
			return fmt.Errorf("the JDK gives the name %s a meaning, so its type must be %v", f.Name, want)
		}
		if len(f.Units) > 0 && f.Units[0] != "ticks" {
			return fmt.Errorf("the JDK reads %s in one way only, so it takes no unit", f.Name)
		}
	}
	o, err := c.field(event.described, f, slices.Contains(jfrParserEvents, event.described.Name))
	if err != nil {
		return err
	}
	declared := f
	if f.GoName == "" {
		declared = nil
	}
	switch {
	case f.Name == "startTime":
		event.start = declared
		return nil
	case f.Name == "duration":
		event.duration, event.timed = declared, true
		return nil
	case f.Name == "eventThread" && declared == nil:
		o.code = opOwnThread
	case f.Name == "eventThread":
		o.code = opEventThread
	}
	event.ops = append(event.ops, o)
	return nil
}

// standsFor reports whether t points to a struct that is tagged as the type which the pointer flat is a flat form of.
func standsFor(t, flat reflect.Type) bool {
	if t.Kind() != reflect.Pointer || flat.Kind() != reflect.Pointer {
		return false
	}
	s, err := structtag.Parse(t.Elem())
	return err == nil && s.Name == flatTypes[flat.Elem()].name
}

// structure compiles a struct within an event. An unnamed struct is called fallbackName.
func (c *compiler) structure(t reflect.Type, fallbackName string, inPool bool) (*layout, error) {
	if l := c.layouts[layoutKey{t, inPool}]; l != nil {
		return l, nil
	}
	s, err := structtag.Parse(t)
	if err != nil {
		return nil, err
	}
	if len(s.Fields) == 0 {
		return nil, fmt.Errorf("%v has no exported fields, and readers refuse an empty type", t)
	}
	l := &layout{described: &schema.Type{Name: s.Name}}
	switch {
	case s.Name != "":
	case t.Name() != "":
		l.described.Name = t.String()
	default:
		l.described.Name = fallbackName
	}
	if err := declare.CheckName(l.described.Name); err != nil {
		return nil, fmt.Errorf("%w; set it in the jfr tag of a blank field", err)
	}
	c.layouts[layoutKey{t, inPool}] = l

	for i := range s.Fields {
		f := &s.Fields[i]
		o, err := c.field(l.described, f, inPool)
		if err != nil {
			return nil, fmt.Errorf("field %s: %w", f.GoName, err)
		}
		l.ops = append(l.ops, o)
	}
	c.types = append(c.types, l.described)
	return l, annotateType(l.described, s)
}

// stringPools gives the JDK's labels and field name for its pools of strings.
var stringPools = map[string]struct{ label, field, fieldLabel string }{
	"jdk.types.Symbol":      {"Symbol", "string", "String"},
	"jdk.types.FrameType":   {"Frame type", "description", "Description"},
	"jdk.types.ThreadState": {"Java Thread State", "name", "Name"},
	"jdk.types.GCName":      {"GC Name", "name", "Name"},
	"jdk.types.GCCause":     {"GC Cause", "cause", "Cause"},
	"jdk.types.GCWhen":      {"GC When", "when", "When"},
	"jdk.types.G1YCType":    {"G1 YC Type", "type", "Type"},
}

// stringPool declares a simple type: a wrapper that readers show as its one string.
func (c *compiler) stringPool(name string) (*schema.Type, error) {
	known, ok := stringPools[name]
	t := &schema.Type{Name: name, Simple: true, Fields: []schema.Field{{Name: cmp.Or(known.field, "value"), Type: &schema.Type{Name: declare.StringName}}}}
	if ok {
		t.Annotations = schema.Annotations{declare.Note(declare.Label, known.label)}
		t.Fields[0].Annotations = schema.Annotations{declare.Note(declare.Label, known.fieldLabel)}
	}
	c.types = append(c.types, t)
	return t, declare.CheckName(name)
}
