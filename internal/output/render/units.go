package render

import (
	"fmt"
	"math"
	"strconv"

	"github.com/dustin/go-humanize"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/schema"
)

const notAvailable = "N/A"

func (p *textPrinter) appendScalar(dst []byte, v wire.Value) []byte {
	f := v.Field
	switch f.Type.Kind {
	case wire.String:
		p.scratch = p.AppendString(p.scratch[:0], v)
		return strconv.AppendQuoteToGraphic(dst, string(p.scratch))
	case wire.Bool:
		return strconv.AppendBool(dst, p.Data[v.Pos] != 0)
	case wire.Char:
		unit, _ := f.Integer(p.Data, v.Pos)
		return strconv.AppendQuoteRuneToGraphic(dst, rune(unit))
	case wire.Float, wire.Double:
		x, _ := f.Float(p.Data, v.Pos)
		if math.IsNaN(x) || math.IsInf(x, -1) {
			return append(dst, notAvailable...)
		} else if math.IsInf(x, 1) {
			return append(dst, "Infinity"...)
		} else if text, ok := quantity(x, p.annotations(f)); ok {
			return append(dst, text...)
		}
		return appendJavaFloat(dst, x, f.Type.Kind)
	}
	n, _ := f.Integer(p.Data, v.Pos)
	return p.appendInteger(dst, f, n)
}

func (p *textPrinter) appendInteger(dst []byte, f *wire.Field, n int64) []byte {
	switch {
	case n == wire.NotAvailable && (!f.Unsigned || f.Time != wire.NotTime), n == math.MinInt32 && f.Type.Kind == wire.Int:
		return append(dst, notAvailable...)
	case f.Time == wire.Timestamp:
		return p.Clock.Time(n, f.Unit).In(p.zone).AppendFormat(dst, "2006-01-02 15:04:05.000000 Z07:00")
	case f.Time == wire.Timespan && n == wire.Forever:
		return append(dst, "Forever"...)
	case f.Time == wire.Timespan:
		return append(dst, display.Duration(p.Clock.Duration(n, f.Unit))...)
	}
	annotations, x := p.annotations(f), float64(n)
	if f.Unsigned {
		x = float64(uint64(n))
	}
	if _, ok := annotations.Lookup("jdk.jfr.MemoryAddress"); ok {
		return fmt.Appendf(dst, "0x%08X", uint64(n))
	} else if text, ok := quantity(x, annotations); ok {
		return append(dst, text...)
	} else if f.Unsigned {
		return strconv.AppendUint(dst, uint64(n), 10)
	}
	return strconv.AppendInt(dst, n, 10)
}

func (p *textPrinter) annotations(f *wire.Field) schema.Annotations {
	if f.Owner == nil {
		return nil
	}
	return p.Meta.Describe(f.Owner).Fields[f.Index].Annotations
}

// quantity formats x in the unit that its annotations give, if they give one.
func quantity(x float64, annotations schema.Annotations) (text string, ok bool) {
	amount, isAmount := annotations.Lookup("jdk.jfr.DataAmount")
	_, isRate := annotations.Lookup("jdk.jfr.Frequency")
	_, isShare := annotations.Lookup("jdk.jfr.Percentage")
	switch {
	case isShare:
		return fmt.Sprintf("%.2f%%", 100*x), true
	case isAmount && len(amount) > 0 && amount[0] == "BITS":
		text = humanize.SIWithDigits(x, 1, "bit")
	case isAmount && x < 0:
		text = "-" + humanize.IBytes(uint64(min(-x, math.MaxInt64)))
	case isAmount:
		text = humanize.IBytes(uint64(min(x, math.MaxUint64-2047)))
	case isRate:
		return humanize.SIWithDigits(x, 2, "Hz"), true
	default:
		return "", false
	}
	if isRate {
		text += "/s"
	}
	return text, true
}
