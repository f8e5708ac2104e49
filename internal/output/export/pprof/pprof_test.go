package pprof

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/pprof/profile"

	"github.com/jfrkit/jfrkit/internal/output/export"
	"github.com/jfrkit/jfrkit/internal/testing/exporttest"
	"github.com/jfrkit/jfrkit/internal/testing/readtest"
	"github.com/jfrkit/jfrkit/internal/testing/testenv"
	"github.com/jfrkit/jfrkit/jfrreader"
	"github.com/jfrkit/jfrkit/schema"
)

var must = testenv.Must

func build(t *testing.T, kind *Kind, o *export.Options, inputs ...*jfrreader.Reader) (*profile.Profile, Summary) {
	t.Helper()
	b := NewBuilder(kind, o)
	for _, r := range inputs {
		must(t, b.Add(r))
	}
	var out bytes.Buffer
	s, err := b.Write(&out)
	must(t, err)
	p, err := profile.Parse(&out) // which checks that it is valid
	must(t, err)
	return p, s
}

func total(p *profile.Profile) (w weights) {
	for _, s := range p.Sample {
		w.count, w.weight = w.count+s.Value[0], w.weight+s.Value[1]
	}
	return w
}

const (
	ms      = 1_000_000
	setting = "jdk.ActiveSetting"
)

// sampled builds a chunk. A line is an event type and the values after startTime,
// which is a tick later each time. In a setting, the name of a type stands for its ID.
func sampled(second int, async bool, lines ...[]any) []byte {
	c := exporttest.NewChunk(second)
	for _, fields := range [][]string{
		{setting, "id long", "name java.lang.String", "value java.lang.String"},
		{executionSample, "state java.lang.String"},
		{"jdk.NativeMethodSample"},
		{"jdk.CPUTimeSample", "samplingPeriod long"},
		{"jdk.ObjectAllocationSample", "weight long"},
		{"jdk.ObjectAllocationInNewTLAB", "allocationSize long", "tlabSize long"},
		{"jdk.ObjectAllocationOutsideTLAB", "allocationSize long"},
		{"jdk.JavaMonitorEnter", "duration long"},
		{"jdk.ThreadPark", "duration long"},
		{"datadog.ExecutionSample", "weight long"},
	} {
		c.EventType(fields[0], append([]string{"startTime long"}, fields[1:]...)...)
	}
	if async {
		c.EventType("profiler.WallClockSample", "startTime long", "samples long")
	}
	for i, line := range lines {
		values := append([]any{second*1e9 + i}, line[1:]...)
		if line[0] == setting {
			values[1] = c.ID(line[1].(string))
		}
		c.Event(line[0].(string), values...)
	}
	return c.Bytes()
}

func TestWeights(t *testing.T) {
	set := func(name, value string) []any { return []any{setting, executionSample, name, value} }
	running, sleeping, stateless := []any{executionSample, "STATE_RUNNABLE"}, []any{executionSample, "STATE_SLEEPING"}, []any{executionSample, "STATE_DEFAULT"}
	inTLAB, allocationSample := []any{"jdk.ObjectAllocationInNewTLAB", 16, 1000}, []any{"jdk.ObjectAllocationSample", 70}
	both := sampled(0, true, set("event", "cpu"), set("interval", "1000000"), set("wall", "200000000"), stateless, running, sleeping)
	for _, test := range []struct {
		name      string
		kind      *Kind
		recording []byte
		want      weights
	}{
		{"period changes", nil, sampled(0, false, running, set("period", "10 ms"), running, set("period", "1 ms"), running), weights{3, 21 * ms}},
		{"period carries on", nil, slices.Concat(sampled(0, false, set("period", "5 ms")), sampled(1, false, running)), weights{1, 5 * ms}},
		{"no period", nil, sampled(0, false, running), weights{1, 20 * ms}},
		{"CPU time wins", nil, sampled(0, false, running, []any{"jdk.CPUTimeSample", 3}, []any{"jdk.CPUTimeSample", 4}), weights{2, 7}},
		{"native is not CPU", cpu, sampled(0, false, running, []any{"jdk.NativeMethodSample"}), weights{1, 20 * ms}},
		{"native is wall", wall, sampled(0, false, running, []any{"jdk.NativeMethodSample"}), weights{2, 40 * ms}},
		{"CPU of both samplers", nil, both, weights{1, 1 * ms}},
		{"wall of both samplers", wall, both, weights{2, 400 * ms}},
		{"wall alone", nil, sampled(0, true, set("event", "wall"), set("interval", "0"), running, []any{"profiler.WallClockSample", 9}), weights{10, 500 * ms}},
		{"not time", nil, sampled(0, true, set("event", "cache-misses"), set("interval", "1000"), stateless), weights{1, 0}},
		{"TLABs win", nil, sampled(0, false, inTLAB, allocationSample, []any{"jdk.ObjectAllocationOutsideTLAB", 5}), weights{2, 1005}},
		{"sources take turns", nil, slices.Concat(sampled(0, false, allocationSample), sampled(1, false, inTLAB, allocationSample)), weights{2, 1070}},
		{"profiler beside the JVM", nil, slices.Concat(sampled(0, false, running), sampled(0, false, []any{"datadog.ExecutionSample", 3})), weights{3, 30 * ms}},
		{"default found late", nil, slices.Concat(sampled(0, false, inTLAB), sampled(1, false, running)), weights{1, 20 * ms}},
		{"locks", nil, sampled(0, false, []any{"jdk.JavaMonitorEnter", 5}, []any{"jdk.ThreadPark", 6}, []any{"jdk.ThreadPark", -9}), weights{3, 11}},
		{"none", lock, sampled(0, false, running), weights{}},
	} {
		p, s := build(t, test.kind, exporttest.Options(t), readtest.Bytes(t, test.recording))
		if got := total(p); got != test.want || s.Samples != got.count {
			t.Errorf("%s: got %v and a summary of %d, want %v", test.name, got, s.Samples, test.want)
		}
	}
}

