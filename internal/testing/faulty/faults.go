package faulty

import (
	"slices"

	"github.com/jfrkit/jfrkit/internal/format/wire"
)

// A Fault is a small recording with one thing wrong.
type Fault struct {
	Name      string
	Rule      string // of the checker, which must report it
	Recording []byte

	Lasting  bool // a rewrite keeps it, because it lies in the values themselves
	Reshaped bool // a rewrite changes which fields the events have, or how a value is shown
}

// Ticking returns a chunk with one event on the thread with key 1, whose name is text or already encoded.
func Ticking(thread any) Chunk {
	return Chunk{
		Events:      [][]byte{Event(Tick, 2000, 300, 1)},
		Checkpoints: [][]Pool{{One(Thread, 1, thread, 7)}},
	}
}

// Single returns a chunk with one event, whose type has the given fields.
func Single(fields string, values ...any) Chunk {
	return Chunk{Classes: []string{"100 event test.Tick " + fields}, Events: [][]byte{Event(Tick, values...)}}
}

// With returns c with further classes, and a further checkpoint if there are pools.
func (c Chunk) With(classes []string, pools ...Pool) Chunk {
	c.Classes = slices.Concat(c.Classes, classes)
	if pools != nil {
		c.Checkpoints = append(slices.Clone(c.Checkpoints), pools)
	}
	return c
}

func (c Chunk) header(edit func(*wire.Header)) Chunk { c.EditHeader = edit; return c }

func (c Chunk) tree(edit func(*wire.Element)) Chunk { c.EditMetadata = edit; return c }

func (c Chunk) metadataID(id uint64) Chunk { c.MetadataID = id; return c }

// next moves c one nanosecond and one tick later, so that it can follow a default chunk on the same clock.
func (c Chunk) next() Chunk {
	c.Delay = 1
	return c.header(func(h *wire.Header) { h.StartTicks++ })
}

// Faults returns a recording for each way in which a consumer is known to go wrong.
func Faults() []Fault {
	return slices.Concat(chunkFaults(), typeFaults(), constantFaults(), joinFaults())
}

func fault(name, rule string, chunks ...Chunk) Fault {
	return Fault{Name: name, Rule: rule, Recording: Join(chunks...)}
}

func lasting(f Fault) Fault { f.Lasting = true; return f }

func reshaped(f Fault) Fault { f.Reshaped = true; return f }

func chunkFaults() []Fault {
	main := Ticking("main")
	spare, unknown := main, main
	spare.Events = [][]byte{Event(Tick, 2000, 300, 1, 0, 0), Event(Tick, 2500, 300, 1, 0, 0)}
	unknown.Events = append(unknown.Events, Event(77, 2000, "unknown"))
	return []Fault{
		fault("unfinished", "unfinished", main.header(func(h *wire.Header) { h.State = 2 })),
		{Name: "trailing bytes", Rule: "damaged", Recording: append(Join(main), "junk"...)},
		fault("wrong metadata offset", "metadata-offset", main.header(func(h *wire.Header) { h.MetadataOffset = h.CheckpointOffset })),
		fault("wrong checkpoint offset", "checkpoint-chain", main.header(func(h *wire.Header) { h.CheckpointOffset = wire.HeaderSize })),
		fault("no checkpoint offset", "no-checkpoint", main.header(func(h *wire.Header) { h.CheckpointOffset = 0 })),
		fault("fixed-width flag", "fixed-width-flag", main.header(func(h *wire.Header) { h.Flags = 0 })),
		fault("spare bytes", "spare-bytes", spare),
		fault("undeclared record", "undeclared-event", unknown),
	}
}

