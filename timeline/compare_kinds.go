package timeline

import (
	"cmp"
	"slices"
	"time"

	"github.com/jfrkit/jfrkit/internal/gc/names"
)

// What it takes for a change to count.
const (
	falseAlarms = 0.025 // the chance, over all kinds, of calling identical runs slower
	fewestTimes = 3     // pauses on each side

	leastChange = 100 * time.Microsecond // less is lost in the time it takes to reach a safepoint
	leastShare  = 0.05                   // of the time paused

	muchLonger    = 2 // times the usual pause
	muchMoreOften = 3 // times its former share of the pauses
)

// A match is the two sides of a comparison.
type match struct {
	base, next *side
	threshold  float64
	pairs      []pair
}

// A pair is both sides' pauses of one kind. A side without any has an empty group.
type pair struct {
	name       string
	base, next *group
}

func (p *pair) testable() bool {
	return min(len(p.base.times.Samples), len(p.next.times.Samples)) >= fewestTimes
}

func (p *pair) total() float64 { return float64(p.base.pauses.Total) + float64(p.next.pauses.Total) }

// pairUp fills in the pairs, by their time on both sides, largest first.
func (m *match) pairUp() {
	for name, base := range m.base.kinds {
		m.pairs = append(m.pairs, pair{name, base, cmp.Or(m.next.kinds[name], new(group))})
	}
	for name, next := range m.next.kinds {
		if m.base.kinds[name] == nil {
			m.pairs = append(m.pairs, pair{name, new(group), next})
		}
	}
	if all := (pair{names.AllEvacuation, &m.base.evacuations, &m.next.evacuations}); all.testable() && (m.base.isFragmented() || m.next.isFragmented()) {
		m.pairs = append(m.pairs, all)
	}
	slices.SortFunc(m.pairs, func(a, b pair) int { return cmp.Or(cmp.Compare(b.total(), a.total()), cmp.Compare(a.name, b.name)) })
}

func (m *match) compareKind(p *pair) KindChange {
	k := KindChange{Change: Change{Name: p.name, Base: p.base.times, New: p.next.times}, BasePauses: p.base.pauses, NewPauses: p.next.pauses}
	switch {
	case p.base.pauses.Count == 0:
		k.Outcome, k.Regression = Added, m.spreads(p)
		return k
	case p.next.pauses.Count == 0:
		k.Outcome = Removed
		return k
	case p.testable():
		k.Ratio, k.Low, k.High = ratioOf(p.base.levels, p.next.levels, m.risk(p))
	}
	k.judge(m.threshold, m.matters(&k))
	if k.Outcome != Slower && m.spreads(p) {
		k.Outcome = MoreFrequent
	}
	k.Regression = k.Outcome == Slower || k.Outcome == MoreFrequent
	k.comparePhases(p.base, p.next, m.threshold)
	return k
}

// risk returns a kind's part of the chance of a false alarm. Most goes by share
// of the time paused, so that a few rare kinds do not blunt the test of the main one.
func (m *match) risk(p *pair) float64 {
	const spreadEvenly = 0.2
	var tests, total float64
	for i := range m.pairs {
		if other := &m.pairs[i]; other.testable() {
			tests++
			total += other.total()
		}
	}
	return falseAlarms * ((1-spreadEvenly)*p.total()/max(total, 1) + spreadEvenly/tests)
}

// matters reports whether the application would feel the change in a kind:
// in its total time paused, or in its longest pauses.
func (m *match) matters(k *KindChange) bool {
	slower, count := m.next, k.NewPauses.Count
	if k.Ratio < 1 {
		slower, count = m.base, k.BasePauses.Count
	}
	change := k.shift()
	return change >= float64(leastChange) && (change*float64(count) >= leastShare*float64(slower.total) ||
		max(k.Base.Median, k.New.Median) >= slower.longestUsual(k.Name))
}

// spreads reports whether a kind of long pause that was rare or absent has become common.
func (m *match) spreads(p *pair) bool {
	base, next, usual := p.base, p.next, m.base.longestUsual(p.name)
	if next == &m.next.evacuations || len(next.times.Samples) < fewestTimes || len(next.runs)*2 <= m.next.runs || usual == 0 ||
		next.times.Median < max(muchLonger*usual, usual+leastChange) {
		return false
	}
	was, is := float64(base.pauses.Count), float64(next.pauses.Count)
	expected := was / float64(m.base.pauses) * float64(m.next.pauses)
	extra := (1 - expected/is) * float64(next.pauses.Total)
	if is < muchMoreOften*expected || extra < max(m.threshold, leastShare)*float64(m.base.total)/float64(m.base.pauses)*float64(m.next.pauses) {
		return false
	}
	// A healthy JVM has no full collections, whereas a marking cycle may just miss the end of a run.
	if next.kind == Full && was == 0 {
		return true
	}
	// Pauses of a kind come in bursts, which makes a count vary more than independent ones would.
	const risk = falseAlarms / 10
	return chanceOfSplit(base.pauses.Count, next.pauses.Count, float64(m.next.pauses)/float64(m.base.pauses+m.next.pauses)) < risk
}

// shift returns the size of the change in nanoseconds, in either direction.
func (c *Change) shift() float64 {
	return float64(max(c.Base.Median, shortest)) * max(c.Ratio-1, 1-c.Ratio)
}

func (c *Change) judge(threshold float64, matters bool) {
	switch {
	case c.Ratio == 0:
		c.Outcome = TooFew
	case c.Low <= 1 && 1 <= c.High:
		c.Outcome = Unchanged
	case !matters || max(c.Ratio, 1/c.Ratio) < 1+threshold:
		c.Outcome = Minor
	case c.Ratio > 1:
		c.Outcome = Slower
	default:
		c.Outcome = Faster
	}
}
