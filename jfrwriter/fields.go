package jfrwriter

import (
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/jfrkit/jfrkit/internal/format/encode"
	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/value"
	"github.com/jfrkit/jfrkit/jfrreader"
	"github.com/jfrkit/jfrkit/schema"
)

// This file encodes values of types that are known only at run time.

// beginRecord starts an event, and returns where its record and its fields begin.
func (e *encoder) beginRecord(id uint64) (start mark, body int) {
	start, e.pooledBytes = e.mark(), 0
	e.buf = encode.BeginRecord(e.buf, id)
	return start, len(e.buf)
}

// endRecord ends the event that was begun at start. After an error, abandon it.
func (e *encoder) endRecord(start mark) error {
	if e.limitSince(start.bytes); e.err == nil {
		e.limitConstants(start)
	}
	if e.err == nil {
		e.buf = encode.EndRecord(e.buf, start.bytes)
	}
	return e.err
}

// periodAt returns the period of the event of type t whose fields have been encoded at body.
func (e *encoder) periodAt(t *wire.Type, body int) period {
	if e.err != nil || t.Start == nil || t.Start.Unit != wire.Ticks {
		return emptyPeriod
	}
	return periodOf(t.Ticks(e.buf, body))
}

// inStruct calls encode, which encodes the fields of a struct.
func (e *encoder) inStruct(encode func()) {
	if e.inline >= maxInlineDepth {
		e.fail(errNestsTooDeep)
	}
	e.inline++
	e.deeper(encode)
	e.inline--
}

// inPool calls encode, which encodes the value of a constant.
func (e *encoder) inPool(encode func()) {
	outer := e.inline
	e.inline = 0
	e.deeper(encode)
	e.inline = outer
}

func (e *encoder) deeper(encode func()) {
	if e.depth >= maxTotalDepth {
		e.fail(errNestsTooDeep)
	}
	if e.err == nil {
		e.depth++
		encode()
		e.depth--
	}
}

// A fieldError says in which field an error was met.
type fieldError struct {
	path []string // innermost first
	err  error
}

func (f *fieldError) Error() string {
	const mostNames = 12
	names := slices.Clone(f.path)
	if slices.Reverse(names); len(names) > mostNames {
		names = append(names[:mostNames], "..")
	}
	return "field " + strings.Join(names, ".") + ": " + f.err.Error()
}

// failedIn reports whether there is an error, and if so adds f to its path.
func (e *encoder) failedIn(f *wire.Field) bool {
	if e.err == nil {
		return false
	}
	known, ok := errors.AsType[*fieldError](e.err)
	if !ok {
		known = &fieldError{err: e.err}
	}
	known.path, e.err = append(known.path, f.Name), known
	return true
}

// fields encodes a struct of type t. It calls absent for each field that has no value.
func (e *encoder) fields(t *wire.Type, values Fields, absent func(*wire.Field)) {
	used := 0
	for i := range t.Fields {
		f := &t.Fields[i]
		v, ok := values[f.Name]
		if ok {
			used++
		}
		if ok && (f != t.Start || v != nil && v != any(time.Time{})) {
			e.value(f, v)
		} else {
			absent(f)
		}
		if e.failedIn(f) {
			return
		}
	}
	if used < len(values) {
		e.failUnknown(t, values)
	}
}

// failUnknown fails if t lacks one of the fields.
func (e *encoder) failUnknown(t *wire.Type, values Fields) {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if t.Field(name) == nil {
			e.fail(fmt.Errorf("%s has no field %q", t.Name, name))
		}
	}
}

// absent encodes a field of a struct for which there is no value.
func (e *encoder) absent(f *wire.Field) {
	if f.Name == "descriptor" && f.Owner.Modern == value.MethodType {
		e.flatText(f, "()V") // the JDK cannot print a method without one
	} else {
		e.zero(f)
	}
}

// zero encodes the zero of f, which is null where there is one.
func (e *encoder) zero(f *wire.Field) {
	switch kind := f.Type.Kind; {
	case f.Inner != nil: // no elements, or a key without a constant
		e.varint(0)
	case kind == wire.Struct:
		e.inStruct(func() {
			start := len(e.buf)
			for i := range f.Type.Fields {
				e.zero(&f.Type.Fields[i])
				e.limitSince(start)
			}
		})
	case kind == wire.Float || kind == wire.Double:
		e.float(f, 0)
	case kind == wire.Long && f.Time == wire.Timestamp:
		e.integer(f, true, 1<<63)
	default:
		e.buf = append(e.buf, 0)
	}
}

// value encodes v in f.
func (e *encoder) value(f *wire.Field, v any) {
	if borrowed, ok := v.(jfrreader.Value); ok {
		e.copyBorrowed(f, borrowed)
		return
	}
	r := reflect.ValueOf(v)
	switch kind := r.Kind(); {
	case v == nil, kind == reflect.Map && r.IsNil(), kind == reflect.Pointer && r.IsNil():
		e.zero(f)
	case f.Array && (kind == reflect.Slice || kind == reflect.Array):
		start := len(e.buf)
		e.varint(uint64(r.Len()))
		for i := 0; i < r.Len() && e.err == nil; i++ {
			e.value(f.Inner, r.Index(i).Interface())
			e.limitSince(start)
		}
	case f.Array:
		e.mismatch(f, fmt.Sprintf("a %T", v))
	case f.Pooled:
		m := e.beginConstant(f.Type)
		e.inPool(func() { e.value(f.Inner, v) })
		e.endConstant(m, nil)
	case f.Type.Simple:
		e.inStruct(func() { e.value(&f.Type.Fields[0], v) })
	case f.Type.Kind == wire.Struct && len(f.Type.Fields) > 0: // readers take an empty one for damage
		e.inStruct(func() { e.structValue(f, v) })
	default:
		e.scalar(f, v)
	}
}

