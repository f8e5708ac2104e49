package export

import (
	"cmp"
	"iter"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/javaname"
)

// Constants names the threads, classes and methods of one chunk, and walks its stack traces.
type Constants struct {
	*wire.Chunk

	// Expansion bounds the work for one event. Once it is spent, results are
	// cut short: reset it before each event, and check it afterwards.
	Expansion wire.Expansion

	names     map[int]string // by position
	nameBytes int
}

// cacheBytes bounds what is remembered of a chunk's constants, as many can share one long string.
const cacheBytes = 32 << 20

// NewConstants returns the constants of c.
func NewConstants(c *wire.Chunk) *Constants {
	return &Constants{Chunk: c, names: make(map[int]string)}
}

const (
	threadType      = "java.lang.Thread"
	classType       = "java.lang.Class"
	methodType      = "jdk.types.Method"
	classLoaderType = "jdk.types.ClassLoader"
	packageType     = "jdk.types.Package"
)

// named reports whether a value of type t is known by its name alone.
func named(t *wire.Type) bool {
	switch t.Modern {
	case threadType:
		return true
	case classType, methodType, classLoaderType, packageType, "jdk.types.Module", "jdk.types.ThreadGroup":
		return t.Field("name") != nil
	}
	return false
}

// Name returns the name of a thread, class, method or the like, as Java source has it; or a string itself.
func (c *Constants) Name(v wire.Value) string {
	if !v.Is(wire.Struct) && !v.IsString() {
		return ""
	}
	name, ok := c.names[v.Pos]
	if !ok || v.Pool == nil {
		if name = c.format(v); v.Pool != nil && c.nameBytes < cacheBytes {
			c.names[v.Pos] = name
			c.nameBytes += len(name)
		}
	}
	c.Expansion.Spend(len(name))
	return name
}

func (c *Constants) format(v wire.Value) string {
	switch v.Field.Type.Modern {
	case threadType:
		return cmp.Or(c.Text(v, "javaName"), c.Text(v, "osName"))
	case classType, packageType:
		return javaname.Class(c.Text(v, "name"))
	case methodType:
		return javaname.Method(c.Text(c.Member(v, "type"), "name"), c.Text(v, "name"), c.Text(v, "descriptor"))
	case classLoaderType:
		return cmp.Or(c.Text(v, "name"), javaname.Class(c.Text(c.Member(v, "type"), "name")))
	}
	if v.IsString() {
		return string(c.AppendString(nil, v))
	}
	return c.Text(v, "name")
}

// Get returns the field f of the struct at position p. If f is nil, so is the result.
func (c *Constants) Get(f *wire.Field, p int) wire.Value {
	if f == nil {
		return wire.Value{}
	}
	return c.Resolve(f, f.Seek(c.Data, p))
}

// isStackTrace reports whether t has the shape that [Constants.Frames] reads.
func isStackTrace(t *wire.Type) bool {
	if t.Modern != "jdk.types.StackTrace" {
		return false
	}
	frames := t.Field("frames")
	return frames != nil && frames.Array && frames.Type.Field("method") != nil
}

// Frames returns the method and the line of the innermost frames of a stack trace, at most depth of them.
func (c *Constants) Frames(stack wire.Value, depth int) iter.Seq2[wire.Value, int64] {
	return func(yield func(wire.Value, int64) bool) {
		frames := c.Member(stack, "frames")
		if frames.Field == nil || !frames.Field.Array {
			return
		}
		t := frames.Field.Type
		method, line := t.Field("method"), t.Field("lineNumber")
		for frame := range c.elements(frames, depth) {
			if frame.Is(wire.Struct) && frame.Field.Type == t {
				if !yield(c.Get(method, frame.Pos), c.Int(c.Get(line, frame.Pos))) {
					return
				}
			} else if !yield(wire.Value{}, 0) {
				return
			}
		}
	}
}

// Truncated reports whether [Constants.Frames] gives less than the whole stack of the thread.
func (c *Constants) Truncated(stack wire.Value, depth int) bool {
	if flag := c.Member(stack, "truncated"); flag.Is(wire.Bool) && c.Data[flag.Pos] != 0 {
		return true
	}
	frames := c.Member(stack, "frames")
	if frames.Field == nil || !frames.Field.Array {
		return false
	}
	n, _ := wire.Varint(c.Data, frames.Pos)
	return n > uint64(depth)
}

// elements returns the first elements of an array, at most limit of them.
func (c *Constants) elements(array wire.Value, limit int) iter.Seq[wire.Value] {
	return func(yield func(wire.Value) bool) {
		f := array.Field
		n, p := wire.Varint(c.Data, array.Pos)
		for n = min(n, uint64(limit)); n > 0 && c.Expansion.Spend(0) && yield(c.Resolve(f.Inner, p)); n-- {
			p = f.SkipElements(c.Data, p, 1)
		}
	}
}
