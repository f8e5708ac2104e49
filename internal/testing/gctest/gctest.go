// Package gctest gives tests the timelines of recordings.
package gctest

import (
	"iter"
	"testing"

	"github.com/jfrkit/jfrkit/internal/testing/readtest"
	"github.com/jfrkit/jfrkit/internal/testing/testenv"
	"github.com/jfrkit/jfrkit/jfrreader"
	"github.com/jfrkit/jfrkit/timeline"
)

// Read returns the timeline of the recording at path.
func Read(t testing.TB, path string) *timeline.Timeline {
	t.Helper()
	tl, err := jfrreader.ReadTimeline(readtest.File(t, path))
	testenv.Must(t, err)
	return tl
}

// Committed returns the timeline of a recording in testdata/recordings, such as "jdk25-g1-list".
func Committed(t testing.TB, name string) *timeline.Timeline {
	t.Helper()
	return Read(t, testenv.Recording(name+".jfr.gz"))
}

// Collection returns the first collection with the given ID.
func Collection(t testing.TB, tl *timeline.Timeline, id uint32) *timeline.Collection {
	t.Helper()
	for i := range tl.Collections {
		if c := &tl.Collections[i]; c.GCID == id {
			return c
		}
	}
	t.Fatalf("the recording has no GC(%d)", id)
	return nil
}

// Pauses iterates over every pause of tl, with its collection.
func Pauses(tl *timeline.Timeline) iter.Seq2[*timeline.Collection, *timeline.Pause] {
	return func(yield func(*timeline.Collection, *timeline.Pause) bool) {
		for i := range tl.Collections {
			c := &tl.Collections[i]
			for j := range c.Pauses {
				if !yield(c, &c.Pauses[j]) {
					return
				}
			}
		}
	}
}

// Check checks what package timeline promises, and returns the number of spans.
func Check(t testing.TB, c *timeline.Collection) (spans int) {
	for i := range c.Pauses {
		p := &c.Pauses[i]
		if p.Duration < 0 || i > 0 && p.Start.Before(c.Pauses[i-1].Start) {
			t.Fatalf("GC(%d) has a pause of %v at %v", c.GCID, p.Duration, p.Start)
		}
		previous := timeline.Span{Worker: -1, Depth: -1}
		for _, s := range p.Spans {
			if s.Duration < 0 || s.Worker < previous.Worker || s.Depth > previous.Depth+1 ||
				s.Worker == previous.Worker && s.Offset < previous.Offset || s.Worker != previous.Worker && s.Depth != 0 {
				t.Fatalf("GC(%d) has %+v after %+v", c.GCID, s, previous)
			}
			previous = s
		}
		summed := 0
		for _, phase := range p.Phases() {
			if phase.Min < 0 || phase.Max < phase.Min || phase.Sum < phase.Max {
				t.Fatalf("GC(%d) has the phase %+v", c.GCID, phase)
			}
			for _, w := range phase.Workers {
				summed += w.Spans
			}
		}
		if summed != len(p.Spans) {
			t.Fatalf("GC(%d) has %d spans, but its phases have %d", c.GCID, len(p.Spans), summed)
		}
		if d := p.Diagnose(); d.Reason == "" || d.Time < 0 || d.Time > p.Duration || d.Covered < 0 || d.Covered > p.Duration {
			t.Fatalf("GC(%d) of %v has the diagnosis %+v", c.GCID, p.Duration, d)
		}
		spans += len(p.Spans)
	}
	return spans
}
