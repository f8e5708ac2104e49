package rewrite

import (
	"github.com/jfrkit/jfrkit/internal/format/encode"
	"github.com/jfrkit/jfrkit/internal/format/wire"
)

// A clock gives the output its times. Its tick is a nanosecond, so that any
// instant and any duration that a reader can show has an exact value.
type clock struct {
	origin int64 // the wall time of tick zero
	starts encode.Starts
}

// header returns the times of the chunk that replaces c, and covers the time from start to end.
func (k *clock) header(c *wire.Chunk, start, end int64) wire.Header {
	if k.starts == nil {
		k.origin = c.Header.StartNanos - c.Clock.Span(c.Header.StartTicks)
		k.starts = make(encode.Starts)
	}
	start = k.starts.Take(start)
	return wire.Header{
		StartNanos: start, DurationNanos: max(end-start, 0),
		StartTicks: start - k.origin, TicksPerSecond: 1e9,
	}
}
