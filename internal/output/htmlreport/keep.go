package htmlreport

import (
	"cmp"
	"container/heap"
	"fmt"
	"maps"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/timeline"
)

// A kept is a pause whose full detail is still at hand.
type kept struct {
	*summary
	collection *timeline.Collection
	pause      *timeline.Pause
}

// weight estimates the room that the pause takes. The unit is the size of one span.
func (k kept) weight() int {
	const overhead = 40
	return overhead + len(k.pause.Spans) + len(k.pause.Levels) + len(k.pause.WorkItems)
}

// A keeper chooses the pauses that keep their detail.
type keeper struct {
	longest longest
	sample  sample
	records map[group]kept // the longest of each group
}

type group struct {
	kind   timeline.Kind
	reason timeline.Reason
}

func (k *keeper) add(p kept) {
	k.longest.add(p)
	k.sample.add(p)
	if k.records == nil {
		k.records = make(map[group]kept)
	}
	g := group{p.pause.Kind, p.Reason}
	if record, ok := k.records[g]; !ok || p.Duration > record.Duration {
		k.records[g] = p
	}
}

// list returns the chosen pauses in the order in which they came.
func (k *keeper) list() []kept {
	list := slices.AppendSeq(slices.Concat(k.longest.pauses, k.sample.pauses), maps.Values(k.records))
	slices.SortFunc(list, func(a, b kept) int { return cmp.Compare(a.serial, b.serial) })
	return slices.Compact(list)
}

// describe says which pauses were chosen.
func (k *keeper) describe(chosen, all int) string {
	if chosen == all {
		return "Every pause has its full detail."
	}
	return fmt.Sprintf("%s of %s kept their full detail, and are drawn solid: the %s longest (down to %s), the longest of each kind and diagnosis, and one in every %s.",
		humanize.Comma(int64(chosen)), display.Count(all, "pause"), humanize.Comma(int64(len(k.longest.pauses))),
		display.Duration(k.longest.pauses[0].Duration), humanize.Comma(int64(k.sample.skip+1)))
}

// longest keeps the longest pauses that fit its budget. It never keeps fewer
// than [longestListed], since the list beside the chart links to them.
type longest struct {
	budget, weight int
	pauses         shortestFirst
	dropped        *summary // the longest that did not fit
}

func (l *longest) add(p kept) {
	if l.dropped != nil && p.Duration <= l.dropped.Duration {
		return
	}
	heap.Push(&l.pauses, p)
	l.weight += p.weight()
	for l.weight > l.budget && len(l.pauses) > longestListed {
		shortest := heap.Pop(&l.pauses).(kept)
		l.weight -= shortest.weight()
		l.dropped = shortest.summary
	}
}

// shortestFirst implements [heap.Interface].
type shortestFirst []kept

func (h shortestFirst) Len() int           { return len(h) }
func (h shortestFirst) Less(i, j int) bool { return longerFirst(h[i].summary, h[j].summary) > 0 }
func (h shortestFirst) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *shortestFirst) Push(p any)        { *h = append(*h, p.(kept)) }

func (h *shortestFirst) Pop() any {
	n := len(*h)
	last := (*h)[n-1]
	*h = slices.Delete(*h, n-1, n)
	return last
}

// A sample keeps evenly spaced pauses, as many as fit its budget.
type sample struct {
	budget, weight int
	seen           int
	skip           int // pauses left out after each one that is kept
	pauses         []kept
}

func (s *sample) add(p kept) {
	if s.seen%(s.skip+1) == 0 {
		s.pauses = append(s.pauses, p)
		s.weight += p.weight()
	}
	s.seen++
	for s.weight > s.budget && len(s.pauses) > 1 {
		half := make([]kept, 0, len(s.pauses))
		s.skip = s.skip*2 + 1
		s.weight = 0
		for pair := range slices.Chunk(s.pauses, 2) {
			half = append(half, pair[0])
			s.weight += pair[0].weight()
		}
		s.pauses = half
	}
}

// peaks thins the chart without losing its spikes: of every run of consecutive pauses it
// keeps the longest. When it would hold more than most, it doubles the length of a run.
type peaks struct {
	most, run int
	pauses    []*summary
}

func (c *peaks) add(s *summary) {
	c.run = max(c.run, 1)
	if s.serial/c.run == c.most {
		half := make([]*summary, 0, c.most)
		for pair := range slices.Chunk(c.pauses, 2) {
			half = append(half, slices.MinFunc(pair, longerFirst))
		}
		c.pauses = half
		c.run *= 2
	}
	if i := s.serial / c.run; i == len(c.pauses) {
		c.pauses = append(c.pauses, s)
	} else if s.Duration > c.pauses[i].Duration {
		c.pauses[i] = s
	}
}
