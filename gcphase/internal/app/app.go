// Package app is the application that the collectors serve: a seeded program
// that builds and drops object graphs in a heap.
package app

import (
	"math/rand/v2"

	"github.com/jfrkit/jfrkit/gcphase/internal/heap"
)

// A Workload shapes the heap. The first six figures are the percentages of
// all allocation that are kept in each way; the rest is garbage at once.
type Workload struct {
	Locals    int // trees held by the threads' stacks
	Sessions  int // trees in a table that is overwritten once for each eden, unless they linger
	Cached    int // trees that replace random entries of the cache, and so grow old
	Leaked    int // trees added to a table that is emptied only when it holds leakLimit
	List      int // one linked list
	DeepStack int // small objects, each held by a frame of one thread

	CacheSize   int  // percentage of the heap
	Linger      int  // further edens for which a session lives
	Loop        int  // iterations of one thread's counted loop, as a percentage of the heap's words, on average
	Finalizable bool // sessions are reachable only by their finalizers
	GCEvery     int  // percentage of the heap allocated between calls of System.gc, on average; 0 for never
}

// Threads is the number of the application's threads.
const Threads = 16

const (
	treeDepth = 3
	treeWords = 166 // on average
	taskWords = 512 // at most
	pageSlots = 64  // in each array of a table
	linkWords = 8
	weakSlots = 128 // in each weak table

	// leakLimit is the percentage of the heap at which the leak is dropped, as by a restart, so that a run can have any length.
	leakLimit = 40
)

// A Status says why the application stopped.
type Status int

// The reasons to stop.
const (
	Running Status = iota
	OutOfRegions
	RequestsGC
)

// An App is the state of the application.
type App struct {
	Stacks  []heap.Range // by thread
	Globals []heap.Range // the first holds the classes' static fields
	Code    heap.Range   // constants in compiled code
	Weak    []heap.Range // tables that keep nothing alive

	// Samples are some of the structures that the latest Run built, if the application is sampled.
	Samples []Sample
	// SampleSlots are weak roots that are left to the sampler.
	SampleSlots heap.Range

	// Allowance is the number of regions that the application may still take.
	Allowance int

	heap   *heap.Heap
	load   Workload
	rand   rand.PCG
	space  heap.Space
	region *heap.Region

	sessions, leak, cache table
	locals, frames        ring
	session, leaked       int
	list                  heap.Addr // the slot of its head
	listWords             int

	identity    uint32
	garbage     int // words owed
	pace        int // percentage of the usual garbage, which varies from one collection to the next
	references  bool
	untilGC     int64 // words
	untilSample int   // words

	loopLeft int // iterations
	checksum uint32
}

// A table is an array of references, in pages that static fields hold.
type table struct {
	pages heap.Range
	size  int
}

// A ring is root slots that are overwritten in turn.
type ring struct {
	heap.Range
	next int
}

func (r *ring) slot() heap.Addr {
	r.next = (r.next + 1) % r.Len()
	return r.Start + heap.Addr(r.next)
}

// EdenWords returns how much a generational collector lets the application allocate between pauses.
func EdenWords(h *heap.Heap) int { return len(h.Regions) / 4 * h.RegionWords }

