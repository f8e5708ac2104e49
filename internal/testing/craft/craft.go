// Package craft builds chunks byte by byte, for tests that need what no sane writer produces.
package craft

import (
	"encoding/binary"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/jfrkit/jfrkit/internal/format/encode"
	"github.com/jfrkit/jfrkit/internal/format/wire"
)

// Start is when a chunk begins, at StartTicks, unless its header is changed.
var Start = time.Date(2026, 1, 31, 12, 0, 0, 0, time.UTC)

// StartTicks is the tick counter at Start.
const StartTicks = 1_000_000_000

// A Chunk collects declarations and records. Its methods panic on misuse.
type Chunk struct {
	Header     wire.Header // Bytes fills in the size and the offsets
	MetadataID uint64      // if zero, a hash of the metadata

	// If set, Bytes calls these just before it encodes the metadata and the header.
	EditMetadata func(root *wire.Element)
	EditHeader   func(*wire.Header)

	firstID        uint64
	ids            map[string]uint64
	classes        []wire.Element
	records        []byte
	lastCheckpoint int64
}

// Blank returns a chunk of ten seconds that declares nothing, and numbers its types from firstID.
func Blank(firstID uint64) *Chunk {
	return &Chunk{firstID: firstID, ids: make(map[string]uint64), Header: wire.Header{
		Major: 2, Flags: wire.FlagCompressed,
		StartNanos: Start.UnixNano(), DurationNanos: 10e9, StartTicks: StartTicks, TicksPerSecond: 1e9,
	}}
}

// New is [Blank] with the primitives and the usual annotations declared.
func New(firstID uint64) *Chunk {
	c := Blank(firstID)
	for name := range strings.FieldsSeq("boolean byte char short int long float double java.lang.String") {
		c.Struct(name)
	}
	c.Annotation("jdk.jfr.Timestamp", "value java.lang.String")
	c.Annotation("jdk.jfr.Timespan", "value java.lang.String")
	c.Annotation("jdk.jfr.Unsigned")
	return c
}

// ID returns the ID of a type, which need not be declared yet.
func (c *Chunk) ID(name string) uint64 {
	if _, ok := c.ids[name]; !ok {
		c.ids[name] = c.firstID + uint64(len(c.ids))
	}
	return c.ids[name]
}

// SetID chooses the ID of a type, for all that is declared or added from now on.
func (c *Chunk) SetID(name string, id uint64) { c.ids[name] = id }

// Struct declares a type. A field is its name, its type, and any annotations:
// "frames []Frame", "thread *java.lang.Thread", "wait long Timespan=TICKS Unsigned".
// A name may be quoted, and an annotation without a dot is in jdk.jfr.
func (c *Chunk) Struct(name string, fields ...string) { c.declare(name, "", "", fields...) }

// Simple declares a wrapper around one field.
func (c *Chunk) Simple(name, field string) { c.declare(name, "simpleType", "true", field) }

// Annotation declares an annotation type.
func (c *Chunk) Annotation(name string, members ...string) {
	c.declare(name, "superType", "java.lang.annotation.Annotation", members...)
}

// EventType declares an event type. The field "startTime" needs no type.
func (c *Chunk) EventType(name string, fields ...string) {
	c.declare(name, "superType", "jdk.jfr.Event", fields...)
}

func (c *Chunk) declare(name, key, value string, fields ...string) {
	class := wire.Element{Name: "class", Attrs: attrs("name", name, "id", c.idText(name))}
	if key != "" {
		class.Attrs = append(class.Attrs, attrs(key, value)...)
	}
	for _, f := range fields {
		if f == "startTime" {
			f += " long Timestamp=TICKS"
		}
		class.Children = append(class.Children, c.field(fieldWords(f)))
	}
	c.classes = append(c.classes, class)
}

func fieldWords(field string) []string {
	quoted, err := strconv.QuotedPrefix(field)
	if err != nil {
		return strings.Fields(field)
	}
	name, _ := strconv.Unquote(quoted)
	return append([]string{name}, strings.Fields(field[len(quoted):])...)
}

