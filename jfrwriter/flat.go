package jfrwriter

import (
	"fmt"
	"hash/maphash"
	"slices"
	"strings"

	"github.com/jfrkit/jfrkit/internal/format/encode"
	"github.com/jfrkit/jfrkit/internal/format/jdkrule"
	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/schema"
)

// This file encodes the flat threads, classes and stacks of package schema in whatever shape the recording
// gives those types. A field that the shape lacks is left out, and one that the flat form lacks is zero.

// recall appends the key for the value at a, if that is nil or the same as when
// it was last seen there. Comparing is several times as fast as encoding.
func recall[T any](e *encoder, t *wire.Type, a address, unchanged func(before *T) bool) bool {
	if a.isNil() {
		e.reference(nil)
		return true
	}
	c := e.table.byAddress.find(a.hash(), func(c *constant) bool {
		before, ok := c.source.(*T)
		return ok && c.typeID == t.ID && unchanged(before)
	})
	if c != nil {
		e.reference(c)
	}
	return c != nil
}

// remember ends the constant that was begun at m for the value at a, of which source returns a copy.
func (e *encoder) remember(m mark, a address, source func() any) {
	if c := e.endConstant(m, source); c != nil && c.source != nil {
		e.table.byAddress.add(a.hash(), c)
	}
}

// threadAt appends the key of the schema.Thread at a, as a constant of type t.
func (e *encoder) threadAt(t *wire.Type, a address) {
	if !recall(e, t, a, func(before *schema.Thread) bool { return holds(a, before) }) {
		thread := load[schema.Thread](a)
		m := e.beginConstant(t)
		e.threadFields(t, &thread)
		e.remember(m, a, func() any { return new(thread) })
	}
}

func (e *encoder) classAt(t *wire.Type, a address) {
	if !recall(e, t, a, func(before *schema.Class) bool { return holds(a, before) }) {
		name := load[schema.Class](a).Name
		m := e.beginConstant(t)
		e.classFields(t, name)
		e.remember(m, a, func() any { return &schema.Class{Name: name} })
	}
}

func (e *encoder) stackTraceAt(t *wire.Type, a address) {
	if recall(e, t, a, func(before *schema.StackTrace) bool {
		s := load[schema.StackTrace](a)
		return s.Truncated == before.Truncated && equal(s.Frames, before.Frames)
	}) {
		return
	}
	s := load[schema.StackTrace](a)
	m := e.beginConstant(t)
	e.stackTraceFields(t, &s)
	e.remember(m, a, func() any {
		return &schema.StackTrace{Frames: slices.Clone(s.Frames), Truncated: s.Truncated}
	})
}

func (e *encoder) threadFields(t *wire.Type, thread *schema.Thread) {
	for i := range t.Fields {
		switch f := &t.Fields[i]; {
		case f.Name == "osName" && thread.OSName != "":
			e.flatText(f, thread.OSName)
		case f.Name == "osThreadId":
			e.flatNumber(f, thread.OSThreadID)
		case f.Name == "javaName" && (thread.JavaName != "" || thread.JavaThreadID != 0 || thread.Virtual):
			e.flatText(f, thread.JavaName)
		case f.Name == "javaThreadId":
			e.flatNumber(f, thread.JavaThreadID)
		case f.Name == "group" && thread.Group != "":
			e.flatStruct(f, func(t *wire.Type) { e.namedFields(t, thread.Group) })
		case f.Name == "virtual" && thread.Virtual:
			e.flatNumber(f, 1)
		default:
			e.zero(f)
		}
	}
}

// namedFields encodes a thread group or a package, of which only the name is known.
func (e *encoder) namedFields(t *wire.Type, name string) {
	for i := range t.Fields {
		switch f := &t.Fields[i]; f.Name {
		case "name":
			e.flatText(f, name)
		case "exported":
			e.flatNumber(f, 1)
		default:
			e.zero(f)
		}
	}
}

func (e *encoder) classFields(t *wire.Type, name string) {
	isArray := strings.HasPrefix(name, "[")
	if !e.allowNonPortable && !jdkrule.IsClassName(name) {
		e.fail(nonPortable(fmt.Sprintf("the class name %q is not a JVM array type such as \"[B\", so the JDK garbles it", name)))
	}
	slash := strings.LastIndexByte(name, '/')
	for i := range t.Fields {
		switch f := &t.Fields[i]; {
		case f.Name == "name":
			e.flatText(f, name)
		case f.Name == "package" && slash >= 0 && !isArray:
			e.flatStruct(f, func(t *wire.Type) { e.namedFields(t, name[:slash]) })
		default:
			e.zero(f)
		}
	}
}

