package pass

import "github.com/jfrkit/jfrkit/internal/format/wire"

// A Source is a *jfrreader.Reader. That package uses this one for its collections, so this one cannot name it.
type Source interface{ handle() Handle }

// A Handle makes a [Source] of the type that embeds it. Its method
// is not exported, so nothing of this package shows in the public API.
type Handle struct {
	f      Feeder
	clamps *Clamps
}

// NewHandle returns a handle that takes its chunks from f.
func NewHandle(f Feeder) Handle { return Handle{f, new(Clamps)} }

func (h Handle) handle() Handle { return h }

// A Feeder loads the chunks of a recording, and deals with its damage.
type Feeder interface {
	// Feed calls read for each sound chunk, on up to workers goroutines, and then the
	// results in file order. With zero workers it decides itself whether to load chunks ahead.
	Feed(workers int, read ReadFunc) error

	// Stated returns the time that the headers of the finished chunks have covered so far, skipped ones included. Both are 0 before any.
	Stated() (start, end int64)
}

// A ReadFunc reads one chunk. It may call inTurn once, for a short step that needs
// the chunks in file order: the step runs after those of all earlier chunks.
type ReadFunc func(c *wire.Chunk, inTurn func(step func())) (Merge, error)
