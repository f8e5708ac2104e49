package top

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/jfrkit/jfrkit/internal/output/export/parquet"
	"github.com/jfrkit/jfrkit/internal/output/tabular"
	"github.com/jfrkit/jfrkit/internal/query/group"
	"github.com/jfrkit/jfrkit/internal/testing/exporttest"
	"github.com/jfrkit/jfrkit/internal/testing/readtest"
	"github.com/jfrkit/jfrkit/internal/testing/testenv"
)

// figures returns the SQL for the count, the total and the share of a column.
func figures(column string) string {
	return fmt.Sprintf("count(*), sum(%s), sum(%[1]s) / sum(sum(%[1]s)) OVER ()", column)
}

// timed is [figures] with quantiles.
func timed(column string) string {
	return figures(column) + fmt.Sprintf(", floor(median(%s)), quantile_disc(%[1]s, 0.9), quantile_disc(%[1]s, 0.99), max(%[1]s)", column)
}

const counted = "count(*), count(*) / sum(count(*)) OVER ()"

func TestAgreesWithDuckDB(t *testing.T) {
	for _, test := range []struct {
		file, what, by, sum string
		where               []string
		from, to            string
		every               time.Duration
		sql                 string // in which {NAME} is the table of an event type, and ORIGIN the recording's start
	}{
		{
			file: "gc/jdk17-g1-mixed.jfr", what: "GCPhaseParallel", by: "name,gcWorkerId",
			sql: "SELECT name, gcWorkerId, " + timed("duration") + " FROM {jdk.GCPhaseParallel} GROUP BY 1, 2",
		}, {
			file: "problems/full-heap-g1.jfr.gz", what: "GarbageCollection", by: "name,cause", sum: "longestPause", where: []string{"sumOfPauses>2ms", "cause!=System*"},
			sql: "SELECT name, cause, " + timed("longestPause") + " FROM {jdk.GarbageCollection} WHERE sumOfPauses > 2e6 AND NOT cause GLOB 'System*' GROUP BY 1, 2",
		}, {
			file: "public/hotmethods.jfr", what: "ExecutionSample", by: "method,thread",
			sql: "SELECT stackTrace_topFrame, sampledThread, " + counted + " FROM {jdk.ExecutionSample} GROUP BY 1, 2",
		}, {
			file: "public/goland-multichunk.jfr.gz", what: "ObjectAllocationInNewTLAB", by: "class", sum: "allocationSize", where: []string{"tlabSize>=1KiB", "thread=*Dispatcher*"},
			sql: "SELECT objectClass, " + figures("allocationSize") + " FROM {jdk.ObjectAllocationInNewTLAB} WHERE tlabSize >= 1024 AND eventThread GLOB '*Dispatcher*' GROUP BY 1",
		}, {
			file: "public/io_test.jfr", what: "FileRead,FileWrite", by: "eventType,path",
			sql: "SELECT kind, path, " + timed("duration") + " FROM (SELECT 'jdk.FileRead' AS kind, path, duration FROM {jdk.FileRead} " +
				"UNION ALL SELECT 'jdk.FileWrite', path, duration FROM {jdk.FileWrite}) GROUP BY 1, 2",
		}, {
			file: "problems/leak-g1.jfr.gz", what: "GCHeapSummary", by: "when", sum: "heapSpace.committedSize", from: "2s", to: "8s",
			sql: `SELECT "when", ` + figures("heapSpace_committedSize") + " FROM {jdk.GCHeapSummary} WHERE startTimeNanos - ORIGIN BETWEEN 2e9 AND 8e9 GROUP BY 1",
		}, {
			file: "problems/healthy-g1.jfr.gz", what: "demo.Request", by: "route", every: 1500 * time.Millisecond,
			sql: "SELECT (startTimeNanos - ORIGIN) // 1500000000 * 1500000000, route, " + timed("duration") + " FROM {demo.Request} GROUP BY 1, 2",
		}, {
			file: "public/flush_incremental_metadata.jfr", what: "CPULoad", sum: "jvmUser", where: []string{"machineTotal>10%"},
			sql: "SELECT " + figures("jvmUser") + " FROM {jdk.CPULoad} WHERE machineTotal > 0.1",
		}, {
			file: "public/tck-test.jfr", what: "ActiveSetting", by: "name,value",
			sql: "SELECT name, value, " + counted + " FROM {jdk.ActiveSetting} GROUP BY 1, 2",
		}, {
			file: "problems/thread-dumps.jfr.gz", what: "ExecuteVMOperation", by: "operation,caller.group,blocking", where: []string{"safepoint=true"},
			sql: "SELECT operation, caller_group, blocking, " + timed("duration") + " FROM {jdk.ExecuteVMOperation} WHERE safepoint GROUP BY 1, 2, 3",
		}, {
			file: "problems/allocation.jfr.gz", what: "ObjectAllocationSample", by: "site,class", sum: "weight",
			sql: "SELECT list_filter(stackTrace, lambda m: m LIKE 'demo.%' AND m NOT LIKE '%$$Lambda%')[1], objectClass, " + figures("weight") +
				" FROM {jdk.ObjectAllocationSample} GROUP BY 1, 2",
		}, {
			file: "problems/lock.jfr.gz", what: "lock", by: "thread,class",
			sql: "SELECT eventThread, monitorClass, " + timed("duration") + " FROM {jdk.JavaMonitorEnter} GROUP BY 1, 2",
		},
	} {
		t.Run(test.what, func(t *testing.T) {
			t.Parallel()
			path, duckdb, dir := testenv.Shared(t, "recordings/"+test.file), testenv.Program(t, "duckdb"), t.TempDir()
			q := Question{What: test.what, By: strings.FieldsFunc(test.by, func(r rune) bool { return r == ',' }), Sum: test.sum, Every: test.every}
			for _, text := range test.where {
				c, err := group.ParseCondition(text)
				must(t, err)
				q.Where = append(q.Where, c)
			}
			if test.from != "" {
				must(t, q.Window.From.Set(test.from))
				must(t, q.Window.To.Set(test.to))
			}
			var ours bytes.Buffer
			w := tabular.SheetWriter{Out: &ours, Form: tabular.CSVFile}
			must(t, w.Write(ask(t, readtest.File(t, path), q)))
			got := parseCSV(t, ours.Bytes())[1:]
			for i := range got {
				if test.every > 0 {
					got[i] = got[i][1:] // the offset says the same as the time
				}
			}

			tree, err := parquet.Create(dir)
			must(t, err)
			defer tree.Close()
			_, err = tree.Add(readtest.File(t, path), "test", exporttest.Options(t, strings.Replace(test.what, "lock", "JavaMonitorEnter", 1)))
			must(t, err)
			_, err = tree.Commit()
			must(t, err)
			var origin int64
			for c, err := range readtest.File(t, path).Chunks() {
				must(t, err)
				origin = c.Start().UnixNano()
				break
			}
			sql := strings.NewReplacer("{", "read_parquet('"+filepath.ToSlash(dir)+"/", "}", "/*.parquet', union_by_name = true)", "ORIGIN", fmt.Sprint(origin)).Replace(test.sql)
			want := parseCSV(t, testenv.Run(t, duckdb, "-csv", "-noheader", "-nullvalue", "", "-c", sql))
			if len(got) != len(want) || len(got) == 0 {
				t.Fatalf("%d rows, want %d", len(got), len(want))
			}
			for _, row := range want {
				if !slices.ContainsFunc(got, func(ours []string) bool { return slices.EqualFunc(ours, row, sameValue) }) {
					t.Fatalf("lacks DuckDB's row %q; the first of ours is %q", row, got[0])
				}
			}
			t.Logf("%d rows agree", len(want))
		})
	}
}

func parseCSV(t *testing.T, text []byte) [][]string {
	rows, err := csv.NewReader(bytes.NewReader(text)).ReadAll()
	must(t, err)
	return rows
}

// sameValue lets fractions differ in their last digits, which depend on the order of adding.
func sameValue(a, b string) bool {
	x, errA := strconv.ParseFloat(a, 64)
	y, errB := strconv.ParseFloat(b, 64)
	return a == b || errA == nil && errB == nil && (x == y || x != math.Trunc(x) && math.Abs(x-y) < 1e-12*math.Abs(x))
}
