package profile

import (
	"cmp"
	"iter"
	"slices"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/pass"
	"github.com/jfrkit/jfrkit/internal/query/value"
)

// A Builder sums recordings into one profile. Its memory grows with the number of distinct stacks.
//
// It works on two chunks at once. The events of one are weighed, labelled and summed by their stack traces,
// while the stack traces of the one before it are read.
type Builder struct {
	mostSamples int

	picker  *Picker[*sink]
	labels  *labels // nil if the samples have none
	weighed []*batch

	stacks stacks
}

// NewBuilder returns an empty builder.
func NewBuilder(o Options) *Builder {
	b := &Builder{mostSamples: mostSamples, stacks: newStacks(o.StackDepth)}
	if o.Labels {
		b.labels = newLabels()
	}
	b.picker = NewPicker(o, func() *sink { return &sink{b, sums{most: b.mostSamples}} })
	return b
}

// Consumer returns what sums the samples of one more recording.
func (b *Builder) Consumer() pass.Consumer {
	b.picker.EndRecording()
	return pass.Consumer{History: true, Width: 2, InTurn: true, Read: func(c *pass.Chunk) (pass.Merge, error) {
		b.weighed = nil
		err := b.picker.Add(c)
		batches := b.weighed
		return func() error {
			for _, batch := range batches {
				if err := batch.merge(&b.stacks); err != nil {
					return err
				}
			}
			return nil
		}, err
	}}
}

// Profile returns the sum of all recordings, and ends the builder's use.
// With no samples it is empty, and of the kind [CPU] unless one was chosen.
func (b *Builder) Profile() *Profile {
	choice, sinks := b.picker.Finish()
	p := &Profile{Choice: choice, Stacks: b.stacks.stacks.Values, Locations: b.stacks.locations.Values, Functions: b.stacks.functions.Values}
	if b.labels != nil {
		p.Labels = b.labels.names.Values
	}
	if len(sinks) == 0 {
		return p
	}
	all := &sinks[0].sums
	for _, sink := range sinks[1:] {
		for _, s := range sink.sums.samples {
			all.add(s)
		}
	}
	p.Samples, p.pooledLabels = all.samples, all.pooled
	for _, s := range p.Samples {
		p.Total = p.Total.Plus(s.Weight)
	}
	return p
}

// A sink sums the events of one source.
type sink struct {
	builder *Builder
	sums    sums
}

// A batch is a chunk's samples for one sink. Their stacks are still indexes in traces.
type batch struct {
	r      *value.Reader
	to     *sink
	sums   sums
	traces []trace
}

// A trace is a stack trace that is yet to be read.
type trace struct {
	value wire.Value
	event int // the position of the first record that has it
	index uint32
}

func (s *sink) Add(r *value.Reader, events iter.Seq[Event]) error {
	b := &batch{r: r, to: s, sums: sums{most: s.builder.mostSamples}}
	labels, fields := s.builder.labels.reader(r), make([]value.Path, len(r.Meta.Types))
	var known value.ConstantNumbers
	for e := range events {
		if fields[e.Type.Index] == nil {
			fields[e.Type.Index] = value.Compile(e.Type, "stackTrace")
		}
		stack := known.Get(r.Get(fields[e.Type.Index], e.Body), func(v wire.Value) uint32 {
			if b.traces == nil && v.Pool != nil { // most of a pool's traces are commonly used, each by one sample
				n := min(len(v.Pool.Entries), r.Counts[e.Type.Index].Records)
				b.traces, b.sums.samples = make([]trace, 0, n), slices.Grow(b.sums.samples, n)
			}
			b.traces = append(b.traces, trace{v, e.Event.Start, uint32(len(b.traces))})
			return uint32(len(b.traces) - 1)
		})
		b.sums.add(Sample{stack, labels.of(e.Event), e.Weight})
		if err := cmp.Or(r.Expansion.Err(), labels.err()); err != nil {
			return r.EventError(e.Event, err)
		}
	}
	// Reading the traces in the order in which they lie in memory is twice as quick as in that of their events.
	slices.SortFunc(b.traces, func(x, y trace) int { return cmp.Compare(x.value.Pos, y.value.Pos) })
	s.builder.weighed = append(s.builder.weighed, b)
	return nil
}

// merge reads the traces, and adds the samples to those of the sink.
func (b *batch) merge(all *stacks) error {
	reader, numbers := all.reader(b.r), make([]uint32, len(b.traces))
	for _, t := range b.traces {
		b.r.Expansion.Reset(0)
		numbers[t.index] = reader.stack(t.value)
		if err := cmp.Or(b.r.Expansion.Err(), namesError(all.nameBytes)); err != nil {
			return b.r.EventError(b.r.Record(t.event), err)
		}
	}
	b.to.sums.samples = slices.Grow(b.to.sums.samples, len(b.sums.samples))
	for _, s := range b.sums.samples {
		s.Stack = numbers[s.Stack]
		b.to.sums.add(s)
	}
	return nil
}
