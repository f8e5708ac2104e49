package findingtext

import (
	"io"

	"github.com/jfrkit/jfrkit/internal/analysis/finding"
	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/output/term"
)

// Write writes a report that fits a terminal of the given width.
func Write(w io.Writer, r *finding.Report, width int) error {
	page := term.NewPage(width)
	for _, s := range sections(r) {
		if page.Gap(); s.title != "" {
			page.Line("== " + s.title + " ==")
		}
		for _, line := range s.Lines {
			page.Paragraph("", line)
		}
		page.Paragraph("", s.Verdict(len(s.findings)))
		for _, f := range s.findings {
			page.Gap()
			addFinding(page, f)
		}
		for i, line := range s.Closing() {
			if i == 0 {
				page.Gap()
			}
			page.Paragraph("", line)
		}
		for i, g := range s.gates {
			if i == 0 {
				page.Gap()
			}
			page.Paragraph("--fail-if ", g.Sentence+".")
		}
	}
	return page.Write(w)
}

func addFinding(page *term.Page, f *finding.Finding) {
	page.Line(string(f.Severity) + ": " + f.ID)
	page.Paragraph("  ", f.Summary)
	for _, s := range f.Symptoms {
		page.Paragraph("  Hence: ", s.Summary)
	}
	// Names and commands are to be copied, so they are neither cut nor broken.
	for i, s := range f.MainSites() {
		if i == 0 {
			page.Line("  Code, by " + f.SitesBy + ":")
		}
		line := "    " + f.Weight(s) + "  " + s.Place()
		if s.Caller != "" {
			line += ", from " + s.Caller
		}
		page.Line(display.Printable(line))
	}
	page.Paragraph("  Next: ", f.Advice)
	page.Line("  More: " + display.Printable(f.Command))
}
