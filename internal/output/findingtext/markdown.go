package findingtext

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/jfrkit/jfrkit/internal/analysis/finding"
	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/output/tabular"
)

// WriteMarkdown writes a report for a ticket, a pull request or a job summary.
func WriteMarkdown(w io.Writer, r *finding.Report) error {
	escape := tabular.EscapeMarkdown
	var b strings.Builder
	for _, s := range sections(r) {
		fmt.Fprintf(&b, "### %s\n\n**%s**\n\n", cmp.Or(s.title, "JVM analysis"), escape(s.Verdict(len(s.findings))))
		for _, line := range s.Lines {
			fmt.Fprintf(&b, "- %s\n", escape(line))
		}
		for _, g := range s.gates {
			fmt.Fprintf(&b, "- Gate: %s.\n", escape(g.Sentence))
		}
		for _, f := range s.findings {
			fmt.Fprintf(&b, "\n#### %s: %s\n\n%s\n", f.Severity, f.ID, escape(f.Summary))
			for _, symptom := range f.Symptoms {
				fmt.Fprintf(&b, "\nHence: %s\n", escape(symptom.Summary))
			}
			for i, site := range f.MainSites() {
				if i == 0 {
					fmt.Fprintf(&b, "\n| Code | Caller | By %s |\n|---|---|--:|\n", f.SitesBy)
				}
				fmt.Fprintf(&b, "| %s | %s | %s |\n", escape(site.Place()), escape(site.Caller), escape(f.Weight(site)))
			}
			fmt.Fprintf(&b, "\nNext: %s\n\n    %s\n", escape(f.Advice), display.Printable(f.Command))
		}
		for _, line := range s.Closing() {
			fmt.Fprintf(&b, "\n> %s\n", escape(line))
		}
		b.WriteByte('\n')
	}
	_, err := io.WriteString(w, strings.TrimSuffix(b.String(), "\n"))
	return err
}
