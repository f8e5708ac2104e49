// Package tabular writes the tables of package table: as text and Markdown
// for people, and as JSON and CSV, with raw figures, for programs.
package tabular

import (
	"fmt"
	"math"

	"github.com/dustin/go-humanize"

	"github.com/jfrkit/jfrkit/internal/query/table"
)

// Quantity formats an amount, a rate or a fraction for people. For other units ok is false.
func Quantity(x float64, unit table.Unit) (text string, ok bool) {
	switch unit {
	case table.Fraction:
		return fmt.Sprintf("%.2f%%", 100*x), true
	case table.Bytes:
		return byteSize(x), true
	case table.BytesPerSecond:
		return byteSize(x) + "/s", true
	case table.Bits:
		return humanize.SIWithDigits(x, 1, "bit"), true
	case table.BitsPerSecond:
		return humanize.SIWithDigits(x, 1, "bit") + "/s", true
	case table.Hertz:
		return humanize.SIWithDigits(x, 2, "Hz"), true
	}
	return "", false
}

func byteSize(x float64) string {
	const largest = math.MaxUint64 - 2047 // the largest float64 that fits a uint64
	if x < 0 {
		return "-" + humanize.IBytes(uint64(min(-x, math.MaxInt64)))
	}
	return humanize.IBytes(uint64(min(x, largest)))
}

// fineByteSize is byteSize with one decimal for every size from 1 KiB up.
func fineByteSize(x float64) string {
	const prefixes = "KMGTPE"
	if math.Abs(x) < 1024 {
		return fmt.Sprintf("%.0f B", x)
	}
	power := min(math.Ilogb(x)/10, len(prefixes))
	return fmt.Sprintf("%.1f %ciB", math.Ldexp(x, -10*power), prefixes[power-1])
}
