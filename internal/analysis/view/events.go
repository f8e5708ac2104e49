package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/jfrkit/jfrkit/internal/analysis/inventory"
	"github.com/jfrkit/jfrkit/internal/base/spelling"
	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/filter"
	"github.com/jfrkit/jfrkit/internal/query/group"
	"github.com/jfrkit/jfrkit/internal/query/pass"
	"github.com/jfrkit/jfrkit/internal/query/profile"
	"github.com/jfrkit/jfrkit/internal/query/table"
	"github.com/jfrkit/jfrkit/internal/query/value"
)

// showTypes lists the event types of a recording, with the number of their events.
func showTypes(recording pass.Source, o *Options, emit func(*table.Sheet) error) error {
	var known inventory.Inventory
	counts := group.New(group.Query{Window: o.Window, By: []string{"eventType"}, Measures: []group.Measure{{Stat: group.Count}}})
	if err := pass.Run(recording, known.Consumer(), group.Consumer(counts)); err != nil {
		return err
	}
	count := make(map[string]table.Cell)
	for _, row := range counts.Result().Rows {
		count[row[0].Text] = row[1]
	}
	s := &table.Sheet{Name: typesName, Title: typesName + ": The event types that the recording declares"}
	s.Columns = []table.Column{{Name: "Event Type", Kind: table.Text}, {Name: "Label", Kind: table.Text}, {Name: "Count", Kind: table.Int}}
	for _, t := range known.Types() {
		s.Add(table.TextCell(t.Name), table.TextCell(t.Label).NullIfZero(), cmp.Or(count[t.Name], table.IntCell(0)))
	}
	if o.Limit > 0 && len(s.Rows) > o.Limit {
		s.Rows, s.Notes = s.Rows[:o.Limit], []string{limitNote(o.Limit)}
	}
	return emit(s)
}

// showEvents calls emit with sheets that list the events of the named type, or those of all types for [AllEvents].
// They are ordered by their end within each chunk. A long list comes in several sheets, so that memory stays bounded.
func showEvents(recording pass.Source, name string, o *Options, emit func(*table.Sheet) error) error {
	l := &lister{options: o, emit: emit, all: name == AllEvents, byType: make(map[string]*list)}
	if !l.all {
		if err := l.types.Events.Add(name); err != nil {
			return err
		}
	}
	var known inventory.Inventory
	if err := pass.Run(recording, known.Consumer(), pass.InOrder(l.addChunk)); err != nil {
		return err
	}
	if err := l.flush(); err != nil || l.all || l.latest != nil {
		return err
	}
	if l.declared == nil {
		return unknownName(name, &known)
	}
	l.declared.Notes = []string{known.WhyEmpty("lies between --from and --to", l.declared.modern)}
	return emit(&l.declared.Sheet)
}

func unknownName(name string, known *inventory.Inventory) error {
	if slices.Contains(profile.KindNames(), name) {
		return fmt.Errorf("%s is a profile, which jfrdump top %[1]s shows", name)
	}
	nearest, _ := spelling.Nearest(name, slices.Values(slices.AppendSeq(Names(), known.Names())))
	return fmt.Errorf("%q is neither a view nor an event type of this recording; did you mean %s?", name, nearest)
}

// mostHeldCells bounds the rows that wait to be written. Up to it, each type has one table whose columns fit all its rows.
const mostHeldCells = 1 << 18

// A lister turns events into rows.
type lister struct {
	options *Options
	emit    func(*table.Sheet) error
	types   filter.Types
	all     bool

	byType   map[string]*list
	lists    []*list // in the order of their first events
	held     int     // cells in them, where long text counts for more
	latest   *list   // the one that was emitted last
	declared *list   // of the first type that has the name, even if it has no events
}

// A list is the events of one type. Its columns are those of the first chunk that has any.
type list struct {
	table.Sheet
	modern string
	terms  []string
	listed int
}

