package wire_test

import (
	"slices"
	"testing"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/testing/testenv"
)

// The quick walks must find what a walk over every record finds, for IDs of one byte and of two.
func TestSelected(t *testing.T) {
	for _, name := range []string{"jdk25-g1-steady.jfr.gz", "types-jdk25.jfr.gz"} {
		piece, err := wire.ScanBytes(testenv.Unpacked(t, testenv.Recording(name)), 1<<30).Next(nil)
		testenv.Must(t, err)
		var c wire.Chunk
		if !c.Load(piece, new(wire.MetadataCache)) {
			t.Fatalf("%s: %v", name, c.Damage)
		}
		all, allRuns := slices.Collect(c.Events()), c.Runs
		for _, every := range []int{1, 2, 3, 7} {
			wanted := func(t *wire.Type) bool { return t.Index%every == 0 }
			want := slices.DeleteFunc(slices.Clone(all), func(e wire.Event) bool { return !wanted(e.Type) })
			c.Runs = allRuns
			if got := slices.Collect(c.Selected(c.Select(wanted))); len(got) == 0 || !slices.Equal(got, want) {
				t.Errorf("%s, one type in %d: selected %d events, want %d", name, every, len(got), len(want))
			}
			c.Runs = c.RunsOf(c.Select(wanted))
			if got := slices.Collect(c.Selected(c.Select(wanted))); !slices.Equal(got, want) {
				t.Errorf("%s, one type in %d: their runs hold %d events, want %d", name, every, len(got), len(want))
			}
		}
		if runs := c.RunsOf(c.Select(func(*wire.Type) bool { return false })); runs != nil {
			t.Errorf("%s: no type has the runs %v", name, runs)
		}
	}
}
