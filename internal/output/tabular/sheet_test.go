package tabular

import (
	"encoding/json"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/mattn/go-runewidth"

	"github.com/jfrkit/jfrkit/internal/query/table"
)

func waitsSheet() *table.Sheet {
	s := &table.Sheet{Name: "waits", Title: "Waits", Notes: []string{"Only the long ones."}}
	s.Columns = []table.Column{
		{Name: "Time", Kind: table.Time}, {Name: "Stack", Kind: table.Text, List: true}, {Name: "Path", Kind: table.Text}, {Name: "Longest Wait", Kind: table.Int, Unit: table.Nanoseconds},
	}
	at := table.TimeCell(time.Date(2026, 1, 31, 12, 0, 0, 5e6, time.UTC))
	s.Add(at, table.ListCell([]string{"a.Ledger.post(String, long)", "a.Api.handle()"}), table.TextCell("/var/lib/shop/orders/2026.db"), table.IntCell(1500))
	s.Add(at)
	return s
}

func writeSheets(t *testing.T, w SheetWriter, sheets ...*table.Sheet) string {
	return written(t, func(out io.Writer) error {
		w.Out = out
		for _, s := range sheets {
			if err := w.Write(s); err != nil {
				return err
			}
		}
		return w.Close()
	})
}

func TestSheetAsText(t *testing.T) {
	for want, w := range map[string]SheetWriter{
		`Time          Stack                        Path                          Longest Wait
12:00:00.005  a.Ledger.post(String, long)  /var/lib/shop/orders/2026.db       1.50 µs
12:00:00.005  N/A                          N/A                                    N/A`: {},
		`Time          Stack                Path                  Longest Wait
12:00:00.005  a.Ledger.post(...)   /var/lib/shop/ord...       1.50 µs
12:00:00.005  N/A                  N/A                            N/A`: {Width: 69},
		`Time          Stack                Path                  Longest Wait
12:00:00.005  a.Ledger.post(...)   ...op/orders/2026.db       1.50 µs
12:00:00.005  N/A                  N/A                            N/A`: {Width: 69, KeepEnds: true},
		`Time          Stack                Path                  Longest Wait
12:00:00.005  a.Ledger.post(...)   /var/lib/shop/orders       1.50 µs
              a.Api.handle()       /2026.db
12:00:00.005  N/A                  N/A                            N/A`: {Width: 69, Lines: 3},
	} {
		want = "Waits (2026-01-31, UTC)\n\n" + want + "\n\nOnly the long ones.\n"
		if diff := cmp.Diff(want, writeSheets(t, w, waitsSheet())); diff != "" {
			t.Errorf("%+v (-want +got):\n%s", w, diff)
		}
	}
}

func TestSheetFitsEveryWidth(t *testing.T) {
	for width := 34; width < 100; width++ {
		for _, upright := range []bool{false, true} {
			s := waitsSheet()
			s.Upright, s.Rows[0].Cells[2] = upright, table.TextCell(strings.Repeat("注文x", 20))
			for line := range strings.Lines(writeSheets(t, SheetWriter{Width: width, Lines: 2}, s)) {
				if runewidth.StringWidth(line) > width {
					t.Fatalf("wider than %d: %q", width, line)
				}
			}
		}
	}
}

func TestContinuedSheetIsOneTable(t *testing.T) {
	for _, form := range []Form{Text, Markdown, JSON, CSVFile} {
		whole, first, second := waitsSheet(), waitsSheet(), waitsSheet()
		first.Rows, first.Notes = first.Rows[:1], nil
		second.Rows, second.Continued = second.Rows[1:], true
		if diff := cmp.Diff(writeSheets(t, SheetWriter{Form: form}, whole), writeSheets(t, SheetWriter{Form: form}, first, second)); diff != "" {
			t.Errorf("form %d (-want +got):\n%s", form, diff)
		}
	}
}

func TestManySheetsAreOneDocument(t *testing.T) {
	for n := range 3 {
		var doc struct {
			Views []struct {
				Name string
				Rows [][]any
			}
		}
		text := writeSheets(t, SheetWriter{Form: JSON, Many: true}, []*table.Sheet{waitsSheet(), waitsSheet()}[:n]...)
		if err := json.Unmarshal([]byte(text), &doc); err != nil || len(doc.Views) != n || n > 0 && (doc.Views[n-1].Name != "waits" || len(doc.Views[n-1].Rows) != 2) {
			t.Errorf("%v in %s", err, text)
		}
	}
}
