package gcphase

import (
	"errors"
	"fmt"
	"io"
	"testing"

	"github.com/jfrkit/jfrkit/gcphase/internal/heap"
	"github.com/jfrkit/jfrkit/gcphase/internal/vm"
	"github.com/jfrkit/jfrkit/timeline"
)

// A graph is the reachable objects, without their addresses, in the order
// of a traversal that depends only on how they are linked.
type graph struct {
	nodes []node
	edges []uint32    // the identity in each strong slot, roots first
	weak  []uint32    // the identity in each weak slot
	at    []heap.Addr // of each node

	strong []bool // by identity: reachable without the help of a finalizer
}

type node struct {
	identity, hash, data uint32
	words                int
}

// objects returns the address of each object in the heap, by its identity. It fails if there are two copies.
func objects(h *heap.Heap, skip func(*heap.Region) bool) (at []heap.Addr, err error) {
	for _, r := range h.Select(nil, func(r *heap.Region) bool { return !skip(r) }) {
		h.Walk(r, func(obj heap.Addr, shape heap.Shape) {
			if shape.Words() == 0 {
				panic(fmt.Sprintf("no object at %d", obj))
			}
			if shape.Class() == heap.Filler || r.InCSet && h.Header(obj).Forwarded() {
				return
			}
			place := element(&at, h.Identity(obj))
			if *place != 0 || h.Header(obj).Forwarded() {
				err = fmt.Errorf("object %d at %d is forwarded, or is also at %d", h.Identity(obj), obj, *place)
			}
			*place = obj
		})
	}
	return at, err
}

// element returns (*s)[i], and grows s to have it.
func element[T any](s *[]T, i uint32) *T {
	if n := int(i) + 1 - len(*s); n > 0 {
		*s = append(*s, make([]T, n+len(*s))...)
	}
	return &(*s)[i]
}

// capture traverses the heap. It fails on a reference that does not lead to the only copy of an object.
func capture(m *vm.Machine) (*graph, error) {
	h, g := m.Heap, new(graph)
	// Only Shenandoah has a collection set, and stale references, outside a pause.
	// The regions that it is filling then have gaps, so the copies there are noted as they are reached.
	evacuating := len(h.Select(nil, func(r *heap.Region) bool { return r.InCSet || r.Optional })) > 0
	if evacuating && h.Carding {
		return nil, errors.New("G1 has left regions in the collection set")
	}
	filling := func(r *heap.Region) bool { return evacuating && r.Space == heap.Survivor }
	at, err := objects(h, filling)

	load := func(slot heap.Addr) (heap.Addr, uint32) {
		obj := h.Resolve(h.Load(slot))
		if obj == 0 || err != nil {
			return 0, 0
		}
		id := h.Identity(obj)
		if filling(h.RegionOf(obj)) && *element(&at, id) == 0 {
			at[id] = obj
		}
		if int(id) >= len(at) || at[id] != obj {
			err = fmt.Errorf("slot %d points at %d, where no object is", slot, obj)
			return 0, 0
		}
		return obj, id
	}
	var seen []bool
	var visit func(slot heap.Addr, strong bool)
	visit = func(slot heap.Addr, strong bool) {
		obj, id := load(slot)
		g.edges = append(g.edges, id)
		if obj == 0 || *element(&seen, id) {
			return
		}
		seen[id], *element(&g.strong, id) = true, strong
		shape := h.Shape(obj)
		n, slots := node{identity: id, hash: h.Header(obj).Hash(), words: shape.Words()}, shape.Slots(obj)
		for word := slots.End; word < obj+heap.Addr(n.words); word++ {
			n.data = 31*n.data + uint32(h.Load(word))
		}
		g.nodes, g.at = append(g.nodes, n), append(g.at, obj)
		for slot := slots.Start; slot < slots.End; slot++ {
			switch class := shape.Class(); {
			case slot == heap.Referent(obj) && (class == heap.Weak || class == heap.Phantom):
				_, id := load(slot)
				g.weak = append(g.weak, id)
			default:
				visit(slot, strong && class != heap.Final)
			}
		}
	}
	for _, roots := range m.StrongRoots() {
		for slot := roots.Start; slot < roots.End; slot++ {
			visit(slot, true)
		}
	}
	for _, roots := range m.App.Weak {
		for slot := roots.Start; slot < roots.End; slot++ {
			_, id := load(slot)
			g.weak = append(g.weak, id)
		}
	}
	return g, err
}

