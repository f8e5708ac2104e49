package export

import (
	"math"
	"slices"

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
		c := r.cell(v)
		if c.Text != "" {
			return r.appendString(dst, c.Text)
		}
		return tabular.AppendJSON(dst, kindOf(f), c)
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
		dst = append(r.appendString(dst, field.Name), ':')
		dst = append(r.appendNested(dst, member), ',')
	}
	return tabular.CloseJSON(dst, '}')
}

// appendString appends text, which has been paid for, as JSON. Escapes can make it six times as long, so they count too.
func (r *cellReader) appendString(dst []byte, text string) []byte {
	escapes := escapeBytes(text)
	if escapes > 0 && !r.Expansion.Spend(escapes) {
		return append(dst, "null"...)
	}
	return tabular.AppendJSONString(slices.Grow(dst, len(text)+escapes+16), text)
}

// escapeBytes returns how much longer text is within a JSON string.
func escapeBytes(text string) (n int) {
	for i := range len(text) {
		if c := text[i]; c < ' ' {
			n += len(`\u0000`) - 1
		} else if c == '"' || c == '\\' {
			n++
		}
	}
	return n
}
