package g1

import (
	"github.com/jfrkit/jfrkit/gcphase/internal/gang"
	"github.com/jfrkit/jfrkit/gcphase/internal/record"
	"github.com/jfrkit/jfrkit/gcphase/internal/vm"
	"github.com/jfrkit/jfrkit/timeline"
)

// collectFull compacts the whole heap in one pause.
func (c *collector) collectFull(operation, cause string) {
	c.Yield(c.operate(operation, c.Caller(), func() *record.Collection { return c.pauseFull(cause) }).Account)
}

func (c *collector) pauseFull(cause string) *record.Collection {
	gc := c.Rec.Begin("G1Full", cause, c.Rec.VMThread)
	before := c.summarize(gc, "Before GC")
	gc.Logf(record.Info, "gc,start", "Pause Full (%s)", cause)
	c.marking, c.candidates, c.next = false, nil, timeline.Young
	c.resetHotCards()
	c.Exclusive(func() {
		p := gc.BeginPause("GC Pause", timeline.Full)
		p.OnLevel = func(level timeline.Span) {
			if level.Depth == 0 {
				logLevel(gc, record.Info, level)
			} else {
				logLevel(gc, record.Debug, level)
			}
		}
		c.compact(p)
		gc.Ages(&c.ages) // HotSpot repeats the last young pause's, although no survivor is left
		p.Resume()
	})
	if c.sizeEden(); c.edenRegions == 0 {
		c.err = vm.ErrOutOfMemory
	}
	c.logEnd(gc, "Pause Full ("+cause+")", before, c.summarize(gc, "After GC"))
	c.endOld(gc)
	return gc
}

func (c *collector) compact(p *record.Pause) {
	p.Level("Phase 1: Mark live objects", func() {
		c.marker.Start(vm.InUse)
		c.marker.Complete(c.StrongRoots(), vm.Unrecorded)
		c.finishMarking(p, "Phase 1: ", "Class Unloading and Cleanup")
	})
	compaction := c.NewCompaction()
	task := func(name string, f func(*gang.Worker)) {
		p.Level(name, func() { c.Gang.Run(compaction.Workers, f) })
	}
	task(c.jdk.prepareName, compaction.Plan)
	task("Phase 3: Adjust pointers", func(w *gang.Worker) {
		compaction.AdjustRoots(w)
		compaction.AdjustHeap(w)
	})
	task("Phase 4: Compact heap", compaction.Move)
	if c.jdk.resetName != "" {
		p.Level(c.jdk.resetName, compaction.Finish)
	} else {
		compaction.Finish()
	}
}
