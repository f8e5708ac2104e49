package craft

import (
	"encoding/binary"
	"slices"
	"strconv"
	"strings"
	"time"
)

// An Old collects the declarations and records of a chunk in format 0.9. Its methods panic on misuse.
type Old struct {
	Start          time.Time
	Duration       time.Duration
	TicksPerSecond int64 // the counter is at StartTicks when the chunk begins

	producers      []*oldProducer
	records        []byte
	lastCheckpoint int64
}

type oldProducer struct {
	uri                    string
	structs, events, pools [][]byte
}

// The pools of [NewOld], by their content types.
const (
	OldThreads     = 7
	OldJavaThreads = 8
	OldStacks      = 9
	OldClasses     = 10
	OldGroups      = 31
	OldMethods     = 32
	OldSymbols     = 33
	OldFrameTypes  = 35
)

// NewOld returns a chunk of ten seconds whose first producer is HotSpot, with the pools that JDK 7 has for threads and stacks.
func NewOld() *Old {
	o := &Old{Start: Start, Duration: 10 * time.Second, TicksPerSecond: 1e9}
	o.Producer("http://www.oracle.com/hotspot/jvm/")
	o.PoolType(OldThreads, "Thread", "u32", "name utf")
	o.PoolType(OldJavaThreads, "JavaThread", "u64", "thread u32/7", "allocInsideTla u64/1", "group u32/31")
	o.PoolType(OldGroups, "ThreadGroup", "u32", "parent u32/31", "name utf")
	o.PoolType(OldClasses, "Class", "u64", "loaderClass u64/10", "name u64/33", "modifiers i16")
	o.PoolType(OldMethods, "Method", "u64", "class u64/10", "name u64/33", "signature u64/33", "modifiers i16")
	o.PoolType(OldSymbols, "UTFConstant", "u64", "utf8 utf")
	o.PoolType(OldStacks, "StackTrace", "u64", "truncated bool", "frames structs"+o.Struct("method u64/32", "line i32", "type u8/35"))
	o.PoolType(OldFrameTypes, "FrameType", "u8", "desc utf")
	return o
}

// Producer begins another producer, to which the declarations that follow belong.
func (o *Old) Producer(uri string) { o.producers = append(o.producers, &oldProducer{uri: uri}) }

var oldDataTypes = strings.Fields("bool i8 u8 i16 u16 i32 u32 i64 u64 f32 f64 utf utf16 array struct structs")

// Struct declares a structure, and returns what to put after "struct" or "structs" to refer to it.
// A field is its name and its data type, perhaps with a content type and an extra: "size u64/1", "numbers array#5".
func (o *Old) Struct(fields ...string) string { return "#" + strconv.Itoa(int(o.structure(fields))) }

func (o *Old) structure(fields []string) int32 {
	b := Fixed(int32(len(fields)))
	for _, f := range fields {
		name, data, _ := strings.Cut(f, " ")
		data, extraText, _ := strings.Cut(data, "#")
		data, contentText, _ := strings.Cut(data, "/")
		extra, _ := strconv.Atoi(extraText)
		content, _ := strconv.Atoi(contentText)
		b = append(b, Fixed(name, "", "", uint8(0), uint8(slices.Index(oldDataTypes, data)), int32(content), int32(extra), int32(0))...)
	}
	p := o.producers[len(o.producers)-1]
	p.structs = append(p.structs, b)
	return int32(len(p.structs) - 1)
}

// EventType declares an event. Has may name any of "start", "thread" and "stack", which its records then have before their fields.
func (o *Old) EventType(id int32, path, has string, fields ...string) {
	p := o.producers[len(o.producers)-1]
	p.events = append(p.events, Fixed(id, "", "", path,
		strings.Contains(has, "start"), strings.Contains(has, "thread"), strings.Contains(has, "stack"), false, o.structure(fields), int32(0)))
}

// PoolType declares a pool whose keys have the named data type.
func (o *Old) PoolType(content int32, name, key string, fields ...string) {
	p := o.producers[len(o.producers)-1]
	p.pools = append(p.pools, Fixed(content, name, "", uint8(slices.Index(oldDataTypes, key)), o.structure(fields)))
}

// Fixed encodes its arguments by their Go type: a string as UTF-8, a []uint16 as UTF-16, a []byte as it is,
// an int as 64 bits, and other numbers in their own width.
func Fixed(values ...any) (b []byte) {
	for _, v := range values {
		switch v := v.(type) {
		case string:
			b = append(binary.BigEndian.AppendUint16(b, uint16(len(v))), v...)
			continue
		case int:
			b = binary.BigEndian.AppendUint64(b, uint64(v))
			continue
		case []uint16:
			b = binary.BigEndian.AppendUint32(b, uint32(len(v)))
		}
		var err error
		if b, err = binary.Append(b, binary.BigEndian, v); err != nil {
			panic(err)
		}
	}
	return b
}

