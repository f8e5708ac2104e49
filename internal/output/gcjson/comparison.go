package gcjson

import (
	"time"

	"github.com/jfrkit/jfrkit/internal/gc/diff"
	"github.com/jfrkit/jfrkit/timeline"
)

type comparison struct {
	Verdict   string       `json:"verdict"`
	Headline  string       `json:"headline"`
	Findings  []string     `json:"findings"`
	Threshold float64      `json:"threshold"`
	Base      side         `json:"base"`
	New       side         `json:"new"`
	Stopped   stopChange   `json:"stopped,omitzero"`
	Longest   stopChange   `json:"longestStops,omitzero"`
	Stalled   stopChange   `json:"stalled,omitzero"`
	Kinds     []kindChange `json:"kinds"`
	Notes     []string     `json:"notes"`
}

type side struct {
	Files    []string      `json:"files"`
	JVMs     []string      `json:"jvms"`
	Runs     int           `json:"runs"`
	Paused   time.Duration `json:"pausedNs"`
	Recorded time.Duration `json:"recordedNs"`
	Share    float64       `json:"pausedShare"`

	Allocation *float64 `json:"allocationBytesPerSecond,omitempty"`
	Damaged    []string `json:"damaged"`
	WithoutGC  []string `json:"withoutGcEvents"`
	Repeated   []string `json:"repeated"`
}

type stopChange struct {
	Outcome    timeline.Outcome `json:"outcome"`
	Regression bool             `json:"regression"`
	Base       stopSummary      `json:"base"`
	New        stopSummary      `json:"new"`
	Ratio      float64          `json:"ratio,omitempty"`
	Low        float64          `json:"ratioLow,omitempty"`
	High       float64          `json:"ratioHigh,omitempty"`
}

type stopSummary struct {
	Count   int           `json:"count"`
	Total   time.Duration `json:"totalNs"`
	Share   float64       `json:"share"`
	Longest time.Duration `json:"longestNs"`
}

func stopChangeOf(c timeline.StopChange) stopChange {
	return stopChange{c.Outcome, c.Regression, stopSummary(c.Base), stopSummary(c.New), c.Ratio, c.Low, c.High}
}

type change struct {
	Name    string           `json:"name"`
	Outcome timeline.Outcome `json:"outcome"`
	Ratio   float64          `json:"ratio,omitempty"`
	Low     float64          `json:"ratioLow,omitempty"`
	High    float64          `json:"ratioHigh,omitempty"`
}

type times struct {
	Samples int           `json:"samples"`
	Median  time.Duration `json:"medianNs"`
}

type pauseTimes struct {
	Count int           `json:"count"`
	Total time.Duration `json:"totalNs"`
	times
	Diagnosis timeline.Reason `json:"diagnosis,omitempty"`
	Typical   *uint32         `json:"typicalGcId,omitempty"`
}

type kindChange struct {
	change
	Regression bool          `json:"regression"`
	Base       pauseTimes    `json:"base"`
	New        pauseTimes    `json:"new"`
	Cause      []string      `json:"cause"`
	Phases     []phaseChange `json:"phases"`
}

type phaseChange struct {
	change
	Round  string        `json:"round"`
	Depth  int           `json:"depth"`
	Step   bool          `json:"step,omitempty"`
	Base   times         `json:"base"`
	New    times         `json:"new"`
	Effect time.Duration `json:"effectNs"`
}

// Comparison returns the value whose JSON describes r. No list in it is null.
func Comparison(r *diff.Report) any {
	was, is := r.Loads()
	out := comparison{
		Verdict: r.Verdict(), Headline: r.Headline(), Findings: append([]string{}, r.Findings()...), Threshold: r.Threshold,
		Base: sideOf(r.Base, r.BaseRuns, was), New: sideOf(r.New, r.NewRuns, is), Kinds: []kindChange{}, Notes: append([]string{}, r.Notes()...),
		Stopped: stopChangeOf(r.Stopped), Longest: stopChangeOf(r.LongestStops), Stalled: stopChangeOf(r.Stalled),
	}
	for i := range r.Kinds {
		k := &r.Kinds[i]
		kind := kindChange{
			changeOf(&k.Change), k.Regression, pausesOf(&k.BasePauses, &k.Base), pausesOf(&k.NewPauses, &k.New), []string{}, []phaseChange{},
		}
		for _, n := range k.Cause {
			kind.Cause = append(kind.Cause, k.Phases[n].Name)
		}
		for j := range k.Phases {
			p := &k.Phases[j]
			kind.Phases = append(kind.Phases, phaseChange{changeOf(&p.Change), p.Round.String(), p.Depth, p.Step, timesOf(&p.Base), timesOf(&p.New), p.Effect})
		}
		out.Kinds = append(out.Kinds, kind)
	}
	return out
}

func sideOf(s *diff.Side, runs int, l diff.Load) side {
	list := func(items []string) []string { return append([]string{}, items...) }
	return side{
		list(s.Files), list(s.DescribeJVMs()), runs, l.Paused, l.Recorded, l.Share,
		perSecond(s.Allocation), list(s.Damaged), list(s.WithoutGC), list(s.Repeated),
	}
}

func changeOf(c *timeline.Change) change {
	return change{c.Name, c.Outcome, c.Ratio, c.Low, c.High}
}

func timesOf(d *timeline.Distribution) times { return times{len(d.Samples), d.Median} }

func pausesOf(p *timeline.PauseSummary, d *timeline.Distribution) pauseTimes {
	out := pauseTimes{Count: p.Count, Total: p.Total, times: timesOf(d), Diagnosis: p.Reason}
	if p.Collection != nil {
		out.Typical = &p.Collection.GCID
	}
	return out
}
