package gcphase

import (
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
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
	operations, operating := make(map[string]float64), make(map[string]time.Duration)
	for _, e := range jdkEvents(t, recording, "ExecuteVMOperation") {
		operations[e.Operation]++
		operating[e.Operation] += e.Duration
	}
	operationView := view("vm-operations")
	for _, name := range []string{"G1CollectForAllocation", "G1CollectFull", "G1PauseRemark", "G1PauseCleanup"} {
		operationView("^"+name+" .* ms"+count+quantity+" *$", operations[name], float64(operating[name]))
	}

	var cpu event
	for _, e := range jdkEvents(t, recording, "GCCPUTime") {
		cpu.UserTime, cpu.RealTime = cpu.UserTime+e.UserTime, cpu.RealTime+e.RealTime
	}
	cpuView := view("gc-cpu-time")
	cpuView("GC User Time:"+quantity, float64(cpu.UserTime))
	cpuView("GC Wall Clock Time:"+quantity, float64(cpu.RealTime))
	cpuView("GC Count:"+count, pauses)

	referenceView := view("gc-references")
	for e := range slices.Chunk(jdkEvents(t, recording, "GCReferenceStatistics"), 4) {
		soft, weak, final, phantom := float64(e[0].Count), float64(e[1].Count), float64(e[2].Count), float64(e[3].Count)
		referenceView(fmt.Sprintf(`^\S+ +%d`, e[0].GCID)+strings.Repeat(count, 5), soft, weak, phantom, final, soft+weak+final+phantom)
	}

	// The JDK finds each setting's type by its ID. The period, times the samples, is the time that the application ran.
	settingView, last := view("active-settings"), account[len(account)-1]
	settingView("^Garbage Collection +true +0 ms")
	settingView("^JVM Shutdown +false")
	settingView("^CPU Load +true +1000 ms")
	settingView("^Old Object Sample +true +true +0 ns")
	settingView("^Java Execution Sample +true +131072 ns")
	ran := float64(last.Start.Add(last.Duration).Sub(last.JVM.FileStart)) - paused
	if covered := float64(131072 * len(jdkEvents(t, recording, "ExecutionSample"))); math.Abs(covered-ran) > ran/10 {
		t.Errorf("the samples stand for %v of %v", time.Duration(covered), time.Duration(ran))
	}

	view("recording")("^Dump Reason: N/A")
	view("hot-methods")("^"+strings.ReplaceAll(hottest, "/", ".")+`\(.*\)`+count+" ", hot[hottest])
}
