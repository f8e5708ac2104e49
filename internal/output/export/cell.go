package export

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/output/tabular"
	"github.com/jfrkit/jfrkit/internal/query/table"
)

// A rowReader makes cells of the values of one chunk.
type rowReader struct {
	*Constants
	stackDepth int

	recent  [256]string // inline strings, which most events repeat
	scratch []byte
	path    []int // the positions of the constants that are being written as JSON
}

func newRowReader(c *wire.Chunk, stackDepth int) *rowReader {
	return &rowReader{Constants: NewConstants(c), stackDepth: stackDepth}
}

func (r *rowReader) begin(e wire.Event) { r.Expansion.Reset(e.End - e.Start) }

// kindOf returns the kind of cell that [rowReader.scalar] makes of the field f.
func kindOf(f *wire.Field) table.Kind {
	switch k := f.Type.Kind; {
	case f.Time == wire.Timestamp:
		return table.Time
	case k == wire.Long && f.Unsigned && f.Time == wire.NotTime && !signedElsewhere(f):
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

// signedElsewhere reports whether f is a field of the JDK that some versions or profilers
// declare as signed. Spark cannot read the two types together, and the values fit either.
func signedElsewhere(f *wire.Field) bool {
	return strings.HasPrefix(f.Owner.Modern, "jdk.") && slices.Contains([]string{"safepointId", "certificateId", "freedMemory"}, f.Name) ||
		f.Owner.Modern == "jdk.ActiveRecording" && f.Name == "maxSize"
}

// scalar returns a number, a time, a string or the name of a constant.
func (r *rowReader) scalar(v wire.Value) table.Cell {
	f := v.Field
	if f == nil {
		return table.Cell{}
	}
	switch k := f.Type.Kind; {
	case f.Time == wire.Timestamp:
		return table.TimeCell(r.Clock.Time(r.Int(v), f.Unit))
	case f.Time == wire.Timespan:
		return r.timespan(v)
	case k.IsInteger():
		n := r.Int(v)
		// JFR's sign for "not available" would ruin every sum and average.
		if !f.Unsigned && (k == wire.Long && n == math.MinInt64 || k == wire.Int && n == math.MinInt32) {
			return table.Cell{}
		}
		return table.IntCell(n)
	case k == wire.Bool:
		return table.BoolCell(r.Data[v.Pos] != 0)
	case k == wire.Float || k == wire.Double:
		return table.Cell{Valid: true, Bits: math.Float64bits(r.float(v))}
	case k == wire.Char:
		unit, _ := f.Integer(r.Data, v.Pos)
		return table.TextCell(string(rune(unit)))
	case k == wire.String && v.Pool == nil:
		return table.TextCell(r.inlineString(v))
	case k == wire.Undecodable:
		return table.Cell{}
	}
	return table.TextCell(r.Name(v))
}

func (r *rowReader) timespan(v wire.Value) table.Cell {
	d := r.Clock.Duration(r.Int(v), v.Field.Unit)
	if d == wire.NotAvailable || d == wire.Forever {
		return table.Cell{}
	}
	return table.IntCell(d)
}

// float widens a float by its decimal digits, so that 0.1 does not become 0.10000000149.
func (r *rowReader) float(v wire.Value) float64 {
	x, _ := v.Field.Float(r.Data, v.Pos)
	if v.Field.Type.Kind == wire.Float {
		x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', -1, 32), 64)
	}
	return x
}

func (r *rowReader) inlineString(v wire.Value) string {
	const longestKept = 256
	r.scratch = r.AppendString(r.scratch[:0], v)
	text, n := r.scratch, len(r.scratch)
	if r.Expansion.Spend(n); n == 0 || n > longestKept {
		return string(text)
	}
	recent := &r.recent[byte(n)*31+text[0]*7+text[n/2]*3+text[n-1]]
	if *recent != string(text) {
		*recent = string(text)
	}
	return *recent
}

// json returns what has no columns of its own, such as a chain of references, as JSON text.
func (r *rowReader) json(v wire.Value) table.Cell {
	return table.TextCell(string(r.appendJSON(nil, v)))
}

func (r *rowReader) appendJSON(dst []byte, v wire.Value) []byte {
	f := v.Field
	if f != nil && !f.Array && (f.Type.Kind != wire.Struct || named(f.Type)) {
		return tabular.AppendJSON(dst, kindOf(f), r.scalar(v))
	}
	// A constant that contains itself is null there, as in the JDK.
	if f == nil || v.Pool != nil && slices.Contains(r.path, v.Pos) || !r.Expansion.Enter() {
		return append(dst, "null"...)
	}
	defer r.Expansion.Leave()
	if v.Pool != nil {
		r.path = append(r.path, v.Pos)
		defer func() { r.path = r.path[:len(r.path)-1] }()
	}
	if f.Array {
		dst = append(dst, '[')
		for element := range r.elements(v, math.MaxInt) {
			dst = append(r.appendJSON(dst, element), ',')
		}
		return tabular.CloseJSON(dst, ']')
	}
	dst = append(dst, '{')
	for i, p := 0, v.Pos; i < len(f.Type.Fields); i++ {
		member := &f.Type.Fields[i]
		if !r.Expansion.Spend(len(member.Name)) {
			break
		}
		dst = append(tabular.AppendJSONString(dst, member.Name), ':')
		dst = append(r.appendJSON(dst, r.Resolve(member, p)), ',')
		p = member.Skip(r.Data, p, len(r.Data))
	}
	return tabular.CloseJSON(dst, '}')
}
