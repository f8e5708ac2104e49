// Package export turns recordings into the formats of other tools, in one pass.
//
// [Tables] flattens events and pauses into typed rows, which [CSV] and the
// subpackage parquet store. [Trace] draws pauses and events for Perfetto, and the
// subpackages pprof and collapsed write profiles. docs/exporting.md is the manual.
package export

import (
	"slices"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/filter"
	"github.com/jfrkit/jfrkit/internal/query/pass"
)

// Options say what to export.
type Options struct {
	Types      filter.Types
	Window     filter.Window
	Derived    []string // names of derived tables; with Types empty too, everything is selected
	StackDepth int      // the most frames to keep of a stack trace

	// Others share the pass over each recording, for instance to show its progress.
	Others []pass.Consumer
}

// selects reports whether the events of type t in chunk c are wanted.
func (o *Options) selects(c *wire.Chunk, t *wire.Type) bool {
	onlyDerived := o.Types.Empty() && len(o.Derived) > 0
	return !onlyDerived && o.Types.Match(c.Meta, t)
}

func (o *Options) selectsDerived(name string) bool {
	return slices.Contains(o.Derived, name) || len(o.Derived) == 0 && o.Types.Empty()
}

// consumers returns the consumers of a pass that calls use for each chunk.
func (o *Options) consumers(use func(*pass.Chunk) error) []pass.Consumer {
	return append([]pass.Consumer{pass.InOrder(use)}, o.Others...)
}
