package names_test

import (
	"testing"

	"github.com/jfrkit/jfrkit/internal/gc/names"
	"github.com/jfrkit/jfrkit/timeline"
)

func TestInScanAndCopy(t *testing.T) {
	for _, test := range []struct {
		phase string
		round timeline.Round
		want  bool
	}{
		{"ExtRootScan", timeline.Main, true},
		{"ObjCopy", timeline.Main, true},
		{"Termination", timeline.Main, false},
		{"OptScanHR", timeline.Optional, true},
		{"ObjCopy", timeline.Optional, true},
		{"OptMergeRS", timeline.Optional, false},
		{"ObjCopy", timeline.References, false},
	} {
		if got := names.InScanAndCopy(test.phase, test.round); got != test.want {
			t.Errorf("InScanAndCopy(%s, %v) = %v, want %v", test.phase, test.round, got, test.want)
		}
	}
}
