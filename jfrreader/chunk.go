package jfrreader

import (
	"iter"
	"time"

	"github.com/jfrkit/jfrkit/internal/format/loan"
	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/schema"
)

// A Chunk is a self-contained part of a recording, with its own types, constants and clock.
// It is for one goroutine at a time. Once iteration has left it, using it
// or its events and values panics.
type Chunk struct {
	slot    *slot // nil once expired
	decoder *decoder
	runs    []wire.Range
	loan    *loan.Loan
}

func newChunk(s *slot, d *decoder, runs []wire.Range) *Chunk {
	c := &Chunk{s, d, runs, &loan.Loan{Chunk: &s.wire}}
	d.begin(c)
	return c
}

func (c *Chunk) expire() {
	c.decoder.end()
	c.loan.Ended.Store(true)
	*c = Chunk{}
}

func (c *Chunk) wire() *wire.Chunk {
	if c.slot == nil {
		panic("jfrreader: Chunk, Event or Value used after iteration left its chunk")
	}
	return &c.slot.wire
}

// Start returns when the chunk begins, in UTC.
func (c *Chunk) Start() time.Time { return time.Unix(0, c.wire().Header.StartNanos).UTC() }

// Duration returns the length of time that the chunk covers, according to its header.
func (c *Chunk) Duration() time.Duration { return time.Duration(c.wire().Header.DurationNanos) }

// Size returns the length of the chunk in bytes.
func (c *Chunk) Size() int64 { return int64(len(c.wire().Data) - c.wire().Resume) }

// Types returns every type that the chunk declares, whether or not it is used.
func (c *Chunk) Types() []*schema.Type { return c.wire().Meta.DescribeAll() }

// Count returns the number of events of the named types, or of all, without reading them.
func (c *Chunk) Count(types ...string) int {
	w, n := c.wire(), 0
	for i, t := range w.Meta.Types {
		if selects(types, t) {
			n += w.Counts[i].Records
		}
	}
	return n
}

// damage returns the first fault met in the pools, if the caller has not asked to go on.
func (c *Chunk) damage() error {
	if s := c.slot; s != nil && s.strict && len(s.wire.PoolDamage()) > 0 {
		return s.formatError(s.wire.PoolDamage()[0])
	}
	return nil
}

// A Source is a [*Reader], a [*Chunk], or a part of one from [MapParts].
type Source interface {
	// Events returns the events of the named types, or all events, in file order.
	// That is not time order: each thread flushes a buffer of its own.
	// A name such as "jdk.ExecutionSample" also matches its form in JDK 9 and 10,
	// and one without dots, such as "ExecutionSample", matches in any package.
	// An error ends the loop.
	Events(types ...string) iter.Seq2[Event, error]

	eachChunk() iter.Seq2[*Chunk, error]
}

func (r *Reader) eachChunk() iter.Seq2[*Chunk, error] { return r.Chunks() }

func (c *Chunk) eachChunk() iter.Seq2[*Chunk, error] {
	return func(yield func(*Chunk, error) bool) { yield(c, nil) }
}

// Events implements [Source].
func (r *Reader) Events(types ...string) iter.Seq2[Event, error] { return events(r, types) }

// Events implements [Source]. It may be called any number of times.
func (c *Chunk) Events(types ...string) iter.Seq2[Event, error] { return events(c, types) }

func events(s Source, types []string) iter.Seq2[Event, error] {
	return func(yield func(Event, error) bool) {
		for c, err := range s.eachChunk() {
			if err != nil {
				yield(Event{}, err)
				return
			}
			for cur := c.cursor(types); cur.next(); {
				if !yield(Event{c, cur.typ, cur.body}, nil) {
					return
				}
				if err := c.damage(); err != nil {
					yield(Event{}, err)
					return
				}
			}
		}
	}
}
