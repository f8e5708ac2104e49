package table

import (
	"reflect"
	"testing"
)

func TestAddFillsShortRowsWithNulls(t *testing.T) {
	table := Table{Columns: make([]Column, 2)}
	table.Add(TextCell("a"), IntCell(1))
	table.AddNested(1, TextCell("b"))
	want := []Row{{Cells: []Cell{TextCell("a"), IntCell(1)}}, {Cells: []Cell{TextCell("b"), {}}, Depth: 1}}
	if !reflect.DeepEqual(table.Rows, want) {
		t.Errorf("got %+v, want %+v", table.Rows, want)
	}
}
