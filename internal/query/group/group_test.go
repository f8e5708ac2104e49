package group

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/jfrkit/jfrkit/internal/query/pass"
	"github.com/jfrkit/jfrkit/internal/query/table"
	"github.com/jfrkit/jfrkit/internal/testing/readtest"
	"github.com/jfrkit/jfrkit/internal/testing/testenv"
	"github.com/jfrkit/jfrkit/jfrtest"
)

var must = testenv.Must

func run(t *testing.T, tab *Table, recording []byte) (*Result, error) {
	t.Helper()
	err := pass.Run(readtest.Bytes(t, recording), Consumer(tab))
	return tab.Result(), err
}

func of(stat Stat, term string) Measure { return Measure{Stat: stat, Input: Input{Term: term}} }

// lines returns the rows as text, with ~ for null.
func lines(r *Result) (all []string) {
	for _, row := range r.Rows {
		var texts []string
		for i, c := range row {
			text := "~"
			if c.Valid {
				text = strings.Join(slices.Collect(table.TextCell(plain(r.Columns[i].Kind, c)).Elements()), "+")
			}
			texts = append(texts, text)
		}
		all = append(all, strings.Join(texts, " "))
	}
	return all
}

const reads = `
{"type":"jdk.SocketRead","values":{"startTime":"3s","duration":"30ms","host":"db","port":5432,"bytesRead":3000,"eventThread":"pool-1","stackTrace":["java.net.Socket.read","a.Db.query(int, long):7"]}}
{"type":"jdk.SocketRead","values":{"startTime":"1s","duration":"10ms","host":"db","port":5433,"bytesRead":1000,"eventThread":"pool-2","endOfStream":true}}
{"type":"jdk.SocketRead","values":{"startTime":"2s","duration":"20ms","host":"web","port":80,"bytesRead":2097152,"eventThread":"main","timeout":"Forever"}}
{"type":"jdk.SocketRead","values":{"startTime":"4s","duration":"N/A","port":1,"bytesRead":-5}}
{"type":"jdk.CPULoad","values":{"jvmUser":0.3}}
{"type":"jdk.CPULoad","values":{"jvmUser":0.75}}
{"type":"jdk.CPULoad","values":{"jvmUser":null}}
{"type":"jdk.ThreadPark","values":{"address":"0xfffffffffffffff1"}}
{"type":"jdk.ThreadPark","values":{"address":"0xfffffffffffffff0"}}
`

