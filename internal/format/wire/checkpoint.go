package wire

import (
	"bytes"
	"slices"
)

// A Checkpoint is the head of a checkpoint record.
type Checkpoint struct {
	Ticks int64
	Delta int64 // from this record to the previous checkpoint; 0 ends the chain
	Mask  byte
	Pools int // how many follow
	First int // the position of the first
}

// Checkpoint decodes the head of the checkpoint record at position p, and reports whether it makes sense.
func (c *Chunk) Checkpoint(p int) (head Checkpoint, ok bool) {
	b := c.Data
	size, q := Varint(b, p)
	ticks, q := Varint(b, SkipVarints(b, q, 1))
	delta, q := Varint(b, SkipVarints(b, q, 1))
	pools, first := Varint(b, q+1)
	if first > len(b) || uint64(first-p) > size || pools > size/2 {
		return head, false
	}
	head = Checkpoint{Ticks: int64(ticks), Delta: int64(delta), Mask: b[q], Pools: int(pools), First: first}
	if pools == 0 {
		return head, uint64(first-p) == size
	}
	return head, head.Delta <= 0 && head.Delta >= -int64(p)
}

// WalkCheckpoint calls pool for each pool of the checkpoint r, then entry for
// each of its constants. The type is nil for an empty pool of an undeclared
// type. It reports whether the record is sound; if not, it has stopped early.
func (c *Chunk) WalkCheckpoint(r Range, pool func(t *Type, entries int), entry func(Entry)) bool {
	b := c.Data
	head, ok := c.Checkpoint(r.Start)
	p := head.First
	for ; ok && head.Pools > 0; head.Pools-- {
		var id, n uint64
		id, p = Varint(b, p)
		n, p = Varint(b, p)
		t := c.Meta.Type(id)
		if p > r.End || t == nil && n > 0 {
			return false
		}
		pool(t, int(min(n, uint64(r.End-p))))
		for ; n > 0; n-- {
			key, start := Varint(b, p)
			if t.Kind == Struct {
				p = t.skipFields(b, start, r.End, 0)
			} else {
				p = t.Self.skip(b, start, r.End, 0)
			}
			if p > r.End {
				return false
			}
			entry(Entry{key, uint32(start), uint32(p)})
		}
	}
	return ok && p == r.End
}

func (c *Chunk) indexCheckpoint(r Range) {
	const mostReserved = 1 << 16 // entries to allocate in advance, since a damaged count can be huge
	var current *Pool
	reached := r.Start
	c.touched = c.touched[:0]
	sound := c.WalkCheckpoint(r, func(t *Type, entries int) {
		if entries == 0 {
			return
		}
		current = &c.pools[t.Index+1]
		current.hashed.done.Store(false)
		c.touched = append(c.touched, poolMark{current, reached})
		current.Entries = slices.Grow(current.Entries, min(entries, mostReserved))
		if n := len(current.Entries); n == 0 || int(current.Entries[n-1].Start) < r.Start {
			current.batches = append(current.batches, n)
		}
	}, func(e Entry) {
		current.Entries = append(current.Entries, e)
		reached = int(e.End)
	})
	_, suspect := slices.BinarySearch(c.suspects, r.Start)
	if size, _ := Varint(c.Data, r.Start); sound && !suspect || size > uint64(r.End-r.Start) {
		return // what precedes a cut is intact, and Load has reported the cut
	}

	// Entries have no length, so the walk fails only some way after the damage begins. Drop the last
	// two pools that it reached, since damage in one pool can make the next seem to start anywhere.
	// If there is a long run of zeros or ones, the damage begins there instead.
	const suspectPools = 2
	lostFrom := r.Start
	if n := len(c.touched); n > suspectPools {
		lostFrom = c.touched[n-suspectPools].after
	}
	if fill := findFill(c.Data[r.Start:min(r.End+fillBytes, len(c.Data))]); fill >= 0 {
		lostFrom = r.Start + fill
	}
	for _, mark := range c.touched {
		mark.pool.dropAfter(lostFrom)
	}
	c.poolDamage = append(c.poolDamage, c.damage(lostFrom, r.End, ErrConstants))
}

// A poolMark is a pool that a checkpoint has added to, and the position that the walk had reached before it.
type poolMark struct {
	pool  *Pool
	after int
}

// fillBytes is the length from which a run of 0x00 or 0xff counts as damage.
// A failed disk or copy leaves such runs, and real constants have none so long.
const fillBytes = 128

// findFill returns where b is first filled with zeros or with ones, or -1.
func findFill(b []byte) int {
	zeros, ones := bytes.Index(b, make([]byte, fillBytes)), bytes.Index(b, bytes.Repeat([]byte{0xff}, fillBytes))
	if zeros < 0 || ones >= 0 && ones < zeros {
		return ones
	}
	return zeros
}

// dropAfter drops the entries that end after position at.
func (p *Pool) dropAfter(at int) {
	for n := len(p.Entries); n > 0 && int(p.Entries[n-1].End) > at; n-- {
		p.Entries = p.Entries[:n-1]
	}
	for n := len(p.batches); n > 0 && p.batches[n-1] >= len(p.Entries); n-- {
		p.batches = p.batches[:n-1]
	}
}
