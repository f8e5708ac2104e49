// Package view answers the questions that the JDK's jfr view does, under the same names and with the same columns.
//
// A view is a declaration: its events, its columns, and their order. Package group does the work.
// The declarations are in application.go, environment.go and jvm.go, and docs/views.md lists where they differ from the JDK's.
package view

import (
	"slices"
	"strings"

	"github.com/jfrkit/jfrkit/internal/query/group"
	"github.com/jfrkit/jfrkit/internal/query/profile"
	"github.com/jfrkit/jfrkit/internal/query/table"
)

// A View is one table about a recording.
type View struct {
	Name, Title string

	from  string        // the JDK's event types, by their simple names with spaces between; or * for all
	where string        // a condition that they must meet
	as    *profile.Kind // they count only as they do for this profile
	or    *profile.Kind // if there are none, the events of this profile serve

	columns []column
	order   string // headings with commas between, each after a minus if the largest comes first
	size    string // the heading by which the smallest rows are known; by default the last in order
	limit   int    // on the rows shown, unless the user says otherwise
	traits  trait

	needs  string // what else it takes for the JVM to record the events
	caveat string // what the rows miss in any recording
}

// A trait is a way in which some views differ from most.
type trait uint8

const (
	upright   trait = 1 << iota // there is one row, which people see as a list
	eachEvent                   // there is a row for each event
	eachJVM                     // the rows of different JVMs stay apart
	timeless                    // the events describe the whole run, so the window does not apply
	latest                      // only the rows count that are in the JVM's latest batch of events
	monitors                    // it misses the waits for other locks, and says so if there are any

	state         = upright | eachJVM // the JVM as it last was
	configuration = state | timeless  // and as it was all along
)

func (v *View) has(t trait) bool { return v.traits&t != 0 }

// types returns the full names of the view's event types.
func (v *View) types() []string { return fullNames(v.from) }

func fullNames(simple string) (names []string) {
	for name := range strings.FieldsSeq(simple) {
		if name != "*" {
			name = "jdk." + name
		}
		names = append(names, name)
	}
	return names
}

// A column is a term by which events are grouped, a measure of each group, or a figure derived from others.
type column struct {
	heading string
	isKey   bool
	group.Measure
	derive func(cell func(heading string) table.Cell) table.Cell // gives a duration

	isShare  bool   // of the sum over all rows
	isHidden bool   // it only serves to group, to order or to derive
	isNeeded bool   // a row in which it is null or zero is left out
	ifNull   string // what people see then
	lines    int
	keepEnd  bool
}

func key(heading, term string) column {
	c := last(heading, term)
	c.isKey = true
	return c
}

func measure(stat group.Stat) func(heading, term string) column {
	return func(heading, term string) column {
		return column{heading: heading, Measure: group.Measure{Stat: stat, Input: group.Input{Term: term}}}
	}
}

var (
	first, last, growth  = measure(group.First), measure(group.Last), measure(group.Growth)
	sum, mean            = measure(group.Sum), measure(group.Mean)
	least, most          = measure(group.Min), measure(group.Max)
	distinct, collection = measure(group.Distinct), measure(group.Set)
)

func count(heading string) column { return measure(group.Count)(heading, "") }

// quantile is of the events' durations.
func quantile(heading string, q float64) column {
	c := measure(group.Interpolated)(heading, "duration")
	c.Quantile = q
	return c
}

// between is the time from one column to another, both in nanoseconds. It is null unless both are known, and in that order.
func between(heading, from, to string) column {
	return column{heading: heading, derive: func(cell func(heading string) table.Cell) table.Cell {
		if start, end := cell(from), cell(to); start.Valid && table.Compare(table.Int, start, end) <= 0 {
			return table.IntCell(int64(end.Bits - start.Bits))
		}
		return table.Cell{}
	}}
}

// of takes only the events of some of the view's types.
func (c column) of(types string) column { c.Types = strings.Join(fullNames(types), " "); return c }

// when takes only the events that meet a condition.
func (c column) when(condition string) column { c.Where = condition; return c }

func (c column) share() column         { c.isShare = true; return c }
func (c column) hidden() column        { c.isHidden = true; return c }
func (c column) needed() column        { c.isNeeded = true; return c }
func (c column) or(text string) column { c.ifNull = text; return c }
func (c column) tall(lines int) column { c.lines = lines; return c }
func (c column) cutAtStart() column    { c.keepEnd = true; return c }

func columns(list ...column) []column { return list }

func with(keys []column, rest ...column) []column { return slices.Concat(keys, rest) }

// A Subject is the views about one part of a recording.
type Subject struct {
	Name  string
	Views []*View
}

// Subjects has every view.
var Subjects = []Subject{{"The JVM", jvmViews}, {"Its environment", environmentViews}, {"The application", applicationViews}}

// All returns every view, in order of name.
func All() []*View {
	all := slices.Concat(jvmViews, environmentViews, applicationViews)
	slices.SortFunc(all, func(a, b *View) int { return strings.Compare(a.Name, b.Name) })
	return all
}

// Names returns every name that [Show] takes whatever the recording.
func Names() []string {
	names := []string{typesName, AllViews, AllEvents}
	for _, v := range All() {
		names = append(names, v.Name)
	}
	return names
}
