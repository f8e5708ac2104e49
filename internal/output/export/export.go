// Package export turns recordings into the formats of other tools, in one pass.
//
// [Tables] flattens events and pauses into typed rows, which [CSV] and the
// subpackage parquet store. [Trace] draws pauses for Perfetto, and the
// subpackage pprof sums samples into profiles. docs/exporting.md is the manual.
package export

import (
	"slices"
	"time"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/gc/assemble"
	"github.com/jfrkit/jfrkit/internal/query/filter"
	"github.com/jfrkit/jfrkit/jfrreader"
	"github.com/jfrkit/jfrkit/timeline"
)

// Options say what to export.
type Options struct {
	Types      filter.Types
	Window     filter.Window
	Derived    []string // names of derived tables; with Types empty too, everything is selected
	StackDepth int      // the most frames to keep of a stack trace

	// Progress, if set, is told the size of each chunk that is done.
	Progress func(chunkBytes int64)
}

// Selects reports whether the events of type t in chunk c are wanted.
func (o *Options) Selects(c *wire.Chunk, t *wire.Type) bool {
	if o.Types.Empty() {
		return t.Event && len(o.Derived) == 0
	}
	return t.Event && o.Types.Match(c.Meta.Describe(t))
}

func (o *Options) selectsDerived(name string) bool {
	return slices.Contains(o.Derived, name) || len(o.Derived) == 0 && o.Types.Empty()
}

// Walk makes one pass over r. It calls onChunk for each chunk and, unless it is nil,
// onCollection for each collection, with the time that the window counts from.
func (o *Options) Walk(r *jfrreader.Reader, onChunk func(*wire.Chunk) error, onCollection func(c *timeline.Collection, origin time.Time) error) error {
	var origin time.Time
	var failure error
	collections := assemble.New(func(c *timeline.Collection) bool {
		failure = onCollection(c, origin)
		return failure == nil
	})
	for c, err := range r.Chunks() {
		if err == nil {
			origin, err = filter.Origin(c), onChunk(wire.Of(c))
		}
		if err != nil {
			return err
		}
		if onCollection != nil && !collections.Add(assemble.ReadPart(wire.Of(c))) {
			return failure
		}
		if o.Progress != nil {
			o.Progress(c.Size())
		}
	}
	collections.Flush()
	return failure
}
