// Package gcterm draws the views of package explain as plain text that fits a terminal.
package gcterm

import (
	"io"
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/gc/explain"
	"github.com/jfrkit/jfrkit/timeline"
)

// A Page collects text of a given width.
type Page struct {
	width int
	text  strings.Builder
}

// NewPage returns an empty page. Widths below 40 columns are not honoured.
func NewPage(width int) *Page { return &Page{width: min(max(width, 40), 400)} }

// Write writes the page to w.
func (p *Page) Write(w io.Writer) error {
	_, err := io.WriteString(w, p.text.String())
	return err
}

// gap separates two blocks.
func (p *Page) gap() {
	if text := p.text.String(); text != "" && !strings.HasSuffix(text, "\n\n") {
		p.text.WriteByte('\n')
	}
}

// paragraph wraps text, with lead before its first line and as many spaces before the others.
func (p *Page) paragraph(lead, text string) {
	p.flow(lead, " ", strings.Fields(display.Printable(text)))
}

// flow fills lines with printable items, which are cut rather than broken.
func (p *Page) flow(lead, separator string, items []string) {
	const readableWidth = 120
	room, used := min(p.width, readableWidth)-len(lead), 0
	p.text.WriteString(lead)
	for _, item := range items {
		item = shorten(item, room)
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

func shorten(printable string, width int) string {
	return runewidth.Truncate(printable, width, "...")
}

// table lays out rows whose first column is a name. While they are too wide it drops
// the columns in spare, in that order, and then shortens the names.
func (p *Page) table(align string, rows [][]string, spare ...int) {
	const comfortableName = 34
	widths := make([]int, len(align))
	for _, row := range rows {
		for i := range row {
			row[i] = display.Printable(row[i])
			widths[i] = max(widths[i], runewidth.StringWidth(row[i]))
		}
	}
	room := p.width // for the names
	for _, width := range widths[1:] {
		room -= width + 2
	}
	dropped := 0
	for ; dropped < len(spare) && room < min(widths[0], comfortableName, p.width*2/5); dropped++ {
		room += widths[spare[dropped]] + 2
	}
	kept := func(column int) bool { return !slices.Contains(spare[:dropped], column) }

	table := display.NewTable(strings.Join(pick(strings.Split(align, ""), kept), ""))
	for _, row := range rows {
		row[0] = shorten(row[0], max(room, 8))
		table.Add(pick(row, kept)...)
	}
	_ = table.Write(&p.text) // a Builder does not fail
}

func pick(cells []string, kept func(int) bool) (picked []string) {
	for i, cell := range cells {
		if kept(i) {
			picked = append(picked, cell)
		}
	}
	return picked
}

func indent(depth int, name string) string { return strings.Repeat("  ", min(depth, 8)) + name }

// jvms names the distinct JVMs of a recording.
func (p *Page) jvms(jvms []*timeline.JVM) {
	if len(jvms) > 1 {
		p.paragraph("", display.Count(len(jvms), "recording")+" joined:")
	}
	for _, name := range explain.DescribeAll(jvms) {
		p.paragraph("", name)
	}
}

func (p *Page) notes(notes []string) {
	for _, note := range notes {
		p.gap()
		p.paragraph("Note: ", note)
	}
}
