package profile

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/pass"
	"github.com/jfrkit/jfrkit/internal/query/value"
)

// The intervals that hold when none is set.
const (
	jdkPeriod         = 20 * time.Millisecond // in default.jfc
	asyncCPUInterval  = 10 * time.Millisecond
	asyncWallInterval = 50 * time.Millisecond
)

// A chunk has what weighing its events needs.
type chunk struct {
	*value.Reader
	pass.History
	guessed bool // a period was needed that is not recorded

	// The setting that was parsed last, which the next event will need again.
	intervalText string
	interval     time.Duration
}

func (c *chunk) integer(e wire.Event, field string) int64 { return c.Int(c.Member(e.Value(), field)) }

// setting returns the value that held at the time of e.
func (c *chunk) setting(e wire.Event, eventType, name string) (text string, ok bool) {
	start, _ := e.Type.Ticks(c.Data, e.Body)
	return c.Settings.At(eventType, name, start)
}

// period returns the nanoseconds between the samples of e's type, which the named setting gives.
func (c *chunk) period(e wire.Event, name string, usual time.Duration) int64 {
	text, ok := c.setting(e, e.Type.Modern, name)
	c.guessed = c.guessed || !ok
	return c.intervalOr(text, usual)
}

func (c *chunk) wallInterval(e wire.Event) int64 {
	text, ok := c.setting(e, executionSample, "wall")
	if !ok {
		text, ok = c.setting(e, executionSample, "interval")
	}
	c.guessed = c.guessed || !ok
	return c.intervalOr(text, asyncWallInterval)
}

func (c *chunk) intervalOr(text string, usual time.Duration) int64 {
	if text != c.intervalText {
		c.intervalText, c.interval = text, parseInterval(text)
	}
	return int64(cmp.Or(c.interval, usual))
}

// parseInterval reads the JDK's "20 ms" and the profilers' nanoseconds. Anything else is 0.
func parseInterval(text string) time.Duration {
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return time.Duration(max(n, 0))
	}
	d, _ := time.ParseDuration(strings.ReplaceAll(text, " ", ""))
	return max(d, 0)
}

// asyncEvent returns what async-profiler was told to sample, such as "cpu" or "wall".
func (c *chunk) asyncEvent(e wire.Event) string {
	text, _ := c.setting(e, pass.AnyType, "event")
	return text
}