func (c *Chunk) field(words []string) wire.Element {
	typeName, array := strings.CutPrefix(words[1], "[]")
	typeName, pooled := strings.CutPrefix(typeName, "*")
	f := wire.Element{Name: "field", Attrs: attrs("name", words[0], "class", c.idText(typeName))}
	if array {
		f.Attrs = append(f.Attrs, attrs("dimension", "1")...)
	}
	if pooled {
		f.Attrs = append(f.Attrs, attrs("constantPool", "true")...)
	}
	for _, word := range words[2:] {
		name, value, hasValue := strings.Cut(word, "=")
		if !strings.Contains(name, ".") {
			name = "jdk.jfr." + name
		}
		a := wire.Element{Name: "annotation", Attrs: attrs("class", c.idText(name))}
		if hasValue {
			a.Attrs = append(a.Attrs, attrs("value", value)...)
		}
		f.Children = append(f.Children, a)
	}
	return f
}

func (c *Chunk) idText(name string) string { return strconv.FormatUint(c.ID(name), 10) }

func attrs(pairs ...string) (list []wire.Attr) {
	for i := 0; i < len(pairs); i += 2 {
		list = append(list, wire.Attr{Key: pairs[i], Value: pairs[i+1]})
	}
	return list
}

// Values encodes its arguments by their Go type: an int or uint64 as a varint,
// a string as UTF-8, a bool or a float as such, and a []byte as it is.
func Values(values ...any) (b []byte) {
	for _, v := range values {
		switch v := v.(type) {
		case int:
			b = wire.AppendVarint(b, uint64(v))
		case uint64:
			b = wire.AppendVarint(b, v)
		case string:
			b = encode.AppendString(b, v)
		case bool:
			b = append(b, 0)
			if v {
				b[len(b)-1] = 1
			}
		case float32:
			b = binary.BigEndian.AppendUint32(b, math.Float32bits(v))
		case float64:
			b = binary.BigEndian.AppendUint64(b, math.Float64bits(v))
		case []byte:
			b = append(b, v...)
		default:
			panic(fmt.Sprintf("craft: cannot encode a %T", v))
		}
	}
	return b
}

// Event adds an event with the given [Values].
func (c *Chunk) Event(name string, values ...any) {
	c.Raw(encode.AppendRecord(nil, c.ID(name), Values(values...)))
}

// Raw adds bytes where a record belongs.
func (c *Chunk) Raw(record []byte) { c.records = append(c.records, record...) }

// Pool encodes a pool for [Chunk.Checkpoint]. Each entry is the [Values] of its key and its fields.
func (c *Chunk) Pool(name string, entries ...[]byte) []byte {
	b := Values(c.ID(name), len(entries))
	for _, e := range entries {
		b = append(b, e...)
	}
	return b
}

// Constant adds a checkpoint with one constant, given as the [Values] of its key and its fields.
func (c *Chunk) Constant(name string, keyAndFields ...any) {
	c.Checkpoint(c.Pool(name, Values(keyAndFields...)))
}

// Checkpoint adds a checkpoint.
func (c *Chunk) Checkpoint(pools ...[]byte) {
	at, delta := int64(wire.HeaderSize+len(c.records)), int64(0)
	if c.lastCheckpoint != 0 {
		delta = c.lastCheckpoint - at
	}
	body := Values(uint64(c.Header.StartTicks), 0, uint64(delta), false, len(pools))
	for _, p := range pools {
		body = append(body, p...)
	}
	c.Raw(encode.AppendRecord(nil, wire.CheckpointID, body))
	c.lastCheckpoint = at
}

// Bytes returns the finished chunk, with its metadata last.
func (c *Chunk) Bytes() []byte {
	if c.lastCheckpoint == 0 {
		c.Checkpoint()
	}
	h, metadata := c.Header, c.metadata()
	h.CheckpointOffset, h.MetadataOffset = c.lastCheckpoint, int64(wire.HeaderSize+len(c.records))
	h.Size = h.MetadataOffset + int64(len(metadata))
	if c.EditHeader != nil {
		c.EditHeader(&h)
	}
	return append(append(h.Append(nil), c.records...), metadata...)
}

func (c *Chunk) metadata() []byte {
	root := &wire.Element{Name: "root", Children: []wire.Element{{Name: "metadata", Children: c.classes}, {Name: "region"}}}
	if c.EditMetadata != nil {
		c.EditMetadata(root)
	}
	record := encode.Metadata(root)
	if c.MetadataID == 0 {
		return record
	}
	const beforeStrings = 5 // size, record ID, start, duration and metadata ID
	return encode.AppendRecord(nil, wire.MetadataID, Values(0, 0, c.MetadataID, record[wire.SkipVarints(record, 0, beforeStrings):]))
}
