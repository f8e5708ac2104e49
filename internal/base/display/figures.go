package display

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
)

// Duration formats d with three significant digits: "840 ns", "24.0 ms", "1.50 s".
func Duration(d time.Duration) string { return string(AppendDuration(make([]byte, 0, 32), d)) }

// AppendDuration appends what [Duration] returns.
func AppendDuration(dst []byte, d time.Duration) []byte {
	size := d.Abs()
	if size >= 100*time.Second {
		return append(dst, d.Round(time.Second).String()...)
	}
	if d < 0 {
		dst = append(dst, '-')
	}
	switch {
	case size < time.Microsecond:
		return append(strconv.AppendInt(dst, int64(size), 10), " ns"...)
	case size < 999500*time.Nanosecond:
		return append(appendThreeDigits(dst, uint(size)), " µs"...)
	case size < 999500*time.Microsecond:
		return append(appendThreeDigits(dst, uint(size/1e3)), " ms"...)
	}
	return append(appendThreeDigits(dst, uint(size/1e6)), " s"...)
}

// appendThreeDigits appends a number below 999.5, which is given in thousandths.
func appendThreeDigits(dst []byte, thousandths uint) []byte {
	digit := func(n uint) byte { return '0' + byte(n%10) }
	if n := (thousandths + 5) / 10; n < 1000 {
		return append(dst, digit(n/100), '.', digit(n/10), digit(n))
	}
	if n := (thousandths + 50) / 100; n < 1000 {
		return append(dst, digit(n/100), digit(n/10), '.', digit(n))
	}
	n := (thousandths + 500) / 1000
	return append(dst, digit(n/100), digit(n/10), digit(n))
}

// SignedDuration is like [Duration], for a difference: "+24.0 ms".
func SignedDuration(d time.Duration) string {
	if d > 0 {
		return "+" + Duration(d)
	}
	return Duration(d)
}

// Percent formats a share of a whole, with more decimals the smaller it is: "42%", "4.2%", "0.42%".
func Percent(share float64) string {
	decimals := 0
	switch percent := share * 100; {
	case percent > 0 && percent < 0.005:
		return "<0.01%"
	case percent > 0 && percent < 0.995:
		decimals = 2
	case percent > 0 && percent < 9.95:
		decimals = 1
	}
	return strconv.FormatFloat(share*100, 'f', decimals, 64) + "%"
}

// Change formats the ratio of a new figure to an old one: "+185%", "-4%", or "x24" from tenfold up.
func Change(ratio float64) string {
	if ratio >= 10 {
		return fmt.Sprintf("x%.0f", ratio)
	}
	if ratio < 0.01 { // "-100%" would claim that the new figure is zero
		return fmt.Sprintf("%.1f%%", max((ratio-1)*100, -99.9))
	}
	return fmt.Sprintf("%+.0f%%", (ratio-1)*100)
}

// Address formats a memory address: "0x7F3A1C00".
func Address(a uint64) string { return fmt.Sprintf("0x%08X", a) }

// ParseSize reads a number of bytes, such as 4096, 12MB, 2GiB or the JVM's 2g.
func ParseSize(text string) (int64, error) {
	if strings.LastIndexAny(text, "kKmMgGtT") == len(text)-1 {
		text += "i" // as in -Xmx4g
	}
	n, err := humanize.ParseBytes(text)
	if err != nil || n > math.MaxInt64 {
		return 0, errors.New("want a size such as 4096, 512KiB, 12MB or 2GiB")
	}
	return int64(n), nil
}

// Count formats n with its noun, adding an s unless n is 1: "1 chunk", "4,200 events".
func Count[N int | int64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return humanize.Comma(int64(n)) + " " + noun
}

// Size formats a number of bytes: "4.2 MiB".
func Size(bytes int64) string { return humanize.IBytes(uint64(max(bytes, 0))) }

// PartOf formats a part of a whole, naming a shared unit once: "20.2 of 24.0 ms".
func PartOf(part, whole time.Duration) string {
	return SharingUnit(Duration(part), " of ", Duration(whole))
}

// SharingUnit joins two figures, and leaves the unit off the first if the second has the same.
func SharingUnit(first, link, second string) string {
	if number, unit, ok := strings.Cut(first, " "); ok && strings.HasSuffix(second, " "+unit) {
		first = number
	}
	return first + link + second
}

// Enumerate joins items as a sentence does: "a, b and c".
func Enumerate(items []string) string {
	if n := len(items); n > 1 {
		return strings.Join(items[:n-1], ", ") + " and " + items[n-1]
	}
	return strings.Join(items, "")
}