// compare returns how after differs from g, other than by the clearing of weak references to the dead.
func (g *graph) compare(after *graph) error {
	if len(g.nodes) != len(after.nodes) || len(g.edges) != len(after.edges) || len(g.weak) != len(after.weak) {
		return fmt.Errorf("%d objects became %d", len(g.nodes), len(after.nodes))
	}
	for i, n := range g.nodes {
		if n != after.nodes[i] {
			return fmt.Errorf("object %+v became %+v", n, after.nodes[i])
		}
	}
	for i, id := range g.edges {
		if id != after.edges[i] {
			return fmt.Errorf("a reference to object %d now leads to %d", id, after.edges[i])
		}
	}
	for i, id := range g.weak {
		if now := after.weak[i]; now != id && (now != 0 || *element(&g.strong, id)) {
			return fmt.Errorf("a weak reference to object %d now leads to %d", id, now)
		}
	}
	return nil
}

// checkHeap runs c, and checks that the collector never changes what the application can see.
func checkHeap(t *testing.T, c Config) {
	w := newWriter(t, io.Discard, c.RealTime)
	defer w.Close()
	moved, collections := 0, 0
	watch := func(m *vm.Machine) func() {
		before, err := capture(m)
		if err != nil {
			t.Fatalf("before work on collection %d: %v", m.Rec.Collections()-1, err)
		}
		return func() {
			after, err := capture(m)
			if err == nil {
				err = before.compare(after)
			}
			if err != nil {
				t.Fatalf("after work on collection %d: %v", m.Rec.Collections()-1, err)
			}
			for i, obj := range before.at {
				if obj != after.at[i] {
					moved++
				}
			}
		}
	}
	if err := run(t.Context(), w, c, watch, func(*timeline.Collection) bool { collections++; return true }); err != nil {
		t.Fatal(err)
	}
	if moved == 0 || collections != c.Collections {
		t.Errorf("%d collections moved %d objects; want %d that move some", collections, moved, c.Collections)
	}
}

func TestHeapSurvivesEveryScenario(t *testing.T) {
	configs := []Config{
		// A whole cycle with its mixed pauses, and failures, take other paths in each JDK.
		{JDK: 12, Collections: 24, StringDedup: true, AOT: true},
		{JDK: 17, Collections: 24, Samples: true},
		{JDK: 25, Collections: 24, Workers: 16},
		{JDK: 12, Collections: 6, Scenario: EvacuationFailure},
		{JDK: 21, Collections: 6, Scenario: EvacuationFailure},
		{JDK: 25, Collections: 6, Scenario: EvacuationFailure},
		// One worker cannot keep up, so cycles degenerate.
		{Collector: Shenandoah, Collections: 4, Workers: 1, Samples: true},
		{Collector: Shenandoah, Collections: 4, Workers: 1, Scenario: ScanAndCopy, NoUpdateRefs: true},
	}
	for i, scenario := range Scenarios() {
		configs = append(configs,
			Config{Collector: G1, Scenario: scenario, Collections: 5, JDK: jdks[(i+1)%len(jdks)]},
			Config{Collector: Shenandoah, Scenario: scenario, Collections: 3, NoUpdateRefs: i%2 == 1})
	}
	for _, c := range configs {
		c.HeapBytes = minHeap
		for _, c.RealTime = range clocks() {
			t.Run(describe(c), func(t *testing.T) { checkHeap(t, c) })
		}
	}
}

// The check must notice each way in which a collector can go wrong.
func TestHeapCheckFindsFaults(t *testing.T) {
	for name, spoil := range map[string]func(h *heap.Heap, obj heap.Addr){
		"lost reference": func(h *heap.Heap, obj heap.Addr) { h.Store(h.Shape(obj).Slots(obj).Start, 0) },
		"stale reference": func(h *heap.Heap, obj heap.Addr) {
			h.Store(h.Shape(obj).Slots(obj).Start, h.Regions[len(h.Regions)/2].Bottom)
		},
		"changed header": func(h *heap.Heap, obj heap.Addr) { h.SetHeader(obj, heap.Hashed(7)) },
		"second copy": func(h *heap.Heap, obj heap.Addr) {
			h.Create(h.Take(heap.Old), h.Header(obj), h.Shape(obj), h.Identity(obj))
		},
	} {
		var found error
		watch := func(m *vm.Machine) func() {
			before, err := capture(m)
			must(t, err)
			return func() {
				spoil(m.Heap, m.Heap.Load(m.App.Globals[0].End-1))
				var after *graph
				if after, found = capture(m); found == nil {
					found = before.compare(after)
				}
			}
		}
		w := newWriter(t, io.Discard, false)
		must(t, run(t.Context(), w, Config{HeapBytes: minHeap, Collections: 1}, watch, func(*timeline.Collection) bool { return true }))
		must(t, w.Close())
		if found == nil {
			t.Errorf("a %s goes unnoticed", name)
		}
	}
}
