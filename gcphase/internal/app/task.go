package app

import "github.com/jfrkit/jfrkit/gcphase/internal/heap"

// A Site is a place in the program that builds one kind of structure.
type Site int

// The sites, after the figures of a [Workload].
const (
	Local Site = iota
	Session
	Cached
	Leaked
	Link
	Frame
)

// A Sample is the object by which a new structure is held.
type Sample struct {
	Object heap.Addr
	Site   Site
	After  int // words that the same Run had allocated before
}

// samplesPerEden is how many structures are sampled while the application fills eden.
const samplesPerEden = 32

func (a *App) sample(s Sample) {
	if a.untilSample <= 0 && a.SampleSlots.Len() > 0 {
		a.Samples, a.untilSample = append(a.Samples, s), EdenWords(a.heap)/samplesPerEden
	}
}

// task builds one structure of about treeWords and keeps it as the workload says.
func (a *App) task() (obj heap.Addr, site Site) {
	h, load := a.heap, &a.load
	kept := load.Locals + load.Sessions + load.Cached + load.Leaked + load.List + load.DeepStack
	a.garbage += treeWords * (100 - kept) * a.pace / (100 * kept)

	var slot heap.Addr
	switch n := a.intn(kept); {
	case n < load.Locals:
		site, slot, obj = Local, a.locals.slot(), a.tree(treeDepth, a.shared())
	case n < load.Locals+load.Sessions:
		a.session = (a.session + 1) % a.sessions.size
		site, slot, obj = Session, a.entry(a.sessions, a.session), a.newSession()
	case n < load.Locals+load.Sessions+load.Cached:
		site, slot, obj = Cached, a.entry(a.cache, a.intn(a.cache.size)), a.tree(treeDepth, a.shared())
	case n < load.Locals+load.Sessions+load.Cached+load.Leaked:
		site, slot, obj = Leaked, a.leakSlot(), a.tree(treeDepth, 0)
	case n < kept-load.DeepStack:
		site, slot, obj = Link, a.list, a.extendList()
	default:
		for range treeWords/linkWords - 1 {
			h.Write(a.frames.slot(), a.link(0))
		}
		site, slot, obj = Frame, a.frames.slot(), a.link(0)
	}
	h.Write(slot, obj)
	if a.intn(32) == 0 {
		a.register()
	}
	return obj, site
}

// leakSlot returns the next free entry of the leaking table.
func (a *App) leakSlot() heap.Addr {
	if a.leaked == a.leak.size {
		for i := range a.leaked {
			a.heap.Write(a.entry(a.leak, i), 0)
		}
		a.leaked = 0
	}
	a.leaked++
	return a.entry(a.leak, a.leaked-1)
}

func (a *App) create(shape heap.Shape, refs ...heap.Addr) heap.Addr {
	a.identity++
	var header heap.Header
	if a.identity%16 == 0 {
		header = heap.Hashed(a.identity)
	}
	return a.heap.Create(a.region, header, shape, a.identity, refs...)
}

// tree builds a binary tree whose first leaf holds extra.
func (a *App) tree(depth int, extra heap.Addr) heap.Addr {
	if depth == 1 {
		return a.create(heap.NewShape(heap.Plain, 1, 2*a.intn(33)), extra)
	}
	return a.create(heap.NewShape(heap.Plain, 2, 3), a.tree(depth-1, extra), a.tree(depth-1, 0))
}

// shared now and then returns an entry of the cache, so that objects are reached along several paths.
func (a *App) shared() heap.Addr {
	if a.intn(16) != 0 {
		return 0
	}
	return a.heap.Resolve(a.heap.Load(a.entry(a.cache, a.intn(a.cache.size))))
}

func (a *App) newSession() heap.Addr {
	tree := a.tree(treeDepth, a.shared())
	switch {
	case a.load.Finalizable:
		return a.create(heap.NewShape(heap.Final, 2, 1), tree)
	case a.references && a.intn(32) == 0:
		// Half of the referents are also held strongly.
		class := heap.Soft + heap.Class(a.intn(4))
		return a.create(heap.NewShape(class, 2, 1), tree, tree*heap.Addr(a.intn(2)))
	}
	return tree
}

func (a *App) link(next heap.Addr) heap.Addr {
	return a.create(heap.NewShape(heap.Plain, 1, linkWords-heap.HeaderWords-1), next)
}

// extendList returns the new head of the list.
func (a *App) extendList() heap.Addr {
	if a.listWords += treeWords; a.listWords > EdenWords(a.heap)/2 {
		a.dropList()
	}
	head := a.heap.Load(a.list)
	for range treeWords / linkWords {
		head = a.link(head)
	}
	return head
}

// register hands a new object to the VM: to a table of roots, to compiled code, or to a weak table.
func (a *App) register() {
	obj := a.link(0)
	put := func(roots heap.Range) { a.heap.Write(roots.Start+heap.Addr(a.intn(roots.Len())), obj) }
	weak := a.Weak[a.intn(len(a.Weak))]
	put(heap.Range{Start: weak.End - weakSlots, End: weak.End}) // not in the sampler's part
	switch a.intn(4) {
	case 0:
		put(a.Code)
	case 1:
		put(a.Globals[1+a.intn(len(a.Globals)-1)])
	}
}
