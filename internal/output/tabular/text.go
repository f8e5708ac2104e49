package tabular

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/query/table"
)

// AnyWidth is the width at which [WriteText] leaves nothing out.
const AnyWidth = 0

const (
	gutter = "  "

	widestPadding   = 120 // so that one huge recorded name does not pad every other row
	comfortableName = 34  // no column is dropped to give the names more room than this
	shortestName    = 8
)

// WriteText writes t in aligned columns, under a line of headings unless no column has a name.
// Characters that could steer a terminal are written as escapes.
//
// To fit width, it leaves out columns by their DropOrder and then shortens the
// names of the rows. Other cells are never cut, so the lines may still be too wide.
func WriteText(w io.Writer, t *table.Table, width int) error {
	columns := textColumns(t)
	if width != AnyWidth {
		columns = fit(columns, width)
	}
	if len(columns) == 0 {
		return nil
	}
	for _, c := range columns {
		c.pad()
	}
	var b strings.Builder
	line := make([]string, len(columns))
	for n := range columns[0].lines {
		for i, c := range columns {
			line[i] = c.lines[n]
		}
		b.WriteString(strings.TrimRight(strings.Join(line, gutter), " "))
		b.WriteByte('\n')
	}
	_, err := io.WriteString(w, b.String())
	return err
}

// A textColumn holds a column's printable text for each line.
type textColumn struct {
	table.Column
	namesRows bool
	lines     []string
}

func textColumns(t *table.Table) []*textColumn {
	hasHeadings := slices.ContainsFunc(t.Columns, func(c table.Column) bool { return c.Name != "" })
	names := nameColumn(t.Columns)
	columns := make([]*textColumn, len(t.Columns))
	for i, column := range t.Columns {
		columns[i] = &textColumn{Column: column, namesRows: i == names}
		if hasHeadings {
			columns[i].add(column.Name, 0)
		}
	}
	for _, row := range t.Rows {
		for i, text := range FormatRow(t.Columns, &row) {
			columns[i].add(text, row.Depth)
		}
	}
	return columns
}

func (c *textColumn) add(text string, depth int) {
	if c.namesRows {
		text = indentation("  ", depth) + text
	}
	c.lines = append(c.lines, display.Printable(text))
}

func (c *textColumn) width() int {
	widest := 0
	for _, text := range c.lines {
		widest = max(widest, runewidth.StringWidth(text))
	}
	return widest
}

func (c *textColumn) shorten(width int) {
	for i, text := range c.lines {
		c.lines[i] = display.Shorten(text, width)
	}
}

func (c *textColumn) pad() {
	fill := runewidth.FillRight
	if alignsRight(c.Column) {
		fill = runewidth.FillLeft
	}
	width := min(c.width(), widestPadding)
	for i, text := range c.lines {
		c.lines[i] = fill(text, width)
	}
}

// fit drops columns until the names have enough room, and cuts the names to the room that there is.
func fit(columns []*textColumn, width int) []*textColumn {
	room := width + len(gutter) // for the names; the last column needs no gutter
	wanted := 0
	for _, c := range columns {
		room -= len(gutter)
		if c.namesRows {
			wanted = min(c.width(), comfortableName, width*2/5)
		} else {
			room -= c.width()
		}
	}
	for _, spare := range inDropOrder(columns) {
		if room >= wanted {
			break
		}
		room += spare.width() + len(gutter)
		columns = slices.DeleteFunc(columns, func(c *textColumn) bool { return c == spare })
	}
	for _, c := range columns {
		if c.namesRows {
			c.shorten(max(room, shortestName))
		}
	}
	return columns
}

// inDropOrder returns the columns that may be left out.
func inDropOrder(columns []*textColumn) []*textColumn {
	spare := slices.DeleteFunc(slices.Clone(columns), func(c *textColumn) bool { return c.DropOrder == 0 || c.namesRows })
	slices.SortStableFunc(spare, func(a, b *textColumn) int { return cmp.Compare(a.DropOrder, b.DropOrder) })
	return spare
}
