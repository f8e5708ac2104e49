package jfrreader_test

import (
	"errors"
	"testing"
	"time"

	"github.com/jfrkit/jfrkit/internal/testing/craft"
	"github.com/jfrkit/jfrkit/jfrreader"
	"github.com/jfrkit/jfrkit/schema"
)

func TestDecodePointersToFrames(t *testing.T) {
	type sample struct {
		StackTrace *struct{ Frames *[]schema.Frame }
	}
	type top struct {
		StackTrace struct{ Frames **[1]*schema.Frame }
		State      string
	}
	recording := fixture(t, "multichunk-jdk17")
	want := decodeAll[schema.EventExecutionSample](t, recording)
	samples, tops := decodeAll[sample](t, recording, "jdk.ExecutionSample"), decodeAll[top](t, recording, "jdk.ExecutionSample")
	checkEqual(t, []int{len(want), len(samples), len(tops)}, []int{41, 41, 41})
	for i, e := range want {
		checkEqual(t, *samples[i].StackTrace.Frames, e.StackTrace.Frames)
		checkEqual(t, *(*tops[i].StackTrace.Frames)[0], e.StackTrace.Frames[0])
		checkEqual(t, tops[i].State, e.State)
	}
}

// checkPointers checks that a field of each event that OddTypes.java
// commits gives a *T and a **T the same as a T, or nil if it is null.
func checkPointers[T any](t *testing.T, field string) {
	t.Run(field, func(t *testing.T) {
		present := 0
		for e := range sound(strictReader(t, fixture(t, "types-jdk25")).Events("odd.AllTypes")) {
			v := e.Field(field)
			var plain T
			var once *T
			var twice **T
			if err := errors.Join(v.Decode(&plain), v.Decode(&once), v.Decode(&twice)); err != nil {
				t.Fatal(err)
			}
			if v.Kind() == jfrreader.KindNull {
				checkEqual(t, once, nil)
				checkEqual(t, twice, nil)
				continue
			}
			present++
			checkEqual(t, once, &plain)
			checkEqual(t, twice, &once)
		}
		if present == 0 {
			t.Error("no event has a value")
		}
	})
}

func TestDecodePointerToEachType(t *testing.T) {
	checkPointers[bool](t, "z")
	checkPointers[int8](t, "b")
	checkPointers[string](t, "c")
	checkPointers[uint16](t, "c")
	checkPointers[int64](t, "l")
	checkPointers[string](t, "str")
	checkPointers[time.Time](t, "startTime")
	checkPointers[time.Time](t, "epoch")
	checkPointers[time.Duration](t, "micros")
	checkPointers[schema.Class](t, "type")
	checkPointers[schema.Thread](t, "thread")
	checkPointers[schema.StackTrace](t, "stackTrace")
	checkPointers[struct{ Frames *[]schema.Frame }](t, "stackTrace")

	type floats struct {
		F *float32
		D **float64
	}
	type plainFloats struct {
		F float32
		D float64
	}
	recording := fixture(t, "types-jdk25")
	got := decodeAll[floats](t, recording, "odd.AllTypes")[1]
	checkEqual(t, plainFloats{*got.F, **got.D}, decodeAll[plainFloats](t, recording, "odd.AllTypes")[1])
}

func TestDecodePointerToValue(t *testing.T) {
	type event struct {
		L, Str, Type *jfrreader.Value
		StackTrace   struct{ Frames *jfrreader.Value }
	}
	var got []any
	for e := range sound(jfrreader.All[event](strictReader(t, fixture(t, "types-jdk25")), "odd.AllTypes")) {
		if got == nil {
			got = []any{e.Str == nil, e.Type == nil}
			continue
		}
		got = append(got, e.L.Int(), e.Str.String(), e.Type.Field("name").String(), e.StackTrace.Frames.Len())
		break
	}
	checkEqual(t, got, []any{true, true, int64(1), "row 1", "java/lang/String", 1})
}

// HotSpot's own events have few arrays and wrappers, so these are made up.
func TestDecodePointersToArraysAndWrappers(t *testing.T) {
	const missing = 9 // a key without a constant
	c := craft.New(10)
	c.Struct("test.Point", "x int")
	c.Simple("test.List", "items []int")
	c.Simple("test.Ref", "point *test.Point")
	c.EventType("test.E", "startTime", "first []int", "empty []int", "points []*test.Point", "inline test.Point",
		"list *test.List", "noList *test.List", "refs []*test.Ref", "last int")
	c.Event("test.E", now, values(3, 1, 2, 3), 0, values(2, 1, missing), 4, 1, missing, values(3, 1, 2, missing), 8)
	c.Checkpoint(
		c.Pool("test.Point", values(1, 5)),
		c.Pool("test.List", values(1, 2, 6, 7)),
		c.Pool("test.Ref", values(1, 1), values(2, missing)),
	)

	type point struct{ X int }
	type ref struct{ Point point }
	type event struct {
		First        *[2]int
		Empty        *[]int
		Points       *[]*point
		Inline       **point
		List, NoList *[]int
		Refs         []*ref
		Last         int
	}
	checkEqual(t, decodeAll[event](t, c.Bytes(), "test.E"), []event{{
		First:  &[2]int{1, 2},
		Empty:  new([]int),
		Points: &[]*point{{5}, nil},
		Inline: new(&point{4}),
		List:   &[]int{6, 7},
		Refs:   []*ref{{point{5}}, nil, nil},
		Last:   8,
	}})
}

func TestDecodeRefusesPointersThatDoNotFit(t *testing.T) {
	type endless *endless
	checkErrorHas(t, decodeError[struct {
		StackTrace struct{ Frames *schema.Frame }
	}](t), "an array of jdk.types.StackFrame does not fit schema.Frame")
	checkErrorHas(t, decodeError[struct{ StackTrace *[]schema.Frame }](t), "jdk.types.StackTrace does not fit []schema.Frame")
	checkErrorHas(t, decodeError[struct{ StackTrace struct{ Frames endless } }](t), "wraps itself")
}
