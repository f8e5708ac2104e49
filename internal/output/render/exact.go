package render

import (
	"math"
	"strconv"
	"strings"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/table"
)

// This file writes numbers for print --exact: with every digit, and in one unit whatever their size.

// unitNames has what follows a number that is 1 or -1, and what follows any other.
var unitNames = map[table.Unit][2]string{
	table.Bytes:          {" byte", " bytes"},
	table.BytesPerSecond: {" byte/s", " bytes/s"},
	table.Bits:           {" bit", " bits"},
	table.BitsPerSecond:  {" bit/s", " bits/s"},
	table.Hertz:          {" Hz", " Hz"},
}

func appendUnit(dst []byte, unit table.Unit, one bool) []byte {
	if one {
		return append(dst, unitNames[unit][0]...)
	}
	return append(dst, unitNames[unit][1]...)
}

func appendExactInteger(dst []byte, f *wire.Field, n int64, unit table.Unit) []byte {
	if _, named := unitNames[unit]; named {
		// Signed, as in the JDK: HotSpot stores -1 for "no limit" in sizes that it declares unsigned.
		return appendUnit(strconv.AppendInt(dst, n, 10), unit, n == 1 || n == -1)
	}
	dst = appendDigits(dst, f, n)
	if unit != table.Fraction {
		return dst
	}
	if n != 0 {
		dst = append(dst, "00"...)
	}
	return append(dst, ".000000000%"...)
}

func appendExactFloat(dst []byte, x float64, kind wire.Kind, unit table.Unit) []byte {
	bits := 64
	if kind == wire.Float {
		bits = 32
	}
	if unit == table.Fraction {
		return append(append(dst, exactPercent(x, bits)...), '%')
	}
	if _, named := unitNames[unit]; named {
		return appendUnit(strconv.AppendFloat(dst, x, 'f', -1, bits), unit, math.Abs(x) == 1)
	}
	return appendJavaFloat(dst, x, kind)
}

// exactPercent returns a hundred times x. It has the JDK's nine decimals, or more if those would not give x back.
func exactPercent(x float64, bits int) string {
	text := strconv.FormatFloat(100*x, 'f', 9, 64)
	if back, err := strconv.ParseFloat(text+"e-2", bits); err == nil && back == x {
		return text
	}
	// Multiplying would round, so move the decimal point instead.
	whole, decimals, _ := strings.Cut(strconv.FormatFloat(math.Abs(x), 'f', -1, bits), ".")
	decimals += strings.Repeat("0", max(2+9-len(decimals), 0))
	text = strings.TrimLeft(whole+decimals[:1], "0") + decimals[1:2] + "." + decimals[2:]
	if x < 0 {
		return "-" + text
	}
	return text
}

// isIntTime reports whether v is a time in an int. Its lowest value is a time to the JDK, and not "N/A".
func isIntTime(v wire.Value) bool { return v.Is(wire.Int) && v.Field.Time != wire.NotTime }

// appendExactTimespan writes seconds with nine decimals.
func appendExactTimespan(dst []byte, clock *wire.Clock, n int64, unit wire.Unit) []byte {
	seconds, nanos := splitTimespan(clock, n, unit)
	if seconds == 0 && nanos < 0 {
		dst = append(dst, '-')
	}
	dst = appendFraction(strconv.AppendInt(dst, seconds, 10), uint32(max(nanos, -nanos)))
	return append(dst, " s"...)
}
