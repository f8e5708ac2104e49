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
	if !table.Has("a") || table.Has("b") {
		t.Errorf("Has is wrong about a table of %q", table.Values)
	}
}

func TestStrings(t *testing.T) {
	var table Strings[string]
	buffer := []byte("b")
	got := []uint32{table.Add(buffer)}
	buffer[0] = 'a' // the table must have made a copy
	got = append(got, table.Add(buffer), table.Add([]byte("b")))
	for _, sameHash := range []string{"x", "y", "x", "y"} {
		got = append(got, table.add([]byte(sameHash), 7))
	}
	if want := []uint32{0, 1, 0, 2, 3, 2, 3}; !slices.Equal(got, want) {
		t.Errorf("the numbers are %d, want %d", got, want)
	}
	if want := []string{"b", "a", "x", "y"}; !slices.Equal(table.Values, want) {
		t.Errorf("Values = %q, want %q", table.Values, want)
	}
}
