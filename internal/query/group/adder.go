package group

import (
	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/pass"
	"github.com/jfrkit/jfrkit/internal/query/value"
)

// An adder adds the events of one type in one chunk to their groups. It
// works through a batch one step at a time, which is several times as fast as an event at a time.
type adder struct {
	*Scope
	typ      *wire.Type
	into     *groups
	selected []func(p int) bool
	keys     []*Reading
	inputs   []boundInput

	find  func(bodies []int, groups []*group) // made when first needed, as many types have no events
	epoch int                                 // of the groups that find remembers

	bodies [pass.BatchEvents]int
	groups [pass.BatchEvents]*group
	bits   [pass.BatchEvents]uint64
}

// A boundInput is an input as the events of one type have it.
type boundInput struct {
	*input
	index   int
	reading *Reading         // nil if only the events are counted
	meets   func(p int) bool // nil if all do
}

// add takes a batch of events. Afterwards the scope's Expansion says whether they were within its limit.
func (a *adder) add(bodies []int) {
	a.Expansion.Reset(0)
	if a.selected != nil {
		bodies = a.selectFrom(bodies)
	}
	a.into.table.events += int64(len(bodies))
	a.into.makeRoom()
	if a.find == nil || a.epoch != a.into.epoch {
		a.find, a.epoch = a.finder(), a.into.epoch
	}
	groups := a.groups[:len(bodies)]
	a.find(bodies, groups)
	for i := range a.inputs {
		a.addInput(&a.inputs[i], bodies, groups)
	}
}

// begin gives the next event a fresh allowance of work, unless one has overdrawn its own.
func (a *adder) begin() {
	if a.Expansion.Err() == nil {
		a.Expansion.Reset(0)
	}
}

func (a *adder) selectFrom(bodies []int) []int {
	kept := a.bodies[:0]
events:
	for _, p := range bodies {
		a.begin()
		for _, meets := range a.selected {
			if !meets(p) {
				continue events
			}
		}
		kept = append(kept, p)
	}
	return kept
}

// finder returns the function that finds the groups of events.
func (a *adder) finder() func(bodies []int, groups []*group) {
	var key []byte
	find := func(p int) *group {
		a.begin()
		key = key[:0]
		for _, r := range a.keys {
			key = appendKey(key, r.Cell(p))
		}
		return a.into.find(key)
	}
	if !a.query.Each {
		return remembering(a.Scope, a.keys, find)
	}
	return func(bodies []int, groups []*group) {
		for i, p := range bodies {
			groups[i] = find(p)
		}
	}
}

func (a *adder) addInput(in *boundInput, bodies []int, groups []*group) {
	r := in.reading
	if r != nil && r.numbers != nil && in.meets == nil && !in.ends && !in.distinct && r.numbers(bodies, a.bits[:]) {
		for i, g := range groups {
			g.summaries[in.index].addNumber(in.input, a.bits[i])
		}
		return
	}
	for i, g := range groups {
		switch p := bodies[i]; {
		case in.meets != nil && !in.meets(p):
		case r == nil:
			g.summaries[in.index].count++
		default:
			a.begin()
			c := timedCell{Cell: r.Cell(p)}
			if in.ends {
				_, end := value.Stretch(a.Chunk, a.typ, p)
				c.at = end - a.drift
			}
			held := g.summaries[in.index].add(in.input, c)
			g.held += held
			a.into.held += held
		}
	}
}
