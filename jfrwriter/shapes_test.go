package jfrwriter_test

import (
	"math"
	"time"

	"github.com/jfrkit/jfrkit/schema"
)

// everything has each shape that is accepted by default.
type everything struct {
	_ struct{} `jfr:"test.Everything,marker=jdk.jfr.Experimental" label:"Everything" description:"All shapes" category:"Tests,Writer" settings:"enabled=true,stackTrace=true,period=1 s,cutoff=0 ns,throttle=off"`

	Bool bool // before the times, which must nevertheless be written first

	Duration    time.Duration
	StartTime   time.Time
	EventThread *schema.Thread
	StackTrace  *schema.StackTrace

	numbers
	Char   uint16 `jfr:",char"`
	Text   string `label:"Some Text" jfr:",marker=test.Marked"`
	Colour string `jfr:",pool=test.Colour"`

	When     time.Time
	WhenMs   time.Time `jfr:",ms"`
	Span     time.Duration
	SpanNs   time.Duration `jfr:",ns"`
	SpanUs   time.Duration `jfr:",us"`
	Latency  time.Duration `jfr:",ms"`
	SpanS    time.Duration `jfr:",s"`
	Timeout  int32         `jfr:",ms"`
	Size     uint64        `jfr:",bytes"`
	Bits     int32         `jfr:",bits"`
	Rate     float64       `jfr:",bytes,hertz"`
	Share    float32       `jfr:",percent"`
	Clock    int64         `jfr:",hertz"`
	Location uint64        `jfr:",address"`

	Inline    point
	Anonymous struct{ A, B string }
	Node      *node
	Class     *schema.Class
	Other     *schema.Thread
}

// arrays has the shapes that need AllowNonPortable but that the JDK's JSON output shows.
type arrays struct {
	_ struct{} `jfr:"test.Arrays"`

	StartTime time.Time
	Bools     []bool
	Chars     []uint16 `jfr:",char"`
	Ints      []int32
	Doubles   []float64
	Texts     []string
	Pair      [2]string
	Colours   []string `jfr:",pool=test.Colour"`
	Points    []point
	Tree      tree
	Pooled    *point
}

type numbers struct {
	Int8    int8
	Int16   int16
	Int32   int32
	Int64   int64
	Int     int
	Uint8   uint8
	Uint16  uint16
	Uint32  uint32
	Uint64  uint64
	Uint    uint
	Float32 float32
	Float64 float64
}

type point struct {
	X, Y   float64
	Thread *schema.Thread
}

type tree struct {
	Name string
	Kids []tree
}

type node struct {
	_      struct{} `jfr:"test.Node"`
	Name   string
	ID     int64 `jfr:"id"`
	Count  int32
	Leaf   bool
	Age    time.Duration
	Colour string `jfr:",pool=test.Colour"`
	Parent *node
}

func fullEvent() *everything {
	root := &node{Name: "root", ID: math.MaxInt64, Count: -1, Age: time.Second, Colour: "red"}
	ev := &everything{
		StartTime: epoch.Add(1500 * time.Millisecond), Duration: 1234567 * time.Nanosecond,
		EventThread: &mainThread, StackTrace: stack(4, 2),
		Bool: true,
		numbers: numbers{
			Int8: -128, Int16: -32768, Int32: -2147483647, Int64: -9223372036854775807, Int: -5,
			Uint8: 255, Uint16: 65535, Uint32: 4294967295, Uint64: 18446744073709551615, Uint: 6,
			Float32: 1.5, Float64: -2.25,
		},
		Char: 'é', Text: "naïve \"😀\"\x00", Colour: "green",
		When: epoch.Add(time.Nanosecond), WhenMs: epoch.Add(7 * time.Millisecond),
		Span: -3, SpanNs: 4, SpanUs: 5 * time.Microsecond, Latency: 6 * time.Millisecond, SpanS: 7 * time.Second, Timeout: 250,
		Size: 3 << 20, Bits: 12, Rate: 2048, Share: 0.25, Clock: 50, Location: 0xcafe,
		Inline: point{X: 1, Y: 2},
		Node:   &node{Name: "leaf", Leaf: true, Parent: root},
		Class:  &schema.Class{Name: "[Ljava/lang/String;"},
		Other:  &schema.Thread{JavaThreadID: 30, Virtual: true},
	}
	ev.Anonymous.A = "a"
	return ev
}

func fullArrays() *arrays {
	return &arrays{
		StartTime: epoch,
		Bools:     []bool{true, false}, Chars: []uint16{'x'}, Ints: []int32{-1, 300}, Doubles: []float64{0.5},
		Texts: []string{"", "t"}, Pair: [2]string{"l", "r"}, Colours: []string{"red", "green"},
		Points: []point{{X: 3, Y: 4}, {}}, Tree: tree{Name: "top", Kids: []tree{{Name: "kid"}}}, Pooled: &point{X: 5},
	}
}
