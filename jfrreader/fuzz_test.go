package jfrreader_test

import (
	"bytes"
	"slices"
	"testing"
	"time"

	"github.com/jfrkit/jfrkit/internal/testing/craft"
	"github.com/jfrkit/jfrkit/jfrreader"
	"github.com/jfrkit/jfrkit/schema"
)

// Seeds are small, since a JVM's 100 KB of metadata would take nearly every mutation.
func addSeeds(f *testing.F) {
	c := craft.Everything()
	f.Add(c.Bytes())
	f.Add(slices.Concat(c.Bytes(), chain(3, 2)))
	f.Add(gzipped(c.Bytes()))
	f.Add(zipped(file{"a.jfr", c.Bytes()}))
	f.Add(zipped(file{"a.jfr", c.Bytes()})[:500])
	f.Add(slices.Concat(c.Bytes(), zstdised(c.Bytes()), lz4ed(c.Bytes()), gzipped(c.Bytes())))
	f.Add(slices.Concat(craft.OldSample().Bytes(), gzipped(c.Bytes())))
	c.Header.Minor, c.Header.State = 1, 2
	f.Add(c.Bytes())
}

// FuzzReader also checks that a stream gives what bytes do.
func FuzzReader(f *testing.F) {
	addSeeds(f)
	f.Fuzz(func(t *testing.T, recording []byte) {
		read := func(r *jfrreader.Reader, err error) []string {
			if err != nil {
				return nil
			}
			defer r.Close()
			lines, _ := describeAll(r, 4)
			return lines
		}
		o := goOn(new([]*jfrreader.FormatError))
		o.MaxChunkBytes = 1 << 20
		got, want := read(jfrreader.NewReader(bytes.NewReader(recording), o)), read(jfrreader.FromBytes(recording, o))
		if !slices.Equal(got, want) {
			t.Errorf("a stream gives %q, and bytes give %q", got, want)
		}
	})
}

type fuzzNode struct {
	ID   int64
	Next *fuzzNode
}

type fuzzEvent struct {
	StartTime   time.Time
	Duration    time.Duration
	EventThread *schema.Thread
	StackTrace  *schema.StackTrace
	Flag        bool
	Small       int8
	Count       int64
	Size        uint32
	Share       float64
	Name        string
	Note        *string
	Numbers     []int32
	Points      [2]struct{ X, Y int16 }
	Node        *fuzzNode
}

// FuzzDecode checks typed decoding, which writes through unsafe pointers, against Value, which does not.
func FuzzDecode(f *testing.F) {
	addSeeds(f)
	f.Fuzz(func(t *testing.T, recording []byte) {
		o := goOn(new([]*jfrreader.FormatError))
		o.MaxChunkBytes = 1 << 20
		r, err := jfrreader.FromBytes(recording, o)
		if err != nil {
			return
		}
		defer r.Close()
		for c, err := range r.Chunks() {
			if err != nil {
				return
			}
			batched, _ := gather(jfrreader.All[fuzzEvent](c, "test.Everything"))
			events, _ := gather(c.Events("test.Everything"))
			for i, got := range batched {
				var single fuzzEvent
				if err := events[i].Decode(&single); err != nil {
					t.Fatalf("All decodes event %d, but Decode fails: %v", i, err)
				}
				checkAgainstValue(t, got, events[i])
				checkAgainstValue(t, single, events[i])
			}
		}
	})
}

func checkAgainstValue(t *testing.T, got fuzzEvent, e jfrreader.Event) {
	check := func(v jfrreader.Value, kind jfrreader.Kind, equal bool) {
		if v.Kind() == kind && !equal {
			t.Fatalf("%+v differs from the %v %v", got, kind, v)
		}
	}
	start, duration, flag, small := e.Field("startTime"), e.Field("duration"), e.Field("flag"), e.Field("small")
	count, size, name, numbers := e.Field("count"), e.Field("size"), e.Field("name"), e.Field("numbers")
	check(start, jfrreader.KindTime, got.StartTime.Equal(start.Time()))
	check(duration, jfrreader.KindDuration, got.Duration == duration.Duration())
	check(flag, jfrreader.KindBool, got.Flag == flag.Bool())
	check(small, jfrreader.KindInt, got.Small == int8(small.Int()))
	check(count, jfrreader.KindInt, got.Count == count.Int())
	check(size, jfrreader.KindUint, got.Size == uint32(size.Uint()))
	check(name, jfrreader.KindString, got.Name == name.String())
	check(numbers, jfrreader.KindArray, len(got.Numbers) == numbers.Len())
	y, thread := e.Field("points").Index(1).Field("y"), e.Field("eventThread").Field("javaName")
	check(y, jfrreader.KindInt, got.Points[1].Y == int16(y.Int()))
	check(thread, jfrreader.KindString, got.EventThread != nil && got.EventThread.JavaName == thread.String())
}
