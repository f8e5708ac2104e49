package htmlreport

import (
	"fmt"
	"io"
	"math"
	"slices"
	"time"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/gc/diff"
	"github.com/jfrkit/jfrkit/internal/output/tabular"
	"github.com/jfrkit/jfrkit/internal/query/stats"
	"github.com/jfrkit/jfrkit/timeline"
)

// comparisonView is what the template shows.
type comparisonView struct {
	*diff.Report
	Plotted []plottedTable
	Pairs   []pair
}

// A pair is a typical pause of each side. It is also what the script reads.
type pair struct {
	Name       string      `json:"name"`
	Regression bool        `json:"-"`
	Sides      [2]*typical `json:"sides"` // nil for a side without any pause to show
	Remarks    [2]string   `json:"remarks"`
}

type typical struct {
	*summary
	class
	File   string  `json:"file"`
	Detail *detail `json:"detail"`
}

// WriteComparison writes the page for a comparison.
func WriteComparison(w io.Writer, r *diff.Report) error {
	view := comparisonView{r, plotTables(r), pairs(r)}
	return comparisonLayout.write(w, content{Title: "GC pauses compared: " + r.Headline(), View: view}, view.Pairs)
}

// pairs returns the typical pauses of each kind, regressions first. A side that lacks a kind shows its main one, for scale.
func pairs(r *diff.Report) []pair {
	const mostPairs = 32 // HotSpot's collectors have up to about 10 kinds each
	sides := [2]*diff.Side{r.Base, r.New}
	summaries := func(k *timeline.KindChange) [2]*timeline.PauseSummary {
		return [2]*timeline.PauseSummary{&k.BasePauses, &k.NewPauses}
	}
	var main [2]*timeline.PauseSummary
	var regressed, others []*timeline.KindChange
	for i := range r.Kinds {
		k := &r.Kinds[i]
		for side, s := range summaries(k) {
			if s.Typical != nil && (main[side] == nil || s.Total > main[side].Total) {
				main[side] = s
			}
		}
		if k.Regression {
			regressed = append(regressed, k)
		} else if k.BasePauses.Typical != nil || k.NewPauses.Typical != nil {
			others = append(others, k)
		}
	}
	list := []pair{}
	for _, k := range slices.Concat(regressed, others)[:min(len(regressed)+len(others), mostPairs)] {
		p := pair{Name: legible(k.Name), Regression: k.Regression}
		for side, s := range summaries(k) {
			if s.Typical == nil {
				p.Remarks[side], s = "This side has no such pause.", main[side]
				if s != nil {
					p.Remarks[side] += " For scale, this is one of the kind that takes most of its time."
				}
			}
			if s != nil {
				p.Sides[side] = newTypical(s, sides[side].FileOf(s.Collection.JVM))
			}
		}
		list = append(list, p)
	}
	return list
}

func newTypical(p *timeline.PauseSummary, file string) *typical {
	c := withoutCaller(p.Collection)
	s := summarize(0, c, p.Typical)
	return &typical{s, s.class, legible(file), newDetail(c, p.Typical)}
}

// A plottedTable is a table with both sides' distributions in each row.
type plottedTable struct {
	diff.Table
	Rows []plottedRow
}

// HasPlots reports whether any row has a distribution. The figures about all stops have none.
func (t plottedTable) HasPlots() bool {
	return slices.ContainsFunc(t.Rows, func(r plottedRow) bool { return len(r.Strips) > 0 })
}

type plottedRow struct {
	Cells      []string
	Change     *timeline.Change
	Regression bool
	Indent     int
	End        time.Duration // of the row's scale, which starts at 0
	Strips     []strip
}

// A strip draws one side's distribution. Its positions are fractions of the row's scale.
type strip struct {
	Side        string
	Summary     string
	Box, Middle float64 // the start and the width of the middle half
	Median      float64
	Dots        []dot
}

type dot struct{ X, Y float64 }

// mostDots limits the dots in a strip. A larger sample is drawn as this many evenly spaced quantiles.
const mostDots = 100

func plotTables(r *diff.Report) (tables []plottedTable) {
	for _, t := range r.Tables() {
		tables = append(tables, plotTable(t))
	}
	return tables
}

func plotTable(t diff.Table) plottedTable {
	plotted := plottedTable{Table: t}
	for i, row := range t.Rows {
		r := plottedRow{Cells: tabular.FormatRow(t.Columns, &row), Change: t.Changes[i], Regression: t.Regressions[i], Indent: min(row.Depth, deepestIndent)}
		sides := map[string]*timeline.Distribution{"base": &r.Change.Base, "new": &r.Change.New}
		for _, d := range sides {
			if n := min(len(d.Samples), mostDots); n > 0 {
				r.End = max(r.End, middleOfPart(d.Samples, n-1, n))
			}
		}
		for _, side := range []string{"base", "new"} {
			if d := sides[side]; len(d.Samples) > 0 {
				r.Strips = append(r.Strips, newStrip(side, d, r.End))
			}
		}
		plotted.Rows = append(plotted.Rows, r)
	}
	return plotted
}

// middleOfPart returns the middle of the ith of n equal parts of a sorted sample.
func middleOfPart(sorted []time.Duration, i, n int) time.Duration {
	return stats.FloorRank(sorted, 2*i+1, 2*n)
}

func newStrip(side string, d *timeline.Distribution, end time.Duration) strip {
	place := func(t time.Duration) float64 { return float64(t) / float64(max(end, 1)) }
	low, high := middleOfPart(d.Samples, 0, 2), middleOfPart(d.Samples, 1, 2)
	s := strip{
		Side: side, Box: place(low), Middle: place(high - low), Median: place(d.Median),
		Summary: fmt.Sprintf("%s: %s from %s to %s, half of them between %s and %s", side, display.Count(len(d.Samples), "pause"),
			display.Duration(d.Samples[0]), display.Duration(d.Samples[len(d.Samples)-1]), display.Duration(low), display.Duration(high)),
	}
	n := min(len(d.Samples), mostDots)
	for i := range n {
		// The height means nothing. Advancing it by the golden ratio keeps neighbouring dots from overlapping.
		_, y := math.Modf(0.5 + float64(i)*math.Phi)
		s.Dots = append(s.Dots, dot{place(middleOfPart(d.Samples, i, n)), 0.2 + 0.6*y})
	}
	return s
}
