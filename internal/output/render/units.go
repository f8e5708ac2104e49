package render

import (
	"math"
	"strconv"
	"time"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/output/tabular"
	"github.com/jfrkit/jfrkit/internal/query/table"
)

const notAvailable = "N/A"

// appendScalar writes a value that is available, and is neither an array nor a struct.
func (p *textPrinter) appendScalar(dst []byte, v wire.Value) []byte {
	switch v.Field.Type.Kind {
	case wire.String:
		return strconv.AppendQuoteToGraphic(dst, p.Text(v))
	case wire.Bool:
		return strconv.AppendBool(dst, p.Bool(v))
	case wire.Char:
		return strconv.AppendQuoteRuneToGraphic(dst, p.Char(v))
	case wire.Float, wire.Double:
		return p.appendFloat(dst, v.Field, p.Float(v))
	}
	return p.appendInteger(dst, v.Field, p.Int(v), p.UnitOf(v.Field))
}

func (p *textPrinter) appendFloat(dst []byte, f *wire.Field, x float64) []byte {
	if math.IsInf(x, 1) {
		return append(dst, "Infinity"...)
	}
	if p.exact {
		return appendExactFloat(dst, x, f.Type.Kind, p.UnitOf(f))
	}
	if text, ok := tabular.Quantity(x, p.UnitOf(f)); ok {
		return append(dst, text...)
	}
	return appendJavaFloat(dst, x, f.Type.Kind)
}

func (p *textPrinter) appendInteger(dst []byte, f *wire.Field, n int64, unit table.Unit) []byte {
	switch {
	case f.Time == wire.Timestamp:
		return p.appendTime(dst, p.Clock.Time(n, f.Unit))
	case f.Time == wire.Timespan && n == wire.Forever:
		return append(dst, "Forever"...)
	case f.Time == wire.Timespan && p.exact:
		return appendExactTimespan(dst, &p.Clock, n, f.Unit)
	case f.Time == wire.Timespan:
		return display.AppendDuration(dst, p.Clock.Duration(n, f.Unit))
	case unit == "":
		return appendDigits(dst, f, n)
	}
	x := float64(n)
	if f.Unsigned {
		x = float64(uint64(n))
	}
	if unit == table.Address {
		return append(dst, display.Address(uint64(n))...)
	}
	if p.exact {
		return appendExactInteger(dst, f, n, unit)
	}
	recent := &p.quantities[uint64(n)*0x9e3779b97f4a7c15>>(64-quantityBits)]
	if recent.x != x || recent.unit != unit {
		text, ok := tabular.Quantity(x, unit)
		if !ok {
			return appendDigits(dst, f, n)
		}
		*recent = quantity{x, unit, text}
	}
	return append(dst, recent.text...)
}

// A quantity is a number with its text. Sizes recur, and are slow to format.
type quantity struct {
	x    float64
	unit table.Unit
	text string
}

const quantityBits = 12

// appendTime writes 2026-01-31 12:00:00.000000 Z.
func (p *textPrinter) appendTime(dst []byte, t time.Time) []byte {
	minute, second := p.times.split(t)
	dst = append(append(dst, minute...), ':', '0'+byte(second/10), '0'+byte(second%10))
	if dst = appendFraction(dst, uint32(t.Nanosecond())); !p.exact {
		dst = dst[:len(dst)-3]
	}
	return append(dst, p.times.suffix...)
}

func appendDigits(dst []byte, f *wire.Field, n int64) []byte {
	if f.Unsigned {
		return strconv.AppendUint(dst, uint64(n), 10)
	}
	return strconv.AppendInt(dst, n, 10)
}
