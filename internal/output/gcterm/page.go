// Package gcterm draws the views of packages explain and diff as plain text that fits a terminal.
package gcterm

import (
	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/gc/explain"
	"github.com/jfrkit/jfrkit/internal/output/term"
	"github.com/jfrkit/jfrkit/timeline"
)

// A Page collects the views to be written.
type Page struct{ *term.Page }

// NewPage returns an empty page for a terminal of the given width.
func NewPage(width int) *Page { return &Page{term.NewPage(width)} }

// jvms names the distinct JVMs of a recording.
func (p *Page) jvms(jvms []*timeline.JVM) {
	if len(jvms) > 1 {
		p.Paragraph("", display.Count(len(jvms), "recording")+" joined:")
	}
	for _, name := range explain.DescribeAll(jvms) {
		p.Paragraph("", name)
	}
}

func (p *Page) notes(notes []string) {
	for _, note := range notes {
		p.Gap()
		p.Paragraph("Note: ", note)
	}
}
