package jfrwriter_test

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/testing/craft"
	"github.com/jfrkit/jfrkit/internal/testing/faulty"
	"github.com/jfrkit/jfrkit/internal/testing/readtest"
	"github.com/jfrkit/jfrkit/internal/testing/testenv"
	"github.com/jfrkit/jfrkit/jfrreader"
	"github.com/jfrkit/jfrkit/jfrtest"
	"github.com/jfrkit/jfrkit/jfrwriter"
	"github.com/jfrkit/jfrkit/schema"
)

func recorded(t testing.TB, name string) []byte {
	return testenv.Unpacked(t, testenv.Recording(name+".jfr.gz"))
}

// copyOf copies the events of the named types, or all, with the same changes to each.
func copyOf(t testing.TB, original []byte, edits *jfrwriter.Edits, changes fields, types ...string) []byte {
	t.Helper()
	return record(t, nil, func(w *jfrwriter.Writer) {
		c := w.NewCopier(edits)
		for e, err := range readtest.Bytes(t, original).Events(types...) {
			must(t, err)
			must(t, c.Copy(e, changes))
		}
	})
}

func wantSameLines(t *testing.T, want, got string) {
	t.Helper()
	if diff := faulty.Difference(slices.Sorted(strings.Lines(want)), slices.Sorted(strings.Lines(got))); diff != "" {
		t.Errorf("%.3000s", diff)
	}
}

func TestCopyKeepsEventsTypesAndChunks(t *testing.T) {
	crafted := craft.Everything() // with a cycle, a pooled string and a key without a constant
	crafted.Header.TicksPerSecond = 2_799_998_858
	crafted.EditMetadata = func(root *wire.Element) {
		root.Child("region").Attrs = []wire.Attr{{Key: "gmtOffset", Value: "3600000"}, {Key: "dst", Value: "3600000"}}
	}
	for name, original := range map[string][]byte{
		"crafted": crafted.Bytes(), "all kinds of value": recorded(t, "types-jdk25"),
		"joined": slices.Concat(recorded(t, "jdk11-g1-steady"), crafted.Bytes(), recorded(t, "cat-jdk17-jdk17")),
	} {
		t.Run(name, func(t *testing.T) {
			got := copyOf(t, original, nil, nil)
			wantSameLines(t, jsonLines(t, original), jsonLines(t, got))
			before, after := headers(t, original), headers(t, got)
			if len(before) != len(after) {
				t.Fatalf("got %d chunks, want %d", len(after), len(before))
			}
			typesAfter := typesIn(t, got)
			for i, types := range typesIn(t, original) {
				if b, a := before[i], after[i]; a.StartNanos != b.StartNanos || a.DurationNanos != b.DurationNanos {
					t.Errorf("chunk %d: got %+v, want the times of %+v", i, a, b)
				}
				copied := outlines(typesAfter[i])
				for name, want := range outlines(types) {
					if diff := cmp.Diff(want, copied[name]); diff != "" {
						t.Errorf("chunk %d: %s (-want +got):\n%s", i, name, diff)
					}
				}
			}
		})
	}
}

