package view

import (
	"slices"
	"strings"

	"github.com/jfrkit/jfrkit/internal/analysis/inventory"
	"github.com/jfrkit/jfrkit/internal/query/filter"
	"github.com/jfrkit/jfrkit/internal/query/group"
	"github.com/jfrkit/jfrkit/internal/query/pass"
	"github.com/jfrkit/jfrkit/internal/query/profile"
	"github.com/jfrkit/jfrkit/internal/query/table"
)

// Options adjust what views show.
type Options struct {
	Window filter.Window
	App    []string // the prefixes of the application's classes
	Limit  int      // on the rows; 0 for the view's own, or NoLimit
}

// NoLimit is the [Options.Limit] that shows all rows.
const NoLimit = -1

// The names that [Show] takes besides those of views and event types.
const (
	typesName = "types"
	AllViews  = "all-views"
	AllEvents = "all-events"
)

// Show reads a recording once, and calls emit with the sheets of what the user has named.
func Show(recording pass.Source, name string, o *Options, emit func(*table.Sheet) error) error {
	views := All()
	switch i := slices.IndexFunc(views, func(v *View) bool { return v.Name == name }); {
	case i >= 0:
		return showViews(recording, views[i:i+1], o, emit)
	case name == AllViews:
		return showViews(recording, views, o, emit)
	case name == typesName:
		return showTypes(recording, o, emit)
	}
	return showEvents(recording, name, o, emit)
}

func showViews(recording pass.Source, views []*View, o *Options, emit func(*table.Sheet) error) error {
	var runs []*run
	var tables []*group.Table
	var known inventory.Inventory
	for _, v := range views {
		r, err := newRun(v, o, &known)
		if err != nil {
			return err
		}
		runs, tables = append(runs, r), append(tables, r.tables...)
	}
	if err := pass.Run(recording, known.Consumer(), group.Consumer(tables...)); err != nil {
		return err
	}
	for _, r := range runs {
		if err := emit(r.sheet()); err != nil {
			return err
		}
	}
	return nil
}

// A run is one view being filled.
type run struct {
	*View
	options *Options
	known   *inventory.Inventory

	all    []column       // the view's columns, and those that its traits need
	cellOf []int          // the place of each in a row of the query; unused if it is derived
	tables []*group.Table // of the view's own events, and then of those that serve without them
	parks  *group.Table   // the last of those in a view of monitors: the waits for other locks
}

// The headings of the columns that traits add.
const (
	jvmHeading    = "JVM"
	latestHeading = "latest"
)

func newRun(v *View, o *Options, known *inventory.Inventory) (*run, error) {
	r := &run{View: v, options: o, known: known, all: v.columns}
	if v.has(eachJVM) {
		r.all = with(columns(key(jvmHeading, group.JVM).hidden()), r.all...)
	}
	if v.has(latest) {
		r.all = with(r.all, most(latestHeading, group.End).hidden())
	}
	q := r.query()
	if v.where != "" {
		condition, err := group.ParseCondition(v.where)
		if err != nil {
			return nil, err
		}
		q.Where = []group.Condition{condition}
	}
	fallback := q
	if err := q.Types.Events.Set(strings.Join(v.types(), ",")); err != nil {
		return nil, err
	}
	q.Profile = v.as
	r.tables = []*group.Table{group.New(q)}
	if r.showsLargestEvents() {
		r.tables[0].KeepLargest(r.rowLimit())
	}
	if fallback.Profile = v.or; v.or != nil {
		r.tables = append(r.tables, group.New(fallback))
		r.tables[1].Unless = r.tables[0]
	}
	if v.has(monitors) {
		parks := group.Query{Profile: profile.Lock, Window: o.Window, Measures: []group.Measure{{Stat: group.Count}}}
		if err := parks.Types.Events.Set("jdk.ThreadPark"); err != nil {
			return nil, err
		}
		r.parks = group.New(parks)
		r.tables = append(r.tables, r.parks)
	}
	return r, nil
}

// query returns the query for the run's columns, and notes where their cells will be.
func (r *run) query() group.Query {
	q := group.Query{Each: r.has(eachEvent), App: r.options.App, ByIdentity: true}
	if !r.has(timeless) {
		q.Window = r.options.Window
	}
	r.cellOf = make([]int, len(r.all))
	for i, c := range r.all {
		if c.isKey {
			r.cellOf[i] = len(q.By)
			q.By = append(q.By, c.Term)
		}
	}
	size := r.size
	if size == "" {
		size = strings.TrimPrefix(r.order[strings.LastIndexByte(r.order, ',')+1:], "-")
	}
	q.Measures = []group.Measure{{Stat: group.Count}} // the size, unless a column is
	for i, c := range r.all {
		if c.isKey || c.derive != nil {
			continue
		}
		if c.heading == size {
			q.Size = len(q.Measures)
		}
		r.cellOf[i] = len(q.By) + len(q.Measures)
		q.Measures = append(q.Measures, c.Measure)
	}
	return q
}

// showsLargestEvents reports whether the rows are a few single events, the largest first, so that the others need not be kept.
func (r *run) showsLargestEvents() bool {
	return r.has(eachEvent) && r.rowLimit() > 0 && r.size == "" && strings.HasPrefix(r.order, "-")
}

// rowLimit returns the most rows to show, or 0 for all.
func (r *run) rowLimit() int {
	if r.options.Limit == 0 {
		return r.limit
	}
	return max(r.options.Limit, 0)
}

// index returns the place in r.all of the column with that heading, which must exist.
func (r *run) index(heading string) int {
	return slices.IndexFunc(r.all, func(c column) bool { return c.heading == heading })
}
