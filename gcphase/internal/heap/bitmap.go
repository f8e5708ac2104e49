package heap

import "sync/atomic"

// A Bitmap is a set of small numbers that workers may change at once.
type Bitmap []uint32

// newBitmap returns an empty set for numbers below n.
func newBitmap(n int) Bitmap { return make(Bitmap, (n+31)/32) }

// Has reports whether i is in the set.
func (b Bitmap) Has(i int) bool { return atomic.LoadUint32(&b[i>>5])&(1<<(i&31)) != 0 }

// Set adds i and reports whether it was this call that did.
func (b Bitmap) Set(i int) bool {
	bit := uint32(1) << (i & 31)
	return !b.Has(i) && atomic.OrUint32(&b[i>>5], bit)&bit == 0
}

// Unset removes i.
func (b Bitmap) Unset(i int) { atomic.AndUint32(&b[i>>5], ^(uint32(1) << (i & 31))) }

// Live reports whether obj is marked or is younger than the marking. Null is live.
func (h *Heap) Live(obj Addr) bool {
	return obj >= h.RegionOf(obj).MarkTop || h.marks.Has(int(obj/2))
}

// Mark marks obj and reports whether it was this call that proved it live.
func (h *Heap) Mark(obj Addr) bool {
	return obj < h.RegionOf(obj).MarkTop && h.marks.Set(int(obj/2))
}

// ClearMarks forgets the marking of r, so that all its objects count as live.
func (h *Heap) ClearMarks(r *Region) {
	clear(h.marks[r.Bottom/64 : r.End/64])
	r.MarkTop = r.Bottom
	r.Marked.Store(0)
}
