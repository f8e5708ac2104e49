package g1

import (
	"math"
	"time"

	"github.com/jfrkit/jfrkit/gcphase/internal/cost"
	"github.com/jfrkit/jfrkit/gcphase/internal/gang"
	"github.com/jfrkit/jfrkit/gcphase/internal/heap"
	"github.com/jfrkit/jfrkit/gcphase/internal/record"
	"github.com/jfrkit/jfrkit/gcphase/internal/vm"
	"github.com/jfrkit/jfrkit/timeline"
)

// While it scans, a worker whose queue grows past trimAbove copies until trimTo tasks are left.
const trimAbove, trimTo = 129, 64

// A worker is the state of one worker id throughout a pause.
type worker struct {
	*gang.Worker // of the current task
	vm.Copier
	c     *collector
	queue *vm.Queue // slots that point into the collection set

	step    *step
	depth   int // of open events
	times   phaseTimes
	trimmed time.Duration // spent copying within the open events

	survivor, old heap.Buffer
	ages          record.AgeTable
	discovered    vm.Discovered
	optionalRefs  []heap.Addr // slots that point into optional regions
	claimed       []heap.Card // to be scanned
	divided       int         // of claimed
	cards         []heap.Card // that a remembered set must learn of
	redirtied     []heap.Card

	preserved []vm.Preserved
	failure   record.CopyFailed
}

func (c *collector) newWorker(id int) *worker {
	return &worker{c: c, queue: c.queues.Of(id), times: make(phaseTimes, len(phases))}
}

// worker returns the state that belongs to a slot in a task.
func (c *collector) worker(slot *gang.Worker) *worker {
	w := c.workers[slot.ID]
	w.Worker = slot
	return w
}

// reset leaves nothing of the previous pause.
func (w *worker) reset() {
	clear(w.times)
	clear(w.ages[:])
	w.Copier = vm.Copier{Heap: w.c.Heap}
	w.survivor = heap.Buffer{Space: heap.Survivor, Words: w.c.BufferWords(), Limit: w.c.survivorRegions()}
	w.old = heap.Buffer{Space: heap.Old, Words: w.c.BufferWords(), Limit: math.MaxInt}
	w.optionalRefs, w.claimed, w.cards, w.redirtied = w.optionalRefs[:0], w.claimed[:0], w.cards[:0], w.redirtied[:0]
	w.divided, w.preserved, w.failure = 0, w.preserved[:0], record.CopyFailed{}
}

func (w *worker) noteStart() { w.times.add(workerStart, w.Now()) }

// noteEnd derives the times that the log gives for the worker as a whole.
func (w *worker) noteEnd() {
	end := w.Now()
	total := end - w.times[workerStart.index].time
	if w.c.jdk.untimedCodeRoot {
		w.times[codeRoots.index].time = 0
	}
	other := total
	for _, p := range []*phase{extRootScan, scanHCC, updateRS, scanRS, scanHR, codeRoots, codeRoots12, objCopy, termination} {
		other -= w.times[p.index].time
	}
	w.times.add(workerOther, other)
	w.times.add(workerTotal, total)
	w.times.add(workerEnd, end)
}

func (w *worker) scanStacks() { w.scanRoots(w.c.App.Stacks) }

func (w *worker) scanClassRoots() {
	gang.Share(w.Worker, &w.step.claims, 1, w.c.App.Globals[:1], func(roots heap.Range) {
		// One worker has all classes. It leaves what they lead to in its queue, for the others to steal.
		vm.ScanRoots(w.Worker, w.visit, roots)
		w.c.classRootsScanned.Store(true)
	})
}

func (w *worker) awaitClassRoots() {
	for !w.c.classRootsScanned.Load() {
		w.Spin(cost.Wake)
	}
}

func (w *worker) scanRoots(roots []heap.Range) {
	vm.ShareRoots(w.Worker, &w.step.claims, w.evacuateRoot, roots)
}

func (w *worker) scanCodeRoots() {
	w.attend()
	gang.Share(w.Worker, &w.step.claims, 1, w.c.added, func(r *heap.Region) {
		w.perRegion(w.step.phase.name, func() {
			w.Step(cost.Region)
			for _, slot := range r.CodeRoots {
				w.Step(cost.Root)
				w.visit(slot)
			}
		})
	})
}

// evacuateRoot copies the object in a root at once; only slots of the heap are queued.
func (w *worker) evacuateRoot(slot heap.Addr) {
	if obj := w.Heap.Load(slot); w.Heap.RegionOf(obj).InCSet {
		w.evacuate(slot)
		w.trim()
	} else {
		w.remember(slot, obj)
	}
}

