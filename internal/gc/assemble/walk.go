package assemble

import (
	"cmp"
	"slices"

	"github.com/jfrkit/jfrkit/internal/query/pass"
	"github.com/jfrkit/jfrkit/timeline"
)

// A Visitor takes what a pass finds. An error from one of its functions ends the pass.
// All of one JVM comes together, and each kind of thing roughly in order of time.
type Visitor struct {
	Collection func(*timeline.Collection) error

	// These may be nil.
	Stop       func(*timeline.Stop) error
	Stall      func(*timeline.Stall) error
	Allocation func(Allocation)

	// StopAndPause can take the place of Stop. It keeps each collection in memory until its stops are visited, so it suits a running JVM.
	StopAndPause StopVisit

	// Chunk, unless nil, takes each chunk with the JVM that wrote it, before anything in the chunk is visited.
	// It also takes those of profilers, which can come between the chunks of one JVM.
	Chunk func(*pass.Chunk, *timeline.JVM) error

	// BorrowsSpans is for a visitor that keeps few of the spans, which are most of what a pass allocates.
	// The Spans of a pause are then valid only during the call. To keep them, replace them with a clone.
	BorrowsSpans bool
}

// A StopVisit takes a stop, and the longest GC pause in it with its collection. Those are nil if it has none.
type StopVisit func(*timeline.Stop, *timeline.Collection, *timeline.Pause) error

func (v *Visitor) wantsStops() bool { return v.Stop != nil || v.StopAndPause != nil }

// Walk makes one pass over a recording, and returns the JVMs that wrote it. If reading fails, it first visits
// what it has read. The other consumers share the pass, and each has seen a chunk before its contents are visited.
func (v Visitor) Walk(recording pass.Source, others ...pass.Consumer) ([]*timeline.JVM, error) {
	return newAssembler(v).walk(recording, others)
}

// Walk is [Visitor.Walk] for collections alone.
func Walk(recording pass.Source, visit func(*timeline.Collection) error, others ...pass.Consumer) ([]*timeline.JVM, error) {
	return Visitor{Collection: visit}.Walk(recording, others...)
}

func (a *assembler) walk(recording pass.Source, others []pass.Consumer) ([]*timeline.JVM, error) {
	// If the pass ends between a chunk's first merge and its last, a consumer or a visit has failed.
	merging, clamps := false, pass.ClampsOf(recording)
	first := pass.InOrder(func(*pass.Chunk) error {
		merging = true
		return nil
	})
	last := pass.Consumer{
		Width:   2, // visiting is serial, so more readers would only hold more chunks
		History: true,
		Read: func(c *pass.Chunk) (pass.Merge, error) {
			p := readPart(c, &a.visitor)
			return func() error {
				clamps.Starts += p.clamps.Starts
				clamps.Durations += p.clamps.Durations
				err := a.add(c, p)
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
