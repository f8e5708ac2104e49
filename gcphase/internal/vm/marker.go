package vm

import (
	"github.com/jfrkit/jfrkit/gcphase/internal/cost"
	"github.com/jfrkit/jfrkit/gcphase/internal/gang"
	"github.com/jfrkit/jfrkit/gcphase/internal/heap"
	"github.com/jfrkit/jfrkit/gcphase/internal/record"
)

// A Marker finds the objects that were reachable when it started: a snapshot
// at the beginning. Slots that point at an evacuated object are updated on the way.
type Marker struct {
	m           *Machine
	heap        *heap.Heap
	queues      *Queues
	discovered  []Discovered // by worker
	discovering bool
}

// NewMarker returns an idle marker.
func (m *Machine) NewMarker() *Marker {
	return &Marker{m: m, heap: m.Heap}
}

// Start begins marking the regions that satisfy subject, and drops any marking under way.
// Objects elsewhere, and those allocated later, count as live.
func (k *Marker) Start(subject func(*heap.Region) bool) {
	workers := k.m.Gang.Size()
	k.queues, k.discovered, k.discovering = NewQueues(workers), make([]Discovered, workers), true
	for _, r := range k.heap.Regions {
		k.heap.ClearMarks(r)
	}
	for _, r := range k.m.Survey(subject) {
		r.MarkTop = r.Top
	}
	k.heap.Marking, k.heap.Overwritten, k.heap.Unscrubbed = true, k.heap.Overwritten[:0], false
}

// Visitor returns the function with which w marks the object in a slot.
func (k *Marker) Visitor(w *gang.Worker) func(slot heap.Addr) {
	return func(slot heap.Addr) { k.mark(w, k.heap.Heal(slot)) }
}

func (k *Marker) mark(w *gang.Worker, obj heap.Addr) {
	if k.heap.Mark(obj) {
		k.queues.Of(w.ID).Push(obj)
	}
}

// Flush marks what the application has overwritten. No worker may be running.
func (k *Marker) Flush() {
	for _, obj := range k.heap.Overwritten {
		k.mark(k.m.Main(), k.heap.Resolve(obj))
	}
	k.heap.Overwritten = k.heap.Overwritten[:0]
}

// Step scans one marked object, and reports whether w found one.
func (k *Marker) Step(w *gang.Worker) bool {
	obj, ok := k.queues.Of(w.ID).Pop()
	if !ok {
		if obj, ok = k.queues.Steal(w); !ok {
			return false
		}
	}
	h := k.heap
	shape := h.Shape(obj)
	w.Step(cost.Mark + cost.Of(shape.Refs(), cost.Slot))
	h.RegionOf(obj).Marked.Add(int64(shape.Words()))
	slots := shape.Slots(obj)
	if class := shape.Class(); k.m.Discovers(class) && k.discovering && !h.Live(h.Heal(slots.Start)) {
		k.discovered[w.ID][class] = append(k.discovered[w.ID][class], obj)
		slots.Start++
	}
	for slot := slots.Start; slot < slots.End; slot++ {
		k.mark(w, h.Heal(slot))
	}
	return true
}

func (k *Marker) drain(w *gang.Worker) {
	for done := false; !done; done = k.queues.Offer(w) {
		Finish(w, k.Step)
	}
}

// Complete marks, with the application stopped, all that the roots and the
// queues lead to. Each worker calls around, which must call work.
func (k *Marker) Complete(roots []heap.Range, around func(w *gang.Worker, work func())) {
	k.m.Main().Charge(cost.Of(len(k.heap.Overwritten), cost.Slot))
	k.Flush()
	k.heap.Marking = false
	var claims gang.Counter
	k.queues.Reset(k.m.Gang.Size())
	k.m.Trace(func(w *gang.Worker) {
		around(w, func() {
			ShareRoots(w, &claims, k.Visitor(w), roots)
			k.drain(w)
		})
	})
}

// Unrecorded runs a worker's task without an event.
func Unrecorded(_ *gang.Worker, work func()) { work() }

// ProcessReferences settles the references that marking discovered, and returns their numbers.
// Each step is run by level.
func (k *Marker) ProcessReferences(level func(name string, f func())) record.ReferenceCounts {
	k.discovering = false
	var all Discovered
	for i := range k.discovered {
		all.Adopt(&k.discovered[i])
	}
	for _, step := range k.m.ReferenceSteps() {
		level(step.Name, func() {
			var claims gang.Counter
			n := k.m.ReferenceWorkers(len(all[step.Class]))
			k.queues.Reset(n)
			k.m.RunOrInline(n, func(w *gang.Worker) {
				gang.Share(w, &claims, 32, all[step.Class], func(reference heap.Addr) {
					k.mark(w, k.heap.Load(k.m.Settle(w, step, reference, k.Fate)))
				})
				k.drain(w)
			})
		})
	}
	return all.Counts()
}

// Fate is the [Fate] of an object once marking is complete.
func (k *Marker) Fate(obj heap.Addr) heap.Addr {
	if obj = k.heap.Resolve(obj); k.heap.Live(obj) {
		return obj
	}
	return 0
}

// WalkLive calls f for each live object of a region.
func (m *Machine) WalkLive(w *gang.Worker, r *heap.Region, f func(heap.Addr, heap.Shape)) {
	m.Heap.Walk(r, func(obj heap.Addr, shape heap.Shape) {
		if shape.Class() != heap.Filler && m.Heap.Live(obj) {
			w.Step(cost.Walk)
			f(obj, shape)
		}
	})
}

// ScanObject calls visit for each slot of an object.
func ScanObject(w *gang.Worker, obj heap.Addr, shape heap.Shape, visit func(slot heap.Addr)) {
	w.Charge(cost.Of(shape.Refs(), cost.Slot))
	for slots := shape.Slots(obj); slots.Start < slots.End; slots.Start++ {
		visit(slots.Start)
	}
}

// ScanLive calls visit for each slot of the live objects of a region.
func (m *Machine) ScanLive(w *gang.Worker, r *heap.Region, visit func(slot heap.Addr)) {
	m.WalkLive(w, r, func(obj heap.Addr, shape heap.Shape) { ScanObject(w, obj, shape, visit) })
}
