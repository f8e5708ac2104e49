package jfrreader_test

import (
	"bytes"
	"errors"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/jfrkit/jfrkit/internal/testing/craft"
	"github.com/jfrkit/jfrkit/jfrreader"
	"github.com/jfrkit/jfrkit/schema"
)

// The values are those that OddTypes.java commits.
func TestDecodeEveryTypeFromJVM(t *testing.T) {
	type all struct {
		_              struct{} `jfr:"odd.AllTypes"`
		B              int8
		C              string
		S              int16
		I              int32
		L              int64
		Str            *string
		Type           *schema.Class
		UB, US, UI, UL uint64
		Micros         time.Duration
		Coarse         time.Duration `jfr:"seconds"`
		Epoch          time.Time
		Absent         int
	}
	row := func(s string) *string { return &s }
	got := decodeAll[all](t, fixture(t, "types-jdk25"))
	checkEqual(t, got[:4], []all{
		{C: "\x00", Epoch: time.UnixMilli(0)},
		{
			B: 1, C: "A", S: 1, I: 1, L: 1, Str: row("row 1"), Type: &schema.Class{Name: "java/lang/String"}, UB: 1, US: 1, UI: 1, UL: 1,
			Micros: time.Microsecond, Coarse: time.Second, Epoch: time.UnixMilli(1),
		},
		{
			B: -1, C: "\uffff", S: -1, I: -1, L: -1, Str: row("row 2"), Type: &schema.Class{Name: "[I"},
			UB: math.MaxUint8, US: math.MaxUint16, UI: math.MaxUint32, UL: math.MaxUint64,
			Micros: -time.Microsecond, Coarse: -time.Second, Epoch: time.UnixMilli(-1),
		},
		{
			B: math.MinInt8, C: "\uFFFD", S: math.MinInt16, I: math.MinInt32, L: math.MinInt64, Str: row("row 3"), Type: got[3].Type,
			UB: 1 << 7, US: 1 << 15, UI: 1 << 31, UL: 1 << 63, Micros: math.MinInt64, Coarse: math.MinInt32 * time.Second,
		},
	})
}

func TestDecodeThreadAndStack(t *testing.T) {
	type event struct {
		EventThread *schema.Thread
		StackTrace  *schema.StackTrace
		Top         jfrreader.Value `jfr:"str"`
	}
	events := decodeAll[event](t, fixture(t, "types-jdk25"), "odd.AllTypes")
	last := events[len(events)-1]
	if got, want := last.EventThread.Name(), "name 日 😀 \x00 \uFFFD end"; got != want || last.EventThread.Group != "main" {
		t.Errorf("the thread is %+v, want the name %q in the group main", last.EventThread, want)
	}
	checkEqual(t, last.StackTrace.Frames[0], schema.Frame{
		Class: "OddTypes", Method: "𝒜日", Descriptor: "()V", Type: "Interpreted", Line: 56, BytecodeIndex: 15,
	})
	if events[0].EventThread != events[1].EventThread {
		t.Error("two events of one thread do not share its constant")
	}
}

func TestDecodeTopFrames(t *testing.T) {
	recording := fixture(t, "multichunk-jdk17")
	type top struct {
		StackTrace struct{ Frames [2]schema.Frame }
		State      string
	}
	var want []top
	for _, e := range decodeAll[schema.EventExecutionSample](t, recording) {
		w := top{State: e.State}
		copy(w.StackTrace.Frames[:], e.StackTrace.Frames)
		want = append(want, w)
	}
	if len(want) != 41 {
		t.Fatalf("found %d samples, want 41", len(want))
	}
	checkEqual(t, decodeAll[top](t, recording, "jdk.ExecutionSample"), want)
}

func decodeError[T any](t *testing.T) error {
	t.Helper()
	_, err := gather(jfrreader.All[T](strictReader(t, fixture(t, "types-jdk25")), "odd.AllTypes"))
	return err
}

func TestDecodeRefusesWhatDoesNotFit(t *testing.T) {
	checkErrorHas(t, decodeError[struct{ Str int }](t), "field str: java.lang.String does not fit int")
	checkErrorHas(t, decodeError[struct{ D float32 }](t), "field d: double does not fit float32")
	checkErrorHas(t, decodeError[struct{ L time.Duration }](t), "field l: long does not fit time.Duration")
	checkErrorHas(t, decodeError[struct{ Ticks int64 }](t), "field ticks: a timespan does not fit int64; use time.Duration")
	checkErrorHas(t, decodeError[struct{ Thread string }](t), "java.lang.Thread does not fit string")
	checkErrorHas(t, decodeError[struct{ I uint64 }](t), "field i: -1 does not fit uint64")
	checkErrorHas(t, decodeError[struct{ L int16 }](t), "field l: -9223372036854775808 does not fit int16")
	checkErrorHas(t, decodeError[struct {
		Missing int `jfr:",required"`
	}](t), "required field missing")
	checkErrorHas(t, decodeError[struct {
		L int `jfr:",omitempty"`
	}](t), `unknown tag option "omitempty"`)
	checkErrorHas(t, decodeError[int](t), "int is not a struct")

	_, err := gather(jfrreader.All[struct{ L int }](strictReader(t, fixture(t, "types-jdk25"))))
	checkErrorHas(t, err, "names no event type")
}

