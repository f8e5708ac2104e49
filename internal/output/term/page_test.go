package term

import (
	"strings"
	"testing"

	"github.com/jfrkit/jfrkit/internal/query/table"
)

func TestPage(t *testing.T) {
	names := &table.Table{Columns: []table.Column{{Kind: table.Text}, {Kind: table.Int}}}
	names.Add(table.TextCell(strings.Repeat("n", 50)), table.IntCell(1000))

	p := NewPage(1)
	p.Gap()
	p.Paragraph("Note: ", "A line is broken between words, and \x1b[2J cannot clear the screen.")
	p.Gap()
	p.Gap()
	p.Flow("  ", " | ", []string{"one item", "another item", "a third item here", strings.Repeat("漢", 30)})
	p.Line("as  it is")
	p.Table(names)
	const want = `Note: A line is broken between words,
      and \x1b[2J cannot clear the
      screen.

  one item | another item
  a third item here
  漢漢漢漢漢漢漢漢漢漢漢漢漢漢漢漢漢...
as  it is
nnnnnnnnnnnnnnnnnnnnnnnnnnnnnn...  1,000
`
	var b strings.Builder
	if err := p.Write(&b); err != nil || b.String() != want {
		t.Errorf("got %v and\n%swant\n%s", err, &b, want)
	}
}