func typeFaults() []Fault {
	main := Ticking("main")
	const start, duration = "startTime:long@jdk.jfr.Timestamp=TICKS", "duration:long@jdk.jfr.Timespan=TICKS"
	return []Fault{
		fault("no region", "no-region", main.tree(func(root *wire.Element) { root.Children = root.Children[:1] })),
		fault("unknown element", "unknown-element", main.tree(func(root *wire.Element) {
			root.Children = append(root.Children, wire.Element{Name: "extra"})
		})),
		fault("false flag", "false-flag", Single(Times+" n:int", 2000, 300, 5).tree(func(root *wire.Element) {
			classes := root.Children[0].Children
			n := &classes[len(classes)-1].Children[2]
			n.Attrs = append(n.Attrs, wire.Attr{Key: "constantPool", Value: "false"})
		})),
		reshaped(fault("event name", "event-name", main.With([]string{"100 event my-app.2nd.int " + Times + " eventThread:*java.lang.Thread"}))),
		fault("undeclared annotation", "undeclared-type", Single(Times+" n:int@test.Missing", 2000, 300, 5)),
		fault("undeclared field type", "undeclared-type", Single(Times+" n:*test.Missing", 2000, 300, 5)),
		fault("annotation without value", "annotation-member", Single(Times+" n:int@jdk.jfr.Timespan", 2000, 300, 5)),
		fault("empty category", "annotation-member", main.With([]string{"13 annotation jdk.jfr.Category value:[]java.lang.String"}).tree(func(root *wire.Element) {
			tick := &root.Children[0].Children[len(standard)-1]
			tick.Children = append(tick.Children, wire.Element{Name: "annotation", Attrs: []wire.Attr{{Key: "class", Value: "13"}}})
		})),
		lasting(fault("negative byte", "byte-sign", Single(Times+" n:byte", 2000, 300, []byte{0xfd}).With([]string{"8 byte"}))),
		fault("type without fields", "fieldless-type", main.With([]string{"30 test.Empty", "31 test.Holder empty:test.Empty"})),
		fault("start third", "field-order", Single("flag:boolean n:long "+start, 1, 6, 2000)),
		fault("duration third", "field-order", Single(start+" flag:boolean "+duration, 2000, 1, 300)),
		reshaped(fault("no start", "field-order", Single("text:java.lang.String", "hello"))),
		reshaped(fault("duration as text", "field-order", Single(start+" duration:java.lang.String", 2000, "long"))),
		fault("timestamp in nanoseconds", "timestamp-unit", Single(Times+" at:long@jdk.jfr.Timestamp=NANOSECONDS_SINCE_EPOCH", 2000, 300, wire.AppendVarint(nil, chunkStart+5))),
		reshaped(fault("dotted time", "dotted-time", Single(Times+" http.time:long@jdk.jfr.Timespan=TICKS http_time:int", 2000, 300, 5, 7))),
		reshaped(fault("nested dotted time", "dotted-time", Single(Times+" call:test.Call", 2000, 300, 5, 7).
			With([]string{"30 test.Call http.time:long@jdk.jfr.Timespan=TICKS n:int"}))),
		lasting(fault("inline thread", "inline-thread", Single(Times+" eventThread:java.lang.Thread", 2000, 300, "main", 7))),
		lasting(fault("array", "array", Single(Times+" list:[]int", 2000, 300, 2, 5, 6))),
		lasting(fault("short frame", "frame-fields", main.With([]string{"25 jdk.types.StackFrame method:*jdk.types.Method"}))),
	}
}

func constantFaults() []Fault {
	main := Ticking("main")
	pooledText := []byte{wire.StringPooled, 9}
	sample := Chunk{
		Classes: []string{"100 event jdk.ExecutionSample startTime:long@jdk.jfr.Timestamp=TICKS sampledThread:*java.lang.Thread stackTrace:*jdk.types.StackTrace"},
		Events:  [][]byte{Event(Tick, 2000, 2, 0)},
	}
	holder := func(field string, value ...any) Chunk {
		return Single(Times+" held:*test.Holder", 2000, 300, 1).With([]string{"30 test.Holder n:int " + field}, One(30, append([]any{1, 5}, value...)...))
	}
	return []Fault{
		fault("empty pool", "empty-pool", main.With(nil, Pool{Type: Symbol})),
		fault("key minus one", "key-minus-one", Single(Times+" eventThread:*java.lang.Thread", 2000, 300, -1).With(nil, One(Thread, -1, "main", 7))),
		fault("duplicate key", "duplicate-key", main.With(nil, One(Thread, 1, "renamed", 7))),
		fault("pooled string in a constant", "pooled-string", holder("text:java.lang.String", pooledText).With(nil, One(String, 9, "pooled"))),
		fault("modified UTF-8", "modified-utf8", Ticking([]byte("\x03\x0d\xed\xa0\xbd\xed\xb8\x80 \xc0\x80 \xed\xa0\x80"))),
		fault("pool in two checkpoints", "lost-constants", sample.With(nil, One(Thread, 1, "first", 7)).With(nil, One(Thread, 2, "second", 8))),
		lasting(fault("cycle", "cycle", holder("next:*test.Holder", 1))),
		lasting(fault("short in a constant", "parser-error", holder("m:short", 6))),
		lasting(fault("pooled number", "pooled-number", Single(Times+" n:*long", 2000, 300, 1).With(nil, One(5, 1, 42)))),
		lasting(fault("array of threads", "pooled-array", Single(Times+" threads:[]*java.lang.Thread", 2000, 300, 1, 1).With(nil, One(Thread, 1, "main", 7)))),
		lasting(fault("frame without method", "broken-frame", Single(Times+" stackTrace:*jdk.types.StackTrace", 2000, 300, 1).With(nil, One(Stack, 1, 0, 1, 5, 10, 0, 0)))),
	}
}

func joinFaults() []Fault {
	main := Ticking("main")
	late, fast := main, main.next()
	late.Delay = 5e9
	fast.Rate = 2_799_998_858
	threadless := main.next()
	threadless.Checkpoints = nil
	wider := Single(Times+" eventThread:*java.lang.Thread", 2000, 300, 2).
		With([]string{"20 java.lang.Thread osName:java.lang.String javaName:java.lang.String javaThreadId:long"}, One(Thread, 2, "os", "other", 8))
	return []Fault{
		fault("reused key", "reused-key", main, Ticking("other").next()),
		fault("key no longer defined", "reused-key", main, threadless),
		fault("reused metadata ID", "reused-metadata-id", main.metadataID(2),
			Single(Times+" n:int", 2000, 300, 5).With([]string{"100 event test.Tock " + Times + " n:int"}).next().metadataID(2)),
		lasting(fault("other fields", "renamed-type", main, Single(Times+" n:int", 2000, 300, 5).next())),
		fault("reused type ID", "reused-type-id", wider, main.next()),
		fault("another clock", "clock", main, late),
		fault("another tick rate", "clock", main, fast),
		fault("equal starts", "equal-start", main, main),
	}
}
