package pass_test

import (
	"slices"
	"testing"
	"time"

	"github.com/jfrkit/jfrkit/internal/query/pass"
	"github.com/jfrkit/jfrkit/internal/testing/craft"
	"github.com/jfrkit/jfrkit/internal/testing/exporttest"
	"github.com/jfrkit/jfrkit/internal/testing/readtest"
	"github.com/jfrkit/jfrkit/internal/testing/testenv"
)

func histories(t *testing.T, recording pass.Source) (all []pass.History) {
	t.Helper()
	consumer := pass.InOrder(func(c *pass.Chunk) error {
		all = append(all, c.History)
		return nil
	})
	consumer.History, consumer.Width = true, pass.EveryProcessor
	testenv.Must(t, pass.Run(recording, consumer))
	return all
}

func join(t *testing.T, chunks ...*craft.Chunk) pass.Source {
	t.Helper()
	var recording []byte
	for _, c := range chunks {
		recording = append(recording, c.Bytes()...)
	}
	return readtest.Bytes(t, recording)
}

// chunkOf returns a JVM's chunk. If pid is 0, the chunk does not say which process wrote it.
func chunkOf(pid, second int) *craft.Chunk {
	c := exporttest.NewChunk(second)
	c.EventType("jdk.GarbageCollection", "startTime")
	c.EventType("jdk.ExecutionSample", "startTime")
	c.EventType("jdk.JVMInformation", "startTime", "pid long")
	c.EventType("jdk.ActiveSetting", "startTime", "id long", "name java.lang.String", "value java.lang.String")
	if pid != 0 {
		c.Event("jdk.JVMInformation", 0, pid)
	}
	return c
}

func TestJVMs(t *testing.T) {
	startedLater := chunkOf(0, 5)
	startedLater.Header.StartTicks -= int64(time.Second)
	profiler := exporttest.NewChunk(0)
	for _, test := range []struct {
		name   string
		chunks []*craft.Chunk
		want   []int
		link   pass.Link // from the first chunk to the second
	}{
		{"one after another", []*craft.Chunk{chunkOf(7, 0), chunkOf(0, 1), chunkOf(7, 9)}, []int{0, 0, 0}, pass.Continues},
		{"two processes in turn", []*craft.Chunk{chunkOf(7, 0), chunkOf(8, 1), chunkOf(7, 2), chunkOf(8, 3)}, []int{0, 1, 0, 1}, pass.Unrelated},
		{"the same recording twice", []*craft.Chunk{chunkOf(7, 0), chunkOf(7, 0)}, []int{0, 1}, pass.Unrelated},
		{"a gap, on the same clock", []*craft.Chunk{chunkOf(0, 0), chunkOf(0, 5)}, []int{0, 0}, pass.SameClockOnly},
		{"a gap, on another clock", []*craft.Chunk{chunkOf(0, 0), startedLater}, []int{0, 1}, pass.Unrelated},
		{"a profiler's view of the same time", []*craft.Chunk{chunkOf(7, 0), profiler}, []int{0, 1}, pass.Unrelated},
	} {
		var got []int
		all := histories(t, join(t, test.chunks...))
		for _, h := range all {
			got = append(got, h.JVM)
		}
		var trail pass.Trail
		trail.Extend(&all[0])
		if link := trail.LeadsTo(&all[1]); !slices.Equal(got, test.want) || link != test.link {
			t.Errorf("%s: JVMs %v, link %d; want %v, %d", test.name, got, link, test.want, test.link)
		}
	}
}

func TestJVMsOfRealRecordings(t *testing.T) {
	for name, want := range map[string]int{
		"multichunk-jdk17": 1,
		"cat-jdk17-jdk17":  2, "cat-jdk17-jdk25": 2, "cat-jdk11-jdk25": 2,
	} {
		all := histories(t, readtest.File(t, testenv.Shared(t, "recordings/odd/"+name+".jfr")))
		if got := all[len(all)-1].JVM + 1; len(all) < 2 || got != want {
			t.Errorf("%s: %d JVMs in %d chunks, want %d", name, got, len(all), want)
		}
	}
}

func TestSettings(t *testing.T) {
	const sample = "jdk.ExecutionSample"
	first := chunkOf(7, 0)
	first.Event("jdk.ActiveSetting", 500, first.ID(sample), "period", "10 ms") // events need not be in order of time
	first.Event("jdk.ActiveSetting", 100, first.ID(sample), "period", "20 ms")
	first.Event("jdk.ActiveSetting", 100, 9999, "period", "of no type")
	all := histories(t, join(t, first, chunkOf(8, 1), chunkOf(7, 2)))

	for _, test := range []struct {
		name  string
		chunk int
		ticks int64
		want  string
	}{
		{"before it is first stated", 0, 0, "20 ms"},
		{"before the change", 0, 499, "20 ms"},
		{"from the change", 0, 500, "10 ms"},
		{"in another JVM", 1, 1e9, ""},
		{"in the JVM's next chunk", 2, 2e9, "10 ms"},
	} {
		if got, ok := all[test.chunk].Settings.At(sample, "period", test.ticks); got != test.want || ok != (test.want != "") {
			t.Errorf("%s: got %q, %t; want %q", test.name, got, ok, test.want)
		}
	}
	want := []pass.Setting{{From: 100, Value: "20 ms"}, {From: 500, Value: "10 ms"}}
	if got := all[0].Settings.Values(sample, "period"); !slices.Equal(got, want) {
		t.Errorf("Values = %v, want %v", got, want)
	}
}
