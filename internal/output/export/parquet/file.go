package parquet

import (
	"cmp"
	"encoding/binary"

	"github.com/parquet-go/parquet-go/format"

	"github.com/jfrkit/jfrkit/internal/output/export"
	"github.com/jfrkit/jfrkit/internal/query/table"
)

const magic = "PAR1"

// A file encodes rows of one table that all have the same columns.
type file struct {
	table *export.Table

	// The open row group.
	columns []column // nil without rows
	rows    int

	part   *part // nil until a row group is written
	size   int64
	groups []format.RowGroup
}

// add puts a row in the open row group, and returns by how many bytes that grew.
func (f *file) add(e *encoder, row *table.Row) int {
	if f.columns == nil {
		f.columns = make([]column, len(f.table.Columns))
		for i, c := range f.table.Columns {
			f.columns[i] = column{list: c.List, kind: c.Kind, rising: c.Kind == table.Time || c.Name == "startTimeNanos" && c.Kind == table.Int}
		}
	}
	before, columns := e.held, f.columns[:len(row.Cells)]
	for i := range columns {
		switch c, cell := &columns[i], &row.Cells[i]; {
		case c.list:
			e.addList(c, cell.Valid, row.Lists[i])
		case cell.Bits == c.latest.Bits && cell.Valid == c.latest.Valid && (c.kind != table.Text || cell.Text == c.latest.Text):
			c.open.n++
		default:
			e.change(c, cell)
		}
	}
	f.rows++
	return e.held - before
}

// held returns the bytes that the open row group takes.
func (f *file) held() (n int) {
	for i := range f.columns {
		n += f.columns[i].held
	}
	return n
}

// write appends to the part, and returns the number of bytes.
func (f *file) write(k *packer, pieces ...[]byte) (n int64) {
	for _, b := range pieces {
		_, err := f.part.Write(b)
		k.err, n = cmp.Or(k.err, err), n+int64(len(b))
	}
	f.size += n
	return n
}

// writeRowGroup writes the open row group to the part, and frees its memory.
func (f *file) writeRowGroup(e *encoder) error {
	e.wait()
	e.held -= f.held()
	k := e.packer
	if f.size == 0 {
		f.write(k, []byte(magic))
	}
	group := format.RowGroup{NumRows: int64(f.rows), FileOffset: f.size, Ordinal: int16(len(f.groups)), Columns: make([]format.ColumnChunk, len(f.columns))}
	for i := range f.columns {
		c := &f.columns[i]
		if !c.list {
			c.runs = append(c.runs, c.open)
		}
		k.pack(c, new(c.takePage()))
		start, dictionary := f.size, k.dictionaryPage(c)
		m := c.describe(f.table.Columns[i].Name)
		if f.write(k, dictionary...) > 0 {
			m.DictionaryPageOffset = start
		}
		m.DataPageOffset = f.size
		f.write(k, c.pages...)
		m.TotalCompressedSize = f.size - start
		group.Columns[i].MetaData = m
		group.TotalByteSize += m.TotalUncompressedSize
		*c = column{}
	}
	group.TotalCompressedSize = f.size - group.FileOffset
	f.groups = append(f.groups, group)
	f.columns, f.rows = nil, 0
	return k.err
}

// writeFooter completes the part. Any later rows go to a new one.
func (f *file) writeFooter(e *encoder) error {
	e.wait()
	k := e.packer
	b := k.marshal(footer(f.table, f.groups))
	f.write(k, b, binary.LittleEndian.AppendUint32(nil, uint32(len(b))), []byte(magic))
	f.part, f.size, f.groups = nil, 0, nil
	return k.err
}
