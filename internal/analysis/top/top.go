// Package top answers one question that has no view: which groups of some events, or of a profile, weigh the most.
package top

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jfrkit/jfrkit/internal/analysis/inventory"
	"github.com/jfrkit/jfrkit/internal/query/filter"
	"github.com/jfrkit/jfrkit/internal/query/group"
	"github.com/jfrkit/jfrkit/internal/query/pass"
	"github.com/jfrkit/jfrkit/internal/query/profile"
	"github.com/jfrkit/jfrkit/internal/query/table"
)

// A Question is what the user asks.
type Question struct {
	What   string       // the name of a profile, or patterns for event types
	Types  filter.Types // narrows the events of a profile
	By     []string     // terms
	Sum    string       // a term; by default a profile's weight, or the duration
	Where  []group.Condition
	Window filter.Window
	App    []string
	Every  time.Duration // if not 0, the length of the intervals of a series
	Limit  int           // on the groups; 0 for all
}

// An Answer has the groups, the heaviest first.
type Answer struct {
	totals  *table.Sheet // with sparklines if there is a series
	series  *table.Sheet // a row for each group in each interval, or nil
	grouped bool
}

// Sheets returns what to show. Programs get one table, which is the series if there is one.
// People get the totals, and the series only if it is of a single group, since it is otherwise too long to read.
func (a *Answer) Sheets(forPeople bool) []*table.Sheet {
	switch {
	case a.series != nil && !forPeople:
		a.series.Notes = a.totals.Notes
		return []*table.Sheet{a.series}
	case a.series != nil && !a.grouped && len(a.series.Rows) > 0:
		return []*table.Sheet{a.totals, a.series}
	}
	return []*table.Sheet{a.totals}
}

// An asker is one question being answered.
type asker struct {
	*Question
	kind  *profile.Kind // nil for event types
	query group.Query
	known inventory.Inventory
	names fieldNames
}

// The places of the measures, in each row after the terms.
const (
	countAt = iota
	totalAt
	quantilesAt
)

var quantileNames = []string{"p50", "p90", "p99", "max"}

// Ask reads a recording once, and answers q.
func Ask(recording pass.Source, q *Question) (*Answer, error) {
	a := &asker{Question: q}
	if err := a.plan(); err != nil {
		return nil, err
	}
	tables := []*group.Table{group.New(a.query)}
	if q.Every > 0 {
		series := a.query
		series.By, series.Every = append(slices.Clip(series.By), group.Interval), q.Every
		tables = append(tables, group.New(series))
	}
	if err := pass.Run(recording, a.known.Consumer(), a.names.consumer(a), group.Consumer(tables...)); err != nil {
		return nil, err
	}
	result := tables[0].Result()
	if err := a.checkNames(result); err != nil {
		return nil, err
	}
	ranked := a.rank(result)
	answer := &Answer{totals: ranked.sheet(), grouped: len(a.query.By) > 0}
	if q.Every > 0 {
		return answer, ranked.addSeries(answer, tables[1].Result())
	}
	return answer, nil
}

func (a *asker) plan() error {
	a.kind, _ = profile.KindNamed(a.What)
	q := group.Query{Profile: a.kind, Types: a.Types, Window: a.Window, Where: a.Where, By: a.By, App: a.App, Size: totalAt}
	total := cmp.Or(a.Sum, "duration")
	spread := total
	switch {
	case a.kind == nil && !a.Types.Empty():
		return fmt.Errorf("--events narrows a profile, which %s is not", a.What)
	case a.kind == nil:
		if err := q.Types.Events.Set(a.What); err != nil {
			return err
		}
		if len(q.By) == 0 && strings.ContainsAny(a.What, "*?,") {
			q.By = []string{"eventType"}
		}
	case len(q.By) == 0 && a.Every == 0:
		q.By = []string{defaultTerm(a.kind)}
	}
	if a.kind != nil && a.Sum == "" {
		total, spread = group.Amount, group.Wait
	}
	q.Measures = []group.Measure{{Stat: group.Sum, Input: group.Input{Term: group.Samples}}, {Stat: group.Sum, Input: group.Input{Term: total}}}
	if a.kind == nil || a.Sum != "" || a.kind.Waits {
		for _, stat := range []group.Stat{group.Median, group.P90, group.P99, group.Max} {
			q.Measures = append(q.Measures, group.Measure{Stat: stat, Input: group.Input{Term: spread}})
		}
	}
	a.query = q
	return nil
}

// defaultTerm is the top frame where that is what does the work, and otherwise the site, as the top frame is then always the same.
func defaultTerm(kind *profile.Kind) string {
	if kind == profile.CPU || kind == profile.Wall || kind == profile.Malloc {
		return "method"
	}
	return "site"
}
