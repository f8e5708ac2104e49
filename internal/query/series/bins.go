package series

import (
	"maps"
	"slices"
	"time"
)

// Bins keep one item for each interval of time. The intervals are equal, and double
// in length whenever there are too many of them. The zero value is empty.
type Bins[T any] struct {
	origin time.Time
	shift  uint // an interval is 2^shift nanoseconds long
	items  map[int64]T
}

// Add puts an item into the interval of a time, and leaves at most the given number of intervals in use.
// Two items that come to share one are merged.
func (b *Bins[T]) Add(at time.Time, item T, most int, merge func(known, added T) T) {
	if b.items == nil {
		b.origin, b.items = at, make(map[int64]T)
	}
	b.put(b.interval(at), item, merge)
	b.Limit(most, merge)
}

func (b *Bins[T]) interval(at time.Time) int64 { return int64(at.Sub(b.origin)) >> b.shift }

func (b *Bins[T]) put(interval int64, item T, merge func(known, added T) T) {
	if known, ok := b.items[interval]; ok {
		item = merge(known, item)
	}
	b.items[interval] = item
}

// Limit lengthens the intervals until at most the given number are in use.
func (b *Bins[T]) Limit(most int, merge func(known, added T) T) {
	const fewest = 2 // one on each side of the origin
	for len(b.items) > max(most, fewest) {
		b.double(merge)
	}
}

// Widen lengthens the intervals until they are at least as long as given.
func (b *Bins[T]) Widen(least time.Duration, merge func(known, added T) T) {
	for b.Step() < min(least, 1<<62) {
		b.double(merge)
	}
}

func (b *Bins[T]) double(merge func(known, added T) T) {
	finer := b.items
	b.items = make(map[int64]T, len(finer))
	b.shift++
	for _, interval := range slices.Sorted(maps.Keys(finer)) {
		b.put(interval>>1, finer[interval], merge)
	}
}

// At returns the item of a time's interval, or the zero value, and when that interval ends.
func (b *Bins[T]) At(t time.Time) (item T, end time.Time) {
	interval := b.interval(t)
	return b.items[interval], b.origin.Add(time.Duration(interval << b.shift)).Add(b.Step())
}

// Items returns the items in order of time.
func (b *Bins[T]) Items() []T {
	items := make([]T, 0, len(b.items))
	for _, interval := range slices.Sorted(maps.Keys(b.items)) {
		items = append(items, b.items[interval])
	}
	return items
}

// Step returns the length of an interval.
func (b *Bins[T]) Step() time.Duration { return 1 << min(b.shift, 62) }
