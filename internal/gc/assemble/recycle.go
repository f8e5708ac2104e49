package assemble

import (
	"sync"

	"github.com/jfrkit/jfrkit/timeline"
)

var spareSpans sync.Pool // of *[]timeline.Span

// Recycle takes the spans from a pause that the caller is done with, for a later pause.
// They are most of what reading collections allocates.
func Recycle(p *timeline.Pause) {
	if cap(p.Spans) == 0 {
		return
	}
	spans := p.Spans[:0]
	p.Spans = nil
	spareSpans.Put(&spans)
}

// newSpans returns an empty list with room for n spans, which need not be zeroed.
func newSpans(n int) []timeline.Span {
	spare, _ := spareSpans.Get().(*[]timeline.Span)
	if spare == nil {
		return make([]timeline.Span, 0, n)
	} else if cap(*spare) < n {
		return make([]timeline.Span, 0, n+n/2) // since it will be used again
	}
	return *spare
}
