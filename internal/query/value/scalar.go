package value

import (
	"math"
	"strings"
	"time"

	"github.com/jfrkit/jfrkit/internal/base/saturate"
	"github.com/jfrkit/jfrkit/internal/format/wire"
)

// Available reports whether v holds a value. JFR has null only for strings and constants.
// For a number it records "not available" as the lowest int or long, as NaN, or as minus infinity.
func (r *Reader) Available(v wire.Value) bool {
	switch {
	case v.Is(wire.Float) || v.Is(wire.Double):
		x := r.Float(v)
		return !math.IsNaN(x) && !math.IsInf(x, -1)
	case v.Is(wire.Int):
		return r.Int(v) != math.MinInt32
	case v.Is(wire.Long) && r.Int(v) == wire.NotAvailable:
		return v.Field.Unsigned && v.Field.Time == wire.NotTime // then it is simply 2^63
	}
	return v.Field != nil
}

// Bool returns a boolean.
func (r *Reader) Bool(v wire.Value) bool { return v.Is(wire.Bool) && r.Data[v.Pos] != 0 }

// Int returns an integer as it is recorded, in the unit of its field.
func (r *Reader) Int(v wire.Value) int64 {
	if v.Field == nil || v.Field.Array || !v.Field.Type.Kind.IsInteger() {
		return 0
	}
	n, _ := v.Field.Integer(r.Data, v.Pos)
	return n
}

// Char returns a char, which may be half of a surrogate pair.
func (r *Reader) Char(v wire.Value) rune {
	if !v.Is(wire.Char) {
		return 0
	}
	unit, _ := v.Field.Integer(r.Data, v.Pos)
	return rune(unit)
}

// Float returns a float or a double.
func (r *Reader) Float(v wire.Value) float64 {
	if !v.Is(wire.Float) && !v.Is(wire.Double) {
		return 0
	}
	x, _ := v.Field.Float(r.Data, v.Pos)
	return x
}

// Time returns an integer as a timestamp in UTC. Without a declared unit it counts ticks, as in the JDK.
func (r *Reader) Time(v wire.Value) time.Time {
	if v.Field == nil {
		return time.Time{}
	}
	return r.Clock.Time(r.Int(v), v.Field.Unit)
}

// Duration returns an integer as a timespan. Without a declared unit it counts ticks, as in the JDK.
func (r *Reader) Duration(v wire.Value) time.Duration {
	if v.Field == nil {
		return 0
	}
	return r.Clock.Duration(r.Int(v), v.Field.Unit)
}

// When returns the start and the duration of the event of type t whose fields begin at position p.
// The start is the zero time if the event has none.
func When(c *wire.Chunk, t *wire.Type, p int) (start time.Time, d time.Duration) {
	recordedStart, recordedDuration := t.Ticks(c.Data, p)
	if t.Start != nil {
		start = c.Clock.Time(recordedStart, t.Start.Unit)
	}
	if t.Duration != nil {
		d = c.Clock.Duration(recordedDuration, t.Duration.Unit)
	}
	return start, d
}

// Stretch is [When] as a start and an end in nanoseconds since 1970. An event without a time is at the chunk's start.
func Stretch(c *wire.Chunk, t *wire.Type, p int) (start, end int64) {
	if t.Start == nil {
		return c.Header.StartNanos, c.Header.StartNanos
	}
	start, duration := t.Ticks(c.Data, p)
	if t.Start.Unit == wire.Ticks {
		start = c.Clock.Instant(start)
	} else {
		start = Nanos(c.Clock.Time(start, t.Start.Unit))
	}
	if t.Duration == nil || duration <= 0 || duration == wire.Forever {
		return start, start
	}
	return start, saturate.AddSigned(start, int64(c.Clock.Duration(duration, t.Duration.Unit)))
}

// Nanos returns t in nanoseconds since 1970, or the nearest number that there is.
func Nanos(t time.Time) int64 { return int64(t.Sub(time.Unix(0, 0))) }

// Text returns a string as valid UTF-8.
func (r *Reader) Text(v wire.Value) string {
	r.scratch = r.AppendString(r.scratch[:0], v)
	return string(r.scratch)
}

// ShortText is [Reader.Text] for a name that will be kept, cut to 1 KiB. Real names are
// shorter, but a few bytes of keys can refer to one huge string any number of times.
func (r *Reader) ShortText(v wire.Value) string {
	const longest = 1 << 10
	if !v.IsString() {
		return ""
	}
	if text, ok := r.shortTexts[v.Pos]; ok {
		return text
	}
	text := r.Text(v)
	cut := len(text) > longest
	if cut {
		text = strings.ToValidUTF8(text[:longest], "") + "..."
	}
	if cut || v.Pool != nil {
		r.shortTexts[v.Pos] = text
	}
	return text
}

// hasText reports whether v is a string that is not empty, without decoding it.
func (r *Reader) hasText(v wire.Value) bool {
	if !v.IsString() || r.Data[v.Pos] == wire.StringEmpty {
		return false
	}
	length, _ := wire.Varint(r.Data, v.Pos+1)
	return length > 0
}

// Figure reads a size, a count or a share from a field of the event at p. The JVM writes a negative one for "no limit" or "not known".
func (r *Reader) Figure(field Path, p int) (x float64, known bool) {
	v := r.Get(field, p)
	if v.Is(wire.Float) || v.Is(wire.Double) {
		x = r.Float(v)
	} else {
		x = float64(r.Int(v))
	}
	return x, r.Available(v) && x >= 0 && x < 1<<62
}
