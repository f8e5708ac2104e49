package pass

import "github.com/jfrkit/jfrkit/internal/format/wire"

// A Chunk is a chunk on its way through a pass.
type Chunk struct {
	*wire.Chunk
	History // zero unless a consumer asks for it

	handlers [][]Handler // by Type.Index
}

// A Handler takes a batch of events of one type, as the positions at which
// their fields begin. It must neither keep nor change the slice.
type Handler func(bodies []int)

// BatchEvents is the most events that a [Handler] gets at once.
const BatchEvents = 64

// OneByOne returns a handler that calls read for each event of a batch.
func OneByOne(read func(body int)) Handler {
	return func(bodies []int) {
		for _, p := range bodies {
			read(p)
		}
	}
}

// On asks for the events of type t. They arrive in file order, on the goroutine
// that called the consumer's Read, from one walk that all consumers share.
func (c *Chunk) On(t *wire.Type, h Handler) {
	if c.handlers == nil {
		c.handlers = make([][]Handler, len(c.Meta.Types))
	}
	c.handlers[t.Index] = append(c.handlers[t.Index], h)
}

// Walk calls ask, which asks for events as a consumer's Read does, and hands them out before it returns.
// It is for a Merge that needs what earlier chunks held in order to read this one.
func (c *Chunk) Walk(ask func(*Chunk)) {
	own := Chunk{Chunk: c.Chunk, History: c.History}
	ask(&own)
	own.deliver()
}

// deliver hands out the events that were asked for. It stops after
// the last of them, so a few events near the start cost no whole walk.
func (c *Chunk) deliver() {
	left := 0
	for i, handlers := range c.handlers {
		if handlers != nil {
			left += c.Counts[i].Records
		}
	}
	if left == 0 {
		return
	}
	wanted := c.Select(func(t *wire.Type) bool { return c.handlers[t.Index] != nil })
	room := make([]int, BatchEvents)
	for _, run := range c.Runs {
		for p := run.Start; p < run.End && left > 0; {
			t, bodies, next := c.Batch(p, run.End, wanted, room)
			if t != nil {
				for _, handle := range c.handlers[t.Index] {
					handle(bodies)
				}
			}
			left -= len(bodies)
			p = next
		}
	}
}
