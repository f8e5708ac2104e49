package group

import (
	"cmp"
	"slices"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/table"
)

// A group is the events that agree in every term of [Query.By].
type group struct {
	key       string // those values; see appendKey
	summaries []summary
	held      int // bytes of text
}

// groups are those of one table or, for a profile, of one of its sources.
type groups struct {
	table *Table
	list  []*group // in the order of their first events
	byKey map[string]*group
	held  int

	rest  *group // the smallest groups as one, once there have been too many
	epoch int    // counts the times that it has taken some in, after which those groups are gone
}

func newGroups(t *Table) *groups { return &groups{table: t, byKey: make(map[string]*group)} }

// appendKey appends a cell in a form that cutKey can undo. Holding a group's text only in its key halves its memory.
func appendKey(key []byte, c table.Cell) []byte {
	key = wire.AppendVarint(key, uint64(len(c.Text))<<1|table.BoolCell(c.Valid).Bits)
	return append(wire.AppendVarint(key, c.Bits), c.Text...)
}

func cutKey(key string) (c table.Cell, rest string) {
	head := []byte(key[:min(len(key), 2*wire.MaxVarintLen)])
	size, p := wire.Varint(head, 0)
	c.Bits, p = wire.Varint(head, p)
	end := p + int(size>>1)
	c.Valid, c.Text = size&1 == 1, key[p:end]
	return c, key[end:]
}

// find returns the group with that key, which may be a new one.
func (gs *groups) find(key []byte) *group {
	if gs.table.query.Each {
		return gs.create("")
	}
	if g := gs.byKey[string(key)]; g != nil {
		return g
	}
	g := gs.create(string(key))
	gs.byKey[g.key] = g
	return g
}

func (gs *groups) create(key string) *group {
	g := &group{key: key, summaries: make([]summary, len(gs.table.inputs)), held: len(key)}
	gs.list = append(gs.list, g)
	gs.held += len(key)
	return g
}

// makeRoom merges the smaller half of the groups into the rest, if there are too many.
func (gs *groups) makeRoom() {
	t := gs.table
	if len(gs.list) <= t.mostGroups && gs.held <= mostHeldBytes {
		return
	}
	gs.epoch++
	if gs.rest == nil {
		gs.rest = &group{summaries: make([]summary, len(t.inputs))}
	}
	type sized struct {
		*group
		size, tie float64
	}
	bySize, sizeKind, tieKind := make([]sized, len(gs.list)), t.measureColumn(t.query.Size).Kind, t.measureColumn(0).Kind
	for i, g := range gs.list {
		bySize[i] = sized{g, t.measure(g, t.query.Size).Number(sizeKind), t.measure(g, 0).Number(tieKind)}
	}
	slices.SortStableFunc(bySize, func(a, b sized) int { return cmp.Or(cmp.Compare(b.size, a.size), cmp.Compare(b.tie, a.tie)) })
	for _, g := range bySize[len(bySize)/2:] {
		gs.rest.merge(t, g.group)
		gs.held -= g.held
		delete(gs.byKey, g.key)
		*g.group = group{}
	}
	gs.list = slices.DeleteFunc(gs.list, func(g *group) bool { return g.summaries == nil })
}

func (g *group) merge(t *Table, other *group) {
	for i, in := range t.inputs {
		g.summaries[i].merge(in, &other.summaries[i])
	}
}

// absorb adds the groups of another source.
func (gs *groups) absorb(other *groups) {
	for _, g := range other.list {
		gs.makeRoom()
		gs.find([]byte(g.key)).merge(gs.table, g)
	}
	if gs.rest == nil {
		gs.rest = other.rest
	} else if other.rest != nil {
		gs.rest.merge(gs.table, other.rest)
	}
}
