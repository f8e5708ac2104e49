package jfrwriter

import (
	"errors"
	"fmt"
)

// These limits keep what is written within those of package jfrreader.
//
// The largest chunk has maxChunkBytes and maxOverrun, then one more buffer, then its metadata. A buffer
// brings under maxEventBytes of constants, and one more event with its own. That makes 800 MiB.
const (
	maxChunkBytes = 512 << 20
	maxOverrun    = 64 << 20 // by which a chunk may pass its size before it is split
	maxEventBytes = 64 << 20 // of a record, and likewise of its constants when they are written out

	// The rest of the reader's 32 MiB of metadata is for the region and the standard types.
	maxTypeBytes   = 31 << 20
	maxRegionBytes = 64 << 10

	maxDepth         = 32 // of tagged structs
	maxInlineDepth   = 64
	maxConstantDepth = 2048 // a leak profiler's chain of references nests some 500
	maxTotalDepth    = 2 * maxConstantDepth

	constantCost = 16 // bytes that a reader counts for each use of a constant, beside its value
)

var (
	errTooLarge     = errors.New("the event, with all that it points to, is larger than 64 MiB")
	errTooDeep      = fmt.Errorf("values nest more than %d deep, or refer to themselves", maxDepth)
	errNestsTooDeep = errors.New("values nest too deep, or refer to themselves")
	errTooManyTypes = errors.New("the types would take more than the 31 MiB that a chunk has for them")
)

// An extent is the size of a constant when all that it refers to is written out. It stops just past the limits.
type extent struct{ bytes, depth int32 }

func (x extent) isTooLarge() bool { return x.bytes > maxEventBytes || x.depth > maxConstantDepth }

func (x *extent) add(y extent) {
	x.bytes, x.depth = min(x.bytes+y.bytes, maxEventBytes+1), max(x.depth, y.depth)
}

// around returns the extent of c, given that of the constants which it refers to.
func (x extent) around(c *constant) extent {
	x.add(extent{int32(min(constantCost+len(c.value), maxEventBytes+1)), x.depth + 1})
	return x
}

// measure sets the extent of a new constant, unless it leads to a cycle.
func (c *constant) measure() {
	var x extent
	for _, r := range c.refs {
		if r.cyclic {
			c.cyclic = true
			return
		}
		x.add(r.extent)
	}
	c.extent = x.around(c)
}

// unfold returns the extent of c at the given depth in an event. Like a reader, it cuts each cycle where that closes.
func (c *constant) unfold(depth int32) (x extent) {
	switch {
	case !c.cyclic:
		return c.extent
	case c.entered:
		return extent{bytes: constantCost}
	case depth == maxConstantDepth:
		return extent{depth: maxConstantDepth}
	}
	c.entered = true
	for _, r := range c.refs {
		if x.add(r.unfold(depth + 1)); x.isTooLarge() {
			break
		}
	}
	c.entered = false
	return x.around(c)
}

// limitConstants fails if the constants of the event that was begun at m are more than a reader unfolds.
func (e *encoder) limitConstants(m mark) {
	var x extent
	for _, c := range e.refs[m.refs:] {
		if c.extent.bytes == 0 {
			c.extent = c.unfold(0) // its cycles are whole by now
		}
		x.add(c.extent)
	}
	switch {
	case x.bytes > maxEventBytes:
		e.fail(errTooLarge)
	case x.depth > maxConstantDepth:
		e.fail(errNestsTooDeep)
	default:
		// A buffer's size hides the constants that it merely refers to, and a chunk must have room for them.
		if e.unfoldedBytes += int(x.bytes); e.unfoldedBytes >= maxEventBytes {
			e.countAsFull()
		}
	}
}
