// Package table is the model of rows of typed cells. Commands fill tables with
// raw figures, and package tabular writes them as text, JSON, CSV or Markdown.
package table

// A Table is rows of cells under headings. Its first column of
// kind [Text] names the rows: it is indented, and cut if room is short.
type Table struct {
	Columns []Column
	Rows    []Row
}

// Add appends a row. If there are fewer cells than columns, the rest are null.
func (t *Table) Add(cells ...Cell) { t.AddNested(0, cells...) }

// AddNested is like [Table.Add], for a row of a tree.
func (t *Table) AddNested(depth int, cells ...Cell) {
	row := Row{Cells: make([]Cell, len(t.Columns)), Depth: depth}
	copy(row.Cells[:len(cells)], cells) // panics if there are too many
	for i, cell := range cells {
		if !t.Columns[i].List || !cell.Valid {
			continue
		}
		if row.Lists == nil {
			row.Lists = make([][]Cell, len(t.Columns))
		}
		for text := range cell.Elements() {
			row.Lists[i] = append(row.Lists[i], TextCell(text))
		}
	}
	t.Rows = append(t.Rows, row)
}

// A Column describes the cells under one heading.
type Column struct {
	Name string
	Kind Kind
	Unit Unit
	List bool // each cell is a list of values of that kind

	// The rest affects only what people see.
	Format     Format
	AlignRight bool  // for text made of figures, such as "3 to 5"; numbers always are
	DropOrder  uint8 // in a narrow terminal 1 is left out first, then 2, and 0 never
	Lines      int   // in a [Sheet], the lines that a cell may take; 0 is one
	KeepEnd    bool  // in a [Sheet], text that is too long loses its beginning
}

// IsNumber reports whether each cell is one number.
func (c *Column) IsNumber() bool {
	return !c.List && (c.Kind == Int || c.Kind == Uint || c.Kind == Float)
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

	// The rest affects only what people see.
	Depth   int      // in a tree, the number of rows that enclose this one
	Formats []Format // if not nil, one for each column, in place of the column's own
}
