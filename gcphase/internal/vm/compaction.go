package vm

import (
	"github.com/jfrkit/jfrkit/gcphase/internal/cost"
	"github.com/jfrkit/jfrkit/gcphase/internal/gang"
	"github.com/jfrkit/jfrkit/gcphase/internal/heap"
)

// A Compaction slides the marked objects of the whole heap together.
// Its Workers run three tasks: Plan; AdjustRoots and AdjustHeap; Move.
type Compaction struct {
	Workers int

	m       *Machine
	regions []*heap.Region
	roots   []heap.Range
	lanes   []compactionLane

	planned, adjusted, rootsAdjusted gang.Counter
}

// A compactionLane is the regions that one worker compacts into each other.
type compactionLane struct {
	regions   []*heap.Region
	tops      []heap.Addr // after the move
	preserved []Preserved
}

// Preserved is a header that a forwarding pointer has displaced.
type Preserved struct {
	Object heap.Addr
	Header heap.Header
}

// NewCompaction prepares to compact a heap whose marking is complete.
func (m *Machine) NewCompaction() *Compaction {
	c := &Compaction{m: m, regions: m.Heap.Select(nil, InUse), roots: append(m.StrongRoots(), m.App.Weak...)}
	// Each worker leaves one region partly filled.
	c.Workers = min(m.Gang.Size(), len(m.Heap.Regions)/16)
	c.lanes = make([]compactionLane, c.Workers)
	return c
}

// Plan gives each live object its new address.
func (c *Compaction) Plan(w *gang.Worker) {
	h, lane := c.m.Heap, &c.lanes[w.ID]
	filling := 0
	gang.Share(w, &c.planned, 1, c.regions, func(r *heap.Region) {
		lane.regions, lane.tops = append(lane.regions, r), append(lane.tops, r.Bottom)
		c.m.WalkLive(w, r, func(obj heap.Addr, shape heap.Shape) {
			if lane.tops[filling]+heap.Addr(shape.Words()) > lane.regions[filling].End {
				filling++
			}
			to := lane.tops[filling]
			lane.tops[filling] += heap.Addr(shape.Words())
			if header := h.Header(obj); header.Hash() != 0 {
				lane.preserved = append(lane.preserved, Preserved{to, header})
			}
			h.SetHeader(obj, heap.Forwarding(to))
		})
	})
}

// AdjustRoots points the roots at the new addresses.
func (c *Compaction) AdjustRoots(w *gang.Worker) { ShareRoots(w, &c.rootsAdjusted, c.Adjust, c.roots) }

// AdjustHeap points the objects' references at the new addresses.
func (c *Compaction) AdjustHeap(w *gang.Worker) {
	gang.Share(w, &c.adjusted, 1, c.regions, func(r *heap.Region) { c.m.ScanLive(w, r, c.Adjust) })
}

// Adjust points a slot at the new address of its object.
func (c *Compaction) Adjust(slot heap.Addr) {
	h := c.m.Heap
	if obj := h.Load(slot); obj != 0 {
		h.Store(slot, h.Header(obj).Forwardee())
	}
}

// Move copies the objects.
func (c *Compaction) Move(w *gang.Worker) {
	h, lane := c.m.Heap, &c.lanes[w.ID]
	for _, r := range lane.regions {
		c.m.WalkLive(w, r, func(obj heap.Addr, shape heap.Shape) {
			w.Charge(cost.Of(shape.Words(), cost.Word))
			h.Copy(h.Header(obj).Forwardee(), obj, shape.Words(), 0)
		})
	}
	for _, p := range lane.preserved {
		h.SetHeader(p.Object, p.Header)
	}
}

// Finish makes the filled regions old and frees the rest.
func (c *Compaction) Finish() {
	h := c.m.Heap
	for _, lane := range c.lanes {
		for i, r := range lane.regions {
			c.m.ClearMarks(c.m.Main(), r)
			r.Reuse(heap.Old, lane.tops[i])
		}
	}
	c.m.Reclaim(func(r *heap.Region) bool { return InUse(r) && r.Used() == 0 })
	h.Seal(heap.Survivor)
	h.Seal(heap.Old)
	clear(h.Dirty)
	h.DirtyCards = h.DirtyCards[:0]
	c.m.App.Retire()
}
