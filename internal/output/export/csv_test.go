package export_test

import (
	"encoding/csv"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/jfrkit/jfrkit/internal/output/export"
	"github.com/jfrkit/jfrkit/internal/query/table"
	"github.com/jfrkit/jfrkit/internal/testing/craft"
	"github.com/jfrkit/jfrkit/internal/testing/exporttest"
	"github.com/jfrkit/jfrkit/internal/testing/readtest"
	"github.com/jfrkit/jfrkit/internal/testing/testenv"
	"github.com/jfrkit/jfrkit/jfrreader"
)

var must = testenv.Must

func exportCSV(t *testing.T, r *jfrreader.Reader, o *export.Options) (string, error) {
	t.Helper()
	sheet, err := export.NewCSV()
	must(t, err)
	defer sheet.Close()
	if _, err := export.Tables(r, "test", o, sheet); err != nil {
		return "", err
	}
	var out strings.Builder
	must(t, sheet.Write(&out))
	return out.String(), nil
}

// records returns the header and the rows, without the columns that name the recording.
func records(t *testing.T, r *jfrreader.Reader, o *export.Options) [][]string {
	t.Helper()
	text, err := exportCSV(t, r, o)
	must(t, err)
	all, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	must(t, err)
	for i := range all {
		all[i] = all[i][2:]
	}
	return all
}

func rowsByName(t *testing.T, recording string, o *export.Options) (rows []map[string]string) {
	t.Helper()
	all := records(t, readtest.File(t, testenv.Recording(recording)), o)
	for _, record := range all[1:] {
		row := make(map[string]string)
		for i, name := range all[0] {
			row[name] = record[i]
		}
		rows = append(rows, row)
	}
	return rows
}

