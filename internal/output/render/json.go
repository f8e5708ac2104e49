package render

import (
	"strconv"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/value"
)

// The JDK's layout, down to the space after a comma at the end of a line.
const (
	jsonOpen      = "{\n  \"recording\": {\n    \"events\": ["
	jsonSeparator = ", "
	jsonClose     = "]\n  }\n}\n"
	valuesDepth   = 3
)

// A jsonPrinter writes every value as it is recorded, "not available" included, as the JDK does.
// It steps through the bytes itself, so that it can copy the text of a constant by its key without a lookup.
type jsonPrinter struct {
	walk
	compact    bool
	stackDepth int

	clock     wire.Clock
	times     timeFormatter
	meta      *wire.Metadata
	events    []*layout // by type index
	layouts   map[layoutKey]*layout
	constants constantCache
	scratch   []byte
}

// A layout is the text around the values of a struct, at one depth.
type layout struct {
	before []string // each field
	after  string
}

type layoutKey struct {
	t     *wire.Type
	depth int
}

func newJSONPrinter(o *Options) *jsonPrinter {
	return &jsonPrinter{compact: o.Format == JSONLines, stackDepth: o.StackDepth}
}

func (p *jsonPrinter) begin(c *wire.Chunk) {
	p.Reader = value.NewReader(c)
	p.clock = c.Clock.Rounding()
	p.times = newTimeFormatter(c.Meta.ZoneOffset, "2006-01-02T15:04", "")
	p.constants.reset()
	if p.meta != c.Meta {
		p.meta, p.events, p.layouts = c.Meta, make([]*layout, len(c.Meta.Types)), make(map[layoutKey]*layout)
	}
}

func (p *jsonPrinter) appendEvent(dst []byte, e wire.Event) ([]byte, error) {
	l := p.events[e.Type.Index]
	if l == nil {
		l = p.eventLayout(e.Type)
		p.events[e.Type.Index] = l
	}
	p.start(dst, e)
	dst, _ = p.appendFields(dst, l, e.Type, e.Body, valuesDepth)
	return dst, p.Expansion.Err()
}

func (p *jsonPrinter) eventLayout(t *wire.Type) *layout {
	name := string(appendJSONString(nil, []byte(t.Name), !p.compact))
	open, end := jsonSeparator+"{\n      \"type\": "+name+", \n      \"values\": ", "\n    }"
	if p.compact {
		open, end = `{"type":`+name+`,"values":`, "}\n"
	}
	l := p.newLayout(t, valuesDepth, open)
	l.after += end
	return l
}

func (p *jsonPrinter) newLayout(t *wire.Type, depth int, prefix string) *layout {
	comma, colon, inner, outer := ",", ":", "", ""
	if !p.compact {
		comma, colon = ", ", ": "
		inner, outer = string(appendIndent([]byte("\n"), depth+1)), string(appendIndent([]byte("\n"), depth))
	}
	l := new(layout)
	prefix += "{"
	for i := range t.Fields {
		name := appendJSONString(nil, []byte(t.Fields[i].Name), !p.compact)
		l.before = append(l.before, prefix+inner+string(name)+colon)
		prefix = comma
	}
	l.after = outer + "}"
	if len(t.Fields) == 0 {
		l.after = prefix + l.after
	}
	return l
}

func (p *jsonPrinter) appendFields(dst []byte, l *layout, t *wire.Type, pos, depth int) ([]byte, int) {
	for i, before := range l.before {
		dst, pos = p.appendValue(append(dst, before...), &t.Fields[i], pos, depth+1)
	}
	return append(dst, l.after...), pos
}

