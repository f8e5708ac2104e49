package course

import (
	"iter"
	"slices"
	"time"

	"github.com/jfrkit/jfrkit/internal/query/profile"
	"github.com/jfrkit/jfrkit/internal/query/series"
	"github.com/jfrkit/jfrkit/internal/query/table"
	"github.com/jfrkit/jfrkit/internal/query/value"
	"github.com/jfrkit/jfrkit/timeline"
)

// collected is the most in use before any of some collections, and the least after.
type collected struct{ before, after series.Point }

func (c collected) plus(other collected) collected {
	return collected{series.Higher(c.before, other.before), series.Lower(c.after, other.after)}
}

func (l *Log) addCollection(c *timeline.Collection) {
	l.heaps.Add(c)
	if c.HeapBefore > 0 && c.HeapAfter > 0 {
		before, after := series.Point{At: c.Start, Value: float64(c.HeapBefore)}, series.Point{At: c.Start.Add(c.Duration), Value: float64(c.HeapAfter)}
		l.byJVM[c.JVM].heap.Add(after.At, collected{before, after}, l.share(mostCollections), collected.plus)
	}
}

func (l *Log) heapTrack() *Track {
	t := &Track{ID: Heap, Title: "Heap"}
	for _, h := range l.jvms {
		var used, left []series.Point
		h.heap.Limit(l.share(mostCollections), collected.plus)
		for _, c := range h.heap.Items() {
			used, left = append(used, c.before, c.after), append(left, c.after)
		}
		slices.SortStableFunc(used, func(a, b series.Point) int { return a.At.Compare(b.At) })
		_, recorded := l.recorded(h)
		t.add("in use", table.Bytes, Peak, Readings(used))
		t.add("after collections", table.Bytes, Context, Readings(left))
		t.add("live set, at most", table.Bytes, Landmark, Readings(l.heaps.Summary(h.jvm, recorded).LivePoints))
	}
	if len(l.jvms) > 0 && !slices.ContainsFunc(l.jvms, func(h *history) bool { return h.jvm.MaxHeap != l.jvms[0].jvm.MaxHeap }) {
		t.Limit = float64(l.jvms[0].jvm.MaxHeap)
	}
	return t
}

// sampled is the [profile.Sink] for the samples of allocation.
type sampled struct {
	log   *Log
	bytes map[*history]*tally
}

func (s *sampled) Add(_ *value.Reader, events iter.Seq[profile.Event]) error {
	h, most := s.log.reading, s.log.share(mostIntervals)
	for e := range events {
		if s.bytes[h] == nil {
			s.bytes[h] = new(tally)
		}
		s.bytes[h].add(time.Unix(0, e.Start), float64(e.Amount), most)
	}
	return nil
}

// allocationTrack goes by the growth of the heap where the verdicts do, since that is exact. The samples
// come next. What the threads say is last, as they say it only when a chunk begins and ends.
func (l *Log) allocationTrack() *Track {
	const samplesPerStep = 20
	t := &Track{ID: Allocation, Title: "Allocation"}
	_, sinks := l.samples.Finish()
	for _, h := range l.jvms {
		periods, recorded := l.recorded(h)
		summary, known := l.heaps.Summary(h.jvm, recorded), len(t.Lines)
		if summary.Allocation.Known() && !summary.ByThreads && !summary.IsPartial() {
			t.add("by the heap's growth", table.BytesPerSecond, Level, h.growth.rates(l.share(mostCollections)))
			continue
		}
		for _, sink := range sinks {
			if bytes := sink.bytes[h]; bytes != nil && bytes.all.count >= samplesPerStep {
				steps := min(time.Duration(bytes.all.count/samplesPerStep), time.Duration(l.share(mostIntervals)))
				t.add("by samples", table.BytesPerSecond, Level, bytes.steps(periods, recorded/steps/2, func(s sum, seconds float64) float64 { return s.amount / seconds }))
			}
		}
		if len(t.Lines) == known {
			t.add("by the threads' counts", table.BytesPerSecond, Level, h.byThreads.rates(l.share(mostIntervals)))
		}
		if len(t.Lines) == known {
			t.add("by the heap's growth", table.BytesPerSecond, Level, h.growth.rates(l.share(mostCollections)))
		}
	}
	return t
}
