package jfrreader

import (
	"reflect"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/schema"
)

// schema.Thread and schema.Frame are flatter than what is recorded.
// They are decoded by way of these structs, which have the recorded shape.

var (
	threadType = reflect.TypeFor[schema.Thread]()
	frameType  = reflect.TypeFor[schema.Frame]()
)

// standardNames are the only recorded types that package schema's constants take.
var standardNames = map[reflect.Type]string{
	threadType:                           "java.lang.Thread",
	frameType:                            "jdk.types.StackFrame",
	reflect.TypeFor[schema.Class]():      "java.lang.Class",
	reflect.TypeFor[schema.StackTrace](): "jdk.types.StackTrace",
}

type recordedThread struct {
	OSName       string
	OSThreadID   int64
	JavaName     string
	JavaThreadID int64
	Group        *struct{ Name string }
	Virtual      bool
}

func (r *recordedThread) flatten(t *schema.Thread) {
	*t = schema.Thread{OSName: r.OSName, OSThreadID: r.OSThreadID, JavaName: r.JavaName, JavaThreadID: r.JavaThreadID, Virtual: r.Virtual}
	if r.Group != nil {
		t.Group = r.Group.Name
	}
}

type recordedFrame struct {
	Method *struct {
		Type             schema.Class
		Name, Descriptor string
	}
	LineNumber, BytecodeIndex int32
	Type                      *struct{ Description string }
}

func (r *recordedFrame) flatten(f *schema.Frame) {
	f.Line, f.BytecodeIndex = r.LineNumber, r.BytecodeIndex
	if m := r.Method; m != nil {
		f.Class, f.Method, f.Descriptor = m.Type.Name, m.Name, m.Descriptor
	}
	if r.Type != nil {
		f.Type = r.Type.Description
	}
}

func (d *decoder) compileFlattened(f *wire.Field, to target) (o op, ok bool, err error) {
	switch to.Type {
	case threadType:
		o, err = flattenOp(d, f, to, (*recordedThread).flatten)
	case frameType:
		o, err = flattenOp(d, f, to, (*recordedFrame).flatten)
	default:
		return nil, false, nil
	}
	return o, true, err
}

func flattenOp[Recorded, Flat any](d *decoder, f *wire.Field, to target, flatten func(*Recorded, *Flat)) (op, error) {
	content, err := d.compileStruct(f.Type, to.inner(reflect.TypeFor[Recorded]()))
	recorded := new(Recorded) // neither shape contains itself, so one is enough
	return func(dst address, p int) int {
		var zero Recorded
		*recorded = zero
		p = content(addressOf(recorded), p)
		flatten(recorded, at[Flat](dst))
		return p
	}, err
}
