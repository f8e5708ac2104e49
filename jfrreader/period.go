package jfrreader

import (
	"math"
	"time"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/value"
)

// A period chooses chunks by their headers, for [Options.From] and [Options.To]. Its times are in nanoseconds since 1970.
type period struct {
	from, to int64

	previous    wire.Header
	first, last int64 // of the chunks that it has been asked about; last is 0 before any
}

func newPeriod(from, to time.Time) period {
	p := period{from: math.MinInt64, to: math.MaxInt64}
	if !from.IsZero() {
		p.from = value.Nanos(from)
	}
	if !to.IsZero() {
		p.to = value.Nanos(to)
	}
	return p
}

// skips reports whether the next finished chunk can be left out.
func (p *period) skips(h wire.Header) bool {
	if p.last == 0 || h.StartNanos < p.first {
		p.first = h.StartNanos
	}
	p.last = max(p.last, h.End())

	// Profilers write format 2.0, and state what they sample only in the first chunk of a series. JVMs do so in each.
	continues := p.previous.Minor == 0 && time.Duration(h.StartNanos-p.previous.End()).Abs() < time.Second
	p.previous = h
	switch {
	case h.StartNanos > p.to:
		return true
	case h.DurationNanos <= 0: // some producers leave it so
		return false
	}
	return h.End() < p.from && (h.Minor > 0 || continues)
}
