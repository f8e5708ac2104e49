// Package pprof sums the samples of the JDK, async-profiler and Datadog's profiler into pprof profiles.
package pprof

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"time"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/output/export"
	"github.com/jfrkit/jfrkit/internal/query/filter"
	"github.com/jfrkit/jfrkit/jfrreader"
)

// A Builder sums recordings into one profile. Its memory grows with the number of distinct stacks.
type Builder struct {
	options *export.Options
	kind    *Kind // nil until a sample is found, unless the caller chose
	chosen  bool

	stacks  stacks
	tallies []*tally
	found   map[*Kind]bool
	passed  map[string]bool // event types left out for a better source
}

// A tally is the samples of one source in one recording.
type tally struct {
	source  *source
	samples map[sample]weights
	events  map[string]bool // their types
	periods []period        // of the chunks that they came from
	guessed bool
}

// A sample numbers a stack and its labels.
type sample struct{ stack, event, thread, class, state uint32 }

type weights struct{ count, weight int64 }

// A period is a stretch of time in nanoseconds since 1970.
type period struct{ start, end int64 }

// NewBuilder returns a builder for a profile of the given kind or, if that is nil, of the first of kinds that has samples.
func NewBuilder(kind *Kind, o *export.Options) *Builder {
	return &Builder{
		options: o, kind: kind, chosen: kind != nil, stacks: stacks{depth: o.StackDepth},
		found: make(map[*Kind]bool), passed: make(map[string]bool),
	}
}

// Add sums the samples of a recording.
func (b *Builder) Add(r *jfrreader.Reader) error {
	previous, tallies := make(map[producer]settings), make(map[*source]*tally)
	err := b.options.Walk(r, func(c *wire.Chunk) error {
		return b.addChunk(newChunk(c, previous), tallies)
	}, nil)

	// A profiler's chunks cover the same time as the JVM's, whose own samples then must not count.
	var covered []period
	for _, s := range sources {
		switch t := tallies[s]; {
		case t == nil || s.kind != b.kind:
		case mostlyWithin(t.periods, covered):
			maps.Copy(b.passed, t.events)
		default:
			b.tallies, covered = append(b.tallies, t), append(covered, t.periods...)
		}
	}
	return err
}

func mostlyWithin(periods, covered []period) bool {
	var length, shared float64
	for _, p := range periods {
		length += float64(p.end - p.start)
		for _, q := range covered {
			shared += float64(max(min(p.end, q.end)-max(p.start, q.start), 0))
		}
	}
	return shared > length/2
}

func (b *Builder) addChunk(c *chunk, tallies map[*source]*tally) error {
	b.stacks.beginChunk()
	var used *source
	for _, s := range sources {
		weighers := b.weighers(c, s)
		if weighers == nil {
			continue
		}
		b.found[s.kind] = true
		if !b.chosen && (b.kind == nil || slices.Index(kinds, s.kind) < slices.Index(kinds, b.kind)) {
			b.kind, b.tallies = s.kind, nil
			clear(b.passed)
		}
		switch {
		case s.kind != b.kind:
		case used != nil:
			for i, weigh := range weighers {
				if weigh != nil {
					b.passed[c.Meta.Types[i].Name] = true
				}
			}
		default:
			if used = s; tallies[s] == nil {
				tallies[s] = &tally{source: s, samples: make(map[sample]weights), events: make(map[string]bool)}
			}
			if err := b.sum(c, weighers, tallies[s]); err != nil {
				return err
			}
		}
	}
	return nil
}

// weighers returns the weigher of each selected type of s, by type index; or nil if c has no sample of s.
func (b *Builder) weighers(c *chunk, s *source) []weigher {
	if s.producer != 0 && s.producer != c.producer {
		return nil
	}
	var weighers []weigher
	for i, t := range c.Meta.Types {
		if weigh := s.events[t.Modern]; weigh != nil && c.Counts[i].Records > 0 && b.options.Selects(c.Chunk, t) {
			if weighers == nil {
				weighers = make([]weigher, len(c.Meta.Types))
			}
			weighers[i] = weigh
		}
	}
	if weighers != nil {
		for range b.samples(c, weighers) {
			return weighers
		}
	}
	return nil
}

// samples returns the events of c that count, with their weights.
func (b *Builder) samples(c *chunk, weighers []weigher) iter.Seq2[wire.Event, weights] {
	return func(yield func(wire.Event, weights) bool) {
		c.guessed = false
		for e := range c.Events() {
			weigh := weighers[e.Type.Index]
			if weigh == nil || !b.options.Window.OverlapsEvent(c.Chunk, e) {
				continue
			}
			c.Expansion.Reset(e.End - e.Start)
			if count, weight := weigh(c, e); count > 0 && !yield(e, weights{count, max(weight, 0)}) {
				return
			}
		}
	}
}

// sampleFields are the fields of an event type that tell its samples apart. Any may be nil.
type sampleFields struct {
	stack, thread, class, state *wire.Field
	event                       uint32
}

func (b *Builder) sum(c *chunk, weighers []weigher, t *tally) error {
	fields := make([]*sampleFields, len(weighers))
	label := func(f *wire.Field, e wire.Event) uint32 { return b.stacks.label(c.Name(c.Get(f, e.Body))) }
	for e, w := range b.samples(c, weighers) {
		f := fields[e.Type.Index]
		if f == nil {
			field := e.Type.Field
			f = &sampleFields{
				stack: field("stackTrace"), state: field("state"), event: b.stacks.label(e.Type.Name),
				thread: cmp.Or(field("sampledThread"), field("eventThread")),
				class:  cmp.Or(field("objectClass"), field("monitorClass"), field("parkedClass")),
			}
			fields[e.Type.Index], t.events[e.Type.Name] = f, true
		}
		key := sample{b.stacks.stack(c, c.Get(f.stack, e.Body)), f.event, label(f.thread, e), label(f.class, e), label(f.state, e)}
		if err := cmp.Or(c.Expansion.Err(), b.stacks.err()); err != nil {
			return c.EventError(e, err)
		}
		t.samples[key] = t.samples[key].plus(w)
	}
	t.guessed = t.guessed || c.guessed
	t.cover(c.Chunk, &b.options.Window)
	return nil
}

func (w weights) plus(v weights) weights {
	return weights{sum(w.count, v.count), sum(w.weight, v.weight)}
}

// cover adds the time of a chunk within the window, joining it to the one before if they touch.
func (t *tally) cover(c *wire.Chunk, window *filter.Window) {
	start, length := max(c.Header.StartNanos, 0), max(c.Header.DurationNanos, 1)
	if !window.Overlaps(time.Unix(0, c.Origin), time.Unix(0, start), time.Duration(length)) {
		return
	}
	var p period
	p.start, p.end = window.Clip(c, start, sum(start, length))
	if n := len(t.periods); n > 0 && time.Duration(p.start-t.periods[n-1].end).Abs() < time.Millisecond {
		t.periods[n-1].end = max(p.end, t.periods[n-1].end)
	} else {
		t.periods = append(t.periods, p)
	}
}
