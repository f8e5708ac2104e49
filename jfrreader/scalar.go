package jfrreader

import (
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/jfrkit/jfrkit/internal/format/wire"
)

var (
	timeType     = reflect.TypeFor[time.Time]()
	durationType = reflect.TypeFor[time.Duration]()
)

// scalarOp returns the op for a number or a boolean, or nil if f does not fit.
func (d *decoder) scalarOp(f *wire.Field, to target) op {
	switch kind := kindOf(f); {
	case to.Type == timeType || to.Type == durationType:
		return d.timeOp(f, to)
	case kind == KindBool && to.Kind() == reflect.Bool:
		return func(dst address, p int) int {
			*at[bool](dst) = d.data[p] != 0
			return p + 1
		}
	case kind == KindFloat && to.Kind() == reflect.Float64:
		return func(dst address, p int) int {
			*at[float64](dst), p = f.Float(d.data, p)
			return p
		}
	case f.Type.Kind == wire.Float && to.Kind() == reflect.Float32:
		return func(dst address, p int) int {
			x, p := f.Float(d.data, p)
			*at[float32](dst) = float32(x)
			return p
		}
	case kind == KindChar && to.Kind() == reflect.String:
		return func(dst address, p int) int {
			unit, p := f.Integer(d.data, p)
			*at[string](dst) = string(rune(unit))
			return p
		}
	case f.Time != wire.NotTime && f.Unit == wire.Ticks && !slices.Contains(to.units, "ticks"):
		return nil // ticks mean nothing without their chunk's clock, so they must be asked for
	case (kind == KindChar || f.Type.Kind.IsInteger()) && isInteger(to.Type):
		return d.integerOp(f, to.Type)
	}
	return nil
}

func (d *decoder) timeOp(f *wire.Field, to target) op {
	kind, unit := f.TimeKind(), f.Unit
	switch {
	case kind == wire.Timestamp && to.Type == timeType:
		return func(dst address, p int) int {
			v, p := f.Integer(d.data, p)
			*at[time.Time](dst) = d.wire.Clock.Time(v, unit)
			return p
		}
	case kind == wire.Timespan && to.Type == durationType:
		return func(dst address, p int) int {
			v, p := f.Integer(d.data, p)
			*at[time.Duration](dst) = d.wire.Clock.Duration(v, unit)
			return p
		}
	}
	return nil
}

func isInteger(t reflect.Type) bool { return t.Kind() >= reflect.Int && t.Kind() <= reflect.Uintptr }

func isSigned(integer reflect.Type) bool { return integer.Kind() <= reflect.Int64 }

func isUnsigned(f *wire.Field) bool { return f.Unsigned || f.Type.Kind == wire.Char }

// alwaysFits takes integers of equal width bit for bit, as Java has no unsigned types.
func alwaysFits(f *wire.Field, integer reflect.Type) bool {
	from, to := f.Type.Kind.Bits(), uint(integer.Bits())
	return to == from || to > from && (isSigned(integer) || isUnsigned(f))
}

func (d *decoder) integerOp(f *wire.Field, to reflect.Type) op {
	size, bits := to.Size(), uint(to.Bits())
	if alwaysFits(f, to) {
		return func(dst address, p int) int {
			v, p := f.Integer(d.data, p)
			storeInteger(dst, size, v)
			return p
		}
	}
	return func(dst address, p int) int {
		v, p := f.Integer(d.data, p)
		fits := v >= 0 && v>>bits == 0
		if isSigned(to) {
			fits = v>>(bits-1) == 0 || v>>(bits-1) == -1 && !isUnsigned(f)
		}
		if !fits {
			d.fail(fmt.Errorf("field %s: %d does not fit %v", f.Name, v, to))
		}
		storeInteger(dst, size, v)
		return p
	}
}
