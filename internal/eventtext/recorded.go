package eventtext

import (
	"slices"
	"time"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/pass"
)

// Recorded is the types of a recording, and the time that it covers.
type Recorded struct {
	metadata   []*wire.Metadata // in the order of the chunks
	start, end time.Time
}

// ReadTypes reads the types of every chunk.
func ReadTypes(recording pass.Source) (*Recorded, error) {
	r := new(Recorded)
	return r, pass.Run(recording, pass.InOrder(func(c *pass.Chunk) error {
		if !slices.Contains(r.metadata, c.Meta) {
			r.metadata = append(r.metadata, c.Meta)
		}
		start := time.Unix(0, c.Header.StartNanos)
		if end := start.Add(time.Duration(c.Header.DurationNanos)); end.After(r.end) {
			r.end = end
		}
		if r.start.IsZero() || start.Before(r.start) {
			r.start = start
		}
		return nil
	}))
}

// startAround returns the start of the recording if it covers the time t, and else the zero time.
func (r *Recorded) startAround(t time.Time) time.Time {
	if r == nil || t.Before(r.start) || t.After(r.end) || r.start.Unix() < 0 {
		return time.Time{}
	}
	return r.start
}
