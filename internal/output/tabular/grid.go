package tabular

import (
	"cmp"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/query/table"
)

// This file writes sheets as text. Unlike [WriteText] it never drops a
// column: it narrows all columns of text, whose cells can then take several lines.

func (w *SheetWriter) appendText(b []byte, s *table.Sheet) []byte {
	if !s.Continued {
		if w.sheets > 0 {
			b = append(b, '\n')
		}
		b = w.appendParagraph(b, s.Title)
	}
	if len(s.Rows) > 0 && w.rows == 0 {
		b = append(b, '\n')
	}
	if s.Upright {
		b = w.appendUpright(b, &s.Table)
	} else if len(s.Rows) > 0 {
		b = w.appendGrid(b, &s.Table)
	}
	if len(s.Notes) > 0 && w.rows+len(s.Rows) > 0 {
		b = append(b, '\n')
	}
	for _, note := range s.Notes {
		b = w.appendParagraph(b, note)
	}
	return b
}

// appendParagraph breaks lines only between words, so that an option can be copied.
func (w *SheetWriter) appendParagraph(b []byte, text string) []byte {
	used := 0
	for word := range strings.FieldsSeq(display.Printable(text)) {
		width := runewidth.StringWidth(word)
		if used > 0 && w.Width != AnyWidth && used+1+width > min(w.Width, widestPadding) {
			b, used = append(b, '\n'), 0
		} else if used > 0 {
			b, used = append(b, ' '), used+1
		}
		b, used = append(b, word...), used+width
	}
	return append(b, '\n')
}

// appendUpright writes a line for each cell, after its heading. Long values take as many lines as they need, unless w says otherwise.
func (w *SheetWriter) appendUpright(b []byte, t *table.Table) []byte {
	const fewestColumns, mostLines = 12, 1000
	indent := 0
	for _, column := range t.Columns {
		indent = max(indent, runewidth.StringWidth(column.Name)+len(gutter))
	}
	room := AnyWidth
	if w.Width != AnyWidth {
		indent = min(indent, max(w.Width-fewestColumns, fewestColumns))
		room = max(w.Width-indent, shortestCell)
	}
	for n := range t.Rows {
		if n > 0 {
			b = append(b, '\n')
		}
		for i, text := range FormatRow(t.Columns, &t.Rows[n]) {
			c := t.Columns[i]
			if w.Lines == 0 {
				c.Lines = mostLines
			}
			var lines []string
			for line := range strings.SplitSeq(strings.TrimRight(text, "\n"), "\n") {
				lines = append(lines, wrap(display.Printable(line), room, c.Lines, c.KeepEnd)...)
			}
			lead := cut(c.Name, indent-len(gutter), false)
			for _, line := range lines[:min(len(lines), c.Lines)] {
				b = appendLine(b, runewidth.FillRight(lead, indent)+line)
				lead = ""
			}
		}
	}
	return b
}

func appendLine(b []byte, line string) []byte {
	return append(append(b, strings.TrimRight(line, " ")...), '\n')
}

func (w *SheetWriter) appendGrid(b []byte, t *table.Table) []byte {
	rows := make([][][]string, 0, len(t.Rows)+1) // the printable lines of each cell
	heading := make([][]string, len(t.Columns))
	for i, column := range t.Columns {
		heading[i] = []string{display.Printable(column.Name)}
	}
	for n := range t.Rows {
		rows = append(rows, cellLines(t.Columns, &t.Rows[n]))
	}
	widths := w.fitColumns(t.Columns, heading, rows)
	if w.rows == 0 {
		b = w.appendGridRow(b, t.Columns, widths, heading, true)
	}
	for _, cells := range rows {
		b = w.appendGridRow(b, t.Columns, widths, cells, false)
	}
	return b
}

func cellLines(columns []table.Column, row *table.Row) [][]string {
	texts := FormatRow(columns, row)
	cells := make([][]string, len(columns))
	for i, column := range columns {
		if !column.List || column.Kind != table.Text || !row.Cells[i].Valid {
			texts[i] = display.Printable(texts[i])
			cells[i] = texts[i : i+1 : i+1]
			continue
		}
		for _, element := range row.Lists[i] {
			cells[i] = append(cells[i], display.Printable(element.Text))
		}
	}
	return cells
}

