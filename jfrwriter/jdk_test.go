package jfrwriter_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/jfrkit/jfrkit/internal/testing/testenv"
	"github.com/jfrkit/jfrkit/jfrwriter"
	"github.com/jfrkit/jfrkit/schema"
)

// A jdkTool runs one JDK's jfr tool on one recording.
type jdkTool struct {
	t       *testing.T
	version int
	path    string
}

func eachJDK(t *testing.T, recording []byte, f func(*testing.T, jdkTool)) {
	path := save(t, recording)
	for _, version := range []int{17, 25} {
		t.Run(fmt.Sprint("jdk", version), func(t *testing.T) { f(t, jdkTool{t, version, path}) })
	}
}

func (j jdkTool) run(args ...string) []byte {
	j.t.Helper()
	return testenv.JFR(j.t, j.version, append(args, j.path)...)
}

// shows checks for each wanted line in the output, whatever the spacing.
func (j jdkTool) shows(command string, want ...string) {
	j.t.Helper()
	out := string(j.run(strings.Fields(command)...))
	var lines []string
	for line := range strings.Lines(out) {
		lines = append(lines, strings.Join(strings.Fields(line), " "))
	}
	for _, w := range want {
		if !slices.ContainsFunc(lines, func(line string) bool { return strings.HasPrefix(line, w) }) {
			j.t.Errorf("jfr %s lacks %q", command, w)
			defer j.t.Log(out)
			out = ""
		}
	}
}

type object = map[string]any

func parseJSON[T any](t *testing.T, text []byte) (v T) {
	t.Helper()
	d := json.NewDecoder(bytes.NewReader(text))
	d.UseNumber()
	must(t, d.Decode(&v))
	return v
}

// values returns the fields of each event.
func (j jdkTool) values() []object {
	j.t.Helper()
	var all []object
	out := parseJSON[struct {
		Recording struct{ Events []struct{ Values object } }
	}](j.t, j.run("print", "--json"))
	for _, e := range out.Recording.Events {
		all = append(all, e.Values)
	}
	return all
}

func frameJSON(class string, i int) string {
	return fmt.Sprintf(`{"lineNumber": 5, "bytecodeIndex": %d, "type": "JIT compiled", "method": {
		"name": "m%[1]d", "descriptor": "(I[Ljava/lang/String;)V", "modifiers": 0, "hidden": false,
		"type": {"name": "com/example/%s", "classLoader": null, "modifiers": 0, "hidden": false,
			"package": {"name": "com/example", "module": null, "exported": true}}}}`, i, class)
}

var fullEventJSON = `{
	"startTime": "2025-03-01T12:00:01.500Z", "duration": "PT0.001234567S",
	"eventThread": {"osName": "main", "osThreadId": 7, "javaName": "main", "javaThreadId": 1,
		"group": {"parent": null, "name": "main"}, "virtual": false},
	"stackTrace": {"truncated": true, "frames": [` + frameJSON("C4", 0) + "," + frameJSON("C5", 1) + `]},
	"bool": true, "int8": -128, "int16": -32768, "int32": -2147483647, "int64": -9223372036854775807, "int": -5,
	"uint8": 255, "uint16": 65535, "uint32": 4294967295, "uint64": 18446744073709551615, "uint": 6,
	"float32": 1.5, "float64": -2.25, "char": "é", "text": "naïve \"😀\"\u0000", "colour": "green",
	"when": "2025-03-01T12:00:00.000000001Z", "whenMs": "2025-03-01T12:00:00.007Z",
	"span": "PT-0.000000003S", "spanNs": "PT0.000000004S", "spanUs": "PT0.000005S", "latency": "PT0.006S", "spanS": "PT7S",
	"timeout": "PT0.25S", "size": 3145728, "bits": 12, "rate": 2048.0, "share": 0.25, "clock": 50, "location": 51966,
	"inline": {"x": 1.0, "y": 2.0, "thread": null}, "anonymous": {"a": "a", "b": ""},
	"node": {"name": "leaf", "id": 0, "count": 0, "leaf": true, "age": "PT0S", "colour": "", "parent":
		{"name": "root", "id": 9223372036854775807, "count": -1, "leaf": false, "age": "PT1S", "colour": "red", "parent": null}},
	"class": {"name": "[Ljava/lang/String;", "classLoader": null, "package": null, "modifiers": 0, "hidden": false},
	"other": {"osName": null, "osThreadId": 0, "javaName": "", "javaThreadId": 30, "group": null, "virtual": true}
}`

