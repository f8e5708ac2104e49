package wire

import (
	"encoding/binary"
	"math"
)

// Integer reads the integer or char field f at b[p:], extended to 64 bits as its sign demands.
func (f *Field) Integer(b []byte, p int) (int64, int) {
	var v uint64
	if f.Type.Kind == Byte {
		v, p = uint64(b[p]), p+1
	} else {
		v, p = Varint(b, p)
	}
	spare := (64 - f.Type.Kind.Bits()) & 63
	if f.Unsigned || f.Type.Kind == Char {
		return int64(v << spare >> spare), p
	}
	return int64(v<<spare) >> spare, p
}

// Holds reports whether the integer or char field f has room for a number, given as its sign and 64 bits.
func (f *Field) Holds(negative bool, bits uint64) bool {
	width := f.Type.Kind.Bits()
	if f.Unsigned || f.Type.Kind == Char {
		// Java has no unsigned numbers, and before JDK 21 prints them with a sign.
		return bits>>(width-1)>>1 == 0 || negative && int64(bits)>>(width-1) == -1
	}
	return bits>>(width-1) == 0 || negative && int64(bits)>>(width-1) == -1
}

// TimeKind is f.Time, except that an event's start and duration are times even without a unit.
func (f *Field) TimeKind() TimeKind {
	switch {
	case f.Time != NotTime || f.Owner == nil:
		return f.Time
	case f == f.Owner.Start:
		return Timestamp
	case f == f.Owner.Duration:
		return Timespan
	}
	return NotTime
}

// Float reads the float or double field f at b[p:].
func (f *Field) Float(b []byte, p int) (float64, int) {
	if f.Type.Kind == Float {
		return float64(math.Float32frombits(binary.BigEndian.Uint32(b[p:]))), p + 4
	}
	return math.Float64frombits(binary.BigEndian.Uint64(b[p:])), p + 8
}

// A Value is an array, a struct, a number or an inline string in a chunk.
// The zero Value is null.
type Value struct {
	Field *Field
	Pos   int

	// If the value is a constant, Pool.Entries[Entry] holds it.
	Pool  *Pool
	Entry int
}

// Resolve returns what the field f at position p stands for:
// it follows keys into their pools and unwraps simple types.
func (c *Chunk) Resolve(f *Field, p int) Value {
	// Only a cycle makes a longer chain of wrappers and pooled strings.
	const longestChain = 16
	v := Value{Field: f, Pos: p}
	for range longestChain {
		f := v.Field
		switch t := f.Type; {
		case f.Array:
			return v
		case f.Pooled:
			v.Field = f.Inner
		case t.Simple:
			v.Field = &t.Fields[0]
			continue
		case t.Kind != String || c.Data[v.Pos] > StringPooled || c.Data[v.Pos] == StringEmpty:
			return v
		case c.Data[v.Pos] == StringNull:
			return Value{}
		default:
			v.Pos++
		}
		key, _ := Varint(c.Data, v.Pos)
		v.Pool = c.Pool(f.Type)
		if v.Entry = v.Pool.Find(key); v.Entry < 0 {
			break
		}
		v.Pos = int(v.Pool.Entries[v.Entry].Start)
	}
	return Value{}
}

// Is reports whether v is one value of the given kind: neither null nor an array.
func (v Value) Is(kind Kind) bool {
	return v.Field != nil && !v.Field.Array && v.Field.Type.Kind == kind
}

// IsArray reports whether v is an array that is not null.
func (v Value) IsArray() bool { return v.Field != nil && v.Field.Array }

// IsString reports whether v is a string that is not null.
func (v Value) IsString() bool { return v.Is(String) }

// AppendString appends v as UTF-8, if it is a string.
func (c *Chunk) AppendString(dst []byte, v Value) []byte {
	if !v.IsString() {
		return dst
	}
	start := len(dst)
	dst = AppendText(dst, c.Data, v.Pos)
	ToUTF8(dst[start:])
	return dst
}

// Ticks returns the start and the duration, as recorded, of the event whose fields begin at b[p:].
func (t *Type) Ticks(b []byte, p int) (start, duration int64) {
	if f := t.Start; f != nil {
		v, _ := Varint(b, f.Seek(b, p))
		start = int64(v)
	}
	if f := t.Duration; f != nil {
		v, _ := Varint(b, f.Seek(b, p))
		duration = int64(v)
	}
	return start, duration
}
