package timeline_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/jfrkit/jfrkit/timeline"
)

// A stoppedRun is a minute in which pauses, other stops and stalls are each spread evenly.
type stoppedRun struct {
	pauses, others, stalls []time.Duration
	setting                timeline.Setting
}

func times(n int, d time.Duration) []time.Duration { return slices.Repeat([]time.Duration{d}, n) }

func (r stoppedRun) profiles() []*timeline.Profile {
	start, p := time.Unix(1, 0), new(timeline.Profile)
	jvm := &timeline.JVM{Recorded: []timeline.Period{{Start: start, End: start.Add(time.Minute)}}, StopEvents: r.setting}
	p.AddJVM(jvm)
	spread := func(lengths []time.Duration, add func(time.Time, time.Duration)) {
		for i, d := range lengths {
			add(start.Add(time.Minute/time.Duration(len(lengths))*time.Duration(i)), d)
		}
	}
	stop := func(at time.Time, d time.Duration) { p.AddStop(&timeline.Stop{JVM: jvm, Start: at, Duration: d}) }
	spread(r.pauses, func(at time.Time, d time.Duration) {
		p.Add(&timeline.Collection{JVM: jvm, Pauses: []timeline.Pause{{Kind: timeline.Young, Start: at, Duration: d}}})
		stop(at, d)
	})
	spread(r.others, stop)
	spread(r.stalls, func(at time.Time, d time.Duration) { p.AddStall(&timeline.Stall{JVM: jvm, Start: at, Duration: d}) })
	return []*timeline.Profile{p}
}

func TestCompareStops(t *testing.T) {
	const ms = time.Millisecond
	usual := stoppedRun{pauses: times(300, 10*ms)}
	with := func(others, stalls []time.Duration) stoppedRun { return stoppedRun{usual.pauses, others, stalls, ""} }
	for _, test := range []struct {
		name       string
		base, next stoppedRun
		warmUp     time.Duration
		want       string // the outcomes for the time stopped, the longest stops and the time stalled
	}{
		{"the same", usual, usual, 0, "unchanged unchanged unchanged"},
		{"pauses three times as often", usual, stoppedRun{pauses: times(900, 10*ms)}, 0, "slower unchanged unchanged: regression"},
		{"the same, but still hardly any", stoppedRun{pauses: times(10, 10*ms)}, stoppedRun{pauses: times(30, 10*ms)}, 0, "minor unchanged unchanged"},
		{"a few long stops", usual, with(times(3, 200*ms), nil), 0, "unchanged slower unchanged: regression"},
		{"one hiccup", usual, with(times(1, 200*ms), nil), 0, "unchanged unchanged unchanged"},
		{"long stops in the warm-up", usual, with(append(times(5, time.Second), times(95, 0)...), nil), 5 * time.Second, "unchanged unchanged unchanged"},
		{"new stalls", usual, with(nil, times(50, 20*ms)), 0, "unchanged unchanged added: regression"},
		{"one new stall", usual, with(nil, times(1, time.Second)), 0, "unchanged unchanged added"},
		{"stalls in place of longer stops", usual, stoppedRun{pauses: times(300, ms/50), stalls: times(50, 20*ms)}, 0, "faster minor added"},
		{"far more stalls", with(nil, times(10, 20*ms)), with(nil, times(500, 20*ms)), 0, "unchanged unchanged slower: regression"},
		{"longer pauses, but fewer", with(times(5, 40*ms), nil), stoppedRun{pauses: times(20, 40*ms)}, 0, "faster unchanged unchanged: trade-off"},
		{"the same, and they are the longest stops", usual, stoppedRun{pauses: times(20, 40*ms)}, 0, "faster slower unchanged: regression"},
		{"stops where there were none", stoppedRun{}, stoppedRun{others: times(20, 100*ms)}, 0, "added too-few unchanged: regression"},
		{
			"long stops that only one side records", stoppedRun{pauses: usual.pauses, setting: timeline.Off},
			stoppedRun{pauses: usual.pauses, others: times(3, 200*ms), setting: timeline.Thresholded}, 0, "unchanged slower unchanged",
		},
		{
			"short stops that only one side records", stoppedRun{pauses: usual.pauses, setting: timeline.Thresholded},
			stoppedRun{pauses: usual.pauses, others: times(9000, ms), setting: timeline.On}, 0, "slower unchanged unchanged",
		},
	} {
		c := timeline.Compare(test.base.profiles(), test.next.profiles(), &timeline.CompareOptions{WarmUp: test.warmUp})
		got := fmt.Sprint(c.Stopped.Outcome, " ", c.LongestStops.Outcome, " ", c.Stalled.Outcome)
		if c.Regressed() {
			got += ": regression"
		}
		if c.TradeOff {
			got += ": trade-off"
		}
		if got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}
