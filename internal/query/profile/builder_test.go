package profile

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/jfrkit/jfrkit/internal/query/pass"
	"github.com/jfrkit/jfrkit/internal/testing/exporttest"
	"github.com/jfrkit/jfrkit/internal/testing/readtest"
)

// manyThreads returns two chunks, in each of which every one of n threads has a sample.
func manyThreads(n int) (recording []byte) {
	for second := range 2 {
		c := exporttest.NewChunk(second)
		c.EventType(executionSample, "startTime long", "sampledThread java.lang.String")
		for i := range n {
			c.Event(executionSample, second*1e9+i, fmt.Sprint("worker-", i))
		}
		recording = append(recording, c.Bytes()...)
	}
	return recording
}

func TestLabelsAreBounded(t *testing.T) {
	for _, test := range []struct {
		name                        string
		threads, mostSamples, named int
	}{
		{"few", 100, mostSamples, 100},
		{"too many names", mostNames + 500, mostSamples, mostNames},
		{"too many samples", 100, 30, 30},
	} {
		t.Run(test.name, func(t *testing.T) {
			b := NewBuilder(Options{Labels: true})
			b.mostSamples = test.mostSamples
			must(t, pass.Run(readtest.Bytes(t, manyThreads(test.threads)), b.Consumer()))
			p := b.Profile()
			counts := make(map[string]int64)
			for _, s := range p.Samples {
				counts[p.Labels[s.Thread]] += s.Count
			}
			pooled := int64(2 * (test.threads - test.named))
			if counts[otherLabel] != pooled || p.Total.Count != int64(2*test.threads) {
				t.Errorf("%d of %d samples have no name, want %d of %d", counts[otherLabel], p.Total.Count, pooled, 2*test.threads)
			}
			if delete(counts, otherLabel); len(counts) != test.named || counts["worker-0"] != 2 {
				t.Errorf("%d threads are named, the first with %d samples; want %d and 2", len(counts), counts["worker-0"], test.named)
			}
			if noted := strings.Contains(fmt.Sprint(p.Notes()), otherLabel); noted != (pooled > 0) {
				t.Errorf("the notes are %q", p.Notes())
			}
		})
	}
}

func TestPack(t *testing.T) {
	locations := []uint32{1, 127, 128, 1<<14 - 1, 1 << 14, math.MaxInt32, 5}
	var got []uint32
	for n := range Stack(pack(nil, locations)).Locations() {
		got = append(got, uint32(n))
	}
	if !slices.Equal(got, locations) {
		t.Errorf("got %d back, want %d", got, locations)
	}
}
