package gcphase

import (
	"slices"
	"testing"
	"time"

	"github.com/jfrkit/jfrkit/timeline"
)

// The tests of the scenarios whose trouble no phase shows. Each has Steady as its control.

func TestMemoryLeak(t *testing.T) {
	if testing.Short() {
		t.Skip("makes many runs in virtual time")
	}
	const heapBytes = 4 << 20
	for _, collector := range []Collector{G1, Shenandoah} {
		// measure returns how much the live set grew, and the most common site of old objects.
		measure := func(s Scenario) (growth int64, site string) {
			recording, _ := generate(t, Config{Collector: collector, Scenario: s, HeapBytes: heapBytes, Samples: true})
			// The heap holds least garbage after the last mixed pause of a cycle, or after a cycle of Shenandoah that ran to its end.
			var live []int64
			collections := decode(t, recording)
			for i, gc := range collections[:len(collections)-1] {
				mixed := func(gc *timeline.Collection) bool { return gc.Name == "G1New" && gc.Pauses[0].Kind == timeline.Mixed }
				if mixed(gc) && !mixed(collections[i+1]) || gc.Name == "G1Full" || len(gc.Pauses) == 4 {
					live = append(live, gc.HeapAfter)
				}
			}
			if len(live) < 2 || collector == G1 && s == MemoryLeak && !slices.IsSorted(live) {
				t.Fatalf("%s, %s: the live sets are %d", collector, s, live)
			}
			sites := make(map[string]int)
			for _, e := range jdkEvents(t, recording, "OldObjectSample") {
				top := e.StackTrace.Frames[0].Method
				if sites[top]++; sites[top] > sites[site] {
					site = top
				}
			}
			return live[len(live)-1] - live[0], site
		}
		if growth, site := measure(MemoryLeak); growth < heapBytes/8 || site != "remember" {
			t.Errorf("%s: with the leak, the live set grew by %d bytes and old objects are from %s", collector, growth, site)
		}
		if growth, site := measure(Steady); growth > heapBytes/12 || site != "lookup" {
			t.Errorf("%s: when steady, the live set grew by %d bytes and old objects are from %s", collector, growth, site)
		}
	}
}

func TestMemoryLeakNeverEndsTheRun(t *testing.T) {
	if testing.Short() {
		t.Skip("makes many runs in virtual time")
	}
	for _, collector := range []Collector{G1, Shenandoah} {
		generate(t, Config{Collector: collector, Scenario: MemoryLeak, HeapBytes: minHeap, Collections: 300})
	}
}

func TestPrematurePromotion(t *testing.T) {
	if testing.Short() {
		t.Skip("makes many runs in virtual time")
	}
	// measure returns the share of young pauses that promote at age 1, and the bytes that one promotes on average.
	measure := func(s Scenario) (atOnce float64, promoted int64) {
		recording, _ := generate(t, Config{Scenario: s, HeapBytes: 4 << 20})
		young := jdkEvents(t, recording, "YoungGarbageCollection")
		for _, e := range young {
			if e.TenuringThreshold == 1 {
				atOnce += 1 / float64(len(young))
			}
		}
		growth := make(map[uint32]int64)
		for _, e := range jdkEvents(t, recording, "G1HeapSummary") {
			growth[e.GCID] = e.OldGenUsedSize - growth[e.GCID] // after less before
		}
		normal := slices.DeleteFunc(jdkEvents(t, recording, "G1GarbageCollection"), func(e event) bool { return e.Type != "Normal" })
		for _, e := range normal {
			promoted += growth[e.GCID] / int64(len(normal))
		}
		if failures := jdkEvents(t, recording, "EvacuationFailed"); len(failures) > 0 {
			t.Errorf("%s: evacuation failed, which also makes objects old", s)
		}
		return atOnce, promoted
	}
	atOnce, promoted := measure(PrematurePromotion)
	steadyAtOnce, steadyPromoted := measure(Steady)
	if atOnce < 0.9 || steadyAtOnce > 0.15 || promoted < 3*steadyPromoted {
		t.Errorf("%.2f of pauses have threshold 1, and one promotes %d bytes; when steady, %.2f and %d", atOnce, promoted, steadyAtOnce, steadyPromoted)
	}
}

func TestSlowSafepoint(t *testing.T) {
	if testing.Short() {
		t.Skip("makes many runs in virtual time")
	}
	for _, collector := range []Collector{G1, Shenandoah} {
		// measure returns the time taken to reach the safepoints, as a multiple of the time spent at them.
		measure := func(s Scenario) float64 {
			recording, _ := generate(t, Config{Collector: collector, Scenario: s, HeapBytes: 4 << 20, Collections: 10})
			total := func(name string) (sum float64) {
				for _, e := range jdkEvents(t, recording, name) {
					sum += e.Duration.Seconds()
				}
				return sum
			}
			return total("SafepointBegin") / total("ExecuteVMOperation")
		}
		if slow, steady := measure(SlowSafepoint), measure(Steady); slow < 10 || steady > 0.2 {
			t.Errorf("%s: reaching safepoints takes %.2f times as long as their operations, and %.2f when steady", collector, slow, steady)
		}
	}
}

func TestCPUStarved(t *testing.T) {
	if testing.Short() {
		t.Skip("needs long runs, since processor time is counted in steps of 10 ms")
	}
	for _, test := range []struct {
		scenario    Scenario
		least, most float64 // processor time for the workers' busy time
		busyHost    bool
	}{
		{CPUStarved, 0.005, 0.1, true},
		{Steady, 0.7, 1.5, false},
		{LateStart, 0.7, 10, true}, // the worker that waits for the others spins
	} {
		recording, _ := generate(t, Config{Scenario: test.scenario, Collections: 35})
		var busy, paused, cpu, wall time.Duration
		for _, gc := range decode(t, recording) {
			for _, p := range gc.Pauses {
				d := p.Diagnose()
				if busy, paused = busy+d.Work, paused+p.Duration; (d.Reason == timeline.CPUStarved) != (test.scenario == CPUStarved) {
					t.Errorf("%s: GC(%d) is %s", test.scenario, gc.GCID, d.Reason)
				}
			}
		}
		for _, e := range jdkEvents(t, recording, "GCCPUTime") {
			cpu, wall = cpu+e.UserTime+e.SystemTime, wall+e.RealTime
			if e.UserTime%(10*time.Millisecond) != 0 {
				t.Fatalf("%v is finer than a JVM counts", e.UserTime)
			}
		}
		if share := float64(cpu) / float64(busy); share < test.least || share > test.most || (wall-paused).Abs() > 80*time.Millisecond {
			t.Errorf("%s: %v of processor time for %v of work, and %v of real time for pauses of %v", test.scenario, cpu, busy, wall, paused)
		}

		loads := jdkEvents(t, recording, "CPULoad")
		for i, e := range loads {
			if jvm := e.JVMUser + e.JVMSystem; jvm <= 0 || jvm > 0.5 || jvm > e.MachineTotal+0.001 || (e.MachineTotal > 0.9) != test.busyHost {
				t.Errorf("%s: the JVM has a load of %v, and the machine of %v", test.scenario, jvm, e.MachineTotal)
			}
			if i > 0 && e.StartTime.Sub(loads[i-1].StartTime).Truncate(time.Second/2) != time.Second {
				t.Errorf("%s: the load is sampled at %v, and next at %v", test.scenario, loads[i-1].StartTime, e.StartTime)
			}
		}
		if len(loads) == 0 {
			t.Errorf("%s: the load is never sampled", test.scenario)
		}
	}
}
