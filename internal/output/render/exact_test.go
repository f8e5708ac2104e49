package render_test

import (
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/jfrkit/jfrkit/internal/output/render"
	"github.com/jfrkit/jfrkit/internal/testing/craft"
	"github.com/jfrkit/jfrkit/internal/testing/testenv"
)

func TestExact(t *testing.T) {
	for _, tt := range []struct {
		field string
		value any
		want  string
	}{
		{"long Timespan=NANOSECONDS", -1, "-0.000000001 s"},
		{"long Timespan=SECONDS", 1 << 40, "1099511627776.000000000 s"},
		{"long Timespan=TICKS", uint64(math.MaxInt64), "Forever"},
		{"long Timestamp=TICKS", craft.StartTicks + 1, "2026-01-31 12:00:00.000000001 Z"},
		{"long DataAmount=BYTES", 1<<53 + 1, "9007199254740993 bytes"},
		{"long DataAmount=BYTES Unsigned", -1, "-1 byte"},
		{"long Unsigned", -1, "18446744073709551615"},
		{"long DataAmount=BITS Frequency", 1, "1 bit/s"},
		{"double DataAmount=BYTES Frequency", 12345678.25, "12345678.25 bytes/s"},
		{"int Percentage", 2, "200.000000000%"},
		{"float Percentage", float32(0.45), "44.999998808%"},
		{"double Percentage", 0.123456789012345, "12.3456789012345%"},
		{"double Percentage", -1e-15, "-0.0000000000001%"},
		{"double Percentage", math.NaN(), "N/A"},
		{"double", 0.1, "0.1"},
		{"java.lang.String", "\x1b[2J", `"\x1b[2J"`},
	} {
		c := craft.New(2)
		c.Annotation("jdk.jfr.DataAmount", "value java.lang.String")
		c.Annotation("jdk.jfr.Frequency")
		c.Annotation("jdk.jfr.Percentage")
		c.EventType("test.Event", "startTime", "x "+tt.field)
		c.Event("test.Event", craft.StartTicks, tt.value)
		if text, _ := printed(t, c.Bytes(), render.Options{Exact: true}); !strings.Contains(string(text), " x = "+tt.want+"\n") {
			t.Errorf("%s: got\n%swant %s", tt.field, text, tt.want)
		}
	}
}

var (
	numberLine = regexp.MustCompile(`(?m)^ +(\w+) = (-?\d.*|Forever)$`)
	ourTime    = regexp.MustCompile(`^(\d+-\d\d-\d\d) (\S+) Z$`)
	plural     = regexp.MustCompile(`(byte|bit)s`)
)

// numbers returns the numbers and times in printed text, by event type and field, in the JDK's spelling.
func numbers(text []byte) map[string][]string {
	found := make(map[string][]string)
	for event := range strings.SplitSeq(string(text), "}\n\n") {
		name, _, _ := strings.Cut(event, " ")
		for _, m := range numberLine.FindAllStringSubmatch(event, -1) {
			number := ourTime.ReplaceAllString(strings.Replace(m[2], "(+", "(", 1), "$2 ($1)")
			found[name+"."+m[1]] = append(found[name+"."+m[1]], plural.ReplaceAllString(number, "$1"))
		}
	}
	return found
}

// roundsTo reports whether ours is the JDK's figure, or has decimals beyond it. The JDK
// shows nine of a percentage, and none of a rate.
func roundsTo(ours, jdk string) bool {
	for unit, step := range map[string]float64{"%": 1e-9, "byte/s": 1} {
		a, errA := strconv.ParseFloat(strings.TrimSpace(strings.TrimSuffix(ours, unit)), 64)
		b, errB := strconv.ParseFloat(strings.TrimSpace(strings.TrimSuffix(jdk, unit)), 64)
		if errA == nil && errB == nil && strings.HasSuffix(jdk, unit) {
			return a == b || len(ours) > len(jdk) && math.Abs(a-b) < step
		}
	}
	return ours == jdk
}

func TestSameExactValuesAsJDK(t *testing.T) {
	t.Setenv("TZ", "UTC") // in which the JDK then shows times
	for _, name := range []string{"jdk25-g1-safepoint", "types-jdk25"} {
		recording, path := testenv.Unpacked(t, testenv.Recording(name+".jfr.gz")), filepath.Join(t.TempDir(), "in.jfr")
		testenv.Must(t, os.WriteFile(path, recording, 0o666))
		jdk := numbers(testenv.JFR(t, 25, "print", "--exact", "--stack-depth", "0", path))
		text, _ := printed(t, recording, render.Options{Exact: true})
		ours, compared := numbers(text), 0
		for field, want := range jdk {
			got := ours[field]
			if strings.HasSuffix(field, ".duration") { // the JDK leaves out those of zero
				got = slices.DeleteFunc(got, func(s string) bool { return s == "0.000000000 s" })
			}
			slices.Sort(got) // events that end together come in any order
			slices.Sort(want)
			if !slices.EqualFunc(got, want, roundsTo) {
				t.Errorf("%s: %s is %.300q, want %.300q", name, field, strings.Join(got, ", "), strings.Join(want, ", "))
			}
			compared += len(want)
		}
		if compared < 300 {
			t.Errorf("%s: compared only %d values", name, compared)
		}
	}
}
