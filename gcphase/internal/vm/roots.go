package vm

import (
	"slices"

	"github.com/jfrkit/jfrkit/gcphase/internal/cost"
	"github.com/jfrkit/jfrkit/gcphase/internal/gang"
	"github.com/jfrkit/jfrkit/gcphase/internal/heap"
)

// StrongRoots returns all the roots that keep objects alive.
func (m *Machine) StrongRoots() []heap.Range {
	return slices.Concat(m.App.Stacks, m.App.Globals, []heap.Range{m.App.Code})
}

// ScanRoots calls visit for each slot of the roots.
func ScanRoots(w *gang.Worker, visit func(slot heap.Addr), roots ...heap.Range) {
	for _, r := range roots {
		for slot := r.Start; slot < r.End; slot++ {
			w.Step(cost.Root)
			visit(slot)
		}
	}
}

// ShareRoots is ScanRoots for those of the roots that w claims.
func ShareRoots(w *gang.Worker, claims *gang.Counter, visit func(slot heap.Addr), roots []heap.Range) {
	gang.Share(w, claims, 1, roots, func(r heap.Range) { ScanRoots(w, visit, r) })
}

// A Fate returns where an object is after a collection, or 0 if it has died.
type Fate func(obj heap.Addr) heap.Addr

// Sweep updates or clears weak roots.
func (m *Machine) Sweep(w *gang.Worker, fate Fate, roots ...heap.Range) {
	ScanRoots(w, func(slot heap.Addr) {
		if obj := m.Heap.Load(slot); obj != 0 {
			m.Heap.Store(slot, fate(obj))
		}
	}, roots...)
}

// UnloadClasses looks for class loaders and compiled code that have died.
// The application drops none, so this only takes time.
func (m *Machine) UnloadClasses() {
	m.Main().Charge(cost.Of(m.App.Globals[0].Len()+m.App.Code.Len(), cost.Class))
}
