package render

import (
	"math"
	"strconv"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/table"
	"github.com/jfrkit/jfrkit/internal/query/value"
)

// A textPrinter writes events for people: a field on each line, with its unit.
type textPrinter struct {
	walk
	stackDepth int
	exact      bool

	times      timeFormatter
	meta       *wire.Metadata
	events     []*textLayout // by type index
	layouts    map[layoutKey]*textLayout
	constants  constantCache
	quantities [1 << quantityBits]quantity
}

// A textLayout is a [layout] that also knows the unit of each field.
type textLayout struct {
	layout
	units []table.Unit
}

func (p *textPrinter) begin(c *wire.Chunk) {
	p.Reader = value.NewReader(c)
	p.times = newTimeFormatter(c.Meta.ZoneOffset, "2006-01-02 15:04", " ")
	p.constants.reset()
	if p.meta != c.Meta {
		p.meta, p.events, p.layouts = c.Meta, make([]*textLayout, len(c.Meta.Types)), make(map[layoutKey]*textLayout)
	}
}

func (p *textPrinter) appendEvent(dst []byte, e wire.Event) ([]byte, error) {
	l := p.events[e.Type.Index]
	if l == nil {
		l = p.newLayout(e.Type, 0, display.Printable(e.Type.Name)+" ")
		l.after += "\n\n"
		p.events[e.Type.Index] = l
	}
	p.start(dst, e)
	return p.appendFields(dst, l, e.Type, e.Body, 0), p.Expansion.Err()
}

func (p *textPrinter) newLayout(t *wire.Type, depth int, prefix string) *textLayout {
	l := new(textLayout)
	prefix += "{\n"
	for i := range t.Fields {
		f := &t.Fields[i]
		l.before = append(l.before, string(appendIndent([]byte(prefix), depth+1))+display.Printable(f.Name)+" = ")
		l.units = append(l.units, p.UnitOf(f))
		prefix = "\n"
	}
	l.after = string(appendIndent([]byte(prefix), depth)) + "}"
	return l
}

func (p *textPrinter) appendStruct(dst []byte, v wire.Value, depth int) []byte {
	key := layoutKey{v.Field.Type, depth}
	l := p.layouts[key]
	if l == nil {
		l = p.newLayout(key.t, depth, "")
		p.layouts[key] = l
	}
	return p.appendFields(dst, l, key.t, v.Pos, depth)
}

// appendFields steps through the bytes itself, so that the commonest kinds of field are decoded only once.
func (p *textPrinter) appendFields(dst []byte, l *textLayout, t *wire.Type, pos, depth int) []byte {
	b := p.Data
	for i, before := range l.before {
		f := &t.Fields[i]
		dst = append(dst, before...)
		switch kind := f.Type.Kind; {
		case f.Array:
		case f.Pooled:
			dst, pos = p.appendConstant(dst, f, pos, depth+1)
			continue
		case kind.IsInteger():
			if n, end := f.Integer(b, pos); n != math.MinInt32 && n != wire.NotAvailable {
				dst, pos = p.appendInteger(dst, f, n, l.units[i]), end
				continue
			}
		case kind == wire.String:
			if n := wire.ShortStringLen(b, pos); n > 0 && isPlain(b[pos+2:pos+n]) {
				dst, pos = append(append(append(dst, '"'), b[pos+2:pos+n]...), '"'), pos+n
				continue
			}
		}
		dst, pos = p.appendValue(dst, p.Resolve(f, pos), depth+1), f.Skip(b, pos, len(b))
	}
	return append(dst, l.after...)
}

// appendConstant appends the pooled field f at pos, and returns the position after it.
func (p *textPrinter) appendConstant(dst []byte, f *wire.Field, pos, depth int) ([]byte, int) {
	key, end := wire.Varint(p.Data, pos)
	id := constantID{f.Inner, key, depth}
	if text, ok := p.constants.get(id); ok {
		if p.within(dst) {
			dst = append(dst, text...)
		}
		return dst, end
	}
	start, cycles := len(dst), p.Cycles
	dst = p.appendValue(dst, p.Resolve(f, pos), depth)
	// Where a cycle was cut, the text depends on the way that led here.
	if cycles == p.Cycles && p.Expansion.Err() == nil {
		p.constants.put(id, dst[start:])
	}
	return dst, end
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
	id := constantID{field: v.Field, key: uint64(v.Pos), depth: -1} // no key has that depth
	if text, ok := p.constants.get(id); ok {
		return append(dst, text...)
	}
	start := len(dst)
	dst = append(dst, display.Printable(p.Method(v).String())...)
	p.constants.put(id, dst[start:])
	return dst
}
