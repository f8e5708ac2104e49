package assemble

import "sync"

// A block is memory for the spans of several runs. Blocks are most of what a pass would allocate, so they are used again.
type block struct {
	spans []span
	runs  int // that have yet to be built
}

const blockSpans = 1024

var freeBlocks sync.Pool

// newBlock returns a block for about n spans. Many tiny chunks must not each hold a whole one.
func newBlock(n int) *block {
	if n >= blockSpans {
		if b, ok := freeBlocks.Get().(*block); ok {
			return b
		}
	}
	return &block{spans: make([]span, min(n, blockSpans))}
}

// release is called once for each run, after its part has been read to the end.
func (b *block) release() {
	if b.runs--; b.runs == 0 && len(b.spans) == blockSpans {
		freeBlocks.Put(b)
	}
}
