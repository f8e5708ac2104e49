package filter

import (
	"errors"
	"time"

	"github.com/spf13/pflag"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/jfrreader"
)

// A Window is the stretch of time between --from and --to. The zero Window is all of time.
type Window struct{ From, To Moment }

// AddFlags adds --from and --to.
func (w *Window) AddFlags(flags *pflag.FlagSet) {
	flags.Var(&w.From, "from", "leave out what ends before this time: 90s or 2m30s into the recording, or 2026-01-31T12:00:00Z")
	flags.Var(&w.To, "to", "leave out what starts after this time")
}

// Empty reports whether neither end is set.
func (w *Window) Empty() bool { return w.From.text == "" && w.To.text == "" }

// Check refuses a window that ends before it begins.
func (w *Window) Check() error {
	var origin time.Time
	if w.From.text != "" && w.To.text != "" && w.From.instant.IsZero() == w.To.instant.IsZero() && w.To.at(origin).Before(w.From.at(origin)) {
		return errors.New("--to " + w.To.text + " is before --from " + w.From.text)
	}
	return nil
}

// Overlaps reports whether something that lasts d from start touches the
// window, in a recording whose first chunk begins at origin.
func (w *Window) Overlaps(origin, start time.Time, d time.Duration) bool {
	return (w.From.text == "" || !start.Add(max(d, 0)).Before(w.From.at(origin))) &&
		(w.To.text == "" || !start.After(w.To.at(origin)))
}

// Origin returns the start of the first chunk of the recording that c belongs to.
func Origin(c *jfrreader.Chunk) time.Time { return time.Unix(0, wire.Of(c).Origin).UTC() }

// Clip cuts a stretch of the chunk c, in nanoseconds since the Unix epoch, to the window.
func (w *Window) Clip(c *wire.Chunk, start, end int64) (int64, int64) {
	origin := time.Unix(0, c.Origin)
	if from := w.From.at(origin); w.From.text != "" && from.After(time.Unix(0, start)) && from.Before(time.Unix(0, end)) {
		start = from.UnixNano()
	}
	if to := w.To.at(origin); w.To.text != "" && to.After(time.Unix(0, start)) && to.Before(time.Unix(0, end)) {
		end = to.UnixNano()
	}
	return start, end
}

// OverlapsEvent is [Window.Overlaps] for an event of the chunk c. An event without a time is kept.
func (w *Window) OverlapsEvent(c *wire.Chunk, e wire.Event) bool {
	t := e.Type
	if w.Empty() || t.Start == nil {
		return true
	}
	start, duration := t.Ticks(c.Data, e.Body)
	var d time.Duration
	if t.Duration != nil {
		d = c.Clock.Duration(duration, t.Duration.Unit)
	}
	return w.Overlaps(time.Unix(0, c.Origin), c.Clock.Time(start, t.Start.Unit), d)
}

// A Moment is a flag that takes an offset into the recording or an RFC 3339 time.
type Moment struct {
	text    string
	offset  time.Duration
	instant time.Time
}

// Set implements pflag.Value.
func (m *Moment) Set(text string) error {
	if offset, err := time.ParseDuration(text); err == nil && offset >= 0 {
		*m = Moment{text: text, offset: offset}
	} else if instant, err := time.Parse(time.RFC3339Nano, text); err == nil {
		*m = Moment{text: text, instant: instant}
	} else {
		return errors.New("want a time into the recording, such as 90s or 2m30s, or a date with its zone, such as 2026-01-31T12:00:00Z")
	}
	return nil
}

func (m *Moment) String() string { return m.text }

// Type implements pflag.Value.
func (*Moment) Type() string { return "time" }

func (m *Moment) at(origin time.Time) time.Time {
	if m.instant.IsZero() {
		return origin.Add(m.offset)
	}
	return m.instant
}
