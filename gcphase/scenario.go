package gcphase

import (
	"github.com/jfrkit/jfrkit/gcphase/internal/app"
	"github.com/jfrkit/jfrkit/gcphase/internal/vm"
)

// A Scenario is an application, and a host, that give the collector one kind of trouble.
// Those from SerialCopy to FullGC are named after the diagnosis that package timeline gives their G1 pauses.
type Scenario string

// The scenarios.
const (
	Steady              Scenario = "steady"               // a healthy service, with every kind of pause in time
	SerialCopy          Scenario = "serial-copy"          // one long linked list
	RootScan            Scenario = "root-scan"            // one very deep stack
	LateStart           Scenario = "late-start"           // a host whose processors are taken
	ScanAndCopy         Scenario = "scan-and-copy"        // many small trees that survive
	ReferenceProcessing Scenario = "reference-processing" // many objects with finalizers
	EvacuationFailure   Scenario = "evacuation-failure"   // a heap too full to copy into
	FullGC              Scenario = "full-gc"              // a large cache, and calls of System.gc
	MemoryLeak          Scenario = "memory-leak"          // a table that keeps growing
	PrematurePromotion  Scenario = "premature-promotion"  // sessions that overflow the survivor regions, and die old
	SlowSafepoint       Scenario = "slow-safepoint"       // a thread in a long loop that does not poll for safepoints
	CPUStarved          Scenario = "cpu-starved"          // a host that takes the workers' processors in mid-work
)

// Scenarios returns all scenarios.
func Scenarios() []Scenario {
	return []Scenario{
		Steady, SerialCopy, RootScan, LateStart, ScanAndCopy, ReferenceProcessing, EvacuationFailure, FullGC,
		MemoryLeak, PrematurePromotion, SlowSafepoint, CPUStarved,
	}
}

var workloads = map[Scenario]app.Workload{
	Steady:              {Locals: 1, Sessions: 8, Cached: 8, CacheSize: 22, GCEvery: 880},
	SerialCopy:          {Locals: 1, Sessions: 1, List: 30, CacheSize: 5},
	RootScan:            {Locals: 1, Sessions: 1, DeepStack: 20, CacheSize: 5},
	LateStart:           {Locals: 1, Sessions: 10, CacheSize: 5},
	ScanAndCopy:         {Locals: 1, Sessions: 45, CacheSize: 5},
	ReferenceProcessing: {Locals: 1, Sessions: 20, CacheSize: 5, Finalizable: true},
	EvacuationFailure:   {Locals: 1, Sessions: 30, Cached: 40, CacheSize: 58},
	FullGC:              {Locals: 1, Sessions: 8, Cached: 8, CacheSize: 35, GCEvery: 22},
	MemoryLeak:          {Locals: 1, Sessions: 4, Cached: 8, Leaked: 3, CacheSize: 14},
	PrematurePromotion:  {Locals: 1, Sessions: 30, Linger: 1, CacheSize: 5},
	SlowSafepoint:       {Locals: 1, Sessions: 8, CacheSize: 5, Loop: 25},
	CPUStarved:          {Locals: 1, Sessions: 17, CacheSize: 5},
}

var hosts = map[Scenario]vm.Host{LateStart: vm.Crowded, CPUStarved: vm.Starved}
