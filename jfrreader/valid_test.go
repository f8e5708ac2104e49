package jfrreader_test

import (
	"bytes"
	"io"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jfrkit/jfrkit/internal/testing/craft"
	"github.com/jfrkit/jfrkit/jfrreader"
	"github.com/jfrkit/jfrkit/schema"
)

// These are kinds of valid file that other readers get wrong.

const now = craft.StartTicks

var values = craft.Values

// checkEvents compares the events, without their startTime, with want.
func checkEvents(t *testing.T, c *craft.Chunk, want ...string) {
	t.Helper()
	got, err := describeAll(strictReader(t, c.Bytes()), 5)
	if err != nil {
		t.Fatal(err)
	}
	for i := range got {
		got[i] = strings.TrimSuffix(strings.TrimPrefix(got[i], "test.E{ startTime="+craft.Start.String()+" "), " }")
	}
	checkEqual(t, got, want)
}

func TestStringEncodings(t *testing.T) {
	type event struct{ Inline, Pooled, Wrapped, Nested string }
	for name, tt := range map[string]struct {
		encoded []byte
		want    string
	}{
		"null":             {[]byte{0}, ""},
		"empty":            {[]byte{1}, ""},
		"pooled":           {values(2, 9), "shared"},
		"UTF-8":            {values("é日😀"), "é日😀"},
		"long UTF-8":       {values(strings.Repeat("x", 1000)), strings.Repeat("x", 1000)},
		"modified UTF-8":   {values(3, 9, []byte("a\xc0\x80\xed\xa0\xbd\xed\xb8\x80")), "a\x00😀"},
		"lone surrogate":   {values(3, 4, []byte("\xed\xa0\x80b")), "\uFFFDb"},
		"code page":        {values(3, 4, []byte("caf\xe9")), "caf\uFFFD"},
		"UTF-16":           {values(4, 4, int('é'), int('日'), 0xd83d, 0xde00), "é日😀"},
		"unpaired UTF-16":  {values(4, 3, 0xde00, int('a'), 0xd83d), "\uFFFDa\uFFFD"},
		"Latin-1":          {values(5, 4, []byte("caf\xe9")), "café"},
		"padded length":    {[]byte("\x03\x82\x80\x00hi"), "hi"},
		"zero-length text": {[]byte{3, 0}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			c := craft.New(10)
			c.Simple("test.Symbol", "string java.lang.String")
			c.EventType("test.E", "startTime", "inline java.lang.String", "pooled java.lang.String", "wrapped *test.Symbol", "nested *java.lang.String")
			c.Event("test.E", now, tt.encoded, 2, 1, 1, 1)
			c.Checkpoint(c.Pool("java.lang.String", values(1, tt.encoded), values(9, "shared")), c.Pool("test.Symbol", values(1, tt.encoded)))
			checkEqual(t, decodeAll[event](t, c.Bytes(), "test.E"), []event{{tt.want, tt.want, tt.want, tt.want}})
			for e := range sound(strictReader(t, c.Bytes()).Events()) {
				for _, field := range []string{"inline", "pooled", "wrapped", "nested"} {
					v := e.Field(field)
					if v.String() != tt.want || string(v.AppendString(nil)) != tt.want || (v.Kind() == jfrreader.KindNull) != (name == "null") {
						t.Errorf("%s is the %v %q, want %q", field, v.Kind(), v, tt.want)
					}
				}
			}
		})
	}
}

func TestEveryPrimitiveInPool(t *testing.T) {
	c := craft.New(10)
	c.Struct("test.All", "z boolean", "b byte", "c char", "s short", "i int", "l long", "f float", "d double", "u int Unsigned", "list []short")
	c.EventType("test.E", "startTime", "all *test.All", "number *double")
	c.Event("test.E", now, 2, 1)
	first := values(1, false, []byte{0x80}, 0, 0, 0, 0, float32(-1), -1.0, 0, 0)
	second := values(2, true, []byte{0xff}, int('日'), 0xfffe, 0xfffffffd, -4, float32(0.1), 2e23, 0xffffffff, 2, 1, 0xffff)
	c.Checkpoint(c.Pool("test.All", first, second), c.Pool("double", values(1, 2.5)))
	checkEvents(t, c, "all={ z=true b=-1 c=日 s=-2 i=-3 l=-4 f=0.1 d=2e+23 u=4294967295 list=[ 1 -1 ] } number=2.5")

	type all struct {
		Z    bool
		B    int8
		C    rune
		S    int16
		I, L int
		F    float32
		D    float64
		U    int64
		List []int16
	}
	type event struct {
		All    *all
		Number float64
	}
	checkEqual(t, decodeAll[event](t, c.Bytes(), "test.E"), []event{{&all{true, -1, '日', -2, -3, -4, 0.1, 2e23, math.MaxUint32, []int16{1, -1}}, 2.5}})
}

