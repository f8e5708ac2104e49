package g1

import (
	"time"

	"github.com/jfrkit/jfrkit/gcphase/internal/app"
	"github.com/jfrkit/jfrkit/gcphase/internal/cost"
	"github.com/jfrkit/jfrkit/gcphase/internal/gang"
	"github.com/jfrkit/jfrkit/gcphase/internal/heap"
	"github.com/jfrkit/jfrkit/gcphase/internal/vm"
)

// freeBatch is the number of regions that a worker claims at once for freeing.
const freeBatch = 8

// bookkeepThreads and bookkeepRegions stand for the steps that have nothing to keep here.
func bookkeepThreads(w *worker) { w.bookkeep(app.Threads, cost.Thread) }
func bookkeepRegions(w *worker) { w.bookkeep(len(w.Heap.Regions), cost.Region) }

func (w *worker) bookkeep(n int, unit time.Duration) {
	for from, to := -1, 0; from < to; w.Charge(cost.Of(to-from, unit)) {
		from, to = w.step.claims.Claim(w.Worker, n/8, n)
	}
}

func sweepWeakTable(table int) func(*worker) {
	return func(w *worker) {
		gang.Share(w.Worker, &w.step.claims, 1, w.c.App.Weak[table:table+1], func(roots heap.Range) {
			w.c.Sweep(w.Worker, w.c.fate, roots)
		})
	}
}

// keepInPlace forwards an object for which there is no room to itself.
func (w *worker) keepInPlace(obj heap.Addr, header heap.Header, shape heap.Shape) (heap.Addr, bool) {
	w.Step(cost.Copy)
	if winner, won := w.Heap.Forward(obj, header, obj); !won {
		return winner, false
	}
	w.preserved = append(w.preserved, vm.Preserved{Object: obj, Header: header})
	f, size := &w.failure, uint64(shape.Words()*heap.WordBytes)
	if f.ObjectCount == 0 {
		f.FirstSize, f.SmallestSize = size, size
		w.c.anyFailed.Store(true)
	}
	f.ObjectCount++
	f.SmallestSize, f.TotalSize = min(f.SmallestSize, size), f.TotalSize+size
	w.Heap.RegionOf(obj).Failed.Store(true)
	return obj, true
}

// removeSelfForwards leaves only the objects that stayed in the regions that could not be emptied.
func (w *worker) removeSelfForwards() {
	h := w.Heap
	remember := func(slot heap.Addr) {
		if h.Remembers(slot, h.Load(slot)) != nil {
			w.cards = heap.AppendCard(w.cards, slot)
		}
	}
	gang.Share(w.Worker, &w.step.claims, 1, w.c.cset, func(r *heap.Region) {
		if !r.Failed.Load() {
			return
		}
		h.Walk(r, func(obj heap.Addr, shape heap.Shape) {
			w.Step(cost.Walk)
			if h.Header(obj) == heap.Forwarding(obj) {
				h.SetHeader(obj, 0)
				vm.ScanObject(w.Worker, obj, shape, remember)
			} else {
				h.Fill(obj, shape.Words())
			}
		})
	})
}

func (w *worker) restoreHeaders() {
	gang.Share(w.Worker, &w.step.claims, 1, w.c.workers, func(owner *worker) {
		w.Step(cost.Of(len(owner.preserved), cost.Slot))
		for _, p := range owner.preserved {
			w.Heap.SetHeader(p.Object, p.Header)
		}
	})
}

func freePhase(r *heap.Region) *phase {
	if r.Young() {
		return youngFreeCSet
	}
	return nonYoungFreeCSet
}

// free releases an evacuated region, or makes it old if objects stayed in it.
func (w *worker) free(r *heap.Region) {
	w.Step(cost.FreeRegion)
	if r.Failed.Load() {
		r.Reuse(heap.Old, r.Top)
	} else {
		r.Release()
	}
}

func (w *worker) freeRegions() {
	gang.Share(w.Worker, &w.step.claims, freeBatch, w.c.cset, func(r *heap.Region) {
		w.timed(freePhase(r), func() { w.free(r) })
	})
}

// freeRegionsWithCopies has JDK 12's fault: a worker commits the event
// of its first region of a kind again for each further one.
func (w *worker) freeRegionsWithCopies() {
	var current *phase
	var span int
	gang.Share(w.Worker, &w.step.claims, freeBatch, w.c.cset, func(r *heap.Region) {
		start, p := w.Now(), freePhase(r)
		if p == current {
			w.free(r)
			w.c.pause.Repeat(w.Worker, span)
		} else {
			current, span = p, w.c.pause.Enter(w.Worker, p.name, w.c.round)
			w.free(r)
			w.c.pause.Leave(w.Worker, span)
		}
		w.times.add(p, w.Now()-start)
	})
}
