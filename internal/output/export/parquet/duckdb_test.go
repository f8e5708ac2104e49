package parquet

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/jfrkit/jfrkit/internal/testing/exporttest"
	"github.com/jfrkit/jfrkit/internal/testing/readtest"
	"github.com/jfrkit/jfrkit/internal/testing/testenv"
	"github.com/jfrkit/jfrkit/jfrreader"
)

// query returns the lines of DuckDB's answer, with | between values.
func query(t *testing.T, sql string) []string {
	t.Helper()
	out := testenv.Run(t, testenv.Program(t, "duckdb"), "-list", "-noheader", "-c", "SET TimeZone='UTC'; "+sql)
	return strings.FieldsFunc(string(out), func(r rune) bool { return r == '\n' || r == '\r' })
}

func wantAnswer(t *testing.T, sql string, want ...string) {
	t.Helper()
	if diff := cmp.Diff(want, query(t, sql)); diff != "" {
		t.Errorf("%s (-want +got):\n%s", sql, diff)
	}
}

// The JDK's own reader is the oracle, and the limits make several row groups and files of each large table.
func TestDuckDBAgreesWithJDK(t *testing.T) {
	paths := []string{testenv.Shared(t, "recordings/gc/jdk17-g1-mixed.jfr"), testenv.Shared(t, "recordings/gc/jdk25-g1-list.jfr")}
	t.Chdir(t.TempDir())
	l := limits{pageRuns: 100, groupRows: 1000, heldBytes: 256 << 10, footerBytes: 64 << 10}
	must(t, exportTo("fleet", l, exporttest.Options(t), readtest.File(t, paths[0]), readtest.File(t, paths[1])))

	counts := make(map[string]int)
	var weight, frames, lines, heapUsed, workers, pauses, pauseNanos, parallelNanos int64
	for _, path := range paths {
		for _, m := range regexp.MustCompile(`(?m)^ (jdk\.\w+) +([1-9]\d*) `).FindAllSubmatch(testenv.JFR(t, 25, "summary", path), -1) {
			if name := string(m[1]); name != "jdk.Checkpoint" && name != "jdk.Metadata" {
				var n int
				must(t, json.Unmarshal(m[2], &n))
				counts[name] += n
			}
		}
		var printed struct {
			Recording struct {
				Events []struct {
					Type   string
					Values struct {
						Duration                     isoDuration
						Weight, HeapUsed, GCWorkerID int64
						StackTrace                   struct{ Frames []struct{ LineNumber int64 } }
					}
				}
			}
		}
		const events = "GCPhaseParallel,GCPhasePause,GCHeapSummary,ObjectAllocationSample"
		must(t, json.Unmarshal(testenv.JFR(t, 25, "print", "--json", "--stack-depth", "999", "--events", events, path), &printed))
		for _, e := range printed.Recording.Events {
			v := e.Values
			weight, heapUsed, workers = weight+v.Weight, heapUsed+v.HeapUsed, workers+v.GCWorkerID
			for _, f := range v.StackTrace.Frames {
				frames, lines = frames+1, lines+max(f.LineNumber, 0)
			}
			switch e.Type {
			case "jdk.GCPhasePause":
				pauses, pauseNanos = pauses+1, pauseNanos+int64(v.Duration)
			case "jdk.GCPhaseParallel":
				parallelNanos += int64(v.Duration)
			}
		}
	}
	var wantCounts, selects []string
	for name, n := range counts {
		wantCounts = append(wantCounts, fmt.Sprint(name, "|", n))
	}
	for _, folder := range list(t, "fleet") {
		if strings.HasPrefix(folder, "jdk.") {
			// Hashing whole rows makes DuckDB decode every column.
			selects = append(selects, fmt.Sprintf("SELECT '%s|' || count(hash(t)) FROM %s t", folder, tableIn(folder)))
		}
	}
	slices.Sort(wantCounts)
	wantAnswer(t, strings.Join(selects, " UNION ALL ")+" ORDER BY 1", wantCounts...)
	wantAnswer(t, "SELECT sum(weight), sum(len(stackTrace)), sum(list_sum(stackTrace_lines)) FROM "+tableIn("jdk.ObjectAllocationSample"), fmt.Sprint(weight, "|", frames, "|", lines))
	wantAnswer(t, "SELECT sum(heapUsed), count(DISTINCT recording), count(DISTINCT recordingId) FROM "+tableIn("jdk.GCHeapSummary"), fmt.Sprint(heapUsed, "|2|2"))
	wantAnswer(t, "SELECT sum(duration), sum(gcWorkerId) FROM "+tableIn("jdk.GCPhaseParallel"), fmt.Sprint(parallelNanos, "|", workers))
	wantAnswer(t, "SELECT sum(duration) FROM "+tableIn("worker_phases"), fmt.Sprint(parallelNanos))
	wantAnswer(t, "SELECT count(*), sum(duration) FROM "+tableIn("pauses"), fmt.Sprint(pauses, "|", pauseNanos))
}

