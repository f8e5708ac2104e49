package parquet

import (
	"io"
	"math"
	"reflect"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress/zstd"

	"github.com/jfrkit/jfrkit/internal/output/export"
	"github.com/jfrkit/jfrkit/internal/query/table"
)

// A file encodes rows of one table that all have the same columns.
type file struct {
	table  *export.Table
	writer *parquet.GenericWriter[any] // nil until there are enough rows to be worth its buffers

	batch      []column // the rows that the writer has not seen
	batchBytes int
	held       int // the unencoded size of the rows in memory, which is more than they take
	rowGroups  int
}

var valueBytes = int(reflect.TypeFor[parquet.Value]().Size())

// The definition levels of a value. A list has its elements two levels down.
const (
	null = iota
	present
	nullElement
	element
)

// add puts a row in the batch, and returns its size.
func (f *file) add(row *table.Row) int {
	if f.batch == nil {
		f.batch = make([]column, len(row.Cells))
	}
	size := len(row.Cells) * valueBytes
	for i, cell := range row.Cells {
		b, c := &f.batch[i], &f.table.Columns[i]
		size += len(cell.Text)
		switch {
		case c.List && cell.Valid && len(row.Lists[i]) > 0:
			size += b.addList(c.Kind, row.Lists[i], i)
		case !c.List && cell == b.latest && len(b.values) > 0: // as most are, and copying is much quicker
			b.values = append(b.values, b.values[len(b.values)-1])
		case !cell.Valid:
			b.values, b.latest = append(b.values, parquet.NullValue().Level(0, null, i)), cell
		case c.List:
			b.values = append(b.values, parquet.NullValue().Level(0, present, i))
		default:
			b.values, b.latest = append(b.values, value(c.Kind, cell).Level(0, present, i)), cell
		}
	}
	f.batchBytes += size
	f.held += size
	return size
}

// A column is the values of one column of a batch.
type column struct {
	values []parquet.Value
	latest table.Cell
}

func (b *column) addList(kind table.Kind, list []table.Cell, index int) (size int) {
	for i, cell := range list {
		if repetition := min(i, 1); cell.Valid {
			b.values = append(b.values, value(kind, cell).Level(repetition, element, index))
		} else {
			b.values = append(b.values, parquet.NullValue().Level(repetition, nullElement, index))
		}
		size += valueBytes + len(cell.Text)
	}
	return size
}

func value(kind table.Kind, c table.Cell) parquet.Value {
	switch kind {
	case table.Bool:
		return parquet.BooleanValue(c.Bits != 0)
	case table.Float:
		return parquet.DoubleValue(math.Float64frombits(c.Bits))
	case table.Text:
		return parquet.ValueOf(c.Text)
	}
	return parquet.Int64Value(int64(c.Bits))
}

// encodeBatch passes the batch to the writer, which compresses each page as it fills.
func (f *file) encodeBatch() error {
	for i := range f.batch {
		values := f.batch[i].values
		if _, err := f.writer.ColumnWriters()[i].WriteRowValues(values); err != nil {
			return err
		}
		clear(values)
		f.batch[i].values = values[:0]
	}
	f.batchBytes = 0
	return nil
}

var codec = &zstd.Codec{Level: zstd.SpeedFastest}

func newWriter(w io.Writer, t *export.Table) *parquet.GenericWriter[any] {
	options := []parquet.WriterOption{
		parquet.Compression(codec),
		parquet.DataPageVersion(1), // which every engine reads
		parquet.DataPageStatistics(false),
		parquet.PageBufferSize(128 << 10),
		parquet.WriteBufferSize(0),
		parquet.KeyValueMetadata("jfrkit.table", t.Name),
	}
	var root orderedGroup
	for _, c := range t.Columns {
		node := parquet.Optional(leaf(c))
		if c.List {
			node = parquet.Optional(parquet.List(node))
			options = append(options, parquet.SkipPageBounds(c.Name, "list", "element"))
		} else if c.Kind == table.Float {
			// Engines disagree on where NaN sorts, and would skip rows by the bounds.
			options = append(options, parquet.SkipPageBounds(c.Name))
		}
		root.fields = append(root.fields, parquet.Group{c.Name: node}.Fields()...)
	}
	return parquet.NewGenericWriter[any](w, append(options, parquet.NewSchema("row", root))...)
}

func leaf(c table.Column) parquet.Node {
	switch c.Kind {
	case table.Bool:
		return parquet.Leaf(parquet.BooleanType)
	case table.Uint:
		return parquet.Uint(64)
	case table.Float:
		return parquet.Leaf(parquet.DoubleType)
	case table.Time:
		// Spark refuses nanoseconds.
		return parquet.Encoded(parquet.Timestamp(parquet.Microsecond), &parquet.DeltaBinaryPacked)
	case table.Text:
		return parquet.Encoded(parquet.String(), &parquet.RLEDictionary)
	}
	if c.Name == "startTimeNanos" {
		return parquet.Encoded(parquet.Int(64), &parquet.DeltaBinaryPacked)
	}
	return parquet.Int(64)
}

// An orderedGroup keeps its fields in order, where a parquet.Group sorts them by name.
type orderedGroup struct {
	parquet.Group
	fields []parquet.Field
}

func (g orderedGroup) Fields() []parquet.Field { return g.fields }