// appendValue appends the field f at pos, and returns the position after it.
func (p *jsonPrinter) appendValue(dst []byte, f *wire.Field, pos, depth int) ([]byte, int) {
	b := p.Data
	switch kind := f.Type.Kind; {
	case f.Array:
		return p.appendArray(dst, f, pos, depth)
	case f.Pooled:
		key, pos := wire.Varint(b, pos)
		return p.appendConstant(dst, f.Inner, key, depth), pos
	case kind.IsInteger():
		n, pos := f.Integer(b, pos)
		return p.appendInteger(dst, f, n), pos
	case kind == wire.String:
		return p.appendString(dst, f, pos, depth)
	case kind == wire.Bool:
		return strconv.AppendBool(dst, b[pos] != 0), pos + 1
	case kind == wire.Char:
		unit, pos := f.Integer(b, pos)
		p.scratch = wire.AppendUnit(p.scratch[:0], 0, uint16(unit))
		return appendJSONString(dst, p.scratch, !p.compact), pos
	case kind == wire.Float || kind == wire.Double:
		x, pos := f.Float(b, pos)
		return appendJavaFloat(dst, x, kind), pos
	case f.Type.Simple:
		return p.appendValue(dst, &f.Type.Fields[0], pos, depth)
	}
	key := layoutKey{f.Type, depth}
	if p.compact {
		key.depth = 0
	}
	l := p.layouts[key]
	if l == nil {
		l = p.newLayout(f.Type, depth, "")
		p.layouts[key] = l
	}
	return p.appendFields(dst, l, f.Type, pos, depth)
}

func (p *jsonPrinter) appendInteger(dst []byte, f *wire.Field, n int64) []byte {
	switch {
	case f.Time == wire.Timestamp:
		return append(p.times.appendISO(append(dst, '"'), p.clock.Time(n, f.Unit), n == wire.NotAvailable), '"')
	case f.Time == wire.Timespan:
		return append(appendISODuration(append(dst, '"'), &p.clock, n, f.Unit), '"')
	case f.Unsigned:
		return strconv.AppendUint(dst, uint64(n), 10)
	}
	return strconv.AppendInt(dst, n, 10)
}

func (p *jsonPrinter) appendString(dst []byte, f *wire.Field, pos, depth int) ([]byte, int) {
	b := p.Data
	switch b[pos] {
	case wire.StringNull:
		return append(dst, "null"...), pos + 1
	case wire.StringPooled:
		key, pos := wire.Varint(b, pos+1)
		return p.appendConstant(dst, f, key, depth), pos
	}
	end := wire.SkipString(b, pos, len(b))
	if b[pos] != wire.StringEmpty && b[pos+1] < 0x80 && isPlain(b[pos+2:end]) {
		return append(append(append(dst, '"'), b[pos+2:end]...), '"'), end
	}
	p.scratch = wire.AppendText(p.scratch[:0], b, pos)
	return appendJSONString(dst, p.scratch, !p.compact), end
}

func (p *jsonPrinter) appendArray(dst []byte, f *wire.Field, pos, depth int) ([]byte, int) {
	count, pos := wire.Varint(p.Data, pos)
	n := int(count)
	shown := n
	if isFrame(f.Type) {
		shown = min(n, p.stackDepth)
	}
	dst = append(dst, '[')
	i := 0
	for ; i < shown && p.within(dst); i++ {
		if i > 0 && p.compact {
			dst = append(dst, ',')
		} else if i > 0 {
			dst = append(dst, ", "...)
		}
		dst, pos = p.appendValue(dst, f.Inner, pos, depth)
	}
	return append(dst, ']'), f.SkipElements(p.Data, pos, n-i)
}

func (p *jsonPrinter) appendConstant(dst []byte, f *wire.Field, key uint64, depth int) []byte {
	id := constantID{f, key, depth}
	if text, ok := p.constants.get(id); ok {
		if !p.within(dst) {
			return dst
		}
		return append(dst, text...)
	}
	pool := p.Pool(f.Type)
	i := pool.Find(key)
	if i < 0 || !p.within(dst) || !p.Enter(wire.Value{Pool: pool, Pos: int(pool.Entries[i].Start)}) {
		return append(dst, "null"...)
	}
	start, cycles := len(dst), p.Cycles
	dst, _ = p.appendValue(dst, f, int(pool.Entries[i].Start), depth)
	p.Leave()
	// Where a cycle was cut, the text depends on the way that led here.
	if cycles == p.Cycles && p.Expansion.Err() == nil {
		p.constants.put(id, dst[start:])
	}
	return dst
}
