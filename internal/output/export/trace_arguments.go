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
func (l *layout) appendArguments(dst []byte, e wire.Event) []byte {
	for f, v := range l.Fields(e.Value()) {
		if !l.Expansion.Spend(len(f.Name)) {
			break
		}
		dst = append(tabular.AppendJSONString(dst, f.Name), ':')
		switch {
		case v.Field == nil:
			dst = append(dst, "null"...)
		case f == e.Type.Start:
			dst = tabular.AppendJSONString(dst, l.Time(v).Format(time.RFC3339Nano))
		case f == e.Type.Duration:
			dst = tabular.AppendJSON(dst, table.Int, l.DurationCell(v))
		case v.Is(wire.Struct) && value.IsStackTrace(v.Field.Type):
			dst = l.appendFrames(dst, l.Stack(v))
		default:
			dst = l.appendNested(dst, v)
		}
		dst = append(dst, ',')
	}
	return dst
}

// appendFrames appends a stack as a list of strings, which a viewer shows one on each line.
func (l *layout) appendFrames(dst []byte, stack value.Stack) []byte {
	dst = append(dst, '[')
	for frame := range l.Frames(stack, l.stackDepth) {
		text := cmp.Or(l.Name(frame.Method), "N/A")
		if frame.Line > 0 {
			text += ":" + strconv.FormatInt(frame.Line, 10)
		}
		dst = append(tabular.AppendJSONString(dst, text), ',')
	}
	if stack.GoesBeyond(l.stackDepth) {
		dst = append(dst, `"..."`...)
	}
	return tabular.CloseJSON(dst, ']')
}
