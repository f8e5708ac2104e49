package rewrite

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/jfrkit/jfrkit/internal/query/pass"
	"github.com/jfrkit/jfrkit/internal/testing/faulty"
	"github.com/jfrkit/jfrkit/internal/testing/testenv"
	"github.com/jfrkit/jfrkit/internal/tool/check"
)

// foreseen merges recordings whose types the rewriter is shown first.
func foreseen(t *testing.T, recordings ...[]byte) ([]byte, Totals) {
	t.Helper()
	var out bytes.Buffer
	rw := New(&out, nil)
	for _, step := range []func(pass.Source) error{rw.Foresee, rw.Add} {
		for _, recording := range recordings {
			r, err := faulty.Open(recording)
			testenv.Must(t, err)
			testenv.Must(t, step(r))
		}
	}
	totals, err := rw.Finish()
	testenv.Must(t, err)
	return out.Bytes(), totals
}

func TestAddsFieldsThatCanBeEmpty(t *testing.T) {
	// The key 0 is a thread in both, so a null needs another.
	narrow := faulty.Join(faulty.Single("startTime:long@jdk.jfr.Timestamp=TICKS n:int", 2000, 5).With(nil, faulty.One(faulty.Thread, 0, "unused", 6)))
	wide := faulty.Join(faulty.Single(faulty.Times+" eventThread:*java.lang.Thread n:int text:java.lang.String", 3000, 300, 0, 6, "hello").
		With(nil, faulty.One(faulty.Thread, 0, "main", 7)))
	want := append([]string{`test.Tick {"duration":"PT0S","eventThread":null,"n":5,"startTime":"2023-11-14T22:13:20.000001Z","text":null}`}, view.Ours(t, wide)...)
	slices.Sort(want)
	for i, inputs := range [][][]byte{{narrow, wide}, {wide, narrow}} {
		merged, totals := foreseen(t, inputs...)
		wantSame(t, want, view.Ours(t, merged))
		wantSame(t, nil, totals.Renamed)
		wantClean(t, merged, check.All)
		for _, version := range []int{17, 25} {
			t.Run(fmt.Sprint(i, "/jdk", version), func(t *testing.T) {
				t.Parallel()
				got, err := view.JDK(t, version, merged)
				testenv.Must(t, err)
				wantSame(t, want, got)
			})
		}
	}
}

func TestMakesUpNoValue(t *testing.T) {
	narrow := faulty.Join(faulty.Single(faulty.Times+" n:int", 2000, 300, 5))
	for _, fields := range []string{
		"n:int size:long", "n:int flag:boolean", "n:int list:[]java.lang.String", "n:int text:java.lang.String size:long", "m:int text:java.lang.String",
	} {
		values := append([]any{3000, 300}, slices.Repeat([]any{0}, len(strings.Fields(fields)))...)
		wide := faulty.Join(faulty.Single(faulty.Times+" "+fields, values...))
		merged, totals := foreseen(t, narrow, wide)
		wantSame(t, eventsOf(t, view, narrow, wide), view.Ours(t, merged))
		wantSame(t, []string{"test.Tick"}, totals.Renamed)
	}
}
