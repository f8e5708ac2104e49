package check

import (
	"bytes"
	"hash/maphash"
	"math"
	"math/bits"

	"github.com/jfrkit/jfrkit/internal/format/jdkrule"
	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/value"
)

// A trait is something in a value, or in the constants that it reaches, that troubles a consumer.
type trait uint8

const (
	modifiedText trait = iota
	cyclic
	stale       // JDK 17 and later put a value from an earlier chunk in its place
	ambiguous   // its key has another, different entry
	keyMinusOne // straight from an event
	plainArray  // not empty, and not of stack frames
	pooledArray // of structs
	brokenFrame // without a class and a descriptor
	highByte    // with its top bit set
	traits
)

// A digest sums up a value: equal values have equal sums, whatever their keys and encodings.
// The zero digest is null's.
type digest struct {
	sum    uint64
	traits uint16
}

func (d *digest) mark(t trait) { d.traits |= 1 << t }

func (d *digest) add(v uint64) { d.sum = maphash.Comparable(seed, [2]uint64{d.sum, v}) }

var seed = maphash.MakeSeed()

// A survey finds the traits of the events in one chunk after another. It steps through
// the bytes itself, since it is about the keys and encodings that package value hides.
type survey struct {
	hits          [traits]hit
	pooledStrings int // inside constants

	c         *value.Reader
	constants [][]constant // by type index and entry
	depth     int
	text      []byte

	// What JDK 17 and later remember, by type ID.
	carried  map[constantID]uint64 // the sums of the previous chunk's constants
	repeated map[uint64][]lookup   // the latest lookup of each field of an event type
}

type hit struct {
	events int
	first  wire.Event
}

type constant struct {
	digest
	entered, done bool
}

type constantID struct{ typeID, key uint64 }

type lookup struct {
	key, sum uint64
	made     bool
}

func (s *survey) take(c *wire.Chunk, sameParsers bool) {
	s.c = value.NewReader(c)
	s.hits, s.pooledStrings = [traits]hit{}, 0
	if !sameParsers {
		s.repeated = make(map[uint64][]lookup)
	}
	s.constants = make([][]constant, len(c.Meta.Types))
	for _, t := range c.Meta.Types {
		s.constants[t.Index] = make([]constant, len(c.Pool(t).Entries))
		s.markDuplicates(t)
	}
	for e := range c.Events() {
		for found := s.event(e); found != 0; found &= found - 1 {
			h := &s.hits[bits.TrailingZeros16(found)]
			h.events++
			if h.events == 1 {
				h.first = e
			}
		}
	}
	s.carried = s.carryOver()
}

func (s *survey) markDuplicates(t *wire.Type) {
	pool, b := s.c.Pool(t), s.c.Data
	for i, e := range pool.Entries {
		if chosen := pool.Find(e.Key); chosen != i && !bytes.Equal(b[e.Start:e.End], b[pool.Entries[chosen].Start:pool.Entries[chosen].End]) {
			s.constants[t.Index][chosen].mark(ambiguous)
		}
	}
}

// carryOver returns the constants as the JDK holds them after this chunk.
func (s *survey) carryOver() map[constantID]uint64 {
	held := make(map[constantID]uint64, len(s.carried))
	for _, t := range s.c.Meta.Types {
		for _, e := range s.c.Pool(t).Entries {
			id := constantID{t.ID, e.Key}
			held[id] = s.constant(t, e.Key).sum
			if s.carried[id] != 0 {
				held[id] = s.carried[id]
			}
		}
	}
	return held
}

func (s *survey) event(e wire.Event) uint16 {
	latest := s.repeated[e.Type.ID]
	if len(latest) != len(e.Type.Fields) {
		latest = make([]lookup, len(e.Type.Fields))
		s.repeated[e.Type.ID] = latest
	}
	var all digest
	for i, p := 0, e.Body; i < len(latest); i++ {
		f := &e.Type.Fields[i]
		if !f.Pooled || f.Array {
			p = s.value(&all, f, p)
			continue
		}
		var key uint64
		key, p = wire.Varint(s.c.Data, p)
		d := s.constant(f.Type, key)
		switch l := &latest[i]; {
		case key == math.MaxUint64:
			d.mark(keyMinusOne)
		case !l.made || l.key != key:
			*l = lookup{key, d.sum, true}
		case l.sum != d.sum:
			d.mark(stale)
		}
		all.traits |= d.traits
	}
	return all.traits
}

