package rewrite

import "github.com/jfrkit/jfrkit/internal/format/wire"

// A clock gives the output its times. Its tick is a nanosecond, so that any
// instant and any duration that a reader can show has an exact value.
type clock struct {
	origin int64           // the wall time of tick zero
	starts map[int64]int64 // for each start time that is taken, the next one to try
}

// header returns the times of the chunk that replaces c, and covers the time from start to end.
func (k *clock) header(c *wire.Chunk, start, end int64) wire.Header {
	if k.starts == nil {
		k.origin = c.Header.StartNanos - c.Clock.Span(c.Header.StartTicks)
		k.starts = make(map[int64]int64)
	}
	start = k.unusedStart(start)
	return wire.Header{
		StartNanos: start, DurationNanos: max(end-start, 0),
		StartTicks: start - k.origin, TicksPerSecond: 1e9,
	}
}

// unusedStart delays a start by nanoseconds until it is unique, since
// JDK Mission Control drops a chunk that starts when an earlier one does.
func (k *clock) unusedStart(wanted int64) int64 {
	start := wanted
	for next, used := k.starts[start]; used; next, used = k.starts[start] {
		start = next
	}
	k.starts[wanted], k.starts[start] = start+1, start+1
	return start
}
