package g1

import (
	"cmp"
	"slices"

	"github.com/jfrkit/jfrkit/gcphase/internal/app"
	"github.com/jfrkit/jfrkit/gcphase/internal/cost"
	"github.com/jfrkit/jfrkit/gcphase/internal/gang"
	"github.com/jfrkit/jfrkit/gcphase/internal/heap"
	"github.com/jfrkit/jfrkit/gcphase/internal/record"
	"github.com/jfrkit/jfrkit/gcphase/internal/vm"
	"github.com/jfrkit/jfrkit/timeline"
)

// A candidate is an old region with enough garbage to be worth evacuating.
type candidate struct {
	region *heap.Region
	live   int // words
}

// startMarking ends a concurrent-start pause, whose scan of the roots has paid for marking from them.
func (c *collector) startMarking() {
	c.marking = true
	c.marker.Start(isOld)
	visit := c.marker.Visitor(c.Main())
	for _, roots := range c.StrongRoots() {
		for slot := roots.Start; slot < roots.End; slot++ {
			visit(slot)
		}
	}
}

// markCycle finds the garbage in the old regions. Young pauses go on
// meanwhile, and a full collection abandons the cycle.
func (c *collector) markCycle() {
	const clearClaimed = "Concurrent Clear Claimed Marks"
	gc := c.Rec.Begin("G1Old", evacuationCause, c.markerThread)
	gc.Logf(record.Info, "gc", "Concurrent Mark Cycle")
	took := c.Timed(func() {
		if !c.jdk.clearsLast {
			c.concurrentPhase(gc, clearClaimed, c.clearClaimedMarks)
		}
		c.concurrentPhase(gc, "Concurrent Scan Root Regions", c.scanRootRegions)
		if !c.concurrently(gc, "Concurrent Mark From Roots", c.marker.Step) {
			return
		}
		c.markingPause(gc, c.jdk.remarkOperation, "Pause Remark", timeline.Remark, c.remark)
		if !c.concurrently(gc, c.jdk.rebuildName, vm.EachRegion(c.Heap.Select(nil, isOld), c.scrub)) {
			return
		}
		c.markingPause(gc, c.jdk.cleanupOperation, "Pause Cleanup", timeline.Cleanup, c.cleanup)
		if c.jdk.clearsLast {
			c.concurrentPhase(gc, clearClaimed, c.clearClaimedMarks)
		}
		c.concurrentPhase(gc, "Concurrent Cleanup for Next Mark", func() {
			for _, r := range c.Heap.Regions {
				c.ClearMarks(c.Main(), r)
			}
		})
	})
	if !c.marking {
		gc.Logf(record.Info, "gc,marking", "Concurrent Mark Abort")
	}
	gc.Logf(record.Info, "gc", "Concurrent Mark Cycle %.3fms", record.Millis(took))
	c.marking = false
	c.endOld(gc)
	c.Yield(gc.Account)
}

func (c *collector) concurrentPhase(gc *record.Collection, name string, f func()) {
	gc.Logf(record.Info, "gc,marking", "%s", name)
	took := gc.Concurrent(name, f)
	gc.Logf(record.Info, "gc,marking", "%s %.3fms", name, record.Millis(took))
}

// concurrently runs a phase beside the application and reports whether the cycle goes on.
func (c *collector) concurrently(gc *record.Collection, name string, step func(*gang.Worker) bool) bool {
	c.concurrentPhase(gc, name, func() {
		c.Concurrently(c.markingWorkers(), step, func(status app.Status) bool {
			c.marker.Flush()
			c.attend(status)
			return c.marking
		})
	})
	return c.marking
}

// scanRootRegions marks what the survivors point at, before the next pause moves them.
func (c *collector) scanRootRegions() {
	scan := vm.EachRegion(c.Survey((*heap.Region).Young), func(w *gang.Worker, r *heap.Region) {
		c.ScanLive(w, r, c.marker.Visitor(w))
	})
	c.Gang.Run(c.markingWorkers(), func(w *gang.Worker) { vm.Finish(w, scan) })
}

func (c *collector) markingPause(gc *record.Collection, operation, name string, kind timeline.Kind, f func(*record.Pause)) {
	c.operate(operation, c.markerThread, func() *record.Collection {
		gc.Logf(record.Info, "gc,start", "%s", name)
		before := c.Heap.Usage().Total()
		c.Exclusive(func() {
			p := gc.BeginPause(name, kind)
			p.OnLevel = func(level timeline.Span) { logLevel(gc, record.Debug, level) }
			f(p)
			gc.Logf(record.Info, "gc", "%s %s %.3fms", name, c.Change(before), record.Millis(p.Resume()))
		})
		return gc
	})
}

// finishMarking clears what points weakly at the unmarked. prefix starts the names of the levels.
func (c *collector) finishMarking(p *record.Pause, prefix, unloading string) {
	p.Level(prefix+"Reference Processing", func() { p.References(c.marker.ProcessReferences(p.Level)) })
	p.Level(prefix+"Weak Processing", func() { c.Sweep(c.Main(), c.marker.Fate, c.App.Weak...) })
	p.Level(prefix+unloading, c.UnloadClasses)
}

func (c *collector) remark(p *record.Pause) {
	p.Level("Finalize Marking", func() { c.marker.Complete(nil, vm.Unrecorded) })
	c.finishMarking(p, "", "Class Unloading")
	p.Level("Flush Task Caches", func() { c.Main().Charge(cost.Of(len(c.workers), cost.Thread)) })
	p.Level("Update Remembered Set Tracking Before Rebuild", func() {
		c.Heap.Seal(heap.Old) // a candidate must not grow
		for _, r := range c.Survey(isOld) {
			r.Tracked = r.Live()*100 < c.Heap.RegionWords*mixedLiveness
		}
	})
	p.Level("Reclaim Empty Regions", func() {
		c.Heap.Unscrubbed = true
		c.Reclaim(func(r *heap.Region) bool { return isOld(r) && r.Live() == 0 })
	})
	p.Level("Report Object Count", func() {}) // HotSpot records this step even when it counts nothing
}

// scrub overwrites the dead objects of a region, and adds the references of the others to the remembered sets.
func (c *collector) scrub(w *gang.Worker, r *heap.Region) {
	h := c.Heap
	remember := func(slot heap.Addr) {
		if target := h.Remembers(slot, h.Load(slot)); target != nil && isOld(target) {
			c.remSets.Lock()
			defer c.remSets.Unlock()
			h.Remember(slot)
		}
	}
	h.Walk(r, func(obj heap.Addr, shape heap.Shape) {
		w.Step(cost.Walk)
		if h.Live(obj) {
			vm.ScanObject(w, obj, shape, remember)
		} else {
			h.Fill(obj, shape.Words())
		}
	})
}

func (c *collector) cleanup(p *record.Pause) {
	p.Level("Update Remembered Set Tracking After Rebuild", func() {
		for _, r := range c.Survey(func(r *heap.Region) bool { return isOld(r) && r.Tracked }) {
			c.candidates = append(c.candidates, candidate{r, r.Live()})
		}
	})
	p.Level("Finalize Concurrent Mark Cleanup", func() {
		slices.SortStableFunc(c.candidates, func(a, b candidate) int { return cmp.Compare(a.live, b.live) })
		c.Heap.Unscrubbed = false
		if len(c.candidates) > 0 {
			c.next = timeline.PrepareMixed
		}
	})
}
