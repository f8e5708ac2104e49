package shenandoah

import (
	"github.com/jfrkit/jfrkit/gcphase/internal/app"
	"github.com/jfrkit/jfrkit/gcphase/internal/gang"
	"github.com/jfrkit/jfrkit/gcphase/internal/heap"
	"github.com/jfrkit/jfrkit/gcphase/internal/record"
	"github.com/jfrkit/jfrkit/gcphase/internal/vm"
)

// A point is where in a cycle memory ran out.
type point int

const (
	outsideOfCycle point = iota
	duringMark
	duringEvacuation
	duringUpdateRefs
	nowhere
)

var pointNames = [nowhere]string{"Outside of Cycle", "Mark", "Evacuation", "Update Refs"}

const unloading = " (unload classes)"

// cycle runs a concurrent cycle. If memory runs out, a pause under a new id finishes it.
func (c *collector) cycle(cause string) {
	var failure point
	c.collect(cause, func() { failure = c.runConcurrently() })
	if failure != nowhere {
		c.collectDegenerated(failure)
		return
	}
	c.stats.concurrent++
	if cause == explicit {
		c.stats.explicitConcurrent++
	}
}

func (c *collector) runConcurrently() point {
	suffix := "" // that later releases give more phases
	if c.JDK > 21 {
		suffix = unloading
	}
	c.briefly("Concurrent reset"+suffix, "Concurrent Reset", c.resetMarks)
	c.cyclePause("ShenandoahInitMark", "Pause Init Mark", unloading, func() {
		c.pause.Level("  Update Region States", func() { c.marker.Start(vm.InUse) })
		c.scanRoots(c.Gang.Size(), c.marker.Visitor, c.App.Stacks)
	})
	c.briefly("Concurrent marking roots", "Concurrent Mark Roots", func() {
		c.scanRoots(c.concurrentWorkers(), c.marker.Visitor, c.StrongRoots()[app.Threads:])
	})
	if !c.concurrently("Concurrent marking"+unloading, "Concurrent Marking", c.marker.Step) {
		return duringMark
	}
	c.cyclePause("ShenandoahFinalMarkStartEvac", "Pause Final Mark", unloading, func() {
		c.mark("  Finish Mark", nil)
		c.prepareEvacuation()
	})
	c.briefly("Concurrent weak roots"+suffix, "Concurrent Weak Roots", c.sweepWeakRoots)
	first := func() { c.briefly("Concurrent cleanup"+suffix, "Concurrent Cleanup", c.reclaimGarbage) }
	second := func() { c.briefly("Concurrent class unloading", "Concurrent Class Unloading", c.UnloadClasses) }
	if c.JDK > 21 {
		first, second = second, first
	}
	first()
	second()
	if len(c.cset) == 0 {
		return nowhere
	}
	if !c.concurrently("Concurrent evacuation", "Concurrent Evacuation", c.evacuation()) {
		return duringEvacuation
	}
	if c.NoUpdateRefs {
		c.endEvacuation()
		return nowhere
	}
	c.cyclePause("ShenandoahInitUpdateRefs", "Pause Init Update Refs", "", func() {
		c.pause.Level("  Manage GCLABs", c.endEvacuation)
	})
	if !c.concurrently("Concurrent update references", "Concurrent Update Refs", c.update()) {
		return duringUpdateRefs
	}
	c.cyclePause("ShenandoahFinalUpdateRefs", "Pause Final Update Refs", "", func() {
		c.scanRoots(c.Gang.Size(), c.healer, append(c.StrongRoots(), c.App.Weak...))
		c.trashCSet()
	})
	c.briefly("Concurrent cleanup"+suffix, "Concurrent Cleanup", c.reclaimStale)
	return nowhere
}

// briefly runs a concurrent phase that is too short for the application to get a turn.
func (c *collector) briefly(name, title string, f func()) {
	c.gc.Logf(record.Info, "gc,start", "%s", name)
	took := c.gc.Concurrent(name, f)
	c.stats.phase("", title).add(took)
	c.gc.Logf(record.Info, "gc", "%s %.3fms", name, record.Millis(took))
}

// concurrently runs step beside the application, and reports whether memory lasted.
// Each worker's part is an event of its own, under the title.
func (c *collector) concurrently(name, title string, step func(*gang.Worker) bool) (finished bool) {
	c.pending = step
	c.briefly(name, title, func() {
		var shifts []vm.Shift
		shifts, finished = c.Concurrently(c.concurrentWorkers(), step, func(status app.Status) bool {
			c.marker.Flush()
			// At the end of the run the application waits for the cycle.
			return status != app.OutOfRegions || !c.Allows()
		})
		for _, s := range shifts {
			c.gc.ConcurrentWork(title, s.Thread, s.Start, s.End)
		}
	})
	return finished
}

func (c *collector) scanRoots(n int, visitor func(*gang.Worker) func(heap.Addr), roots []heap.Range) {
	var claims gang.Counter
	c.Gang.Run(n, func(w *gang.Worker) { vm.ShareRoots(w, &claims, visitor(w), roots) })
}

func (c *collector) resetMarks() {
	reset := vm.EachRegion(c.Heap.Regions, c.ClearMarks)
	c.Gang.Run(c.concurrentWorkers(), func(w *gang.Worker) { vm.Finish(w, reset) })
}

// mark completes the marking in a pause. Each worker first runs scanRoots, if there is one.
func (c *collector) mark(name string, scanRoots func(*gang.Worker)) {
	c.pause.Level(name, func() {
		c.marker.Complete(nil, func(w *gang.Worker, drain func()) {
			if scanRoots != nil {
				c.timed(w, name, func() { scanRoots(w) })
			}
			c.timed(w, name, drain)
		})
		c.references = c.marker.ProcessReferences(func(_ string, f func()) { f() })
	})
	// No region may grow now that it can be freed or evacuated.
	c.App.Retire()
	c.Heap.Seal(heap.Survivor)
}

func (c *collector) sweepWeakRoots() { c.Sweep(c.Main(), c.marker.Fate, c.App.Weak...) }
