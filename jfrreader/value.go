package jfrreader

import (
	"fmt"
	"iter"
	"strconv"
	"time"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/schema"
)

// A Value is a field of an event, or a part of one, read on demand.
// Constants and simple wrapper types stand for their content.
// An accessor that does not suit the value's [Kind] returns zero, so calls can be chained.
// A Value is valid as long as its [Chunk] is.
type Value struct {
	c     *Chunk // nil if missing
	field *wire.Field
	pos   int
}

// A Kind says what a [Value] holds.
type Kind uint8

// The kinds of value.
const (
	KindMissing Kind = iota // no such field or element
	KindNull                // a null string, or a key with no constant
	KindBool
	KindInt
	KindUint
	KindFloat
	KindChar
	KindString
	KindTime
	KindDuration
	KindArray
	KindStruct
)

var kindNames = [...]string{"missing", "null", "bool", "int", "uint", "float", "char", "string", "time", "duration", "array", "struct"}

func (k Kind) String() string {
	if int(k) < len(kindNames) {
		return kindNames[k]
	}
	return "Kind(" + strconv.Itoa(int(k)) + ")"
}

func (v Value) resolve() (*wire.Chunk, wire.Value, Kind) {
	if v.c == nil {
		return nil, wire.Value{}, KindMissing
	}
	w := v.c.wire()
	r := w.Resolve(v.field, v.pos)
	return w, r, kindOf(r.Field)
}

// isInline reports whether v is one value that is stored in place, and so needs no resolving.
func (v Value) isInline() bool { return v.c != nil && !v.field.Array && !v.field.Pooled }

// kindOf returns the kind of a resolved field.
func kindOf(f *wire.Field) Kind {
	switch {
	case f == nil:
		return KindNull
	case f.Array:
		return KindArray
	case f.Time == wire.Timestamp:
		return KindTime
	case f.Time == wire.Timespan:
		return KindDuration
	case f.Unsigned && f.Type.Kind.IsInteger():
		return KindUint
	}
	return plainKinds[f.Type.Kind]
}

var plainKinds = [...]Kind{
	wire.Undecodable: KindNull, wire.Struct: KindStruct, wire.Bool: KindBool, wire.Char: KindChar,
	wire.Byte: KindInt, wire.Short: KindInt, wire.Int: KindInt, wire.Long: KindInt,
	wire.Float: KindFloat, wire.Double: KindFloat, wire.String: KindString,
}

// Kind returns what v holds.
func (v Value) Kind() Kind {
	_, _, kind := v.resolve()
	return kind
}

// Type returns the declared type of v or, for an array, of its elements. It is nil if v is missing.
func (v Value) Type() *schema.Type {
	if v.c == nil {
		return nil
	}
	return v.c.wire().Meta.Describe(v.field.Type)
}

// Key returns the key of a constant. Within one chunk and type, equal keys
// mean equal values, so a caller can count by key first and look at each value once.
func (v Value) Key() (key uint64, ok bool) {
	if v.c == nil || v.field.Array {
		return 0, false
	}
	b := v.c.wire().Data
	switch {
	case v.field.Pooled:
		key, _ = wire.Varint(b, v.pos)
	case v.field.Type.Kind == wire.String && b[v.pos] == wire.StringPooled:
		key, _ = wire.Varint(b, v.pos+1)
	default:
		return 0, false
	}
	return key, true
}

// Bool returns a boolean.
func (v Value) Bool() bool {
	w, r, kind := v.resolve()
	return kind == KindBool && w.Data[r.Pos] != 0
}

// Int returns an integer or the UTF-16 unit of a char. For a time or a duration
// it returns the number as recorded, in the field's own unit.
func (v Value) Int() int64 {
	if v.isInline() && v.field.Type.Kind.IsInteger() {
		n, _ := v.field.Integer(v.c.wire().Data, v.pos)
		return n
	}
	switch w, r, kind := v.resolve(); kind {
	case KindInt, KindUint, KindChar, KindTime, KindDuration:
		n, _ := r.Field.Integer(w.Data, r.Pos)
		return n
	}
	return 0
}

// Uint is uint64(v.Int()), for unsigned values of 2^63 and more.
func (v Value) Uint() uint64 { return uint64(v.Int()) }

// Float returns a float or a double.
func (v Value) Float() float64 {
	w, r, kind := v.resolve()
	if kind != KindFloat {
		return 0
	}
	x, _ := r.Field.Float(w.Data, r.Pos)
	return x
}

