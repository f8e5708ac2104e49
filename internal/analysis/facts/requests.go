package facts

import (
	"cmp"
	"slices"
	"sort"
	"time"

	"github.com/jfrkit/jfrkit/internal/analysis/course"
	"github.com/jfrkit/jfrkit/internal/base/saturate"
	"github.com/jfrkit/jfrkit/internal/query/pass"
	"github.com/jfrkit/jfrkit/internal/query/stats"
	"github.com/jfrkit/jfrkit/internal/query/value"
	"github.com/jfrkit/jfrkit/timeline"
)

// Requests are the events of one of the application's own types that have a duration.
type Requests struct {
	Type string
	stats.Spread

	// The slowest hundredth, but at most mostSlowest: their number, their time, and the part of that in stops.
	Slowest              int
	SlowestTime, InStops time.Duration
}

// Bounds on memory. Beyond them the shortest are dropped, which matter least.
const (
	mostSlowest = 10_000
	mostStops   = 100_000
)

// A stretch is a time from one moment to another, in nanoseconds since 1970.
type stretch struct{ start, end int64 }

func stretchOf(start time.Time, d time.Duration) stretch {
	return stretch{value.Nanos(start), value.Nanos(start.Add(d))}
}

// A requestLog collects [Requests].
type requestLog struct {
	byType map[string]*timings
	stops  stats.Longest[stretch]

	awaited map[int]bool // the positions of the current chunk's socket reads that lie within a request of their thread
}

type timings struct {
	all     stats.Sample
	slowest stats.Longest[stretch]
}

func (r *reader) askForRequests(w *pass.Chunk) {
	r.requests.awaited = nil
	var reads map[int][]socketRead
	for i, t := range w.Meta.Types {
		if !course.IsOwn(t) || t.Duration == nil || w.Counts[i].Records == 0 {
			continue
		}
		if reads == nil {
			reads, r.requests.awaited = r.socketReads(), make(map[int]bool)
		}
		thread, log := value.ThreadOf(t), entry(&r.requests.byType, t.Name)
		if log == nil {
			continue
		}
		r.inWindow(w, t, func(p int, start time.Time, d time.Duration) {
			during := stretchOf(start, d)
			log.all.Add(d)
			log.slowest.Add(during, d, mostSlowest)
			if len(reads) > 0 {
				r.requests.markAwaited(reads[r.Get(thread, p).Pos], during)
			}
		})
	}
}

type socketRead struct {
	stretch
	body int
}

// socketReads returns those of the chunk by the position of their thread, in order of time.
func (r *reader) socketReads() map[int][]socketRead {
	reads := make(map[int][]socketRead)
	r.source.Walk(func(w *pass.Chunk) {
		for _, t := range w.Meta.Types {
			if thread := value.ThreadOf(t); t.Modern == "jdk.SocketRead" {
				r.inWindow(w, t, func(p int, start time.Time, d time.Duration) {
					who := r.Get(thread, p).Pos
					reads[who] = append(reads[who], socketRead{stretchOf(start, d), p})
				})
			}
		}
	})
	for _, ofThread := range reads {
		slices.SortFunc(ofThread, func(a, b socketRead) int { return cmp.Compare(a.start, b.start) })
	}
	return reads
}

func (l *requestLog) markAwaited(reads []socketRead, request stretch) {
	first := sort.Search(len(reads), func(i int) bool { return reads[i].start >= request.start })
	for _, read := range reads[first:] {
		if read.end > request.end || l.awaited[read.body] { // a request inside this one has marked what it holds
			break
		}
		l.awaited[read.body] = true
	}
}

func (l *requestLog) addStop(s *timeline.Stop) {
	l.stops.Add(stretchOf(s.Start, s.Duration), s.Duration, mostStops)
}

func (l *requestLog) result() (all []Requests) {
	stoppedUntil := runningTotal(l.stops.List(mostStops))
	for name, log := range l.byType {
		r := Requests{Type: name, Spread: log.all.Spread()}
		for _, slow := range log.slowest.List((r.Count + 99) / 100) {
			r.Slowest++
			r.SlowestTime = saturate.Add(r.SlowestTime, slow.length())
			r.InStops = saturate.Add(r.InStops, max(stoppedUntil(slow.end)-stoppedUntil(slow.start), 0))
		}
		if r.Median > 0 { // or the type has a duration only because every event does
			all = append(all, r)
		}
	}
	slices.SortFunc(all, func(a, b Requests) int { return cmp.Or(cmp.Compare(b.Total, a.Total), cmp.Compare(a.Type, b.Type)) })
	return all
}

func (s stretch) length() time.Duration {
	return max(time.Unix(0, s.end).Sub(time.Unix(0, s.start)), 0)
}

// runningTotal returns a function that sums stretches up to a time. They must not overlap.
func runningTotal(stretches []stretch) func(until int64) time.Duration {
	slices.SortFunc(stretches, func(a, b stretch) int { return cmp.Compare(a.start, b.start) })
	before := make([]time.Duration, len(stretches)+1)
	for i, s := range stretches {
		before[i+1] = saturate.Add(before[i], s.length())
	}
	return func(until int64) time.Duration {
		i := sort.Search(len(stretches), func(i int) bool { return stretches[i].end > until })
		if i == len(stretches) {
			return before[i]
		}
		return saturate.Add(before[i], stretch{stretches[i].start, until}.length())
	}
}
