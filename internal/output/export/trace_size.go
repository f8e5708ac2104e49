package export

// largeTrace is the size from which Perfetto may fail to open a trace. A browser commonly gives
// it 2 GB, and it needs up to four times a trace's size: perfetto.dev/docs/visualization/large-traces.
const largeTrace = 500 << 20

// A sizeWatch tells, once and as early as it can, that a trace will be large.
type sizeWatch struct {
	limit         int64
	warn          func(size int64)
	input         int64 // the size of all chunks; not positive if it is unknown
	read, written int64
}

// WarnIfLarge has warn called once, before the trace grows too large for Perfetto. If the size of
// the input's chunks is positive, the call can come much earlier, and then has the size to expect.
func (t *Trace) WarnIfLarge(input int64, warn func(size int64)) {
	if !t.options.Window.Empty() {
		input = 0 // one chunk says nothing about the next
	}
	t.size = sizeWatch{limit: largeTrace, warn: warn, input: input}
}

// beginChunk projects the size from the chunks that have been drawn, once those are a fair sample.
func (w *sizeWatch) beginChunk(bytes int) {
	if w.written > w.limit/8 && w.read > 0 {
		w.expect(int64(float64(w.written) / float64(w.read) * float64(w.input)))
	}
	w.read += int64(bytes)
}

// write is called before n bytes are written.
func (w *sizeWatch) write(n int) {
	w.written += int64(n)
	w.expect(w.written)
}

func (w *sizeWatch) expect(size int64) {
	if size > w.limit && w.warn != nil {
		w.warn(size)
		w.warn = nil
	}
}
