package display

import (
	"testing"
	"time"
)

func TestPrintable(t *testing.T) {
	for text, want := range map[string]string{
		"GC Thread#0 日本":   "GC Thread#0 日本",
		"\x1b[2J\r\n\x7f":  `\x1b[2J\r\n\x7f`,
		"\u009b\u202e\xff": `\u009b\u202e\xff`,
	} {
		if got := Printable(text); got != want {
			t.Errorf("Printable(%q) = %q, want %q", text, got, want)
		}
	}
	if got, want := string(PrintableJSON([]byte("[\n\"\x7f\u009bé\"]"))), "[\n\"\\u007f\\u009bé\"]"; got != want {
		t.Errorf("PrintableJSON gives %q, want %q", got, want)
	}
}

func TestDuration(t *testing.T) {
	for d, want := range map[time.Duration]string{
		840: "840 ns", 9996: "10.0 µs", 999600: "1.00 ms", -24e6: "-24.0 ms", 1500e6: "1.50 s", 150e9: "2m30s",
	} {
		if got := Duration(d); got != want {
			t.Errorf("Duration(%d) = %q, want %q", d, got, want)
		}
	}
}

func TestPercent(t *testing.T) {
	for share, want := range map[float64]string{0: "0%", 1e-6: "<0.01%", 0.0042: "0.42%", 0.042: "4.2%", 0.0999: "10%", 1: "100%"} {
		if got := Percent(share); got != want {
			t.Errorf("Percent(%v) = %q, want %q", share, got, want)
		}
	}
}

func TestChange(t *testing.T) {
	for ratio, want := range map[float64]string{1e-9: "-99.9%", 0.96: "-4%", 1: "+0%", 2.85: "+185%", 24: "x24"} {
		if got := Change(ratio); got != want {
			t.Errorf("Change(%v) = %q, want %q", ratio, got, want)
		}
	}
}
