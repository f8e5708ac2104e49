package vm

import (
	"github.com/jfrkit/jfrkit/gcphase/internal/cost"
	"github.com/jfrkit/jfrkit/gcphase/internal/gang"
	"github.com/jfrkit/jfrkit/gcphase/internal/heap"
	"github.com/jfrkit/jfrkit/gcphase/internal/record"
)

// Discovered are the reference objects, by class, whose referents were not yet known to be alive.
type Discovered [heap.Phantom + 1][]heap.Addr

// Adopt moves the references of other to d.
func (d *Discovered) Adopt(other *Discovered) {
	for class := range other {
		d[class] = append(d[class], other[class]...)
		other[class] = other[class][:0]
	}
}

// Counts returns the number of references of each class.
func (d *Discovered) Counts() (counts record.ReferenceCounts) {
	for class := range d {
		counts[class] = len(d[class])
	}
	return counts
}

// A ReferenceStep settles the references of one class.
type ReferenceStep struct {
	Name       string // of the pause level
	Class      heap.Class
	KeepsAlive bool // the referents live on; the others are cleared if nothing else holds them
}

var referenceSteps = []ReferenceStep{
	{"Reconsider SoftReferences", heap.Soft, true},
	{"Notify Soft/WeakReferences", heap.Weak, false},
	{"Notify and keep alive finalizable", heap.Final, true},
	{"Notify PhantomReferences", heap.Phantom, false},
}

// ReferenceSteps returns the steps of reference processing, in order.
func (m *Machine) ReferenceSteps() []ReferenceStep {
	if m.JDK > 17 {
		return referenceSteps[1:] // soft references that are to be kept are never discovered
	}
	return referenceSteps
}

// Discovers reports whether the referents of a class are left to reference processing.
func (m *Machine) Discovers(class heap.Class) bool {
	return class != heap.Plain && class >= m.ReferenceSteps()[0].Class
}

// ReferenceWorkers returns how many workers that many references are worth.
func (m *Machine) ReferenceWorkers(references int) int {
	const perWorker = 1000 // HotSpot's ReferencesPerThread
	return min(1+references/perWorker, m.Gang.Size())
}

// RunOrInline runs task on n workers or, if n is 1, on the main thread as worker 0.
func (m *Machine) RunOrInline(n int, task func(*gang.Worker)) {
	if n == 1 {
		task(m.Main())
	} else {
		m.Gang.Run(n, task)
	}
}

// Settle decides one discovered reference, and returns the slot of its referent.
// If the step keeps that alive, the caller has to trace it.
func (m *Machine) Settle(w *gang.Worker, step ReferenceStep, reference heap.Addr, fate Fate) heap.Addr {
	w.Step(cost.Reference)
	slot := heap.Referent(reference)
	survivor := fate(m.Heap.Load(slot))
	switch {
	case !step.KeepsAlive:
		m.Heap.Store(slot, survivor)
	case step.Class == heap.Final && survivor == 0:
		m.Heap.Deactivate(reference)
	}
	return slot
}