// New starts an application with that many groups of global and of weak roots.
// Its cache is full, and old, from the start. It is sampled if there are sampleSlots.
func New(h *heap.Heap, load Workload, seed uint64, globals, weak, sampleSlots int) *App {
	a := &App{heap: h, load: load, pace: 100}
	a.rand.Seed(seed, 1<<32)
	share := func(percent, each int) int { return EdenWords(h)/100*percent/each + 1 }

	a.list = h.NewRoots(1).Start
	a.frames.Range = h.NewRoots(share(load.DeepStack, linkWords))
	a.Stacks = append(a.Stacks, heap.Range{Start: a.list, End: a.frames.End})
	for range Threads - 1 {
		a.Stacks = append(a.Stacks, h.NewRoots(share(load.Locals, treeWords*(Threads-1))))
	}
	a.locals.Range = heap.Range{Start: a.frames.End, End: a.Stacks[Threads-1].End}

	a.space, a.Allowance = heap.Old, len(h.Regions)
	a.sessions = a.newTable(share(load.Sessions*(1+load.Linger), treeWords))
	if load.Leaked > 0 {
		a.leak = a.newTable(h.Words() / 100 * leakLimit / treeWords)
	}
	a.cache = a.newTable(h.Words() / 100 * load.CacheSize / treeWords)
	a.Globals = append(a.Globals, heap.Range{Start: a.sessions.pages.Start, End: a.cache.pages.End})
	for range globals - 1 {
		a.Globals = append(a.Globals, h.NewRoots(4+a.intn(24)))
	}
	a.Code = h.NewRoots(32)
	a.SampleSlots = h.NewRoots(sampleSlots)
	for range weak {
		a.Weak = append(a.Weak, h.NewRoots(weakSlots))
	}
	a.Weak[0].Start = a.SampleSlots.Start
	for i := range a.cache.size {
		a.reserve(taskWords)
		h.Write(a.entry(a.cache, i), a.tree(treeDepth, 0))
	}
	a.space, a.Allowance, a.region = heap.Eden, 0, nil
	a.planGC()
	return a
}

func (a *App) newTable(size int) table {
	t := table{a.heap.NewRoots((size + pageSlots - 1) / pageSlots), size}
	for slot := t.pages.Start; slot < t.pages.End; slot++ {
		a.reserve(taskWords)
		a.heap.Write(slot, a.create(heap.NewShape(heap.Plain, pageSlots, 0)))
	}
	return t
}

// entry returns a slot of a table. Pages are held by roots, which never point at a stale copy.
func (a *App) entry(t table, i int) heap.Addr {
	return a.heap.Load(t.pages.Start+heap.Addr(i/pageSlots)) + heap.HeaderWords + heap.Addr(i%pageSlots)
}

// Retire makes the application give up the region that it is allocating in.
func (a *App) Retire() { a.region = nil }

// Collected tells the application that a collection has ended, which starts a new spell of its work.
func (a *App) Collected() {
	a.pace = 60 + a.intn(90)
	a.references = a.intn(4) == 0
	a.dropList()
}

func (a *App) dropList() {
	a.heap.Write(a.list, 0)
	a.listWords = 0
}

// Run allocates about that many words, and returns how many it did.
func (a *App) Run(words int) (done int, status Status) {
	a.Samples = a.Samples[:0]
	for done < words {
		if a.load.GCEvery > 0 && a.untilGC <= 0 {
			a.planGC()
			return done, RequestsGC
		}
		size := min(a.garbage, a.heap.RegionWords/8)
		if !a.reserve(max(size+heap.HeaderWords+1, taskWords)) {
			return done, OutOfRegions
		}
		start := a.region.Top
		if size >= treeWords {
			a.create(heap.NewShape(heap.Plain, 0, size))
			a.garbage -= size
		} else {
			obj, site := a.task()
			a.sample(Sample{obj, site, done})
		}
		a.untilSample -= int(a.region.Top - start)
		done += int(a.region.Top - start)
		a.untilGC -= int64(a.region.Top - start)
	}
	return done, Running
}

func (a *App) planGC() {
	a.untilGC = int64(a.heap.Words()/100) * int64(a.load.GCEvery*(70+a.intn(60))) / 100
}

// reserve makes room for a whole task, so that no collection finds one half done.
func (a *App) reserve(words int) bool {
	if a.region != nil && int(a.region.End-a.region.Top) >= words {
		return true
	}
	if a.Allowance <= 0 {
		return false
	}
	a.Allowance--
	a.region = a.heap.Take(a.space)
	return a.region != nil
}

func (a *App) intn(n int) int { return int((a.rand.Uint64() >> 32) * uint64(n) >> 32) }
