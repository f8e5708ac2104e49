package view

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/jfrkit/jfrkit/internal/output/tabular"
	"github.com/jfrkit/jfrkit/internal/query/table"
	"github.com/jfrkit/jfrkit/internal/testing/readtest"
	"github.com/jfrkit/jfrkit/internal/testing/testenv"
	"github.com/jfrkit/jfrkit/jfrreader"
	"github.com/jfrkit/jfrkit/jfrtest"
)

func event(name, values string) string {
	return fmt.Sprintf(`{"type":%q,"values":{%s}}`+"\n", name, values)
}

// shown returns the rows as people see them, without their times.
func shown(s *table.Sheet) (lines []string) {
	for i := range s.Rows {
		var cells []string
		for k, text := range tabular.FormatRow(s.Columns, &s.Rows[i]) {
			if s.Columns[k].Kind != table.Time {
				cells = append(cells, text)
			}
		}
		lines = append(lines, strings.Join(cells, "|"))
	}
	return lines
}

func TestWhereTheJDKIsWrong(t *testing.T) {
	begin := func(id, at, took string) string {
		return event("SafepointBegin", `"safepointId":`+id+`,"startTime":"`+at+`","duration":"`+took+`"`)
	}
	operation := func(id, at, took string) string {
		return event("ExecuteVMOperation", `"safepoint":true,"safepointId":`+id+`,"startTime":"`+at+`","duration":"`+took+`"`)
	}
	anError := strings.Repeat(event("JavaExceptionThrow", `"thrownClass":"a.Fatal"`), 2) + event("JavaErrorThrow", `"thrownClass":"a.Fatal"`)
	for name, test := range map[string]struct {
		text string
		want []string
	}{
		"safepoints": {
			begin("1", "1s", "20ms") + operation("1", "1020ms", "30ms") + begin("2", "2s", "15ms") + operation("3", "3s", "1s"),
			[]string{"50.0 ms|20.0 ms|0|0", "15.0 ms|15.0 ms|0|0"},
		},
		"allocation-by-class": {
			event("ObjectAllocationSample", `"startTime":"1s","eventThread":"main","objectClass":"a.First","weight":9000`) +
				event("ObjectAllocationSample", `"startTime":"2s","eventThread":"main","objectClass":"a.Second","weight":10`),
			[]string{"a.Second|100.00%", "a.First|0.00%"},
		},
		"exception-by-type": {anError + anError, []string{"a.Fatal|2"}},
		"contention-by-address": {
			event("JavaMonitorEnter", `"address":1,"monitorClass":"a.Lock","eventThread":"x","duration":"2s"`) +
				event("JavaMonitorEnter", `"address":2,"monitorClass":"a.Lock","eventThread":"y","duration":"1s"`),
			[]string{"0x00000001|a.Lock|1|2.00 s", "0x00000002|a.Lock|1|1.00 s"},
		},
		"jdk-agents": {
			event("JavaAgent", `"name":"a.jar","options":"x"`) + event("NativeAgent", `"name":"jdwp","options":"y"`),
			[]string{"0 ns|a.jar|x", "0 ns|jdwp|y"},
		},
		"jvm-flags": {
			event("BooleanFlag", `"startTime":"1s","name":"A"`) + event("BooleanFlagChanged", `"startTime":"2s","name":"A","newValue":true`) +
				event("UnsignedLongFlag", `"name":"B","value":-1`),
			[]string{"A|true", "B|18446744073709551615"},
		},
		"active-settings": {
			event("ActiveSetting", `"startTime":"1ms","id":"jdk.FileRead","name":"enabled","value":"true"`) +
				event("ActiveSetting", `"startTime":"2ms","id":"jdk.FileWrite","name":"enabled","value":"false"`),
			[]string{"File Read|true|-|-|-|-|-", "File Write|false|-|-|-|-|-"},
		},
		"thread-start": {
			event("ThreadStart", `"startTime":"1s","eventThread":"C2"`) + event("ThreadEnd", `"startTime":"2s","eventThread":"C2"`) +
				event("ThreadStart", `"startTime":"3s","eventThread":"C2"`),
			[]string{"|C2|"},
		},
		"events-by-name": {event("a.One", `"x":1`) + event("a.Two", `"x":1`), []string{"a.One|1", "a.Two|1"}},
	} {
		got := shown(sheets(t, readtest.Bytes(t, jfrtest.RecordText(t, test.text)), name, Options{})[name])
		if diff := cmp.Diff(test.want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

// The recording has the JDK's default settings, and its log says that 5.9 s went to reaching safepoints.
func TestSafepointsUnderDefaultSettings(t *testing.T) {
	s := sheets(t, readtest.File(t, testenv.Shared(t, "recordings/problems/safepoint.jfr.gz")), "safepoints", Options{})["safepoints"]
	total := 0.0
	for _, row := range s.Rows {
		total += row.Cells[1].Number(table.Int) / 1e9
	}
	if math.Abs(total-5.9) > 0.1 {
		t.Errorf("the safepoints took %.2f s", total)
	}
}

func TestEmptyViewSaysWhatToRecord(t *testing.T) {
	set := func(name, value string) string {
		return event("ActiveSetting", `"id":"jdk.JavaMonitorEnter","name":"`+name+`","value":"`+value+`"`)
	}
	var late Options
	must(t, late.Window.From.Set("1h"))
	for _, test := range []struct {
		text, want string
		options    Options
	}{
		{text: set("enabled", "false"), want: "switched off. Record it with -XX:StartFlightRecording:jdk.JavaMonitorEnter#enabled=true"},
		{text: set("enabled", "true") + set("threshold", "20 ms"), want: "threshold of 20 ms. Record shorter ones with -XX:StartFlightRecording:jdk.JavaMonitorEnter#threshold=0ms"},
		{text: set("enabled", "true") + set("threshold", "0 ms"), want: "had it switched on"},
		{text: event("CPULoad", ""), want: "does not have it"},
		{text: event("JavaMonitorEnter", ""), options: late, want: "between --from and --to"},
	} {
		s := sheets(t, readtest.Bytes(t, jfrtest.RecordText(t, test.text)), "contention-by-site", test.options)["contention-by-site"]
		if notes := strings.Join(s.Notes, " "); !strings.Contains(notes, test.want) || !strings.Contains(notes, "jdk.JavaMonitorEnter") || len(s.Columns) != 4 {
			t.Errorf("got %q, want %q", notes, test.want)
		}
	}
}

func TestContentionPointsToOtherLocks(t *testing.T) {
	park := func(class string) string {
		return event("ThreadPark", `"duration":"30ms","parkedClass":"java.util.concurrent.locks.`+class+`"`)
	}
	monitor := event("JavaMonitorEnter", `"duration":"30ms"`)
	lock, idle := park("ReentrantLock$NonfairSync"), park("AbstractQueuedSynchronizer$ConditionObject")
	for text, want := range map[string]bool{lock: true, monitor + lock: true, idle: false, monitor: false} {
		s := sheets(t, readtest.Bytes(t, jfrtest.RecordText(t, text)), "contention-by-site", Options{})["contention-by-site"]
		if notes := strings.Join(s.Notes, " "); strings.Contains(notes, "jfrdump top lock") != want {
			t.Errorf("%s: got %q", text, notes)
		}
	}
}

func TestWindowSparesConfiguration(t *testing.T) {
	var o Options
	must(t, o.Window.From.Set("225ms"))
	must(t, o.Window.To.Set("230ms"))
	all := sheets(t, readtest.File(t, testenv.Recording("jdk25-g1-list.jfr.gz")), AllViews, o)
	if pauses := all["gc-pauses"].Rows[0].Cells; pauses[1].Bits != 1 || pauses[0].Bits != 24004156 || len(all["gc-configuration"].Rows) != 1 {
		t.Errorf("the pauses are %v, and the configuration %v", pauses, all["gc-configuration"].Rows)
	}
}

func TestLimitKeepsTheFirstRows(t *testing.T) {
	var text strings.Builder
	for i := range 3000 {
		text.WriteString(event("NativeLibraryLoad", fmt.Sprintf(`"startTime":"%dms","name":"lib%[1]d"`, i)))
		text.WriteString(event("ClassLoad", fmt.Sprintf(`"duration":"%dms","loadedClass":"a.C%[1]d"`, i)))
	}
	all := sheets(t, readtest.Bytes(t, jfrtest.RecordText(t, text.String())), AllViews, Options{Limit: 1})
	for name, want := range map[string]string{"native-library-failures": "lib0", "longest-class-loading": "a.C2999"} {
		if got := all[name].Rows[0].Cells[1].Text; got != want {
			t.Errorf("%s begins with %s, want %s", name, got, want)
		}
	}
}

func TestJoinedJVMsStayApart(t *testing.T) {
	first, second := testenv.Unpacked(t, testenv.Recording("jdk25-g1-list.jfr.gz")), testenv.Unpacked(t, testenv.Recording("jdk17-g1-mixed.jfr.gz"))
	for _, name := range []string{"gc", "gc-configuration", "thread-allocation"} {
		var want []string
		for i, recording := range [][]byte{first, second} {
			for _, line := range shown(sheets(t, readtest.Bytes(t, recording), name, Options{})[name]) {
				want = append(want, fmt.Sprint(i+1, "|", line))
			}
		}
		if diff := cmp.Diff(want, shown(sheets(t, readtest.Bytes(t, slices.Concat(first, second)), name, Options{})[name])); diff != "" || len(want) < 2 {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestProfilersEventsStandIn(t *testing.T) {
	for file, names := range map[string][]string{
		"prof.jfr":              {"hot-methods", "allocation-by-site", "exception-by-type", "memory-leaks-by-site"},
		"async-profiler.jfr.gz": {"allocation-by-class", "allocation-by-thread"},
	} {
		all := sheets(t, readtest.File(t, testenv.Shared(t, "recordings/public/"+file)), AllViews, Options{})
		for _, name := range names {
			if s := all[name]; len(s.Rows) < 3 || !strings.HasPrefix(s.Notes[0], "From ") {
				t.Errorf("%s of %s has %d rows, and the notes %q", name, file, len(s.Rows), s.Notes)
			}
		}
	}
}

func TestLongListComesWholeInPages(t *testing.T) {
	var text strings.Builder
	const events = mostHeldCells / 2
	for i := range events {
		fmt.Fprintf(&text, `{"type":"a.Tick","values":{"startTime":"%dus","n":%d,"m":0}}`, events-i, events-i)
	}
	next, pages := uint64(1), 0
	must(t, Show(readtest.Bytes(t, jfrtest.RecordText(t, text.String())), "Tick", new(Options), func(s *table.Sheet) error {
		if pages++; s.Continued != (pages > 1) {
			t.Errorf("page %d continues another: %t", pages, s.Continued)
		}
		n := slices.IndexFunc(s.Columns, func(c table.Column) bool { return c.Name == "n" })
		for _, row := range s.Rows {
			if row.Cells[n].Bits == next {
				next++
			}
		}
		return nil
	}))
	if next != events+1 || pages < 2 {
		t.Errorf("%d pages have the first %d events in order, of %d", pages, next-1, events)
	}
}

// Every count must be that of the reader, whatever else is odd about a file.
func TestOddRecordings(t *testing.T) {
	paths := slices.Concat(testenv.SharedGlob(t, "recordings/odd/*.jfr"), testenv.SharedGlob(t, "recordings/public/*.jfr*"))
	for _, path := range paths {
		open := func() *jfrreader.Reader {
			r, err := jfrreader.Open(path, &jfrreader.Options{OnDamage: func(*jfrreader.FormatError) error { return nil }})
			if err == nil {
				t.Cleanup(func() { must(t, r.Close()) })
			}
			return r
		}
		r, events := open(), uint64(0)
		if r == nil {
			continue
		}
		for _, err := range r.Events() {
			if events++; err != nil {
				events = 0
				break
			}
		}
		if events == 0 {
			continue
		}
		if got := sheets(t, open(), AllViews, Options{})["recording"].Rows[0].Cells[0].Bits; got != events {
			t.Errorf("%s has %d events, want %d", filepath.Base(path), got, events)
		}
	}
}
