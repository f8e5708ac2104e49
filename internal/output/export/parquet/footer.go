package parquet

import (
	"encoding/binary"
	"reflect"
	"slices"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/jfrkit/jfrkit/internal/output/export"
	"github.com/jfrkit/jfrkit/internal/query/table"
)

// longestBound keeps long strings out of the footer. A column chunk whose first or last one is longer has no bounds.
const longestBound = 256

// footerBytes is about what the footer takes in memory for each column of each row group.
var footerBytes = int(reflect.TypeFor[format.ColumnChunk]().Size()) + longestBound

func footer(t *export.Table, groups []format.RowGroup) *format.FileMetaData {
	m := &format.FileMetaData{
		Version:          2,
		Schema:           []format.SchemaElement{{Name: "row", NumChildren: thrift.New(int32(len(t.Columns)))}},
		RowGroups:        groups,
		KeyValueMetadata: []format.KeyValue{{Key: "jfrkit.table", Value: t.Name}},
		CreatedBy:        "jfrkit version 1.0.0 (build )", // of this encoder; Spark ignores the bounds of strings unless it has this form
		ColumnOrders:     slices.Repeat([]format.ColumnOrder{{Value: new(format.TypeDefinedOrder)}}, len(t.Columns)),
	}
	for _, g := range groups {
		m.NumRows += g.NumRows
	}
	optional, one := thrift.New(format.Optional), thrift.New[int32](1)
	for _, c := range t.Columns {
		value := leaf(c.Kind)
		value.Name, value.RepetitionType = c.Name, optional
		if c.List {
			value.Name = "element"
			m.Schema = append(m.Schema,
				format.SchemaElement{
					Name: c.Name, RepetitionType: optional, NumChildren: one,
					ConvertedType: thrift.New(deprecated.List), LogicalType: format.LogicalType{Value: new(format.ListType)},
				},
				format.SchemaElement{Name: "list", RepetitionType: thrift.New(format.Repeated), NumChildren: one})
		}
		m.Schema = append(m.Schema, value)
	}
	return m
}

func leaf(kind table.Kind) format.SchemaElement {
	annotated := func(t format.Type, old deprecated.ConvertedType, logical format.LogicalTypeValue) format.SchemaElement {
		return format.SchemaElement{Type: thrift.New(t), ConvertedType: thrift.New(old), LogicalType: format.LogicalType{Value: logical}}
	}
	switch kind {
	case table.Bool:
		return format.SchemaElement{Type: thrift.New(format.Boolean)}
	case table.Float:
		return format.SchemaElement{Type: thrift.New(format.Double)}
	case table.Text:
		return annotated(format.ByteArray, deprecated.UTF8, new(format.StringType))
	case table.Uint:
		return annotated(format.Int64, deprecated.Uint64, &format.IntType{BitWidth: 64})
	case table.Time:
		micros := format.TimeUnit{Value: new(format.MicroSeconds)} // Spark refuses nanoseconds
		return annotated(format.Int64, deprecated.TimestampMicros, &format.TimestampType{IsAdjustedToUTC: true, Unit: micros})
	}
	return annotated(format.Int64, deprecated.Int64, &format.IntType{BitWidth: 64, IsSigned: true})
}

// describe returns what the footer says about the finished column c, but for its place in the file.
func (c *column) describe(name string) format.ColumnMetaData {
	m := format.ColumnMetaData{
		Type: leaf(c.kind).Type.V, PathInSchema: []string{name}, Codec: format.Zstd,
		NumValues: c.values, TotalUncompressedSize: c.unpackedBytes,
	}
	if c.list {
		m.PathInSchema = append(m.PathInSchema, "list", "element")
	}
	for encoding := range format.RLEDictionary + 1 {
		if c.encodings&(1<<encoding) != 0 {
			m.Encoding = append(m.Encoding, encoding)
		}
	}
	m.Statistics.NullCount = c.nulls
	m.Statistics.MinValue, m.Statistics.MaxValue = c.bounds()
	return m
}

// bounds returns the least and the greatest value, by which engines skip row groups, or nil.
func (c *column) bounds() (least, greatest []byte) {
	switch {
	case c.list || c.nulls == c.values:
		return nil, nil
	case c.kind == table.Float:
		return nil, nil // engines disagree on where NaN sorts
	case c.kind == table.Text:
		first, last := slices.Min(c.texts.values), slices.Max(c.texts.values)
		if max(len(first), len(last)) > longestBound {
			return nil, nil
		}
		return []byte(first), []byte(last)
	case c.kind == table.Bool:
		return []byte{byte(c.lowest)}, []byte{byte(c.highest)}
	}
	return binary.LittleEndian.AppendUint64(nil, c.order(c.lowest)), binary.LittleEndian.AppendUint64(nil, c.order(c.highest))
}
