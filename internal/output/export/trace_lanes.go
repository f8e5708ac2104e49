package export

import (
	"slices"
	"sort"
	"time"
)

// Viewers misplace or drop a slice that overlaps another on its track unless one lies within the other.
// Events need not nest like that: a thread can commit requests that it handled side by side.
// So a thread has lanes, each a track of its own, and a slice goes to the first lane in which it nests.

const (
	mostLanes = 32 // of one thread

	// keptStretches is how much a lane remembers of earlier chunks, for the sake of slices that began in them.
	keptStretches = 64
)

// A lane is a track whose slices nest.
type lane struct {
	id    int64     // the thread ID in the trace, or 0 until something is drawn
	taken []stretch // by its outermost slices, in order of time
}

// A stretch is the time from start to end.
type stretch struct {
	start, end time.Duration
	written    bool // with an earlier chunk
}

// take adds s to the lane if it contains all that it overlaps. So inner slices must be offered before outer ones.
func (l *lane) take(s stretch) bool {
	first := sort.Search(len(l.taken), func(i int) bool { return l.taken[i].end > s.start })
	after := sort.Search(len(l.taken), func(i int) bool { return l.taken[i].start >= s.end })
	if first < after {
		head, tail := l.taken[first], l.taken[after-1]
		// Of two slices that start together, viewers take the one that was written first for the outer one.
		if head.start < s.start || head.start == s.start && head.written || tail.end > s.end {
			return false
		}
	}
	l.taken = slices.Replace(l.taken, first, after, s)
	return true
}

// endChunk bounds the lane's memory by joining its oldest stretches. A later
// slice that starts in a gap between them then goes to another lane, which is safe.
func (l *lane) endChunk() {
	if extra := len(l.taken) - keptStretches; extra > 0 {
		l.taken[extra].start = l.taken[0].start
		l.taken = slices.Clone(l.taken[extra:])
	}
	for i := range l.taken {
		l.taken[i].written = true
	}
}

// A track is the lanes of one thread, or of the events of one type that have no thread.
type track struct {
	name  string
	lanes []lane // at least one
	chunk int    // the latest that has an event for it
}

// place returns the first lane that takes s, or mostLanes if none does.
func (t *track) place(s stretch) int {
	if s.start == s.end {
		return 0 // a moment nests in anything
	}
	for i := range mostLanes {
		if i == len(t.lanes) {
			t.lanes = append(t.lanes, lane{})
		}
		if t.lanes[i].take(s) {
			return i
		}
	}
	return mostLanes
}
