package assemble

import (
	"cmp"
	"slices"

	"github.com/jfrkit/jfrkit/internal/query/pass"
	"github.com/jfrkit/jfrkit/timeline"
)

// Walk makes one pass over a recording, and calls visit for each collection until it returns an error.
// The other consumers share the pass, and each has seen a chunk before its collections are visited.
// Walk returns the JVMs that wrote the recording. If reading fails, it first visits what it has read.
func Walk(recording pass.Source, visit func(*timeline.Collection) error, others ...pass.Consumer) ([]*timeline.JVM, error) {
	return newAssembler(visit).walk(recording, others)
}

// Scan is [Walk] for a visit that keeps few of the spans, which are most of what Walk allocates.
// The Spans of a pause are valid only during the call. To keep them, replace them with a clone.
func Scan(recording pass.Source, visit func(*timeline.Collection) error, others ...pass.Consumer) ([]*timeline.JVM, error) {
	a := newAssembler(visit)
	a.builder.lendsSpans = true
	return a.walk(recording, others)
}

func (a *assembler) walk(recording pass.Source, others []pass.Consumer) ([]*timeline.JVM, error) {
	// If the pass ends between a chunk's first merge and its last, a consumer or a visit has failed.
	merging := false
	first := pass.InOrder(func(*pass.Chunk) error {
		merging = true
		return nil
	})
	last := pass.Consumer{
		Width:   2, // visiting is serial, so more readers would only hold more chunks
		History: true,
		Read: func(c *pass.Chunk) (pass.Merge, error) {
			p := readPart(c)
			return func() error {
				err := a.add(p)
				merging = err != nil
				return err
			}, nil
		},
	}
	err := pass.Run(recording, slices.Concat([]pass.Consumer{first}, others, []pass.Consumer{last})...)
	if !merging {
		err = cmp.Or(a.flush(), err)
	}
	return a.jvms(), err
}
