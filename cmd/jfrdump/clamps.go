package main

import (
	"slices"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/cli"
	"github.com/jfrkit/jfrkit/internal/query/pass"
)

// noteClamps keeps a note on each kind of time that was out of range: once, although a command may read an input several times.
func (in *inputs) noteClamps(name string, c *pass.Clamps) {
	note := func(n int64, before, noun, after string) {
		text := cli.DisplayName(name) + ": " + before + display.Count(n, noun) + after
		if n > 0 && !slices.Contains(in.clamped, text) {
			in.clamped = append(in.clamped, text)
		}
	}
	const exact = " in pauses, phases and stops; jfrdump print shows what was recorded"
	note(c.Starts, "clamped the start of ", "event", " to the years 1967 to 2253"+exact)
	note(c.Durations, "clamped the duration of ", "event", " to between 0 and 417 days"+exact)
	note(c.Timespans, "clamped ", "timespan", " to 292 years, the most that fits in nanoseconds")
}
