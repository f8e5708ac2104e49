package top

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/jfrkit/jfrkit/internal/output/tabular"
	"github.com/jfrkit/jfrkit/internal/query/group"
	"github.com/jfrkit/jfrkit/internal/query/pass"
	"github.com/jfrkit/jfrkit/internal/query/table"
	"github.com/jfrkit/jfrkit/internal/testing/readtest"
	"github.com/jfrkit/jfrkit/internal/testing/testenv"
	"github.com/jfrkit/jfrkit/jfrtest"
)

var must = testenv.Must

// ask returns the table that a program gets.
func ask(t *testing.T, recording pass.Source, q Question) *table.Sheet {
	t.Helper()
	answer, err := Ask(recording, &q)
	must(t, err)
	return answer.Sheets(false)[0]
}

// The methods are those that the recordings' programs were written to blame.
func TestSiteOfEachPlantedProblem(t *testing.T) {
	for _, test := range [][3]string{
		{"leak-g1", "live", "$Sessions.remember("},
		{"promotion-g1", "alloc", "$Batcher.enqueue("},
		{"promotion-parallel", "alloc", "$Batcher.enqueue("},
		{"allocation", "alloc", "$Rows.format("},
		{"humongous", "alloc", "$Exporter.render("},
		{"metaspace", "alloc", "$Plugins.reload("},
		{"late-recording", "alloc", ".serve("},
		{"full-heap-zgc", "alloc", ".serve("},
		{"full-heap-zgc", "ZAllocationStall", ".serve("},
		{"system-gc", "SystemGC", "$Janitor.cleanUp("},
		{"lock", "lock", "$Ledger.post("},
		{"hot-method", "cpu", "$Pricing.known("},
		{"exceptions", "exceptions", "$Parser.orDefault("},
		{"pinned", "pinned", ".nap("},
	} {
		s := ask(t, readtest.File(t, testenv.Shared(t, "recordings/problems/"+test[0]+".jfr.gz")), Question{What: test[1], By: []string{"site"}})
		if got := s.Rows[0].Cells[0].Text; !strings.HasPrefix(got, "demo.Problems"+test[2]) {
			t.Errorf("top %s %s: %s comes first, want %s", test[1], test[0], got, test[2])
		}
	}
	s := ask(t, readtest.File(t, testenv.Shared(t, "recordings/problems/pinned.jfr.gz")), Question{What: "pinned", By: []string{"caller", "line"}})
	if got := s.Rows[0].Cells; got[0].Text != "demo.Problems$Legacy.fetch(Object)" || got[1].Bits != 141 {
		t.Errorf("the pinning is at %v", got[:2])
	}
}

func shown(s *table.Sheet) (lines []string) {
	for i := range s.Rows {
		lines = append(lines, strings.Join(tabular.FormatRow(s.Columns, &s.Rows[i]), "|"))
	}
	return lines
}

const waits = `
{"type":"jdk.JavaMonitorEnter","values":{"startTime":"500ms","duration":"2s","monitorClass":"a.Ledger"}}
{"type":"jdk.JavaMonitorEnter","values":{"startTime":"4s","duration":"500ms","monitorClass":"a.Cache"}}
`

