package value

import (
	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/javaname"
)

// The JDK's types that have rules of their own, as [wire.Type.Modern] names them.
const (
	ThreadType      = "java.lang.Thread"
	ClassType       = "java.lang.Class"
	ClassLoaderType = "jdk.types.ClassLoader"
	MethodType      = "jdk.types.Method"
	StackFrameType  = "jdk.types.StackFrame"
	StackTraceType  = "jdk.types.StackTrace"

	packageType = "jdk.types.Package"
)

// Named reports whether a struct of type t is known by its [Reader.Name] alone.
func Named(t *wire.Type) bool {
	switch t.Modern {
	case ThreadType:
		return true
	case ClassType, MethodType, ClassLoaderType, packageType, "jdk.types.Module", "jdk.types.ThreadGroup":
		return t.Field("name") != nil
	}
	return false
}

// mostNameBytes bounds the names that a Reader remembers, as many constants can share one long string.
const mostNameBytes = 32 << 20

// Name returns the name of a thread, class, method or the like, as Java source has it; or a string itself.
func (r *Reader) Name(v wire.Value) string {
	if !v.Is(wire.Struct) && !v.IsString() {
		return ""
	}
	name, known := r.names[v.Pos]
	if !known || v.Pool == nil {
		name = r.makeName(v)
		if v.Pool != nil && r.nameBytes < mostNameBytes {
			r.names[v.Pos] = name
			r.nameBytes += len(name)
		}
	}
	r.Expansion.Spend(len(name))
	return name
}

func (r *Reader) makeName(v wire.Value) string {
	if v.IsString() {
		return r.Text(v)
	}
	switch v.Field.Type.Modern {
	case ThreadType:
		return r.Text(r.ThreadName(v, JavaFirst))
	case ClassType, packageType:
		return javaname.Class(r.memberText(v, "name"))
	case MethodType:
		return r.Method(v).String()
	case ClassLoaderType:
		if !r.hasText(r.Member(v, "name")) {
			return javaname.Class(r.memberText(r.Member(v, "type"), "name"))
		}
	}
	return r.memberText(v, "name")
}

func (r *Reader) memberText(v wire.Value, name string) string { return r.Text(r.Member(v, name)) }
