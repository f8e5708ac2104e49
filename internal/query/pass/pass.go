// Package pass reads a recording once for any number of consumers, which is all that a pipe allows.
//
// Each chunk goes through two steps. First the consumers read it, while other
// goroutines do the same for other chunks. Then each consumer merges what it
// found into its results, one chunk at a time and in file order. So a
// consumer needs no lock, and its results do not depend on the number of processors.
package pass

import (
	"math"
	"runtime"

	"github.com/jfrkit/jfrkit/internal/format/wire"
)

// A Consumer is one use of a recording.
type Consumer struct {
	// Read begins the work on a chunk, and may run for several chunks at once. It can look at the
	// chunk, and can ask for events with [Chunk.On]. Those arrive after it has returned.
	Read func(*Chunk) (Merge, error)

	// Width is the most chunks that are worth reading at once, since each is held in memory.
	// Zero is for a consumer that does its work in the Merge.
	Width int

	// InTurn has Read run for one chunk after another, in file order, while the chunk before is merged.
	InTurn bool

	// History asks for the fields of [History]. They take a look at the constants
	// and some events, which a consumer that only counts or copies can spare.
	// Of a running JVM it also brings the start of a chunk that is otherwise [wire.Piece.Skipped], where the JVM describes itself.
	History bool
}

// EveryProcessor is the Width of a consumer whose Merge takes next to no time.
const EveryProcessor = math.MaxInt

// A Merge ends a consumer's work on a chunk, which stays valid until then.
// It runs on the goroutine that called [Run]. A nil Merge does nothing.
type Merge func() error

// InOrder returns a consumer that calls use for one chunk after another.
func InOrder(use func(*Chunk) error) Consumer {
	return Consumer{Read: func(c *Chunk) (Merge, error) {
		return func() error { return use(c) }, nil
	}}
}

// Run passes every chunk of the recording to the consumers, in the order given. The first error ends it.
func Run(recording Source, consumers ...Consumer) error {
	var width int
	var past *chronicle
	var ordered bool
	for _, consumer := range consumers {
		width, ordered = max(width, consumer.Width), ordered || consumer.InTurn
		if consumer.History || ordered {
			past = new(chronicle)
		}
	}
	return recording.handle().f.Feed(min(width, runtime.GOMAXPROCS(0)), func(w *wire.Chunk, inTurn func(func())) (merge Merge, err error) {
		c := &Chunk{Chunk: w}
		if past == nil {
			return c.read(consumers)
		}
		own := readStatement(w)
		inTurn(func() {
			if c.History = past.add(own); ordered {
				merge, err = c.read(consumers)
			}
		})
		if !ordered {
			return c.read(consumers)
		}
		return merge, err
	})
}

func (c *Chunk) read(consumers []Consumer) (Merge, error) {
	var merges []Merge
	for _, consumer := range consumers {
		if c.Skipped && !consumer.History {
			continue
		}
		merge, err := consumer.Read(c)
		if err != nil {
			return nil, err
		}
		if merge != nil {
			merges = append(merges, merge)
		}
	}
	c.deliver()
	return func() error {
		for _, merge := range merges {
			if err := merge(); err != nil {
				return err
			}
		}
		return nil
	}, nil
}