func (l *lister) addChunk(c *pass.Chunk) error {
	scope := group.NewScope(value.NewReader(c.Chunk), new(group.Query))
	events := make([][]timedEvent, len(c.Meta.Types))
	c.Walk(func(w *pass.Chunk) {
		for i, t := range c.Meta.Types {
			if !l.types.Match(c.Meta, t) {
				continue
			}
			if l.declared == nil {
				l.declared = newList(scope, t)
			}
			w.On(t, pass.OneByOne(func(p int) {
				if l.options.Window.OverlapsEvent(c.Chunk, wire.Event{Type: t, Body: p}) {
					_, end := value.Stretch(c.Chunk, t, p)
					events[i] = append(events[i], timedEvent{p, end})
				}
			}))
		}
	})
	for i, t := range c.Meta.Types {
		if len(events[i]) == 0 {
			continue
		}
		slices.SortStableFunc(events[i], func(a, b timedEvent) int { return cmp.Compare(a.end, b.end) })
		if err := l.addEvents(scope, t, events[i]); err != nil {
			return err
		}
	}
	return nil
}

type timedEvent struct {
	body int
	end  int64
}

func newList(scope *group.Scope, t *wire.Type) *list {
	list := &list{Sheet: table.Sheet{Name: t.Name, Title: t.Name}, modern: t.Modern}
	if label := scope.Meta.Describe(t).Annotations.Label(); label != "" {
		list.Title += ": " + label
	}
	for term, path := range group.Paths(t) {
		reading := scope.Bind(t, term)
		if reading == nil {
			continue
		}
		var labels []string
		for _, f := range path {
			labels = append(labels, cmp.Or(scope.Meta.Describe(f.Owner).Fields[f.Index].Annotations.Label(), f.Name))
		}
		switch reading.Name = strings.Join(labels, " : "); { // two headings are shorter in jfr view
		case path[0] == t.Start && t.Duration == nil:
			reading.Name = "Time"
		case term == "gcId":
			reading.Name = "GC ID"
		}
		list.terms, list.Columns = append(list.terms, term), append(list.Columns, reading.Column)
	}
	return list
}

func (l *lister) addEvents(scope *group.Scope, t *wire.Type, events []timedEvent) error {
	list := l.byType[t.Modern]
	if list == nil {
		if !l.all && len(l.lists) > 0 {
			return fmt.Errorf("a view lists one event type: choose %s or %s", l.lists[0].Name, t.Name)
		}
		list = newList(scope, t)
		l.byType[t.Modern], l.lists = list, append(l.lists, list)
	}
	readings := list.bind(scope, t)
	cells := make([]table.Cell, len(readings))
	for _, e := range events {
		if list.listed++; l.options.Limit > 0 && list.listed > l.options.Limit {
			if list.listed == l.options.Limit+1 {
				list.Notes = append(list.Notes, limitNote(l.options.Limit))
			}
			break
		}
		scope.Expansion.Reset(0)
		for i, r := range readings {
			if r != nil {
				cells[i] = r.Cell(e.body)
			}
			l.held += 1 + len(cells[i].Text)/32
		}
		if err := scope.Expansion.Err(); err != nil {
			return scope.EventError(wire.Event{Type: t, Start: e.body}, err)
		}
		if list.Add(cells...); l.held > mostHeldCells {
			if err := l.flush(); err != nil {
				return err
			}
		}
	}
	return nil
}

// bind returns a reading for each column, which is nil if t lacks it. It notes what t has that the columns cannot show.
func (list *list) bind(scope *group.Scope, t *wire.Type) []*group.Reading {
	readings := make([]*group.Reading, len(list.terms))
	for term := range group.Paths(t) {
		i, reading := slices.Index(list.terms, term), scope.Bind(t, term)
		if i >= 0 && reading != nil {
			readings[i] = reading.As(&list.Columns[i])
		}
		note := "Later events have a field " + term + " that the first ones lack or declare otherwise. jfrdump print shows it."
		if reading != nil && (i < 0 || readings[i] == nil) && !slices.Contains(list.Notes, note) {
			list.Notes = append(list.Notes, note)
		}
	}
	return readings
}

// flush emits the rows so far.
func (l *lister) flush() error {
	// The list that was emitted last goes first, so that it stays one table.
	lists := slices.Clone(l.lists)
	if i := slices.Index(lists, l.latest); i > 0 {
		lists = slices.Insert(slices.Delete(lists, i, i+1), 0, l.latest)
	}
	for _, list := range lists {
		if len(list.Rows) == 0 && len(list.Notes) == 0 {
			continue
		}
		list.Continued, l.latest = list == l.latest, list
		if err := l.emit(&list.Sheet); err != nil {
			return err
		}
		list.Rows, list.Notes = nil, nil
	}
	l.held = 0
	return nil
}
