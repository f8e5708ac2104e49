package tabular

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/query/table"
)

// appendCSV appends the rows with raw figures. For forTerminal, see [CSV].
func appendCSV(b []byte, t *table.Table, withHeadings, forTerminal bool) []byte {
	c := CSV{ForTerminal: forTerminal}
	if withHeadings {
		for i, column := range t.Columns {
			b = c.appendText(appendComma(b, i), column.Name)
		}
		b = append(b, '\n')
	}
	for _, row := range t.Rows {
		start := len(b)
		for i := range t.Columns {
			b = c.AppendCell(appendComma(b, i), &t.Columns[i], &row, i)
		}
		if len(b) == start {
			b = append(b, `""`...) // readers skip an empty line
		}
		b = append(b, '\n')
	}
	return validUTF8(b)
}

// A CSV writes cells as the fields of a CSV file, in which recorded text stays text to a spreadsheet.
type CSV struct {
	// ForTerminal has characters that could steer a terminal written as escapes.
	ForTerminal bool

	list []byte
}

// AppendCell appends the cell of row at index i. Null is an empty field, and a list is a JSON array.
func (c *CSV) AppendCell(dst []byte, column *table.Column, row *table.Row, i int) []byte {
	switch cell := row.Cells[i]; {
	case !cell.Valid:
		return dst
	case column.List:
		c.list = appendJSONList(c.list[:0], column.Kind, row.Lists[i])
		return c.appendText(dst, string(c.list))
	case column.Kind == table.Text:
		return c.appendText(dst, cell.Text)
	default:
		return appendRaw(dst, column.Kind, cell)
	}
}

// appendText quotes the empty string too, to tell it from null, which package csv does not do.
func (c *CSV) appendText(dst []byte, s string) []byte {
	if c.ForTerminal {
		s = display.Printable(s)
	}
	if looksLikeFormula(s) {
		s = "'" + s
	} else if s != "" && !strings.ContainsAny(s, "\",;\t\r\n") {
		return append(dst, s...)
	}
	return append(append(append(dst, '"'), strings.ReplaceAll(s, `"`, `""`)...), '"')
}

// looksLikeFormula reports whether a spreadsheet might run s. Some skip
// blanks and invisible characters first, and take full-width signs for the usual ones.
func looksLikeFormula(s string) bool {
	visible := strings.TrimLeftFunc(s, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsGraphic(r) })
	first, _ := utf8.DecodeRuneInString(visible)
	return strings.ContainsRune("=+-@＝＋－＠", first) || s != "" && (s[0] == '\t' || s[0] == '\r')
}
