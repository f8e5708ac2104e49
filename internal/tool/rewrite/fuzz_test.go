package rewrite

import (
	"bytes"
	"errors"
	"testing"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/testing/faulty"
	"github.com/jfrkit/jfrkit/jfrreader"
)

// FuzzRewrite checks that whatever can be read is written as a sound
// recording with as many events, with and without a filter.
func FuzzRewrite(f *testing.F) {
	f.Add(oddValues())
	for _, fault := range faulty.Faults() {
		f.Add(fault.Recording)
	}
	f.Fuzz(func(t *testing.T, recording []byte) {
		for _, filter := range []*Filter{nil, parseFilter(t, "--secrets", "--exclude-threads", "other", "--to", "1s")} {
			var out bytes.Buffer
			totals, err := rewriteTo(&out, filter, recording)
			if _, unreadable := errors.AsType[*jfrreader.FormatError](err); unreadable || errors.Is(err, wire.ErrLimit) {
				return
			} else if err != nil {
				t.Fatal(err)
			}
			events := 0
			eachChunk(t, out.Bytes(), func(c *wire.Chunk) {
				for range c.Events() {
					events++
				}
			})
			if want := countEvents(t, recording); events != totals.Events || events+totals.Dropped != want {
				t.Fatalf("of %d events, %d are in the output; totals: %+v", want, events, totals)
			}
		}
	})
}

func countEvents(t *testing.T, recording []byte) (n int) {
	r, err := faulty.Open(recording)
	if err != nil {
		t.Fatal(err)
	}
	for chunk, err := range r.Chunks() {
		if err != nil {
			t.Fatal(err)
		}
		n += chunk.Count()
	}
	return n
}
