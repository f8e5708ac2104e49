package jfrwriter

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/jfrkit/jfrkit/internal/format/declare"
	"github.com/jfrkit/jfrkit/internal/format/structtag"
	"github.com/jfrkit/jfrkit/internal/query/value"
	"github.com/jfrkit/jfrkit/schema"
)

// A valueType is the JFR type of a field, and how to encode it.
type valueType struct {
	op               op
	name             string
	described        *schema.Type // nil for a primitive
	pooled, array    bool
	unsigned, isTime bool
	unit             schema.Annotations
}

var primitives = map[reflect.Kind]valueType{
	reflect.Bool:    {op: op{code: opByte}, name: "boolean"},
	reflect.Int8:    {op: op{code: opByte}, name: "byte"},
	reflect.Int16:   {op: op{code: opShort}, name: "short"},
	reflect.Int32:   {op: op{code: opInt}, name: "int"},
	reflect.Int64:   {op: op{code: opLong}, name: "long"},
	reflect.Int:     {op: op{code: opNativeInt}, name: "long"},
	reflect.Uint8:   {op: op{code: opByte}, name: "byte", unsigned: true},
	reflect.Uint16:  {op: op{code: opShort}, name: "short", unsigned: true},
	reflect.Uint32:  {op: op{code: opInt}, name: "int", unsigned: true},
	reflect.Uint64:  {op: op{code: opLong}, name: "long", unsigned: true},
	reflect.Uint:    {op: op{code: opNativeUint}, name: "long", unsigned: true},
	reflect.Uintptr: {op: op{code: opNativeUint}, name: "long", unsigned: true},
	reflect.Float32: {op: op{code: opFloat}, name: "float"},
	reflect.Float64: {op: op{code: opDouble}, name: "double"},
	reflect.String:  {op: op{code: opString}, name: declare.StringName},
}

func (v *valueType) is(names ...string) bool { return slices.Contains(names, v.name) }
func (v *valueType) isInteger() bool         { return v.is("byte", "short", "int", "long") }
func (v *valueType) isNumber() bool          { return v.isInteger() || v.is("float", "double") }

// field adds f to owner and returns its op.
func (c *compiler) field(owner *schema.Type, f *structtag.Field, inPool bool) (op, error) {
	t := f.Type
	isArray := t.Kind() == reflect.Slice || t.Kind() == reflect.Array
	if isArray {
		t = t.Elem()
	}
	v, err := c.value(t, f, owner.Name+"$"+f.GoName, inPool)
	if err != nil {
		return op{}, err
	}
	if err := c.applyUnit(&v, t, f.Units); err != nil {
		return op{}, err
	}
	v.array = isArray
	if reason := breaksReader(f.Name, &v, inPool); reason != "" {
		if err := c.refuse(reason); err != nil {
			return op{}, err
		}
	}

	notes, err := fieldNotes(f, &v)
	if err != nil {
		return op{}, err
	}
	if v.described == nil {
		v.described = &schema.Type{Name: v.name}
	}
	owner.Fields = append(owner.Fields, schema.Field{Name: f.Name, Type: v.described, Array: v.array, Pooled: v.pooled, Annotations: notes})

	o := v.op
	switch f.Type.Kind() {
	case reflect.Slice:
		o = op{code: opSlice, elem: &v.op, stride: t.Size()}
	case reflect.Array:
		o = op{code: opArray, elem: &v.op, stride: t.Size(), length: f.Type.Len()}
	}
	o.offset = f.Offset
	return o, nil
}

// fieldNotes returns the annotations of a field in the order that the JDK uses.
func fieldNotes(f *structtag.Field, v *valueType) (schema.Annotations, error) {
	notes, err := markerNotes(f.Markers)
	if err != nil {
		return nil, err
	}
	if v.unsigned {
		notes = slices.Insert(notes, 0, declare.Note(declare.Unsigned))
	}
	if _, reserved := reservedFields[f.Name]; reserved {
		return joinNotes(notes, textNotes(f.Tag), v.unit), nil
	}
	return joinNotes(notes, v.unit, textNotes(f.Tag)), nil
}

