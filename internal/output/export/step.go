package export

import (
	"math"
	"slices"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/table"
)

// A step sets the cells of the field at position p, and returns the position after it.
type step func(p int) int

// step returns the step for the field f, which fill lays out in the columns from first on.
// It takes a short cut for the usual values of the usual fields, and leaves the rest to fill.
func (l *layout) step(f *wire.Field, first int, fill filler) step {
	r := l.cellReader
	general := func(p int) int {
		if v := r.Resolve(f, p); v.Field != nil {
			fill(v)
		}
		return f.Skip(r.Data, p, len(r.Data))
	}
	columns, top := l.described.Columns[first:], len(l.parents) == 1
	switch {
	case f.Array || slices.ContainsFunc(columns, func(c table.Column) bool { return c.List }):
	case f.Pooled:
		return r.constantStep(first, len(columns), general)
	case f.Type.Simple:
	case f.Type.Kind == wire.String:
		return r.textStep(f, first, general)
	case !f.Type.Kind.IsInteger():
	case top && f == f.Owner.Duration:
		return r.durationStep(f, first, general)
	case top && f == f.Owner.Start:
		if f.Unit == wire.Ticks {
			return r.startStep(f, first, general)
		}
	case f.Time == wire.NotTime:
		return r.integerStep(f, first, general)
	}
	return general
}

func (r *cellReader) integerStep(f *wire.Field, column int, general step) step {
	return func(p int) int {
		n, next := f.Integer(r.Data, p)
		if n == math.MinInt32 || n == math.MinInt64 {
			return general(p)
		}
		setInt(&r.row.Cells[column], n)
		return next
	}
}

func (r *cellReader) startStep(f *wire.Field, column int, general step) step {
	return func(p int) int {
		ticks, next := f.Integer(r.Data, p)
		nanos := r.Clock.Instant(ticks)
		if ticks == wire.NotAvailable || nanos < 0 {
			return general(p)
		}
		setInt(&r.row.Cells[column], nanos/1000)
		setInt(&r.row.Cells[column+1], nanos)
		return next
	}
}

func (r *cellReader) durationStep(f *wire.Field, column int, general step) step {
	return func(p int) int {
		n, next := f.Integer(r.Data, p)
		d := r.Clock.Duration(n, f.Unit)
		if d < 0 || d >= wire.Forever-1 {
			return general(p)
		}
		setInt(&r.row.Cells[column], int64(d))
		return next
	}
}

// setInt sets a cell that is null. Unlike assigning a whole cell, it stores no pointer.
func setInt(c *table.Cell, n int64) { c.Valid, c.Bits = true, uint64(n) }

func (r *cellReader) textStep(f *wire.Field, column int, general step) step {
	if r.texts == nil {
		// Any field of strings decodes them alike.
		r.texts = wire.NewMemo(func(p int) table.Cell { return table.TextCell(r.Text(r.Resolve(f, p))) })
	}
	return func(p int) int {
		n := wire.ShortStringLen(r.Data, p)
		if n == 0 {
			return general(p)
		}
		r.row.Cells[column] = r.texts.Get(r.Data, p, n)
		return p + n
	}
}

// constantStep spares the work of a constant that the previous event had too, as events come in bursts from one thread.
func (r *cellReader) constantStep(first, columns int, general step) step {
	var key uint64
	var kept []table.Cell
	return func(p int) int {
		cells := r.row.Cells[first : first+columns]
		k, next := wire.Varint(r.Data, p)
		if k == key && len(kept) > 0 {
			copy(cells, kept)
			return next
		}
		general(p)
		if textBytes(cells) <= longestKept {
			key, kept = k, append(kept[:0], cells...)
		}
		return next
	}
}

func textBytes(cells []table.Cell) (n int) {
	for i := range cells {
		n += len(cells[i].Text)
	}
	return n
}
