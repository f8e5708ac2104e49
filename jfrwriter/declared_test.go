package jfrwriter_test

import (
	"bytes"
	"io"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/output/render"
	"github.com/jfrkit/jfrkit/internal/testing/readtest"
	"github.com/jfrkit/jfrkit/internal/testing/testenv"
	checker "github.com/jfrkit/jfrkit/internal/tool/check"
	"github.com/jfrkit/jfrkit/jfrtest"
	"github.com/jfrkit/jfrkit/jfrwriter"
	"github.com/jfrkit/jfrkit/schema"
	"github.com/jfrkit/jfrkit/schema/jdk"
)

type fields = jfrwriter.Fields

func declare(t testing.TB, w *jfrwriter.Writer, typ *schema.Type) *jfrwriter.DeclaredType {
	t.Helper()
	declared, err := w.Declare(typ, nil)
	must(t, err)
	return declared
}

func builtIn(t testing.TB, release int, name string) *schema.Type {
	t.Helper()
	typ, err := jdk.Type(release, name)
	must(t, err)
	return typ
}

// typesIn returns the types that each chunk declares.
func typesIn(t testing.TB, recording []byte) (chunks [][]*schema.Type) {
	t.Helper()
	for c, err := range readtest.Bytes(t, recording).Chunks() {
		must(t, err)
		chunks = append(chunks, c.Types())
	}
	return chunks
}

func typeIn(t testing.TB, recording []byte, name string) *schema.Type {
	t.Helper()
	types := typesIn(t, recording)[0]
	return types[slices.IndexFunc(types, func(t *schema.Type) bool { return t.Name == name })]
}

// jsonLines returns the events as "jfrdump print --jsonl" does.
func jsonLines(t testing.TB, recording []byte) string {
	t.Helper()
	var out strings.Builder
	_, err := render.Events(&out, readtest.Bytes(t, recording), &render.Options{Format: render.JSONLines, StackDepth: math.MaxInt})
	must(t, err)
	return out.String()
}

// wantPortable fails if some reader would not read the recording, or if a chunk gives a name two meanings.
func wantPortable(t *testing.T, recording []byte) {
	t.Helper()
	report, err := checker.Bytes(recording, checker.All)
	must(t, err)
	for _, finding := range report.Findings {
		t.Errorf("check finds %+v", finding)
	}
	for i, types := range typesIn(t, recording) {
		seen := make(map[string]bool)
		for _, typ := range types {
			if seen[typ.Name] {
				t.Errorf("chunk %d declares %s twice", i, typ.Name)
			}
			seen[typ.Name] = true
		}
	}
}

func TestFieldsGiveWhatTheStructDoes(t *testing.T) {
	options := &jfrwriter.Options{Start: epoch, AllowNonPortable: true}
	ev := fullEvent()
	want := record(t, options, func(w *jfrwriter.Writer) {
		must(t, register[everything](t, w).Commit(nil, ev))
		must(t, register[arrays](t, w).Commit(nil, fullArrays()))
	})
	got := record(t, options, func(w *jfrwriter.Writer) {
		must(t, declare(t, w, typeIn(t, want, "test.Everything")).Commit(w.NewThread(mainThread), fields{
			"startTime": ev.StartTime, "duration": ev.Duration, "stackTrace": ev.StackTrace, "bool": true,
			"int8": -128, "int16": ev.Int16, "int32": ev.Int32, "int64": ev.Int64, "int": -5,
			"uint8": -1, "uint16": 65535, "uint32": ev.Uint32, "uint64": ev.Uint64, "uint": 6, "float32": 1.5, "float64": -2.25,
			"char": "é", "text": ev.Text, "colour": "green", "when": ev.When, "whenMs": ev.WhenMs,
			"span": ev.Span, "spanNs": 4, "spanUs": ev.SpanUs, "latency": 6, "spanS": ev.SpanS, "timeout": 250 * time.Millisecond,
			"size": 3 << 20, "bits": 12, "rate": 2048, "share": 0.25, "clock": 50, "location": 0xcafe,
			"inline": fields{"x": 1, "y": 2}, "anonymous": map[string]any{"a": "a", "b": ""},
			"node": fields{"name": "leaf", "leaf": true, "colour": "", "parent": fields{
				"name": "root", "id": math.MaxInt64, "count": -1, "age": time.Second, "colour": "red", "parent": nil,
			}},
			"class": *ev.Class, "other": ev.Other,
		}))
		must(t, declare(t, w, typeIn(t, want, "test.Arrays")).Commit(nil, fields{
			"startTime": epoch, "bools": []bool{true, false}, "chars": []rune{'x'}, "ints": []any{-1, 300}, "doubles": [...]float64{0.5},
			"texts": []string{"", "t"}, "pair": []any{"l", []uint16{'r'}}, "colours": []string{"red", "green"},
			"points": []fields{{"x": 3, "y": 4}, nil}, "tree": fields{"name": "top", "kids": []fields{{"name": "kid"}}}, "pooled": fields{"x": 5},
		}))
	})
	if diff := cmp.Diff(jsonLines(t, want), jsonLines(t, got)); diff != "" {
		t.Errorf("(-struct +fields):\n%s", diff)
	}
	if diff := cmp.Diff(outlines(typesIn(t, want)[0]), outlines(typesIn(t, got)[0])); diff != "" {
		t.Errorf("types (-struct +fields):\n%s", diff)
	}
}

