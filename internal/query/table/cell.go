package table

import (
	"math"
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
