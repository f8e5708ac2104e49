package value

import (
	"strings"

	"github.com/jfrkit/jfrkit/internal/format/wire"
)

// A Path leads from a struct, such as an event, to one of its fields or to a field
// of that. It holds for one type of one chunk's metadata. The zero Path leads to null.
type Path []*wire.Field

// Compile returns the path for a name such as "duration", "objectClass.name" or
// "stackTrace.frames" in the struct t. Of several names it takes the first that t has.
func Compile(t *wire.Type, names ...string) Path {
	for _, name := range names {
		if path := compile(t, name); path != nil {
			return path
		}
	}
	return nil
}

func compile(t *wire.Type, name string) Path {
	var path Path
	for {
		// The whole name comes first, since the name of a field may itself have dots.
		if f := t.Field(name); f != nil {
			return append(path, f)
		}
		first, rest, _ := strings.Cut(name, ".")
		f := t.Field(first)
		if f == nil || Unwrap(f).Array {
			return nil
		}
		path = append(path, f)
		t, name = Unwrap(f).Type, rest
	}
}

// Field returns the field that describes the values at the end of the path, or nil for the zero Path.
func (p Path) Field() *wire.Field {
	if p == nil {
		return nil
	}
	return Unwrap(p[len(p)-1])
}

// Get follows a path from the struct whose fields begin at position p, such as an event's Body.
// The result is null if anything on the way is.
func (r *Reader) Get(path Path, p int) (v wire.Value) {
	for _, f := range path {
		if v = r.field(f, p); v.Field == nil {
			break
		}
		p = v.Pos
	}
	return v
}

// Unwrap returns the field that f stands for. The JDK wraps many strings
// in a "simple" type of one field, which users never see.
func Unwrap(f *wire.Field) *wire.Field {
	const mostWrappers = 16 // only a cycle has more, and its values are null
	for i := 0; i < mostWrappers && !f.Array && f.Type.Simple; i++ {
		f = &f.Type.Fields[0]
	}
	return f
}

// ThreadOf returns the path to the thread that an event of type t is about.
func ThreadOf(t *wire.Type) Path { return Compile(t, "sampledThread", "eventThread") }

// ClassOf returns the path to the class that an event of type t is about: that of its object, its lock or its exception.
func ClassOf(t *wire.Type) Path {
	if path := Compile(t, "objectClass", "monitorClass", "parkedClass", "object.type"); path != nil {
		return path
	}
	if path := ThrownOf(t); path != nil {
		return path
	}
	for i := range t.Fields {
		if f := &t.Fields[i]; f.Type.Modern == ClassType && !f.Array {
			return Path{f}
		}
	}
	return nil
}

// ThrownOf returns the path to the class of the exception, if t is the event of one.
func ThrownOf(t *wire.Type) Path {
	if t.Name == "datadog.ExceptionSample" {
		return Compile(t, "type")
	}
	return Compile(t, "thrownClass")
}