func TestCopyKeepsTheMeaningOfSettings(t *testing.T) {
	original := recorded(t, "jdk25-g1-steady")
	mixed := record(t, nil, func(w *jfrwriter.Writer) {
		ticks, c := register[tick](t, w), w.NewCopier(nil) // the struct has the first ID, which the JVM gave to another type
		for e, err := range readtest.Bytes(t, original).Events("ActiveSetting") {
			must(t, err)
			must(t, c.Copy(e, nil))
			must(t, ticks.Commit(nil, &tick{StartTime: e.Start()}))
		}
	})
	wantPortable(t, mixed)
	want, got := testenv.JFR(t, 25, "view", "active-settings", save(t, original)), testenv.JFR(t, 25, "view", "active-settings", save(t, mixed))
	if diff := cmp.Diff(string(want), string(got)); diff != "" || !bytes.Contains(got, []byte("GC Phase Parallel")) {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestCopiedRecordingsCanBeJoined(t *testing.T) {
	var want, joined []byte
	for _, name := range []string{"jdk11-g1-steady", "jdk25-zgc-steady", "jdk11-g1-steady"} {
		part := copyOf(t, recorded(t, name), nil, nil, "ThreadStart", "GCPhasePause")
		want, joined = append(want, testenv.JFR(t, 25, "print", save(t, part))...), append(joined, part...)
	}
	wantSameLines(t, string(want), string(testenv.JFR(t, 25, "print", save(t, joined))))
}

func TestEdits(t *testing.T) {
	original := craft.Everything().Bytes()
	edits := &jfrwriter.Edits{
		Text: strings.ToUpper,
		Type: func(typ *schema.Type) {
			typ.Fields = slices.DeleteFunc(typ.Fields, func(f schema.Field) bool {
				return slices.Contains([]string{"small", "numbers", "x", "descriptor"}, f.Name)
			})
			if typ.Name == "test.Everything" {
				typ.Name = "test.Edited"
				typ.Field("name").Pooled = true
				typ.Field("size").Type = typ.Field("count").Type
				slices.Reverse(typ.Fields[4:7])
				typ.Fields = append(typ.Fields, schema.Field{Name: "added", Type: typ.Field("count").Type})
			}
		},
	}
	const want = `{"type":"test.Edited","values":{"startTime":"2026-01-31T12:00Z","duration":"PT0.0000005S",` +
		`"eventThread":{"osName":null,"javaName":%q,"javaThreadId":1},` +
		`"stackTrace":{"truncated":false,"frames":[{"method":{"type":{"name":"LIBC.SO"},"name":"READ"},"lineNumber":10},{"method":null,"lineNumber":0}]},` +
		`"count":0,"letter":"\u00e9","flag":true,"size":2147483648,"share":0.25,"name":"NAME","note":"H\u00c9",` +
		`"points":[{"y":2},{"y":4}],"node":%s,"added":%d}}`
	for want, changes := range map[string]fields{
		fmt.Sprintf(want, "MAIN", `{"id":1,"next":{"id":2,"next":null}}`, 0): nil,
		fmt.Sprintf(want, "other", "null", 9):                                {"eventThread": fields{"javaName": "other"}, "node": nil, "added": 9},
	} {
		if got, _, _ := strings.Cut(jsonLines(t, copyOf(t, original, edits, changes, "Everything")), "\n"); got != want {
			t.Errorf("\n got %s\nwant %s", got, want)
		}
	}
	if typeIn(t, original, "test.Everything").Field("small") == nil {
		t.Error("the edit reached the original's types")
	}
}

func TestCopyRefuses(t *testing.T) {
	edit := func(name string, edit func(*schema.Type)) *jfrwriter.Edits {
		return &jfrwriter.Edits{Type: func(t *schema.Type) {
			if t.Name == name {
				edit(t)
			}
		}}
	}
	for want, test := range map[string]struct {
		edits   *jfrwriter.Edits
		changes fields
	}{
		`test.Everything has no field "cuont"`:             {changes: fields{"cuont": 1}},
		`field node: test.Node has no field "x"`:           {changes: fields{"node": fields{"x": 1}}},
		"needs startTime as the first field":               {edits: edit("test.Everything", func(t *schema.Type) { t.Fields = t.Fields[1:] })},
		"test.Point, which is no primitive":                {edits: edit("test.Point", func(t *schema.Type) { t.Fields = nil })},
		"string, which is no primitive":                    {edits: edit("test.Text", func(t *schema.Type) { t.Fields[2].Type = &schema.Type{Name: "string"} })},
		"Java identifiers":                                 {edits: edit("test.Text", func(t *schema.Type) { t.Name = "a b" })},
		"field node.id: the type long does not fit the ty": {edits: edit("test.Node", func(t *schema.Type) { t.Fields[0].Type = &schema.Type{Name: "boolean"} })},
	} {
		recording := record(t, nil, func(w *jfrwriter.Writer) {
			c := w.NewCopier(test.edits)
			for e, err := range readtest.Bytes(t, craft.Everything().Bytes()).Events("Everything") {
				must(t, err)
				wantError(t, c.Copy(e, test.changes), want)
			}
		})
		if got := jsonLines(t, recording); got != "" {
			t.Errorf("after the refusal %q the recording holds %s", want, got)
		}
	}

	w := newWriter(t, io.Discard, nil)
	c := w.NewCopier(nil)
	wantError(t, c.Copy(jfrreader.Event{}, nil), "not from a reader")
	must(t, w.Close())
	for e, err := range readtest.Bytes(t, craft.Everything().Bytes()).Events() {
		must(t, err)
		wantError(t, c.Copy(e, nil), fs.ErrClosed.Error())
	}
}

func TestPanicInAnEditLeavesTheWriterWhole(t *testing.T) {
	original, panics := craft.Everything().Bytes(), true
	got := record(t, nil, func(w *jfrwriter.Writer) {
		c := w.NewCopier(&jfrwriter.Edits{Text: func(s string) string {
			if s == "read" && panics {
				panic("in the midst of a stack")
			}
			return s
		}})
		for e, err := range readtest.Bytes(t, original).Events() {
			must(t, err)
			func() {
				defer func() { panics = panics && recover() == nil }()
				if panics {
					t.Error("no panic, but", c.Copy(e, nil))
				}
			}()
			must(t, c.Copy(e, nil))
		}
	})
	wantSameLines(t, jsonLines(t, original), jsonLines(t, got))
}

func TestCopyOnAllProcessors(t *testing.T) {
	original := slices.Concat(recorded(t, "multichunk-jdk17"), recorded(t, "jdk25-zgc-steady"))
	got := record(t, nil, func(w *jfrwriter.Writer) {
		c := w.NewCopier(nil)
		for _, err := range jfrreader.MapChunks(readtest.Bytes(t, original), 4, func(chunk *jfrreader.Chunk) (bool, error) {
			for e, err := range chunk.Events() {
				if err == nil {
					err = c.Copy(e, nil)
				}
				if err != nil {
					return false, err
				}
			}
			return true, nil
		}) {
			must(t, err)
		}
	})
	if diff := jfrtest.Diff(t, original, got); diff != "" {
		t.Error(diff)
	}
}

func TestReadersValuesAsFields(t *testing.T) {
	original := recorded(t, "jdk11-g1-steady")
	var want []schema.EventExecutionSample
	got := record(t, nil, func(w *jfrwriter.Writer) {
		samples := declare(t, w, builtIn(t, 25, "jdk.ExecutionSample"))
		for e, err := range readtest.Bytes(t, original).Events("ThreadStart", "ObjectAllocationInNewTLAB") {
			must(t, err)
			sample := schema.EventExecutionSample{StartTime: e.Start()}
			must(t, e.Field("eventThread").Decode(&sample.SampledThread))
			must(t, e.Field("stackTrace").Decode(&sample.StackTrace))
			want = append(want, sample)
			must(t, samples.Commit(nil, fields{
				"startTime": e.Field("startTime"), "sampledThread": e.Field("eventThread"), "stackTrace": e.Field("stackTrace"), "state": e.Field("absent"),
			}))
			wantError(t, samples.Commit(nil, fields{"stackTrace": e.Field("eventThread")}), "java.lang.Thread does not fit the type jdk.types.StackTrace")
			wantError(t, samples.Commit(nil, fields{"startTime": e.Field("absent")}), "a missing value")
			wantError(t, samples.Commit(nil, fields{"state": e.Field("startTime")}), "a timestamp does not fit the type java.lang.String")
		}
	})
	if diff := cmp.Diff(want, jfrtest.Events[schema.EventExecutionSample](t, got)); diff != "" || len(want) == 0 {
		t.Errorf("%d events (-want +got):\n%s", len(want), diff)
	}
}

func TestChunkFollowsItsEvents(t *testing.T) {
	for shift, want := range map[time.Duration][2]time.Duration{
		time.Second: {0, 10 * time.Second}, time.Hour: {time.Hour, 500}, -time.Hour: {-time.Hour, 500},
	} {
		h := headers(t, copyOf(t, craft.Everything().Bytes(), nil, fields{"startTime": craft.Start.Add(shift)}))[0]
		if got := [2]time.Duration{time.Unix(0, h.StartNanos).Sub(craft.Start), time.Duration(h.DurationNanos)}; got != want {
			t.Errorf("after a shift of %v the chunk has the start and duration %v, want %v", shift, got, want)
		}
	}
}

// FuzzCopy checks that whatever can be read is refused, or copied so that it can be read again.
func FuzzCopy(f *testing.F) {
	f.Add(craft.Everything().Bytes())
	for _, fault := range faulty.Faults() {
		f.Add(fault.Recording)
	}
	f.Fuzz(func(t *testing.T, original []byte) {
		r, err := jfrreader.FromBytes(original, nil)
		if err != nil {
			return
		}
		defer r.Close()
		events := 0
		got := record(t, &jfrwriter.Options{Start: epoch}, func(w *jfrwriter.Writer) {
			c := w.NewCopier(nil)
			for e, err := range r.Events() {
				if err == nil && c.Copy(e, nil) == nil {
					events++
				}
			}
		})
		for _, err := range readtest.Bytes(t, got).Events() {
			must(t, err)
			events--
		}
		if events != 0 {
			t.Errorf("the copy lacks %d events", events)
		}
	})
}

// The JDK fails on such a field for about half of all IDs that the wrapper could have.
func TestJDKReadsCopyOfWrappersThatAreNotPooled(t *testing.T) {
	c := craft.New(2)
	declared, values := []string{"startTime"}, []any{craft.StartTicks}
	for i := range 20 {
		c.Simple(fmt.Sprint("test.Wrapper", i), "value java.lang.String")
		declared, values = append(declared, fmt.Sprintf("f%d test.Wrapper%[1]d", i)), append(values, fmt.Sprint("text", i))
	}
	c.EventType("test.Wrapped", declared...)
	c.Event("test.Wrapped", values...)
	c.Checkpoint()
	if got := testenv.JFR(t, 25, "print", save(t, copyOf(t, c.Bytes(), nil, nil))); bytes.Count(got, []byte(`= "text`)) != 20 {
		t.Errorf("the JDK shows %s", got)
	}
}
