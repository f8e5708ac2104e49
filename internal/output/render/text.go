package render

import (
	"strconv"
	"time"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/javaname"
)

// A textPrinter writes events for people: a field on each line, with its unit.
type textPrinter struct {
	walk
	stackDepth int
	zone       *time.Location
	methods    constantCache
	scratch    []byte
}

func (p *textPrinter) begin(c *wire.Chunk) {
	p.Chunk, p.zone = c, time.FixedZone("", c.Meta.ZoneOffset)
	p.methods.reset()
}

func (p *textPrinter) appendEvent(dst []byte, e wire.Event) ([]byte, error) {
	p.start(dst, e)
	dst = append(append(dst, display.Printable(e.Type.Name)...), ' ')
	dst = p.appendStruct(dst, e.Value(), 0)
	return append(dst, "\n\n"...), p.expansion.Err()
}

func (p *textPrinter) appendStruct(dst []byte, v wire.Value, depth int) []byte {
	dst = append(dst, "{\n"...)
	fields, pos := v.Field.Type.Fields, v.Pos
	for i := range fields {
		dst = append(append(appendIndent(dst, depth+1), display.Printable(fields[i].Name)...), " = "...)
		dst = append(p.appendValue(dst, p.Resolve(&fields[i], pos), depth+1), '\n')
		pos = fields[i].Skip(p.Data, pos, len(p.Data))
	}
	return append(appendIndent(dst, depth), '}')
}

func (p *textPrinter) appendValue(dst []byte, v wire.Value, depth int) []byte {
	f := v.Field
	if f == nil || !p.within(dst) {
		return append(dst, notAvailable...)
	}
	if !f.Array && f.Type.Kind != wire.Struct {
		return p.appendScalar(dst, v)
	}
	if v.Pool != nil {
		if !p.enter(v.Pos) {
			return append(dst, notAvailable...)
		}
		defer p.leave()
	}
	if f.Array {
		return p.appendArray(dst, v, depth, false)
	}
	switch f.Type.Modern {
	case "java.lang.Thread":
		return p.appendThread(dst, v)
	case "java.lang.Class":
		return append(dst, display.Printable(javaname.Class(p.Text(v, "name")))...)
	case "jdk.types.ClassLoader":
		if name := p.Text(v, "name"); name != "" {
			return append(dst, display.Printable(name)...)
		}
		return p.appendValue(dst, p.Member(v, "type"), depth)
	case "jdk.types.Method":
		return p.appendMethod(dst, v)
	case "jdk.types.StackFrame":
		dst = p.appendMethod(dst, p.Member(v, "method"))
		if line := p.Int(p.Member(v, "lineNumber")); line > 0 {
			dst = strconv.AppendInt(append(dst, " line: "...), line, 10)
		}
		return dst
	case "jdk.types.StackTrace":
		if frames := p.Member(v, "frames"); frames.Field != nil && frames.Field.Array {
			truncated := p.Member(v, "truncated")
			return p.appendArray(dst, frames, depth, truncated.Is(wire.Bool) && p.Data[truncated.Pos] != 0)
		}
	}
	return p.appendStruct(dst, v, depth)
}

func (p *textPrinter) appendArray(dst []byte, v wire.Value, depth int, more bool) []byte {
	count, pos := wire.Varint(p.Data, v.Pos)
	n := int(count)
	if isFrame(v.Field.Type) && n > p.stackDepth {
		n, more = p.stackDepth, true
	}
	if n == 0 && !more {
		return append(dst, "[]"...)
	}
	dst = append(dst, "[\n"...)
	for ; n > 0 && p.within(dst); n-- {
		dst = append(p.appendValue(appendIndent(dst, depth+1), p.Resolve(v.Field.Inner, pos), depth+1), '\n')
		pos = v.Field.SkipElements(p.Data, pos, 1)
	}
	if more {
		dst = append(appendIndent(dst, depth+1), "...\n"...)
	}
	return append(appendIndent(dst, depth), ']')
}

func (p *textPrinter) appendThread(dst []byte, v wire.Value) []byte {
	name, id := "javaName", "javaThreadId"
	if p.Int(p.Member(v, id)) <= 0 {
		name, id = "osName", "osThreadId"
	}
	dst = strconv.AppendQuoteToGraphic(dst, p.Text(v, name))
	dst = strconv.AppendInt(append(dst, " ("+id+" = "...), p.Int(p.Member(v, id)), 10)
	if virtual := p.Member(v, "virtual"); virtual.Is(wire.Bool) && p.Data[virtual.Pos] != 0 {
		dst = append(dst, ", virtual"...)
	}
	return append(dst, ')')
}

func (p *textPrinter) appendMethod(dst []byte, v wire.Value) []byte {
	if v.Field == nil {
		return append(dst, notAvailable...)
	}
	id := constantID{field: v.Field, key: uint64(v.Pos)}
	if text, ok := p.methods.get(id); ok {
		return append(dst, text...)
	}
	start := len(dst)
	name := javaname.Method(p.Text(p.Member(v, "type"), "name"), p.Text(v, "name"), p.Text(v, "descriptor"))
	dst = append(dst, display.Printable(name)...)
	p.methods.put(id, dst[start:])
	return dst
}
