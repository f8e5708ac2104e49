// Package term lays out paragraphs and tables to fit a terminal.
package term

import (
	"io"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/output/tabular"
	"github.com/jfrkit/jfrkit/internal/query/table"
)

// A Page collects text of a given width.
type Page struct {
	width int
	text  strings.Builder
}

// NewPage returns an empty page. Its width is kept between 40 and 400 columns.
func NewPage(width int) *Page { return &Page{width: min(max(width, 40), 400)} }

// Width returns the number of columns in a line.
func (p *Page) Width() int { return p.width }

// Write writes the page to w.
func (p *Page) Write(w io.Writer) error {
	_, err := io.WriteString(w, p.text.String())
	return err
}

// Gap adds an empty line, unless the page is empty or ends with one.
func (p *Page) Gap() {
	if text := p.text.String(); text != "" && !strings.HasSuffix(text, "\n\n") {
		p.text.WriteByte('\n')
	}
}

// Paragraph wraps text, with lead before its first line and as many spaces before the others.
// The text may be recorded text.
func (p *Page) Paragraph(lead, text string) {
	p.Flow(lead, " ", strings.Fields(display.Printable(text)))
}

// Flow is like [Page.Paragraph], but starts new lines only between items, which must be printable.
// An item that is wider than a line is cut.
func (p *Page) Flow(lead, separator string, items []string) {
	const readableWidth = 120
	room := min(p.width, readableWidth) - len(lead)
	used := 0
	p.text.WriteString(lead)
	for _, item := range items {
		item = display.Shorten(item, room)
		width := runewidth.StringWidth(item)
		switch {
		case used == 0:
		case used+len(separator)+width > room:
			p.text.WriteString("\n" + strings.Repeat(" ", len(lead)))
			used = 0
		default:
			p.text.WriteString(separator)
			used += len(separator)
		}
		p.text.WriteString(item)
		used += width
	}
	p.text.WriteByte('\n')
}

// Line adds a line of printable text as it is.
func (p *Page) Line(text string) { p.text.WriteString(text + "\n") }

// Table adds t, fitted to the page as [tabular.WriteText] describes.
func (p *Page) Table(t *table.Table) {
	_ = tabular.WriteText(&p.text, t, p.width) // a Builder does not fail
}
