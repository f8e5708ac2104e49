package tabular

import (
	"cmp"
	"io"
	"slices"
	"time"

	"github.com/jfrkit/jfrkit/internal/query/table"
)

// A Form is a way to write sheets.
type Form uint8

// The forms.
const (
	Text Form = iota
	Markdown
	JSON
	CSVFile
)

// ForPeople reports whether the form has formatted figures, titles and notes.
func (f Form) ForPeople() bool { return f == Text || f == Markdown }

// A SheetWriter writes sheets as they come, so that a long list need not be in memory at once.
// JSON and CSV have no place for notes, which the caller must pass on.
type SheetWriter struct {
	Out  io.Writer
	Form Form
	Many bool // there may be several sheets that do not continue each other, which CSV cannot hold

	// For text.
	Width    int  // or AnyWidth
	Lines    int  // if not 0, in place of that of each column
	KeepEnds bool // all text that is too long loses its beginning
	CutEnds  bool // or its end, whatever its column says

	sheets, rows int   // so far; the rows are those of the latest sheet
	widths       []int // of its columns
	date         string
}

// Write writes the next sheet.
func (w *SheetWriter) Write(s *table.Sheet) error {
	if !s.Continued {
		w.rows, w.widths = 0, nil
	}
	var b []byte
	switch w.Form {
	case JSON:
		b = w.appendJSON(nil, s)
	case CSVFile:
		b = appendCSV(nil, &s.Table, !s.Continued, true) // a pipe too often ends at a terminal
	case Markdown:
		b = w.appendMarkdown(nil, w.forPeople(s))
	case Text:
		b = w.appendText(nil, w.forPeople(s))
	}
	w.sheets++
	w.rows += len(s.Rows)
	_, err := w.Out.Write(b)
	return err
}

// Close ends the output.
func (w *SheetWriter) Close() error {
	if w.Form != JSON {
		return nil
	}
	_, err := io.WriteString(w.Out, w.endJSON())
	return err
}

// dateOf returns the date of all times in t, or "" if there are none or several.
func dateOf(t *table.Table) (date string) {
	const microsPerDay = int64(24 * time.Hour / time.Microsecond)
	var day int64
	for i, column := range t.Columns {
		if column.Kind != table.Time {
			continue
		}
		for _, row := range t.Rows {
			switch micros := int64(row.Cells[i].Bits); {
			case !row.Cells[i].Valid:
			case date == "":
				date, day = time.UnixMicro(micros).UTC().Format(time.DateOnly), micros/microsPerDay
			case micros/microsPerDay != day:
				return ""
			}
		}
	}
	return date
}

// forPeople returns a copy of s in which nulls say so, lists are cut to their
// lines, and a date that all times share has moved to the title. It changes the rows of s.
func (w *SheetWriter) forPeople(s *table.Sheet) *table.Sheet {
	shown := *s
	shown.Columns = slices.Clone(s.Columns)
	date := dateOf(&s.Table)
	if !s.Continued {
		w.date = date
	}
	oneDay := date != "" && date == w.date && !s.Upright
	if oneDay {
		shown.Title += " (" + w.date + ", UTC)"
	}
	for i := range shown.Columns {
		c := &shown.Columns[i]
		c.Lines = cmp.Or(w.Lines, c.Lines, 1)
		c.KeepEnd = (c.KeepEnd || w.KeepEnds) && !w.CutEnds
		if c.Kind == table.Time && oneDay {
			c.Format.Notation = table.Clock
		}
		for _, row := range s.Rows {
			if cell := &row.Cells[i]; !cell.Valid && cell.Text == "" {
				cell.Text = "N/A"
			} else if cell.Valid && c.List && c.Kind == table.Text {
				row.Lists[i] = row.Lists[i][:min(len(row.Lists[i]), c.Lines)]
			}
		}
	}
	return &shown
}

func (w *SheetWriter) appendMarkdown(b []byte, s *table.Sheet) []byte {
	if !s.Continued {
		if w.sheets > 0 {
			b = append(b, '\n')
		}
		b = append(b, "### "+EscapeMarkdown(s.Title)+"\n"...)
	}
	if t := &s.Table; len(t.Rows) > 0 {
		if s.Upright {
			t = upright(t)
		}
		if w.rows == 0 {
			b = append(b, '\n')
		}
		b = append(b, markdown(t, w.rows == 0)...)
	}
	for _, note := range s.Notes {
		b = append(b, "\n"+EscapeMarkdown(note)+"\n"...)
	}
	return b
}

// upright returns a table with a row for each column of t, and a column for each of its rows.
func upright(t *table.Table) *table.Table {
	turned := &table.Table{Columns: slices.Repeat([]table.Column{{Name: "Value", Kind: table.Text}}, len(t.Rows)+1)}
	turned.Columns[0].Name = "Name"
	for _, column := range t.Columns {
		turned.Add(table.TextCell(column.Name))
	}
	for n := range t.Rows {
		for i, text := range FormatRow(t.Columns, &t.Rows[n]) {
			turned.Rows[i].Cells[n+1] = table.TextCell(text)
		}
	}
	return turned
}
