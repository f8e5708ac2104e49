package profile

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"time"

	"github.com/jfrkit/jfrkit/internal/base/saturate"
	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/filter"
	"github.com/jfrkit/jfrkit/internal/query/pass"
	"github.com/jfrkit/jfrkit/internal/query/value"
)

// Options say what to sum.
type Options struct {
	Kind       *Kind // nil for the first kind that has samples
	Types      filter.Types
	Window     filter.Window
	StackDepth int // the most frames to keep of a stack trace
}

// A Builder sums recordings into one profile. Its memory grows with the number of distinct stacks.
type Builder struct {
	options Options
	kind    *Kind // nil until a sample is found, unless the caller chose

	stacks  stacks
	current map[*source]*tally // of the recording that is being read
	tallies []*tally           // of the recordings before it
	found   map[*Kind]bool
	passed  map[string]bool // event types left out for a better source
}

// A tally is the samples of one source in one recording.
type tally struct {
	samples map[sampleKey]Weight
	events  map[string]bool // their types
	periods []period        // of the chunks that they came from
	guessed bool
}

// A period is a stretch of time in nanoseconds since 1970.
type period struct{ start, end int64 }

// NewBuilder returns an empty builder.
func NewBuilder(o Options) *Builder {
	return &Builder{
		options: o, kind: o.Kind, stacks: stacks{depth: o.StackDepth},
		current: make(map[*source]*tally), found: make(map[*Kind]bool), passed: make(map[string]bool),
	}
}

// Consumer returns what sums the samples of one more recording.
func (b *Builder) Consumer() pass.Consumer {
	b.endRecording()
	consumer := pass.InOrder(func(c *pass.Chunk) error {
		return b.addChunk(&chunk{Reader: value.NewReader(c.Chunk), History: c.History})
	})
	consumer.History = true
	return consumer
}

// endRecording keeps those tallies of the current recording that count.
func (b *Builder) endRecording() {
	// A profiler's chunks cover the same time as the JVM's, whose own samples then must not count.
	var covered []period
	for _, s := range sources {
		switch t := b.current[s]; {
		case t == nil || s.kind != b.kind:
		case mostlyWithin(t.periods, covered):
			maps.Copy(b.passed, t.events)
		default:
			b.tallies = append(b.tallies, t)
			covered = append(covered, t.periods...)
		}
	}
	clear(b.current)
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

// addChunk sums the best source that c has for the kind of profile. If it has a kind that
// comes earlier in the order of defaults, and none was chosen, the profile starts over with that.
func (b *Builder) addChunk(c *chunk) error {
	b.stacks.beginChunk()
	var used *source
	for _, s := range sources {
		weighers := b.weighers(c, s)
		if weighers == nil {
			continue
		}
		b.found[s.kind] = true
		if b.options.Kind == nil && (b.kind == nil || slices.Index(kinds, s.kind) < slices.Index(kinds, b.kind)) {
			b.kind = s.kind
			b.tallies = nil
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
			used = s
			if b.current[s] == nil {
				b.current[s] = &tally{samples: make(map[sampleKey]Weight), events: make(map[string]bool)}
			}
			if err := b.sum(c, weighers, b.current[s]); err != nil {
				return err
			}
		}
	}
	return nil
}

// weighers returns the weigher of each selected type of s, by type index; or nil if c has no sample of s.
func (b *Builder) weighers(c *chunk, s *source) []weigher {
	if s.producer != 0 && s.producer != c.Producer {
		return nil
	}
	var weighers []weigher
	for i, t := range c.Meta.Types {
		if weigh := s.events[t.Modern]; weigh != nil && c.Counts[i].Records > 0 && b.options.Types.Match(c.Meta, t) {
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
func (b *Builder) samples(c *chunk, weighers []weigher) iter.Seq2[wire.Event, Weight] {
	return func(yield func(wire.Event, Weight) bool) {
		c.guessed = false
		for e := range c.Events() {
			weigh := weighers[e.Type.Index]
			if weigh == nil || !b.options.Window.OverlapsEvent(c.Chunk, e) {
				continue
			}
			c.Begin(e)
			if count, weight := weigh(c, e); count > 0 && !yield(e, Weight{count, max(weight, 0)}) {
				return
			}
		}
	}
}

// sampleFields are the fields of an event type that tell its samples apart.
type sampleFields struct {
	stack, thread, class, state value.Path
	event                       uint32
}

func (b *Builder) sum(c *chunk, weighers []weigher, t *tally) error {
	fields := make([]*sampleFields, len(weighers))
	label := func(field value.Path, e wire.Event) uint32 { return b.stacks.label(c.Name(c.Get(field, e.Body))) }
	for e, w := range b.samples(c, weighers) {
		f := fields[e.Type.Index]
		if f == nil {
			f = &sampleFields{
				stack:  value.Compile(e.Type, "stackTrace"),
				thread: value.Compile(e.Type, "sampledThread", "eventThread"),
				class:  value.Compile(e.Type, "objectClass", "monitorClass", "parkedClass"),
				state:  value.Compile(e.Type, "state"),
				event:  b.stacks.label(e.Type.Name),
			}
			fields[e.Type.Index] = f
			t.events[e.Type.Name] = true
		}
		key := sampleKey{b.stacks.stack(c.Reader, c.Get(f.stack, e.Body)), f.event, label(f.thread, e), label(f.class, e), label(f.state, e)}
		if err := cmp.Or(c.Expansion.Err(), b.stacks.err()); err != nil {
			return c.EventError(e, err)
		}
		t.samples[key] = t.samples[key].plus(w)
	}
	t.guessed = t.guessed || c.guessed
	t.cover(c.Chunk, &b.options.Window)
	return nil
}

// cover adds the time of a chunk within the window, joining it to the one before if they touch.
func (t *tally) cover(c *wire.Chunk, window *filter.Window) {
	start, length := max(c.Header.StartNanos, 0), max(int64(value.Covered(c)), 1)
	if !window.Overlaps(time.Unix(0, c.Origin), time.Unix(0, start), time.Duration(length)) {
		return
	}
	var p period
	p.start, p.end = window.Clip(c, start, saturate.Add(start, length))
	if n := len(t.periods); n > 0 && time.Duration(p.start-t.periods[n-1].end).Abs() < time.Millisecond {
		t.periods[n-1].end = max(p.end, t.periods[n-1].end)
	} else {
		t.periods = append(t.periods, p)
	}
}
