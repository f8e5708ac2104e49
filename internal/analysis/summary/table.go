package summary

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/query/table"
)

// Headline gives the size of the recording on one line, and its time on another.
func (s *Summary) Headline() string {
	return fmt.Sprintf("%s in %s, %s, format %s\n%s from %s",
		display.Count(s.Events, "event"), display.Count(s.Chunks, "chunk"), humanize.IBytes(uint64(s.Bytes)),
		strings.Join(s.Formats, " and "), display.Duration(s.Duration), s.Start.Format("2006-01-02 15:04:05 MST"))
}

// Table says what takes the room in the recording: each type of event, and then what is not an event.
func (s *Summary) Table() *table.Table {
	t := &table.Table{Columns: []table.Column{
		{Name: "Event type", Kind: table.Text},
		{Name: "Count", Kind: table.Int},
		{Name: "Bytes", Kind: table.Int, Unit: table.Bytes, Format: table.Format{Notation: table.Grouped}},
		{Name: "Share", Kind: table.Float, Unit: table.Fraction, Format: table.Format{Notation: table.Percent, Decimals: 1}},
	}}
	add := func(name string, count table.Cell, bytes int64) {
		if bytes > 0 {
			t.Add(table.TextCell(name), count, table.IntCell(bytes), table.FloatCell(float64(bytes)/float64(s.Bytes)))
		}
	}
	for _, typ := range s.Types {
		add(typ.Name, table.IntCell(typ.Count), typ.Bytes)
	}
	add("(constants)", table.Cell{}, s.ConstantBytes)
	add("(metadata)", table.Cell{}, s.MetadataBytes)
	add("(records of undeclared types)", table.Cell{}, s.UndeclaredBytes)
	return t
}
