package flame

import (
	"cmp"
	"slices"
	"time"

	"github.com/jfrkit/jfrkit/internal/base/saturate"
	"github.com/jfrkit/jfrkit/internal/query/profile"
)

// A Cell is the events of one stack that begin in one step and end in another, or in the same.
type Cell struct {
	Stack       uint32
	Batch       bool  // the count is spread over the time, as the amount is; otherwise each event counts wherever it lasts
	First, Last int64 // steps since the start of the recording
	profile.Weight

	// Head and Tail are the parts of the amount in the first and the last step, if those differ. The rest is spread evenly between them.
	Head, Tail float64
}

// newCell places an event in steps of a millisecond.
func newCell(e *profile.Event, origin int64) Cell {
	const step = int64(time.Millisecond)
	start, end := saturate.AddSigned(e.Start, -origin), saturate.AddSigned(e.End, -origin)
	c := Cell{Batch: e.Batch, First: floorDivide(start, step), Last: floorDivide(max(end, start), step), Weight: e.Weight}
	if c.First < c.Last {
		inHead, inTail := step-(start-c.First*step), end-c.Last*step
		perNano := float64(e.Amount) / (float64(end) - float64(start))
		c.Head, c.Tail = perNano*float64(inHead), perNano*float64(inTail)
	}
	return c
}

func floorDivide(n, by int64) int64 {
	if n%by < 0 {
		return n/by - 1
	}
	return n / by
}

// coarsen makes the steps 2^shift times as long.
func (c *Cell) coarsen(shift uint) {
	first, last := c.First>>shift, c.Last>>shift
	if between := c.Last - c.First - 1; first == last {
		c.Head, c.Tail, c.Batch = 0, 0, false
	} else if between > 0 {
		perStep := (float64(c.Amount) - c.Head - c.Tail) / float64(between)
		c.Head += perStep * float64((first+1)<<shift-c.First-1)
		c.Tail += perStep * float64(c.Last-last<<shift)
	}
	c.First, c.Last = first, last
}

func compareCells(a, b Cell) int {
	switch {
	case a.First != b.First:
		return cmp.Compare(a.First, b.First)
	case a.Stack != b.Stack:
		return cmp.Compare(a.Stack, b.Stack)
	case a.Last != b.Last || a.Batch == b.Batch:
		return cmp.Compare(a.Last, b.Last)
	case a.Batch:
		return 1
	}
	return -1
}

// sumCells sorts cells by time, and adds up those that differ only in weight.
func sumCells(cells []Cell) []Cell {
	slices.SortFunc(cells, compareCells)
	sums := cells[:0]
	for _, c := range cells {
		if n := len(sums); n > 0 && compareCells(sums[n-1], c) == 0 {
			sum := &sums[n-1]
			sum.Weight, sum.Head, sum.Tail = sum.Plus(c.Weight), sum.Head+c.Head, sum.Tail+c.Tail
		} else {
			sums = append(sums, c)
		}
	}
	return sums
}
