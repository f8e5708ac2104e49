package rewrite

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/pass"
	"github.com/jfrkit/jfrkit/internal/query/value"
	"github.com/jfrkit/jfrkit/internal/testing/craft"
	"github.com/jfrkit/jfrkit/internal/testing/faulty"
	"github.com/jfrkit/jfrkit/internal/testing/testenv"
	"github.com/jfrkit/jfrkit/internal/tool/check"
	"github.com/jfrkit/jfrkit/jfrreader"
)

var view = faulty.View{StackDepth: 3}

func rewriteTo(w io.Writer, filter *Filter, recordings ...[]byte) (Totals, error) {
	rw := New(w, filter)
	for _, recording := range recordings {
		r, err := faulty.Open(recording)
		if err == nil {
			err = rw.Add(r)
		}
		if err != nil {
			return Totals{}, err
		}
	}
	return rw.Finish()
}

func rewritten(t testing.TB, filter *Filter, recordings ...[]byte) []byte {
	t.Helper()
	var out bytes.Buffer
	if _, err := rewriteTo(&out, filter, recordings...); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func load(t testing.TB, name string) []byte {
	t.Helper()
	return testenv.ReadFile(t, testenv.Recording(name+".jfr.gz"))
}

func eventsOf(t testing.TB, v faulty.View, recordings ...[]byte) (events []string) {
	t.Helper()
	for _, recording := range recordings {
		events = append(events, v.Ours(t, recording)...)
	}
	slices.Sort(events)
	return events
}

func wantSame(t testing.TB, want, got []string) {
	t.Helper()
	if difference := faulty.Difference(want, got); difference != "" {
		t.Error(difference)
	}
}

func wantClean(t testing.TB, recording []byte, consumers check.Consumers) {
	t.Helper()
	if report, err := check.Bytes(recording, consumers); err != nil || len(report.Findings) > 0 {
		t.Errorf("check: %+v, %v", report, err)
	}
}

// eachChunk reads strictly, so it fails on any damage.
func eachChunk(t testing.TB, recording []byte, f func(*wire.Chunk)) {
	t.Helper()
	r, err := jfrreader.FromBytes(recording, nil)
	if err != nil {
		t.Fatal(err)
	}
	testenv.Must(t, pass.Run(r, pass.InOrder(func(c *pass.Chunk) error {
		c.IndexPools()
		f(c.Chunk)
		return nil
	})))
}

func TestRepairsFaults(t *testing.T) {
	for _, fault := range faulty.Faults() {
		t.Run(fault.Name, func(t *testing.T) {
			t.Parallel()
			repaired := rewritten(t, nil, fault.Recording)
			if !fault.Reshaped {
				wantSame(t, view.Ours(t, fault.Recording), view.Ours(t, repaired))
			}
			if !fault.Lasting {
				wantClean(t, repaired, check.All)
			}
			if again := rewritten(t, nil, repaired); !bytes.Equal(again, repaired) {
				t.Error("a second repair changes the file")
			}
		})
	}
}

func TestReshapesWhatTheJDKCannotRead(t *testing.T) {
	want := map[string]string{
		"event name":         `my_app._2nd.int_ {"duration":"PT0.0000003S","eventThread":{"javaName":"main","javaThreadId":7},"startTime":"2023-11-14T22:13:20.000001Z"}`,
		"dotted time":        `test.Tick {"duration":"PT0.0000003S","http_time":7,"http_time_":"PT0.000000005S","startTime":"2023-11-14T22:13:20.000001Z"}`,
		"nested dotted time": `test.Tick {"call":{"http_time":"PT0.000000005S","n":7},"duration":"PT0.0000003S","startTime":"2023-11-14T22:13:20.000001Z"}`,
		"no start":           `test.Tick {"startTime":"2023-11-14T22:13:20Z","text":"hello"}`,
		"duration as text":   `test.Tick {"duration_":"long","startTime":"2023-11-14T22:13:20.000001Z"}`,
	}
	for _, fault := range faulty.Faults() {
		if fault.Reshaped {
			wantSame(t, []string{want[fault.Name]}, view.Ours(t, rewritten(t, nil, fault.Recording)))
		}
	}
}

var smallRecordings = []string{
	"types-jdk25", "cat-jdk17-jdk17", "kill9-jdk21", "cut-last-chunk-jdk17", "live-copy-slow-jdk25", "jdk11-g1-steady",
}

func TestMergeKeepsEveryEvent(t *testing.T) {
	var inputs [][]byte
	for _, name := range smallRecordings {
		inputs = append(inputs, load(t, name))
	}
	merged := rewritten(t, nil, inputs...)
	wantSame(t, eventsOf(t, view, inputs...), view.Ours(t, merged))
	wantClean(t, merged, check.All&^check.JMC) // which renames types that differ between releases

	names := make(map[uint64]string)
	eachChunk(t, merged, func(c *wire.Chunk) {
		for _, typ := range c.Meta.Types {
			if old, ok := names[typ.ID]; ok && old != typ.Name {
				t.Errorf("type ID %d means %s and %s", typ.ID, old, typ.Name)
			}
			names[typ.ID] = typ.Name
		}
	})
}

func TestSettingsNameTheSameTypes(t *testing.T) {
	setting := "101 event jdk.ActiveSetting " + faulty.Times + " id:long"
	first := faulty.Chunk{Classes: []string{setting}, Events: [][]byte{faulty.Event(101, 2000, 0, faulty.Tick)}}
	second := first.With([]string{"100 event test.Other " + faulty.Times})
	var named []string
	eachChunk(t, rewritten(t, nil, faulty.Join(first, second)), func(c *wire.Chunk) {
		for e := range c.Events() {
			id, _ := wire.Varint(c.Data, value.NewReader(c).Member(e.Value(), "id").Pos)
			named = append(named, c.Meta.Type(id).Name)
		}
	})
	wantSame(t, []string{"test.Tick", "test.Other"}, named)
}

func TestRecurringConstantKeepsItsKey(t *testing.T) {
	// As from a JVM, the class's name has another key in each chunk.
	withClass := func(symbol int, name string) faulty.Chunk {
		return faulty.Single(faulty.Times+" class:*java.lang.Class", 2000, 0, 40).
			With(nil, faulty.One(faulty.Class, 40, symbol), faulty.One(faulty.Symbol, symbol, name))
	}
	var keys []uint64
	eachChunk(t, rewritten(t, nil, faulty.Join(withClass(1, "A"), withClass(2, "A"), withClass(1, "B"), withClass(3, "A"))), func(c *wire.Chunk) {
		keys = append(keys, c.Pool(c.Meta.Type(faulty.Class)).Entries[0].Key)
	})
	if want := []uint64{40, 40, 1, 40}; !slices.Equal(keys, want) {
		t.Errorf("keys %v, want %v", keys, want)
	}
}

// oddValues is two chunks with values that are legal but rare.
func oddValues() []byte {
	const ticks = "@jdk.jfr.Timestamp=TICKS"
	c := faulty.Single(faulty.Times+" narrow:int"+ticks+" held:*test.Holder pooled:*long@jdk.jfr.Timespan=TICKS empty:java.lang.String text:java.lang.String"+
		" wrapped:jdk.types.Symbol list:[]jdk.types.Symbol",
		2000, 300, 3000, 1, 4, []byte{wire.StringUTF8, 0}, []byte{wire.StringPooled, 9}, "one", 2, "two", []byte{wire.StringPooled, 9}).
		With([]string{"30 test.Holder at:long" + ticks + " text:*java.lang.String missing:*java.lang.Thread"},
			faulty.One(30, 1, 5000, 9, 77), faulty.One(5, 4, 123456), faulty.One(faulty.String, 9, "shared"))
	later := c
	later.Delay, later.Rate = 3600e9, 2_799_998_858
	return faulty.Join(later, c)
}

func TestKeepsOddValues(t *testing.T) {
	recording := oddValues()
	repaired := rewritten(t, nil, recording)
	wantSame(t, view.Ours(t, recording), view.Ours(t, repaired))
	wantClean(t, repaired, check.JMC|check.JFRParser)
}

func TestLongChainOfConstants(t *testing.T) {
	const links = 100_000
	chain := faulty.Pool{Type: 30}
	for key := 1; key <= links; key++ {
		chain.Entries = append(chain.Entries, craft.Values(key, key+1))
	}
	c := faulty.Single(faulty.Times+" first:*test.Link", 2000, 0, 1).With([]string{"30 test.Link next:*test.Link"}, chain)
	eachChunk(t, rewritten(t, new(Filter), faulty.Join(c, c)), func(c *wire.Chunk) {
		n, r := 0, value.NewReader(c)
		for e := range c.Events() {
			for v := r.Member(e.Value(), "first"); v.Field != nil && n <= links; v = r.Member(v, "next") {
				n++
			}
		}
		if n != links {
			t.Errorf("the chain has %d links, want %d", n, links)
		}
	})
}

func TestRefusesToExpandWithoutBound(t *testing.T) {
	threads := faulty.Pool{Type: faulty.Thread}
	for key := range 1000 {
		threads.Entries = append(threads.Entries, craft.Values(key, []byte{wire.StringPooled, 9}, 7))
	}
	c := faulty.Chunk{}.With(nil, threads, faulty.One(faulty.String, 9, strings.Repeat("x", 1<<20)))
	if _, err := rewriteTo(io.Discard, nil, faulty.Join(c)); !errors.Is(err, wire.ErrLimit) {
		t.Errorf("got %v, want a limit", err)
	}
}

func TestNumberingForgets(t *testing.T) {
	var m memo
	var keys keySpace
	seen := make(map[uint64]bool)
	for i := range uint64(500_000) {
		key := 3 * i
		if !keys.grant(key) {
			key = keys.fresh()
		}
		if m.put(identity(i+1), key); seen[key] {
			t.Fatalf("key %d is given twice", key)
		}
		seen[key] = true
		if _, ok := m.get(1); !ok {
			t.Fatal("an identity in constant use is forgotten")
		}
	}
	if held := len(m.recent) + len(m.older) + len(keys.granted); held > 330_000 {
		t.Errorf("%d entries are held", held)
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, io.ErrShortWrite }

func TestReturnsWriteError(t *testing.T) {
	if _, err := rewriteTo(fullDisk{}, nil, load(t, "multichunk-jdk17")); !errors.Is(err, io.ErrShortWrite) {
		t.Errorf("got %v", err)
	}
}

func wantFromJDK(t *testing.T, version int, v faulty.View, output []byte, inputs ...[]byte) []string {
	t.Helper()
	v.TextOnly = version < 21
	got, err := v.JDK(t, version, output)
	if err != nil {
		t.Fatal(err)
	}
	wantSame(t, eventsOf(t, v, inputs...), got)
	return got
}

func TestJDKPrintsRepairedRecordings(t *testing.T) {
	paths := testenv.SharedGlob(t, "recordings/odd/*.jfr")
	for _, name := range []string{"FastSlow_2024_01_16_180855.jfr.gz", "event-with-type-zero.jfr.gz", "profiler-lock.jfr", "prof.jfr"} {
		paths = append(paths, testenv.Shared(t, "recordings/public/"+name))
	}
	hopeless := []string{"kill9-before-flush-jdk25.jfr", "kill9-jdk11-head.jfr", "cut-in-metadata-jdk17.jfr", "cut-first-chunk-jdk11.jfr"}
	for _, path := range paths {
		if name := filepath.Base(path); !slices.Contains(hopeless, name) {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				recording := testenv.ReadFile(t, path)
				wantFromJDK(t, 25, faulty.View{StackDepth: 1}, rewritten(t, nil, recording), recording)
			})
		}
	}
}