// value compiles t, which is the type of f or of its elements.
func (c *compiler) value(t reflect.Type, f *structtag.Field, fallbackName string, inPool bool) (valueType, error) {
	switch {
	case f.Char && t.Kind() != reflect.Uint16:
		return valueType{}, errors.New("the option char needs a uint16, which is one UTF-16 unit")
	case f.Char:
		return valueType{op: op{code: opShort}, name: "char"}, nil
	case f.Pool != "" && t.Kind() != reflect.String:
		return valueType{}, errors.New("the option pool needs a string; a pointer to a struct is pooled without it")
	case f.Pool != "":
		pool, err := c.stringPool(f.Pool)
		return valueType{op: op{code: opPooledString}, name: f.Pool, described: pool, pooled: true}, err
	case t == timeType:
		return valueType{op: op{code: opTime}, name: "long"}, nil
	case t == durationType:
		return valueType{op: op{code: opDuration}, name: "long"}, nil
	}
	if v, ok := primitives[t.Kind()]; ok {
		return v, nil
	}

	pooled := t.Kind() == reflect.Pointer
	target := t
	if pooled {
		target = t.Elem()
	}
	flat, isFlat := flatTypes[target]
	switch {
	case isFlat && pooled:
		return valueType{op: op{code: flat.code}, name: flat.name, described: standardTypes().byName[flat.name], pooled: true}, nil
	case isFlat:
		return valueType{}, fmt.Errorf("readers expect %s in a pool; use *%v", flat.name, t)
	case target == reflect.TypeFor[schema.Frame]():
		return valueType{}, errors.New("a frame can only be part of a *schema.StackTrace")
	case t.Kind() == reflect.Slice || t.Kind() == reflect.Array:
		return valueType{}, errors.New("JFR has no arrays of arrays; put the inner one in a struct")
	case pooled && (target.Kind() != reflect.Struct || target == timeType):
		return valueType{}, fmt.Errorf("only structs can be pooled, not %v", target)
	case target.Kind() != reflect.Struct:
		return valueType{}, fmt.Errorf("JFR has no type for %v; leave the field out with `jfr:\"-\"`", t)
	}
	l, err := c.structure(target, fallbackName, inPool || pooled)
	if err != nil {
		return valueType{}, err
	}
	v := valueType{op: op{code: opStruct, layout: l}, name: l.described.Name, described: l.described, pooled: pooled}
	if pooled {
		v.op.code = opPointer
	}
	return v, nil
}

var timeUnits = []string{"ticks", "ns", "us", "ms", "s"}

var timestampUnits = map[string]string{
	"ticks": "TICKS",
	"ms":    "MILLISECONDS_SINCE_EPOCH",
	"ns":    "NANOSECONDS_SINCE_EPOCH",
}

func (c *compiler) applyUnit(v *valueType, t reflect.Type, units []string) error {
	if len(units) == 0 {
		if t != timeType && t != durationType {
			return nil
		}
		units = []string{"ticks"}
	}
	for _, unit := range units {
		isTime := slices.Contains(timeUnits, unit)
		n, fits := unitNotes[unit], v.isNumber()
		switch {
		case t == timeType:
			n, fits = declare.Note(declare.Timestamp, timestampUnits[unit]), timestampUnits[unit] != ""
		case t == durationType:
			fits = isTime
		case isTime || unit == "address":
			fits = v.isInteger()
		}
		if !fits {
			return fmt.Errorf("the unit %s does not suit %v", unit, t)
		}
		v.isTime, v.unit = isTime, append(v.unit, n)
	}
	// An amount of data per second is the only pair that means something.
	isRate := len(units) == 2 && slices.Contains(units, "hertz") && (slices.Contains(units, "bytes") || slices.Contains(units, "bits"))
	if len(units) > 1 && !isRate {
		return fmt.Errorf("the units %v exclude each other", units)
	}
	if t == timeType && units[0] == "ns" {
		return c.refuse("the JDK cannot read a timestamp in nanoseconds since the epoch; ticks are as precise")
	}
	return nil
}

// breaksReader returns the reason why some reader fails on a valid field, or "".
func breaksReader(name string, v *valueType, inPool bool) string {
	switch {
	case v.isTime && strings.Contains(name, "."):
		return "the JDK takes a dot in the name of a time for a path to another field"
	case v.isTime && v.unsigned && !v.is("long"):
		return "the JDK misreads a timespan in an unsigned integer of under 64 bits"
	case v.array && !v.pooled && v.name == value.StackFrameType:
		return "" // the one array that every reader expects
	case v.array && v.pooled && v.op.code != opPooledString:
		return "the JDK's jfr tool fails on an array of pointers, in text and in JSON"
	case v.array && v.unsigned:
		return "the JDK's jfr tool fails on an array of unsigned numbers, in text and in JSON"
	case v.array:
		return `the JDK's "jfr print" fails on any array but a stack's frames, though "jfr print --json" reads it`
	case inPool && v.is("byte", "short", "char", "float", "double"):
		return fmt.Sprintf("jfr-parser cannot read a %s in a pooled struct or a profiling event", v.name)
	case inPool && v.op.code == opStruct:
		return "jfr-parser cannot read a struct within a pooled struct or a profiling event; use a pointer"
	}
	return ""
}
