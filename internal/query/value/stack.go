package value

import (
	"iter"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/javaname"
)

// A Stack is a stack trace. The zero Stack has no frames.
type Stack struct {
	Frames    wire.Value // an array, innermost first; or null
	Depth     int        // the length of that array
	Truncated bool       // the thread had more frames than were recorded
}

// IsStackTrace reports whether t is the type of stack traces, with frames that have methods.
func IsStackTrace(t *wire.Type) bool {
	if t.Modern != StackTraceType {
		return false
	}
	frames := t.Field("frames")
	return frames != nil && frames.Array && frames.Type.Field("method") != nil
}

// Stack reads the stack trace v.
func (r *Reader) Stack(v wire.Value) Stack {
	s := Stack{Truncated: r.Bool(r.Member(v, "truncated"))}
	if frames := r.Member(v, "frames"); frames.IsArray() {
		s.Frames, s.Depth = frames, r.Len(frames)
	}
	return s
}

// GoesBeyond reports whether the thread had more frames than the innermost depth of s.
func (s Stack) GoesBeyond(depth int) bool { return s.Truncated || s.Depth > depth }

// Placeholder returns what stands for the frames that the innermost depth of s lacks, or "" if it lacks none.
func (s Stack) Placeholder(depth int) string {
	switch {
	case s.GoesBeyond(depth):
		return "(truncated)"
	case s.Depth == 0:
		return "(no stack trace)"
	}
	return ""
}

// A Frame is one call in a stack trace.
type Frame struct {
	Method wire.Value
	Line   int64 // 0 if not known
}

// frameFields are the fields of the type of frames. Either may be nil.
type frameFields struct {
	of           *wire.Type
	method, line Path
}

// Frame reads the frame v.
func (r *Reader) Frame(v wire.Value) Frame {
	if !v.Is(wire.Struct) {
		return Frame{}
	}
	if t := v.Field.Type; t != r.frame.of {
		r.frame = frameFields{t, Compile(t, "method"), Compile(t, "lineNumber")}
	}
	return Frame{r.Get(r.frame.method, v.Pos), max(r.Int(r.Get(r.frame.line, v.Pos)), 0)}
}

// Frames returns the innermost frames of s, at most depth of them.
func (r *Reader) Frames(s Stack, depth int) iter.Seq[Frame] {
	return func(yield func(Frame) bool) {
		for v := range r.Elements(s.Frames, depth) {
			if !yield(r.Frame(v)) {
				return
			}
		}
	}
}

// A Method is a method as the JVM spells it: "java/lang/String", "indexOf", "(I)I".
type Method struct{ Class, Name, Descriptor string }

// Method reads the method v.
func (r *Reader) Method(v wire.Value) Method {
	return Method{r.memberText(r.Member(v, "type"), "name"), r.memberText(v, "name"), r.memberText(v, "descriptor")}
}

// String returns the method as Java source has it: "java.lang.String.indexOf(int)".
func (m Method) String() string { return javaname.Method(m.Class, m.Name, m.Descriptor) }

// IsNative reports whether m is a function of a native library or of the kernel. Profilers give those no class, or this descriptor.
func (m Method) IsNative() bool { return m.Class == "" || m.Descriptor == "()L;" }
