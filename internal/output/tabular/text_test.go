package tabular

import (
	"io"
	"strings"
	"testing"

	"github.com/jfrkit/jfrkit/internal/query/table"
)

func checkText(t *testing.T, tab *table.Table, width int, want string) {
	t.Helper()
	got := written(t, func(w io.Writer) error { return WriteText(w, tab, width) })
	if want = strings.TrimPrefix(want, "\n"); got != want {
		t.Errorf("at width %d got\n%swant\n%s", width, got, want)
	}
}

func TestTextFitsTheWidth(t *testing.T) {
	const whole = `
Phase                    Count    Total     Range
Evacuate Collection Set  1,200  24.0 ms  10 to 12
  日本                       -   840 ns    1 to 2
Other
`
	checkText(t, phases(), AnyWidth, whole)
	checkText(t, phases(), 49, whole)
	checkText(t, phases(), 45, `
Phase                Count    Total     Range
Evacuate Collect...  1,200  24.0 ms  10 to 12
  日本                   -   840 ns    1 to 2
Other
`)
	checkText(t, phases(), 40, `
Phase                    Count    Total
Evacuate Collection Set  1,200  24.0 ms
  日本                       -   840 ns
Other
`)
	checkText(t, phases(), 10, `
Phase       Total
Evacu...  24.0 ms
  日本     840 ns
Other
`)
}

func TestTextCutsTheFirstColumnOfText(t *testing.T) {
	tab := &table.Table{Columns: []table.Column{{Kind: table.Int}, {Kind: table.Text}}}
	tab.AddNested(1, table.IntCell(7), table.TextCell("java.lang.String"))
	checkText(t, tab, 15, "7    java.la...\n")
}

func TestTextOfNumbersAlone(t *testing.T) {
	tab := &table.Table{Columns: []table.Column{{Kind: table.Int}, {Kind: table.Int, DropOrder: 1}}}
	tab.Add(table.IntCell(100), table.IntCell(200))
	checkText(t, tab, 8, "100  200\n")
	checkText(t, tab, 7, "100\n")
}

func TestTextOfEmptyTables(t *testing.T) {
	checkText(t, &table.Table{}, 40, "")
	checkText(t, &table.Table{Columns: phases().Columns}, 40, "Phase  Count  Total  Range\n")
}

func TestTextIsPrintable(t *testing.T) {
	checkText(t, holding(hostile+"\xff"), AnyWidth, strings.Repeat(`\x1b[2J\n"a",|\\u009b\u202e\xff`+"\n", 2))
}

func TestTextLimitsPaddingAndIndentation(t *testing.T) {
	huge := strings.Repeat("x", 1000)
	tab := &table.Table{Columns: []table.Column{{Kind: table.Text}, {Kind: table.Int}}}
	tab.AddNested(-1, table.TextCell(huge), table.IntCell(1))
	tab.AddNested(1000, table.TextCell("y"), table.IntCell(2))
	checkText(t, tab, AnyWidth, huge+"  1\n"+strings.Repeat(" ", 16)+"y"+strings.Repeat(" ", 120-17)+"  2\n")
}