// outlines returns the types by name, with only the names of those that they refer to.
func outlines(types []*schema.Type) map[string]schema.Type {
	byName := make(map[string]schema.Type)
	for _, t := range types {
		o := *t
		o.Fields, o.Settings = slices.Clone(t.Fields), slices.Clone(t.Settings)
		for i := range o.Fields {
			o.Fields[i].Type = &schema.Type{Name: o.Fields[i].Type.Name}
		}
		for i := range o.Settings {
			o.Settings[i].Type = &schema.Type{Name: o.Settings[i].Type.Name}
		}
		byName[t.Name] = o
	}
	return byName
}

func TestCommitRefusesWhatDoesNotFit(t *testing.T) {
	cycle := fields{}
	cycle["parent"] = cycle
	typ := typeIn(t, record(t, nil, func(w *jfrwriter.Writer) { register[everything](t, w) }), "test.Everything")
	sound := func(w *jfrwriter.Writer) *jfrwriter.DeclaredType {
		events := declare(t, w, typ)
		must(t, events.Commit(w.NewThread(mainThread), fields{"startTime": epoch, "text": "sound"}))
		return events
	}
	want := jsonLines(t, record(t, nil, func(w *jfrwriter.Writer) { sound(w) }))
	for text, values := range map[string]fields{
		`test.Everything has no field "txt"`:                    {"txt": "a"},
		`field node.parent: test.Node has no field "x"`:         {"node": fields{"parent": fields{"x": 1}}},
		"field int8: 128 does not fit the type byte":            {"int8": 128},
		"field uint8: 256 does not fit the type unsigned byte":  {"uint8": 256},
		"18446744073709551615 does not fit the type long":       {"int64": uint64(math.MaxUint64)},
		"a float64 does not fit the type int":                   {"int32": 1.0},
		"1e+300 does not fit the type float":                    {"float32": 1e300},
		"a time.Duration does not fit the type long":            {"int64": time.Second},
		"a time.Time does not fit a timespan":                   {"span": epoch},
		"a string does not fit the type char":                   {"char": "😀"},
		"a string does not fit the type java.lang.Class":        {"class": "A"},
		"a schema.Class does not fit the type java.lang.Thread": {"other": &schema.Class{}},
		"outside the years":                                     {"when": epoch.AddDate(900, 0, 0)},
		"refer to themselves":                                   {"node": cycle},
	} {
		got := record(t, nil, func(w *jfrwriter.Writer) {
			wantError(t, declare(t, w, typ).Commit(nil, values), text)
			sound(w)
		})
		if got := jsonLines(t, got); got != want {
			t.Errorf("after the refusal %q the recording holds %s", text, got)
		}
	}
}