func (s *survey) constant(t *wire.Type, key uint64) digest {
	// A longer chain is taken to end here, which bounds the stack.
	const deepest = 4096
	pool := s.c.Pool(t)
	i := pool.Find(key)
	if i < 0 || s.depth > deepest {
		return digest{}
	}
	k := &s.constants[t.Index][i]
	if k.done {
		return k.digest
	} else if k.entered {
		return digest{traits: 1 << cyclic}
	}
	k.entered = true
	s.depth++
	s.value(&k.digest, &t.Self, int(pool.Entries[i].Start))
	s.depth--
	if old := s.carried[constantID{t.ID, key}]; old != 0 && old != k.sum && k.traits&(1<<cyclic) == 0 {
		k.mark(stale)
	}
	if t.Modern == value.StackTraceType && !s.printable(wire.Value{Field: &t.Self, Pos: int(pool.Entries[i].Start)}) {
		k.mark(brokenFrame)
	}
	k.done = true
	return k.digest
}

// value adds the field f at position p to d, and returns the position after it.
func (s *survey) value(d *digest, f *wire.Field, p int) int {
	b := s.c.Data
	if f.Type.Kind == wire.Byte && f.Inner == nil && b[p] >= 0x80 {
		d.mark(highByte)
	}
	switch t := f.Type; {
	case f.Array:
		var n uint64
		n, p = wire.Varint(b, p)
		if n > 0 && t.Modern != value.StackFrameType {
			d.mark(plainArray)
			if f.Pooled && t.Kind == wire.Struct && !t.Simple {
				d.mark(pooledArray)
			}
		}
		d.add(n)
		for range n {
			p = s.value(d, f.Inner, p)
		}
		return p
	case f.Pooled:
		return s.reference(d, t, p)
	case t.Kind == wire.Struct:
		for i := range t.Fields {
			p = s.value(d, &t.Fields[i], p)
		}
		return p
	case t.Kind == wire.String:
		return s.string(d, t, p)
	case f.IsVarint():
		v, next := f.Integer(b, p)
		d.add(uint64(v))
		return next
	}
	next := f.Skip(b, p, len(b))
	d.add(maphash.Bytes(seed, b[p:next]))
	return next
}

func (s *survey) reference(d *digest, t *wire.Type, p int) int {
	key, p := wire.Varint(s.c.Data, p)
	inner := s.constant(t, key)
	d.add(inner.sum)
	d.traits |= inner.traits
	return p
}

func (s *survey) string(d *digest, t *wire.Type, p int) int {
	b := s.c.Data
	end := wire.SkipString(b, p, len(b))
	switch b[p] {
	case wire.StringPooled:
		if s.depth > 0 {
			s.pooledStrings++
		}
		return s.reference(d, t, p+1)
	case wire.StringUTF8:
		if jdkrule.ModifiedUTF8(b[wire.SkipVarints(b, p+1, 1):end]) {
			d.mark(modifiedText)
		}
	}
	if s.depth > 0 { // only the sums of constants are compared
		s.text = wire.AppendText(append(s.text[:0], min(b[p], wire.StringEmpty)), b, p)
		d.add(maphash.Bytes(seed, s.text))
	}
	return end
}

// printable reports whether jfr print can put the frames that it shows by default into words.
func (s *survey) printable(stack wire.Value) bool {
	const shown = 5
	r := s.c
	r.Expansion.Reset(0)
	for frame := range r.Frames(r.Stack(stack), shown) {
		s.text = r.AppendString(s.text[:0], r.Member(frame.Method, "descriptor"))
		if r.Member(frame.Method, "type").Field == nil || bytes.LastIndexByte(s.text, ')') < 1 {
			return false
		}
	}
	return true
}
