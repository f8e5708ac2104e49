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
	collecting []jvmChunk // the chunks that declare GC events
}

type jvmChunk struct {
	jvm        int
	start, end time.Time
}

// ReadTypes reads the types of every chunk.
func ReadTypes(recording pass.Source) (*Recorded, error) {
	r := new(Recorded)
	consumer := pass.InOrder(func(c *pass.Chunk) error {
		if !slices.Contains(r.metadata, c.Meta) {
			r.metadata = append(r.metadata, c.Meta)
		}
		start := time.Unix(0, c.Header.StartNanos)
		end := start.Add(time.Duration(c.Header.DurationNanos))
		if c.DeclaresGC {
			r.collecting = append(r.collecting, jvmChunk{c.JVM, start, end})
		}
		if end.After(r.end) {
			r.end = end
		}
		if r.start.IsZero() || start.Before(r.start) {
			r.start = start
		}
		return nil
	})
	consumer.History = true
	return r, pass.Run(recording, consumer)
}

// jvmsWithin counts the JVMs that were recorded at some time from first to last.
func (r *Recorded) jvmsWithin(first, last time.Time) int {
	jvms := make(map[int]bool)
	for _, c := range r.collecting {
		if !c.end.Before(first) && !c.start.After(last) {
			jvms[c.jvm] = true
		}
	}
	return len(jvms)
}

// startAround returns the start of the recording if it covers the time t, and else the zero time.
func (r *Recorded) startAround(t time.Time) time.Time {
	if r == nil || t.Before(r.start) || t.After(r.end) || r.start.Unix() < 0 {
		return time.Time{}
	}
	return r.start
}
