package filter

import (
	"errors"
	"strings"
	"time"
)

// A Moment is an offset into the recording, a time of its first day, or a date and time.
type Moment struct {
	text    string
	base    base
	offset  time.Duration
	instant time.Time
	tracked *time.Time // if set, it stands for all the other fields
}

// Tracking returns a moment that is whatever time t holds when it is used, or unset while that is zero.
// It is for a time that is known only once a recording is open, when the window may have been copied.
func Tracking(t *time.Time) Moment { return Moment{tracked: t} }

func momentAt(t time.Time) (m Moment) {
	if !t.IsZero() {
		m = Moment{text: t.UTC().Format(time.RFC3339Nano), base: epoch, instant: t}
	}
	return m
}

func (m *Moment) isSet() bool { return m.text != "" || m.tracked != nil && !m.tracked.IsZero() }

// A base is what a moment is counted from.
type base uint8

const (
	firstChunk base = iota
	firstDay        // midnight in UTC before the first chunk
	epoch
)

// Set parses a duration or an RFC 3339 time. It also takes them as the tools print them: "1.50 s",
// "2026-01-31 12:00:00.123 UTC", and "12:00:00 UTC" on the day of the first chunk.
func (m *Moment) Set(text string) error {
	joined := strings.Join(strings.Fields(text), "")
	stamp := strings.Replace(strings.Replace(text, " UTC", "Z", 1), " ", "T", 1)
	if offset, err := time.ParseDuration(joined); err == nil && offset >= 0 && !splitsNumber(text) {
		*m = Moment{text: joined, offset: offset}
	} else if instant, err := time.Parse(time.RFC3339Nano, stamp); err == nil {
		*m = Moment{text: stamp, base: epoch, instant: instant}
	} else if clock, err := time.Parse("15:04:05Z", stamp); err == nil {
		*m = Moment{text: stamp, base: firstDay, offset: clock.Sub(midnightBefore(clock))}
	} else {
		return errors.New("want a time into the recording, such as 90s or 2m30s, or a date with its zone, such as 2026-01-31T12:00:00Z")
	}
	return nil
}

// splitsNumber reports whether leaving out the spaces would join two numbers, as in "1 30s".
func splitsNumber(text string) bool {
	const digits = "0123456789."
	words := strings.Fields(text)
	for i := 1; i < len(words); i++ {
		if strings.TrimRight(words[i-1], digits) != words[i-1] && strings.TrimLeft(words[i], digits) != words[i] {
			return true
		}
	}
	return false
}

// String returns the moment as one word that Set takes.
func (m *Moment) String() string {
	if m.tracked != nil {
		return momentAt(*m.tracked).text
	}
	return m.text
}

func (m *Moment) at(origin time.Time) time.Time {
	switch {
	case m.tracked != nil:
		return *m.tracked
	case m.base == epoch:
		return m.instant
	case m.base == firstDay:
		origin = midnightBefore(origin)
	}
	return origin.Add(m.offset)
}

func midnightBefore(t time.Time) time.Time { return t.Truncate(24 * time.Hour) }
