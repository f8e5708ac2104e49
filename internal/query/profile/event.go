package profile

import (
	"math"

	"github.com/jfrkit/jfrkit/internal/base/saturate"
	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/value"
)

// An Event is an event that counts for a profile, with what it weighs.
type Event struct {
	wire.Event
	Weight

	// The weight is spread evenly from Start to End, in nanoseconds since 1970. For most samples the two are equal.
	Start, End int64

	Batch bool // the count is spread too, as the event stands for many samples
}

// Within returns the part of e that lies from one time up to another, which it must touch.
func (e Event) Within(from, to int64) Event {
	if e.Start == e.End || from <= e.Start && e.End <= to {
		return e
	}
	part := e
	part.Start, part.End = max(e.Start, from), min(e.End, to)
	// Each end is rounded alone, so that the parts of an event add up to the whole.
	before := func(t int64) (w Weight) {
		fraction := float64(uint64(t-e.Start)) / float64(uint64(e.End-e.Start))
		if e.Batch {
			w.Count = int64(math.Ceil(fraction * float64(e.Count)))
			fraction = float64(w.Count) / float64(e.Count)
		}
		w.Amount = product(fraction, e.Amount)
		return w
	}
	first, last := before(part.Start), before(part.End)
	part.Amount = last.Amount - first.Amount
	if e.Batch {
		part.Count = last.Count - first.Count
	}
	return part
}

// A placer says when an event's weight arose. It gets the event with the start and the end that are recorded.
type placer func(c *chunk, e *Event)

// inBatches places the samples that async-profiler has joined because their thread did not move.
// The event has the time of the first. Only some versions say how much later the last came.
func inBatches(c *chunk, e *Event) {
	if e.Count < 2 {
		e.End = e.Start
		return
	}
	length := max(e.End-e.Start, int64(c.Duration(c.Member(e.Value(), "timeSpan"))))
	if length > 0 {
		length = saturate.Add(length, length/(e.Count-1))
	} else {
		length = e.Amount
	}
	e.End, e.Batch = saturate.AddSigned(e.Start, length), true
}

// atAllocation places a live object at the time when it was allocated, rather than when it was found alive.
func atAllocation(c *chunk, e *Event) {
	if v := c.Member(e.Value(), "allocationTime"); v.Is(wire.Long) && c.Available(v) {
		e.Start = value.Nanos(c.Time(v))
	}
	e.End = e.Start
}
