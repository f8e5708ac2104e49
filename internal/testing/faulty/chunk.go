// Package faulty builds recordings that trouble other readers, and asks the JDK
// what it makes of them, for the tests of the checker and the rewriter.
package faulty

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/jfrkit/jfrkit/internal/format/encode"
	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/testing/craft"
)

// chunkStart is when a chunk begins unless it says otherwise, in nanoseconds since the Unix epoch.
const chunkStart = 1_700_000_000e9

// The IDs of the standard classes that have constants, and of the usual event type.
const (
	String = 10
	Thread = 20
	Class  = 21
	Method = 22
	Symbol = 23
	Stack  = 24
	Tick   = 100
)

// standard declares what the consumers insist on. See [Chunk.Classes] for the notation.
var standard = []string{
	"2 boolean", "3 short", "4 int", "5 long", "6 float", "7 double", "10 java.lang.String",
	"11 annotation jdk.jfr.Timestamp value:java.lang.String",
	"12 annotation jdk.jfr.Timespan value:java.lang.String",
	"20 java.lang.Thread javaName:java.lang.String javaThreadId:long",
	"21 java.lang.Class name:*jdk.types.Symbol",
	"22 jdk.types.Method type:*java.lang.Class name:*jdk.types.Symbol descriptor:*jdk.types.Symbol",
	"23 simple jdk.types.Symbol string:java.lang.String",
	"24 jdk.types.StackTrace truncated:boolean frames:[]jdk.types.StackFrame",
	"25 jdk.types.StackFrame method:*jdk.types.Method lineNumber:int bytecodeIndex:int type:*jdk.types.FrameType",
	"26 simple jdk.types.FrameType description:java.lang.String",
	"27 simple jdk.types.ThreadState name:java.lang.String",
	"28 jdk.types.Package name:*jdk.types.Symbol",
	"29 jdk.types.ClassLoader name:*jdk.types.Symbol",
	"100 event test.Tick " + Times + " eventThread:*java.lang.Thread",
}

// Times declares the fields with which an event begins.
const Times = "startTime:long@jdk.jfr.Timestamp=TICKS duration:long@jdk.jfr.Timespan=TICKS"

// A Chunk describes a chunk of one second. The zero value is a sound one without events.
type Chunk struct {
	// Classes adds to the standard ones, or replaces those of the same ID. Each is written
	// "ID [event|simple|annotation] NAME FIELD...", and a field "NAME:[[]][*]TYPE[@ANNOTATION[=VALUE]]".
	Classes     []string
	Events      [][]byte // whole records
	Checkpoints [][]Pool

	Delay      int64 // of the start, in nanoseconds after chunkStart
	Rate       int64 // ticks a second; 1e9 if zero. The counter is 1000 at the start.
	MetadataID uint64

	EditMetadata func(root *wire.Element)
	EditHeader   func(*wire.Header)
}

// A Pool is a type ID and entries, each made by [craft.Values] from a key and a value.
type Pool struct {
	Type    uint64
	Entries [][]byte
}

// One returns a pool with one entry.
func One(typeID uint64, keyAndValue ...any) Pool {
	return Pool{typeID, [][]byte{craft.Values(keyAndValue...)}}
}

// Event returns a record that holds [craft.Values].
func Event(typeID uint64, values ...any) []byte {
	return encode.AppendRecord(nil, typeID, craft.Values(values...))
}

// Join returns the chunks as one recording.
func Join(chunks ...Chunk) []byte {
	var b []byte
	for _, c := range chunks {
		b = append(b, c.encode()...)
	}
	return b
}

func (c Chunk) encode() []byte {
	const firstUndeclaredID = 900
	out := craft.Blank(firstUndeclaredID)
	out.MetadataID, out.EditMetadata, out.EditHeader = c.MetadataID, c.EditMetadata, c.EditHeader
	h := &out.Header
	h.Minor = 1
	h.StartNanos, h.DurationNanos = chunkStart+c.Delay, 1e9
	h.StartTicks, h.TicksPerSecond = 1000, cmp.Or(c.Rate, 1e9)
	declare(out, slices.Concat(standard, c.Classes))
	out.Raw(slices.Concat(c.Events...))
	for _, pools := range c.Checkpoints {
		var encoded [][]byte
		for _, p := range pools {
			encoded = append(encoded, craft.Values(p.Type, len(p.Entries), slices.Concat(p.Entries...)))
		}
		out.Checkpoint(encoded...)
	}
	return out.Bytes()
}

// A class is one of [Chunk.Classes], with its fields in the notation of package craft.
type class struct {
	id         uint64
	kind, name string
	fields     []string
}

func parseClass(spec string) class {
	words := strings.Fields(spec)
	if !slices.Contains([]string{"event", "simple", "annotation"}, words[1]) {
		words = slices.Insert(words, 1, "")
	}
	id, err := strconv.ParseUint(words[0], 10, 64)
	if err != nil {
		panic(err)
	}
	k := class{id: id, kind: words[1], name: words[2]}
	for _, field := range words[3:] {
		k.fields = append(k.fields, strings.NewReplacer(":", " ", "@", " ").Replace(field))
	}
	return k
}

func declare(out *craft.Chunk, specs []string) {
	var classes []class
	for _, spec := range specs {
		k := parseClass(spec)
		classes = append(slices.DeleteFunc(classes, func(old class) bool { return old.id == k.id }), k)
	}
	for _, k := range classes {
		out.SetID(k.name, k.id) // a field may name a later class
	}
	for _, k := range classes {
		out.SetID(k.name, k.id) // again, since two classes may share a name
		switch k.kind {
		case "event":
			out.EventType(k.name, k.fields...)
		case "simple":
			out.Simple(k.name, k.fields[0])
		case "annotation":
			out.Annotation(k.name, k.fields...)
		default:
			out.Struct(k.name, k.fields...)
		}
	}
}
