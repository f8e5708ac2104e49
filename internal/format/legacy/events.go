package legacy

import (
	"math"
	"strconv"

	"github.com/jfrkit/jfrkit/internal/format/encode"
	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/schema"
)

// addEvent converts the event at the cursor, and reports whether its fields filled its record.
func (k *chunk) addEvent(c *cursor, l *eventLayout) bool {
	end := c.int64()
	start := end
	if l.timed {
		start = c.int64()
	}
	fields := *c
	b := k.record[:0]
	if l.isSetting {
		c.skipStruct(l.from)
		b = k.appendSettings(b, fields, l, k.outputTicks(end))
	} else {
		b = wire.AppendVarint(encode.BeginRecord(b, l.id), uint64(k.outputTicks(start)))
		if l.timed {
			b = wire.AppendVarint(b, uint64(k.outputTicks(end)-k.outputTicks(start)))
		}
		b = encode.EndRecord(k.appendStruct(b, c, &l.layout, end), 0)
	}
	if k.record = b; c.finished() && !k.repeatsError(fields, l, end) {
		k.out.AddEvents(b)
	}
	return c.finished()
}

// hasSettings reports whether s is the usual record of all the settings of one event type.
func hasSettings(s *structure) bool {
	has := func(name string, t dataType) bool {
		i := s.index(name)
		return i >= 0 && s.fields[i].data == t && !s.fields[i].array
	}
	return has("id", i32) && has("enabled", boolean) && has("stacktrace", boolean) && has("threshold", i64) && has("period", i64)
}

func (t *types) settingFields() []schema.Field {
	return []schema.Field{
		{Name: "id", Type: t.primitives[wire.Long], Annotations: describe("Event Id", "")},
		{Name: "name", Type: t.primitives[wire.String], Annotations: describe("Setting Name", "")},
		{Name: "value", Type: t.primitives[wire.String], Annotations: describe("Setting Value", "")},
	}
}

// appendSettings makes an event of each setting that a record has, with the text that JDK Mission Control shows.
func (k *chunk) appendSettings(b []byte, fields cursor, l *eventLayout, ticks int64) []byte {
	read := func(name string) (int64, content) {
		c := fields
		if f := c.seek(l.from, name); f != nil {
			return c.integer(f.data), f.content
		}
		return 0, plain
	}
	var subject uint64 // no type has this ID
	if id, _ := read("id"); k.events[int32(id)] != nil {
		subject = k.events[int32(id)].id
	}
	add := func(name, text string) {
		start := len(b)
		b = wire.AppendVarint(wire.AppendVarint(encode.BeginRecord(b, l.id), uint64(ticks)), subject)
		b = encode.EndRecord(encode.AppendString(encode.AppendString(b, name), text), start)
	}
	for _, name := range []string{"enabled", "stacktrace"} {
		on, _ := read(name)
		add(name, strconv.FormatBool(on != 0))
	}
	for _, name := range []string{"threshold", "period"} {
		switch n, unit := read(name); {
		case n == math.MinInt64 || n == math.MaxInt64: // the event has no such setting
		case n == 0 && name == "period":
			add(name, "everyChunk")
		case unit == millis:
			add(name, strconv.FormatInt(n, 10)+" ms")
		default:
			add(name, strconv.FormatInt(n, 10)+" ns")
		}
	}
	return b
}
