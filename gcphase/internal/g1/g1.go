// Package g1 is a collector after HotSpot's G1: young and mixed pauses that
// copy in parallel, a concurrent marking cycle, and full compaction.
package g1

import (
	"sync"
	"time"

	"github.com/jfrkit/jfrkit/gcphase/internal/app"
	"github.com/jfrkit/jfrkit/gcphase/internal/heap"
	"github.com/jfrkit/jfrkit/gcphase/internal/record"
	"github.com/jfrkit/jfrkit/gcphase/internal/vm"
	"github.com/jfrkit/jfrkit/schema"
	"github.com/jfrkit/jfrkit/timeline"
)

// Options switch phases on and off.
type Options struct {
	AOT, StringDedup bool // JDK 12
	NoHotCardCache   bool // JDK 12 and 17
}

// The collector's policy.
const (
	markingOccupancy = 45 // percentage of the heap that is old when a marking cycle starts
	mixedLiveness    = 85 // percentage of a region that may be live for it to be collected
	mixedShare       = 15 // percentage of all regions that one mixed pause may take of the old ones

	evacuationCause     = "G1 Evacuation Pause"
	allocationOperation = "G1CollectForAllocation"
)

// The application's weak tables.
const (
	vmWeak = iota
	dedupQueue
	dedupTable
)

type collector struct {
	*vm.Machine
	jdk          *jdk
	markerThread *schema.Thread
	workers      []*worker
	queues       *vm.Queues
	marker       *vm.Marker
	items        []item

	cards       cardState
	remSets     sync.Mutex // while they are rebuilt
	edenRegions int
	marking     bool            // a cycle is under way, and no full collection has ended it
	candidates  []candidate     // old regions for mixed pauses, best first
	next        timeline.Kind   // of the next young pause, unless that starts a cycle
	ages        record.AgeTable // after the last young pause
	err         error

	youngPause
}

// Run starts the application on m and collects its garbage until m allows no more collections.
func Run(m *vm.Machine, o Options) error {
	c := &collector{Machine: m, jdk: newJDK(m.JDK, o), items: sortedItems(), next: timeline.Young}
	weakTables := vmWeak + 1
	if o.StringDedup {
		weakTables = dedupTable + 1
	}
	m.Heap.Carding = true
	m.Boot(c.jdk.globals, weakTables, record.Setup{
		Collector: "G1", Young: "G1New", Old: "G1Old", WorkerName: "GC Thread#",
		ConcurrentWorkers: c.markingWorkers(), PauseTarget: c.pauseTarget(),
	})
	c.markerThread = m.Rec.NewThread("G1 Main Marker")
	c.queues, c.marker, c.cards.claimed = vm.NewQueues(m.Gang.Size()), m.NewMarker(), m.Heap.NewCardSet()
	for id := range m.Gang.Size() {
		c.workers = append(c.workers, c.newWorker(id))
	}
	c.sizeEden()

	for c.err == nil && m.Allows() {
		if c.attend(m.Mutate()); c.marking {
			c.markCycle()
		}
	}
	return c.err
}

// attend does what is due after the application has run.
func (c *collector) attend(status app.Status) {
	c.refine()
	switch {
	case status == app.Running || c.err != nil || !c.Allows():
	case status == app.RequestsGC:
		c.ServeGCRequests(func() { c.collectFull("G1CollectFull", "System.gc()") })
	case c.Heap.Usage().Regions[heap.Eden] == 0:
		c.collectFull(allocationOperation, c.jdk.fullCause)
	default:
		c.collectYoung()
	}
}

// operate runs f, which makes one pause of the collection that it returns, at a safepoint.
func (c *collector) operate(operation string, caller *schema.Thread, f func() *record.Collection) (gc *record.Collection) {
	c.Safepoint(operation, caller, func() {
		start := c.Rec.ReadCPU()
		gc = f()
		gc.CPUTime(start)
	})
	return gc
}

func (c *collector) markingWorkers() int { return (c.Gang.Size() + 3) / 4 }

// pauseTarget is 5 ms for a heap of 32 MiB, and in proportion for others.
func (c *collector) pauseTarget() time.Duration {
	return max(time.Millisecond, (time.Duration(c.Heap.Bytes()) * 5 * time.Millisecond >> 25).Round(time.Millisecond))
}

// sizeEden lets the application go on, and keeps a third of the free regions to copy into.
func (c *collector) sizeEden() {
	c.edenRegions = min(app.EdenWords(c.Heap)/c.Heap.RegionWords, (2*c.Heap.FreeRegions()+2)/3)
	c.App.Allowance = c.edenRegions
	c.App.Collected()
}

func (c *collector) survivorRegions() int { return len(c.Heap.Regions) / 16 }

// summarize records the use of each space.
func (c *collector) summarize(gc *record.Collection, when string) heap.Usage {
	u := c.Heap.Usage()
	record.Commit(c.Rec, &record.G1HeapSummary{
		Instant: gc.Instant(), When: when, NumberOfRegions: uint32(len(c.Heap.Regions)),
		EdenUsedSize: uint64(u.Bytes[heap.Eden]), EdenTotalSize: uint64(c.edenRegions * c.Heap.RegionWords * heap.WordBytes),
		SurvivorUsedSize: uint64(u.Bytes[heap.Survivor]), OldGenUsedSize: uint64(u.Bytes[heap.Old]),
	})
	return u
}

// endOld ends a marking cycle or a full collection.
func (c *collector) endOld(gc *record.Collection) {
	gc.End()
	record.Commit(c.Rec, &record.OldGarbageCollection{Interval: gc.Interval()})
}
