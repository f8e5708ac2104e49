package heap

// A Buffer is memory that one worker copies objects into without a lock: HotSpot's PLAB.
type Buffer struct {
	Space Space
	Words int // taken at a time
	Limit int // of regions that the space may grow by; shared by all its buffers

	Waste int // words left unused
	room  Range
	full  bool
}

// Allocate returns room for an object from the buffer, or 0 if it has too little.
func (b *Buffer) Allocate(words int) Addr {
	if b.room.Len() < words {
		return 0
	}
	b.room.Start += Addr(words)
	return b.room.Start - Addr(words)
}

// Full reports whether the space has run out.
func (b *Buffer) Full() bool { return b.full }

// Refill returns room for an object that does not fit in b, or 0 if the space has run out.
func (h *Heap) Refill(b *Buffer, words int) Addr {
	// A buffer that still has much room is kept, and the object goes beside it.
	if words > b.Words || b.room.Len() > b.Words/8 {
		return h.carve(b, words, words).Start
	}
	h.Retire(b)
	b.room = h.carve(b, words, b.Words)
	return b.Allocate(words)
}

// Retire gives up the rest of the buffer.
func (h *Heap) Retire(b *Buffer) {
	h.Fill(b.room.Start, b.room.Len())
	b.Waste += b.room.Len()
	b.room = Range{}
}

// carve takes between least and most words from the region that b's space is filling.
func (h *Heap) carve(b *Buffer, least, most int) Range {
	h.mu.Lock()
	defer h.mu.Unlock()
	f := &h.filling[b.Space]
	if f.region == nil || int(f.region.End-f.region.Top) < least {
		if b.full = len(h.free) == 0 || f.taken >= b.Limit; b.full {
			return Range{}
		}
		f.region = h.Take(b.Space)
		f.taken++
	}
	room := Range{f.region.Top, min(f.region.Top+Addr(most), f.region.End)}
	f.region.Top = room.End
	return room
}

// filling is where the buffers of one space come from.
type filling struct {
	region *Region
	taken  int
}

// Seal makes the next buffer of a space come from a new region, and starts its Limit afresh.
func (h *Heap) Seal(space Space) { h.filling[space] = filling{} }
