// Package course follows each JVM of a recording through time, in bounded memory: its stops and stalls,
// its heap, its allocation and CPU load, and the application's own events. It is what a chart is drawn from.
package course

import (
	"slices"
	"time"

	"github.com/jfrkit/jfrkit/internal/gc/assemble"
	"github.com/jfrkit/jfrkit/internal/gc/explain"
	"github.com/jfrkit/jfrkit/internal/gc/heap"
	"github.com/jfrkit/jfrkit/internal/gc/pauses"
	"github.com/jfrkit/jfrkit/internal/query/filter"
	"github.com/jfrkit/jfrkit/internal/query/pass"
	"github.com/jfrkit/jfrkit/internal/query/profile"
	"github.com/jfrkit/jfrkit/internal/query/series"
	"github.com/jfrkit/jfrkit/timeline"
)

// The most intervals that a figure is kept in. Several JVMs share them.
const (
	mostCollections = 25_000
	mostIntervals   = 2048
	fewestIntervals = 16
)

// A Log collects the course of a recording.
type Log struct {
	window      filter.Window
	countEvents bool

	jvms    []*history // in the order of their first chunks
	byJVM   map[*timeline.JVM]*history
	reading *history // whose chunk is being read

	heaps         heap.Tally
	samples       *profile.Picker[*sampled]
	stops, stalls holdups
}

// A history is what is kept of one JVM, or of one profiler.
type history struct {
	jvm               *timeline.JVM
	heap              series.Bins[collected]
	growth, byThreads measures // of allocation
	ownLoad, hostLoad measures
	hasLoad           bool
	lastLoad          time.Time
	events            map[string]*tally // by type
}

// New returns an empty log of a window. It counts the application's events, and some of the JVM's, only if asked to.
func New(w *filter.Window, countEvents bool) *Log {
	l := &Log{window: *w, countEvents: countEvents, byJVM: make(map[*timeline.JVM]*history)}
	l.heaps.Grew = func(jvm *timeline.JVM, since time.Time, growth heap.Rate) {
		l.byJVM[jvm].growth.add(since, growth.In, float64(growth.Bytes), l.share(mostCollections))
	}
	l.samples = profile.NewPicker(profile.Options{Kind: profile.Alloc, Window: *w}, func() *sampled {
		return &sampled{l, make(map[*history]*tally)}
	})
	return l
}

// share returns one JVM's part of some intervals.
func (l *Log) share(intervals int) int { return max(intervals/max(len(l.jvms), 1), fewestIntervals) }

// Visitor returns what fills the log. It has no use for pauses.
func (l *Log) Visitor() pauses.Visitor {
	return pauses.Visitor{
		BorrowsSpans: true,
		Chunk:        l.addChunk,
		Collection:   l.addCollection,
		Stop:         l.addStop,
		Stall:        l.addStall,
		Allocation: func(a assemble.Allocation) {
			l.heaps.AddAllocation(a)
			l.byJVM[a.JVM].byThreads.add(a.Start, a.End.Sub(a.Start), float64(a.Bytes), l.share(mostIntervals))
		},
	}
}

func (l *Log) addChunk(c *pass.Chunk, jvm *timeline.JVM) error {
	if l.byJVM[jvm] == nil {
		l.byJVM[jvm] = &history{jvm: jvm, events: make(map[string]*tally)}
		l.jvms = append(l.jvms, l.byJVM[jvm])
	}
	l.reading = l.byJVM[jvm]
	l.readEvents(c)
	return l.samples.Add(c)
}

// Periods returns the parts of the window that any JVM or profiler recorded.
func (l *Log) Periods() (periods []timeline.Period) {
	for _, h := range l.jvms {
		own, _ := l.recorded(h)
		periods = append(periods, own...)
	}
	return periods
}

func (l *Log) recorded(h *history) ([]timeline.Period, time.Duration) {
	alone := []*timeline.JVM{h.jvm}
	return explain.Recorded(alone, pauses.Period(&l.window, alone))
}

// Tracks returns the figures that were recorded: the heap, the allocation and the CPU load, in that order.
func (l *Log) Tracks() []*Track {
	return slices.DeleteFunc([]*Track{l.heapTrack(), l.allocationTrack(), l.loadTrack()}, func(t *Track) bool { return len(t.Lines) == 0 })
}
