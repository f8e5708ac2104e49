package render

import (
	"slices"

	"github.com/jfrkit/jfrkit/internal/format/wire"
)

// A walk keeps the descent into an event's constants finite.
type walk struct {
	*wire.Chunk
	expansion wire.Expansion
	path      []int // the positions of the constants being printed
	counted   int   // how much of the output the expansion has been charged for
	cuts      int   // of cycles, so far
}

func (w *walk) start(dst []byte, e wire.Event) {
	w.expansion.Reset(e.End - e.Start)
	w.path, w.counted = w.path[:0], len(dst)
}

// within reports whether the text of the event, which ends dst, is still within the limit.
func (w *walk) within(dst []byte) bool {
	n := len(dst) - w.counted
	w.counted = len(dst)
	return w.expansion.Spend(n)
}

// enter reports whether to descend into the constant at pos; if so, call leave after it.
// A constant that contains itself is shown as null there, as in the JDK.
func (w *walk) enter(pos int) bool {
	if slices.Contains(w.path, pos) {
		w.cuts++
		return false
	}
	if !w.expansion.Enter() {
		return false
	}
	w.path = append(w.path, pos)
	return true
}

func (w *walk) leave() {
	w.path = w.path[:len(w.path)-1]
	w.expansion.Leave()
}

func isFrame(t *wire.Type) bool { return t.Modern == "jdk.types.StackFrame" }

func appendIndent(dst []byte, depth int) []byte {
	const spaces = "                                                                "
	n := 2 * depth
	for ; n > len(spaces); n -= len(spaces) {
		dst = append(dst, spaces...)
	}
	return append(dst, spaces[:n]...)
}
