package tabular

import (
	"math"
	"strconv"
	"time"

	"github.com/jfrkit/jfrkit/internal/query/table"
)

// AppendJSON appends a cell as a JSON value. A number that JSON cannot hold is null.
func AppendJSON(dst []byte, kind table.Kind, c table.Cell) []byte {
	switch {
	case !c.Valid || kind == table.Float && (math.IsNaN(c.Float()) || math.IsInf(c.Float(), 0)):
		return append(dst, "null"...)
	case kind == table.Text:
		return AppendJSONString(dst, c.Text)
	case kind == table.Time:
		return append(appendRaw(append(dst, '"'), kind, c), '"')
	}
	return appendRaw(dst, kind, c)
}

// AppendJSONString appends valid UTF-8 as a JSON string.
func AppendJSONString(dst []byte, s string) []byte {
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

// CloseJSON ends an array or an object, each of whose members was followed by a comma.
func CloseJSON(dst []byte, bracket byte) []byte {
	if last := len(dst) - 1; dst[last] == ',' {
		dst = dst[:last]
	}
	return append(dst, bracket)
}

// appendRaw appends a cell of any kind but Text for a program to read: unrounded, and without its unit.
func appendRaw(dst []byte, kind table.Kind, c table.Cell) []byte {
	switch kind {
	case table.Bool:
		return strconv.AppendBool(dst, c.Bits != 0)
	case table.Uint:
		return strconv.AppendUint(dst, c.Bits, 10)
	case table.Float:
		x := c.Float()
		if math.IsInf(x, 0) {
			// A spreadsheet would take "-Inf" for a formula. This overflows to infinity wherever it is parsed.
			return append(strconv.AppendInt(dst, int64(math.Copysign(1, x)), 10), "e999"...)
		}
		return strconv.AppendFloat(dst, x, 'g', -1, 64)
	case table.Time:
		return time.UnixMicro(int64(c.Bits)).UTC().AppendFormat(dst, time.RFC3339Nano)
	}
	return strconv.AppendInt(dst, int64(c.Bits), 10)
}
