package tabular

import (
	"io"
	"regexp"
	"strings"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/query/table"
)

// WriteMarkdown writes t as a table of GitHub Flavored Markdown.
func WriteMarkdown(w io.Writer, t *table.Table) error {
	_, err := io.WriteString(w, markdown(t, true))
	return err
}

func markdown(t *table.Table, withHeadings bool) string {
	var b strings.Builder
	names := nameColumn(t.Columns)
	writeLine := func(texts []string, depth int) {
		for i, text := range texts {
			b.WriteString("| ")
			if i == names {
				b.WriteString(indentation("&emsp;", depth))
			}
			b.WriteString(EscapeMarkdown(text) + " ")
		}
		b.WriteString("|\n")
	}
	if withHeadings {
		writeLine(headings(t.Columns), 0)
		for _, column := range t.Columns {
			if alignsRight(column) {
				b.WriteString("|--:")
			} else {
				b.WriteString("|:--")
			}
		}
		b.WriteString("|\n")
	}
	for _, row := range t.Rows {
		writeLine(FormatRow(t.Columns, &row), row.Depth)
	}
	return b.String()
}

var (
	inlineMarkup = regexp.MustCompile("[\\\\`*_\\[\\]<>|~&#!$]")
	blockMarker  = regexp.MustCompile(`^(\d*)([-+.)])( |$)`)
	// Sites such as GitHub turn these into links and mentions even when they
	// are escaped. A zero-width space after the first character prevents it.
	linkStart = regexp.MustCompile(`(?i)@|#|:/|www\.`)
)

// EscapeMarkdown returns Markdown that shows text as it is, on one line.
func EscapeMarkdown(text string) string {
	text = inlineMarkup.ReplaceAllString(display.Printable(strings.TrimLeft(text, " ")), `\$0`)
	text = blockMarker.ReplaceAllString(text, `$1\$2$3`)
	return linkStart.ReplaceAllStringFunc(text, func(start string) string { return start[:1] + "&#8203;" + start[1:] })
}
