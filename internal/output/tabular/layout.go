package tabular

import (
	"slices"
	"strings"

	"github.com/jfrkit/jfrkit/internal/query/table"
)

// This file has the rules of layout that text and Markdown share.

// deepestIndent keeps the names in a very deep tree in sight.
const deepestIndent = 8

func headings(columns []table.Column) []string {
	names := make([]string, len(columns))
	for i, column := range columns {
		names[i] = column.Name
	}
	return names
}

// nameColumn returns the index of the column that names the rows, or -1.
func nameColumn(columns []table.Column) int {
	return slices.IndexFunc(columns, func(c table.Column) bool { return c.Kind == table.Text })
}

func indentation(step string, depth int) string {
	return strings.Repeat(step, min(max(depth, 0), deepestIndent))
}

func alignsRight(c table.Column) bool { return c.AlignRight || c.IsNumber() }