// Ticks returns the counter at a time into the chunk.
func (o *Old) Ticks(at time.Duration) int64 {
	return StartTicks + int64(at.Seconds()*float64(o.TicksPerSecond)+0.5)
}

func oldRecord(id int32, body []byte) []byte { return Fixed(int32(len(body)+8), id, body) }

// Event adds an event that ends at a time into the chunk, with its other [Fixed] values.
func (o *Old) Event(id int32, end time.Duration, values ...any) {
	o.records = append(o.records, oldRecord(id, Fixed(o.Ticks(end), Fixed(values...)))...)
}

// OldPool encodes a pool for [Old.Checkpoint]. Each entry is the [Fixed] values of its key and its fields.
func OldPool(content int32, entries ...[]byte) []byte {
	return Fixed(content, int32(len(entries)), slices.Concat(entries...))
}

// Checkpoint adds a checkpoint at a time into the chunk.
func (o *Old) Checkpoint(at time.Duration, pools ...[]byte) {
	previous := o.lastCheckpoint
	o.lastCheckpoint = int64(16 + len(o.records))
	o.Event(1, at, previous, slices.Concat(pools...))
}

// Bytes returns the finished chunk.
func (o *Old) Bytes() []byte {
	list := func(items [][]byte) []byte { return Fixed(int32(len(items)), slices.Concat(items...)) }
	var producers [][]byte
	for i, p := range o.producers {
		producers = append(producers, Fixed(int32(i+1), "", "", p.uri, list(nil), list(p.structs), list(p.events), list(p.pools)))
	}
	descriptor := Fixed(list(producers), o.Start.UnixMilli(), o.Start.Add(o.Duration).UnixMilli(), StartTicks, o.TicksPerSecond, o.lastCheckpoint, "en", int32(0))
	return Fixed([]byte("FLR\x00\x00\x00\x00\x09"), 16+len(o.records), o.records, oldRecord(0, descriptor))
}

// OldSample returns a chunk with a collection, a sample of the thread main in app/Main.run, and an application's event.
func OldSample() *Old {
	const ms = time.Millisecond
	o := NewOld()
	o.TicksPerSecond = 2_400_000_000
	o.PoolType(36, "GCName", "u8", "name utf")
	o.PoolType(37, "GCCause", "u16", "cause utf")
	o.EventType(3, "vm/gc/collector/garbage_collection", "start", "gcId u32", "name u8/36", "cause u16/37", "sumOfPauses i64/5", "longestPause i64/5")
	o.EventType(4, "vm/gc/phases/pause", "start", "gcId u32", "name utf")
	o.EventType(5, "vm/prof/execution_sample", "", "sampledThread u32/7", "stackTrace u64/9")
	o.Producer("http://www.example.com/shop/")
	o.EventType(4100, "cart/add", "start thread stack", "item utf16", "size i64/1")

	o.Event(4, 1030*ms, o.Ticks(1000*ms), uint32(7), "GC Pause")
	o.Event(3, 1030*ms, o.Ticks(1000*ms), uint32(7), uint8(0), uint16(0), 72_000_000, 72_000_000)
	o.Event(5, 2000*ms, uint32(40), 1)
	o.Event(4100, 3500*ms, o.Ticks(3000*ms), uint32(40), 1, []uint16{'t', 0xe9}, 2048)
	o.Checkpoint(o.Duration,
		OldPool(36, Fixed(uint8(0), "ParallelOld")), OldPool(37, Fixed(uint16(0), "System.gc()")),
		OldPool(OldThreads, Fixed(uint32(40), "main")), OldPool(OldJavaThreads, Fixed(1, uint32(40), 0, uint32(2))),
		OldPool(OldGroups, Fixed(uint32(2), uint32(0), "workers")),
		OldPool(OldSymbols, Fixed(1, "app/Main"), Fixed(2, "run"), Fixed(3, "()V")),
		OldPool(OldClasses, Fixed(1, 0, 1, int16(1))), OldPool(OldMethods, Fixed(1, 1, 2, 3, int16(1))),
		OldPool(OldFrameTypes, Fixed(uint8(0), "Interpreted")),
		OldPool(OldStacks, Fixed(1, false, int32(1), 1, int32(12), uint8(0))))
	return o
}
