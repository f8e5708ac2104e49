package diff

import (
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/jfrkit/jfrkit/internal/base/display"
)

// WriteMarkdown writes the report for a pull request or a job summary.
func (r *Report) WriteMarkdown(w io.Writer) error {
	var b strings.Builder
	paragraphs := func(lead string, texts ...string) {
		for _, text := range texts {
			b.WriteString("\n" + lead + escape(text) + "\n")
		}
	}
	fmt.Fprintf(&b, "### GC pauses\n\n**%s**\n", escape(r.Headline()))
	paragraphs("", r.Findings()...)
	fmt.Fprintf(&b, "\n- Base: %s\n- New: %s\n", escape(r.Base.Describe()), escape(r.New.Describe()))
	for _, t := range r.Tables() {
		b.WriteByte('\n')
		writeRow(&b, Row{Cells: t.Head})
		b.WriteString("|" + strings.NewReplacer("l", ":--|", "r", "--:|").Replace(Align) + "\n")
		for _, row := range t.Rows {
			writeRow(&b, row)
		}
		paragraphs("", t.Footnotes...)
	}
	if len(r.Kinds) > 0 {
		paragraphs("", r.Legend())
	}
	paragraphs("> ", r.Notes()...)
	_, err := io.WriteString(w, b.String())
	return err
}

func writeRow(b *strings.Builder, row Row) {
	b.WriteString("| " + strings.Repeat("&emsp;", min(row.Depth, 8)))
	for i, cell := range row.Cells {
		if i > 0 {
			b.WriteByte(' ')
		}
		b.WriteString(escape(cell) + " |")
	}
	b.WriteByte('\n')
}

var (
	inlineMarkup = regexp.MustCompile("[\\\\`*_\\[\\]<>|~&#!$]")
	blockMarker  = regexp.MustCompile(`^(\d*)([-+.)])( |$)`)
	// Forges make links, mentions and references of these even when they are escaped.
	linkStart = regexp.MustCompile(`(?i)@|#|:/|www\.`)
)

// escape makes text show as it is.
func escape(text string) string {
	text = inlineMarkup.ReplaceAllString(display.Printable(strings.TrimLeft(text, " ")), `\$0`)
	text = blockMarker.ReplaceAllString(text, `$1\$2$3`)
	return linkStart.ReplaceAllStringFunc(text, func(start string) string { return start[:1] + "&#8203;" + start[1:] })
}