// shortestCell has room for a character and the dots that say that there was more.
const shortestCell = 4

// narrowings are the steps by which a table is made to fit: the least width of a column of text, and of a heading over figures.
var narrowings = []struct{ text, heading int }{
	{comfortableName / 2, widestPadding}, {comfortableName / 2, shortestName}, {shortestCell, shortestCell},
}

// fitColumns returns the width of each column. To fit the page it narrows the widest columns of text,
// and in the end the headings of figures too. Figures are never cut, so the lines may still be too wide.
func (w *SheetWriter) fitColumns(columns []table.Column, heading [][]string, rows [][][]string) []int {
	widths, figures := make([]int, len(columns)), make([]int, len(columns))
	excess := len(gutter)*(len(columns)-1) - w.Width
	for i := range columns {
		for _, cells := range rows {
			for _, line := range cells[i] {
				figures[i] = max(figures[i], runewidth.StringWidth(line))
			}
		}
		widths[i] = max(figures[i], runewidth.StringWidth(heading[i][0]))
		if w.widths != nil {
			widths[i] = max(widths[i], w.widths[i])
		}
		if columns[i].Kind == table.Text {
			widths[i] = min(widths[i], cmp.Or(w.Width, widestPadding))
		}
		excess += widths[i]
	}
	for _, limit := range narrowings {
		for ; w.Width != AnyWidth && excess > 0; excess-- {
			widest := -1
			for i, c := range columns {
				least := limit.text
				if c.Kind != table.Text {
					least = max(figures[i], limit.heading)
				}
				if widths[i] > least && (widest < 0 || widths[i] > widths[widest]) {
					widest = i
				}
			}
			if widest < 0 {
				break
			}
			widths[widest]--
		}
	}
	w.widths = widths
	return widths
}

func (w *SheetWriter) appendGridRow(b []byte, columns []table.Column, widths []int, cells [][]string, isHeading bool) []byte {
	height := 1
	for i, c := range columns {
		switch lines := cells[i]; {
		case w.Width == AnyWidth:
		case isHeading:
			cells[i] = []string{cut(lines[0], widths[i], false)}
		case c.List:
			for n, line := range lines {
				lines[n] = cut(line, widths[i], c.KeepEnd)
			}
		default:
			cells[i] = wrap(lines[0], widths[i], c.Lines, c.KeepEnd)
		}
		height = max(height, len(cells[i]))
	}
	texts := make([]string, len(columns))
	for n := range height {
		for i, c := range columns {
			text, fill := "", runewidth.FillRight
			if n < len(cells[i]) {
				text = cells[i][n]
			}
			if alignsRight(c) {
				fill = runewidth.FillLeft
			}
			texts[i] = fill(text, widths[i])
		}
		b = appendLine(b, strings.Join(texts, gutter))
	}
	return b
}

// wrap breaks printable text into at most so many lines of that width, and cuts what does not fit.
func wrap(text string, width, lines int, keepEnd bool) []string {
	if width == AnyWidth || len(text) <= width {
		return []string{text}
	}
	wrapped := strings.Split(runewidth.Wrap(cut(text, width*lines, keepEnd), width), "\n")
	if len(wrapped) > lines { // wide characters have left gaps at the ends of lines
		wrapped = wrapped[:lines]
		wrapped[lines-1] = display.Shorten(wrapped[lines-1]+"....", width)
	}
	return wrapped
}

// cut shortens printable text to a width. A method loses its parameters first, since its name tells more.
func cut(text string, width int, keepEnd bool) string {
	if runewidth.StringWidth(text) <= width {
		return text
	}
	if open := strings.LastIndexByte(text, '('); open > 0 && text[open-1] != ' ' && strings.HasSuffix(text, ")") && len(text)-open > len("(...)") {
		text = text[:open] + "(...)"
	}
	if keepEnd {
		return runewidth.TruncatePrefix(text, width, "...")
	}
	return display.Shorten(text, width)
}
