package htmlreport

import (
	"fmt"
	"slices"
	"time"

	"github.com/jfrkit/jfrkit/internal/gc/explain"
	"github.com/jfrkit/jfrkit/timeline"
)

// An axis is the time that a page is about.
type axis struct {
	Start   [2]int64  `json:"start"` // in seconds since 1970, and nanoseconds
	Periods []stretch `json:"periods"`
	Losses  []loss    `json:"losses"`
	Runs    []run     `json:"runs"`
	Damaged bool      `json:"damaged"` // so a gap within a run may be a loss
}

type stretch struct {
	From time.Duration `json:"from"`
	To   time.Duration `json:"to"`
}

type loss struct {
	stretch
	Kind explain.LossKind `json:"kind"`
}

// A run is one JVM of a recording.
type run struct {
	stretch
	Name  string    `json:"name"` // empty if it is the only one
	Start time.Time `json:"-"`
	jvm   *timeline.JVM
}

// offset returns the time since the recording's first chunk began. In a joined file it can be negative.
func (d *draft) offset(t time.Time) time.Duration { return t.Sub(d.view.Start) }

func (d *draft) stretch(p timeline.Period) stretch {
	return stretch{d.offset(p.Start), d.offset(p.End)}
}

func (d *draft) addAxis(periods []timeline.Period) {
	a := &d.data.axis
	*a = axis{[2]int64{d.view.Start.Unix(), int64(d.view.Start.Nanosecond())}, []stretch{}, []loss{}, []run{}, d.view.Damage.Damaged()}
	for _, p := range periods {
		a.Periods = append(a.Periods, d.stretch(p))
	}
	for _, l := range d.view.Damage.Losses(d.view.Window) {
		a.Losses = append(a.Losses, loss{d.stretch(l.Period), l.Kind})
	}
	for _, jvm := range d.view.JVMs {
		if own, _ := explain.Recorded([]*timeline.JVM{jvm}, d.view.Window); len(own) > 0 {
			whole := timeline.Period{Start: own[0].Start, End: own[len(own)-1].End}
			a.Runs = append(a.Runs, run{stretch: d.stretch(whole), Start: whole.Start, jvm: jvm})
		}
	}
	for i := range a.Runs {
		if len(a.Runs) > 1 {
			a.Runs[i].Name = fmt.Sprint("JVM ", i+1)
		}
	}
	d.view.Runs = a.Runs
}

func (d *draft) runOf(jvm *timeline.JVM) int {
	return slices.IndexFunc(d.data.Runs, func(r run) bool { return r.jvm == jvm })
}

func (d *draft) runName(i int) string {
	if i < 0 {
		return ""
	}
	return d.data.Runs[i].Name
}

// DescribeJVMs names the distinct JVMs.
func (v reportView) DescribeJVMs() string { return legibleAll(explain.DescribeAll(v.JVMs), "; ") }

// Moment gives a time as --from takes it.
func (v reportView) Moment(t time.Time) string {
	if len(v.Runs) > 1 || t.Before(v.Start) {
		return t.UTC().Format("2006-01-02 15:04:05.999999999 MST")
	}
	return t.Sub(v.Start).String()
}
