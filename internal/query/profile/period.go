package profile

import (
	"cmp"
	"strings"
	"time"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/pass"
)

// The intervals that hold when none is set.
const (
	jdkPeriod         = 20 * time.Millisecond // in default.jfc
	asyncCPUInterval  = 10 * time.Millisecond
	asyncWallInterval = 50 * time.Millisecond
)

// setting returns the value that held at the time of e.
func (c *chunk) setting(e wire.Event, eventType, name string) (text string, ok bool) {
	start, _ := e.Type.Ticks(c.Data, e.Body)
	return c.Settings.At(eventType, name, start)
}

// throttle returns the most events of a type that the JVM records, such as "100/s", or "" if it records all.
func (c *chunk) throttle(eventType string) string {
	rate, _ := c.Settings.At(eventType, "throttle", c.Header.StartTicks)
	return strings.TrimPrefix(rate, "off")
}

// ThrottleNote warns that the JVM may have left out events of a type.
func ThrottleNote(eventType, rate string) string {
	return "The JVM records at most " + rate + " of " + eventType + ", so the counts and totals are too low if there were more. " +
		"Record all with " + pass.Option(eventType, "throttle=off")
}

// period returns the nanoseconds between the samples of e's type, which the named setting gives.
func (c *chunk) period(e wire.Event, name string, usual time.Duration) int64 {
	text, ok := c.setting(e, e.Type.Modern, name)
	c.remarks.guessed = c.remarks.guessed || !ok
	return c.intervalOr(text, usual)
}

func (c *chunk) wallInterval(e wire.Event) int64 {
	text, ok := c.setting(e, executionSample, "wall")
	if !ok {
		text, ok = c.setting(e, executionSample, "interval")
	}
	c.remarks.guessed = c.remarks.guessed || !ok
	return c.intervalOr(text, asyncWallInterval)
}

func (c *chunk) intervalOr(text string, usual time.Duration) int64 {
	if text != c.intervalText {
		c.intervalText, c.interval = text, pass.ParseTimespan(text)
	}
	return int64(cmp.Or(c.interval, usual))
}

// asyncEvent returns what async-profiler was told to sample, such as "cpu" or "wall".
func (c *chunk) asyncEvent(e wire.Event) string {
	text, _ := c.setting(e, pass.AnyType, "event")
	return text
}
