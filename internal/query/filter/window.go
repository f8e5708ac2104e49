package filter

import (
	"errors"
	"math"
	"time"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/value"
)

// A Window is the stretch of time between --from and --to. The zero Window is all of time.
type Window struct{ From, To Moment }

// Between returns the window from one time to another. The zero time leaves that end open.
func Between(from, to time.Time) Window { return Window{momentAt(from), momentAt(to)} }

// Empty reports whether neither end is set.
func (w *Window) Empty() bool { return !w.From.isSet() && !w.To.isSet() }

// Check refuses a window that ends before it begins.
func (w *Window) Check() error {
	var origin time.Time
	if w.From.text != "" && w.To.text != "" && w.From.base == w.To.base && w.To.at(origin).Before(w.From.at(origin)) {
		return errors.New("--to " + w.To.text + " is before --from " + w.From.text)
	}
	return nil
}

// Overlaps reports whether something that lasts d from start touches the
// window, in a recording whose first chunk begins at origin.
func (w *Window) Overlaps(origin, start time.Time, d time.Duration) bool {
	return (!w.From.isSet() || !start.Add(max(d, 0)).Before(w.From.at(origin))) &&
		(!w.To.isSet() || !start.After(w.To.at(origin)))
}

// Bounds returns the ends of the window in a recording whose first chunk begins at origin. An open end is the zero time.
func (w *Window) Bounds(origin time.Time) (from, to time.Time) {
	if w.From.isSet() {
		from = w.From.at(origin)
	}
	if w.To.isSet() {
		to = w.To.at(origin)
	}
	return from, to
}

// Instants returns the ends of the window that are the same in any recording. The others are the zero time.
func (w *Window) Instants() (from, to time.Time) { return w.From.instant, w.To.instant }

// Nanos is [Window.Bounds] in nanoseconds since the Unix epoch. An open end is the lowest or the highest number.
func (w *Window) Nanos(origin int64) (from, to int64) {
	nanos := func(m *Moment, open int64) int64 {
		if !m.isSet() {
			return open
		}
		return value.Nanos(m.at(time.Unix(0, origin)))
	}
	return nanos(&w.From, math.MinInt64), nanos(&w.To, math.MaxInt64)
}

// Start returns the start of the window, or origin if that end is open.
func (w *Window) Start(origin int64) int64 {
	if !w.From.isSet() {
		return origin
	}
	from, _ := w.Nanos(origin)
	return from
}

// Clip cuts a stretch of the chunk c, in nanoseconds since the Unix epoch, to the window.
func (w *Window) Clip(c *wire.Chunk, start, end int64) (int64, int64) {
	from, to := w.Bounds(time.Unix(0, c.Origin))
	if from.After(time.Unix(0, start)) && from.Before(time.Unix(0, end)) {
		start = from.UnixNano()
	}
	if to.After(time.Unix(0, start)) && to.Before(time.Unix(0, end)) {
		end = to.UnixNano()
	}
	return start, end
}

// OverlapsEvent is [Window.Overlaps] for an event of the chunk c. An event without a time is kept.
func (w *Window) OverlapsEvent(c *wire.Chunk, e wire.Event) bool {
	if w.Empty() || e.Type.Start == nil {
		return true
	}
	start, d := value.When(c, e.Type, e.Body)
	return w.Overlaps(time.Unix(0, c.Origin), start, d)
}
