package jfrwriter

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/jfrkit/jfrkit/internal/format/structtag"
	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/schema"
)

var (
	timeType       = reflect.TypeFor[time.Time]()
	durationType   = reflect.TypeFor[time.Duration]()
	threadType     = reflect.TypeFor[*schema.Thread]()
	stackTraceType = reflect.TypeFor[*schema.StackTrace]()
)

// An eventPlan says how to encode one Go type as an event.
type eventPlan struct {
	name string
	id   uint64
	// The times lead the record wherever the struct has them, if it has.
	start, duration *structtag.Field
	timed           bool // the record has a duration
	ops             []op // the other fields
}

// A layout says how to encode a struct within an event.
type layout struct {
	name string
	ops  []op
}

type layoutKey struct {
	goType reflect.Type
	inPool bool
}

// A compiler turns one event's Go type into a plan and the classes that
// describe it. It touches no Writer, so a refusal leaves nothing behind.
type compiler struct {
	allowNonPortable bool
	layouts          map[layoutKey]*layout
	types            typeSet
	conflict         error // the first between two declarations
}

func newCompiler(allowNonPortable bool) *compiler {
	return &compiler{allowNonPortable: allowNonPortable, layouts: make(map[layoutKey]*layout)}
}

// baseClasses returns the types that every chunk declares, used or not, because jfr-parser requires them.
var baseClasses = sync.OnceValue(func() []wire.Element {
	c := newCompiler(true)
	for _, name := range []string{"boolean", "byte", "char", "short", "int", "long", "float", "double", stringType} {
		c.declare(classElement(name))
	}
	_, threadErr := c.structure(reflect.TypeFor[jdkThread](), "", true)
	_, stackErr := c.structure(reflect.TypeFor[jdkStackTrace](), "", true)
	if err := errors.Join(threadErr, stackErr, c.declareStringPool("jdk.types.ThreadState"), c.conflict); err != nil {
		panic(err) // the declarations in standard.go are wrong
	}
	return c.types.classes
})

func (c *compiler) declare(class wire.Element) {
	if err := c.types.check(&class); err != nil {
		c.conflict = cmp.Or(c.conflict, err)
		return
	}
	c.types.add(class)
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

// event compiles t. The class that it returns has no ID yet.
func (c *compiler) event(t reflect.Type) (*eventPlan, wire.Element, error) {
	var class wire.Element
	s, err := structtag.Parse(t)
	if err != nil {
		return nil, class, err
	}
	if s.Name == "" {
		return nil, class, errors.New("the event has no name; add a field such as: _ struct{} `jfr:\"example.Request\"`")
	}
	if err := checkTypeName(s.Name); err != nil {
		return nil, class, err
	}
	class = element("class", "name", s.Name, "superType", "jdk.jfr.Event")
	plan := &eventPlan{name: s.Name}
	for _, f := range eventFields(s.Fields) {
		if err := c.eventField(plan, &class, &f); err != nil {
			return nil, class, fmt.Errorf("field %s: %w", f.GoName, err)
		}
	}
	if err := cmp.Or(c.addSettings(&class, s.Tag.Get("settings")), c.annotateType(&class, s)); err != nil {
		return nil, class, err
	}
	return plan, class, c.conflict
}

// eventFields adds the implicit fields and moves the times to the front, where the JDK reads them by position.
func eventFields(declared []structtag.Field) []structtag.Field {
	has := func(name string) bool {
		return slices.ContainsFunc(declared, func(f structtag.Field) bool { return f.Name == name })
	}
	var fields []structtag.Field
	for _, f := range implicitFields {
		if !has("startTime") && !has(f.Name) {
			fields = append(fields, f)
		}
	}
	fields = append(fields, declared...)
	rank := map[string]int{"startTime": -2, "duration": -1}
	slices.SortStableFunc(fields, func(a, b structtag.Field) int { return rank[a.Name] - rank[b.Name] })
	return fields
}

func (c *compiler) eventField(plan *eventPlan, class *wire.Element, f *structtag.Field) error {
	if want, ok := reservedFields[f.Name]; ok {
		if f.Type != want {
			return fmt.Errorf("the JDK gives the name %s a meaning, so its type must be %v", f.Name, want)
		}
		if len(f.Units) > 0 && f.Units[0] != "ticks" {
			return fmt.Errorf("the JDK reads %s in one way only, so it takes no unit", f.Name)
		}
	}
	o, err := c.field(class, f, slices.Contains(jfrParserEvents, plan.name))
	if err != nil {
		return err
	}
	declared := f
	if f.GoName == "" {
		declared = nil
	}
	switch f.Name {
	case "startTime":
		plan.start = declared
		return nil
	case "duration":
		plan.duration, plan.timed = declared, true
		return nil
	case "eventThread":
		if o.code = opEventThread; declared == nil {
			o.code = opOwnThread
		}
	}
	plan.ops = append(plan.ops, o)
	return nil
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
	l := &layout{name: s.Name}
	switch {
	case l.name != "":
	case t.Name() != "":
		l.name = t.String()
	default:
		l.name = fallbackName
	}
	if err := checkTypeName(l.name); err != nil {
		return nil, fmt.Errorf("%w; set it in the jfr tag of a blank field", err)
	}
	c.layouts[layoutKey{t, inPool}] = l

	class := classElement(l.name)
	for i := range s.Fields {
		f := &s.Fields[i]
		o, err := c.field(&class, f, inPool)
		if err != nil {
			return nil, fmt.Errorf("field %s: %w", f.GoName, err)
		}
		l.ops = append(l.ops, o)
	}
	if err := c.annotateType(&class, s); err != nil {
		return nil, err
	}
	c.declare(class)
	return l, nil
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

// declareStringPool declares a simple type: a wrapper that readers show as its one string.
func (c *compiler) declareStringPool(name string) error {
	if err := checkTypeName(name); err != nil {
		return err
	}
	class := classElement(name, "simpleType", "true")
	known, ok := stringPools[name]
	field := fieldElement(cmp.Or(known.field, "value"), valueType{name: stringType})
	if ok {
		c.annotate(&field, note{labelAnnotation, known.fieldLabel})
	}
	class.Children = append(class.Children, field)
	if ok {
		c.annotate(&class, note{labelAnnotation, known.label})
	}
	c.declare(class)
	return nil
}
