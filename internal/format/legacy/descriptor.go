package legacy

import (
	"slices"

	"github.com/jfrkit/jfrkit/internal/format/wire"
)

// A dataType is the encoding of a value.
type dataType uint8

const (
	boolean dataType = iota
	i8
	u8
	i16
	u16
	i32
	u32
	i64
	u64
	f32
	f64
	utf8Text
	utf16Text
	primitiveArray
	inlineStruct
	structArray
)

var widths = [...]int{boolean: 1, i8: 1, u8: 1, i16: 2, u16: 2, i32: 4, u32: 4, i64: 8, u64: 8, f32: 4, f64: 8, structArray: 0}

func (t dataType) width() int      { return widths[t] }
func (t dataType) isInteger() bool { return t >= i8 && t <= u64 }
func (t dataType) signed() bool    { return t == i8 || t == i16 || t == i32 || t == i64 }

// A content says what a number means. Any value that is not a unit makes the number a key in a pool.
type content int32

const (
	plain       content = 0
	byteCount   content = 1
	epochMillis content = 2
	millis      content = 3
	nanos       content = 4
	tickSpan    content = 5
	address     content = 6
	fraction    content = 11

	threadKey content = 7
	stackKey  content = 9
)

func (c content) isUnit() bool { return c >= plain && c <= address || c == fraction }
func (c content) isTime() bool { return c >= epochMillis && c <= tickSpan }

// A field is one member of a structure.
type field struct {
	name, label, description string

	data     dataType // of the elements, in an array
	array    bool
	content  content
	relation string     // the URI of what the number identifies, such as a collection
	inner    *structure // if data is inlineStruct
}

// isInteger reports whether the field is one whole number or key.
func (f *field) isInteger() bool { return f != nil && !f.array && f.data.isInteger() }

// A structure is the fields of an event, a constant or a part of one. It has no name.
type structure struct {
	fields []field
	depth  int // of the structures within it, plus one; 0 until it has been measured
}

// A producer is a source of events: the JVM, its class library, or an application.
type producer struct {
	uri    string
	events []eventType
	pools  []poolType
}

type eventType struct {
	id                       int32
	label, description, path string
	timed, thread, stack     bool // what its records have before their fields
	*structure
}

type poolType struct {
	content content
	name    string
	key     dataType
	*structure
}

// The limits on a descriptor. Those of real JVMs have under a thousand fields, three deep.
const (
	maxDescriptorBytes = 32 << 20
	maxNesting         = 32
	maxFields          = 1 << 16 // those of a structure count again for each type that has it
)

// A descriptorParser reads the list of producers that begins a descriptor.
type descriptorParser struct {
	*cursor
	fields int // so far; see maxFields
}

func parseProducers(c *cursor) []producer {
	d := descriptorParser{cursor: c}
	return parseList(&d, d.producer)
}

func parseList[T any](d *descriptorParser, item func() T) (list []T) {
	for n := d.count(1); n > 0 && !d.failed; n-- {
		d.spend(1)
		list = append(list, item())
	}
	return list
}

func (d *descriptorParser) spend(fields int) {
	if d.fields += fields; d.fields > maxFields {
		d.fail()
	}
}

func (d *descriptorParser) text() string {
	return string(wire.ToUTF8(wire.AppendModifiedUTF8(nil, d.utf8())))
}

func (d *descriptorParser) producer() (p producer) {
	d.int32() // its ID, name and description
	d.utf8()
	d.utf8()
	p.uri = d.text()
	relations := parseList(d, d.text)

	// A structure can refer to one that follows it, so all are made first.
	n := d.count(4)
	if d.spend(n); d.failed {
		return p
	}
	structures := make([]structure, n)
	for i := range structures {
		structures[i].fields = parseList(d, func() field { return d.field(relations, structures) })
	}
	for i := range structures {
		if d.failed || !structures[i].measure(maxNesting) {
			d.fail()
		}
	}
	p.events = parseList(d, func() eventType { return d.eventType(structures) })
	p.pools = parseList(d, func() poolType { return d.poolType(structures) })
	return p
}

func (d *descriptorParser) field(relations []string, structures []structure) field {
	f := field{name: d.text(), label: d.text(), description: d.text()}
	d.take(1) // whether a thread hands work to another, which no tool here shows
	f.data, f.content = dataType(d.unsigned(1)), content(d.int32())
	extra := d.int32()
	d.int32() // unused
	switch {
	case f.data == inlineStruct || f.data == structArray:
		f.data, f.array, f.inner = inlineStruct, f.data == structArray, d.structure(structures, extra)
	case f.data == primitiveArray && extra >= 0 && extra < int32(primitiveArray):
		f.data, f.array = dataType(extra), true
	case f.data >= primitiveArray:
		d.fail()
	case extra > 0 && int(extra) <= len(relations):
		f.relation = relations[extra-1]
	}
	return f
}

func (d *descriptorParser) structure(all []structure, index int32) *structure {
	if index < 0 || int(index) >= len(all) {
		d.fail()
		return new(structure)
	}
	return &all[index]
}

func (d *descriptorParser) eventType(structures []structure) eventType {
	t := eventType{id: d.int32(), label: d.text(), description: d.text(), path: d.text(), timed: d.bool(), thread: d.bool(), stack: d.bool()}
	d.bool() // whether it can be requested
	t.structure = d.structure(structures, d.int32())
	d.int32() // unused
	d.spend(t.weight())
	return t
}

func (d *descriptorParser) poolType(structures []structure) poolType {
	t := poolType{content: content(d.int32()), name: d.text()}
	d.utf8() // its description
	t.key, t.structure = dataType(d.unsigned(1)), d.structure(structures, d.int32())
	if d.spend(t.weight()); !t.key.isInteger() || len(t.fields) == 0 {
		d.fail()
	}
	return t
}

// measure sets the depth of s, and reports whether it is within room. It also refuses an empty
// structure within another. Every value then takes at least a byte, which bounds the work by the input's size.
func (s *structure) measure(room int) bool {
	if s.depth == 0 && room > 0 {
		depth := 1
		for _, f := range s.fields {
			if f.inner == nil {
				continue
			}
			if len(f.inner.fields) == 0 || !f.inner.measure(room-1) {
				return false
			}
			depth = max(depth, f.inner.depth+1)
		}
		s.depth = depth
	}
	return s.depth > 0 && s.depth <= room
}

// weight is the number of fields, of which one with long texts counts several times.
func (s *structure) weight() (fields int) {
	const usualText = 512
	for _, f := range s.fields {
		fields += 1 + (len(f.name)+len(f.label)+len(f.description))/usualText
	}
	return fields
}

// index returns the position of the named field, or -1.
func (s *structure) index(name string) int {
	return slices.IndexFunc(s.fields, func(f field) bool { return f.name == name })
}

// A timing is the end of a descriptor, which differs from chunk to chunk.
type timing struct {
	startMillis, endMillis     int64
	startTicks, ticksPerSecond int64
	locale                     string
	zoneMillis                 int32
}

func parseTiming(c *cursor) timing {
	t := timing{startMillis: c.int64(), endMillis: c.int64(), startTicks: c.int64(), ticksPerSecond: c.int64()}
	c.int64() // the last checkpoint, which the walk over the records finds too
	t.locale, t.zoneMillis = string(c.utf8()), c.int32()
	const latest = 1 << 43 // milliseconds; as nanoseconds, more would overflow
	if t.ticksPerSecond <= 0 || t.startMillis < 0 || t.startMillis >= latest || t.endMillis < 0 || t.endMillis >= latest {
		c.fail()
	}
	return t
}