func TestMeasures(t *testing.T) {
	q := Query{By: []string{"host"}, Measures: []Measure{
		{Stat: Count}, of(Count, "duration"), of(Sum, "duration"), of(Mean, "bytesRead"), of(Min, "bytesRead"), of(Max, "port"),
		of(First, "port"), of(Last, "port"), of(Growth, "bytesRead"), of(Distinct, "thread"), of(Set, "thread"), of(Median, "duration"),
		{Stat: Count, Input: Input{Where: "endOfStream=true"}},
	}}
	must(t, q.Types.Events.Set("SocketRead"))
	got, err := run(t, New(q), jfrtest.RecordText(t, reads))
	must(t, err)
	want := []string{
		"db 2 2 40000000 2000 1000 5433 5433 5432 2000 2 pool-1+pool-2 20000000 1",
		"web 1 1 20000000 2.097152e+06 2097152 80 80 80 0 1 main 20000000 0",
		"~ 1 0 ~ -5 -5 1 1 1 0 0 ~ ~ 0",
	}
	if diff := cmp.Diff(want, lines(got)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestConditions(t *testing.T) {
	recording := jfrtest.RecordText(t, reads)
	count := func(text string) (int, error) {
		c, err := ParseCondition(text)
		if err != nil {
			return 0, err
		}
		q := Query{Where: []Condition{c}, Each: true, Measures: []Measure{{Stat: Count}}}
		if c.Term == "address" {
			must(t, q.Types.Events.Set("ThreadPark")) // that of a socket is text
		}
		r, err := run(t, New(q), recording)
		return len(r.Rows), err
	}
	for text, want := range map[string]int{
		"duration>20ms": 1, "duration >= 20 ms": 2, "duration=0.01s": 1, "duration>15000000": 2, "timeout>1h": 0,
		"bytesRead>=2MiB": 1, "bytesRead>2m": 0, "bytesRead<=1kB": 2, "bytesRead<0": 1, "port!=80": 3, "port==80": 1, "port<80.5": 2, "port=080": 1,
		"jvmUser>50%": 1, "jvmUser<=30%": 1, "jvmUser!=0.3": 1, "address=0xfffffffffffffff1": 1, "address>0xfffffffffffffff0": 1,
		"host=db": 2, `host="db"`: 2, "host!=db": 1, "host=d": 0, "thread=pool-?": 2, "eventThread.javaName=ma*": 1, "endOfStream=true": 1,
		"site=*query(int, long)": 1, "stackTrace=a.Db.*": 1, "method=a.Db.*": 0, "line=7": 1, "eventType=*Park": 2, "startTime>2s": 2, "nothing=1": 0,
	} {
		if got, err := count(text); got != want || err != nil {
			t.Errorf("%s: got %d events and %v, want %d", text, got, err, want)
		}
	}
	for text, want := range map[string]string{
		"duration": "want a field", "duration>fast": "want a duration", "bytesRead>1 mile": "want a size", "host>a": "this is text",
		"endOfStream=maybe": "want =true", "port=NaN": "want a number", "jvmUser>half": "want a share", "startTime>noon": "want a time",
	} {
		if _, err := count(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestSmallestGroupsAreMerged(t *testing.T) {
	var text strings.Builder
	const events = 5000
	for i := range events {
		host, size := fmt.Sprint("rare-", i), 1
		if i%10 == 0 {
			host, size = fmt.Sprint("busy-", i%30), 100
		}
		fmt.Fprintf(&text, `{"type":"jdk.SocketRead","values":{"host":%q,"bytesRead":%d,"duration":"%dms"}}`, host, size, size)
	}
	tab := New(Query{By: []string{"host"}, Measures: []Measure{{Stat: Count}, of(Sum, "bytesRead"), of(P99, "duration"), of(Last, "host")}, Size: 1})
	tab.mostGroups = 100
	r, err := run(t, tab, jfrtest.RecordText(t, text.String()))
	must(t, err)
	if len(r.Rows) > 100+pass.BatchEvents || r.Rest == nil {
		t.Fatalf("%d groups were kept, and the rest is %v", len(r.Rows), r.Rest)
	}
	if diff := cmp.Diff([]string{"busy-0 167 16700 100000000 busy-0"}, lines(r)[:1]); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	count := r.Rest[1].Bits
	for _, row := range r.Rows {
		count += row[1].Bits
	}
	if count != events || r.Rest[2].Bits != r.Rest[1].Bits || r.Rest[3].Bits != 1e6 || r.Rest[4].Valid {
		t.Errorf("%d events in all, and the rest is %v", count, r.Rest)
	}
}

func TestLongTextIsBounded(t *testing.T) {
	var text strings.Builder
	for i := range 2 * mostHeldBytes / longestText {
		fmt.Fprintf(&text, `{"type":"jdk.SocketRead","values":{"port":%d,"host":"%s"}}`, i, strings.Repeat("x", longestText+1))
	}
	r, err := run(t, New(Query{By: []string{"port", "host"}, Measures: []Measure{{Stat: Count}}}), jfrtest.RecordText(t, text.String()))
	must(t, err)
	if held := len(r.Rows) * len(r.Rows[0][1].Text); r.Rest == nil || held > mostHeldBytes+pass.BatchEvents*2*longestText {
		t.Errorf("%d bytes of text are held, and the rest is %v", held, r.Rest)
	}
}

func TestFieldThatChangesItsKind(t *testing.T) {
	record := func(value string) []byte { return jfrtest.RecordText(t, `{"type":"a.Job","values":{"id":`+value+`}}`) }
	for _, test := range []struct {
		first, second string
		want          []string
		notes         int
	}{
		{`"x"`, "7", []string{"x 1", "7 1"}, 0},
		{"0.5", "7", []string{"0.5 1", "7 1"}, 0},
		{"7", `"x"`, []string{"7 1", "~ 1"}, 1},
	} {
		r, err := run(t, New(Query{By: []string{"id"}, Measures: []Measure{{Stat: Count}}}), slices.Concat(record(test.first), record(test.second)))
		must(t, err)
		if diff := cmp.Diff(test.want, lines(r)); diff != "" || len(r.Notes) != test.notes {
			t.Errorf("%s and then %s: notes %q (-want +got):\n%s", test.first, test.second, r.Notes, diff)
		}
	}
}