func TestDeclareByHand(t *testing.T) {
	long := &schema.Type{Name: "long"}
	event := func(name string, fields ...schema.Field) *schema.Type {
		return &schema.Type{Name: name, Super: "jdk.jfr.Event", Fields: fields}
	}
	note := func(name, value string) schema.Annotations {
		return schema.Annotations{{Name: name, Values: map[string][]string{"value": {value}}}}
	}
	recording := record(t, &jfrwriter.Options{Start: epoch, Zone: time.FixedZone("", -5*60*60)}, func(w *jfrwriter.Writer) {
		for text, typ := range map[string]*schema.Type{
			"the type is nil":       nil,
			"not an event type":     long,
			"Java identifiers":      event("my-event"),
			"x of a.B has no type":  event("a.B", schema.Field{Name: "x"}),
			"two fields named":      event("a.B", schema.Field{Name: "x", Type: long}, schema.Field{Name: "x", Type: long}),
			"is no primitive":       event("a.B", schema.Field{Name: "x", Type: &schema.Type{Name: "int64"}}),
			"as longs in ticks, so": event("a.B", schema.Field{Name: "duration", Type: long, Annotations: note("jdk.jfr.Timespan", "SECONDS")}),
		} {
			_, err := w.Declare(typ, nil)
			wantError(t, err, text)
		}
		sizes := declare(t, w, event("test.Size", schema.Field{Name: "size", Type: long, Annotations: note("jdk.jfr.DataAmount", "BYTES")}))
		must(t, sizes.Commit(w.NewThread(mainThread), fields{"size": 2048, "duration": time.Second}))
	})
	wantPortable(t, recording)
	out := string(testenv.JFR(t, 25, "print", save(t, recording)))
	for _, want := range []string{"startTime = 06:59:59.000", "duration = 1.00 s", "size = 2.0 kB", `eventThread = "main"`} {
		if !strings.Contains(out, want) {
			t.Errorf("the JDK does not show %s:\n%s", want, out)
		}
	}
}

// TestStructsGiveWay mixes a struct with a type of JDK 17, whose threads lack a field, in each order.
func TestStructsGiveWay(t *testing.T) {
	sample := schema.EventExecutionSample{StartTime: epoch, SampledThread: &mainThread, StackTrace: stack(1, 3), State: "STATE_RUNNABLE"}
	loaded := fields{"startTime": epoch, "stackTrace": stack(2, 2), "loadedClass": fields{
		"name": "com/acme/Plugin", "modifiers": 17, "classLoader": fields{"name": "plugins", "type": schema.Class{Name: "com/acme/Loader"}},
	}}
	for order, chunks := range map[string]int{"DdRr": 1, "RDrd": 1, "RrDdr": 2} {
		var samples []schema.EventExecutionSample
		recording := record(t, &jfrwriter.Options{Start: epoch}, func(w *jfrwriter.Writer) {
			var tagged *jfrwriter.EventType[schema.EventExecutionSample]
			var declared *jfrwriter.DeclaredType
			th := w.NewThread(mainThread)
			for _, step := range order {
				switch step {
				case 'R':
					tagged = register[schema.EventExecutionSample](t, w)
				case 'r':
					must(t, tagged.Commit(th, &sample))
					samples = append(samples, sample)
				case 'D':
					declared = declare(t, w, builtIn(t, 17, "jdk.ClassLoad"))
				case 'd':
					must(t, declared.Commit(th, loaded))
				}
			}
		})
		wantPortable(t, recording)
		if diff := cmp.Diff(samples, jfrtest.Events[schema.EventExecutionSample](t, recording)); diff != "" || len(headers(t, recording)) != chunks {
			t.Errorf("%s: %d chunks; (-want +got):\n%s", order, len(headers(t, recording)), diff)
		}
		out := string(testenv.JFR(t, 17, "print", save(t, recording)))
		if !strings.Contains(out, "loadedClass = com.acme.Plugin (classLoader = plugins)") || strings.Count(out, `Thread = "main"`) != 1+len(samples) {
			t.Errorf("%s: the JDK shows\n%s", order, out)
		}
	}
}

