package top

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/query/group"
	"github.com/jfrkit/jfrkit/internal/query/table"
)

// mostBars is the longest that a sparkline gets.
const mostBars = 60

// A span is the intervals of a series.
type span struct {
	start, every int64 // in nanoseconds; the start is since 1970
	intervals    int
}

func (s span) index(interval table.Cell) int { return int((int64(interval.Bits) - s.start) / s.every) }

// span returns the intervals that cover the recording, or the window within it, and all the rows of a series.
func (r *ranking) span(rows [][]table.Cell) (span, error) {
	every := int64(r.Every)
	origin := r.Window.Start(r.known.Origin)
	_, end := r.Window.Nanos(r.known.Origin)
	first, last := int64(0), max(min(end, r.known.End)-origin-1, 0)/every
	for _, row := range rows {
		n := (int64(row[r.terms].Bits) - origin) / every
		first, last = min(first, n), max(last, n)
	}
	if last-first >= group.MostIntervals {
		return span{}, fmt.Errorf("--every %s makes more than %s; choose longer ones, or a window with --from and --to", r.Every, display.Count(group.MostIntervals, "interval"))
	}
	return span{origin + first*every, every, int(last-first) + 1}, nil
}

// addSeries gives the answer its series and its sparklines, from the groups that also have the interval as a term.
func (r *ranking) addSeries(answer *Answer, series *group.Result) error {
	span, err := r.span(series.Rows)
	if err != nil {
		return err
	}
	rankOf := make(map[string]int)
	identity := func(row []table.Cell) string { return fmt.Sprintf("%#v", row[:r.terms]) }
	for rank, row := range r.shown {
		rankOf[identity(row)] = rank
	}
	var points []point
	for _, row := range series.Rows {
		if rank, shown := rankOf[identity(row)]; shown {
			points = append(points, point{span.index(row[r.terms]), rank, row[r.terms+1:]})
		}
	}
	if series.Rest != nil && r.Rest == nil {
		answer.totals.Notes = append(answer.totals.Notes, "The series has more than 100,000 rows, so the smallest are missing from it. The totals are whole.")
	}
	answer.series = r.seriesSheet(span, points)
	r.addSparklines(answer.totals, span, points)
	return nil
}

// A point is one group in one interval.
type point struct {
	interval, rank int
	measures       []table.Cell
}

func (r *ranking) seriesSheet(span span, points []point) *table.Sheet {
	terms, figures := r.columns()
	times := []table.Column{{Name: "time", Kind: table.Time}, {Name: "offset", Kind: table.Int, Unit: table.Nanoseconds}}
	s := &table.Sheet{Name: r.What, Title: "Every " + r.Every.String(), Table: table.Table{Columns: slices.Concat(times, terms, figures)}}
	if r.terms == 0 && len(r.shown) > 0 { // with one group, a quiet interval gets a row too
		quiet := make([]table.Cell, len(r.query.Measures))
		quiet[countAt], quiet[totalAt] = table.IntCell(0), table.IntCell(0)
		all := make([]point, span.intervals)
		for i := range all {
			all[i] = point{i, 0, quiet}
		}
		for _, p := range points {
			all[p.interval] = p
		}
		points = all
	}
	slices.SortFunc(points, func(a, b point) int { return cmp.Or(a.interval-b.interval, a.rank-b.rank) })
	for _, p := range points {
		start := span.start + int64(p.interval)*span.every
		when := []table.Cell{table.TimeCell(time.Unix(0, start)), table.IntCell(start - r.known.Origin)}
		s.Add(slices.Concat(when, r.shown[p.rank][:r.terms], r.figures(p.measures))...)
	}
	return s
}

func (r *ranking) addSparklines(totals *table.Sheet, span span, points []point) {
	perBar := (span.intervals + mostBars - 1) / mostBars
	bars := make([][]table.Cell, len(r.shown))
	for rank := range bars {
		bars[rank] = make([]table.Cell, (span.intervals+perBar-1)/perBar)
	}
	for _, p := range points {
		bar := &bars[p.rank][p.interval/perBar]
		*bar = table.FloatCell(bar.Float() + r.weightOf(p.measures))
	}
	heading := "every " + (time.Duration(perBar) * r.Every).String()
	totals.Columns = append(totals.Columns, table.Column{Name: heading, Kind: table.Float, List: true, Format: table.Format{Notation: table.Sparkline}})
	for rank := range totals.Rows {
		row := &totals.Rows[rank]
		row.Cells = append(row.Cells, table.Cell{Valid: rank < len(bars)})
		row.Lists = append(row.Lists, make([][]table.Cell, len(row.Cells)-len(row.Lists))...)
		if rank < len(bars) {
			row.Lists[len(row.Cells)-1] = bars[rank]
		}
	}
}
