package export

import (
	"cmp"
	"strconv"
	"time"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/output/tabular"
	"github.com/jfrkit/jfrkit/internal/query/table"
	"github.com/jfrkit/jfrkit/internal/query/value"
)

// appendArguments appends the fields of e as the members of a JSON object, each followed by a comma.
func (r *cellReader) appendArguments(dst []byte, e wire.Event) []byte {
	for f, v := range r.Fields(e.Value()) {
		if !r.Expansion.Spend(len(f.Name)) {
			break
		}
		dst = append(r.appendString(dst, f.Name), ':')
		switch {
		case v.Field == nil:
			dst = append(dst, "null"...)
		case f == e.Type.Start:
			dst = tabular.AppendJSONString(dst, r.Time(v).Format(time.RFC3339Nano))
		case f == e.Type.Duration:
			dst = tabular.AppendJSON(dst, table.Int, r.durationCell(v))
		case v.Is(wire.Struct) && value.IsStackTrace(v.Field.Type):
			dst = r.appendFrames(dst, r.Stack(v))
		default:
			dst = r.appendNested(dst, v)
		}
		dst = append(dst, ',')
	}
	return dst
}

// appendFrames appends a stack as a list of strings, which a viewer shows one on each line.
func (r *cellReader) appendFrames(dst []byte, stack value.Stack) []byte {
	dst = append(dst, '[')
	for frame := range r.Frames(stack, r.stackDepth) {
		text := cmp.Or(r.Name(frame.Method), "N/A")
		if frame.Line > 0 {
			text += ":" + strconv.FormatInt(frame.Line, 10)
		}
		dst = append(r.appendString(dst, text), ',')
	}
	if stack.GoesBeyond(r.stackDepth) {
		dst = append(dst, `"..."`...)
	}
	return tabular.CloseJSON(dst, ']')
}
