package tabular

import (
	"errors"
	"io"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/jfrkit/jfrkit/internal/query/table"
)

// phases returns a small tree with a null cell and two columns that may be dropped.
func phases() *table.Table {
	t := &table.Table{Columns: []table.Column{
		{Name: "Phase", Kind: table.Text},
		{Name: "Count", Kind: table.Int, DropOrder: 2},
		{Name: "Total", Kind: table.Int, Unit: table.Nanoseconds},
		{Name: "Range", Kind: table.Text, AlignRight: true, DropOrder: 1},
	}}
	t.Add(table.TextCell("Evacuate Collection Set"), table.IntCell(1200), table.IntCell(24*time.Millisecond), table.TextCell("10 to 12"))
	t.AddNested(1, table.TextCell("日本"), table.Cell{}.ShownAs("-"), table.IntCell(840), table.TextCell("1 to 2"))
	t.Add(table.TextCell("Other"))
	return t
}

// everyKind returns a row of extreme values, and a row of nulls.
func everyKind() *table.Table {
	t := &table.Table{Columns: []table.Column{
		{Name: "bool", Kind: table.Bool},
		{Name: "int", Kind: table.Int, Unit: table.Nanoseconds},
		{Name: "uint", Kind: table.Uint, Unit: table.Bytes},
		{Name: "float", Kind: table.Float, Unit: table.Fraction},
		{Name: "infinite", Kind: table.Float},
		{Name: "time", Kind: table.Time},
		{Name: "list", Kind: table.Text, List: true},
	}}
	t.Add(table.BoolCell(true), table.IntCell(int64(math.MinInt64)), table.IntCell(-1), table.FloatCell(0.123456789).ShownAs("~"),
		table.FloatCell(math.Inf(-1)), table.TimeCell(time.Unix(1, 5000)), table.Cell{Valid: true})
	t.Rows[0].Lists = [][]table.Cell{6: {table.TextCell("a"), {}}}
	t.Add(table.Cell{}.ShownAs("-"))
	return t
}

// holding returns a table that has text as its only heading and its only cell.
func holding(text string) *table.Table {
	t := &table.Table{Columns: []table.Column{{Name: text, Kind: table.Text}}}
	t.Add(table.TextCell(text))
	return t
}

const hostile = "\x1b[2J\n\"a\",|\\\u009b\u202e"

func written(t *testing.T, write func(io.Writer) error) string {
	t.Helper()
	var b strings.Builder
	if err := write(&b); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func writeAs(form Form, out io.Writer, t *table.Table) error {
	w := SheetWriter{Out: out, Form: form}
	return errors.Join(w.Write(&table.Sheet{Table: *t}), w.Close())
}

func TestWriteErrorsAreReturned(t *testing.T) {
	r, w := io.Pipe()
	r.Close()
	for name, err := range map[string]error{
		"text":     WriteText(w, phases(), AnyWidth),
		"JSON":     writeAs(JSON, w, phases()),
		"CSV":      writeAs(CSVFile, w, phases()),
		"Markdown": WriteMarkdown(w, phases()),
	} {
		if !errors.Is(err, io.ErrClosedPipe) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
