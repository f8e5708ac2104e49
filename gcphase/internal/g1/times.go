package g1

import (
	"slices"
	"time"

	"github.com/jfrkit/jfrkit/timeline"
)

// phaseTimes are one worker's times and work items in a pause, by phase: what HotSpot logs.
type phaseTimes []phaseTime

type phaseTime struct {
	tookPart bool // not the same as taking no time
	time     time.Duration
	counts   [maxItems]int64
}

func (t phaseTimes) add(p *phase, d time.Duration) {
	t[p.index].tookPart = true
	t[p.index].time += d
}

func (t phaseTimes) count(p *phase, item string, n int) {
	t[p.index].counts[slices.Index(p.items, item)] += int64(n)
}

// workItems returns what the workers counted in the pause.
func (c *collector) workItems() []timeline.WorkItem {
	items := make([]timeline.WorkItem, 0, 16*len(c.workers))
	for _, item := range c.items {
		for id, w := range c.workers {
			if t := &w.times[item.phase.index]; t.tookPart {
				items = append(items, timeline.WorkItem{Phase: item.phase.name, Name: item.name(), Worker: id, Count: t.counts[item.index]})
			}
		}
	}
	return items
}
