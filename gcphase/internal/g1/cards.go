package g1

import (
	"slices"

	"github.com/jfrkit/jfrkit/gcphase/internal/cost"
	"github.com/jfrkit/jfrkit/gcphase/internal/gang"
	"github.com/jfrkit/jfrkit/gcphase/internal/heap"
)

const (
	bufferCards = 32 // in a log buffer
	chunkCards  = 8  // that a worker claims at once for scanning
	sparseCards = 4  // from one region, at most, in a sparse entry of a remembered set
	hotCards    = 64 // in the cache
	hotCount    = 4  // refinements after which a card is hot
)

// cardState is what the collector keeps besides the heap's dirty cards and remembered sets.
type cardState struct {
	hot  []heap.Card // dirty, but left for the pause
	heat map[heap.Card]int

	claimed heap.Bitmap // for scanning in this pause
	merged  []heap.Card
	chunks  [][]heap.Card // of merged, each within one region
}

// refine moves dirty cards to the remembered sets, as G1's refinement threads do.
// The newest are left for the pause.
func (c *collector) refine() {
	h := c.Heap
	n := len(h.DirtyCards) - h.Words()/heap.CardWords/512
	if n <= 0 {
		return
	}
	remember := h.Remember
	for _, card := range h.DirtyCards[:n] {
		if c.jdk.hotCardCache && c.cards.cache(card) {
			continue
		}
		h.Dirty.Unset(int(card))
		if r := h.RegionOf(card.Start()); isOld(r) {
			h.ScanCard(card, r.Top, remember)
		}
	}
	h.DirtyCards = slices.Delete(h.DirtyCards, 0, n)
}

// cache takes a card that is dirtied again and again, if there is room.
func (s *cardState) cache(card heap.Card) bool {
	if len(s.hot) == hotCards {
		return false
	}
	if s.heat == nil {
		s.heat = make(map[heap.Card]int)
	}
	if s.heat[card]++; s.heat[card] < hotCount {
		return false
	}
	s.hot = append(s.hot, card)
	return true
}

func (c *collector) cachesHotCards() bool { return c.jdk.hotCardCache }

func (c *collector) resetHotCards() {
	c.cards.hot = c.cards.hot[:0]
	clear(c.cards.heat)
}

func (w *worker) resetHotCards() {
	w.Step(cost.Of(hotCards, cost.Card))
	w.c.resetHotCards()
}

// claim reports whether it falls to w to have a card scanned.
// Cards of young, free and evacuated regions need no scanning.
func (w *worker) claim(card heap.Card) bool {
	w.Step(cost.Card)
	if card.Start() >= w.Heap.RegionOf(card.Start()).ScanTop || !w.c.cards.claimed.Set(int(card)) {
		return false
	}
	w.claimed = append(w.claimed, card)
	return true
}

// claimDirty cleans the buffers of dirty cards that w gets, and calls f for each card that it claims.
func (w *worker) claimDirty(cards []heap.Card, f func(heap.Card)) (buffers, claimed, skipped int) {
	for {
		from, to := w.step.claims.Claim(w.Worker, bufferCards, len(cards))
		if from == to {
			return buffers, claimed, skipped
		}
		buffers++
		for _, card := range cards[from:to] {
			w.Heap.Dirty.Unset(int(card))
			if w.claim(card) {
				claimed++
				f(card)
			} else {
				skipped++
			}
		}
	}
}

func (w *worker) scanCard(card heap.Card) {
	w.Step(cost.ScanCard)
	w.Heap.ScanCard(card, w.Heap.RegionOf(card.Start()).ScanTop, func(slot heap.Addr) {
		w.Charge(cost.Slot)
		w.visit(slot)
	})
	w.trim()
}

// Since JDK 14 all cards are first merged into one table, and then scanned.

func (w *worker) mergeHotCards()    { w.mergeDirty(w.c.cards.hot) }
func (w *worker) mergeLoggedCards() { w.mergeDirty(w.Heap.DirtyCards) }

func (w *worker) mergeDirty(cards []heap.Card) {
	_, claimed, skipped := w.claimDirty(cards, func(heap.Card) {})
	w.count(dirtyCards, claimed)
	w.count(skippedCards, skipped)
}

