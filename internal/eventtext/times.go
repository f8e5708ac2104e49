package eventtext

import (
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/jfrkit/jfrkit/internal/format/wire"
)

// How the JDK's JSON spells the values that are not times, and how a person may.
var (
	absentTimes = map[string]int64{"-999999999-01-01T00:00+18:00": wire.NotAvailable, "N/A": wire.NotAvailable}
	absentSpans = map[string]int64{
		"PT-2562047788015215H-30M-8S": wire.NotAvailable, "N/A": wire.NotAvailable,
		"PT2562047788015215H30M7.999999999S": wire.Forever, "Forever": wire.Forever, "forever": wire.Forever,
	}
)

// dateLayouts are the forms of a date after its year. Java leaves out seconds that are zero. The last two are from other tools.
var dateLayouts = []string{
	"-01-02T15:04:05Z07:00", "-01-02T15:04Z07:00", "-01-02T15:04:05Z07:00:00", "-01-02T15:04Z07:00:00",
	"-01-02T15:04:05Z0700", "-01-02 15:04:05Z07:00",
}

// parseDate reads an ISO date with a time and a zone. Unlike time.Parse it takes years of any length, as Java writes them.
func parseDate(text string) (time.Time, bool) {
	const shortestYear = 4
	if len(text) <= shortestYear {
		return time.Time{}, false
	}
	end := shortestYear + max(strings.IndexByte(text[shortestYear:], '-'), 0)
	year, err := strconv.ParseInt(text[:end], 10, 32)
	if err != nil {
		return time.Time{}, false
	}
	for _, layout := range dateLayouts {
		// Without a year, time.Parse takes the year 0, which is a leap year.
		if t, err := time.ParseInLocation(layout, text[end:], time.UTC); err == nil {
			dated := t.AddDate(int(year), 0, 0)
			_, offset := t.Zone()
			return dated, dated.Day() == t.Day() && wire.IsZone(offset)
		}
	}
	return time.Time{}, false
}

var isoSpan = regexp.MustCompile(`^PT(?:(-?\d{1,20})H)?(?:(-?\d{1,20})M)?(?:(-?\d{1,20})(?:\.(\d{1,9}))?S)?$`)

// parseSpan reads "1.5s", "20 ms" or the ISO form "PT1M30S", as nanoseconds. A recorded timespan can exceed a time.Duration.
func parseSpan(text string) (*big.Int, bool) {
	if d, err := time.ParseDuration(strings.ReplaceAll(text, " ", "")); err == nil {
		return big.NewInt(int64(d)), true
	}
	parts := isoSpan.FindStringSubmatch(text)
	if parts == nil || text == "PT" {
		return nil, false
	}
	parts[3] += (parts[4] + "000000000")[:9]
	total, part := new(big.Int), new(big.Int)
	for i, unit := range []time.Duration{time.Hour, time.Minute, time.Nanosecond} {
		if _, present := part.SetString(parts[i+1], 10); present {
			total.Add(total, part.Mul(part, big.NewInt(int64(unit))))
		}
	}
	return total, true
}

func unixNanos(t time.Time) *big.Int {
	n := big.NewInt(t.Unix())
	return n.Add(n.Mul(n, big.NewInt(1e9)), big.NewInt(int64(t.Nanosecond())))
}

// timeValue returns the number that a timestamp or a timespan is recorded as.
func (c *converter) timeValue(f *wire.Field, n *node) (any, error) {
	isStamp, text := f.TimeKind() == wire.Timestamp, n.text
	if n.kind != jsontext.KindString && text != "0" { // any other number would leave its unit to a guess
		text = ""
	}
	absent, want := absentSpans, `a length of time such as "20ms"`
	if isStamp {
		absent, want = absentTimes, `a time since the start such as "1.5s", or a date with its zone such as "2025-01-31T12:00:00Z"`
	}
	if v, ok := absent[text]; ok {
		return fitting(f, n, v < 0, uint64(v))
	}

	var nanos *big.Int
	if at, ok := parseDate(text); ok && isStamp {
		nanos = unixNanos(at)
	} else if nanos, ok = parseSpan(text); !ok {
		return nil, wrong(n, "it is %v; want %s", n, want)
	} else if isStamp {
		nanos.Add(nanos, unixNanos(c.start.Truncate(time.Duration(f.Unit))))
	}
	unit := max(int64(f.Unit), 1) // the writer's ticks are nanoseconds
	count, remainder := nanos.QuoRem(nanos, big.NewInt(unit), new(big.Int))
	switch {
	case remainder.Sign() != 0:
		return nil, wrong(n, "it is %v, but is recorded in steps of %v", n, time.Duration(unit))
	case !count.IsInt64():
		return nil, wrong(n, "%v is out of range", n)
	}
	return fitting(f, n, count.Sign() < 0, uint64(count.Int64()))
}
