package display

import (
	"strconv"
	"time"

	"github.com/dustin/go-humanize"
)

// Duration formats d with three significant digits: "840 ns", "24.0 ms", "1.50 s".
func Duration(d time.Duration) string {
	switch size := d.Abs(); {
	case size < time.Microsecond:
		return strconv.FormatInt(int64(d), 10) + " ns"
	case size < 999500*time.Nanosecond:
		return threeDigits(float64(d)/1e3) + " µs"
	case size < 999500*time.Microsecond:
		return threeDigits(float64(d)/1e6) + " ms"
	case size < 100*time.Second:
		return threeDigits(d.Seconds()) + " s"
	}
	return d.Round(time.Second).String()
}

func threeDigits(x float64) string {
	decimals := 0
	switch size := max(x, -x); {
	case size < 9.995:
		decimals = 2
	case size < 99.95:
		decimals = 1
	}
	return strconv.FormatFloat(x, 'f', decimals, 64)
}

// Count formats n with its noun, adding an s unless n is 1: "1 chunk", "4,200 events".
func Count[N int | int64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return humanize.Comma(int64(n)) + " " + noun
}
