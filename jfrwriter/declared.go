package jfrwriter

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/jfrkit/jfrkit/internal/format/declare"
	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/value"
	"github.com/jfrkit/jfrkit/schema"
)

// Fields gives the values of an event, or of a struct within one, by the names of their fields.
// A name that the type lacks is an error, and so is a value that does not fit its field:
//
//	Field                     takes
//	any                       nil, for zero or null; a jfrreader.Value, which is copied, or zero if missing
//	boolean                   a bool
//	byte, short, int, long    an integer in range; an unsigned field also takes a signed one of its width
//	char                      an integer, or a string of one UTF-16 unit
//	float, double             a float or an integer
//	string                    a string; a []uint16 of Java's characters
//	timestamp, timespan       a time.Time or a time.Duration; an integer in the field's unit, where ticks are nanoseconds
//	array                     a slice or an array
//	struct                    Fields, or a map[string]any
//	thread, class, stack      also a schema.Thread, Class or StackTrace, or a pointer to one
//	stack frame, method       also a schema.Frame, or a pointer to one
//
// Pooled fields and simple wrapper types take what they stand for. A field that is left out is
// zero, or null if it is a string or pooled. A timestamp that is left out is "not available".
type Fields map[string]any

// DeclareOptions give what a [schema.Type] does not hold. A nil *DeclareOptions means none.
type DeclareOptions struct {
	// ID is the number that the event type should have in the file, by which jdk.ActiveSetting
	// refers to it. With 0 or 1, which are not for events, the writer chooses.
	ID int64

	// AnnotationTypes declares the annotations that the type uses. Other types are ignored, so it can
	// be all the Types of a jfrreader.Chunk. An annotation that it lacks gets strings for members.
	AnnotationTypes []*schema.Type
}

// A DeclaredType commits events by the names of their fields, to the [Writer] that declared it.
// It is safe for concurrent use.
type DeclaredType struct {
	w        *Writer
	r        *registration
	compiled *wire.Type
}

// Declare declares an event type that is known only at run time: one that a reader gives, one
// of the JDK's from package schema/jdk, or one built by hand. It may be called at any time.
// As with a struct, the times move to the front, and a type without a startTime gets
// startTime, duration and eventThread. Neither t nor what it refers to may change afterwards.
//
// Shapes that [Register] refuses as not portable are written as they are.
// The package documentation says what happens if a name is already taken.
func (w *Writer) Declare(t *schema.Type, o *DeclareOptions) (*DeclaredType, error) {
	if err := w.failure(); err != nil {
		return nil, err
	}
	if t == nil {
		return nil, errors.New("jfrwriter: declare: the type is nil")
	}
	d, err := w.declare(t, cmp.Or(o, &DeclareOptions{}))
	if err != nil {
		return nil, fmt.Errorf("jfrwriter: declare %s: %w", t.Name, err)
	}
	return d, nil
}

func (w *Writer) declare(t *schema.Type, o *DeclareOptions) (*DeclaredType, error) {
	switch {
	case !t.IsEvent():
		return nil, fmt.Errorf("it is not an event type: its Super must be %q", declare.EventSuper)
	case o.ID < 0:
		return nil, fmt.Errorf("the ID %d is negative", o.ID)
	}
	w.typesMu.Lock()
	defer w.typesMu.Unlock()
	for _, r := range w.registered {
		if p := r.plan.Load(); r.described == t && p.events[0].id == uint64(o.ID) {
			return &DeclaredType{w, r, p.Compiled(p.events[0].class.Type)}, nil
		}
	}

	event := *t
	event.Fields = eventFields(t.Fields, implicitDeclaredFields(), func(f schema.Field) string { return f.Name })
	types, err := link([]*schema.Type{&event}, func(name string) *schema.Type {
		if i := slices.IndexFunc(o.AnnotationTypes, func(t *schema.Type) bool { return t != nil && t.Name == name }); i >= 0 {
			return o.AnnotationTypes[i]
		}
		return w.types.named(name)
	})
	if err == nil {
		err = types.Check()
	}
	if err != nil {
		return nil, err
	}
	d := &declaration{Set: types, events: []wantedEvent{{types.Class(&event), uint64(o.ID)}}}
	r := &registration{name: t.Name, described: t, prepare: func(*typeSet) (*plan, error) { return &plan{declaration: d}, nil }}
	return &DeclaredType{w, r, types.Compiled(&event)}, w.register(r, true)
}

// implicitDeclaredFields returns implicitFields as the fields of a type.
var implicitDeclaredFields = sync.OnceValue(func() []schema.Field {
	var t schema.Type
	for _, f := range implicitFields {
		if _, err := newCompiler(false).field(&t, &f, false); err != nil {
			panic(err) // implicitFields is wrong
		}
	}
	return t.Fields
})

// ID returns the number by which a jdk.ActiveSetting event refers to this type, as [EventType.ID] does.
func (t *DeclaredType) ID() int64 { return t.w.idOf(t.r) }

// Commit records an event. As with [EventType.Commit], one without a startTime ends now, and one
// without an eventThread gets th. It copies the values, so the caller may reuse them.
func (t *DeclaredType) Commit(th *Thread, values Fields) error {
	return t.w.commitWith(th, t.r, t.r.name, func(e *encoder, p *plan) (period, error) {
		start, body := e.beginRecord(p.ids[0])
		e.fields(t.compiled, values, func(f *wire.Field) { t.absent(e, f, values) })
		covered := e.periodAt(t.compiled, body)
		return covered, e.endRecord(start)
	})
}

// absent encodes a field of the event for which there is no value.
func (t *DeclaredType) absent(e *encoder, f *wire.Field, values Fields) {
	switch {
	case f == t.compiled.Start:
		duration, _ := values["duration"].(time.Duration)
		e.varint(uint64(t.w.clock.startToEndNow(int64(duration))))
	case f.Name == "eventThread" && f.Pooled && !f.Array && f.Type.Name == value.ThreadType:
		e.ownThread(f)
	default:
		e.zero(f)
	}
}