func wantRecords(t *testing.T, recording []byte, want ...[]string) {
	t.Helper()
	if diff := cmp.Diff(want, records(t, readtest.Bytes(t, recording), exporttest.Options(t, "*"))); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestEveryKindOfField(t *testing.T) {
	rows := rowsByName(t, "types-jdk25.jfr.gz", exporttest.Options(t, "odd.AllTypes"))
	for i, want := range []map[string]string{
		1: {"z": "true", "c": "A", "f": "1e-05", "micros": "1000", "seconds": "1000000000", "epoch": "1970-01-01T00:00:00.001Z",
			"thread": "main", "thread_group": "main", "thread_virtual": "false", "type": "java.lang.String",
			"stackTrace": `["OddTypes.main(String[])"]`, "stackTrace_lines": "[36]", "stackTrace_truncated": "false"},
		2: {"b": "-1", "l": "-1", "ub": "255", "us": "65535", "ui": "4294967295", "ul": "18446744073709551615", "d": "NaN", "type": "int[]"},
		3: {"b": "-128", "i": "", "l": "", "nanos": "", "epoch": "", "ul": "9223372036854775808", "d": "-1e999"},
		4: {"l": "9223372036854775807", "nanos": "", "epoch": "", "c": "日"},
	} {
		for column, value := range want {
			if got, ok := rows[i][column]; !ok || got != value {
				t.Errorf("row %d, %s = %q, want %q", i, column, got, value)
			}
		}
	}
}

func TestFormulasStayText(t *testing.T) {
	c := exporttest.NewChunk(0)
	c.EventType("E", `"=cmd|' /C calc'!A0" java.lang.String`, "-n long")
	want := [][]string{{"_cmd____C_calc__A0", "_n"}}
	for _, text := range []string{"=1+1", "+1", "-1+1", "@SUM(A1)", "\t=1", "\rx", "  =1", "\n=1", "\ufeff=1", "＝1", `=A1&"x,y"`} {
		c.Event("E", text, -5)
		want = append(want, []string{"'" + text, "-5"})
	}
	for _, text := range []string{"", "a=b", "a,=b", "a\"\n=b", "\ufffd"} {
		c.Event("E", text, 5)
		want = append(want, []string{text, "5"})
	}
	wantRecords(t, c.Bytes(), want...)
}

func TestColumnsThatCollide(t *testing.T) {
	c := exporttest.NewChunk(0)
	c.Struct("S", "b long")
	c.EventType("E", "Recording long", "x long", "X long", "x_2 long", "x long", "a S", "a_b long", "a.b long", `"" long`)
	c.Event("E", 1, 2, 3, 4, 5, 6, 7, 8, 9)
	wantRecords(t, c.Bytes(),
		[]string{"Recording_2", "x", "X_2", "x_2_2", "x_3", "a_b", "a_b_2", "a_b_3", "_"},
		[]string{"1", "2", "3", "4", "5", "6", "7", "8", "9"})
}

func TestLaterChunkAddsAndReordersColumns(t *testing.T) {
	first, second := exporttest.NewChunk(0), exporttest.NewChunk(1)
	first.EventType("E", "a long", "b long")
	first.Event("E", 1, 2)
	second.EventType("E", "c java.lang.String", "a long")
	second.Event("E", "x", 3)
	wantRecords(t, slices.Concat(first.Bytes(), second.Bytes()), []string{"a", "b", "c"}, []string{"1", "2", ""}, []string{"3", "", "x"})
}

func TestCyclesAndArrays(t *testing.T) {
	c := exporttest.NewChunk(0)
	c.Struct("Node", "n long", "next *Node")
	c.EventType("E", "node *Node", "names []java.lang.String", "nodes []*Node")
	c.Constant("Node", 1, 10, 2)
	c.Constant("Node", 2, 20, 1)
	c.Event("E", 1, 2, "a\"\n", "b", 1, 7)
	c.Event("E", 7, 0, 0)
	wantRecords(t, c.Bytes(),
		[]string{"node_n", "node_next", "names", "nodes"},
		[]string{"10", `{"n":20,"next":{"n":10,"next":null}}`, `["a\"\u000a","b"]`, "[null]"},
		[]string{"", "", "[]", "[]"})
}

func TestBlowUpsAreRefused(t *testing.T) {
	if testing.Short() {
		t.Skip("expands values up to the limits")
	}
	tree := exporttest.NewChunk(0)
	tree.Struct("Node", "left *Node", "right *Node")
	tree.EventType("E", "root *Node")
	for key := 1; key < 100; key++ {
		tree.Constant("Node", key, key+1, key+1)
	}
	tree.Event("E", 1)

	wide := exporttest.NewChunk(0)
	wide.EventType("E", slices.Repeat([]string{"x long"}, 5000)...)
	wide.Event("E", slices.Repeat([]any{0}, 5000)...)

	many := exporttest.NewChunk(0)
	many.Struct("Wide", slices.Repeat([]string{"x long"}, 4000)...)
	for i := range 200 {
		many.EventType(fmt.Sprint("E", i), "w *Wide")
		many.Event(fmt.Sprint("E", i), 1)
	}

	// As JSON, each of these characters takes six bytes.
	escapes := exporttest.NewChunk(0)
	escapes.Struct("Note", "text java.lang.String", "number int")
	escapes.EventType("E", "notes []Note")
	escapes.Event("E", 1, strings.Repeat("\x01", 12<<20), 0)

	for name, c := range map[string]*craft.Chunk{"tree": tree, "wide": wide, "many": many, "escapes": escapes} {
		if _, err := export.Tables(readtest.Bytes(t, c.Bytes()), "", exporttest.Options(t), discard{}); !errors.Is(err, jfrreader.ErrLimit) {
			t.Errorf("%s: got %v, want a limit", name, err)
		}
	}
}

func TestListThatBlowsUpAsJSONIsRefused(t *testing.T) {
	c := exporttest.NewChunk(0)
	c.EventType("E", "texts []java.lang.String")
	c.Event("E", 1, strings.Repeat("\x01", 12<<20))
	if _, err := exportCSV(t, readtest.Bytes(t, c.Bytes()), exporttest.Options(t, "E")); !errors.Is(err, jfrreader.ErrLimit) {
		t.Errorf("got %v, want a limit", err)
	}
}

type discard struct{}

func (discard) Table(*export.Table) (export.RowWriter, error) {
	return func(*table.Row) error { return nil }, nil
}

func TestTypesThatFanOutGetFewColumns(t *testing.T) {
	c := exporttest.NewChunk(0)
	for level := range 8 {
		c.Struct(fmt.Sprint("T", level), slices.Repeat([]string{fmt.Sprint("f *T", level+1)}, 100)...)
	}
	c.Struct("T8", "n long")
	c.EventType("E", "f *T0")
	c.Event("E", 1)
	if n := len(records(t, readtest.Bytes(t, c.Bytes()), exporttest.Options(t, "E"))[0]); n > 1000 {
		t.Errorf("%d columns", n)
	}
}

// In G1 every phase at depth 0 is disjoint from the others, so the self times must add up to them.
func TestWorkerPhasesCountNothingTwice(t *testing.T) {
	var all, top, self, spans, events int64
	number := func(text string) int64 {
		n, err := strconv.ParseInt(text, 10, 64)
		must(t, err)
		return n
	}
	for _, row := range rowsByName(t, "jdk17-g1-mixed.jfr.gz", &export.Options{Derived: []string{"worker_phases"}}) {
		all, self, spans = all+number(row["duration"]), self+number(row["selfDuration"]), spans+number(row["spans"])
		if row["depth"] == "0" {
			top += number(row["duration"])
		}
		if row["phase"] == "ThreadRoots" && row["parent"] != "ExtRootScan" || (row["spans"] == "0") != (row["firstStart"] == "") {
			t.Fatalf("wrong row: %v", row)
		}
	}
	for _, row := range rowsByName(t, "jdk17-g1-mixed.jfr.gz", exporttest.Options(t, "GCPhaseParallel")) {
		events, spans = events+number(row["duration"]), spans-1
	}
	if all != events || spans != 0 || self != top || top >= all {
		t.Errorf("%d ns in events, %d in rows, %d at depth 0, %d of self time; %d spans too many", events, all, top, self, spans)
	}
}

func FuzzTables(f *testing.F) {
	c := exporttest.NewChunk(0)
	c.Struct("java.lang.Thread", "javaName java.lang.String", "group *Node")
	c.Struct("jdk.types.Method", "name java.lang.String", "type *Node")
	c.Struct("jdk.types.StackFrame", "method *jdk.types.Method", "lineNumber long")
	c.Struct("jdk.types.StackTrace", "frames []jdk.types.StackFrame")
	c.Struct("Node", "name java.lang.String", "next *Node")
	c.EventType("E", "startTime long", "thread *java.lang.Thread", "stack *jdk.types.StackTrace", "nodes []*Node")
	c.Constant("Node", 1, "n", 1)
	c.Constant("java.lang.Thread", 1, "main", 1)
	c.Constant("jdk.types.Method", 1, "run", 1)
	c.Constant("jdk.types.StackTrace", 1, 2, 1, 10, 1, 20)
	c.Event("E", 5, 1, 1, 1, 1)
	f.Add(c.Bytes())
	f.Fuzz(func(t *testing.T, data []byte) {
		r, err := jfrreader.FromBytes(data, &jfrreader.Options{OnDamage: func(*jfrreader.FormatError) error { return nil }})
		if err != nil {
			return
		}
		if text, err := exportCSV(t, r, exporttest.Options(t, "*")); err == nil {
			_, err = csv.NewReader(strings.NewReader(text)).ReadAll()
			must(t, err)
		}
	})
}

func TestCSVTakesTheOldAndTheNewNameOfATypeAsOneTable(t *testing.T) {
	var recording []byte
	for second, name := range []string{"com.oracle.jdk.CPULoad", "jdk.CPULoad"} {
		c := exporttest.NewChunk(second)
		c.EventType(name, "jvmUser float")
		c.Event(name, float32(second))
		recording = append(recording, c.Bytes()...)
	}
	got := records(t, readtest.Bytes(t, recording), exporttest.Options(t, "jdk.CPULoad"))
	if diff := cmp.Diff([][]string{{"jvmUser"}, {"0"}, {"1"}}, got); diff != "" {
		t.Error(diff)
	}
}
