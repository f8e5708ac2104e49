package vm

import (
	"github.com/jfrkit/jfrkit/gcphase/internal/app"
	"github.com/jfrkit/jfrkit/gcphase/internal/cost"
	"github.com/jfrkit/jfrkit/gcphase/internal/gang"
	"github.com/jfrkit/jfrkit/gcphase/internal/heap"
)

// A Copier is one worker's means of copying objects, and its count of them.
type Copier struct {
	Heap      *heap.Heap
	Copied    int // words
	UndoWaste int // words allocated for objects that another worker claimed first
}

// BufferWords returns a size for allocation buffers at which their tails waste little of the heap.
func (m *Machine) BufferWords() int {
	return min(max(app.EdenWords(m.Heap)/(64*m.Gang.Size()), 16), m.Heap.RegionWords/8) &^ 1
}

// Allocate returns room for a copy, or 0 if the buffer's space has run out.
func (c *Copier) Allocate(w *gang.Worker, b *heap.Buffer, words int) heap.Addr {
	if to := b.Allocate(words); to != 0 || b.Full() {
		return to
	}
	w.Charge(cost.Refill)
	return c.Heap.Refill(b, words)
}

// Move claims obj, whose header was seen as header, and copies it to the room at to.
// If another worker was faster, it returns that worker's copy.
func (c *Copier) Move(w *gang.Worker, obj heap.Addr, header heap.Header, to heap.Addr, words int) (moved heap.Addr, won bool) {
	w.Step(cost.Copy + cost.Of(words, cost.Word))
	if moved, won = c.Heap.Forward(obj, header, to); won {
		c.Heap.Copy(to, obj, words, header.Older())
		c.Copied += words
	} else {
		c.Heap.Fill(to, words)
		c.UndoWaste += words
	}
	return moved, won
}