func TestJDKPrintsMergedRecordings(t *testing.T) {
	var recorded [][]byte
	for _, name := range smallRecordings {
		recorded = append(recorded, load(t, name))
	}
	crafted := [][]byte{oddValues()}
	for _, fault := range faulty.Faults() {
		if fault.Reshaped {
			fault.Recording = rewritten(t, nil, fault.Recording)
		}
		if fault.Rule != "cycle" && fault.Rule != "pooled-array" {
			crafted = append(crafted, fault.Recording)
		}
	}
	for _, version := range []int{17, 25} {
		for name, inputs := range map[string][][]byte{"recorded": recorded, "crafted": crafted} {
			t.Run(fmt.Sprint(name, version), func(t *testing.T) {
				t.Parallel()
				wantFromJDK(t, version, view, rewritten(t, nil, inputs...), inputs...)
			})
		}
	}
}

func TestJDKPrintsMergedProducers(t *testing.T) {
	inputs := [][]byte{load(t, "types-jdk25")}
	for _, name := range []string{"9u0.jfr", "profiler-lock.jfr", "jdk15.jfr", "FastSlow_2024_01_16_180855.jfr.gz", "wall.jfr.gz"} {
		inputs = append(inputs, testenv.ReadFile(t, testenv.Shared(t, "recordings/public/"+name)))
	}
	merged := rewritten(t, nil, inputs...)
	wantFromJDK(t, 17, view, merged, inputs...)

	// JDK 25 counts from the first chunk in floating point, and these lie years apart.
	toTheSecond := func(events []string) []string {
		fraction := regexp.MustCompile(`(:\d\d)\.\d+Z`)
		for i, e := range events {
			events[i] = fraction.ReplaceAllString(e, "${1}Z")
		}
		slices.Sort(events)
		return events
	}
	got, err := view.JDK(t, 25, merged)
	if err != nil {
		t.Fatal(err)
	}
	wantSame(t, toTheSecond(eventsOf(t, view, inputs...)), toTheSecond(got))
}

