package gcphase

import "github.com/jfrkit/jfrkit/gcphase/internal/app"

// A Scenario is an application, and a host, that give the collector one kind of trouble.
// All but Steady are named after the diagnosis that package timeline gives their G1 pauses.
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
)

// Scenarios returns all scenarios.
func Scenarios() []Scenario {
	return []Scenario{Steady, SerialCopy, RootScan, LateStart, ScanAndCopy, ReferenceProcessing, EvacuationFailure, FullGC}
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
}
