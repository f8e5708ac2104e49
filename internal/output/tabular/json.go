package tabular

import (
	"bytes"
	"math"
	"strconv"
	"time"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/query/table"
)

// appendJSON appends a sheet as {"columns":[{"name","unit"}],"rows":[[...]]}, with raw figures
// and a line for each row. It stops after the last row, since the next sheet may continue this one.
func (w *SheetWriter) appendJSON(b []byte, s *table.Sheet) []byte {
	if !s.Continued {
		switch {
		case !w.Many:
			b = append(b, '{')
		case w.sheets == 0:
			b = append(b, `{"views":[{`...)
		default:
			b = append(b, "\n]},\n{"...)
		}
		if w.Many {
			b = append(AppendJSONString(append(b, `"name":`...), s.Name), ',')
		}
		b = append(b, `"columns":[`...)
		for i, column := range s.Columns {
			b = AppendJSONString(append(appendComma(b, i), `{"name":`...), column.Name)
			b = append(AppendJSONString(append(b, `,"unit":`...), string(column.Unit)), '}')
		}
		b = append(b, `],"rows":[`...)
	}
	for i := range s.Rows {
		b = appendJSONRow(append(appendComma(b, w.rows+i), '\n'), s.Columns, &s.Rows[i])
	}
	return display.PrintableJSON(validUTF8(b))
}

// endJSON returns what closes the document.
func (w *SheetWriter) endJSON() string {
	switch {
	case w.Many && w.sheets == 0:
		return `{"views":[]}` + "\n"
	case w.Many:
		return "\n]}]}\n"
	}
	return "\n]}\n"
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
