package assemble_test

import (
	"math/rand/v2"
	"testing"

	"github.com/jfrkit/jfrkit/internal/gc/assemble"
	"github.com/jfrkit/jfrkit/internal/gc/explain"
	"github.com/jfrkit/jfrkit/internal/testing/gctest"
	"github.com/jfrkit/jfrkit/internal/testing/testenv"
	"github.com/jfrkit/jfrkit/timeline"
)

// The tests of jfrreader cover what recordings can sensibly hold.
func TestAbsurdEventsGiveSoundCollections(t *testing.T) {
	spans := 0
	for seed := range uint64(3000) {
		var tally explain.Tally
		var tree explain.TreeTally
		jvms, err := assemble.WalkRandom(rand.New(rand.NewPCG(seed, 0)), func(c *timeline.Collection) error {
			spans += gctest.Check(t, c)
			for i := range c.Pauses {
				tally.Add(c, &c.Pauses[i])
				tree.Add(&c.Pauses[i])
			}
			return nil
		})
		testenv.Must(t, err)
		if o := tally.Overview(jvms, timeline.Period{}); o.Pauses.Total < 0 || !(o.Paused >= 0 && o.Paused <= 1) {
			t.Fatalf("seed %d: paused for %v, a share of %v", seed, o.Pauses.Total, o.Paused)
		}
		for _, b := range tree.Tree(nil, timeline.Period{}).Phases {
			if b.Total < 0 || b.Median < 0 || !(b.Share >= 0) {
				t.Fatalf("seed %d: %+v", seed, b)
			}
		}
	}
	if spans == 0 {
		t.Error("no spans were checked")
	}
}
