package explain

import (
	"cmp"
	"slices"
	"time"

	"github.com/jfrkit/jfrkit/internal/query/stats"
)

// A Group is the pauses, stops or stalls that have something in common, such as their [Label].
type Group struct {
	Name string `json:"name"`
	stats.Spread
	Share float64 `json:"share"` // of the time of all groups
}

// groups collects durations by name.
type groups map[string]*stats.Sample

// add returns the name that d was counted under.
func (g *groups) add(name string, d time.Duration) string {
	const mostGroups = 32
	if *g == nil {
		*g = make(groups)
	}
	s := (*g)[name]
	if s == nil && len(*g) >= mostGroups {
		name = overflowName
		s = (*g)[name]
	}
	if s == nil {
		s = new(stats.Sample)
		(*g)[name] = s
	}
	s.Add(d)
	return name
}

func (g groups) list(total time.Duration) []Group {
	list := make([]Group, 0, len(g))
	for name, s := range g {
		list = append(list, Group{name, s.Spread(), ratio(s.Total(), total)})
	}
	slices.SortFunc(list, func(a, b Group) int { return cmp.Or(cmp.Compare(b.Total, a.Total), cmp.Compare(a.Name, b.Name)) })
	return list
}

// longest keeps the few longest items of a stream.
type longest[T any] struct {
	kept     []timed[T]
	shortest time.Duration // that can still be among them
}

type timed[T any] struct {
	item     T
	duration time.Duration
}

// add reports whether the item is among the longest top so far.
func (l *longest[T]) add(item T, d time.Duration, top int) bool {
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

func (l *longest[T]) trim(top int) {
	slices.SortStableFunc(l.kept, func(a, b timed[T]) int { return cmp.Compare(b.duration, a.duration) })
	l.kept = slices.Delete(l.kept, min(top, len(l.kept)), len(l.kept))
}

// list returns the longest top, longest first.
func (l *longest[T]) list(top int) []T {
	l.trim(top)
	items := make([]T, len(l.kept))
	for i, k := range l.kept {
		items[i] = k.item
	}
	return items
}
