// Package table is the model of rows of typed cells. Commands fill tables with
// raw figures, and package tabular writes them as text, JSON, CSV or Markdown.
package table

// A Column describes the cells under one heading.
type Column struct {
	Name string
	Kind Kind
	Unit Unit
	List bool // each cell is a list of values of that kind
}

// A Kind is the type of a column. There are few, so that a field that
// was widened between JDKs has the same type in the files of both.
type Kind uint8

// The kinds, with where a [Cell] keeps its value.
const (
	Bool  Kind = iota // Bits is 0 or 1
	Int               // Bits is an int64
	Uint              // Bits
	Float             // Bits is a float64
	Time              // Bits is an int64 of microseconds since 1970
	Text              // Text is valid UTF-8
)

// A Unit is what the numbers of a column count. It is empty for plain numbers.
type Unit string

// The units.
const (
	Nanoseconds    Unit = "nanoseconds"
	Bytes          Unit = "bytes"
	BytesPerSecond Unit = "bytes/s"
	Bits           Unit = "bits"
	BitsPerSecond  Unit = "bits/s"
	Hertz          Unit = "hertz"
	Fraction       Unit = "fraction" // 1 is 100%
	Address        Unit = "address"
)

// A Row has a cell for each column.
type Row struct {
	Cells []Cell
	Lists [][]Cell // by column: the elements of a list whose cell is not null
}
