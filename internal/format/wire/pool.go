package wire

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
)

// A Pool is the constants of one type in one chunk: the union of its checkpoints.
type Pool struct {
	Entries []Entry // in file order, duplicate keys included

	batches []int // the first entry of each checkpoint
	hashed  once
	slots   []uint32 // 1 + an index into Entries
	dense   bool     // the slot of a key is key - lowest; otherwise it is found by hashing
	lowest  uint64
	shift   uint
}

// An Entry is one constant. Its value is Data[Start:End] of the chunk.
type Entry struct {
	Key        uint64
	Start, End uint32
}

// A once is like [sync.Once], but can be reset and needs no closure once done.
type once struct {
	done atomic.Bool
	mu   sync.Mutex
}

func (o *once) do(f func()) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if !o.done.Load() {
		f()
		o.done.Store(true)
	}
}

// keyMultiplier is random so that no one can craft a file whose keys all hash alike.
var keyMultiplier = rand.Uint64() | 1

func hashKey(key uint64) uint64 {
	hi, lo := bits.Mul64(key, keyMultiplier)
	return (hi ^ lo ^ lo>>29) * 0x9e3779b97f4a7c15
}

// Find returns the index of the entry for key, or -1. Of duplicates it picks,
// as the JDK does, the last entry of the earliest checkpoint.
func (p *Pool) Find(key uint64) int {
	if !p.hashed.done.Load() {
		p.hashed.do(p.hash)
	}
	if p.dense && key-p.lowest >= uint64(len(p.slots)) {
		return -1
	}
	return int(*p.slot(key)) - 1
}

func (p *Pool) slot(key uint64) *uint32 {
	if p.dense {
		return &p.slots[key-p.lowest]
	}
	mask := uint64(len(p.slots) - 1)
	for i := hashKey(key) >> (p.shift & 63); ; i++ {
		if s := &p.slots[i&mask]; *s == 0 || p.Entries[*s-1].Key == key {
			return s
		}
	}
}

func (p *Pool) hash() {
	order := bits.Len(uint(len(p.Entries))) + 1
	lowest, highest := uint64(math.MaxUint64), uint64(0)
	for _, e := range p.Entries {
		lowest, highest = min(lowest, e.Key), max(highest, e.Key)
	}
	// Stack traces are numbered in sequence, and events near each other use
	// keys near each other. Hashing would turn each lookup into a cache miss,
	// so keys that lie close together index the slots directly.
	size := 1 << order
	p.dense = highest-lowest < uint64(2*size)
	p.lowest = lowest
	p.shift = uint(64 - order)
	if p.dense {
		size = int(highest-lowest) + 1
	}
	p.slots = slices.Grow(p.slots[:0], size)[:size]
	clear(p.slots)
	for b, first := range p.batches {
		end := len(p.Entries)
		if b+1 < len(p.batches) {
			end = p.batches[b+1]
		}
		for i := first; i < end; i++ {
			if s := p.slot(p.Entries[i].Key); *s == 0 || int(*s) > first {
				*s = uint32(i + 1)
			}
		}
	}
}

func (p *Pool) reset() {
	p.Entries, p.batches = p.Entries[:0], p.batches[:0]
	p.hashed.done.Store(false)
}

// Pool returns the constants of type t. The first call indexes all checkpoints.
func (c *Chunk) Pool(t *Type) *Pool {
	if !c.indexed.done.Load() {
		c.IndexPools()
	}
	return &c.pools[t.Index+1] // the first pool stays empty, for undeclared types
}

// IndexPools finds the constants in every checkpoint, unless that has been done.
func (c *Chunk) IndexPools() {
	c.indexed.do(func() {
		if c.indexedWith != c.Meta {
			c.emptyPools()
		}
		for _, r := range c.Checkpoints[c.indexedUpTo:] {
			c.indexCheckpoint(r)
		}
		c.indexedUpTo = len(c.Checkpoints)
	})
}

func (c *Chunk) emptyPools() {
	if n := len(c.Meta.Types) + 1; n > len(c.pools) {
		c.pools = make([]Pool, n)
	}
	for i := range c.pools {
		c.pools[i].reset()
	}
	c.indexedWith, c.indexedUpTo = c.Meta, 0
}

// PoolDamage returns the damage that indexing has met, if it has run.
func (c *Chunk) PoolDamage() []Damage {
	if !c.indexed.done.Load() {
		return nil
	}
	return c.poolDamage
}
