package value

import (
	"strconv"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/table"
)

// KindOf returns the kind of cell that [Reader.Cell] makes of the field f.
func KindOf(f *wire.Field) table.Kind {
	switch k := f.Type.Kind; {
	case f.Time == wire.Timestamp:
		return table.Time
	case k == wire.Long && f.Unsigned && f.Time == wire.NotTime:
		return table.Uint
	case k.IsInteger():
		return table.Int
	case k == wire.Bool:
		return table.Bool
	case k == wire.Float || k == wire.Double:
		return table.Float
	}
	return table.Text
}

// UnitOf returns the unit of the cells of the field f, as its annotations give it.
func (r *Reader) UnitOf(f *wire.Field) table.Unit {
	if f.Time == wire.Timespan {
		return table.Nanoseconds
	}
	if f.Owner == nil {
		return ""
	}
	annotations := r.Meta.Describe(f.Owner).Fields[f.Index].Annotations
	amount, isAmount := annotations.Lookup("jdk.jfr.DataAmount")
	_, isAddress := annotations.Lookup("jdk.jfr.MemoryAddress")
	_, isFraction := annotations.Lookup("jdk.jfr.Percentage")
	_, isRate := annotations.Lookup("jdk.jfr.Frequency")
	inBits := len(amount) > 0 && amount[0] == "BITS"
	switch {
	case isAddress && f.Type.Kind.IsInteger():
		return table.Address
	case isFraction:
		return table.Fraction
	case inBits && isRate:
		return table.BitsPerSecond
	case inBits:
		return table.Bits
	case isAmount && isRate:
		return table.BytesPerSecond
	case isAmount:
		return table.Bytes
	case isRate:
		return table.Hertz
	}
	return ""
}

// Cell returns a number, a time, a string, or the name of a struct that is [Named].
// An integer that is not [Reader.Available] is null, since it would ruin every sum.
// A float stays as it is recorded, because tables can hold NaN. So does
// a time of the lowest int, which the JDK's reader takes for a real one.
func (r *Reader) Cell(v wire.Value) table.Cell {
	f := v.Field
	if f == nil {
		return table.Cell{}
	}
	switch k := f.Type.Kind; {
	case k.IsInteger():
		return r.integerCell(v)
	case k == wire.Bool:
		return table.BoolCell(r.Bool(v))
	case k == wire.Float:
		// Widening by the decimal digits keeps 0.1 from becoming 0.10000000149.
		x, _ := strconv.ParseFloat(strconv.FormatFloat(r.Float(v), 'g', -1, 32), 64)
		return table.FloatCell(x)
	case k == wire.Double:
		return table.FloatCell(r.Float(v))
	case k == wire.Char:
		return table.TextCell(string(r.Char(v)))
	case k == wire.String && v.Pool == nil:
		return table.TextCell(r.inlineText(v))
	case k == wire.Undecodable:
		return table.Cell{}
	}
	return table.TextCell(r.Name(v))
}

func (r *Reader) integerCell(v wire.Value) table.Cell {
	switch {
	case v.Field.Time == wire.Timespan:
		return r.DurationCell(v)
	case v.Field.Time == wire.Timestamp:
		return table.TimeCell(r.Time(v))
	case !r.Available(v):
		return table.Cell{}
	}
	return table.IntCell(r.Int(v))
}

// DurationCell returns an integer that is not null as nanoseconds, even if its field does not
// say that it is a timespan. "Forever" has no length, and is null like "not available".
func (r *Reader) DurationCell(v wire.Value) table.Cell {
	d := r.Duration(v)
	if d == wire.NotAvailable || d == wire.Forever {
		return table.Cell{}
	}
	return table.IntCell(d)
}

// inlineText is [Reader.Text] without the allocation for a string that a recent event had too.
func (r *Reader) inlineText(v wire.Value) string {
	const longestKept = 256
	r.scratch = r.AppendString(r.scratch[:0], v)
	text, n := r.scratch, len(r.scratch)
	r.Expansion.Spend(n)
	if n == 0 || n > longestKept {
		return string(text)
	}
	recent := &r.recent[byte(n)*31+text[0]*7+text[n/2]*3+text[n-1]]
	if *recent != string(text) {
		*recent = string(text)
	}
	return *recent
}
