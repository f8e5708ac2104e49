package filter

import (
	"testing"
	"time"
)

func TestMomentTakesTimesAsTheyArePrinted(t *testing.T) {
	origin := time.Date(2026, 1, 31, 12, 0, 0, 0, time.UTC)
	for text, want := range map[string]time.Duration{
		"0": 0, "90s": 90 * time.Second, "220 ms": 220 * time.Millisecond, "445 µs": 445 * time.Microsecond, "1.50 s": 1500 * time.Millisecond,
		"1h2m3.5s": time.Hour + 123500*time.Millisecond, "2m 30 s": 150 * time.Second,
		"2026-01-31T13:00:01+01:00": time.Second, "2026-01-31 12:00:00.123 UTC": 123 * time.Millisecond, "2026-02-01 00:00:00Z": 12 * time.Hour,
		"12:00:01.25Z": 1250 * time.Millisecond, "11:59:58 UTC": -2 * time.Second,
	} {
		var m, again Moment
		if err := m.Set(text); err != nil {
			t.Errorf("%q: %v", text, err)
		} else if got := m.at(origin).Sub(origin); got != want {
			t.Errorf("%q is %v into the recording, want %v", text, got, want)
		} else if err := again.Set(m.String()); err != nil || again != m {
			t.Errorf("%q prints as %q, which is another moment (%v)", text, &m, err)
		}
	}
	for _, text := range []string{"", "5", "-1s", "1 30s", "12:00:01", "2026-01-31 12:00:00", "25:00:00Z", "12:00:00 CET"} {
		if err := new(Moment).Set(text); err == nil {
			t.Errorf("%q was taken", text)
		}
	}
}
