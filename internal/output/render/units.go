package render

import (
	"math"
	"strconv"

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
	return p.appendInteger(dst, v.Field, p.Int(v))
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

func (p *textPrinter) appendInteger(dst []byte, f *wire.Field, n int64) []byte {
	switch {
	case f.Time == wire.Timestamp:
		layout := "2006-01-02 15:04:05.000000 Z07:00"
		if p.exact {
			layout = "2006-01-02 15:04:05.000000000 Z07:00"
		}
		return p.Clock.Time(n, f.Unit).In(p.zone).AppendFormat(dst, layout)
	case f.Time == wire.Timespan && n == wire.Forever:
		return append(dst, "Forever"...)
	case f.Time == wire.Timespan && p.exact:
		return appendExactTimespan(dst, &p.Clock, n, f.Unit)
	case f.Time == wire.Timespan:
		return append(dst, display.Duration(p.Clock.Duration(n, f.Unit))...)
	}
	unit, x := p.UnitOf(f), float64(n)
	if f.Unsigned {
		x = float64(uint64(n))
	}
	if unit == table.Address {
		return append(dst, display.Address(uint64(n))...)
	}
	if p.exact {
		return appendExactInteger(dst, f, n, unit)
	}
	if text, ok := tabular.Quantity(x, unit); ok {
		return append(dst, text...)
	}
	return appendDigits(dst, f, n)
}

func appendDigits(dst []byte, f *wire.Field, n int64) []byte {
	if f.Unsigned {
		return strconv.AppendUint(dst, uint64(n), 10)
	}
	return strconv.AppendInt(dst, n, 10)
}
