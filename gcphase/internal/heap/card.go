package heap

// CardWords is the size of a card: 512 bytes.
const CardWords = 128

// A Card is a stretch of the heap that is remembered, and scanned, as one.
type Card uint32

// CardOf returns the card that holds a.
func CardOf(a Addr) Card { return Card(a / CardWords) }

// Start returns the first word of c.
func (c Card) Start() Addr { return Addr(c) * CardWords }

// NewCardSet returns an empty set of cards.
func (h *Heap) NewCardSet() Bitmap { return newBitmap(len(h.covering)) }

// Cover notes an object as the one to start from for the cards that begin within it.
func (h *Heap) Cover(obj Addr, words int) {
	for c := CardOf(obj + CardWords - 1); c.Start() < obj+Addr(words); c++ {
		h.covering[c] = obj
	}
}

// ScanCard calls f for each slot on a card that lies below top.
func (h *Heap) ScanCard(c Card, top Addr, f func(slot Addr)) {
	start, end := c.Start(), min(c.Start()+CardWords, top)
	if start >= end {
		return
	}
	for obj := h.covering[c]; obj < end; {
		shape := h.Shape(obj)
		if !h.Unscrubbed || h.Live(obj) {
			slots := shape.Slots(obj)
			for slot := max(slots.Start, start); slot < min(slots.End, end); slot++ {
				f(slot)
			}
		}
		obj += Addr(shape.Words())
	}
}

// Remembers returns the region that obj lies in if its remembered set must cover slot, or else nil.
func (h *Heap) Remembers(slot, obj Addr) *Region {
	if r := h.RegionOf(obj); r.Tracked && r != h.RegionOf(slot) {
		return r
	}
	return nil
}

// Remember adds the card of a slot in an old region to the remembered set that needs it.
func (h *Heap) Remember(slot Addr) {
	if r := h.Remembers(slot, h.Load(slot)); r != nil {
		r.RemSet = AppendCard(r.RemSet, slot)
	}
}

// AppendCard appends the card of slot to cards, unless it is the last one already.
func AppendCard(cards []Card, slot Addr) []Card {
	if n := len(cards); n > 0 && cards[n-1] == CardOf(slot) {
		return cards
	}
	return append(cards, CardOf(slot))
}
