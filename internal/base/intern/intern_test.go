package intern

import (
	"slices"
	"testing"
)

func TestTable(t *testing.T) {
	var table Table[string]
	for _, step := range []struct {
		value  string
		number uint32
		isNew  bool
	}{{"a", 0, true}, {"", 1, true}, {"a", 0, false}, {"", 1, false}} {
		if number, isNew := table.Add(step.value); number != step.number || isNew != step.isNew {
			t.Errorf("Add(%q) = %d, %t; want %d, %t", step.value, number, isNew, step.number, step.isNew)
		}
	}

	buffer := []byte("b")
	first := AddBytes(&table, buffer)
	buffer[0] = 'a' // the table must have made a copy
	if second := AddBytes(&table, buffer); first != 2 || second != 0 {
		t.Errorf("AddBytes gave %d and %d, want 2 and 0", first, second)
	}
	if want := []string{"a", "", "b"}; !slices.Equal(table.Values, want) {
		t.Errorf("Values = %q, want %q", table.Values, want)
	}
}
