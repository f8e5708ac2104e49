// Package value reads the fields of events for the tools, so that all of them
// follow one set of rules: how a field is found, what "not available" is, what
// a thread, a class or a method is called, and what a stack trace holds.
//
// Any producer may declare a type in its own way. So a field that is absent or
// of another kind than expected reads as null, zero or empty, and is no error.
package value

import (
	"iter"
	"slices"

	"github.com/jfrkit/jfrkit/internal/format/wire"
)

// A Reader reads the values of one chunk. It is for one goroutine at a time.
type Reader struct {
	*wire.Chunk

	// Expansion bounds the work for one event. Once it is spent, results are
	// cut short: call Begin before each event, and check Expansion.Err after it.
	Expansion wire.Expansion

	// Cycles counts the constants that Enter has found inside themselves.
	Cycles int

	entered []int // the positions of the values being walked, outermost first; -1 if not a constant

	frame      frameFields
	names      map[int]string // of constants, by position
	nameBytes  int
	shortTexts map[int]string // by position
	recent     [256]string    // inline strings, which most events repeat
	scratch    []byte
}

// NewReader returns a reader for the values of c.
func NewReader(c *wire.Chunk) *Reader {
	r := &Reader{Chunk: c, names: make(map[int]string), shortTexts: make(map[int]string)}
	r.Expansion.Reset(0)
	return r
}

// Begin gives the event e a fresh allowance of work.
func (r *Reader) Begin(e wire.Event) { r.Expansion.Reset(e.End - e.Start) }

// Enter reports whether a recursive walk may descend into v. If so, call Leave after it.
// It refuses a constant that contains itself, which the JDK shows as null in that place.
func (r *Reader) Enter(v wire.Value) bool {
	position := -1
	if v.Pool != nil {
		if slices.Contains(r.entered, v.Pos) {
			r.Cycles++
			return false
		}
		position = v.Pos
	}
	if !r.Expansion.Enter() {
		return false
	}
	r.entered = append(r.entered, position)
	return true
}

// Leave undoes Enter.
func (r *Reader) Leave() {
	r.entered = r.entered[:len(r.entered)-1]
	r.Expansion.Leave()
}

// Member returns the named field of the struct v. For the fields of many events, a [Path] is quicker.
func (r *Reader) Member(v wire.Value, name string) wire.Value {
	if v.Field == nil || v.Field.Array {
		return wire.Value{}
	}
	f := v.Field.Type.Field(name)
	if f == nil {
		return wire.Value{}
	}
	return r.field(f, v.Pos)
}

// field returns the field f of the struct at position p.
func (r *Reader) field(f *wire.Field, p int) wire.Value { return r.Resolve(f, f.Seek(r.Data, p)) }

// Fields returns the fields of v, which must be a struct, in declared order.
func (r *Reader) Fields(v wire.Value) iter.Seq2[*wire.Field, wire.Value] {
	return func(yield func(*wire.Field, wire.Value) bool) {
		fields, p := v.Field.Type.Fields, v.Pos
		for i := range fields {
			f := &fields[i]
			if !yield(f, r.Resolve(f, p)) {
				return
			}
			p = f.Skip(r.Data, p, len(r.Data))
		}
	}
}

// Len returns the length of the array v.
func (r *Reader) Len(v wire.Value) int {
	if !v.IsArray() {
		return 0
	}
	n, _ := wire.Varint(r.Data, v.Pos)
	return int(n)
}

// Elements returns the first elements of the array v, at most limit of them.
func (r *Reader) Elements(v wire.Value, limit int) iter.Seq[wire.Value] {
	return func(yield func(wire.Value) bool) {
		if !v.IsArray() {
			return
		}
		n, p := wire.Varint(r.Data, v.Pos)
		for range min(n, uint64(limit)) {
			if !r.Expansion.Spend(0) || !yield(r.Resolve(v.Field.Inner, p)) {
				return
			}
			p = v.Field.SkipElements(r.Data, p, 1)
		}
	}
}
