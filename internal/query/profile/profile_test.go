package profile

import (
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/jfrkit/jfrkit/internal/query/pass"
	"github.com/jfrkit/jfrkit/internal/testing/exporttest"
	"github.com/jfrkit/jfrkit/internal/testing/readtest"
	"github.com/jfrkit/jfrkit/internal/testing/testenv"
)

var must = testenv.Must

func build(t *testing.T, o Options, recording pass.Source) *Profile {
	t.Helper()
	o.Labels = true
	b := NewBuilder(o)
	must(t, pass.Run(recording, b.Consumer()))
	return b.Profile()
}

const (
	ms      = 1_000_000
	setting = "jdk.ActiveSetting"
	aLock   = "java.util.concurrent.locks.ReentrantLock$NonfairSync"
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
		{"jdk.ThreadPark", "duration long", "parkedClass java.lang.String"},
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
		want      Weight
	}{
		{"period changes", nil, sampled(0, false, running, set("period", "10 ms"), running, set("period", "1 ms"), running), Weight{3, 21 * ms}},
		{"period carries on", nil, slices.Concat(sampled(0, false, set("period", "5 ms")), sampled(1, false, running)), Weight{1, 5 * ms}},
		{"no period", nil, sampled(0, false, running), Weight{1, 20 * ms}},
		{"CPU time wins", nil, sampled(0, false, running, []any{"jdk.CPUTimeSample", 3}, []any{"jdk.CPUTimeSample", 4}), Weight{2, 7}},
		{"native is not CPU", CPU, sampled(0, false, running, []any{"jdk.NativeMethodSample"}), Weight{1, 20 * ms}},
		{"native is wall", Wall, sampled(0, false, running, []any{"jdk.NativeMethodSample"}), Weight{2, 40 * ms}},
		{"CPU of both samplers", nil, both, Weight{1, 1 * ms}},
		{"wall of both samplers", Wall, both, Weight{2, 400 * ms}},
		{"wall alone", nil, sampled(0, true, set("event", "wall"), set("interval", "0"), running, []any{"profiler.WallClockSample", 9}), Weight{10, 500 * ms}},
		{"not time", nil, sampled(0, true, set("event", "cache-misses"), set("interval", "1000"), stateless), Weight{1, 0}},
		{"TLABs win", nil, sampled(0, false, inTLAB, allocationSample, []any{"jdk.ObjectAllocationOutsideTLAB", 5}), Weight{2, 1005}},
		{"sources take turns", nil, slices.Concat(sampled(0, false, allocationSample), sampled(1, false, inTLAB, allocationSample)), Weight{2, 1070}},
		{"profiler beside the JVM", nil, slices.Concat(sampled(0, false, running), sampled(0, false, []any{"datadog.ExecutionSample", 3})), Weight{3, 30 * ms}},
		{"default found late", nil, slices.Concat(sampled(0, false, inTLAB), sampled(1, false, running)), Weight{1, 20 * ms}},
		{"locks", nil, sampled(0, false, []any{"jdk.JavaMonitorEnter", 5}, []any{"jdk.ThreadPark", 6, aLock}, []any{"jdk.ThreadPark", -9, aLock}, []any{"jdk.ThreadPark", 1000, "a.Queue"}), Weight{3, 11}},
		{"none", Lock, sampled(0, false, running), Weight{}},
	} {
		p := build(t, Options{Kind: test.kind}, readtest.Bytes(t, test.recording))
		var sum Weight
		for _, s := range p.Samples {
			sum = sum.Plus(s.Weight)
		}
		if sum != test.want || p.Total != sum {
			t.Errorf("%s: the samples add up to %v and the total is %v, want %v", test.name, sum, p.Total, test.want)
		}
	}
}

func TestProfileTellsOfChoices(t *testing.T) {
	recording := sampled(0, false, []any{executionSample, ""}, []any{"jdk.CPUTimeSample", 3}, []any{"jdk.ThreadPark", 6, aLock})
	type choices struct {
		Kind                       string
		Events, PassedOver, Others []string
		Guessed                    bool
	}
	for events, want := range map[string]choices{
		"*":               {"cpu", []string{"jdk.CPUTimeSample"}, []string{executionSample}, []string{"wall", "lock"}, false},
		"ExecutionSample": {"cpu", []string{executionSample}, nil, []string{"wall"}, true},
	} {
		var o Options
		must(t, o.Types.Events.Set(events))
		p := build(t, o, readtest.Bytes(t, recording))
		if diff := cmp.Diff(want, choices{p.Kind.Name, p.Events, p.PassedOver, p.Others, p.guessed}); diff != "" {
			t.Errorf("%s (-want +got):\n%s", events, diff)
		}
	}
}

func TestDurationIsThatOfTheWindow(t *testing.T) {
	var recording []byte
	for second := range 4 {
		recording = append(recording, sampled(second, false, []any{executionSample, ""})...)
	}
	var o Options
	must(t, o.Window.From.Set("1s"))
	must(t, o.Window.To.Set("2250ms"))
	if p := build(t, o, readtest.Bytes(t, recording)); p.Duration != 1250*time.Millisecond {
		t.Errorf("the profile lasts %v, want 1.25s", p.Duration)
	}
}
