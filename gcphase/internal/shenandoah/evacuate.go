package shenandoah

import (
	"cmp"
	"math"
	"slices"

	"github.com/jfrkit/jfrkit/gcphase/internal/app"
	"github.com/jfrkit/jfrkit/gcphase/internal/cost"
	"github.com/jfrkit/jfrkit/gcphase/internal/gang"
	"github.com/jfrkit/jfrkit/gcphase/internal/heap"
	"github.com/jfrkit/jfrkit/gcphase/internal/vm"
)

// A worker is the state of one worker id throughout an evacuation.
type worker struct {
	vm.Copier
	buffer heap.Buffer

	_ [64]byte // keeps neighbours out of one cache line
}

// prepareEvacuation chooses the collection set and evacuates what the roots
// point at, so that the application never sees an object that is yet to move.
func (c *collector) prepareEvacuation() {
	c.pause.Level("  Update Region States", func() { c.Survey(vm.InUse) })
	c.pause.Level("  Choose Collection Set", c.chooseCSet)
	c.pause.Level("  Rebuild Free Set", func() { c.Survey(vm.InUse) })
	for i := range c.workers {
		c.workers[i].Copier = vm.Copier{Heap: c.Heap}
		c.workers[i].buffer = heap.Buffer{Space: heap.Survivor, Words: c.BufferWords(), Limit: math.MaxInt}
	}
	c.scanRoots(c.Gang.Size(), func(w *gang.Worker) func(heap.Addr) {
		return func(slot heap.Addr) {
			if obj := c.Heap.Load(slot); c.Heap.RegionOf(obj).InCSet {
				c.Heap.Store(slot, c.evacuate(w, obj))
			}
		}
	}, c.StrongRoots())
}

// chooseCSet takes the emptiest regions whose objects are sure to fit in the reserve.
func (c *collector) chooseCSet() {
	regions := c.Survey(func(r *heap.Region) bool {
		return vm.InUse(r) && !r.InCSet && r.Live() > 0 && r.Live()*100 < c.Heap.RegionWords*(100-minGarbage)
	})
	slices.SortStableFunc(regions, func(a, b *heap.Region) int { return cmp.Compare(a.Live(), b.Live()) })
	c.cset = c.cset[:0]
	live := 0
	room := min(c.Heap.FreeRegions(), c.percent(reserve))
	for _, r := range regions {
		if c.regionsFor(live+r.Live()) > room {
			break
		}
		r.InCSet = true
		c.cset, live = append(c.cset, r), live+r.Live()
	}
}

// regionsFor returns how many regions the copies of that many words may take.
// Up to an eighth is lost at the end of a buffer, and as much at the end of a region.
func (c *collector) regionsFor(words int) int {
	return (words*4/3+c.Gang.Size()*c.BufferWords())/c.Heap.RegionWords + 2
}

// evacuate returns the copy of obj, which it makes unless another worker has.
func (c *collector) evacuate(slot *gang.Worker, obj heap.Addr) heap.Addr {
	header := c.Heap.Header(obj)
	if header.Forwarded() {
		return header.Forwardee()
	}
	w, words := &c.workers[slot.ID], c.Heap.Shape(obj).Words()
	to := w.Allocate(slot, &w.buffer, words)
	if to == 0 {
		return obj
	}
	to, _ = w.Move(slot, obj, header, to, words)
	return to
}

// evacuation returns the step that empties the collection set.
func (c *collector) evacuation() func(*gang.Worker) bool {
	return vm.EachRegion(c.cset, func(w *gang.Worker, r *heap.Region) {
		c.WalkLive(w, r, func(obj heap.Addr, _ heap.Shape) { c.evacuate(w, obj) })
	})
}

func (c *collector) endEvacuation() {
	c.Main().Charge(cost.Of(app.Threads+len(c.workers), cost.Thread))
	for i := range c.workers {
		if c.Heap.Retire(&c.workers[i].buffer); c.workers[i].buffer.Full() {
			c.err = errNoRoom
		}
	}
}

// update returns the step that points the heap's references at the copies.
// What the application allocates from now on needs no update.
func (c *collector) update() func(*gang.Worker) bool {
	regions := c.Heap.Select(nil, func(r *heap.Region) bool { return vm.InUse(r) && !r.InCSet })
	return vm.EachRegion(regions, func(w *gang.Worker, r *heap.Region) { c.ScanLive(w, r, c.healer(w)) })
}

func (c *collector) healer(*gang.Worker) func(heap.Addr) {
	return func(slot heap.Addr) { c.Heap.Heal(slot) }
}

func (c *collector) trashCSet() {
	c.pause.Level("  Update Region States", func() { c.Survey(vm.InUse) })
	c.pause.Level("  Trash Collection Set", func() { c.Survey(inCSet) })
	c.pause.Level("  Rebuild Free Set", func() { c.Survey(vm.InUse) })
}

// reclaimGarbage frees, after marking, the regions in which it found nothing.
// They include those that the previous cycle left to this one.
func (c *collector) reclaimGarbage() {
	c.Reclaim(func(r *heap.Region) bool { return vm.InUse(r) && r.Live() == 0 })
	c.allow()
}

// reclaimStale frees the evacuated regions once nothing points at them.
func (c *collector) reclaimStale() {
	c.Reclaim(inCSet)
	c.allow()
}

func inCSet(r *heap.Region) bool { return r.InCSet }
