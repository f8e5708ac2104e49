package profile

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/jfrkit/jfrkit/internal/base/intern"
	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/value"
)

// A sampleKey has the numbers of a stack and of its labels.
type sampleKey struct{ stack, event, thread, class, state uint32 }

func compareKeys(a, b sampleKey) int {
	return slices.Compare([]uint32{a.stack, a.event, a.thread, a.class, a.state}, []uint32{b.stack, b.event, b.thread, b.class, b.state})
}

// mostNameBytes bounds the names in a profile, as many methods can share one long string.
const mostNameBytes = 256 << 20

// stacks holds each distinct stack, function and label once, across chunks and recordings.
type stacks struct {
	depth     int
	stacks    intern.Table[string] // each a Stack
	locations intern.Table[Location]
	functions intern.Table[Function]
	labels    intern.Table[string]
	nameBytes int

	// By position in the current chunk.
	stackAt, functionAt map[int]uint32

	scratch []byte
}

func (s *stacks) beginChunk() {
	s.stackAt, s.functionAt = make(map[int]uint32), make(map[int]uint32)
}

// err reports whether the profile has outgrown its limit.
func (s *stacks) err() error {
	if s.nameBytes > mostNameBytes {
		return fmt.Errorf("%w: the profile's names take more than %d MiB", wire.ErrLimit, mostNameBytes>>20)
	}
	return nil
}

func (s *stacks) sample(key sampleKey, w Weight) Sample {
	text := s.labels.Values
	return Sample{Stack(s.stacks.Values[key.stack]), Labels{text[key.event], text[key.thread], text[key.class], text[key.state]}, w}
}

func (s *stacks) label(text string) uint32 {
	n, isNew := s.labels.Add(text)
	if isNew {
		s.nameBytes += len(text)
	}
	return n
}

func (s *stacks) stack(c *value.Reader, v wire.Value) uint32 {
	if n, ok := s.stackAt[v.Pos]; ok {
		return n
	}
	s.scratch = s.scratch[:0]
	stack := c.Stack(v)
	for frame := range c.Frames(stack, s.depth) {
		s.push(s.method(c, frame.Method), frame.Line)
	}
	if name := stack.Placeholder(s.depth); name != "" {
		s.push(s.placeholder(name), 0)
	}
	n := intern.AddBytes(&s.stacks, s.scratch)
	s.stackAt[v.Pos] = n
	return n
}

func (s *stacks) push(function uint32, line int64) {
	n, _ := s.locations.Add(Location{function, max(int32(line), 0)})
	s.scratch = binary.AppendUvarint(s.scratch, uint64(n))
}

func (s *stacks) placeholder(name string) uint32 {
	n, _ := s.functions.Add(Function{Name: name})
	return n
}

func (s *stacks) method(c *value.Reader, v wire.Value) uint32 {
	if n, ok := s.functionAt[v.Pos]; ok {
		return n
	}
	m := c.Method(v)
	if m.Name == "" {
		return s.placeholder("(unknown)")
	}
	f := Function{m.String(), m}
	size := len(f.Name) + len(m.Class) + len(m.Name) + len(m.Descriptor)
	c.Expansion.Spend(size)
	n, isNew := s.functions.Add(f)
	if isNew {
		s.nameBytes += size
	}
	s.functionAt[v.Pos] = n
	return n
}
