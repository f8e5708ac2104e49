package render

import (
	"strconv"
	"time"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/value"
)

// A textPrinter writes events for people: a field on each line, with its unit.
type textPrinter struct {
	walk
	stackDepth int
	exact      bool
	zone       *time.Location
	methods    constantCache
}

func (p *textPrinter) begin(c *wire.Chunk) {
	p.Reader = value.NewReader(c)
	p.zone = time.FixedZone("", c.Meta.ZoneOffset)
	p.methods.reset()
}

func (p *textPrinter) appendEvent(dst []byte, e wire.Event) ([]byte, error) {
	p.start(dst, e)
	dst = append(append(dst, display.Printable(e.Type.Name)...), ' ')
	dst = p.appendStruct(dst, e.Value(), 0)
	return append(dst, "\n\n"...), p.Expansion.Err()
}

func (p *textPrinter) appendStruct(dst []byte, v wire.Value, depth int) []byte {
	dst = append(dst, "{\n"...)
	for f, member := range p.Fields(v) {
		dst = append(append(appendIndent(dst, depth+1), display.Printable(f.Name)...), " = "...)
		dst = append(p.appendValue(dst, member, depth+1), '\n')
	}
	return append(appendIndent(dst, depth), '}')
}

func (p *textPrinter) appendValue(dst []byte, v wire.Value, depth int) []byte {
	f := v.Field
	if !p.within(dst) || !p.Available(v) && (!p.exact || !isIntTime(v)) {
		return append(dst, notAvailable...)
	}
	if !f.Array && f.Type.Kind != wire.Struct {
		return p.appendScalar(dst, v)
	}
	if v.Pool != nil {
		if !p.Enter(v) {
			return append(dst, notAvailable...)
		}
		defer p.Leave()
	}
	if f.Array {
		return p.appendArray(dst, v, depth, false)
	}
	switch f.Type.Modern {
	case value.ThreadType:
		return p.appendThread(dst, v)
	case value.ClassType:
		return append(dst, display.Printable(p.Name(v))...)
	case value.ClassLoaderType:
		if name := p.Text(p.Member(v, "name")); name != "" {
			return append(dst, display.Printable(name)...)
		}
		return p.appendValue(dst, p.Member(v, "type"), depth)
	case value.MethodType:
		return p.appendMethod(dst, v)
	case value.StackFrameType:
		frame := p.Frame(v)
		dst = p.appendMethod(dst, frame.Method)
		if frame.Line > 0 {
			dst = strconv.AppendInt(append(dst, " line: "...), frame.Line, 10)
		}
		return dst
	case value.StackTraceType:
		if stack := p.Stack(v); stack.Frames.IsArray() {
			return p.appendArray(dst, stack.Frames, depth, stack.Truncated)
		}
	}
	return p.appendStruct(dst, v, depth)
}

// appendArray writes an element on each line, and then "..." if there are more.
func (p *textPrinter) appendArray(dst []byte, v wire.Value, depth int, more bool) []byte {
	n := p.Len(v)
	if isFrame(v.Field.Type) && n > p.stackDepth {
		n, more = p.stackDepth, true
	}
	if n == 0 && !more {
		return append(dst, "[]"...)
	}
	dst = append(dst, "[\n"...)
	for element := range p.Elements(v, n) {
		dst = append(p.appendValue(appendIndent(dst, depth+1), element, depth+1), '\n')
	}
	if more {
		dst = append(appendIndent(dst, depth+1), "...\n"...)
	}
	return append(appendIndent(dst, depth), ']')
}

func (p *textPrinter) appendThread(dst []byte, v wire.Value) []byte {
	dst = strconv.AppendQuoteToGraphic(dst, p.Text(p.ThreadName(v, value.ByKind)))
	t := p.Thread(v)
	if t.IsJava() {
		dst = strconv.AppendInt(append(dst, " (javaThreadId = "...), t.JavaID, 10)
	} else {
		dst = strconv.AppendInt(append(dst, " (osThreadId = "...), t.OSID, 10)
	}
	if t.Virtual {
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
	dst = append(dst, display.Printable(p.Method(v).String())...)
	p.methods.put(id, dst[start:])
	return dst
}