func TestShortASCII(t *testing.T) {
	for n := range 30 {
		for high := -1; high <= n; high++ {
			b := append([]byte{wire.StringUTF8, byte(n)}, strings.Repeat("x", 40)...)
			if high >= 0 {
				b[2+high] = 0xc0
			}
			want := 0
			if n > 0 && n <= 24 && (high < 0 || high == n) {
				want = 2 + n
			}
			if got := shortASCII(b, 0); got != want {
				t.Errorf("%d bytes, with a high one at %d: got %d, want %d", n, high, got, want)
			}
		}
	}
}

func TestJDKShowsEachRunOnItsThread(t *testing.T) {
	recording := load(t, "cat-jdk17-jdk17")
	events := wantFromJDK(t, 25, view, rewritten(t, nil, recording), recording)
	for _, thread := range []string{"first-run", "second-run"} {
		ticks := 0
		for _, e := range events {
			if strings.HasPrefix(e, "odd.Tick ") && strings.Contains(e, `"javaName":"`+thread+`"`) {
				ticks++
			}
		}
		if ticks != 60 {
			t.Errorf("%s has %d ticks, want 60", thread, ticks)
		}
	}
}

func BenchmarkScrub(b *testing.B) {
	recording := rewritten(b, nil, load(b, "jdk17-g1-mixed"))
	recording = bytes.Repeat(recording, 16)
	b.SetBytes(int64(len(recording)))
	for b.Loop() {
		if _, err := rewriteTo(io.Discard, parseFilter(b, "--exclude-events", "GCPhasePause"), recording); err != nil {
			b.Fatal(err)
		}
	}
}
