package export

import (
	"slices"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/table"
	"github.com/jfrkit/jfrkit/internal/query/value"
)

// A frameReader returns the methods and the lines of the innermost frames of a stack.
type frameReader func(value.Stack) (methods, lines []table.Cell)

func (r *cellReader) anyFrames(stack value.Stack) (methods, lines []table.Cell) {
	n := min(stack.Depth, r.stackDepth)
	methods, lines = r.newList(n), r.newList(n)
	for frame := range r.Frames(stack, n) {
		if !r.Expansion.Spend(0) { // for the second cell
			break
		}
		methods = append(methods, table.TextCell(r.Name(frame.Method)).NullIfZero())
		lines = append(lines, table.IntCell(frame.Line).NullIfZero())
	}
	return methods, lines
}

// framesOf returns the reader for the stack traces of type t. It is a quick one if a frame is a row of varints, as every JDK has it.
func (r *cellReader) framesOf(t *wire.Type) frameReader {
	frame := t.Field("frames").Inner
	fields, method, line := frame.Type.Fields, frame.Type.Field("method"), frame.Type.Field("lineNumber")
	if frame.Pooled || frame.Type.Simple || frame.Type.Kind != wire.Struct || len(fields) > 16 ||
		!method.Pooled || line == nil || line.Pooled || line.Type.Kind != wire.Int || line.Type.Simple || line.Unsigned ||
		slices.ContainsFunc(fields, func(f wire.Field) bool { return !f.IsVarint() }) {
		return r.anyFrames
	}
	return func(stack value.Stack) (methods, lines []table.Cell) {
		n := min(stack.Depth, r.stackDepth)
		methods, lines = r.newList(n), r.newList(n)
		if n == 0 || cap(lines) < n {
			return r.anyFrames(stack)
		}
		if r.methods == nil {
			r.methods = new(methodCache)
		}
		methods, lines = methods[:n], lines[:n]
		b := r.Data
		_, p := wire.Varint(b, stack.Frames.Pos)
		for i := range n {
			var key, number uint64
			var at int
			for j := range fields {
				v, next := uint64(b[p]), p+1
				if v >= 0x80 {
					v, next = wire.Varint(b, p)
				}
				switch j {
				case method.Index:
					key, at = v, p
				case line.Index:
					number = v
				}
				p = next
			}
			if known := r.methods.slot(key); known.field == method && known.key == key {
				methods[i] = known.name
				r.Expansion.Spend(len(known.name.Text))
			} else if methods[i] = r.methodName(method, at); len(methods[i].Text) <= longestKept {
				*known = cachedMethod{method, key, methods[i]}
			}
			if number := int32(number); number > 0 {
				setInt(&lines[i], int64(number))
			}
			if !r.Expansion.Spend(0) {
				break
			}
		}
		return methods, lines
	}
}

// methodName returns the name of the method at position p, with a hint for a [RowWriter].
func (r *cellReader) methodName(f *wire.Field, p int) table.Cell {
	v := r.Resolve(f, p)
	name := table.TextCell(r.Name(v)).NullIfZero()
	name.Bits = uint64(v.Entry) + 1
	return name
}

// A methodCache has the names of recent methods, by their keys.
type methodCache [1 << 13]cachedMethod

type cachedMethod struct {
	field *wire.Field
	key   uint64
	name  table.Cell
}

func (c *methodCache) slot(key uint64) *cachedMethod { return &c[key*0x9e3779b97f4a7c15>>(64-13)] }
