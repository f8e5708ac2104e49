package parquet

import (
	"math/bits"
	"slices"
)

// A dictionary numbers the distinct values of a column chunk.
type dictionary[T comparable] struct {
	values []T
	lookup *lookup[T] // nil while the values are few, as they are in most columns
}

type lookup[T comparable] struct {
	all    map[T]uint32
	recent []uint32 // by hint; a hit spares the hashing, which for a frame's name costs more than all else
}

// entryBytes is about what a dictionary takes for each value, without its text.
const entryBytes = 96

// index returns the number of v, which it adds if need be. Any hint is
// correct, and it is quickest with one that depends on v and differs for other values.
func (d *dictionary[T]) index(v T, hint uint64) uint32 {
	if l := d.lookup; l != nil {
		if i := *l.slot(hint); d.values[i] == v {
			return i
		}
	}
	return d.search(v, hint)
}

func (l *lookup[T]) slot(hint uint64) *uint32 {
	return &l.recent[hint*0x9e3779b97f4a7c15>>32&uint64(len(l.recent)-1)]
}

func (d *dictionary[T]) search(v T, hint uint64) uint32 {
	const few = 4
	if d.lookup == nil {
		if i := slices.Index(d.values, v); i >= 0 {
			return uint32(i)
		}
		if len(d.values) < few {
			d.values = append(d.values, v)
			return uint32(len(d.values) - 1)
		}
		d.lookup = &lookup[T]{all: make(map[T]uint32)}
		for i, v := range d.values {
			d.lookup.all[v] = uint32(i)
		}
	}
	l := d.lookup
	i, ok := l.all[v]
	if !ok {
		i = uint32(len(d.values))
		l.all[v], d.values = i, append(d.values, v)
	}
	if size := min(8<<bits.Len(uint(len(d.values))), 1<<16); size > len(l.recent) {
		l.recent = make([]uint32, size)
	}
	*l.slot(hint) = i
	return i
}

// width returns the bits of an index. They are whole bytes, since zstd finds no repeats in anything else.
func (d *dictionary[T]) width() int { return max((bits.Len(uint(len(d.values)-1))+7)&^7, 8) }
