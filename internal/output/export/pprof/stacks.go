package pprof

import (
	"encoding/binary"
	"fmt"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/javaname"
)

// A table numbers distinct values from 0.
type table[T comparable] struct {
	values  []T
	numbers map[T]uint32
}

func (t *table[T]) number(v T) (n uint32, isNew bool) {
	n, ok := t.numbers[v]
	if !ok {
		if t.numbers == nil {
			t.numbers = make(map[T]uint32)
		}
		n = uint32(len(t.values))
		t.values, t.numbers[v] = append(t.values, v), n
	}
	return n, !ok
}

// A location is a line of a function.
type location struct {
	function uint32
	line     int32
}

// A function has two names. The second keeps pprof from taking the first for C++ and cutting off its parameters.
type function struct{ name, systemName string }

// mostNameBytes bounds the names in a profile, as many methods can share one long string.
const mostNameBytes = 256 << 20

// stacks holds each distinct stack, function and label once, across chunks and recordings.
type stacks struct {
	depth     int
	stacks    table[string] // varints that number locations, innermost first
	locations table[location]
	functions table[function]
	labels    table[string]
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

func (s *stacks) label(text string) uint32 {
	n, isNew := s.labels.number(text)
	if isNew {
		s.nameBytes += len(text)
	}
	return n
}

func (s *stacks) stack(c *chunk, v wire.Value) uint32 {
	if n, ok := s.stackAt[v.Pos]; ok {
		return n
	}
	s.scratch = s.scratch[:0]
	for method, line := range c.Frames(v, s.depth) {
		s.push(s.method(c, method), line)
	}
	if c.Truncated(v, s.depth) {
		s.push(s.placeholder("(truncated)"), 0)
	} else if len(s.scratch) == 0 {
		s.push(s.placeholder("(no stack trace)"), 0)
	}
	n, ok := s.stacks.numbers[string(s.scratch)]
	if !ok {
		n, _ = s.stacks.number(string(s.scratch))
	}
	s.stackAt[v.Pos] = n
	return n
}

func (s *stacks) push(function uint32, line int64) {
	n, _ := s.locations.number(location{function, max(int32(line), 0)})
	s.scratch = binary.AppendUvarint(s.scratch, uint64(n))
}

func (s *stacks) placeholder(name string) uint32 {
	n, _ := s.functions.number(function{name: name})
	return n
}

func (s *stacks) method(c *chunk, v wire.Value) uint32 {
	if n, ok := s.functionAt[v.Pos]; ok {
		return n
	}
	class, name, descriptor := c.Text(c.Member(v, "type"), "name"), c.Text(v, "name"), c.Text(v, "descriptor")
	if name == "" {
		return s.placeholder("(unknown)")
	}
	f := function{javaname.Method(class, name, descriptor), class + "." + name + ":" + descriptor}
	size := len(f.name) + len(f.systemName)
	c.Expansion.Spend(size)
	n, isNew := s.functions.number(f)
	if isNew {
		s.nameBytes += size
	}
	s.functionAt[v.Pos] = n
	return n
}
