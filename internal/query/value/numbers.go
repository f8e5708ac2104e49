package value

import (
	"slices"

	"github.com/jfrkit/jfrkit/internal/format/wire"
)

// FrameNumbers turns the stack traces of one chunk into lists of the caller's numbers for their frames.
// Millions of frames are repeats of a few thousand, so it knows a frame by its bytes, without decoding it.
type FrameNumbers struct {
	r      *Reader
	number func(Frame) uint32
	frames *wire.Field // the array whose elements memo holds
	memo   *wire.Memo[uint32]
	bounds []int // where each frame of a stack begins, and where the last ends
}

// NewFrameNumbers returns a FrameNumbers that asks number about each frame that it does not remember.
func NewFrameNumbers(r *Reader, number func(Frame) uint32) *FrameNumbers {
	return &FrameNumbers{r: r, number: number}
}

// Forget is for when the numbers have changed.
func (f *FrameNumbers) Forget() { f.frames = nil }

// Append appends the numbers of the innermost frames of s, at most depth of them.
func (f *FrameNumbers) Append(dst []uint32, s Stack, depth int) []uint32 {
	r, frames := f.r, s.Frames.Field
	if s.Depth == 0 {
		return dst
	}
	if frames != f.frames {
		f.frames = frames
		f.memo = wire.NewMemo(func(p int) uint32 {
			if r.Expansion.Err() != nil {
				return 0
			}
			return f.number(r.Frame(r.Resolve(frames.Inner, p)))
		})
	}
	_, p := wire.Varint(r.Data, s.Frames.Pos)
	n := min(s.Depth, depth)
	if !r.Expansion.SpendValues(n) {
		return dst
	}
	f.bounds = frames.AppendEnds(append(f.bounds[:0], p), r.Data, p, n)
	dst = slices.Grow(dst, n)[:len(dst)+n]
	f.memo.GetAll(r.Data, f.bounds[:n], f.bounds[1:], dst[len(dst)-n:])
	if r.Expansion.Err() != nil {
		f.Forget()
		return dst[:len(dst)-n]
	}
	return dst
}

// ConstantNumbers remembers a number for null, and for each constant of one pool, which is the first that it is asked about.
// It is for one chunk. The zero ConstantNumbers knows none.
type ConstantNumbers struct {
	pool    *wire.Pool
	numbers []uint32 // by entry, plus 1
	null    uint32   // likewise
}

// Get returns number(v), and calls it only once for a value that it remembers.
func (c *ConstantNumbers) Get(v wire.Value, number func(wire.Value) uint32) uint32 {
	if c.pool == nil && v.Pool != nil {
		c.pool, c.numbers = v.Pool, make([]uint32, len(v.Pool.Entries))
	}
	known := &c.null
	if v.Pool != nil && v.Pool == c.pool {
		known = &c.numbers[v.Entry]
	} else if v.Field != nil {
		return number(v)
	}
	if *known == 0 {
		*known = number(v) + 1
	}
	return *known - 1
}
