// Package intern stores each distinct value once, so that a small number can stand for it.
package intern

// A Table numbers distinct values from 0, in the order in which it first sees them. The zero Table is empty.
type Table[T comparable] struct {
	Values  []T // by number
	numbers map[T]uint32
}

// Add returns the number of v, and whether v is new to the table.
func (t *Table[T]) Add(v T) (n uint32, isNew bool) {
	if n, ok := t.numbers[v]; ok {
		return n, false
	}
	if t.numbers == nil {
		t.numbers = make(map[T]uint32)
	}
	n = uint32(len(t.Values))
	t.Values = append(t.Values, v)
	t.numbers[v] = n
	return n, true
}

// Has reports whether v is in the table.
func (t *Table[T]) Has(v T) bool {
	_, ok := t.numbers[v]
	return ok
}
