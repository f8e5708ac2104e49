package legacy_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/jfrkit/jfrkit/internal/testing/craft"
	"github.com/jfrkit/jfrkit/internal/testing/readtest"
	"github.com/jfrkit/jfrkit/internal/testing/testenv"
	"github.com/jfrkit/jfrkit/jfrreader"
	"github.com/jfrkit/jfrkit/schema"
)

const second = time.Second

func decode[T any](t *testing.T, recording []byte, types ...string) (list []T) {
	t.Helper()
	for e, err := range jfrreader.All[T](readtest.Bytes(t, recording), types...) {
		testenv.Must(t, err)
		list = append(list, e)
	}
	return list
}

func checkEqual[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

// read returns the names of the events in a stream, and its damage.
func read(in io.Reader, limit int64) (names []string, damage []*jfrreader.FormatError, err error) {
	r, err := jfrreader.NewReader(in, &jfrreader.Options{MaxChunkBytes: limit, OnDamage: func(e *jfrreader.FormatError) error {
		damage = append(damage, e)
		return nil
	}})
	if err != nil {
		return nil, nil, err
	}
	defer r.Close()
	for e, err := range r.Events() {
		if err != nil {
			return names, damage, err
		}
		names = append(names, e.Name())
	}
	return names, damage, nil
}

func TestEventsOfAnApplication(t *testing.T) {
	type add struct {
		StartTime   time.Time
		Duration    time.Duration
		EventThread *schema.Thread
		StackTrace  *schema.StackTrace
		Item        string
		Size        int64
	}
	checkEqual(t, decode[add](t, craft.OldSample().Bytes(), "com.example.shop.cart.add"), []add{{
		craft.Start.Add(3 * second), second / 2,
		&schema.Thread{OSName: "main", OSThreadID: 40, JavaName: "main", JavaThreadID: 1, Group: "workers"},
		&schema.StackTrace{Frames: []schema.Frame{{Class: "app/Main", Method: "run", Descriptor: "()V", Type: "Interpreted", Line: 12, BytecodeIndex: -1}}},
		"té", 2048,
	}})
}

func TestCollections(t *testing.T) {
	recording := craft.OldSample().Bytes()
	all, err := jfrreader.ReadTimeline(readtest.Bytes(t, recording))
	testenv.Must(t, err)
	c := all.Collections[0]
	checkEqual(t, fmt.Sprintln(len(all.Collections), c.GCID, c.JVM.Collector, c.Cause, c.Pauses[0].Kind, c.Pauses[0].Duration), "1 7 Parallel System.gc() full 30ms\n")
	checkEqual(t, decode[schema.EventGarbageCollection](t, recording)[0].SumOfPauses, 30*time.Millisecond)
}

func TestAwkwardDeclarations(t *testing.T) {
	o := craft.NewOld()
	o.Producer("http://example.com/a")
	o.PoolType(5000, "Class", "i32", "value utf16")
	o.EventType(10, "new/2nd-try", "", "duration i32/3", "startTime u8", "eventThread utf", "a.b i16", "a.b i8", "kind i32/5000",
		"numbers array#6", "pairs structs"+o.Struct("key utf", "value f64"), "lost u32/77")
	o.Producer("http://example.com/a/")
	o.EventType(11, "new/2nd-try", "")
	o.Event(10, second, int32(-5), uint8(200), "none", int16(-2), int8(-3), int32(-1), int32(1), uint32(math.MaxUint32), int32(1), "k", 1.5, uint32(9))
	o.Event(11, second)
	o.Checkpoint(2*second, craft.OldPool(5000, craft.Fixed(int32(-1), []uint16{0xd83d, 0xde00})))

	var got []string
	for e, err := range readtest.Bytes(t, o.Bytes()).Events() {
		testenv.Must(t, err)
		got = append(got, e.Name())
		for f, v := range e.Value().Fields() {
			if f.Array && f.Name == "pairs" {
				v = slices.Collect(v.Elems())[0].Field("value")
			} else if f.Array {
				v = slices.Collect(v.Elems())[0]
			}
			if f.Name != "startTime" {
				got = append(got, f.Name+"="+v.String())
			}
		}
	}
	checkEqual(t, got, []string{
		"com.example.a.new_._2nd_try", "duration_2=-5ms", "startTime_2=200", "eventThread_=none", "a_b=-2", "a_b_2=-3", "kind=😀",
		"numbers=4294967295", "pairs=1.5", "lost=9", "com.example.a.new_._2nd_try_2",
	})
}

func TestThreadPoolThatRefersToItself(t *testing.T) {
	o := craft.OldSample()
	o.Producer("another JVM")
	o.PoolType(craft.OldThreads, "Thread", "u32", "name utf")
	o.PoolType(30, "VMThread", "u64", "thread u64/30")
	checkEqual(t, len(decode[struct{}](t, o.Bytes(), "ExecutionSample")), 1)
}

func TestReusedKeys(t *testing.T) {
	o := craft.NewOld()
	o.EventType(3, "java/monitor_enter", "start thread", "klass u64/10", "previousOwner i64/8")
	enter := func(end time.Duration) { o.Event(3, end, o.Ticks(0), uint32(40), 1, int64(-1)) }
	constants := func(at time.Duration, thread, class string) {
		o.Checkpoint(at,
			craft.OldPool(craft.OldClasses, craft.Fixed(1, 0, 1, int16(0))), craft.OldPool(craft.OldSymbols, craft.Fixed(1, class)),
			craft.OldPool(craft.OldThreads, craft.Fixed(uint32(40), thread)),
			craft.OldPool(craft.OldJavaThreads, craft.Fixed(uint64(math.MaxUint64), uint32(40), 0, uint32(0))))
	}
	enter(4 * second) // a thread's buffer can reach the file early or late
	constants(2*second, "first", "First")
	constants(5*second, "second", "Second")
	enter(1 * second)
	enter(2 * second)
	enter(6 * second)

	type blocked struct {
		Duration                   time.Duration
		EventThread, PreviousOwner *schema.Thread
		MonitorClass               *schema.Class
	}
	var got []string
	for _, e := range decode[blocked](t, o.Bytes(), "jdk.JavaMonitorEnter") {
		got = append(got, fmt.Sprintf("%v %s %s %v", e.Duration, e.EventThread.Name(), e.PreviousOwner.Name(), e.MonitorClass))
	}
	checkEqual(t, got, []string{"4s second second &{Second}", "1s first first &{First}", "2s first first &{First}", "6s   <nil>"})
}

func TestWhatJMCChanges(t *testing.T) {
	o := craft.NewOld()
	o.EventType(3, "vm/code_cache/stats", "", "unallocatedCapacity u64/1")
	o.Producer("http://www.oracle.com/hotspot/jdk/")
	o.EventType(4, "java/exception_throw", "thread stack", "message utf")
	o.Event(3, second, 3)
	o.Event(2, second, uint32(40), uint32(512))

	classes := []string{"oracle/jrockit/jfr/tools/Tracer", "java/lang/Throwable", "java/lang/Error", "app/Main"}
	var symbols, types, methods, stacks [][]byte
	for i, name := range classes {
		symbols, types = append(symbols, craft.Fixed(i, name)), append(types, craft.Fixed(i, 99, i, int16(0)))
		methods = append(methods, craft.Fixed(i, i, i, i, int16(0)))
	}
	for i, frames := range [][]int{{1, 2, 3}, {2, 3}, {0, 1, 2}, {1, 3, 2}, {2}} {
		stack := craft.Fixed(i, false, int32(len(frames)))
		for _, method := range frames {
			stack = append(stack, craft.Fixed(method, int32(1), uint8(0))...)
		}
		stacks = append(stacks, stack)
		o.Event(4, second, uint32(40), i, fmt.Sprint(frames))
	}
	o.Checkpoint(2*second, craft.OldPool(craft.OldSymbols, symbols...), craft.OldPool(craft.OldClasses, types...),
		craft.OldPool(craft.OldMethods, methods...), craft.OldPool(craft.OldStacks, stacks...))

	recording := o.Bytes()
	checkEqual(t, decode[struct{ UnallocatedCapacity int }](t, recording, "jdk.CodeCacheStatistics")[0].UnallocatedCapacity, 3072)
	checkEqual(t, decode[struct{ Amount int }](t, recording, "jdk.DataLoss")[0].Amount, 512)
	checkEqual(t, decode[struct{ Message string }](t, recording, "JavaExceptionThrow"), []struct{ Message string }{{"[1 3 2]"}, {"[2]"}})
}

func TestCutChunks(t *testing.T) {
	whole, modern := craft.OldSample().Bytes(), craft.Everything().Bytes()
	modernEvents, _, err := read(bytes.NewReader(modern), 0)
	testenv.Must(t, err)
	for size := 1; size < len(whole); size += 7 {
		for name, test := range map[string]struct {
			recording []byte
			events    int
		}{
			"last":   {slices.Concat(whole, whole[:size]), 4},
			"middle": {slices.Concat(modern, whole, whole[:max(size, 68)], whole, modern), 8 + 2*len(modernEvents)},
		} {
			events, damage, err := read(iotest.HalfReader(bytes.NewReader(test.recording)), 0)
			if err != nil || len(events) != test.events || len(damage) != 1 || !errors.Is(damage[0], io.ErrUnexpectedEOF) {
				t.Fatalf("%s chunk cut at %d: %d events, damage %v, error %v", name, size, len(events), damage, err)
			}
		}
	}
}

func TestDamagedRecords(t *testing.T) {
	const first, next = 16, 16 + 38 // the pause, and the collection
	for name, test := range map[string]struct {
		at     int
		with   []byte
		events int
		want   string
	}{
		"size":       {first, craft.Fixed(int32(-1)), 3, "offset 16: damaged records"},
		"type":       {next + 4, craft.Fixed(int32(999)), 3, "offset 54: damaged records"},
		"text":       {first + 28, craft.Fixed(uint16(3)), 3, "offset 16: damaged records"},
		"checkpoint": {bytes.Index(craft.OldSample().Bytes(), []byte("Interpreted")) - 2, craft.Fixed(uint16(900)), 4, "damaged constant pool"},
		"descriptor": {bytes.Index(craft.OldSample().Bytes(), []byte("http")) - 2, craft.Fixed(uint16(60000)), 0, "damaged descriptor"},
	} {
		recording := craft.OldSample().Bytes()
		copy(recording[test.at:], test.with)
		events, damage, _ := read(bytes.NewReader(recording), 0)
		if len(events) != test.events || len(damage) != 1 || !strings.Contains(damage[0].Error(), test.want) {
			t.Errorf("%s: %d events, damage %v", name, len(events), damage)
		}
	}
}

func TestLimits(t *testing.T) {
	sample := craft.OldSample().Bytes()
	for _, limit := range []int{100, len(sample) - 1, len(sample)} { // the last is too little for the converted chunk
		if _, _, err := read(bytes.NewReader(sample), int64(limit)); !errors.Is(err, jfrreader.ErrLimit) {
			t.Errorf("limit of %d: got %v", limit, err)
		}
	}
	for name, declare := range map[string]func(*craft.Old){
		"a cycle": func(o *craft.Old) { o.EventType(3, "a", "", "self struct#0") },
		"empty structures, which take no bytes": func(o *craft.Old) {
			o.EventType(3, "a", "", "many structs"+o.Struct())
		},
		"deep nesting": func(o *craft.Old) {
			inner := o.Struct("leaf u8")
			for range 40 {
				inner = o.Struct("left struct"+inner, "right struct"+inner)
			}
		},
		"long texts": func(o *craft.Old) {
			o.EventType(3, "a", "", slices.Repeat([]string{strings.Repeat("a", 1024) + " u8"}, 20000)...)
		},
		"too many fields": func(o *craft.Old) { o.Struct(slices.Repeat([]string{"a u8"}, 1<<16)...) },
	} {
		o := craft.NewOld()
		o.Producer("hostile")
		declare(o)
		if _, _, err := read(bytes.NewReader(o.Bytes()), 0); err == nil || !strings.Contains(err.Error(), "damaged descriptor") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestJoinedWithCompressed(t *testing.T) {
	plain := craft.OldSample().Bytes()
	var packed bytes.Buffer
	z := gzip.NewWriter(&packed)
	_, err := z.Write(plain)
	testenv.Must(t, errors.Join(err, z.Close()))
	joined := slices.Concat(plain, packed.Bytes(), plain, plain, packed.Bytes())
	events, damage, err := read(bytes.NewReader(joined), 0)
	if len(events) != 20 || damage != nil || err != nil {
		t.Errorf("got %d events, damage %v, error %v", len(events), damage, err)
	}
	checkEqual(t, len(decode[struct{}](t, joined, "ExecutionSample")), 5)
}

func TestEventFromBeforeTheCounterWasZero(t *testing.T) {
	o := craft.NewOld()
	o.EventType(3, "java/thread_sleep", "start")
	o.Event(3, second, int64(-4*second)) // the chunk begins at one second's ticks
	type sleep struct {
		StartTime time.Time
		Duration  time.Duration
	}
	checkEqual(t, decode[sleep](t, o.Bytes(), "ThreadSleep"), []sleep{{craft.Start.Add(-5 * second), 6 * second}})
}
