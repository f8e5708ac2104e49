// Package shenandoah is a collector after HotSpot's Shenandoah: it marks and
// evacuates beside the application, and stops it for long only when memory runs out.
package shenandoah

import (
	"errors"

	"github.com/jfrkit/jfrkit/gcphase/internal/app"
	"github.com/jfrkit/jfrkit/gcphase/internal/gang"
	"github.com/jfrkit/jfrkit/gcphase/internal/heap"
	"github.com/jfrkit/jfrkit/gcphase/internal/record"
	"github.com/jfrkit/jfrkit/gcphase/internal/vm"
	"github.com/jfrkit/jfrkit/schema"
	"github.com/jfrkit/jfrkit/timeline"
)

// Options choose among the collector's ways.
type Options struct {
	// NoUpdateRefs leaves the updating of references to the next cycle's marking.
	NoUpdateRefs bool
	// ExplicitFull makes System.gc a full collection and not a cycle.
	ExplicitFull bool
}

// The collector's policy, in percent.
const (
	triggerFree  = 50 // of the heap is free when a cycle starts
	reserve      = 15 // of the heap is kept for evacuation
	progressFree = 4  // of the heap must be left to the application after a degenerated pause
	minGarbage   = 25 // of a region, for it to be evacuated
)

// The causes of a collection.
const (
	heuristics        = "Concurrent GC"
	allocationFailure = "Allocation Failure"
	explicit          = "System.gc()"
)

var errNoRoom = errors.New("gcphase: the room kept for evacuation ran out")

type collector struct {
	*vm.Machine
	Options
	thread  *schema.Thread
	marker  *vm.Marker
	workers []worker
	stats   statistics

	gc    *record.Collection
	pause *record.Pause // nil while the application runs

	cset       []*heap.Region
	pending    func(*gang.Worker) bool // the concurrent work that is under way
	references record.ReferenceCounts  // of the last marking that was completed
	err        error
}

// Run starts the application on m and collects its garbage until m allows no more collections.
func Run(m *vm.Machine, o Options) error {
	c := &collector{Machine: m, Options: o, marker: m.NewMarker(), workers: make([]worker, m.Gang.Size())}
	const globals, weak = 6, 1
	m.Boot(globals, weak, record.Setup{
		Collector: "Shenandoah", Young: "N/A", Old: "Shenandoah", WorkerName: "Shenandoah GC Threads#",
		ConcurrentWorkers: c.concurrentWorkers(), ExplicitGCIsCycle: !o.ExplicitFull,
	})
	c.thread = m.Rec.NewThread("Shenandoah Control Thread")
	c.allow()

	for c.err == nil && m.Allows() {
		switch status := m.Mutate(); {
		case m.GCRequested():
			m.ServeGCRequests(c.collectExplicitly)
		case status == app.OutOfRegions:
			c.collectDegenerated(outsideOfCycle)
		case m.Heap.FreeRegions() < c.percent(triggerFree):
			c.cycle(heuristics)
		}
	}
	c.stats.log(m.Log, m.Main().Peek())
	return c.err
}

func (c *collector) concurrentWorkers() int { return (c.Gang.Size() + 1) / 2 }

// percent returns a share of the heap, in regions.
func (c *collector) percent(n int) int { return len(c.Heap.Regions) * n / 100 }

// allow gives the application the free regions, but for the reserve.
func (c *collector) allow() { c.App.Allowance = c.Heap.FreeRegions() - c.percent(reserve) }

// collect runs f as a collection.
func (c *collector) collect(cause string, f func()) {
	c.gc = c.Rec.Begin("Shenandoah", cause, c.thread)
	f()
	c.gc.End()
	c.gc.References(c.references) // like HotSpot, also after a collection that did not get to them
	c.App.Collected()
	c.Yield(c.gc.Account)
}

// collectExplicitly answers a call of System.gc.
func (c *collector) collectExplicitly() {
	if c.ExplicitFull {
		c.collect(explicit, func() { c.Safepoint("ShenandoahFullGC", c.thread, c.collectFull) })
	} else {
		c.cycle(explicit)
	}
}

// collectDegenerated answers a lack of memory. A full collection that follows is part of the same operation.
func (c *collector) collectDegenerated(from point) {
	c.collect(allocationFailure, func() {
		c.Safepoint("ShenandoahDegeneratedGC", c.thread, func() { c.degenerate(from) })
	})
}

// cyclePause runs f as one of the short pauses of a cycle, at a safepoint of its own.
func (c *collector) cyclePause(operation, title, suffix string, f func()) {
	c.Safepoint(operation, c.thread, func() { c.stop(title+suffix, title, timeline.Other, f) })
}

// stop runs f as a pause, at a safepoint that has been reached. The statistics know the pause as title.
func (c *collector) stop(name, title string, kind timeline.Kind, f func()) {
	c.gc.Logf(record.Info, "gc,start", "%s", name)
	before, times := c.Heap.Usage().Total(), c.stats.phase("", title+" (N)")
	c.Exclusive(func() {
		c.pause = c.gc.BeginPause(name, kind)
		c.pause.OnLevel = func(level timeline.Span) { c.stats.phase(title, level.Name).add(level.Duration) }
		f()
		took := c.pause.Resume()
		times.add(took)
		if c.pause = nil; kind != timeline.Other {
			name += " " + c.Change(before)
		}
		c.gc.Logf(record.Info, "gc", "%s %.3fms", name, record.Millis(took))
	})
}

// timed records f as one worker's phase in a pause.
func (c *collector) timed(w *gang.Worker, name string, f func()) {
	span := c.pause.Enter(w, name, timeline.Main)
	f()
	c.pause.Leave(w, span)
}

// parallel runs a step of a pause on n workers. The step and the workers' events have one name.
func (c *collector) parallel(name string, n int, task func(*gang.Worker)) {
	c.pause.Level(name, func() {
		c.Gang.Run(n, func(w *gang.Worker) { c.timed(w, name, func() { task(w) }) })
	})
}

// A rootGroup is roots that have an event of their own.
type rootGroup struct {
	name   string
	roots  []heap.Range
	claims gang.Counter
}

// rootScan returns a worker's task that visits all roots, or only the strong,
// with events whose names start with prefix.
func (c *collector) rootScan(prefix string, weak bool, visitor func(*gang.Worker) func(heap.Addr)) func(*gang.Worker) {
	a := c.App
	groups := []*rootGroup{{name: "VM Strong Roots", roots: a.Globals[1:]}}
	if weak {
		groups = append(groups, &rootGroup{name: "VM Weak Roots", roots: a.Weak})
	}
	groups = append(groups,
		&rootGroup{name: "CLDG Roots", roots: a.Globals[:1]},
		&rootGroup{name: "Code Cache Roots", roots: []heap.Range{a.Code}},
		&rootGroup{name: "Thread Roots", roots: a.Stacks})
	return func(w *gang.Worker) {
		for _, g := range groups {
			c.timed(w, prefix+g.name, func() { vm.ShareRoots(w, &g.claims, visitor(w), g.roots) })
		}
	}
}