func TestEventsBeforeAnErrorAreDelivered(t *testing.T) {
	got, err := gather(jfrreader.All[struct{ L int8 }](strictReader(t, fixture(t, "types-jdk25")), "odd.AllTypes"))
	checkErrorHas(t, err, "does not fit int8")
	checkEqual(t, got, []struct{ L int8 }{{0}, {1}, {-1}})
}

func TestValueAccessors(t *testing.T) {
	for e, err := range strictReader(t, fixture(t, "types-jdk25")).Events("odd.AllTypes") {
		if err != nil {
			t.Fatal(err)
		}
		if e.Field("l").Int() != 1 {
			continue
		}
		frames := e.Field("stackTrace").Field("frames")
		var frame schema.Frame
		if err := frames.Index(0).Decode(&frame); err != nil {
			t.Fatal(err)
		}
		checkEqual(t, []any{
			e.Field("z").Bool(), e.Field("d").Float(), e.Field("millis").Duration(), e.Field("epoch").Time(), e.Field("ul").Kind(),
			e.Field("thread").Type().Name, frames.Len(), frame.Method, e.Type().Annotations.Category(),
			frames.Index(1).Kind(), e.Field("nothing").Field("deeper").Kind(), e.Field("str").Int(), e.Field("z").Len(),
		}, []any{
			true, 1e-5, time.Millisecond, time.UnixMilli(1), jfrreader.KindUint,
			"java.lang.Thread", 1, "main", []string{"Odd", "Types"},
			jfrreader.KindMissing, jfrreader.KindMissing, int64(0), 0,
		})
		checkErrorHas(t, e.Decode(frame), "needs a pointer")
		return
	}
	t.Fatal("the event is missing")
}

// chain returns a chunk whose event leads to n constants, each of which refers to the next one, width times over.
func chain(n, width int) []byte {
	c := craft.New(10)
	c.Struct("test.Node", "children []*test.Node")
	c.EventType("test.E", "startTime", "root *test.Node")
	c.Event("test.E", now, 1)
	var entries [][]byte
	for key := 1; key <= n; key++ {
		entry := values(key, width)
		for range width {
			entry = append(entry, values(key+1)...)
		}
		entries = append(entries, entry)
	}
	c.Checkpoint(c.Pool("test.Node", entries...))
	return c.Bytes()
}

func TestExpansionLimits(t *testing.T) {
	if testing.Short() {
		t.Skip("expands values up to the limits")
	}
	type copied struct{ Children []copied }
	type shared struct{ Children []*shared }
	_, err := gather(jfrreader.All[struct{ Root copied }](strictReader(t, chain(60, 2)), "test.E"))
	if checkErrorHas(t, err, "expand to more than"); !errors.Is(err, jfrreader.ErrLimit) {
		t.Errorf("%v is not ErrLimit", err)
	}
	_, err = gather(jfrreader.All[struct{ Root *shared }](strictReader(t, chain(100_000, 1)), "test.E"))
	checkErrorHas(t, err, "nest more than")

	c := craft.New(10)
	c.Struct("test.Page", "text java.lang.String")
	c.EventType("test.E", "startTime", "pages []*test.Page")
	c.Event("test.E", now, 100_000, bytes.Repeat([]byte{1}, 100_000))
	c.Checkpoint(c.Pool("test.Page", values(1, strings.Repeat("x", 1<<20))))
	_, err = gather(jfrreader.All[struct{ Pages []struct{ Text string } }](strictReader(t, c.Bytes()), "test.E"))
	checkErrorHas(t, err, "expand to more than")

	// Shared constants do not expand, and real chains of references are this long.
	depth := 0
	for n := decodeAll[struct{ Root *shared }](t, chain(600, 2), "test.E")[0].Root; n != nil; n = n.Children[1] {
		depth++
	}
	checkEqual(t, depth, 600)
}

func TestNoAllocationPerEvent(t *testing.T) {
	r := strictReader(t, fixture(t, "jdk17-g1-mixed"))
	for c, err := range r.Chunks() {
		if err != nil {
			t.Fatal(err)
		}
		const events, setUp = 4000, 40
		if n := c.Count("jdk.GCPhaseParallel"); n < events {
			t.Fatalf("the recording has only %d events", n)
		}
		var buf []byte
		for name, read := range map[string]func(){
			"typed": func() {
				for e := range sound(jfrreader.All[schema.EventGCPhaseParallel](c)) {
					buf = append(buf[:0], e.EventThread.OSName...)
				}
			},
			"dynamic": func() {
				for e := range sound(c.Events("jdk.GCPhaseParallel")) {
					buf = e.Field("eventThread").Field("osName").AppendString(append(buf[:0], e.Field("name").String()...))
				}
			},
			"Decode": func() {
				var phase schema.EventGCPhaseParallel
				for e := range sound(c.Events("jdk.GCPhaseParallel")) {
					_ = e.Decode(&phase)
				}
			},
		} {
			if n := testing.AllocsPerRun(3, read); n > setUp {
				t.Errorf("%s: %v allocations for over %d events", name, n, events)
			}
		}
	}
}

func TestStandardConstantsTakeOnlyTheirOwnType(t *testing.T) {
	_, err := gather(jfrreader.All[struct{ EventThread *schema.StackTrace }](strictReader(t, fixture(t, "multichunk-jdk17")), "odd.Tick"))
	checkErrorHas(t, err, "java.lang.Thread does not fit schema.StackTrace")
}
