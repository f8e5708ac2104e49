package gcreport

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
	Name  string     `json:"-"`
	Sides [2]typical `json:"sides"`
}

type typical struct {
	*summary
	class
	Detail *detail `json:"detail"`
}

// WriteComparison writes the page for a comparison.
func WriteComparison(w io.Writer, r *diff.Report) error {
	view := comparisonView{r, plotTables(r), pairs(r.Kinds)}
	return writePage(w, "compare", content{Title: "GC pauses compared: " + r.Headline(), View: view}, view.Pairs)
}

// pairs returns the typical pauses of each kind that both sides have, regressions first.
// If there is no such kind, it pairs the largest of each side.
func pairs(kinds []timeline.KindChange) []pair {
	const mostPairs = 8
	var regressed, others []*timeline.KindChange
	var base, next *timeline.PauseSummary
	for i := range kinds {
		k := &kinds[i]
		base = larger(base, &k.BasePauses)
		next = larger(next, &k.NewPauses)
		switch {
		case k.BasePauses.Typical == nil || k.NewPauses.Typical == nil:
		case k.Regression:
			regressed = append(regressed, k)
		default:
			others = append(others, k)
		}
	}
	list := []pair{}
	for _, k := range slices.Concat(regressed, others)[:min(len(regressed)+len(others), mostPairs)] {
		list = append(list, pair{k.Name, [2]typical{newTypical(&k.BasePauses), newTypical(&k.NewPauses)}})
	}
	if len(list) == 0 && base != nil && next != nil {
		list = append(list, pair{Sides: [2]typical{newTypical(base), newTypical(next)}})
	}
	return list
}

func larger(best, p *timeline.PauseSummary) *timeline.PauseSummary {
	if p.Typical != nil && (best == nil || p.Total > best.Total) {
		return p
	}
	return best
}

func newTypical(p *timeline.PauseSummary) typical {
	s := summarize(0, withoutCaller(p.Collection), p.Typical)
	return typical{s, s.class, newDetail(p.Collection, p.Typical)}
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
	Cells  []string
	Change *timeline.Change
	Indent int
	End    time.Duration // of the row's scale, which starts at 0
	Strips []strip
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
		r := plottedRow{Cells: tabular.FormatRow(t.Columns, &row), Change: t.Changes[i], Indent: min(row.Depth, deepestIndent)}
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
