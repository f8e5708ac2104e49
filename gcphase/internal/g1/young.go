package g1

import (
	"cmp"
	"slices"
	"sync/atomic"

	"github.com/jfrkit/jfrkit/gcphase/internal/app"
	"github.com/jfrkit/jfrkit/gcphase/internal/cost"
	"github.com/jfrkit/jfrkit/gcphase/internal/gang"
	"github.com/jfrkit/jfrkit/gcphase/internal/heap"
	"github.com/jfrkit/jfrkit/gcphase/internal/record"
	"github.com/jfrkit/jfrkit/gcphase/internal/vm"
	"github.com/jfrkit/jfrkit/timeline"
)

// youngPause is the state of a young or mixed pause.
type youngPause struct {
	pause *record.Pause
	kind  timeline.Kind
	round timeline.Round

	threshold int // the age from which objects are promoted

	cset     []*heap.Region
	added    []*heap.Region // the part of cset that the current round evacuates
	optional int            // candidates to be evacuated if time is left

	classRootsScanned atomic.Bool
	anyFailed         atomic.Bool
	info              record.EvacuationInformation
}

var pauseTypes = map[timeline.Kind]string{
	timeline.Young:           "Normal",
	timeline.ConcurrentStart: "Concurrent Start",
	timeline.PrepareMixed:    "Prepare Mixed",
	timeline.Mixed:           "Mixed",
}

func (c *collector) collectYoung() {
	c.Yield(c.operate(allocationOperation, c.Caller(), c.pauseYoung).Account)
}

func (c *collector) pauseYoung() *record.Collection {
	gc := c.Rec.Begin("G1New", evacuationCause, c.Rec.VMThread)
	before := c.summarize(gc, "Before GC")
	kind := c.next
	if kind == timeline.Young && !c.marking && before.Bytes[heap.Old]*100 > c.Heap.Bytes()*markingOccupancy && c.Allows() {
		kind = timeline.ConcurrentStart
	}
	c.logYoungStart(gc, kind)
	c.Exclusive(func() {
		c.youngPause = youngPause{pause: gc.BeginPause("GC Pause", kind), kind: kind, threshold: c.tenuringThreshold(), cset: c.cset[:0]}
		for _, w := range c.workers {
			w.reset()
		}
		c.runStages(c.jdk.stages)
		c.mergeAges()
		gc.Ages(&c.ages)
		c.pause.Count(c.workItems())
		c.pause.Resume()
	})
	c.sizeEden()
	after := c.summarize(gc, "After GC")
	c.logYoungEnd(gc, before, after)

	c.info.Instant = gc.Instant()
	c.info.AllocationRegions = uint32(before.Regions[heap.Free] + int(c.info.RegionsFreed) - after.Regions[heap.Free])
	c.info.AllocationRegionsUsedAfter = uint64(after.Total()-before.Total()) + c.info.CSetUsedBefore - c.info.CSetUsedAfter
	gc.Evacuated(&c.info, &c.ages, before, after)
	gc.End()
	record.Commit(c.Rec, &record.YoungGarbageCollection{Interval: gc.Interval(), TenuringThreshold: uint32(c.threshold)})
	record.Commit(c.Rec, &record.G1GarbageCollection{Interval: gc.Interval(), Type: pauseTypes[kind]})
	return gc
}

func (c *collector) startsMarking() bool   { return c.kind == timeline.ConcurrentStart }
func (c *collector) preparesMixed() bool   { return c.kind == timeline.PrepareMixed }
func (c *collector) failed() bool          { return c.anyFailed.Load() }
func (c *collector) inOptionalRound() bool { return c.round == timeline.Optional }
func (c *collector) hasTimeLeft() bool {
	return c.optional > 0 && !c.failed() && c.pause.Elapsed() < c.pauseTarget()
}

func (c *collector) visitThreads() { c.Main().Charge(cost.Of(app.Threads, cost.Thread)) }

func (c *collector) retireTLABs() {
	c.visitThreads()
	c.App.Retire()
}

func (c *collector) clearClaimedMarks() {
	c.Main().Charge(cost.Of(c.App.Globals[0].Len(), cost.Slot))
}

// chooseCSet takes all young regions and, in a mixed pause, the best old ones that there is room for.
func (c *collector) chooseCSet() {
	c.cset = append(c.cset, c.Survey((*heap.Region).Young)...)
	if c.kind != timeline.Mixed {
		return
	}
	room := (c.Heap.FreeRegions() - c.survivorRegions()) * c.Heap.RegionWords / 2
	n := 1
	for limit := min(len(c.candidates), len(c.Heap.Regions)*mixedShare/100); n < limit && room > 0; n++ {
		room -= c.candidates[n].live
	}
	c.optional = n / 3
	c.takeCandidates(n - c.optional)
	for _, candidate := range c.candidates[:c.optional] {
		candidate.region.Optional = true
	}
}

