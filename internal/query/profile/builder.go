package profile

import (
	"cmp"
	"iter"
	"maps"
	"slices"

	"github.com/jfrkit/jfrkit/internal/query/pass"
	"github.com/jfrkit/jfrkit/internal/query/value"
)

// A Builder sums recordings into one profile. Its memory grows with the number of distinct stacks.
type Builder struct {
	picker *Picker[*stackSums]
	stacks stacks
}

// NewBuilder returns an empty builder.
func NewBuilder(o Options) *Builder {
	b := &Builder{stacks: stacks{depth: o.StackDepth}}
	b.picker = NewPicker(o, func() *stackSums { return &stackSums{&b.stacks, make(map[sampleKey]Weight)} })
	return b
}

// Consumer returns what sums the samples of one more recording.
func (b *Builder) Consumer() pass.Consumer {
	b.picker.EndRecording()
	consumer := pass.InOrder(func(c *pass.Chunk) error {
		b.stacks.beginChunk()
		return b.picker.Add(c)
	})
	consumer.History = true
	return consumer
}

// Profile returns the sum of all recordings so far. With no samples it is empty, and of the kind [CPU] unless one was chosen.
func (b *Builder) Profile() *Profile {
	choice, sinks := b.picker.Finish()
	p := &Profile{Choice: choice, Locations: b.stacks.locations.Values, Functions: b.stacks.functions.Values}
	sums := make(map[sampleKey]Weight)
	for _, sink := range sinks {
		for key, w := range sink.samples {
			sums[key] = sums[key].Plus(w)
		}
	}
	p.Samples = make([]Sample, 0, len(sums))
	for _, key := range slices.SortedFunc(maps.Keys(sums), compareKeys) {
		p.Samples = append(p.Samples, b.stacks.sample(key, sums[key]))
		p.Total = p.Total.Plus(sums[key])
	}
	return p
}

// stackSums is the [Sink] that adds up the events with the same stack and labels.
type stackSums struct {
	stacks  *stacks
	samples map[sampleKey]Weight
}

// sampleFields are the fields of an event type that tell its samples apart.
type sampleFields struct {
	stack, thread, class, state value.Path
	event                       uint32
}

func (s *stackSums) Add(r *value.Reader, events iter.Seq[Event]) error {
	fields := make([]*sampleFields, len(r.Meta.Types))
	label := func(field value.Path, body int) uint32 { return s.stacks.label(r.Name(r.Get(field, body))) }
	for e := range events {
		f := fields[e.Type.Index]
		if f == nil {
			f = &sampleFields{
				stack: value.Compile(e.Type, "stackTrace"), thread: value.ThreadOf(e.Type), class: value.ClassOf(e.Type),
				state: value.Compile(e.Type, "state"), event: s.stacks.label(e.Type.Name),
			}
			fields[e.Type.Index] = f
		}
		key := sampleKey{s.stacks.stack(r, r.Get(f.stack, e.Body)), f.event, label(f.thread, e.Body), label(f.class, e.Body), label(f.state, e.Body)}
		if err := cmp.Or(r.Expansion.Err(), s.stacks.err()); err != nil {
			return r.EventError(e.Event, err)
		}
		s.samples[key] = s.samples[key].Plus(e.Weight)
	}
	return nil
}
