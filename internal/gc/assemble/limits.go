package assemble

import (
	"fmt"

	"github.com/jfrkit/jfrkit/internal/format/wire"
)

// A collection is in memory as a whole, and so are those of a chunk. No JVM comes near these limits.
const (
	mostEvents  = 4_000_000 // of one collection
	mostSteps   = 250_000   // its pauses and their levels; also its work items
	mostInChunk = 500_000   // collections; also pauses
)

func tooMany(most int, what string) error {
	return fmt.Errorf("%w: more than %d %s", wire.ErrLimit, most, what)
}

// checkSize refuses a draft that is past a limit.
func (d *draft) checkSize() error {
	switch {
	case len(d.steps) > mostSteps:
		return d.tooManyPauses()
	case len(d.items) > mostSteps:
		return tooMany(mostSteps, fmt.Sprint("work items have the gcId ", d.id))
	case d.weight > mostEvents:
		return tooMany(mostEvents, fmt.Sprint("events have the gcId ", d.id))
	}
	return nil
}

func (d *draft) tooManyPauses() error {
	return tooMany(mostSteps, fmt.Sprint("pauses and their steps have the gcId ", d.id))
}
