package diff

import (
	"time"

	"github.com/jfrkit/jfrkit/internal/gc/explain"
	"github.com/jfrkit/jfrkit/timeline"
)

type reportJSON struct {
	Verdict   string     `json:"verdict"`
	Headline  string     `json:"headline"`
	Findings  []string   `json:"findings"`
	Threshold float64    `json:"threshold"`
	Base      sideJSON   `json:"base"`
	New       sideJSON   `json:"new"`
	Kinds     []kindJSON `json:"kinds"`
	Notes     []string   `json:"notes"`
}

type sideJSON struct {
	Files []string `json:"files"`
	JVMs  []string `json:"jvms"`
	Runs  int      `json:"runs"`
	load
}

type changeJSON struct {
	Name    string           `json:"name"`
	Outcome timeline.Outcome `json:"outcome"`
	Ratio   float64          `json:"ratio,omitempty"`
	Low     float64          `json:"ratioLow,omitempty"`
	High    float64          `json:"ratioHigh,omitempty"`
}

type timesJSON struct {
	Samples int           `json:"samples"`
	Median  time.Duration `json:"medianNs"`
}

type pausesJSON struct {
	Count int           `json:"count"`
	Total time.Duration `json:"totalNs"`
	timesJSON
	Diagnosis timeline.Reason `json:"diagnosis,omitempty"`
	Typical   *uint32         `json:"typicalGcId,omitempty"`
}

type kindJSON struct {
	changeJSON
	Regression bool        `json:"regression"`
	Base       pausesJSON  `json:"base"`
	New        pausesJSON  `json:"new"`
	Cause      []string    `json:"cause"`
	Phases     []phaseJSON `json:"phases"`
}

type phaseJSON struct {
	changeJSON
	Round  string        `json:"round"`
	Depth  int           `json:"depth"`
	Step   bool          `json:"step,omitempty"`
	Base   timesJSON     `json:"base"`
	New    timesJSON     `json:"new"`
	Effect time.Duration `json:"effectNs"`
}

// JSON returns the report as a value for package json. No list in it is null.
func (r *Report) JSON() any {
	was, is := r.paused()
	out := reportJSON{
		Verdict: r.Verdict(), Headline: r.Headline(), Findings: append([]string{}, r.Findings()...), Threshold: r.Threshold,
		Base: r.Base.json(r.BaseRuns, was), New: r.New.json(r.NewRuns, is), Kinds: []kindJSON{}, Notes: append([]string{}, r.Notes()...),
	}
	for i := range r.Kinds {
		k := &r.Kinds[i]
		kind := kindJSON{
			changeOf(&k.Change), k.Regression, pausesOf(&k.BasePauses, &k.Base), pausesOf(&k.NewPauses, &k.New), []string{}, []phaseJSON{},
		}
		for _, n := range k.Cause {
			kind.Cause = append(kind.Cause, k.Phases[n].Name)
		}
		for j := range k.Phases {
			p := &k.Phases[j]
			kind.Phases = append(kind.Phases, phaseJSON{changeOf(&p.Change), p.Round.String(), p.Depth, p.Step, timesOf(&p.Base), timesOf(&p.New), p.Effect})
		}
		out.Kinds = append(out.Kinds, kind)
	}
	return out
}

func (s *Side) json(runs int, l load) sideJSON {
	return sideJSON{append([]string{}, s.Files...), append([]string{}, s.distinct(explain.Describe)...), runs, l}
}

func changeOf(c *timeline.Change) changeJSON {
	return changeJSON{c.Name, c.Outcome, c.Ratio, c.Low, c.High}
}

func timesOf(d *timeline.Distribution) timesJSON { return timesJSON{len(d.Samples), d.Median} }

func pausesOf(p *timeline.PauseSummary, d *timeline.Distribution) pausesJSON {
	out := pausesJSON{Count: p.Count, Total: p.Total, timesJSON: timesOf(d), Diagnosis: p.Reason}
	if p.Collection != nil {
		out.Typical = &p.Collection.GCID
	}
	return out
}
