package timeline

import (
	"maps"
	"slices"
	"time"

	"github.com/jfrkit/jfrkit/internal/base/saturate"
	"github.com/jfrkit/jfrkit/internal/query/stats"
)

// A side is the runs of one version of the program.
type side struct {
	runs, pauses int
	total        time.Duration
	kinds        map[string]*group
	evacuations  group
	exposures    []exposure
}

// A group is one side's pauses of one kind.
type group struct {
	kind   Kind
	runs   []*series // those with samples, without warm-up
	pauses PauseSummary
	times  Distribution
	levels []level

	anyExample example // even of the warm-up
}

func gather(profiles []*Profile, warmUp time.Duration) *side {
	s := &side{kinds: make(map[string]*group)}
	for _, p := range profiles {
		for _, r := range p.runs {
			if e := r.exposure(warmUp); e.recorded > 0 {
				s.exposures = append(s.exposures, e)
			}
			if r.pauses == 0 {
				continue
			}
			s.runs++
			s.pauses += r.pauses
			for _, all := range r.kinds {
				g := s.kinds[all.name]
				if g == nil {
					g = &group{kind: all.kind}
					s.kinds[all.name] = g
				}
				s.total = saturate.Add(s.total, all.total)
				g.add(r, all, warmUp)
			}
			s.evacuations.add(r, &r.evacuations, warmUp)
		}
	}
	for _, g := range s.kinds {
		g.describe()
	}
	s.evacuations.describe()
	return s
}

func (g *group) add(r *run, s *series, warmUp time.Duration) {
	g.pauses.Count += s.pauses
	g.pauses.Total = saturate.Add(g.pauses.Total, s.total)
	if warm := r.warm(s, warmUp); len(warm.samples) > 0 {
		g.runs = append(g.runs, warm)
	}
	if len(s.examples) > 0 {
		g.anyExample = s.examples[0]
	}
}

// isFragmented reports whether the evacuations are split among kinds that each have only a few.
func (s *side) isFragmented() bool {
	const plenty = 20 // in a run
	for _, g := range s.kinds {
		if g.kind.evacuates() && (g.pauses.Count >= plenty*s.runs || g.pauses.Count*3 >= s.evacuations.pauses.Count*2) {
			return false
		}
	}
	return s.evacuations.pauses.Count > 0
}

func wholePause(_ int, x *sample) time.Duration { return x.duration }

// collect returns the distribution of the times that timeOf picks from the samples,
// and their typical value in each run that has any.
func (g *group) collect(timeOf func(run int, x *sample) time.Duration) (d Distribution, levels []level) {
	for i, r := range g.runs {
		from := len(d.Samples)
		for j := range r.samples {
			if t := timeOf(i, &r.samples[j]); t != notRun {
				d.Samples = append(d.Samples, t)
			}
		}
		if len(d.Samples) > from {
			levels = append(levels, levelOf(d.Samples[from:]))
		}
	}
	slices.Sort(d.Samples)
	d.Median = stats.Median(d.Samples)
	return d, levels
}

// describe finds the times, the typical pause and the most common diagnosis.
func (g *group) describe() {
	g.times, g.levels = g.collect(wholePause)
	distance := func(p *Pause) time.Duration { return (p.Duration - g.times.Median).Abs() }
	reasons := make(map[Reason]int)
	for _, r := range g.runs {
		for i := range r.samples {
			reasons[r.samples[i].reason]++
		}
		for _, e := range r.examples {
			if g.pauses.Typical == nil || distance(e.pause) < distance(g.pauses.Typical) {
				g.pauses.Typical, g.pauses.Collection = e.pause, e.collection
			}
		}
	}
	if g.pauses.Typical == nil {
		g.pauses.Typical, g.pauses.Collection = g.anyExample.pause, g.anyExample.collection
	}
	for _, reason := range slices.Sorted(maps.Keys(reasons)) {
		if reasons[reason] > reasons[g.pauses.Reason] {
			g.pauses.Reason = reason
		}
	}
}

// longestUsual returns the longest median among the kinds, other
// than the named one, that take a fair share of the time paused.
func (s *side) longestUsual(except string) (longest time.Duration) {
	for name, g := range s.kinds {
		if name != except && float64(g.pauses.Total) >= leastShare*float64(s.total) {
			longest = max(longest, g.times.Median)
		}
	}
	return longest
}
