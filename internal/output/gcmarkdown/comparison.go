// Package gcmarkdown writes a comparison of GC pauses for a pull request or a job summary.
package gcmarkdown

import (
	"fmt"
	"io"
	"strings"

	"github.com/jfrkit/jfrkit/internal/gc/diff"
	"github.com/jfrkit/jfrkit/internal/output/tabular"
)

// WriteComparison writes the verdict on two sides, and the tables behind it.
func WriteComparison(w io.Writer, r *diff.Report) error {
	escape := tabular.EscapeMarkdown
	var b strings.Builder
	paragraphs := func(lead string, texts ...string) {
		for _, text := range texts {
			b.WriteString("\n" + lead + escape(text) + "\n")
		}
	}
	fmt.Fprintf(&b, "### GC pauses\n\n**%s**\n", escape(r.Headline()))
	paragraphs("", r.Findings()...)
	fmt.Fprintf(&b, "\n- Base: %s\n- New: %s\n", escape(r.Base.Describe()), escape(r.New.Describe()))
	tables := r.Tables()
	for _, t := range tables {
		b.WriteByte('\n')
		_ = tabular.WriteMarkdown(&b, &t.Table) // a Builder does not fail
		paragraphs("", t.Footnotes...)
	}
	if len(tables) > 0 {
		paragraphs("", r.Legend())
	}
	paragraphs("> ", r.Notes()...)
	_, err := io.WriteString(w, b.String())
	return err
}
