// Package heap is a Java-like heap: objects with headers and references in one
// array of words, divided into regions, with roots, cards and mark bits.
package heap

import (
	"math/bits"
	"slices"
	"sync"
	"sync/atomic"
)

// WordBytes is the size of a word, and of a reference.
const WordBytes = 4

// An Addr is the index of a word: the start of an object, or a slot that holds a reference.
// Zero is null. Roots lie below the first region, so all slots are alike.
type Addr uint32

// A Range is the words from Start up to End.
type Range struct{ Start, End Addr }

// Len returns the number of words.
func (r Range) Len() int { return int(r.End - r.Start) }

// A Space is what a region is used for.
type Space uint8

// The spaces.
const (
	Outside Space = iota // null and the roots
	Free
	Eden
	Survivor
	Old
)

// A Region is the unit in which memory is handed out and reclaimed.
type Region struct {
	Space    Space
	InCSet   bool // being evacuated
	Optional bool // to be evacuated if time is left
	Tracked  bool // RemSet is kept complete
	Failed   atomic.Bool

	Bottom, Top, End Addr

	// MarkTop is Top as marking began. Objects above it count as live.
	MarkTop Addr
	// ScanTop is Top as the pause began, for an old region whose cards may be scanned.
	ScanTop Addr

	Marked    atomic.Int64 // words
	RemSet    []Card       // that may point here; may repeat, or be stale
	CodeRoots []Addr
}

// Used returns the number of words allocated.
func (r *Region) Used() int { return int(r.Top - r.Bottom) }

// Live returns the number of words that the last marking did not prove dead.
func (r *Region) Live() int { return int(r.Marked.Load()) + int(r.Top-r.MarkTop) }

// Young reports whether r is an eden or survivor region.
func (r *Region) Young() bool { return r.Space == Eden || r.Space == Survivor }

// A Heap is the memory of one run.
type Heap struct {
	Regions     []*Region
	RegionWords int

	// Marking turns on the barrier that collects Overwritten references.
	Marking     bool
	Overwritten []Addr

	// Carding turns on the barrier that collects DirtyCards.
	Carding    bool
	DirtyCards []Card
	Dirty      Bitmap // by card

	// Unscrubbed says that unmarked objects may point into freed regions.
	Unscrubbed bool

	words    []uint32
	table    []Region // by address, including what is Outside
	shift    uint
	nextRoot Addr
	marks    Bitmap // by pair of words
	covering []Addr // by card, in old regions: the object that holds its first word

	mu      sync.Mutex
	free    []*Region
	filling [Old + 1]filling
}

// New returns an empty heap of at most that many bytes, in 128 to 255 regions.
func New(bytes int64) *Heap {
	shift := uint(bits.Len64(uint64(bytes/WordBytes/128)) - 1)
	regions := int(bytes / WordBytes >> shift)
	outside := regions / 8
	words := (outside + regions) << shift
	h := &Heap{
		RegionWords: 1 << shift,
		Dirty:       newBitmap(words / CardWords),
		words:       make([]uint32, words),
		table:       make([]Region, outside+regions),
		shift:       shift,
		nextRoot:    1,
		marks:       newBitmap(words / 2),
		covering:    make([]Addr, words/CardWords),
	}
	for i := outside; i < len(h.table); i++ {
		r := &h.table[i]
		r.Bottom, r.End = Addr(i<<shift), Addr((i+1)<<shift)
		r.Release()
		h.Regions = append(h.Regions, r)
	}
	h.RebuildFreeList()
	return h
}

// NewRoots returns n slots outside the regions.
// There is room for one for every eight words of heap.
func (h *Heap) NewRoots(n int) Range {
	r := Range{h.nextRoot, h.nextRoot + Addr(n)}
	h.nextRoot = r.End
	return r
}

// Words returns the size of the heap.
func (h *Heap) Words() int { return len(h.Regions) * h.RegionWords }

// Bytes returns the size of the heap.
func (h *Heap) Bytes() int64 { return int64(h.Words()) * WordBytes }

// RegionOf returns the region that holds a.
func (h *Heap) RegionOf(a Addr) *Region { return &h.table[a>>(h.shift&31)] }

// Select appends the regions that satisfy keep to list[:0].
func (h *Heap) Select(list []*Region, keep func(*Region) bool) []*Region {
	list = list[:0]
	for _, r := range h.Regions {
		if keep(r) {
			list = append(list, r)
		}
	}
	return list
}

// A Usage is how many regions and bytes each space takes.
type Usage struct {
	Regions [Old + 1]int
	Bytes   [Old + 1]int64
}

// Total returns the bytes in use.
func (u Usage) Total() int64 { return u.Bytes[Eden] + u.Bytes[Survivor] + u.Bytes[Old] }

// Usage measures the heap.
func (h *Heap) Usage() (u Usage) {
	for _, r := range h.Regions {
		u.Regions[r.Space]++
		u.Bytes[r.Space] += int64(r.Used()) * WordBytes
	}
	return u
}

// FreeRegions returns the length of the free list.
func (h *Heap) FreeRegions() int { return len(h.free) }

// Take moves a region from the free list to a space. It returns nil if there is none.
func (h *Heap) Take(space Space) *Region {
	if len(h.free) == 0 {
		return nil
	}
	// As in G1, old regions gather at the low end and young ones at the high end.
	i := len(h.free) - 1
	if space == Old {
		i = 0
	}
	r := h.free[i]
	h.free = slices.Delete(h.free, i, i+1)
	r.Space, r.Tracked = space, space != Old
	return r
}

// Release empties r. It can be taken again after [Heap.RebuildFreeList].
func (r *Region) Release() {
	r.Reuse(Free, r.Bottom)
}

// Reuse moves r, with objects up to top, to a space, and forgets all else about it.
func (r *Region) Reuse(space Space, top Addr) {
	r.Space, r.Top, r.MarkTop = space, top, r.Bottom
	r.InCSet, r.Optional = false, false
	r.Failed.Store(false)
	r.Marked.Store(0)
	r.Untrack()
}

// Untrack drops the remembered set.
func (r *Region) Untrack() { r.Tracked, r.RemSet = false, r.RemSet[:0] }

// RebuildFreeList collects the released regions.
func (h *Heap) RebuildFreeList() {
	h.free = h.Select(h.free, func(r *Region) bool { return r.Space == Free })
}
