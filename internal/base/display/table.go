package display

import (
	"io"
	"strings"

	"github.com/mattn/go-runewidth"
)

// A Table lays out rows in aligned columns. Its cells may hold recorded text.
type Table struct {
	align string
	rows  [][]string
}

// NewTable returns a table with one column for each letter of align:
// l for left and r for right.
func NewTable(align string) *Table { return &Table{align: align} }

// Add appends a row, which may be short.
func (t *Table) Add(cells ...string) {
	row := make([]string, len(cells))
	for i, cell := range cells {
		row[i] = Printable(cell)
	}
	t.rows = append(t.rows, row)
}

// Write writes the table to w.
func (t *Table) Write(w io.Writer) error {
	// One huge recorded name must not pad every other row.
	const widestColumn = 120
	widths := make([]int, len(t.align))
	for _, row := range t.rows {
		for i, cell := range row {
			widths[i] = min(max(widths[i], runewidth.StringWidth(cell)), widestColumn)
		}
	}
	var b strings.Builder
	for _, row := range t.rows {
		padded := make([]string, len(row))
		for i, cell := range row {
			if t.align[i] == 'r' {
				padded[i] = runewidth.FillLeft(cell, widths[i])
			} else {
				padded[i] = runewidth.FillRight(cell, widths[i])
			}
		}
		b.WriteString(strings.TrimRight(strings.Join(padded, "  "), " ") + "\n")
	}
	_, err := io.WriteString(w, b.String())
	return err
}