func TestSeries(t *testing.T) {
	for _, test := range []struct {
		q              Question
		totals, series []string // the series without its time, and without quantiles
	}{
		{ // an event counts where it starts
			Question{What: "JavaMonitorEnter"},
			[]string{"█···▂"},
			[]string{"0 ns|1|2.00 s|80%", "1.00 s|0|0 ns|0%", "2.00 s|0|0 ns|0%", "3.00 s|0|0 ns|0%", "4.00 s|1|500 ms|20%"},
		},
		{ // and so does a field of a profile's events
			Question{What: "lock", By: []string{"class"}, Sum: "duration"},
			[]string{"█····", "····█"},
			[]string{"0 ns|a.Ledger|1|2.00 s|80%", "4.00 s|a.Cache|1|500 ms|20%"},
		},
		{ // a profile's weight is shared out
			Question{What: "lock", By: []string{"class"}},
			[]string{"▄█▄··", "····█"},
			[]string{"0 ns|a.Ledger|1|500 ms|20%", "1.00 s|a.Ledger|0|1.00 s|40%", "2.00 s|a.Ledger|0|500 ms|20%", "4.00 s|a.Cache|1|500 ms|20%"},
		},
	} {
		test.q.Every = time.Second
		answer, err := Ask(readtest.Bytes(t, jfrtest.RecordText(t, waits)), &test.q)
		must(t, err)
		var totals, series []string
		for _, line := range shown(answer.totals) {
			totals = append(totals, line[strings.LastIndexByte(line, '|')+1:])
		}
		for _, line := range shown(answer.series) {
			cells := strings.Split(line, "|")
			series = append(series, strings.Join(cells[1:len(cells)-len(quantileNames)], "|"))
		}
		if diff := cmp.Diff(slices.Concat(test.totals, test.series), slices.Concat(totals, series)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", test.q.What, diff)
		}
	}
}

func TestRealFieldWins(t *testing.T) {
	recording := jfrtest.RecordText(t, `{"type":"a.Call","values":{"method":"GET","site":"shop","eventThread":"main","stackTrace":["a.Api.handle"]}}`)
	s := ask(t, readtest.Bytes(t, recording), Question{What: "Call", By: []string{"method", "site", "thread", "stackTrace.topFrame"}})
	if got, want := shown(s)[0], "GET|shop|main|a.Api.handle()|1|100%"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// Format 1.0 has other names for the JDK's types.
func TestAdviceForOldNames(t *testing.T) {
	path := testenv.Shared(t, "recordings/public/9u0.jfr")
	if _, err := Ask(readtest.File(t, path), &Question{What: "alloc", By: []string{"tlabSiz"}}); !strings.Contains(fmt.Sprint(err), "did you mean tlabSize?") {
		t.Errorf("got %v", err)
	}
	s := ask(t, readtest.File(t, path), Question{What: "alloc", Where: []group.Condition{{Term: "thread", Operator: "=", Value: "absent"}}})
	if !strings.Contains(s.Notes[0], "meets --where") {
		t.Errorf("got %q", s.Notes)
	}
}

func TestMistakes(t *testing.T) {
	recording := jfrtest.RecordText(t, waits+`{"type":"jdk.GCHeapSummary","values":{}} {"type":"jdk.ThreadPark","values":{"startTime":"0s"}}`)
	for want, q := range map[string]Question{
		"did you mean alloc?":                {What: "aloc"},
		"did you mean JavaMonitorEnter?":     {What: "JavaMonitorEntry"},
		"did you mean monitorClass?":         {What: "lock", By: []string{"monitorclas"}},
		"did you mean GCHeapSummary?":        {What: "JavaMonitorEnter,GCHeapSumary"},
		"jfrdump view hot-methods":           {What: "hot-methods"},
		"did you mean thread.group?":         {What: "lock", By: []string{"thread.grop"}},
		"lock has no field \"parkedClass\"":  {What: "lock", By: []string{"parkedClass"}}, // of a type without events
		"did you mean site?":                 {What: "lock", By: []string{"sight"}},
		"did you mean eventThread.javaName?": {What: "lock", By: []string{"eventThread.javaname"}},
		"did you mean heapSpace.start?":      {What: "GCHeapSummary", Sum: "heapSpace"},
		"GCHeapSummary has no site":          {What: "GCHeapSummary", By: []string{"site"}},
		"--sum class: it is not a number":    {What: "lock", Sum: "class"},
		"more than 10,000 intervals":         {What: "lock", Every: 100 * time.Microsecond},
	} {
		if _, err := Ask(readtest.Bytes(t, recording), &q); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%+v: got %v, want %q", q, err, want)
		}
	}
}