// visit queues a slot that points into the collection set.
func (w *worker) visit(slot heap.Addr) {
	if obj := w.Heap.Load(slot); w.Heap.RegionOf(obj).InCSet {
		w.queue.Push(slot)
	} else if obj != 0 {
		w.remember(slot, obj)
	}
}

// remember notes a slot that a later round or pause will have to find.
func (w *worker) remember(slot, obj heap.Addr) {
	target := w.Heap.Remembers(slot, obj)
	if target == nil || target.InCSet {
		return
	}
	if target.Optional {
		w.optionalRefs = append(w.optionalRefs, slot)
	}
	if holder := w.Heap.RegionOf(slot); holder.Space == heap.Old && !holder.InCSet {
		w.cards = heap.AppendCard(w.cards, slot)
	}
}

// evacuate points a slot at the copy of its object, which it makes unless another worker has.
func (w *worker) evacuate(slot heap.Addr) {
	h := w.Heap
	obj := h.Load(slot)
	if !h.RegionOf(obj).InCSet {
		return // the slot was queued twice
	}
	if header := h.Header(obj); header.Forwarded() {
		w.Step(cost.Slot)
		obj = header.Forwardee()
	} else {
		obj = w.copy(obj, header)
	}
	h.Store(slot, obj)
	w.remember(slot, obj)
}

func (w *worker) copy(obj heap.Addr, header heap.Header) heap.Addr {
	shape := w.Heap.Shape(obj)
	var to heap.Addr
	if header.Age() < w.c.threshold && w.Heap.RegionOf(obj).Young() {
		to = w.Allocate(w.Worker, &w.survivor, shape.Words())
	}
	staysYoung := to != 0
	if !staysYoung {
		to = w.Allocate(w.Worker, &w.old, shape.Words())
	}
	var won bool
	if to != 0 {
		to, won = w.Move(w.Worker, obj, header, to, shape.Words())
	} else {
		to, won = w.keepInPlace(obj, header, shape)
	}
	if !won {
		return to
	}
	if staysYoung {
		w.ages[header.Age()+1] += shape.Words()
	}

	slots := shape.Slots(to)
	if class := shape.Class(); class != heap.Plain && w.discover(to, class) {
		slots.Start++
	}
	w.Charge(cost.Of(slots.Len(), cost.Slot))
	for slot := slots.Start; slot < slots.End; slot++ {
		w.visit(slot)
	}
	return to
}

// discover sets aside a reference object whose referent is not known to survive.
func (w *worker) discover(reference heap.Addr, class heap.Class) bool {
	referent := w.Heap.Load(heap.Referent(reference))
	if w.c.round == timeline.References || !w.c.Discovers(class) || referent == 0 || w.c.fate(referent) != 0 {
		return false
	}
	w.discovered[class] = append(w.discovered[class], reference)
	return true
}

// trim keeps the queue short while the worker scans.
func (w *worker) trim() {
	if w.queue.Len() <= trimAbove || w.c.round != timeline.Main {
		return
	}
	start := w.Now()
	for w.queue.Len() > trimTo {
		if slot, ok := w.queue.Pop(); ok {
			w.evacuate(slot)
		}
	}
	w.trimmed += w.Now() - start
}

func (w *worker) drain() {
	for slot, ok := w.queue.Pop(); ok; slot, ok = w.queue.Pop() {
		w.evacuate(slot)
	}
}

func (w *worker) stealAndDrain() {
	for slot, ok := w.c.queues.Steal(w.Worker); ok; slot, ok = w.c.queues.Steal(w.Worker) {
		w.evacuate(slot)
		w.drain()
	}
}

// evacuateFollowers copies all that the queues lead to, until every worker has offered termination.
func (w *worker) evacuateFollowers() {
	copying, waiting := objCopy, termination
	if w.c.round == timeline.Optional {
		copying, waiting = optObjCopy, optTermination
	}
	w.timed(copying, w.drain)
	for done := false; !done; {
		w.timed(copying, w.stealAndDrain)
		w.timedAs(termination.name, waiting, func() { done = w.c.queues.Offer(w.Worker) })
		if w.c.round != timeline.References {
			w.times.count(waiting, waiting.items[0], 1)
		}
	}
}

// visitOptionalRefs queues the slots that the main round found to point into the optional regions.
func (w *worker) visitOptionalRefs() {
	for _, slot := range w.optionalRefs {
		w.Step(cost.Slot)
		// A slot within those regions is visited when its object is copied.
		if !w.Heap.RegionOf(slot).Optional {
			w.visit(slot)
		}
	}
}
