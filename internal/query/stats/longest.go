package stats

import (
	"cmp"
	"slices"
	"time"
)

// Longest keeps the longest items of a stream. The zero value is empty.
type Longest[T any] struct {
	kept     []timed[T]
	shortest time.Duration // that can still be among them
}

type timed[T any] struct {
	item     T
	duration time.Duration
}

// Add reports whether the item is among the longest top so far.
func (l *Longest[T]) Add(item T, d time.Duration, top int) bool {
	if top == 0 || d < l.shortest {
		return false
	}
	l.kept = append(l.kept, timed[T]{item, d})
	// Sorting only when the list has doubled keeps the cost per item low.
	if len(l.kept)/2 > top {
		l.trim(top)
		l.shortest = l.kept[top-1].duration
	}
	return true
}

func (l *Longest[T]) trim(top int) {
	slices.SortStableFunc(l.kept, func(a, b timed[T]) int { return cmp.Compare(b.duration, a.duration) })
	l.kept = slices.Delete(l.kept, min(top, len(l.kept)), len(l.kept))
}

// List returns the longest top, longest first, and forgets the others.
func (l *Longest[T]) List(top int) []T {
	l.trim(top)
	items := make([]T, len(l.kept))
	for i, k := range l.kept {
		items[i] = k.item
	}
	return items
}