// Time returns a timestamp in UTC. "Not available" is the zero time.
func (v Value) Time() time.Time {
	w, r, kind := v.resolve()
	if kind != KindTime {
		return time.Time{}
	}
	n, _ := r.Field.Integer(w.Data, r.Pos)
	return w.Clock.Time(n, r.Field.Unit)
}

// Duration returns a timespan. "Not available" is [math.MinInt64], and "forever" is [math.MaxInt64].
func (v Value) Duration() time.Duration {
	w, r, kind := v.resolve()
	if kind != KindDuration {
		return 0
	}
	n, _ := r.Field.Integer(w.Data, r.Pos)
	return w.Clock.Duration(n, r.Field.Unit)
}

// String returns a string as valid UTF-8, which is the caller's to keep; and "" if v is
// missing or null. Unlike the other accessors it also formats any other kind, as [fmt.Sprint] would.
func (v Value) String() string {
	if v.isInline() && v.field.Type.Kind == wire.String {
		b := v.c.wire().Data
		if n := wire.ShortStringLen(b, v.pos); n > 0 {
			return v.c.decoder.inlineTexts().Get(b, v.pos, n)
		}
	}
	switch _, r, kind := v.resolve(); kind {
	case KindString:
		return v.c.decoder.text(r)
	case KindChar:
		return string(rune(v.Int()))
	case KindBool:
		return strconv.FormatBool(v.Bool())
	case KindInt:
		return strconv.FormatInt(v.Int(), 10)
	case KindUint:
		return strconv.FormatUint(v.Uint(), 10)
	case KindFloat:
		if r.Field.Type.Kind == wire.Float {
			return fmt.Sprint(float32(v.Float()))
		}
		return fmt.Sprint(v.Float())
	case KindTime:
		return v.Time().String()
	case KindDuration:
		return v.Duration().String()
	case KindArray:
		return fmt.Sprintf("[%d]%s", v.Len(), r.Field.Type.Name)
	case KindStruct:
		return r.Field.Type.Name + "{...}"
	}
	return ""
}

// AppendString appends v.String() to dst. For a string it does not allocate.
func (v Value) AppendString(dst []byte) []byte {
	if w, r, kind := v.resolve(); kind == KindString {
		return w.AppendString(dst, r)
	}
	return append(dst, v.String()...)
}

// Field returns the named field of a struct.
func (v Value) Field(name string) Value {
	w, r, kind := v.resolve()
	if kind != KindStruct {
		return Value{}
	}
	f := r.Field.Type.Field(name)
	if f == nil {
		return Value{}
	}
	return Value{v.c, f, f.Seek(w.Data, r.Pos)}
}

// Fields returns the fields of a struct in declared order.
// Constants can refer to each other in cycles, so a recursive walk needs a limit.
func (v Value) Fields() iter.Seq2[*schema.Field, Value] {
	return func(yield func(*schema.Field, Value) bool) {
		w, r, kind := v.resolve()
		if kind != KindStruct {
			return
		}
		t, p := r.Field.Type, r.Pos
		described := w.Meta.Describe(t).Fields
		for i := range t.Fields {
			if !yield(&described[i], Value{v.c, &t.Fields[i], p}) {
				return
			}
			p = t.Fields[i].Skip(v.c.wire().Data, p, len(w.Data))
		}
	}
}

// array returns the field of an array, its length, and the position of its first element.
func (v Value) array() (f *wire.Field, n, first int) {
	w, r, kind := v.resolve()
	if kind != KindArray {
		return nil, 0, 0
	}
	count, first := wire.Varint(w.Data, r.Pos)
	return r.Field, int(count), first
}

// Len returns the length of an array.
func (v Value) Len() int {
	_, n, _ := v.array()
	return n
}

// Index returns element i of an array, in time proportional to i. To visit all, use [Value.Elems].
func (v Value) Index(i int) Value {
	f, n, p := v.array()
	if i < 0 || i >= n {
		return Value{}
	}
	return Value{v.c, f.Inner, f.SkipElements(v.c.wire().Data, p, i)}
}

// Elems returns the elements of an array.
func (v Value) Elems() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		f, n, p := v.array()
		for ; n > 0 && yield(Value{v.c, f.Inner, p}); n-- {
			p = f.SkipElements(v.c.wire().Data, p, 1)
		}
	}
}

// Decode stores v in what dst points to, by the rules of [Event.Decode].
// For example, a stack trace decodes into a [schema.StackTrace] or a pointer to one.
// If v is missing or null, it stores the zero value.
func (v Value) Decode(dst any) error {
	if v.c == nil {
		return clearTarget(dst)
	}
	v.c.wire() // panics if it has expired
	return v.c.decoder.decodeInto(dst, v.field, v.pos)
}