func (e *encoder) stackTraceFields(t *wire.Type, s *schema.StackTrace) {
	for i := range t.Fields {
		switch f := &t.Fields[i]; {
		case f.Name == "truncated" && s.Truncated:
			e.flatNumber(f, 1)
		case f.Name == "frames" && f.Array:
			e.varint(uint64(len(s.Frames)))
			for i := range s.Frames {
				e.flatStruct(f.Inner, func(t *wire.Type) { e.frameFields(t, &s.Frames[i]) })
			}
		default:
			e.zero(f)
		}
	}
}

func (e *encoder) frameFields(t *wire.Type, frame *schema.Frame) {
	for i := range t.Fields {
		switch f := &t.Fields[i]; f.Name {
		case "method":
			e.method(f, frame)
		case "lineNumber":
			e.flatNumber(f, int64(frame.Line))
		case "bytecodeIndex":
			e.flatNumber(f, int64(frame.BytecodeIndex))
		case "type":
			e.flatText(f, frame.Type)
		default:
			e.zero(f)
		}
	}
}

type methodName struct {
	typeID                    uint64
	class, method, descriptor string
}

type namedMethod struct {
	methodName
	*constant
}

func (e *encoder) method(f *wire.Field, frame *schema.Frame) {
	name := methodName{f.Type.ID, frame.Class, frame.Method, frame.Descriptor}
	hash := maphash.Comparable(seed, name)
	if m := e.table.byMethod.find(hash, func(m *namedMethod) bool { return m.methodName == name }); m != nil && f.Pooled && !f.Array {
		e.reference(m.constant)
	} else if c := e.flatStruct(f, func(t *wire.Type) { e.methodFields(t, frame) }); c != nil {
		e.table.byMethod.add(hash, &namedMethod{name, c})
	}
}

func (e *encoder) methodFields(t *wire.Type, frame *schema.Frame) {
	descriptor := frame.Descriptor
	if descriptor == "" {
		descriptor = "()V"
	} else if !e.allowNonPortable && !jdkrule.IsMethodDescriptor(descriptor) {
		e.fail(nonPortable(fmt.Sprintf("%q is not a JVM method descriptor such as \"(I)V\", so the JDK cannot print it", descriptor)))
	}
	for i := range t.Fields {
		switch f := &t.Fields[i]; f.Name {
		case "type":
			e.flatStruct(f, func(t *wire.Type) { e.classFields(t, frame.Class) })
		case "name":
			e.flatText(f, frame.Method)
		case "descriptor":
			e.flatText(f, descriptor)
		default:
			e.zero(f)
		}
	}
}

// The next three encode a value in f if it is of a fitting kind, and else zero.

// flatStruct returns the constant, if f is pooled.
func (e *encoder) flatStruct(f *wire.Field, fields func(*wire.Type)) *constant {
	switch {
	case f.Array || f.Type.Kind != wire.Struct:
		e.zero(f)
	case f.Pooled:
		m := e.beginConstant(f.Type)
		e.inPool(func() { fields(f.Type) })
		return e.endConstant(m, nil)
	default:
		e.inStruct(func() { fields(f.Type) })
	}
	return nil
}

func (e *encoder) flatText(f *wire.Field, s string) {
	switch t := f.Type; {
	case f.Array:
		e.zero(f)
	case t.Kind == wire.String && f.Pooled, len(t.Fields) == 1 && f.Pooled && isInlineString(&t.Fields[0]):
		e.pooledString(t, s)
	case t.Kind == wire.String, len(t.Fields) == 1 && isInlineString(&t.Fields[0]):
		e.buf = encode.AppendString(e.buf, s)
	default:
		e.zero(f)
	}
}

func isInlineString(f *wire.Field) bool { return f.Inner == nil && f.Type.Kind == wire.String }

func (e *encoder) flatNumber(f *wire.Field, n int64) {
	if kind := f.Type.Kind; f.Inner == nil && (kind.IsInteger() || kind == wire.Bool) {
		e.integer(f, n < 0, uint64(n))
	} else {
		e.zero(f)
	}
}
