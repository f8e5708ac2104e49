package export

import (
	"math"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/output/tabular"
	"github.com/jfrkit/jfrkit/internal/query/table"
)

// nestedCell returns what has no columns of its own, such as a chain of references, as JSON text.
func (l *layout) nestedCell(v wire.Value) table.Cell {
	return table.TextCell(string(l.appendNested(nil, v)))
}

func (l *layout) appendNested(dst []byte, v wire.Value) []byte {
	f := v.Field
	if f != nil && fitsCell(f) {
		return tabular.AppendJSON(dst, kindOf(f), l.Cell(v))
	}
	if f == nil || !l.Enter(v) {
		return append(dst, "null"...)
	}
	defer l.Leave()
	if f.Array {
		dst = append(dst, '[')
		for element := range l.Elements(v, math.MaxInt) {
			dst = append(l.appendNested(dst, element), ',')
		}
		return tabular.CloseJSON(dst, ']')
	}
	dst = append(dst, '{')
	for field, member := range l.Fields(v) {
		if !l.Expansion.Spend(len(field.Name)) {
			break
		}
		dst = append(tabular.AppendJSONString(dst, field.Name), ':')
		dst = append(l.appendNested(dst, member), ',')
	}
	return tabular.CloseJSON(dst, '}')
}
