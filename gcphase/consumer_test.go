package gcphase

import (
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/grafana/jfr-parser/parser"

	"github.com/jfrkit/jfrkit/internal/testing/readtest"
	"github.com/jfrkit/jfrkit/internal/testing/testenv"
	"github.com/jfrkit/jfrkit/internal/tool/check"
	"github.com/jfrkit/jfrkit/jfrreader"
	"github.com/jfrkit/jfrkit/schema"
)

var sampled = Config{HeapBytes: 2 << 20, Samples: true}

// stacks counts the samples of a recording by their type and the methods on their stacks.
func stacks(t *testing.T, recording []byte) map[string]int {
	type sample struct{ StackTrace *schema.StackTrace }
	counts := make(map[string]int)
	for _, event := range []string{"jdk.ExecutionSample", "jdk.ObjectAllocationSample"} {
		for s, err := range jfrreader.All[sample](readtest.Bytes(t, recording), event) {
			must(t, err)
			key := event
			for _, f := range s.StackTrace.Frames {
				key += " " + f.Class + "." + f.Method
			}
			counts[key]++
		}
	}
	return counts
}

func TestOtherReadersHaveNothingToObjectTo(t *testing.T) {
	if testing.Short() {
		t.Skip("makes many runs in virtual time")
	}
	for _, c := range everyKind() {
		recording, _ := generate(t, c)
		report, err := check.Bytes(recording, check.All)
		if must(t, err); len(report.Findings) > 0 {
			t.Errorf("%s: %+v", describe(c), report.Findings)
		}
	}
}

func TestJFRParserFindsEverySample(t *testing.T) {
	recording, _ := generate(t, sampled)
	got := make(map[string]int)
	for p := parser.NewParser(recording, parser.Options{}); ; {
		typ, err := p.ParseEvent()
		if errors.Is(err, io.EOF) {
			break
		}
		must(t, err)
		key, stack := "jdk.ExecutionSample", p.ExecutionSample.StackTrace
		if typ == p.TypeMap.T_ALLOC_SAMPLE {
			key, stack = "jdk.ObjectAllocationSample", p.ObjectAllocationSample.StackTrace
		} else if typ != p.TypeMap.T_EXECUTION_SAMPLE {
			continue
		}
		for _, f := range p.GetStacktrace(stack).Frames {
			m := p.GetMethod(f.Method)
			key += " " + p.GetSymbolString(p.GetClass(m.Type).Name) + "." + p.GetSymbolString(m.Name)
		}
		got[key]++
	}
	want := stacks(t, recording)
	if diff := cmp.Diff(want, got); diff != "" || len(want) < 200 {
		t.Errorf("%d distinct stacks (-ours +jfr-parser):\n%s", len(want), diff)
	}
}

func TestJDKViews(t *testing.T) {
	testenv.JDK(t, 25, "jfr")
	recording, account := generate(t, sampled)
	path := filepath.Join(t.TempDir(), "gc.jfr")
	must(t, os.WriteFile(path, recording, 0o666))

	// view returns a function that checks the figures in the line of a view that matches a pattern.
	view := func(name string) func(pattern string, want ...float64) {
		text := string(testenv.JFR(t, 25, "-J-Duser.language=en", "view", "--width", "200", name, path))
		return func(pattern string, want ...float64) {
			t.Helper()
			match := regexp.MustCompile("(?m)" + pattern).FindStringSubmatch(text)
			if match == nil {
				t.Fatalf("no line of %s matches %s:\n%s", name, pattern, text)
			}
			for i, figure := range match[1:] {
				number, unit, _ := strings.Cut(strings.ReplaceAll(figure, ",", ""), " ")
				got, err := strconv.ParseFloat(number, 64)
				must(t, err)
				_, decimals, _ := strings.Cut(number, ".")
				scale := map[string]float64{"": 1, "ms": 1e6, "s": 1e9, "kB": 1 << 10, "MB": 1 << 20}[unit]
				if math.Abs(got-want[i]/scale) > 0.51*math.Pow10(-len(decimals)) {
					t.Errorf("%s shows %s in %q, want %v", name, figure, match[0], want[i]/scale)
				}
			}
		}
	}
	const quantity, count = ` +([\d.]+ \w+)`, ` +([\d,]+)`

	var pauses, paused, longest float64
	events, totals := make(map[string]float64), make(map[string]time.Duration)
	gcView := view("gc")
	for _, gc := range account {
		var worst time.Duration
		for _, p := range gc.Pauses {
			worst, pauses, paused = max(worst, p.Duration), pauses+1, paused+float64(p.Duration)
			for _, s := range p.Spans {
				events[s.Name]++
				totals[s.Name] += s.Duration
			}
		}
		longest = max(longest, float64(worst))
		generation := map[bool]string{true: "Young", false: "Old"}[gc.Name == "G1New"]
		gcView(fmt.Sprintf(` %d %s Garbage Collection`, gc.GCID, generation)+quantity+quantity+quantity,
			float64(gc.HeapBefore), float64(gc.HeapAfter), float64(worst))
	}

	pauseView := view("gc-pauses")
	pauseView("Total Pause Time:"+quantity, paused)
	pauseView("Number of Pauses:"+count, pauses)
	pauseView("Maximum Pause Time:"+quantity, longest)

	phaseView := view("gc-parallel-phases")
	for name, n := range events {
		phaseView("^"+name+" .* ms"+count+quantity+" *$", n, float64(totals[name]))
	}

	hot, hottest := make(map[string]float64), ""
	for stack, n := range stacks(t, recording) {
		if frames := strings.Fields(stack); frames[0] == "jdk.ExecutionSample" {
			if hot[frames[1]] += float64(n); hot[frames[1]] > hot[hottest] {
				hottest = frames[1]
			}
		}
	}
	view("recording")("^Dump Reason: N/A")
	view("hot-methods")("^"+strings.ReplaceAll(hottest, "/", ".")+`\(.*\)`+count+" ", hot[hottest])
}
