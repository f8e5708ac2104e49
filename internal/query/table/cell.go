package table

import (
	"cmp"
	"iter"
	"math"
	"strings"
	"time"
)

// A Cell is one value. The zero Cell is null. It is small enough to be passed in registers.
//
// A null cell or a figure may also have Text, which people then see in its place. Programs never do.
type Cell struct {
	Valid bool
	Bits  uint64
	Text  string
}

// IntCell returns a cell of kind [Int] or [Uint].
func IntCell[N ~int | ~int64 | ~uint32](n N) Cell { return Cell{Valid: true, Bits: uint64(n)} }

// FloatCell returns a cell of kind [Float].
func FloatCell(x float64) Cell { return Cell{Valid: true, Bits: math.Float64bits(x)} }

// TextCell returns a cell of kind [Text].
func TextCell[S ~string](s S) Cell { return Cell{Valid: true, Text: string(s)} }

// BoolCell returns a cell of kind [Bool].
func BoolCell(b bool) Cell {
	if b {
		return IntCell(1)
	}
	return IntCell(0)
}

// TimeCell returns a cell of kind [Time]. It is null outside the years 1 to 9999, which SQL cannot express.
func TimeCell(t time.Time) Cell {
	const first, last = -62135596800, 253402300799
	if s := t.Unix(); s <= first || s > last {
		return Cell{}
	}
	return IntCell(t.UnixMicro())
}

// listSeparator cannot occur in an element, as it is not UTF-8.
const listSeparator = "\xff"

// ListCell returns a cell for a list of texts, which [Table.Add] takes apart. It is null if there are none.
func ListCell(elements []string) Cell {
	return Cell{Valid: len(elements) > 0, Text: strings.Join(elements, listSeparator)}
}

// Elements returns the texts of a [ListCell], or the one of a [TextCell].
func (c Cell) Elements() iter.Seq[string] { return strings.SplitSeq(c.Text, listSeparator) }

// Number returns the value of a cell of the given kind, which is 0 for text.
func (c Cell) Number(kind Kind) float64 {
	switch kind {
	case Text:
		return 0
	case Float:
		return c.Float()
	case Uint:
		return float64(c.Bits)
	}
	return float64(int64(c.Bits))
}

// Compare orders two cells of the given kind. Null comes first.
func Compare(kind Kind, a, b Cell) int {
	switch {
	case !a.Valid || !b.Valid:
		return cmp.Compare(BoolCell(a.Valid).Bits, BoolCell(b.Valid).Bits)
	case kind == Text:
		return strings.Compare(a.Text, b.Text)
	case kind == Float:
		return cmp.Compare(a.Float(), b.Float())
	case kind == Uint:
		return cmp.Compare(a.Bits, b.Bits)
	}
	return cmp.Compare(int64(a.Bits), int64(b.Bits))
}

// ShownAs returns c, which is null or a figure, with the text that people see in its place.
func (c Cell) ShownAs(text string) Cell {
	c.Text = text
	return c
}

// NullIfZero is for values of which zero, or the empty string, means "not recorded".
func (c Cell) NullIfZero() Cell {
	c.Valid = c.Bits != 0 || c.Text != ""
	return c
}

// Float returns the value of a cell of kind [Float].
func (c Cell) Float() float64 { return math.Float64frombits(c.Bits) }
