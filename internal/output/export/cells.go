package export

import (
	"fmt"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/pass"
	"github.com/jfrkit/jfrkit/internal/query/table"
	"github.com/jfrkit/jfrkit/internal/query/value"
)

const (
	// mostEventBytes is the allowance of a [wire.Expansion], which here does not
	// grow with the event: a byte of an array takes 32 as a cell.
	mostEventBytes = 64 << 20
	mostElements   = mostEventBytes / 16

	// longestKept is the most text that a cache keeps for one value.
	longestKept = 512
)

// A cellReader reads the events of one chunk. All their types share
// its one row, so that memory holds the values of one event at a time.
type cellReader struct {
	*value.Reader
	stackDepth int
	clamps     *pass.Clamps

	row      table.Row
	elements []table.Cell // of the row's lists, unless they are long
	texts    *wire.Memo[table.Cell]
	methods  *methodCache
}

func newCellReader(c *wire.Chunk, stackDepth int, clamps *pass.Clamps) *cellReader {
	return &cellReader{Reader: value.NewReader(c), stackDepth: stackDepth, clamps: clamps}
}

var errLargeEvent = fmt.Errorf("%w: its values take more than %d MiB; --events can leave it out", wire.ErrLimit, mostEventBytes>>20)

// begin gives e its allowance, and refuses it if it is too large as it stands. After reading it, call end.
func (r *cellReader) begin(e wire.Event) error {
	r.Expansion.Reset(0)
	if e.End-e.Start > mostEventBytes {
		return r.EventError(e, errLargeEvent)
	}
	return nil
}

// end returns the limit that e has passed, if any.
func (r *cellReader) end(e wire.Event) error {
	switch err := r.Expansion.Err(); {
	case err == nil:
		return nil
	case e.End-e.Start >= mostElements/2: // it need have no constants at all
		return r.EventError(e, errLargeEvent)
	default:
		return r.EventError(e, err)
	}
}

// cell is [value.Reader.Cell], but counts a timespan that is clamped.
func (r *cellReader) cell(v wire.Value) table.Cell {
	if f := v.Field; f != nil && f.Time == wire.Timespan && f.Type.Kind.IsInteger() {
		return r.durationCell(v)
	}
	return r.Cell(v)
}

func (r *cellReader) durationCell(v wire.Value) table.Cell {
	c := r.DurationCell(v)
	if d := int64(c.Bits); (d == wire.Forever-1 || d == wire.NotAvailable+1) && d != r.Int(v) {
		r.clamps.Timespans++
	}
	return c
}

// newList returns an empty list with room for n elements, or for as many as the event's allowance has left.
func (r *cellReader) newList(n int) []table.Cell {
	if r.elements == nil {
		r.elements = make([]table.Cell, 0, 4096)
	}
	switch used := len(r.elements); {
	case r.Expansion.Err() != nil:
		return nil
	case n > cap(r.elements)-used:
		return make([]table.Cell, 0, min(n, mostElements))
	default:
		r.elements = r.elements[:used+n]
		return r.elements[used : used : used+n]
	}
}

func (r *cellReader) setList(column int, list []table.Cell) {
	r.row.Cells[column].Valid, r.row.Lists[column] = true, list
}

// clearRow makes the event's cells null, and lets go of their values.
func (r *cellReader) clearRow() {
	clear(r.row.Cells[len(sourceColumns):])
	if r.elements != nil {
		clear(r.row.Lists[:len(r.row.Cells)])
		clear(r.elements)
		r.elements = r.elements[:0]
	}
}
