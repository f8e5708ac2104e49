package explain

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/jfrkit/jfrkit/internal/gc/names"
	"github.com/jfrkit/jfrkit/internal/testing/gctest"
	"github.com/jfrkit/jfrkit/timeline"
)

// threeRounds has a main, an optional and a references round. Worker 1 starts late and has only the first.
var threeRounds = []timeline.Span{
	{Name: "ExtRootScan", Offset: 0, Duration: 1},
	{Name: "ObjCopy", Offset: 1, Duration: 8},
	{Name: "Termination", Offset: 9, Duration: 1},
	{Name: "OptScanHR", Offset: 10, Duration: 20, Round: timeline.Optional},
	{Name: "ObjCopy", Offset: 30, Duration: 40, Round: timeline.Optional},
	{Name: "Termination", Offset: 70, Duration: 1, Round: timeline.Optional},
	{Name: "ObjCopy", Offset: 100, Duration: 500, Round: timeline.References},
	{Worker: 1, Name: "ExtRootScan", Offset: 3, Duration: 2},
}

func TestDerivedRows(t *testing.T) {
	for _, test := range []struct {
		name  string
		spans []timeline.Span
		rows  []string
		main  time.Duration // 0 for none
		note  string
	}{
		{
			"three rounds", threeRounds,
			[]string{
				"ExtRootScan 3", "ObjCopy 8", "Termination 1", "OptScanHR 20", "ObjCopy (optional) 40", "Termination (optional) 1",
				"Scan and copy 71", "Late start 3", "ObjCopy (references) 500",
			},
			11, "Derived from the main and optional rounds.",
		},
		{
			"no optional round", slices.Concat(threeRounds[:3], threeRounds[6:]),
			[]string{"ExtRootScan 3", "ObjCopy 8", "Termination 1", "Scan and copy 11", "Late start 3", "ObjCopy (references) 500"},
			11, "Derived from the main round.",
		},
		{
			"a threshold hid the main round", threeRounds[3:5],
			[]string{"OptScanHR 20", "ObjCopy (optional) 40", "Scan and copy 60"},
			0, "Derived from the main and optional rounds.",
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			p := &timeline.Pause{Spans: test.spans}
			table := Table(p)
			var rows, derived []string
			for _, r := range table {
				text := fmt.Sprint(Title(r.Name, r.Round), " ", r.Sum)
				if !r.IsCount {
					rows = append(rows, text)
				}
				if r.Derived {
					derived = append(derived, text)
				}
			}
			if diff := cmp.Diff(test.rows, rows); diff != "" {
				t.Errorf("the table (-want +got):\n%s", diff)
			}

			var tally TreeTally
			tally.Add(p)
			tree := tally.Tree(nil, timeline.Period{})
			var branches []string
			for _, b := range tree.Derived {
				branches = append(branches, fmt.Sprint(b.Name, " ", int64(b.Total)))
			}
			if !slices.Equal(branches, derived) {
				t.Errorf("the tree derives %q, and the table %q", branches, derived)
			}
			if got := tree.MainScanAndCopy.Total; got != test.main {
				t.Errorf("the main round scans and copies for %v, want %v", got, test.main)
			}
			if got := DerivedNote(table); !strings.HasPrefix(got, test.note) || got != tree.DerivedNote() {
				t.Errorf("the table's note is %q and the tree's %q; want both to begin with %q", got, tree.DerivedNote(), test.note)
			}
		})
	}
}

// A tree sums over the workers and a comparison takes the slowest, but both must count the same phases.
func TestScanAndCopyAgreesWithCompare(t *testing.T) {
	tl := gctest.Committed(t, "jdk17-g1-mixed")
	var tally TreeTally
	var slowest []time.Duration
	for _, p := range gctest.Pauses(tl) {
		tally.Add(p)
		for _, r := range Table(p) {
			if r.Name == ScanAndCopy {
				slowest = append(slowest, time.Duration(r.Max))
			}
		}
	}
	tree := tally.Tree(nil, timeline.Period{})
	comparedSlowest, parts := comparedScanAndCopy(tl)

	slices.Sort(slowest)
	if diff := cmp.Diff(comparedSlowest, slowest); diff != "" {
		t.Errorf("the slowest worker of each pause (-compare +table):\n%s", diff)
	}
	var want time.Duration
	for _, b := range tree.Phases {
		if b.Depth == 0 && parts[Title(b.Name, b.Round)] {
			want += b.Total
		}
	}
	if got := tree.Derived[0]; got.Name != ScanAndCopy || got.Total != want {
		t.Errorf("%s takes %v, but the phases that a comparison lists under it take %v", got.Name, got.Total, want)
	}
	if tree.MainScanAndCopy.Total >= want {
		t.Errorf("the main round takes %v of %v, which leaves nothing for the optional ones", tree.MainScanAndCopy.Total, want)
	}
}

// comparedScanAndCopy returns a comparison's sorted times for [ScanAndCopy], and the titles of the phases that it lists under that.
func comparedScanAndCopy(tl *timeline.Timeline) (times []time.Duration, parts map[string]bool) {
	profile := new(timeline.Profile)
	for i := range tl.Collections {
		profile.Add(&tl.Collections[i])
	}
	side := []*timeline.Profile{profile}
	parts = make(map[string]bool)
	for _, kind := range timeline.Compare(side, side, &timeline.CompareOptions{WarmUp: -1}).Kinds {
		if kind.Name == names.AllEvacuation {
			continue
		}
		var outermost string
		for _, phase := range kind.Phases {
			if phase.Depth == 0 {
				outermost = phase.Name
			}
			switch {
			case phase.Name == ScanAndCopy:
				times = append(times, phase.Base.Samples...)
			case outermost == ScanAndCopy && phase.Depth == 1:
				parts[Title(phase.Name, phase.Round)] = true
			}
		}
	}
	slices.Sort(times)
	return times, parts
}
