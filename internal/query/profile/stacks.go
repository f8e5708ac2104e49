package profile

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/jfrkit/jfrkit/internal/base/intern"
	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/value"
)

// namesError refuses names past a limit, as many methods or threads can share one long string.
func namesError(bytes int) error {
	const most = 256 << 20
	if bytes > most {
		return fmt.Errorf("%w: the profile's names take more than %d MiB", wire.ErrLimit, most>>20)
	}
	return nil
}

// stacks holds each distinct stack and function once, across chunks and recordings.
type stacks struct {
	depth     int
	stacks    intern.Strings[Stack]
	locations intern.Table[Location]
	functions intern.Table[Function]
	nameBytes int
}

func newStacks(depth int) stacks {
	s := stacks{depth: depth}
	s.locations.Add(Location{Line: -1}) // in pprof no location has the number 0
	return s
}

func (s *stacks) location(function uint32, line int64) uint32 {
	n, _ := s.locations.Add(Location{function, max(int32(line), 0)})
	return n
}

func (s *stacks) placeholder(name string) uint32 {
	n, _ := s.functions.Add(Function{Name: name})
	return n
}

// A stackReader adds the stack traces of one chunk to the stacks.
type stackReader struct {
	*stacks
	r       *value.Reader
	frames  *value.FrameNumbers
	methods value.ConstantNumbers

	path   []uint32
	packed []byte
}

func (s *stacks) reader(r *value.Reader) *stackReader {
	c := &stackReader{stacks: s, r: r}
	c.frames = value.NewFrameNumbers(r, func(f value.Frame) uint32 { return s.location(c.methods.Get(f.Method, c.method), f.Line) })
	return c
}

func (c *stackReader) stack(v wire.Value) uint32 {
	stack := c.r.Stack(v)
	c.path = c.frames.Append(c.path[:0], stack, c.depth)
	if name := stack.Placeholder(c.depth); name != "" {
		c.path = append(c.path, c.location(c.placeholder(name), 0))
	}
	c.packed = pack(c.packed, c.path)
	return c.stacks.stacks.Add(c.packed)
}

// pack returns the locations as a [Stack], in the memory of buf if they fit.
func pack(buf []byte, locations []uint32) []byte {
	size := binary.MaxVarintLen32 * len(locations)
	buf, n := slices.Grow(buf[:0], size)[:size], 0
	for _, l := range locations {
		if l >= 1<<14 {
			n += binary.PutUvarint(buf[n:], uint64(l))
			continue
		}
		// One byte or two is a branch that no processor can predict.
		more := (l>>7 + 0x7f) >> 7
		binary.LittleEndian.PutUint16(buf[n:], uint16(l&0x7f|more<<7|l>>7<<8))
		n += 1 + int(more)
	}
	return buf[:n]
}

func (c *stackReader) method(v wire.Value) uint32 {
	m := c.r.Method(v)
	if m.Name == "" {
		return c.placeholder("(unknown)")
	}
	f := Function{m.String(), m}
	size := len(f.Name) + len(m.Class) + len(m.Name) + len(m.Descriptor)
	c.r.Expansion.Spend(size)
	n, isNew := c.functions.Add(f)
	if isNew {
		c.nameBytes += size
	}
	return n
}
