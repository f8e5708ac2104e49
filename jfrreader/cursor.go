package jfrreader

import (
	"slices"

	"github.com/jfrkit/jfrkit/internal/format/wire"
)

// A cursor steps through the selected events of a chunk, a batch of one type at a time.
type cursor struct {
	chunk    *Chunk
	wanted   *wire.Selection
	runs     []wire.Range
	pos, end int

	typ    *wire.Type
	bodies [batchRows]int
	at, n  int // the events of the batch that next has yet to visit
	body   int
}

func (c *Chunk) cursor(types []string) *cursor {
	cur := &cursor{chunk: c, wanted: c.wire().Select(func(t *wire.Type) bool { return selects(types, t) })}
	if cur.wanted != nil {
		cur.runs = c.runs
	}
	return cur
}

func selects(names []string, t *wire.Type) bool {
	named := func(name string) bool { return slices.Contains(names, name) }
	return t.Event && (len(names) == 0 || t.AnswersTo(named))
}

// nextBatch returns where the fields of the next events begin, up to limit of them. At the end the type is nil.
func (cur *cursor) nextBatch(limit int) (t *wire.Type, bodies []int) {
	for w := cur.chunk.wire(); ; cur.runs = cur.runs[1:] {
		if t, bodies, cur.pos = w.Batch(cur.pos, cur.end, cur.wanted, cur.bodies[:limit]); t != nil || len(cur.runs) == 0 {
			return t, bodies
		}
		cur.pos, cur.end = cur.runs[0].Start, cur.runs[0].End
	}
}

// next moves typ and body to the next event, and reports whether there is one.
func (cur *cursor) next() bool {
	if cur.at == cur.n && !cur.refill() {
		return false
	}
	cur.body = cur.bodies[cur.at%batchRows]
	cur.at++
	return true
}

func (cur *cursor) refill() bool {
	t, bodies := cur.nextBatch(batchRows)
	cur.typ, cur.at, cur.n = t, 0, len(bodies)
	return t != nil
}