func (c *collector) takeCandidates(n int) {
	for _, candidate := range c.candidates[:n] {
		c.cset = append(c.cset, candidate.region)
	}
	c.candidates = c.candidates[n:]
}

func (c *collector) registerRegions() {
	for _, r := range c.Heap.Regions {
		r.ScanTop = r.Bottom
	}
	for _, r := range c.Survey(isOld) {
		r.ScanTop = r.Top
	}
	c.Heap.Seal(heap.Survivor)
	c.beginRound(c.cset)
}

func (c *collector) addOptionalRegions() {
	first := len(c.cset)
	c.takeCandidates(c.optional)
	c.round, c.optional = timeline.Optional, 0
	c.beginRound(c.cset[first:])
}

func (c *collector) beginRound(regions []*heap.Region) {
	c.added = regions
	for _, r := range regions {
		r.InCSet, r.ScanTop, r.CodeRoots = true, r.Bottom, r.CodeRoots[:0]
		c.info.CSetUsedBefore += uint64(r.Used() * heap.WordBytes)
	}
	vm.ScanRoots(c.Main(), func(slot heap.Addr) {
		if r := c.Heap.RegionOf(c.Heap.Load(slot)); r.InCSet {
			r.CodeRoots = append(r.CodeRoots, slot)
		}
	}, c.App.Code)
}

// processReferences settles the references that copying discovered.
// Referents that live on are copied in rounds of their own.
func (c *collector) processReferences() {
	for _, candidate := range c.candidates[:c.optional] {
		candidate.region.Optional = false
	}
	c.round = timeline.References
	all := &c.workers[0].discovered
	for _, w := range c.workers[1:] {
		all.Adopt(&w.discovered)
	}
	counts := all.Counts()
	for _, step := range c.ReferenceSteps() {
		c.pause.Level(step.Name, func() {
			if references := all[step.Class]; len(references) > 0 {
				c.pause.Level(step.Name, func() { c.settle(step, references) })
				all[step.Class] = references[:0]
			}
		})
	}
	c.pause.References(counts)
	c.endEvacuation()
}

func (c *collector) endEvacuation() {
	c.round = timeline.Main
	slices.SortFunc(c.cset, func(a, b *heap.Region) int { return cmp.Compare(a.Bottom, b.Bottom) })
	for _, w := range c.workers {
		c.Heap.Retire(&w.survivor)
		c.Heap.Retire(&w.old)
	}
}

func (c *collector) settle(step vm.ReferenceStep, references []heap.Addr) {
	var claims gang.Counter
	n := c.ReferenceWorkers(len(references))
	c.queues.Reset(n)
	c.RunOrInline(n, func(slot *gang.Worker) {
		w := c.worker(slot)
		gang.Share(slot, &claims, 32, references, func(reference heap.Addr) {
			w.visit(c.Settle(slot, step, reference, c.fate))
		})
		w.evacuateFollowers()
	})
}

// fate is the [vm.Fate] of an object once evacuation is complete.
func (c *collector) fate(obj heap.Addr) heap.Addr {
	if c.Heap.RegionOf(obj).InCSet && !c.Heap.Header(obj).Forwarded() {
		return 0
	}
	return c.Heap.Resolve(obj)
}

// mergeWorkers gathers what the workers counted while copying.
func (c *collector) mergeWorkers(by *gang.Worker) {
	for _, w := range c.workers {
		by.Charge(cost.Thread)
		w.times.count(objCopy, copiedBytes, w.Copied*heap.WordBytes)
		w.times.count(objCopy, labWaste, (w.survivor.Waste+w.old.Waste)*heap.WordBytes)
		w.times.count(objCopy, labUndoWaste, w.UndoWaste*heap.WordBytes)
		c.info.BytesCopied += uint64(w.Copied * heap.WordBytes)
	}
}

// prepareForMutator ends the pause and decides on the next.
func (c *collector) prepareForMutator() {
	c.Heap.RebuildFreeList()
	c.info.CSetRegions = uint32(len(c.cset))
	for _, r := range c.cset {
		c.Main().Charge(cost.Region)
		c.info.CSetUsedAfter += uint64(r.Used() * heap.WordBytes)
		if r.Space == heap.Free {
			c.info.RegionsFreed++
		}
	}
	c.Heap.DirtyCards = c.Heap.DirtyCards[:0]
	for _, w := range c.workers {
		c.Heap.DirtyCards = append(c.Heap.DirtyCards, w.redirtied...)
		if w.failure.ObjectCount > 0 {
			c.pause.Fail(w.failure)
		}
	}
	if c.next = timeline.Young; len(c.candidates) > 0 {
		c.next = timeline.Mixed
	}
	if c.startsMarking() {
		c.startMarking()
	}
}

func isOld(r *heap.Region) bool { return r.Space == heap.Old }