func TestAddedAndReorderedFields(t *testing.T) {
	c := craft.New(10)
	c.Struct("java.lang.Thread", "priority float", "javaName java.lang.String", "osThreadId long")
	c.EventType("jdk.GCPhaseParallel", "name java.lang.String", "extra []double", "startTime", "gcWorkerId int Unsigned",
		"eventThread *java.lang.Thread", "duration long Timespan=MICROSECONDS", "gcId long")
	c.Event("jdk.GCPhaseParallel", "ObjCopy", 1, 0.5, now+7, 3, 1, 20, 42)
	c.Checkpoint(c.Pool("java.lang.Thread", values(1, float32(5), "worker", 99)))
	got := decodeAll[schema.EventGCPhaseParallel](t, c.Bytes())
	want := schema.EventGCPhaseParallel{
		StartTime: craft.Start.Add(7), Duration: 20 * time.Microsecond, GCID: 42, GCWorkerID: 3, Name: "ObjCopy",
		EventThread: &schema.Thread{JavaName: "worker", OSThreadID: 99},
	}
	checkEqual(t, got, []schema.EventGCPhaseParallel{want})
	for e := range sound(strictReader(t, c.Bytes()).Events()) {
		if !e.Start().Equal(want.StartTime) || e.Duration() != want.Duration {
			t.Errorf("the event starts at %v and lasts %v", e.Start(), e.Duration())
		}
	}
}

func namedChunk(keys ...any) *craft.Chunk {
	c := craft.New(10)
	c.Simple("test.Name", "text java.lang.String")
	c.EventType("test.E", "startTime", "name *test.Name")
	for _, key := range keys {
		c.Event("test.E", now, key)
	}
	return c
}

func TestWideKeys(t *testing.T) {
	const low, high, minusOne = uint64(1<<32 | 7), uint64(2<<32 | 7), uint64(math.MaxUint64)
	c := namedChunk(low, high, minusOne, 0, 7)
	c.Checkpoint(c.Pool("test.Name", values(low, "low"), values(high, "high"), values(minusOne, "minus one"), values(0, "zero")))
	checkEvents(t, c, "name=low", "name=high", "name=minus one", "name=zero", "name=null")
}

func TestPoolOverManyCheckpoints(t *testing.T) {
	c := namedChunk(1, 2, 3, 4, 1000)
	c.Checkpoint(c.Pool("test.Name"), c.Pool("test.Undeclared"))
	c.Checkpoint(c.Pool("test.Name", values(1, "overridden"), values(1, "last of its checkpoint")))
	c.Checkpoint()
	c.Checkpoint(c.Pool("test.Name", values(2, "two"), values(1, "too late")), c.Pool("test.Name", values(3, "three")))
	checkEvents(t, c, "name=last of its checkpoint", "name=two", "name=three", "name=null", "name=null")
}

func TestCyclicConstants(t *testing.T) {
	c := craft.New(10)
	c.Struct("test.Node", "id int", "next *test.Node")
	c.Simple("test.Loop", "self *test.Loop")
	c.EventType("test.E", "startTime", "node *test.Node", "loop *test.Loop", "text java.lang.String")
	c.Event("test.E", now, 1, 1, 2, 1)
	c.Checkpoint(c.Pool("test.Node", values(1, 1, 2), values(2, 2, 1)), c.Pool("test.Loop", values(1, 1)), c.Pool("java.lang.String", values(1, 2, 1)))
	checkEvents(t, c, "node={ id=1 next={ id=2 next={ id=1 next={ id=2 next=#1 } } } } loop=null text=null")

	type node struct {
		ID   int
		Next *node
	}
	first := decodeAll[struct{ Node *node }](t, c.Bytes(), "test.E")[0].Node
	if first.ID != 1 || first.Next.ID != 2 || first.Next.Next != first {
		t.Errorf("the cycle decodes as %+v, then %+v", first, first.Next)
	}
}