// An isoDuration is the JDK's "PT0.5S" in nanoseconds.
type isoDuration int64

func (d *isoDuration) UnmarshalText(text []byte) error {
	parsed, err := time.ParseDuration(strings.ToLower(strings.TrimPrefix(string(text), "PT")))
	*d = isoDuration(parsed)
	return err
}

func tableIn(folder string) string {
	return "read_parquet('fleet/" + folder + "/*.parquet', union_by_name = true)"
}

func TestDuckDBReadsEveryKindOfColumn(t *testing.T) {
	types := readtest.File(t, testenv.Recording("types-jdk25.jfr.gz"))
	first, second := exporttest.NewChunk(0), exporttest.NewChunk(1)
	first.EventType("E", "startTime long", "a long", "list []java.lang.String")
	first.Event("E", 1234567, 1, 2, "x", "")
	first.Event("E", 1234567, 1, 0)
	second.EventType("E", "b java.lang.String", "a long")
	second.Event("E", "", 2)
	t.Chdir(t.TempDir())
	must(t, exportTo("fleet", defaultLimits, exporttest.Options(t), types, readtest.Bytes(t, slices.Concat(first.Bytes(), second.Bytes()))))
	wantAnswer(t, "SELECT startTime, startTimeNanos % 1000000000, a, to_json(list), b FROM "+tableIn("E")+" ORDER BY a, len(list)",
		"2026-01-02 03:04:05.001234+00|1234567|1|[]|NULL", `2026-01-02 03:04:05.001234+00|1234567|1|["x",""]|NULL`, "NULL|NULL|2|NULL|")
	wantAnswer(t, "SELECT z, l, ui, ul, f, millis, epoch, type FROM "+tableIn("odd.AllTypes")+" WHERE str BETWEEN 'row 1' AND 'row 3' ORDER BY str",
		"true|1|1|1|1e-05|1000000|1970-01-01 00:00:00.001+00|java.lang.String",
		"false|-1|4294967295|18446744073709551615|nan|-1000000|1969-12-31 23:59:59.999+00|int[]",
		"true|NULL|2147483648|9223372036854775808|-inf|NULL|NULL|int")
}

func TestQueriesOfTheManual(t *testing.T) {
	manual, err := os.ReadFile(filepath.Join(testenv.Root(), "docs", "exporting.md"))
	must(t, err)
	var inputs []*jfrreader.Reader
	for _, name := range []string{"jdk17-g1-mixed", "jdk25-g1-list", "jdk11-g1-steady"} {
		inputs = append(inputs, readtest.File(t, testenv.Recording(name+".jfr.gz")))
	}
	t.Chdir(t.TempDir())
	must(t, exportTo("fleet", defaultLimits, exporttest.Options(t), inputs...))
	blocks := regexp.MustCompile("(?s)```sql\n(.*?)```").FindAllStringSubmatch(string(manual), -1)
	if len(blocks) < 2 {
		t.Fatal("the manual has no queries")
	}
	for _, block := range blocks[1:] {
		if views := blocks[0][1]; len(query(t, views+block[1])) == 0 {
			t.Errorf("no rows from:\n%s", block[1])
		}
	}
}
