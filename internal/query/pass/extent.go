package pass

import (
	"github.com/jfrkit/jfrkit/internal/query/value"
)

// Extent returns when a recording begins and ends, in nanoseconds since 1970.
// The chunks that the source skips count too, so it is quickest with one that skips all it can.
func Extent(recording Source) (start, end int64, err error) {
	add := func(from, to int64) {
		if end == 0 || from < start {
			start = from
		}
		end = max(end, to)
	}
	err = Run(recording, InOrder(func(c *Chunk) error {
		add(c.Header.StartNanos, value.End(c.Chunk))
		return nil
	}))
	if from, to := recording.handle().f.Stated(); to != 0 {
		add(from, to)
	}
	return start, end, err
}
