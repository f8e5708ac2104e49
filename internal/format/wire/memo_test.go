package wire

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// The values have every length around the longest short one, are enough to grow the table, and end with the buffer.
func TestMemoDecodesEachValueOnce(t *testing.T) {
	const distinct = 3000
	var b []byte
	var starts, ends []int
	var want []string
	for i := range 3 * distinct {
		n := i % distinct
		value := strings.Repeat("\x00", n%40) + fmt.Sprint(n/40) + strings.Repeat("\x00", n%3)
		starts, b = append(starts, len(b)), append(b, value...)
		ends, want = append(ends, len(b)), append(want, value)
	}
	decoded := 0
	m := NewMemo(func(p int) string {
		decoded++
		i, _ := slices.BinarySearch(starts, p)
		return string(b[p:ends[i]])
	})
	got := make([]string, len(want))
	m.GetAll(b, starts, ends, got)
	for i, p := range starts {
		if one := m.Get(b, p, ends[i]-p); got[i] != want[i] || one != want[i] {
			t.Fatalf("value %d: GetAll gives %q and Get %q, want %q", i, got[i], one, want[i])
		}
	}
	if decoded != distinct {
		t.Errorf("decoded %d values, want %d", decoded, distinct)
	}
}
