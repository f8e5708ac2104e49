package parquet

import (
	"slices"

	"github.com/jfrkit/jfrkit/internal/query/table"
)

// A column is one column of the row group that is being made. It keeps
// its cells as runs, since most cells repeat the one above and then cost one comparison.
type column struct {
	latest table.Cell // unless it is a list
	open   run        // of latest
	list   bool
	kind   table.Kind
	rising bool // its differences are smaller than its values

	page  // the open one
	texts dictionary[string]
	held  int // its part of [encoder.held]

	chunk // which belongs to the packer
}

// A page is some whole rows of a column.
type page struct {
	runs      []run
	lengths   []uint32 // of its lists, in values
	listed    int      // the sum of those
	textWidth int      // of an index
}

func (p *page) bytes() int { return runBytes*cap(p.runs) + 4*cap(p.lengths) }

func (c *column) takePage() page {
	p := c.page
	p.textWidth, c.page = c.texts.width(), page{}
	return p
}

// A run is a value that repeats. A null or an empty list counts as one value.
type run struct {
	bits  uint64 // a number, or the index of a text
	n     uint32
	level uint8
}

const runBytes = 16

// The definition levels of a value. A list has its elements two levels down.
const (
	null = iota
	present
	nullElement
	element
)

// fullLevel returns the level of the values that are not null.
func (c *column) fullLevel() uint8 {
	if c.list {
		return element
	}
	return present
}

// change begins a run of cell.
func (e *encoder) change(c *column, cell *table.Cell) {
	if c.open.n > 0 {
		if len(c.runs) >= e.pageRuns {
			e.endPage(c)
		}
		if len(c.runs) == cap(c.runs) {
			e.reserve(c, 1)
		}
		c.runs = append(c.runs, c.open)
	}
	c.latest = *cell
	switch {
	case !cell.Valid:
		c.open = run{0, 1, null}
	case c.kind == table.Text:
		c.open = run{e.textIndex(c, cell), 1, present}
	default:
		c.open = run{cell.Bits, 1, present}
	}
}

func (e *encoder) addList(c *column, valid bool, list []table.Cell) {
	if len(c.runs) >= e.pageRuns || c.listed >= 16*e.pageRuns {
		e.endPage(c)
	}
	open := run{0, 1, null}
	if !valid {
		list = nil
	} else if open.level = present; len(list) > 0 {
		open.n = 0
	}
	n := max(len(list), 1)
	e.reserve(c, n)
	runs := c.runs
	for i := range list {
		cell, next := &list[i], run{0, 1, nullElement}
		if cell.Valid {
			if next.bits, next.level = cell.Bits, element; c.kind == table.Text {
				next.bits = e.textIndex(c, cell)
			}
		}
		if next.bits == open.bits && next.level == open.level {
			open.n++
			continue
		}
		if i > 0 {
			runs = append(runs, open)
		}
		open = next
	}
	runs = append(runs, open)
	c.runs, c.listed = runs, c.listed+n
	c.lengths = append(c.lengths, uint32(n))
}

// reserve makes room for n more runs, and for the length of a list.
func (e *encoder) reserve(c *column, n int) {
	before := c.bytes()
	if n > cap(c.runs)-len(c.runs) {
		c.runs = append(make([]run, 0, max(len(c.runs)+n, 2*cap(c.runs))), c.runs...) // append alone grows in small steps
	}
	if c.list {
		c.lengths = slices.Grow(c.lengths, 1)
	}
	e.hold(c, c.bytes()-before)
}

func (e *encoder) textIndex(c *column, cell *table.Cell) uint64 {
	text, hint, known := cell.Text, cell.Bits, len(c.texts.values)
	if n := len(text); hint == 0 && n > 0 {
		hint = uint64(n)<<24 | uint64(text[0])<<16 | uint64(text[n/2])<<8 | uint64(text[n-1])
	}
	i := c.texts.index(text, hint)
	if int(i) == known {
		e.hold(c, entryBytes+len(text))
	}
	return uint64(i)
}
