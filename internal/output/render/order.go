package render

import (
	"math"
	"math/bits"
	"slices"
	"sync"

	"github.com/jfrkit/jfrkit/internal/format/wire"
)

// An order is the events to print from one chunk, sorted stably by their end, as the JDK sorts them.
type order struct {
	chunk           *wire.Chunk
	events, scratch []timedEvent
}

// A timedEvent keeps its end in two halves, so that it takes 12 bytes rather than 16. A chunk can have half a million.
type timedEvent struct{ endHigh, endLow, position uint32 }

func (e timedEvent) end() int64 { return int64(e.endHigh)<<32 | int64(e.endLow) }

// An orderPool reuses the memory of orders. A sync.Pool would let the collector take it.
type orderPool struct {
	mu   sync.Mutex
	free []*order
}

func (p *orderPool) get() *order {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.free) == 0 {
		return new(order)
	}
	o := p.free[len(p.free)-1]
	p.free = p.free[:len(p.free)-1]
	return o
}

func (p *orderPool) put(o *order) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.free = append(p.free, o)
}

func (p *orderPool) sort(c *wire.Chunk, opts *Options) *order {
	selected, n := make([]bool, len(c.Meta.Types)), 0
	for i, t := range c.Meta.Types {
		if c.Counts[i].Records > 0 && opts.Types.Match(c.Meta, t) {
			selected[i] = true
			n += c.Counts[i].Records
		}
	}
	o := p.get()
	o.chunk, o.events = c, slices.Grow(o.events[:0], n)
	if n == 0 {
		return o
	}
	first, last := int64(math.MaxInt64), int64(math.MinInt64)
	for e := range c.Events() {
		if selected[e.Type.Index] && opts.Window.OverlapsEvent(c, e) {
			start, duration := e.Type.Ticks(c.Data, e.Body)
			end := start + duration
			first, last = min(first, end), max(last, end)
			o.events = append(o.events, timedEvent{uint32(end >> 32), uint32(end), uint32(e.Start)})
		}
	}
	o.radixSort(first, bits.Len64(uint64(last-first)))
	return o
}

// radixSort is stable, and several times as fast here as a comparison sort.
func (o *order) radixSort(first int64, keyBits int) {
	const digitBits = 11
	from, to := o.events, slices.Grow(o.scratch[:0], len(o.events))[:len(o.events)]
	for shift := 0; shift < keyBits; shift += digitBits {
		digit := func(e timedEvent) uint64 { return uint64(e.end()-first) >> shift % (1 << digitBits) }
		var next [1 << digitBits]uint32
		for _, e := range from {
			next[digit(e)]++
		}
		var sum uint32
		for i, n := range next {
			next[i], sum = sum, sum+n
		}
		for _, e := range from {
			d := digit(e)
			to[next[d]] = e
			next[d]++
		}
		from, to = to, from
	}
	o.events, o.scratch = from, to
}