func (w *worker) mergeRemSets() {
	first := len(w.claimed)
	gang.Share(w.Worker, &w.step.claims, 1, w.c.added, func(r *heap.Region) {
		slices.Sort(r.RemSet)
		for rest := slices.Compact(r.RemSet); len(rest) > 0; {
			entry := w.c.sameRegion(rest, len(rest))
			switch rest = rest[len(entry):]; {
			case len(entry) <= sparseCards:
				w.count(mergedSparse, 1)
			case len(entry) <= w.Heap.RegionWords/heap.CardWords*7/8:
				w.count(mergedFine, 1)
			default:
				w.count(mergedCoarse, 1)
			}
			for _, card := range entry {
				w.claim(card)
			}
		}
	})
	w.count(dirtyCards, len(w.claimed)-first)
}

// sameRegion returns up to limit of the first of the sorted cards, all of one region.
func (c *collector) sameRegion(cards []heap.Card, limit int) []heap.Card {
	n, _ := slices.BinarySearch(cards[:min(limit, len(cards))], heap.CardOf(c.Heap.RegionOf(cards[0].Start()).End))
	return cards[:n]
}

// divideCards cuts the newly merged cards into chunks.
func (c *collector) divideCards() {
	s := &c.cards
	s.merged, s.chunks = s.merged[:0], s.chunks[:0]
	for _, w := range c.workers {
		s.merged, w.divided = append(s.merged, w.claimed[w.divided:]...), len(w.claimed)
	}
	slices.Sort(s.merged)
	for rest := s.merged; len(rest) > 0; {
		chunk := c.sameRegion(rest, chunkCards)
		s.chunks, rest = append(s.chunks, chunk), rest[len(chunk):]
	}
}

func (w *worker) scanCards() {
	w.attend()
	chunks := w.c.cards.chunks
	claim := func() ([]heap.Card, *heap.Region) {
		from, to := w.step.claims.Claim(w.Worker, 1, len(chunks))
		if from == to {
			return nil, nil
		}
		return chunks[from], w.Heap.RegionOf(chunks[from][0].Start())
	}
	for chunk, region := claim(); region != nil; {
		// JDK 17 calls these events ScanHR in the optional round too.
		w.perRegion(scanHR.name, func() {
			for current := region; region == current; chunk, region = claim() {
				w.count(claimedChunks, 1)
				w.count(scannedCards, len(chunk))
				for _, card := range chunk {
					w.scanCard(card)
				}
			}
		})
	}
}

func (w *worker) scanOptionalCards() {
	w.scanCards()
	w.perRegion(optScanHR.name, w.visitOptionalRefs)
}

// JDK 12 scans each card as it comes across it.

func (w *worker) scanHotCards() { w.claimDirty(w.c.cards.hot, w.scanCard) }

func (w *worker) scanLoggedCards() {
	buffers, claimed, skipped := w.claimDirty(w.Heap.DirtyCards, w.scanCard)
	w.count(processedBuffers, buffers)
	w.count(scannedCards, claimed)
	w.count(skippedCards, skipped)
}

func (w *worker) scanRemSets() {
	w.attend()
	gang.Share(w.Worker, &w.step.claims, 1, w.c.added, func(r *heap.Region) {
		if len(r.RemSet) > 0 {
			w.perRegion(w.step.phase.name, func() { w.scanRemSet(r) })
		}
	})
}

func (w *worker) scanRemSet(r *heap.Region) {
	scanned := 0
	for _, card := range r.RemSet {
		if w.claim(card) {
			scanned++
			w.scanCard(card)
		}
	}
	w.count(claimedCards, len(r.RemSet))
	w.count(scannedCards, scanned)
	w.count(skippedCards, len(r.RemSet)-scanned)
}

func (w *worker) scanOptionalRoots() {
	gang.Share(w.Worker, &w.step.claims, 1, w.c.added, func(r *heap.Region) {
		w.scanRemSet(r)
		for _, slot := range r.CodeRoots {
			w.visit(slot)
		}
	})
	w.visitOptionalRefs()
}

// After evacuation.

func (w *worker) clearCards() {
	gang.Share(w.Worker, &w.step.claims, 1, w.c.workers, func(owner *worker) {
		w.Step(cost.Of(len(owner.claimed), cost.Card/4))
		for _, card := range owner.claimed {
			w.c.cards.claimed.Unset(int(card))
		}
	})
}

// redirty hands the cards that the pause found worth remembering back to refinement.
func (w *worker) redirty() {
	gang.Share(w.Worker, &w.step.claims, 1, w.c.workers, func(owner *worker) {
		w.Step(cost.Of(len(owner.cards), cost.Card))
		w.count(redirtiedCards, len(owner.cards))
		for _, card := range owner.cards {
			if w.Heap.Dirty.Set(int(card)) {
				w.redirtied = append(w.redirtied, card)
			}
		}
	})
}
