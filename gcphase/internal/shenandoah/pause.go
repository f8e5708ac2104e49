package shenandoah

import (
	"github.com/jfrkit/jfrkit/gcphase/internal/cost"
	"github.com/jfrkit/jfrkit/gcphase/internal/gang"
	"github.com/jfrkit/jfrkit/gcphase/internal/heap"
	"github.com/jfrkit/jfrkit/gcphase/internal/vm"
	"github.com/jfrkit/jfrkit/timeline"
)

// degenerate does the rest of a cycle in one pause. If that frees too little, a full collection follows.
func (c *collector) degenerate(from point) {
	c.stats.degenerated[from]++
	c.stop("Pause Degenerated GC ("+pointNames[from]+")", "Pause Degenerated GC", timeline.Degenerated, func() {
		if from <= duringMark {
			c.degenerateMark(from)
			c.pending = c.evacuation()
		}
		if from <= duringEvacuation {
			c.finishPending("  Evacuation")
			c.pause.Level("  Manage GCLABs", c.endEvacuation)
			c.pending = c.update()
		}
		c.finishPending("  Update References")
		c.parallel("  Degen Update Roots", c.Gang.Size(), c.rootScan("    DU: ", true, c.healer))
		c.trashCSet()
		// HotSpot gives this short task, which fixes the threads' stacks, the name of the whole pause.
		c.Gang.Run(c.Gang.Size(), func(w *gang.Worker) {
			c.timed(w, "Pause Degenerated GC (N)", func() { w.Step(cost.Thread) })
		})
		c.pause.Level("  Cleanup", c.reclaimStale)
	})
	if c.App.Allowance < c.percent(progressFree) {
		c.stats.upgraded++
		c.collectFull()
	}
}

func (c *collector) degenerateMark(from point) {
	if from == duringMark {
		c.mark("  Finish Mark", nil)
	} else {
		c.marker.Start(vm.InUse)
		var claims gang.Counter
		roots := c.StrongRoots()
		c.mark("  Degen STW Mark", func(w *gang.Worker) { vm.ShareRoots(w, &claims, c.marker.Visitor(w), roots) })
	}
	c.purge()
	c.reclaimGarbage()
	c.prepareEvacuation()
}

func (c *collector) purge() {
	c.pause.Level("    System Purge", func() {
		c.pause.Level("      Weak Roots", c.sweepWeakRoots)
		c.pause.Level("      Unload Classes", c.UnloadClasses)
	})
}

func (c *collector) finishPending(name string) {
	c.parallel(name, c.Gang.Size(), func(w *gang.Worker) { vm.Finish(w, c.pending) })
}

// collectFull compacts the whole heap in one pause.
func (c *collector) collectFull() {
	if c.stats.full++; c.gc.Account.Cause == explicit {
		c.stats.explicitFull++
	}
	c.stop("Pause Full", "Pause Full GC", timeline.Full, func() {
		c.pause.Level("  Prepare", func() { c.marker.Start(vm.InUse) })
		c.mark("  Mark", c.rootScan("    FM: ", false, c.marker.Visitor))
		c.purge()
		compaction := c.NewCompaction()
		c.parallel("  Calculate Addresses", compaction.Workers, compaction.Plan)
		adjustRoots := c.rootScan("    FA: ", true, func(*gang.Worker) func(heap.Addr) { return compaction.Adjust })
		c.parallel("  Adjust Pointers", compaction.Workers, func(w *gang.Worker) {
			adjustRoots(w)
			compaction.AdjustHeap(w)
		})
		c.parallel("  Copy Objects", compaction.Workers, compaction.Move)
		c.pause.Level("  Rebuild Free Set", compaction.Finish)
	})
	if c.allow(); c.App.Allowance <= 0 {
		c.err = vm.ErrOutOfMemory
	}
}
