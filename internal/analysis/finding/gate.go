package finding

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/gc/explain"
	"github.com/jfrkit/jfrkit/internal/gc/names"
	"github.com/jfrkit/jfrkit/internal/query/group"
	"github.com/jfrkit/jfrkit/internal/query/stats"
	"github.com/jfrkit/jfrkit/internal/query/table"
	"github.com/jfrkit/jfrkit/timeline"
)

// A figure is a number about a JVM that a gate can name.
type figure struct {
	name string
	unit table.Unit
	read func(*jvm) (value float64, recorded bool)
}

const warningsFigure = "warnings"

var figures = slices.Concat(
	spreadFigures("pause", (*jvm).recordsPauses, func(o *explain.Overview) (stats.Spread, time.Duration) { return o.Pauses, o.InPauses }),
	spreadFigures("stop", (*jvm).recordsStops, func(o *explain.Overview) (stats.Spread, time.Duration) { return o.Stops.Spread, o.Stops.Stopped }),
	spreadFigures("stall", (*jvm).recordsStalls, func(o *explain.Overview) (stats.Spread, time.Duration) { return o.Stalls.Spread, o.Stalls.Stalled }),
	[]figure{
		{"allocation.rate", table.BytesPerSecond, (*jvm).allocationRate},
		{"heap.live", table.Bytes, func(j *jvm) (float64, bool) { return float64(j.Heap.Live.Bytes), j.Heap.Live.Collections > 0 }},
		{"cpu.load", table.Fraction, func(j *jvm) (float64, bool) { return min(j.inCPUs(j.OwnLoad.Mean())/j.cpus(), 1), j.OwnLoad.Count > 0 }},
	},
)

// spreadFigures returns those of pauses, stops or stalls. If there were none, their count and their sum are 0, but they have no quantiles.
func spreadFigures(family string, recorded func(*jvm) bool, of func(*explain.Overview) (stats.Spread, time.Duration)) (list []figure) {
	add := func(name string, unit table.Unit, needed int, read func(*jvm, stats.Spread, time.Duration) float64) {
		list = append(list, figure{family + "." + name, unit, func(j *jvm) (float64, bool) {
			spread, inWindow := of(j.Overview)
			return read(j, spread, inWindow), recorded(j) && spread.Count >= needed
		}})
	}
	add("p50", table.Nanoseconds, 1, func(_ *jvm, s stats.Spread, _ time.Duration) float64 { return float64(s.Median) })
	add("p90", table.Nanoseconds, 1, func(_ *jvm, s stats.Spread, _ time.Duration) float64 { return float64(s.P90) })
	add("p99", table.Nanoseconds, 1, func(_ *jvm, s stats.Spread, _ time.Duration) float64 { return float64(s.P99) })
	add("max", table.Nanoseconds, 1, func(_ *jvm, s stats.Spread, _ time.Duration) float64 { return float64(s.Max) })
	add("count", "", 0, func(_ *jvm, s stats.Spread, _ time.Duration) float64 { return float64(s.Count) })
	add("total", table.Nanoseconds, 0, func(_ *jvm, _ stats.Spread, d time.Duration) float64 { return float64(d) })
	add("share", table.Fraction, 0, func(j *jvm, _ stats.Spread, d time.Duration) float64 { return j.share(d) })
	return list
}

func (j *jvm) recordsPauses() bool { return j.Types.WasOn(pauseEvents...) }

func (j *jvm) recordsStops() bool { return j.recordsPauses() && j.JVM.StopEvents != timeline.Off }

func (j *jvm) recordsStalls() bool { return j.JVM.Collector == names.ZGC && j.Types.WasOn(stallEvent) }

// A Gate is a condition on one figure, such as "stop.p99>20ms".
type Gate struct {
	condition group.Condition
	unit      table.Unit
	limit     float64
}

// ParseGate reads a condition.
func ParseGate(text string) (Gate, error) {
	c, err := group.ParseCondition(text)
	if err != nil {
		return Gate{}, errors.New("want a figure, one of = != < <= > >=, and a value, in quotes for the shell: 'stop.p99>20ms'")
	}
	g := Gate{condition: c}
	if i := slices.IndexFunc(figures, func(f figure) bool { return f.name == c.Term }); i >= 0 {
		g.unit = figures[i].unit
	} else if c.Term != warningsFigure {
		return g, fmt.Errorf("%q is no figure; want pause, stop or stall with .p50, .p90, .p99, .max, .count, .total or .share, "+
			"or allocation.rate, heap.live, cpu.load or warnings", c.Term)
	}
	limit, err := group.ParseNumber(c.Value, g.unit)
	if err != nil {
		return g, err
	}
	g.limit, _ = limit.Float64()
	// Such a gate would always or never hold.
	switch _, err := strconv.ParseFloat(c.Value, 64); {
	case err == nil && g.unit == table.Nanoseconds && g.limit != 0:
		return g, errors.New("give the time a unit, as in " + c.Value + "ms")
	case err == nil && g.unit == table.Fraction && g.limit > 1:
		return g, errors.New("a share is at most 1; did you mean " + c.Value + "%?")
	}
	return g, nil
}

// An Outcome is what a gate found for one JVM.
type Outcome struct {
	Condition string   `json:"condition"`
	JVM       int      `json:"jvm"`
	Value     *float64 `json:"value"` // nil if the figure was not recorded
	Holds     bool     `json:"holds"`
	Sentence  string   `json:"-"`
}

func (g Gate) test(j *jvm, about *JVM, index int) Outcome {
	name := g.condition.Term
	value, recorded := about.Figures[name]
	if name == warningsFigure {
		value, recorded = float64(about.Warnings), about.judged
	}
	o := Outcome{Condition: g.condition.String(), JVM: index}
	if !recorded {
		o.Sentence = fmt.Sprintf("%s cannot be told: %s", o.Condition, j.whyUnknown(name))
		return o
	}
	o.Value, o.Holds = &value, g.condition.Accepts(cmp.Compare(value, g.limit))
	verdict := "does not hold"
	if o.Holds {
		verdict = "holds"
	}
	o.Sentence = fmt.Sprintf("%s %s: the figure is %s", o.Condition, verdict, Amount(value, g.unit))
	return o
}

func (j *jvm) whyUnknown(name string) string {
	switch family, _, _ := strings.Cut(name, "."); {
	case j.Recorded == 0:
		return "no time was recorded, or none that --from and --to choose"
	case family == "pause" && j.recordsPauses(), family == "stop" && j.recordsStops(), family == "stall" && j.recordsStalls():
		return "there was no " + family + ", which " + family + ".total counts as 0"
	case family == "stall" && j.JVM.Collector != names.ZGC:
		return "only ZGC records stalls"
	case family == "heap":
		return "no old collection was recorded"
	}
	return "its events were not recorded"
}

// Amount formats a figure, or the amount of a site.
func Amount(value float64, unit table.Unit) string {
	switch unit {
	case table.Nanoseconds:
		return display.Duration(time.Duration(min(value, 1<<62)))
	case table.Bytes:
		return size(value)
	case table.BytesPerSecond:
		return explain.Rate(value)
	case table.Fraction:
		return display.Percent(value)
	}
	return whole(value)
}