func TestJDKShowsEveryDefaultShape(t *testing.T) {
	recording := record(t, &jfrwriter.Options{Start: epoch}, func(w *jfrwriter.Writer) {
		events := register[everything](t, w)
		must(t, events.Commit(nil, fullEvent()))
		must(t, w.Flush())
		must(t, events.Commit(nil, &everything{}))
		must(t, w.Flush())
		ticks := register[tick](t, w) // changes the metadata
		must(t, events.Commit(nil, fullEvent()))
		must(t, ticks.Commit(w.NewThread(worker(3)), &tick{StartTime: epoch.Add(time.Minute), Duration: time.Second, N: 42}))
	})
	eachJDK(t, recording, func(t *testing.T, jdk jdkTool) {
		want := parseJSON[object](t, []byte(fullEventJSON))
		if jdk.version < 21 { // which ignores Unsigned in JSON
			for _, name := range []string{"uint8", "uint16", "uint32", "uint64"} {
				want[name] = json.Number("-1")
			}
		}
		got := jdk.values()
		if len(got) != 4 {
			t.Fatalf("got %d events, want 4", len(got))
		}
		if diff := cmp.Diff([]object{want, want}, []object{got[0], got[2]}); diff != "" {
			t.Errorf("jfr print --json (-want +got):\n%s", diff)
		}

		jdk.shows("print",
			"startTime = 12:00:01.500", "duration = 1.23 ms", "int16 = -32768", "char = é", `text = "naïve "😀"`,
			`colour = "green"`, "when = N/A", "whenMs = 12:00:00.007", "spanS = 7.00 s", "timeout = 250 ms",
			"size = 3.0 MB", "bits = 12 bits", "rate = 2.0 kB/s", "share = 25.00%", "clock = 50 Hz", "location = 0x0000CAFE",
			"y = 2.0", `name = "root"`, "class = java.lang.String[]", `eventThread = "main" (javaThreadId = 1)`,
			"com.example.C5.m1(int, String[]) line: 5", "n = 42", `eventThread = "GC Thread#3" (osThreadId = 103)`)
		jdk.shows("summary", "Version: 2.1", "Chunks: 3", "Start: 2025-03-01 12:00:00", "Duration: 61 s", "test.Everything 3 ", "test.Tick 1 ")
		jdk.shows("metadata", `@Category({"Tests", "Writer"})`, `@Description("All shapes")`, `@Label("Some Text")`, "@Marked", "@Experimental")
	})
}

func TestJDKShowsArraysInJSON(t *testing.T) {
	recording := record(t, &jfrwriter.Options{Start: epoch, AllowNonPortable: true}, func(w *jfrwriter.Writer) {
		must(t, register[arrays](t, w).Commit(nil, fullArrays()))
	})
	want := parseJSON[[]object](t, []byte(`[{
		"startTime": "2025-03-01T12:00Z", "bools": [true, false], "chars": ["x"], "ints": [-1, 300], "doubles": [0.5],
		"texts": ["", "t"], "pair": ["l", "r"], "colours": ["red", "green"],
		"points": [{"x": 3.0, "y": 4.0, "thread": null}, {"x": 0.0, "y": 0.0, "thread": null}],
		"tree": {"name": "top", "kids": [{"name": "kid", "kids": []}]}, "pooled": {"x": 5.0, "y": 0.0, "thread": null}
	}]`))
	eachJDK(t, recording, func(t *testing.T, jdk jdkTool) {
		if diff := cmp.Diff(want, jdk.values()); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	})
}

// The JDK carries constants, metadata and the clock over from one chunk to the next.
func TestJDKReadsJoinedRecordings(t *testing.T) {
	var joined []byte
	for i := range 3 {
		start := epoch.Add(time.Duration(i) * time.Hour)
		joined = append(joined, record(t, &jfrwriter.Options{Start: start}, func(w *jfrwriter.Writer) {
			if i == 2 {
				register[routed](t, w) // takes the ID that tick had
			}
			must(t, register[tick](t, w).Commit(w.NewThread(worker(i)), &tick{StartTime: start}))
		})...)
	}
	eachJDK(t, joined, func(t *testing.T, jdk jdkTool) {
		var got []string
		for _, v := range jdk.values() {
			got = append(got, fmt.Sprint(v["startTime"], " ", v["eventThread"].(object)["osName"]))
		}
		want := []string{"2025-03-01T12:00Z GC Thread#0", "2025-03-01T13:00Z GC Thread#1", "2025-03-01T14:00Z GC Thread#2"}
		if !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}

func TestJDKReadsEmptyRecording(t *testing.T) {
	eachJDK(t, record(t, nil, func(*jfrwriter.Writer) {}), func(_ *testing.T, jdk jdkTool) {
		jdk.shows("summary", "Chunks: 1")
	})
}

func TestJDKViewsSamplesAndPhases(t *testing.T) {
	recording := record(t, &jfrwriter.Options{Start: epoch, ChunkBytes: 2000}, func(w *jfrwriter.Writer) {
		samples, phases := register[schema.EventExecutionSample](t, w), register[schema.EventGCPhaseParallel](t, w)
		for i := range 400 {
			must(t, samples.Commit(nil, &schema.EventExecutionSample{SampledThread: &mainThread, StackTrace: stack(min(i%4, 1), 3)}))
			must(t, phases.Commit(nil, &schema.EventGCPhaseParallel{Duration: 2 * time.Millisecond, EventThread: new(worker(i % 4)), Name: "ObjCopy"}))
		}
	})
	eachJDK(t, recording, func(_ *testing.T, jdk jdkTool) {
		jdk.shows("summary", "jdk.ExecutionSample 400 ", "jdk.GCPhaseParallel 400 ")
		if jdk.version >= 21 {
			jdk.shows("view hot-methods", "com.example.C1.m0(int, String[]) 300 75.00%")
			jdk.shows("view gc-parallel-phases", "ObjCopy 2.00 ms 2.00 ms 2.00 ms 400 800 ms")
		}
	})
}
