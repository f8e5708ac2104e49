package assemble_test

import (
	"errors"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/jfrkit/jfrkit/internal/gc/assemble"
	"github.com/jfrkit/jfrkit/internal/gc/explain"
	"github.com/jfrkit/jfrkit/internal/query/pass"
	"github.com/jfrkit/jfrkit/internal/testing/exporttest"
	"github.com/jfrkit/jfrkit/internal/testing/gctest"
	"github.com/jfrkit/jfrkit/internal/testing/readtest"
	"github.com/jfrkit/jfrkit/internal/testing/testenv"
	"github.com/jfrkit/jfrkit/timeline"
)

// The tests of jfrreader cover what recordings can sensibly hold.
func TestAbsurdEventsGiveSoundCollections(t *testing.T) {
	spans := 0
	for seed := range uint64(3000) {
		tally := explain.Tally{Top: 1}
		var tree explain.TreeTally
		checkStop := func(s *timeline.Stop) error {
			if s.Reaching < 0 || s.Paused < 0 || s.Reaching > s.Duration-s.Paused {
				t.Fatalf("seed %d: %+v", seed, s)
			}
			return tally.Visitor().Stop(s)
		}
		jvms, err := assemble.WalkRandom(rand.New(rand.NewPCG(seed, 0)), assemble.Visitor{Stop: checkStop, Collection: func(c *timeline.Collection) error {
			spans += gctest.Check(t, c)
			for i := range c.Pauses {
				tally.Add(c, &c.Pauses[i])
				tree.Add(&c.Pauses[i])
			}
			return nil
		}})
		testenv.Must(t, err)
		if o := tally.Overview(jvms); o.Pauses.Total < 0 || !(o.Paused >= 0 && o.Paused <= 1) {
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

// oneCollection returns a chunk with one collection, from a JVM that does not say who it is.
func oneCollection(second int, id int, startedLater time.Duration) []byte {
	c := exporttest.NewChunk(second)
	c.Header.StartNanos += int64(startedLater)
	c.EventType("jdk.GarbageCollection", "startTime", "duration long Timespan=TICKS", "gcId int")
	c.Event("jdk.GarbageCollection", second*1e9, 1000, id)
	return c.Bytes()
}

func TestJVMsWithLikeClocksAreToldApartByTheirGCIDs(t *testing.T) {
	const later = 50 * time.Millisecond
	recording := slices.Concat(oneCollection(0, 5, 0), oneCollection(0, 0, later), oneCollection(1, 1, later), oneCollection(1, 6, 0))
	ids := make(map[*timeline.JVM][]uint32)
	jvms, err := assemble.Walk(readtest.Bytes(t, recording), func(c *timeline.Collection) error {
		ids[c.JVM] = append(ids[c.JVM], c.GCID)
		return nil
	})
	testenv.Must(t, err)
	if len(jvms) != 2 || !slices.Equal(ids[jvms[0]], []uint32{5, 6}) || !slices.Equal(ids[jvms[1]], []uint32{0, 1}) {
		t.Errorf("got %d JVMs with the collections %v, want one with 5 and 6, and one with 0 and 1", len(jvms), slices.Collect(maps.Values(ids)))
	}
}

func TestWalkVisitsWhatItHasReadUnlessAConsumerFails(t *testing.T) {
	first, second := oneCollection(0, 0, 0), oneCollection(1, 1, 0)
	failure := errors.New("disk full")
	failing := pass.InOrder(func(c *pass.Chunk) error {
		if c.Header.StartTicks > 0 {
			return failure
		}
		return nil
	})
	visits := 0
	visit := func(*timeline.Collection) error {
		visits++
		return nil
	}
	if _, err := assemble.Walk(readtest.Bytes(t, slices.Concat(first, second)), visit, failing); !errors.Is(err, failure) || visits != 0 {
		t.Errorf("with a failing consumer: %d visits and the error %v, want none and its error", visits, err)
	}
	visits = 0
	if _, err := assemble.Walk(readtest.Bytes(t, slices.Concat(first, second[:100])), visit, failing); err == nil || visits != 1 {
		t.Errorf("with a cut file: %d visits and the error %v, want one and an error", visits, err)
	}
}