func TestSummaryTellsOfChoices(t *testing.T) {
	recording := sampled(0, false, []any{executionSample, ""}, []any{"jdk.CPUTimeSample", 3}, []any{"jdk.ThreadPark", 6})
	for events, want := range map[string]Summary{
		"*":               {cpu, 1, []string{"jdk.CPUTimeSample"}, []string{executionSample}, []string{"wall", "lock"}, false},
		"ExecutionSample": {cpu, 1, []string{executionSample}, nil, []string{"wall"}, true},
	} {
		_, got := build(t, nil, exporttest.Options(t, events), readtest.Bytes(t, recording))
		if diff := cmp.Diff(want, got, cmp.Comparer(func(a, b *Kind) bool { return a == b })); diff != "" {
			t.Errorf("%s (-want +got):\n%s", events, diff)
		}
	}
}

func TestDurationIsThatOfTheWindow(t *testing.T) {
	var recording []byte
	for second := range 4 {
		recording = append(recording, sampled(second, false, []any{executionSample, ""})...)
	}
	o := exporttest.Options(t)
	must(t, o.Window.From.Set("1s"))
	must(t, o.Window.To.Set("2250ms"))
	if p, _ := build(t, nil, o, readtest.Bytes(t, recording)); p.DurationNanos != 1250e6 {
		t.Errorf("the profile lasts %d ns, want 1.25 s", p.DurationNanos)
	}
}

// The keys of stacks differ from chunk to chunk and from file to file.
func TestStacksAreThoseOfTheEvents(t *testing.T) {
	want, got := make(map[string]int64), make(map[string]int64)
	var inputs []*jfrreader.Reader
	for _, name := range []string{"multichunk-jdk17.jfr.gz", "cat-jdk17-jdk17.jfr.gz"} {
		inputs = append(inputs, readtest.File(t, testenv.Recording(name)))
		for e, err := range jfrreader.All[schema.EventExecutionSample](readtest.File(t, testenv.Recording(name))) {
			must(t, err)
			stack := []string{e.SampledThread.Name()}
			for _, f := range e.StackTrace.Frames {
				stack = append(stack, fmt.Sprintf("%s.%s:%s %d", f.Class, f.Method, f.Descriptor, max(f.Line, 0)))
			}
			want[strings.Join(stack, ";")]++
		}
	}
	p, _ := build(t, nil, exporttest.Options(t), inputs...)
	for _, s := range p.Sample {
		stack := slices.Clone(s.Label["thread"])
		for _, l := range s.Location {
			stack = append(stack, fmt.Sprint(l.Line[0].Function.SystemName, " ", l.Line[0].Line))
		}
		got[strings.Join(stack, ";")] += s.Value[0]
	}
	if diff := cmp.Diff(want, got); diff != "" || len(want) == 0 {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