func TestPaddedSizesAndOtherOddRecords(t *testing.T) {
	c := craft.New(10)
	c.EventType("test.E", "startTime", "n int")
	for n, width := range []int{1, 4, 5, 8, 9} {
		body := values(c.ID("test.E"), now, n)
		size := append([]byte{byte(width + len(body))}, make([]byte, width-1)...)
		for i := range width - 1 {
			size[i] |= 0x80
		}
		c.Raw(append(size, body...))
		c.Event("test.Undeclared", n%2*now, "skipped by every reader")
	}
	checkEvents(t, c, "n=0", "n=1", "n=2", "n=3", "n=4")
}

func TestSpareBytesAfterFields(t *testing.T) {
	c := craft.New(1 << 40)
	c.EventType("test.E", "startTime", "n int")
	c.Event("test.E", now, 1, []byte{0, 0, 0})
	c.Event("test.E", now, 2)
	c.Event("test.E", now, 3, []byte{0xff})
	checkEvents(t, c, "n=1", "n=2", "n=3")
}

func TestChunksKeepTheirOwnClocksTypesAndConstants(t *testing.T) {
	type event struct {
		StartTime time.Time
		Duration  time.Duration
		Name      string
	}
	var joined []byte
	for i, perSecond := range []int64{1e9, 2799998858, 1000} {
		c := craft.New(uint64(10 + i))
		c.Header.TicksPerSecond, c.Header.StartTicks = perSecond, int64(i)*12345
		c.Header.StartNanos -= int64(i) * int64(time.Hour)
		c.Simple("test.Name", "text java.lang.String")
		c.EventType("test.E", "startTime", "duration long Timespan=TICKS", "name *test.Name")
		c.Event("test.E", int(c.Header.StartTicks+2*perSecond), int(4*perSecond), 1)
		if i < 2 {
			c.Checkpoint(c.Pool("test.Name", values(1, []string{"first", "second"}[i])))
		}
		joined = append(joined, c.Bytes()...)
	}
	at := func(hours time.Duration) time.Time { return craft.Start.Add(2*time.Second - hours*time.Hour) }
	checkEqual(t, decodeAll[event](t, joined, "test.E"),
		[]event{{at(0), 4 * time.Second, "first"}, {at(1), 4 * time.Second, "second"}, {at(2), 4 * time.Second, ""}})
}

func TestFormat1Names(t *testing.T) {
	c := craft.New(10)
	c.Header.Major = 1
	c.EventType("com.oracle.jdk.GCPhasePause", "startTime", "name java.lang.String")
	c.Event("com.oracle.jdk.GCPhasePause", now, "GC Pause")
	checkEqual(t, decodeAll[schema.EventGCPhasePause](t, c.Bytes()), []schema.EventGCPhasePause{{StartTime: craft.Start, Name: "GC Pause"}})
	checkEqual(t, len(decodeAll[schema.EventGCPhasePause](t, c.Bytes(), "GCPhasePause")), 1)
}

func TestFileAbove4GiB(t *testing.T) {
	if testing.Short() {
		t.Skip("reads 4 GiB")
	}
	c := craft.New(10)
	c.EventType("test.E", "startTime", "padding []byte")
	c.Event("test.E", now, 8<<20, make([]byte, 8<<20))
	chunk := c.Bytes()
	const chunks = 520
	var parts []io.Reader
	for _, part := range append(slices.Repeat([][]byte{chunk}, chunks), []byte("trailing bytes")) {
		parts = append(parts, bytes.NewReader(part))
	}
	var damage []*jfrreader.FormatError
	r, err := jfrreader.NewReader(io.MultiReader(parts...), goOn(&damage))
	if err != nil {
		t.Fatal(err)
	}
	events, err := gather(jfrreader.All[struct{ StartTime time.Time }](r, "test.E"))
	if err != nil || len(events) != chunks {
		t.Errorf("read %d events, %v; want %d", len(events), err, chunks)
	}
	if want := chunks * int64(len(chunk)); len(damage) != 1 || damage[0].Offset != want || want < 1<<32 {
		t.Errorf("damage is %v, want it at offset %d", damage, want)
	}
}
