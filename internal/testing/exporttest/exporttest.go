// Package exporttest holds what the tests of the exporters share.
package exporttest

import (
	"math"
	"testing"
	"time"

	"github.com/jfrkit/jfrkit/internal/output/export"
	"github.com/jfrkit/jfrkit/internal/testing/craft"
	"github.com/jfrkit/jfrkit/internal/testing/testenv"
)

// NewChunk returns a chunk that covers the given second after 2026-01-02T03:04:05Z.
// That time is tick 0, and a tick is a nanosecond.
func NewChunk(second int) *craft.Chunk {
	c, ticks := craft.New(2), int64(second)*1e9
	c.Header.StartNanos = time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC).UnixNano() + ticks
	c.Header.StartTicks, c.Header.DurationNanos = ticks, 1e9
	return c
}

// Options returns options that select the given event types, or everything.
func Options(t testing.TB, events ...string) *export.Options {
	t.Helper()
	o := &export.Options{StackDepth: math.MaxInt}
	for _, pattern := range events {
		testenv.Must(t, o.Types.Events.Set(pattern))
	}
	return o
}
