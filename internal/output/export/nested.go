package export

import (
	"math"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/output/tabular"
	"github.com/jfrkit/jfrkit/internal/query/table"
)

// nestedCell returns what has no columns of its own, such as a chain of references, as JSON text.
func (r *cellReader) nestedCell(v wire.Value) table.Cell {
	return table.TextCell(string(r.appendNested(nil, v)))
}

func (r *cellReader) appendNested(dst []byte, v wire.Value) []byte {
	f := v.Field
	if f != nil && fitsCell(f) {
		return tabular.AppendJSON(dst, kindOf(f), r.Cell(v))
	}
	if f == nil || !r.Enter(v) {
		return append(dst, "null"...)
	}
	defer r.Leave()
	if f.Array {
		dst = append(dst, '[')
		for element := range r.Elements(v, math.MaxInt) {
			dst = append(r.appendNested(dst, element), ',')
		}
		return tabular.CloseJSON(dst, ']')
	}
	dst = append(dst, '{')
	for field, member := range r.Fields(v) {
		if !r.Expansion.Spend(len(field.Name)) {
			break
		}
		dst = append(tabular.AppendJSONString(dst, field.Name), ':')
		dst = append(r.appendNested(dst, member), ',')
	}
	return tabular.CloseJSON(dst, '}')
}
