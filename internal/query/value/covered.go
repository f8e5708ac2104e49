package value

import (
	"errors"
	"io"
	"math"
	"slices"
	"time"

	"github.com/jfrkit/jfrkit/internal/base/saturate"
	"github.com/jfrkit/jfrkit/internal/format/wire"
)

// Covered returns the time from the start of a chunk that its events tell about. That is the header's
// duration, with three exceptions. An unfinished chunk has events from after the header was written,
// some producers leave the duration at zero, and a chunk that is cut short has lost its last events.
func Covered(c *wire.Chunk) time.Duration {
	stated := time.Duration(max(c.Header.DurationNanos, 0))
	switch cut := slices.ContainsFunc(c.Damage, func(d wire.Damage) bool { return errors.Is(d.Err, io.ErrUnexpectedEOF) }); {
	case stated == 0:
		return untilLastEvent(c)
	case c.Header.Finished() && cut:
		return min(stated, untilLastEvent(c))
	case c.Header.Finished():
		return stated
	case cut:
		return untilLastEvent(c)
	}
	return max(stated, untilLastEvent(c))
}

func untilLastEvent(c *wire.Chunk) time.Duration {
	end := c.Header.StartNanos
	for e := range c.Events() {
		if t := e.Type; t.Start != nil && t.Start.Unit == wire.Ticks {
			start, duration := t.Ticks(c.Data, e.Body)
			if t.Duration == nil || t.Duration.Unit != wire.Ticks || duration == wire.Forever || duration < 0 {
				duration = 0
			}
			end = max(end, c.Clock.Instant(start+duration))
		}
	}
	return time.Duration(min(uint64(end)-uint64(c.Header.StartNanos), math.MaxInt64))
}

// End returns when the time that a chunk has [Covered] ends, in nanoseconds since 1970.
func End(c *wire.Chunk) int64 { return saturate.AddSigned(c.Header.StartNanos, int64(Covered(c))) }
