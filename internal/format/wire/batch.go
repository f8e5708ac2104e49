package wire

import "iter"

// A Selection is a set of a chunk's event types. It is for one goroutine at a time.
type Selection struct {
	types []bool    // by Type.Index
	steps [256]byte // what gather does with a record, by its second byte
}

const (
	stepOver = iota
	stepTake
	stepStop
)

// Select returns the event types that c has events of and that want accepts, or nil if there are none.
func (c *Chunk) Select(want func(*Type) bool) *Selection {
	var s *Selection
	for i, t := range c.Meta.Types {
		if c.Counts[i].Records == 0 || !want(t) {
			continue
		}
		if s == nil {
			s = &Selection{types: make([]bool, len(c.Counts))}
			for id := 0x80; id < len(s.steps); id++ {
				s.steps[id] = stepStop
			}
		}
		s.types[i] = true
		s.steps[min(t.ID, 0xff)] = stepStop
	}
	return s
}

// Selected is [Chunk.Events] for the types of a selection, which may be nil. It steps over the others several times as fast.
func (c *Chunk) Selected(wanted *Selection) iter.Seq[Event] {
	return func(yield func(Event) bool) {
		var unused [1]int
		for _, run := range c.Runs {
			for p := run.Start; wanted != nil && p < run.End; {
				if p, _ = gather(c.Data[:run.End], p, &wanted.steps, unused[:], 0); p >= run.End {
					break
				}
				e := c.Record(p)
				if e.Type != nil && wanted.types[e.Type.Index] && !yield(e) {
					return
				}
				p = e.End
			}
		}
	}
}

// RunsOf returns runs that hold all the events of a selection, and few others.
// In place of [Chunk.Runs], they make each later walk as short as those events are few.
func (c *Chunk) RunsOf(wanted *Selection) (runs []Range) {
	const longestGap = 256 // is quicker to step over than a new run is to begin
	next := 0              // the first of c.Runs that may hold the event
	for e := range c.Selected(wanted) {
		for c.Runs[next].End <= e.Start {
			next++
		}
		if n := len(runs); n > 0 && runs[n-1].Start >= c.Runs[next].Start && e.Start-runs[n-1].End <= longestGap {
			runs[n-1].End = e.End
		} else {
			runs = append(runs, Range{e.Start, e.End})
		}
	}
	return runs
}

// Batch collects the next wanted events between p and end, which lie in one run, and stores in bodies
// the position of each one's first field. It stops when bodies is full or at a wanted event of another type.
// It returns the events' type, or nil if there are none, and the position at which to go on.
func (c *Chunk) Batch(p, end int, wanted *Selection, bodies []int) (batch *Type, filled []int, next int) {
	b, n := c.Data[:end], 0
	for {
		if batch != nil && batch.ID < 0x80 {
			wanted.steps[batch.ID] = stepTake
			p, n = gather(b, p, &wanted.steps, bodies, n)
			wanted.steps[batch.ID] = stepStop
		}
		if p >= end || n == len(bodies) {
			return batch, bodies[:n], p
		}
		size, id, body := frame(b, p)
		if t := c.Meta.Event(id); t != nil && wanted.types[t.Index] {
			if batch != nil && t != batch {
				return batch, bodies[:n], p
			}
			batch = t
			bodies[n] = body
			n++
		}
		p += int(size)
	}
}

// gather is the usual case of Batch: records whose size and ID take a byte each.
//
// Wanted and unwanted records alternate too irregularly for the processor to predict a branch on it.
// So the loop stores every record's position, and keeps it by adding the step, 0 or 1, to n.
// It must not be inlined: inside Batch there are too few registers for its variables.
//
//go:noinline
func gather(b []byte, p int, steps *[256]byte, bodies []int, n int) (int, int) {
	for uint(p) < uint(len(b)) && uint(n) < uint(len(bodies)) {
		size, step := b[p], steps[b[p+1]]
		if step == stepStop || size >= 0x80 {
			break
		}
		bodies[n] = p + 2
		n += int(step)
		p += int(size)
	}
	return p, n
}
