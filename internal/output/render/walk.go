package render

import (
	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/value"
)

// A walk reads the values of one event after another, and charges the text of each to its allowance of work.
type walk struct {
	*value.Reader
	counted int // how much of the output has been charged
}

func (w *walk) start(dst []byte, e wire.Event) {
	w.Begin(e)
	w.counted = len(dst)
}

// within reports whether the text of the event, which ends dst, is still within the limit.
func (w *walk) within(dst []byte) bool {
	n := len(dst) - w.counted
	w.counted = len(dst)
	return w.Expansion.Spend(n)
}

func isFrame(t *wire.Type) bool { return t.Modern == value.StackFrameType }

func appendIndent(dst []byte, depth int) []byte {
	const spaces = "                                                                "
	n := 2 * depth
	for ; n > len(spaces); n -= len(spaces) {
		dst = append(dst, spaces...)
	}
	return append(dst, spaces[:n]...)
}