func (e *encoder) structValue(f *wire.Field, v any) {
	t := f.Type
	if r := reflect.ValueOf(v); r.Kind() == reflect.Pointer {
		v = r.Elem().Interface()
	}
	if values, ok := asFields(v); ok {
		e.fields(t, values, e.absent)
	} else if thread, ok := v.(schema.Thread); ok && t.Modern == value.ThreadType {
		e.threadFields(t, &thread)
	} else if class, ok := v.(schema.Class); ok && t.Modern == value.ClassType {
		e.classFields(t, class.Name)
	} else if stack, ok := v.(schema.StackTrace); ok && t.Modern == value.StackTraceType {
		e.stackTraceFields(t, &stack)
	} else if frame, ok := v.(schema.Frame); ok && t.Modern == value.StackFrameType {
		e.frameFields(t, &frame)
	} else if ok && t.Modern == value.MethodType {
		e.methodFields(t, &frame)
	} else {
		e.mismatch(f, fmt.Sprintf("a %T", v))
	}
}

func asFields(v any) (Fields, bool) {
	if values, ok := v.(map[string]any); ok {
		return values, true
	}
	values, ok := v.(Fields)
	return values, ok
}

func (e *encoder) scalar(f *wire.Field, v any) {
	kind, r := f.Type.Kind, reflect.ValueOf(v)
	instant, isInstant := v.(time.Time)
	span, isSpan := v.(time.Duration)
	units, isUTF16 := v.([]uint16)
	if kind == wire.Char && r.Kind() == reflect.String {
		units, isUTF16 = utf16.Encode([]rune(r.String())), true
	}
	isInteger, isFloat := kind.IsInteger() || kind == wire.Char, kind == wire.Float || kind == wire.Double
	switch {
	case isInstant && f.TimeKind() == wire.Timestamp:
		e.instant(f, instant)
	case isSpan && f.TimeKind() == wire.Timespan:
		e.span(f, span)
	case isInteger && r.CanInt() && !isSpan:
		e.integer(f, r.Int() < 0, uint64(r.Int()))
	case isInteger && r.CanUint():
		e.integer(f, false, r.Uint())
	case kind == wire.Char && len(units) == 1:
		e.varint(uint64(units[0]))
	case isFloat && !isSpan && (r.CanFloat() || r.CanInt() || r.CanUint()):
		e.float(f, r.Convert(reflect.TypeFor[float64]()).Float())
	case kind == wire.Bool && r.Kind() == reflect.Bool:
		e.boolean(r.Bool())
	case kind == wire.String && r.Kind() == reflect.String:
		e.buf = encode.AppendString(e.buf, r.String())
	case kind == wire.String && isUTF16:
		e.buf = encode.AppendUTF16(e.buf, units)
	default:
		e.mismatch(f, fmt.Sprintf("a %T", v))
	}
}

func (e *encoder) mismatch(f *wire.Field, what string) {
	e.fail(fmt.Errorf("%s does not fit %s", what, kindName(f)))
}

func kindName(f *wire.Field) string {
	switch {
	case f.Array:
		return "an array of " + f.Type.Name
	case f.TimeKind() == wire.Timestamp:
		return "a timestamp"
	case f.TimeKind() == wire.Timespan:
		return "a timespan"
	case f.Unsigned:
		return "the type unsigned " + f.Type.Name
	}
	return "the type " + f.Type.Name
}

// integer encodes a number, given as its sign and 64 bits.
func (e *encoder) integer(f *wire.Field, negative bool, bits uint64) {
	switch kind := f.Type.Kind; {
	case !f.Holds(negative, bits) && negative:
		e.mismatch(f, fmt.Sprint(int64(bits)))
	case !f.Holds(negative, bits):
		e.mismatch(f, fmt.Sprint(bits))
	case kind == wire.Byte || kind == wire.Bool:
		e.buf = append(e.buf, byte(bits))
	default:
		spare := (64 - kind.Bits()) & 63
		e.varint(bits << spare >> spare)
	}
}

func (e *encoder) float(f *wire.Field, x float64) {
	switch {
	case f.Type.Kind == wire.Double:
		e.buf = binary.BigEndian.AppendUint64(e.buf, math.Float64bits(x))
	case math.IsInf(float64(float32(x)), 0) && !math.IsInf(x, 0):
		e.mismatch(f, fmt.Sprint(x))
	default:
		e.buf = binary.BigEndian.AppendUint32(e.buf, math.Float32bits(float32(x)))
	}
}

// instant encodes t in the unit of f, dropping any remainder.
func (e *encoder) instant(f *wire.Field, t time.Time) {
	n, ok := ticksOf(t)
	switch unit := int64(f.Unit); {
	case t.IsZero():
		n = missing
	case unit > 1:
		n = t.Unix()*(1e9/unit) + int64(t.Nanosecond())/unit
	case !ok:
		e.fail(timeRangeError(t))
	}
	e.integer(f, n < 0, uint64(n))
}

// span encodes d in the unit of f, dropping any remainder.
func (e *encoder) span(f *wire.Field, d time.Duration) {
	if d != missing && d != forever && f.Unit != wire.Ticks {
		d /= time.Duration(f.Unit)
	}
	e.integer(f, d < 0, uint64(d))
}
