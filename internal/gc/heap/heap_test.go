package heap

import (
	"slices"
	"testing"
	"time"

	"github.com/jfrkit/jfrkit/internal/gc/assemble"
	"github.com/jfrkit/jfrkit/timeline"
)

const mib = 1 << 20

var epoch = time.Unix(1000, 0)

func at(seconds int) time.Time { return epoch.Add(time.Duration(seconds) * time.Second) }

func recordedJVM(collector string, periods ...int) *timeline.JVM {
	jvm := &timeline.JVM{Collector: collector, MaxHeap: 3000 * mib}
	for ends := range slices.Chunk(periods, 2) {
		jvm.Recorded = append(jvm.Recorded, timeline.Period{Start: at(ends[0]), End: at(ends[1])})
	}
	return jvm
}

func collection(jvm *timeline.JVM, name string, kind timeline.Kind, second int, before, after int64) *timeline.Collection {
	return &timeline.Collection{JVM: jvm, Name: name, Start: at(second), HeapBefore: before * mib, HeapAfter: after * mib, Pauses: []timeline.Pause{{Kind: kind}}}
}

func TestTrend(t *testing.T) {
	for _, test := range []struct {
		name  string
		n     int
		live  func(i int64) int64
		want  Trend
		bytes int64
	}{
		{"a leak", 10, func(i int64) int64 { return 100 + 20*i }, Rising, 280},
		{"a slow leak over many collections", 2000, func(i int64) int64 { return 100 + i + i%7*5 }, Rising, 2095},
		{"a cache that fills", 10, func(i int64) int64 { return 100 + 50*min(i, 4) }, Levelled, 300},
		{"noise", 10, func(i int64) int64 { return 100 + i%3*4 }, Flat, 100},
		{"one outlier at the end", 10, func(i int64) int64 { return 100 + i/9*300 }, Flat, 100},
		{"a small heap that warms up", 5, func(i int64) int64 { return 4 + i }, Flat, 6},
		{"a cache that drains", 10, func(i int64) int64 { return 300 - 20*i }, Falling, 120},
		{"batches", 10, func(i int64) int64 { return 100 + i%2*200 }, Uneven, 300},
		{"too few", 3, func(i int64) int64 { return 100 + 100*i }, "", 300},
	} {
		var tally Tally
		jvm := recordedJVM("Serial", 0, test.n)
		for i := range test.n {
			tally.Add(collection(jvm, "SerialOld", timeline.Full, i, 2500, test.live(int64(i))))
		}
		if live := tally.Summary(jvm, 0).Live; live.Trend != test.want || live.Bytes != test.bytes*mib || live.Collections != test.n {
			t.Errorf("%s: got %d MiB, %+v; want %d MiB and %q", test.name, live.Bytes/mib, live, test.bytes, test.want)
		}
	}
}

func TestOnlyOldCollectionsShowTheLiveSet(t *testing.T) {
	for _, test := range []struct {
		name, pause string
		kind        timeline.Kind
		want        bool
	}{
		{"G1New", "", timeline.Young, false},
		{"G1Old", "", timeline.Remark, true},
		{"G1Old", "", timeline.Other, false},
		{"ZGC Minor", "", timeline.Other, false},
		{"ZGC Major", "", timeline.Other, true},
		{"Shenandoah", "Pause Init Mark (unload classes)", timeline.Other, true},
		{"Shenandoah", "Pause Init Mark (Young)", timeline.Other, false},
	} {
		c := collection(nil, test.name, test.kind, 0, 0, 0)
		if c.Pauses[0].Name = test.pause; collectsOld(c) != test.want {
			t.Errorf("%+v: got the opposite", test)
		}
	}
}

func TestAllocation(t *testing.T) {
	var tally Tally
	jvm := recordedJVM("G1", 0, 4, 100, 104)
	for _, second := range []int{0, 2, 4, 100, 102, 104} {
		tally.Add(collection(jvm, "G1New", timeline.Young, second, 110, 10))
	}
	if got := tally.Summary(jvm, 8*time.Second).Allocation.PerSecond() / mib; got != 50 {
		t.Errorf("across a gap in the recording: got %v MiB/s, want 50", got)
	}

	tally.AddAllocation(assemble.Allocation{JVM: jvm, Period: timeline.Period{Start: at(0), End: at(100)}, Bytes: 2000 * mib})
	if got := tally.Summary(jvm, 100*time.Second).Allocation.PerSecond() / mib; got != 20 {
		t.Errorf("with collections in little of the time: got %v MiB/s, want the threads' 20", got)
	}

	// The threads miss a little, which must not leave the burst to stand for the whole time.
	tally.byJVM[jvm].byThreads.Bytes = 380 * mib
	if got := tally.Summary(jvm, 100*time.Second).Allocation.PerSecond() / mib; got != 4 {
		t.Errorf("with one burst: got %v MiB/s, want 4", got)
	}
}

func TestAllocationInAnEdenOfOneRegion(t *testing.T) {
	var tally Tally
	jvm := recordedJVM("G1", 0, 100)
	for second := range 101 {
		tally.Add(collection(jvm, "G1New", timeline.Young, second, 10, 10))
	}
	tally.AddAllocation(assemble.Allocation{JVM: jvm, Period: timeline.Period{Start: at(0), End: at(100)}, Bytes: 100 * mib})
	if got := tally.Summary(jvm, 100*time.Second).Allocation.PerSecond() / mib; got != 1 {
		t.Errorf("got %v MiB/s, want the threads' 1", got)
	}
}
