package view

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/jfrkit/jfrkit/internal/query/pass"
	"github.com/jfrkit/jfrkit/internal/query/table"
	"github.com/jfrkit/jfrkit/internal/testing/readtest"
	"github.com/jfrkit/jfrkit/internal/testing/testenv"
	"github.com/jfrkit/jfrkit/jfrtest"
)

var (
	must       = testenv.Must
	everyFile  = flag.Bool("all", false, "compare with the JDK on every shared recording of ours")
	otherFiles = flag.String("files", "", "also compare with the JDK on the recordings that match this `pattern`")
)

// sheets returns what a name shows, by the name of each sheet.
func sheets(t *testing.T, recording pass.Source, name string, o Options) map[string]*table.Sheet {
	t.Helper()
	all := make(map[string]*table.Sheet)
	must(t, Show(recording, name, &o, func(s *table.Sheet) error {
		if all[s.Name] == nil {
			all[s.Name] = &table.Sheet{Name: s.Name, Table: table.Table{Columns: s.Columns}}
		}
		all[s.Name].Rows = append(all[s.Name].Rows, s.Rows...)
		all[s.Name].Notes = append(all[s.Name].Notes, s.Notes...)
		return nil
	}))
	return all
}

// recordEverything has a JVM record itself with all events on.
func recordEverything(t *testing.T) string {
	dir := t.TempDir()
	tool := func(name string, args ...string) {
		cmd := exec.Command(testenv.JDK(t, 25, name), args...)
		cmd.Dir, cmd.Env = dir, []string{"GREETING=hello"}
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", name, err, out)
		}
	}
	source, err := filepath.Abs("testdata/Everything.java")
	must(t, err)
	must(t, os.WriteFile(dir+"/manifest", []byte("Premain-Class: Everything\n"), 0o666))
	tool("javac", "-d", "classes", source)
	tool("jar", "cfm", "everything.jar", "manifest", "-C", "classes", ".")
	// The JVM notes calls of deprecated methods only if some recording starts with it.
	tool("java", "-XX:StartFlightRecording:settings=none", "-javaagent:everything.jar=quiet", "-XX:+UseG1GC", "-Xmx256m",
		"-XX:NativeMemoryTracking=summary", "Everything", "everything.jfr")
	return dir + "/everything.jfr"
}

// inContainer has the events that a JVM records only in a container.
const inContainer = `
{"type":"jdk.ContainerConfiguration","values":{"containerType":"cgroupv2","cpuSlicePeriod":"PT0.1S","cpuQuota":"PT0.2S","cpuShares":-1,"effectiveCpuCount":2,"memorySoftLimit":5,"memoryLimit":1073741824,"swapMemoryLimit":-1,"hostTotalMemory":8000000000}}
{"type":"jdk.ContainerCPUUsage","values":{"cpuTime":"PT3S","cpuUserTime":"PT2S","cpuSystemTime":"PT1S"}}
{"type":"jdk.ContainerCPUUsage","values":{"cpuTime":"PT75S","cpuUserTime":"PT70S","cpuSystemTime":"PT5S"}}
{"type":"jdk.ContainerCPUThrottling","values":{"cpuElapsedSlices":1000,"cpuThrottledSlices":20,"cpuThrottledTime":"PT1.5S"}}
{"type":"jdk.ContainerIOUsage","values":{"serviceRequests":5,"dataTransferred":50000}}
{"type":"jdk.ContainerMemoryUsage","values":{"memoryFailCount":7,"memoryUsage":50000000,"swapMemoryUsage":60000000}}
{"type":"jdk.Shutdown","values":{"reason":"Shutdown requested from Java"}}
`

// processes has command lines as they come: empty, of several lines, and longer than the JDK will print.
var processes = `
{"type":"jdk.SystemProcess","values":{"pid":"1","commandLine":"/sbin/init splash"}}
{"type":"jdk.SystemProcess","values":{"pid":"15","commandLine":""}}
{"type":"jdk.SystemProcess","values":{"pid":"200","commandLine":"sh -c a\n\tb "}}
{"type":"jdk.SystemProcess","values":{"pid":"3000","commandLine":"sh -c ` + strings.Repeat(`echo  word\n`, 400) + `exit"}}
`

func TestViewsAgreeWithJDK(t *testing.T) {
	if names := slices.Sorted(slices.Values(jdkOrder)); !slices.EqualFunc(names, All(), func(name string, v *View) bool { return name == v.Name }) {
		t.Fatalf("our %d views are not the JDK's %d", len(All()), len(names))
	}
	everything := recordEverything(t)
	t.Run("everything", func(t *testing.T) {
		if n := compareViews(t, everything); n < 75 {
			t.Errorf("only %d views have rows", n)
		}
	})
	t.Run("events", func(t *testing.T) {
		for _, name := range []string{"demo.Order", "jdk.GCHeapSummary", "jdk.JavaMonitorEnter"} {
			compare(t, jdkView(t, name, everything)[0], sheets(t, readtest.File(t, everything), name, Options{})[name], 0)
		}
	})
	t.Run("generated", func(t *testing.T) {
		path := t.TempDir() + "/generated.jfr"
		must(t, os.WriteFile(path, jfrtest.RecordText(t, processes+inContainer), 0o666))
		if n := compareViews(t, path); n < 6 {
			t.Errorf("only %d views have rows", n)
		}
	})
}

