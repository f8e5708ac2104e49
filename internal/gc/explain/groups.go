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
