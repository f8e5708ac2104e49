package tabular

import (
	"bytes"
	"io"
	"math"
	"strconv"
	"time"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/query/table"
)

// WriteJSON writes {"columns":[{"name","unit"}],"rows":[[...]]}, with raw figures and a line for each row.
func WriteJSON(w io.Writer, t *table.Table) error {
	b := []byte(`{"columns":[`)
	for i, column := range t.Columns {
		b = append(appendComma(b, i), `{"name":`...)
		b = AppendJSONString(b, column.Name)
		b = append(b, `,"unit":`...)
		b = AppendJSONString(b, string(column.Unit))
		b = append(b, '}')
	}
	b = append(b, `],"rows":[`...)
	for i := range t.Rows {
		b = append(appendComma(b, i), '\n')
		b = appendJSONRow(b, t.Columns, &t.Rows[i])
	}
	b = append(b, "\n]}\n"...)
	_, err := w.Write(display.PrintableJSON(validUTF8(b)))
	return err
}

func appendJSONRow(dst []byte, columns []table.Column, row *table.Row) []byte {
	dst = append(dst, '[')
	for i, column := range columns {
		dst = appendComma(dst, i)
		if column.List && row.Cells[i].Valid {
			dst = appendJSONList(dst, column.Kind, row.Lists[i])
		} else {
			dst = AppendJSON(dst, column.Kind, row.Cells[i])
		}
	}
	return append(dst, ']')
}

func appendJSONList(dst []byte, kind table.Kind, elements []table.Cell) []byte {
	dst = append(dst, '[')
	for i, element := range elements {
		dst = AppendJSON(appendComma(dst, i), kind, element)
	}
	return append(dst, ']')
}

// appendComma appends the comma that comes before the ith item of a list, unless it is the first.
func appendComma(dst []byte, i int) []byte {
	if i == 0 {
		return dst
	}
	return append(dst, ',')
}

// validUTF8 replaces the invalid bytes of a damaged name, for which a strict reader would refuse the whole table.
func validUTF8(text []byte) []byte { return bytes.ToValidUTF8(text, []byte("\uFFFD")) }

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
