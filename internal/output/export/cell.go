package export

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jfrkit/jfrkit/internal/format/wire"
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
func kindOf(f *wire.Field) Kind {
	switch k := f.Type.Kind; {
	case f.Time == wire.Timestamp:
		return Time
	case k == wire.Long && f.Unsigned && f.Time == wire.NotTime && !signedElsewhere(f):
		return Uint
	case k.IsInteger():
		return Int
	case k == wire.Bool:
		return Bool
	case k == wire.Float || k == wire.Double:
		return Float
	}
	return Text
}

// signedElsewhere reports whether f is a field of the JDK that some versions or profilers
// declare as signed. Spark cannot read the two types together, and the values fit either.
func signedElsewhere(f *wire.Field) bool {
	return strings.HasPrefix(f.Owner.Modern, "jdk.") && slices.Contains([]string{"safepointId", "certificateId", "freedMemory"}, f.Name) ||
		f.Owner.Modern == "jdk.ActiveRecording" && f.Name == "maxSize"
}

// scalar returns a number, a time, a string or the name of a constant.
func (r *rowReader) scalar(v wire.Value) Cell {
	f := v.Field
	if f == nil {
		return Cell{}
	}
	switch k := f.Type.Kind; {
	case f.Time == wire.Timestamp:
		return timeCell(r.Clock.Time(r.Int(v), f.Unit))
	case f.Time == wire.Timespan:
		return r.timespan(v)
	case k.IsInteger():
		n := r.Int(v)
		// JFR's sign for "not available" would ruin every sum and average.
		if !f.Unsigned && (k == wire.Long && n == math.MinInt64 || k == wire.Int && n == math.MinInt32) {
			return Cell{}
		}
		return intCell(n)
	case k == wire.Bool:
		return boolCell(r.Data[v.Pos] != 0)
	case k == wire.Float || k == wire.Double:
		return Cell{Valid: true, Bits: math.Float64bits(r.float(v))}
	case k == wire.Char:
		unit, _ := f.Integer(r.Data, v.Pos)
		return textCell(string(rune(unit)))
	case k == wire.String && v.Pool == nil:
		return textCell(r.inlineString(v))
	case k == wire.Undecodable:
		return Cell{}
	}
	return textCell(r.Name(v))
}

func (r *rowReader) timespan(v wire.Value) Cell {
	d := r.Clock.Duration(r.Int(v), v.Field.Unit)
	if d == wire.NotAvailable || d == wire.Forever {
		return Cell{}
	}
	return intCell(d)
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
func (r *rowReader) json(v wire.Value) Cell { return textCell(string(r.appendJSON(nil, v))) }

func (r *rowReader) appendJSON(dst []byte, v wire.Value) []byte {
	f := v.Field
	if f != nil && !f.Array && (f.Type.Kind != wire.Struct || named(f.Type)) {
		return appendJSONCell(dst, kindOf(f), r.scalar(v))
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
		return closeJSON(dst, ']')
	}
	dst = append(dst, '{')
	for i, p := 0, v.Pos; i < len(f.Type.Fields); i++ {
		member := &f.Type.Fields[i]
		if !r.Expansion.Spend(len(member.Name)) {
			break
		}
		dst = append(appendJSONString(dst, member.Name), ':')
		dst = append(r.appendJSON(dst, r.Resolve(member, p)), ',')
		p = member.Skip(r.Data, p, len(r.Data))
	}
	return closeJSON(dst, '}')
}

// closeJSON ends an array or an object, each of whose members was followed by a comma.
func closeJSON(dst []byte, bracket byte) []byte {
	if last := len(dst) - 1; dst[last] == ',' {
		dst = dst[:last]
	}
	return append(dst, bracket)
}

func appendJSONCell(dst []byte, kind Kind, c Cell) []byte {
	switch x := math.Float64frombits(c.Bits); {
	case !c.Valid || kind == Float && (math.IsNaN(x) || math.IsInf(x, 0)):
		return append(dst, "null"...)
	case kind == Text:
		return appendJSONString(dst, c.Text)
	case kind == Time:
		return append(appendBits(append(dst, '"'), kind, c.Bits), '"')
	}
	return appendBits(dst, kind, c.Bits)
}

func appendJSONString(dst []byte, s string) []byte {
	const hex = "0123456789abcdef"
	dst = append(dst, '"')
	for i := range len(s) {
		switch c := s[i]; {
		case c == '"' || c == '\\':
			dst = append(dst, '\\', c)
		case c < ' ':
			dst = append(dst, '\\', 'u', '0', '0', hex[c>>4], hex[c&15])
		default:
			dst = append(dst, c)
		}
	}
	return append(dst, '"')
}

// appendBits formats a cell of any kind but Text.
func appendBits(dst []byte, kind Kind, bits uint64) []byte {
	switch kind {
	case Bool:
		return strconv.AppendBool(dst, bits != 0)
	case Uint:
		return strconv.AppendUint(dst, bits, 10)
	case Float:
		x := math.Float64frombits(bits)
		if math.IsInf(x, 0) {
			// A spreadsheet would take "-Inf" for a formula. This overflows to infinity wherever it is parsed.
			return append(strconv.AppendInt(dst, int64(math.Copysign(1, x)), 10), "e999"...)
		}
		return strconv.AppendFloat(dst, x, 'g', -1, 64)
	case Time:
		return time.UnixMicro(int64(bits)).UTC().AppendFormat(dst, time.RFC3339Nano)
	}
	return strconv.AppendInt(dst, int64(bits), 10)
}