func TestViewsAgreeWithJDKOnOtherJVMs(t *testing.T) {
	patterns := []string{
		"gc/jdk08-g1-steady.jfr", "gc/jdk25-shenandoah-steady.jfr", "gc/jdk25-zgc-steady.jfr", "problems/pinned.jfr.gz", "problems/leak-g1.jfr.gz",
		"problems/safepoint.jfr.gz", "problems/healthy-serial.jfr.gz", "public/hotmethods.jfr", "public/flight_recording_17eaMonitoredVM10440_3.jfr", "public/wall.jfr.gz",
	}
	if *everyFile {
		patterns = []string{"gc/*.jfr", "problems/*.jfr.gz"}
	}
	paths, err := filepath.Glob(*otherFiles)
	must(t, err)
	for _, pattern := range patterns {
		paths = append(paths, testenv.SharedGlob(t, "recordings/"+pattern)...)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			raw := t.TempDir() + "/raw.jfr"
			must(t, os.WriteFile(raw, testenv.Unpacked(t, path), 0o666))
			if compareViews(t, raw) == 0 {
				t.Error("no view has rows")
			}
		})
	}
}

// compareViews returns the number of views for which the JDK has rows.
func compareViews(t *testing.T, path string) (withRows int) {
	theirs := jdkView(t, AllViews, path)
	if len(theirs) != len(jdkOrder) {
		t.Fatalf("found %d views in the JDK's output", len(theirs))
	}
	var views []*View
	for _, v := range All() {
		views = append(views, asInJDK(*v))
	}
	must(t, showViews(readtest.File(t, path), views, &Options{Limit: NoLimit}, func(got *table.Sheet) error {
		switch want := theirs[slices.Index(jdkOrder, got.Name)]; {
		case len(want.rows) > 0 && reconcile(want, got):
			withRows++
			compare(t, want, got, views[0].limit)
		case len(want.rows) == 0 && len(got.Rows) > 0 && !want.refused:
			t.Errorf("%s has %d rows, and the JDK's has none", got.Name, len(got.Rows))
		case len(got.Rows) == 0 && !strings.Contains(strings.Join(got.Notes, ""), "jdk."):
			t.Errorf("%s is empty and names no event: %q", got.Name, got.Notes)
		}
		views = views[1:]
		return nil
	}))
	t.Logf("%d views have rows", withRows)
	return withRows
}

// anything in a cell of the JDK's agrees with whatever we have.
const anything = "\x00"

// compare pairs each of the JDK's rows with one of ours. The order is tested apart, since that of equal rows is arbitrary.
func compare(t *testing.T, want *printed, got *table.Sheet, limit int) {
	t.Helper()
	var headings []string
	for _, c := range got.Columns {
		headings = append(headings, c.Name)
	}
	misspelt := strings.NewReplacer("Syncronization", "Synchronization") //nolint:misspell // the JDK's heading
	if a, b := misspelt.Replace(strings.Join(want.headings, "|")), strings.Join(headings, "|"); !strings.EqualFold(a, b) {
		t.Errorf("%s has the columns %s, want %s", got.Name, b, a)
		return
	}
	if n := len(got.Rows); n != len(want.rows) && (n < limit || len(want.rows) != limit) {
		t.Errorf("%s has %d rows, want %d", got.Name, n, len(want.rows))
	}
	matches := func(texts []string, row *table.Row) bool {
		for i, text := range texts {
			if text != anything && !agrees(text, &got.Columns[i], row, i) {
				return false
			}
		}
		return true
	}
	// Rounding can let a row of the JDK's agree with several of ours, so an earlier pair may have to give way.
	partner := make(map[int]int)
	var pair func(n int, tried map[int]bool) bool
	pair = func(n int, tried map[int]bool) bool {
		for _, taken := range []bool{false, true} {
			for k := range got.Rows {
				i := (n + k) % len(got.Rows)
				if other, has := partner[i]; has == taken && !tried[i] && matches(want.rows[n], &got.Rows[i]) {
					if tried[i] = true; !has || pair(other, tried) {
						partner[i] = n
						return true
					}
				}
			}
		}
		return false
	}
	for n, texts := range want.rows {
		if !pair(n, make(map[int]bool)) {
			t.Errorf("%s lacks the JDK's row %d: %q; ours there is %v", got.Name, n, texts, got.Rows[min(n, len(got.Rows)):min(n+1, len(got.Rows))])
			return
		}
	}
	compareOrder(t, want, got)
}

// compareOrder checks that the column by which we sort has the same values, from top to bottom, as in the JDK's table.
func compareOrder(t *testing.T, want *printed, got *table.Sheet) {
	t.Helper()
	all := All()
	at := slices.IndexFunc(all, func(v *View) bool { return v.Name == got.Name })
	if at < 0 || slices.Contains(orderedOtherwise, got.Name) {
		return
	}
	for heading := range strings.SplitSeq(all[at].order, ",") {
		i := slices.IndexFunc(got.Columns, func(c table.Column) bool { return c.Name == strings.TrimPrefix(heading, "-") })
		for n := 0; i >= 0 && n < len(want.rows); n++ {
			if text := want.rows[n][i]; text != anything && !agrees(text, &got.Columns[i], &got.Rows[n], i) {
				t.Errorf("%s is in another order: row %d has %v for %s, want %s", got.Name, n, got.Rows[n].Cells[i], heading, text)
				return
			}
		}
	}
}