func TestStructWithItsOwnClass(t *testing.T) {
	type loader struct {
		_    struct{} `jfr:"jdk.types.ClassLoader"`
		Name string
	}
	type class struct {
		_           struct{} `jfr:"java.lang.Class"`
		Name        string   `jfr:",pool=jdk.types.Symbol"`
		ClassLoader *loader
	}
	type loaded struct {
		_          struct{} `jfr:"test.Loaded"`
		StackTrace *schema.StackTrace
		Class      *class
	}
	want := loaded{StackTrace: stack(1, 2), Class: &class{Name: "a/B", ClassLoader: &loader{Name: "plugins"}}}
	recording := record(t, nil, func(w *jfrwriter.Writer) {
		register[schema.EventExecutionSample](t, w)
		must(t, register[loaded](t, w).Commit(nil, &want))
	})
	wantPortable(t, recording)
	if diff := cmp.Diff([]loaded{want}, jfrtest.Events[loaded](t, recording), cmp.AllowUnexported(loaded{}, class{}, loader{})); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// TestTypesChangeWhileOthersCommit has each Declare end a chunk under the feet of other goroutines.
func TestTypesChangeWhileOthersCommit(t *testing.T) {
	const goroutines, each, changes = 3, 5000, 40
	var out bytes.Buffer
	w := newWriter(t, &out, nil)
	ticks := register[tick](t, w)
	var running sync.WaitGroup
	for g := range goroutines {
		running.Go(func() {
			th := w.NewThread(worker(g))
			for range each {
				if err := ticks.Commit(th, &tick{N: g}); err != nil {
					t.Error(err)
				}
			}
		})
	}
	for i := range changes {
		must(t, declare(t, w, builtIn(t, []int{17, 25}[i%2], "jdk.ThreadEnd")).Commit(nil, fields{"thread": mainThread}))
	}
	running.Wait()
	must(t, w.Close())

	got := jfrtest.Events[tick](t, out.Bytes())
	for _, ev := range got {
		if want := worker(ev.N); ev.EventThread == nil || *ev.EventThread != want {
			t.Fatalf("got the thread %+v, want %+v", ev.EventThread, want)
		}
	}
	if ends := strings.Count(jsonLines(t, out.Bytes()), `"thread":{"osName":"main"`); len(got) != goroutines*each || ends != changes {
		t.Errorf("got %d and %d events", len(got), ends)
	}
}

func TestTwoShapesInTurnDoNotEndAChunkEach(t *testing.T) {
	recording := record(t, &jfrwriter.Options{Start: epoch}, func(w *jfrwriter.Writer) {
		older, newer := declare(t, w, builtIn(t, 17, "jdk.ThreadEnd")), declare(t, w, builtIn(t, 25, "jdk.ThreadStart"))
		for range 100 {
			must(t, older.Commit(nil, fields{"thread": mainThread}))
			must(t, newer.Commit(nil, fields{"thread": schema.Thread{JavaName: "light", Virtual: true}}))
		}
	})
	out := string(testenv.JFR(t, 25, "print", "--json", save(t, recording)))
	if n := len(headers(t, recording)); n != 1 || strings.Count(out, `"virtual": true`) != 100 || strings.Count(out, `"javaName": "main"`) != 100 {
		t.Errorf("%d chunks, of which the JDK shows\n%.2000s", n, out)
	}
}

func TestIDsAreThoseInTheFile(t *testing.T) {
	want := make(map[string]int64)
	recording := record(t, nil, func(w *jfrwriter.Writer) {
		ticks := register[tick](t, w)
		loads, err := w.Declare(builtIn(t, 25, "jdk.CPULoad"), &jfrwriter.DeclareOptions{ID: ticks.ID()})
		must(t, err)
		want["test.Tick"], want["jdk.CPULoad"] = ticks.ID(), loads.ID()
	})
	meta := wire.ParseMetadata(recording[wire.ParseHeader(recording).MetadataOffset:])
	for name, id := range want {
		if got := meta.Event(uint64(id)); got == nil || got.Name != name || want["jdk.CPULoad"] != 2 {
			t.Errorf("of the IDs %v, %d belongs to %+v", want, id, got)
		}
	}
}

func BenchmarkCommitFields(b *testing.B) {
	w := newWriter(b, io.Discard, nil)
	phases, th := declare(b, w, builtIn(b, 25, "jdk.GCPhaseParallel")), w.NewThread(mainThread)
	values := fields{"startTime": epoch, "duration": time.Millisecond, "gcId": 7, "gcWorkerId": 1, "name": "ObjCopy"}
	for b.Loop() {
		must(b, phases.Commit(th, values))
	}
}
