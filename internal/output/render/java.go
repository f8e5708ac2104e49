package render

import (
	"bytes"
	"math"
	"strconv"
	"time"
	"unicode/utf16"

	"github.com/jfrkit/jfrkit/internal/format/wire"
)

// This file writes values as Java's toString methods do, which the JDK's JSON relies on.

// plain marks the bytes that stand for themselves in a JSON string.
var plain = func() (table [256]bool) {
	for c := ' '; c < 0x7f; c++ {
		table[c] = c != '"' && c != '\\' && c != '/'
	}
	return table
}()

func isPlain(text []byte) bool {
	for _, c := range text {
		if !plain[c] {
			return false
		}
	}
	return true
}

var shortEscapes = [128]byte{'"': '"', '\\': '\\', '/': '/', '\b': 'b', '\f': 'f', '\n': 'n', '\r': 'r', '\t': 't'}

// appendJSONString quotes WTF-8 text. The result is printable ASCII, and so safe on a terminal.
func appendJSONString(dst, text []byte, escapeSlash bool) []byte {
	dst = append(dst, '"')
	for len(text) > 0 {
		r, size := rune(text[0]), 1
		switch {
		case plain[r] || r == '/' && !escapeSlash:
			dst = append(dst, byte(r))
		case r < 0x80 && shortEscapes[r] != 0:
			dst = append(dst, '\\', shortEscapes[r])
		default:
			r, size = wire.DecodeRune(text)
			if r > 0xffff {
				var high rune
				high, r = utf16.EncodeRune(r)
				dst = appendUnitEscape(dst, high)
			}
			dst = appendUnitEscape(dst, r)
		}
		text = text[size:]
	}
	return append(dst, '"')
}

func appendUnitEscape(dst []byte, unit rune) []byte {
	const hex = "0123456789abcdef"
	return append(dst, '\\', 'u', hex[unit>>12&15], hex[unit>>8&15], hex[unit>>4&15], hex[unit&15])
}

// appendJavaFloat writes 100.0 and 1.0E-5, and null for what JSON cannot hold.
func appendJavaFloat(dst []byte, x float64, kind wire.Kind) []byte {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return append(dst, "null"...)
	}
	bits, start := 64, len(dst)
	if kind == wire.Float {
		bits = 32
	}
	if size := math.Abs(x); size == 0 || size >= 1e-3 && size < 1e7 {
		dst = strconv.AppendFloat(dst, x, 'f', -1, bits)
		if bytes.IndexByte(dst[start:], '.') < 0 {
			dst = append(dst, ".0"...)
		}
		return dst
	}
	dst = strconv.AppendFloat(dst, x, 'E', -1, bits)
	if bytes.IndexByte(dst[start:], '.') < 0 {
		dst = strconv.AppendFloat(dst[:start], x, 'E', 1, bits)
	}
	e := start + bytes.IndexByte(dst[start:], 'E') + 1
	exponent, _ := strconv.Atoi(string(dst[e:]))
	return strconv.AppendInt(dst[:e], int64(exponent), 10)
}

// A timeFormatter writes instants in a chunk's zone. It keeps the text of the latest minute.
type timeFormatter struct {
	zone       *time.Location
	layout     string // of a minute
	suffix     string
	minute     int64 // its first second since the epoch
	minuteText []byte
}

func newTimeFormatter(offset int, minuteLayout, beforeZone string) timeFormatter {
	zone, zoneLayout := time.FixedZone("", offset), "Z07:00"
	if offset%60 != 0 {
		zoneLayout = "Z07:00:00"
	}
	return timeFormatter{zone: zone, layout: minuteLayout, suffix: beforeZone + time.Unix(0, 0).In(zone).Format(zoneLayout)}
}

// split returns the text of the minute that t lies in, and its second.
func (f *timeFormatter) split(t time.Time) (minute []byte, second int64) {
	second = t.Unix() - f.minute
	if second < 0 || second > 59 || f.minuteText == nil {
		t = t.In(f.zone)
		second = int64(t.Second())
		f.minute = t.Unix() - second
		f.minuteText = t.AppendFormat(f.minuteText[:0], f.layout)
	}
	return f.minuteText, second
}

func (f *timeFormatter) appendISO(dst []byte, t time.Time, notAvailable bool) []byte {
	if notAvailable {
		return append(dst, "-999999999-01-01T00:00+18:00"...)
	}
	minute, second := f.split(t)
	if len(minute) > len(f.layout) && minute[0] != '-' {
		dst = append(dst, '+') // a year past 9999
	}
	dst = append(dst, minute...)
	nanos := t.Nanosecond()
	if second > 0 || nanos > 0 {
		dst = append(dst, ':', '0'+byte(second/10), '0'+byte(second%10))
	}
	if nanos > 0 {
		dst = appendFraction(dst, uint32(nanos))
		for string(dst[len(dst)-3:]) == "000" {
			dst = dst[:len(dst)-3]
		}
	}
	return append(dst, f.suffix...)
}

var threeDigits = func() (table [1000][3]byte) {
	for i := range table {
		table[i] = [3]byte{'0' + byte(i/100), '0' + byte(i/10%10), '0' + byte(i%10)}
	}
	return table
}()

// appendFraction appends a point and nine digits.
func appendFraction(dst []byte, nanos uint32) []byte {
	a, b, c := &threeDigits[nanos/1e6], &threeDigits[nanos/1e3%1e3], &threeDigits[nanos%1e3]
	return append(dst, '.', a[0], a[1], a[2], b[0], b[1], b[2], c[0], c[1], c[2])
}

// splitTimespan returns a timespan in two parts of the same sign, since it can exceed a time.Duration.
func splitTimespan(clock *wire.Clock, v int64, unit wire.Unit) (seconds, nanos int64) {
	if unit == wire.Ticks {
		v = clock.Span(v)
		return v / 1e9, v % 1e9
	}
	perSecond := 1e9 / int64(unit)
	return v / perSecond, v % perSecond * int64(unit)
}

// appendISODuration writes PT1H2M3.5S.
func appendISODuration(dst []byte, clock *wire.Clock, v int64, unit wire.Unit) []byte {
	var seconds, nanos int64
	switch v {
	case wire.NotAvailable:
		seconds = v
	case wire.Forever:
		seconds, nanos = v, 999999999
	default:
		seconds, nanos = splitTimespan(clock, v, unit)
	}
	dst = append(dst, "PT"...)
	if seconds >= 60 || seconds <= -60 {
		if hours := seconds / 3600; hours != 0 {
			dst = append(strconv.AppendInt(dst, hours, 10), 'H')
		}
		if minutes := seconds % 3600 / 60; minutes != 0 {
			dst = append(strconv.AppendInt(dst, minutes, 10), 'M')
		}
		seconds %= 60
		if seconds == 0 && nanos == 0 {
			return dst
		}
	}
	if seconds == 0 && nanos < 0 {
		dst = append(dst, '-')
	}
	dst = strconv.AppendInt(dst, seconds, 10)
	if nanos != 0 {
		dst = appendFraction(dst, uint32(max(nanos, -nanos)))
		for dst[len(dst)-1] == '0' {
			dst = dst[:len(dst)-1]
		}
	}
	return append(dst, 'S')
}
