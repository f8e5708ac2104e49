package flame

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"github.com/jfrkit/jfrkit/internal/query/pass"
	"github.com/jfrkit/jfrkit/internal/query/profile"
	"github.com/jfrkit/jfrkit/internal/query/value"
)

// Options say what to sum.
type Options struct {
	profile.Options
	Limits
	App      []string // the prefixes of the application's classes; by default all but the JDK's
	Timeless bool     // put all cells in one step
}

// A Builder sums recordings into one graph. It holds up to twice its limits.
type Builder struct {
	options Options
	picker  *profile.Picker[*sink]
}

// NewBuilder returns an empty builder.
func NewBuilder(o Options) *Builder {
	b := &Builder{options: o}
	b.picker = profile.NewPicker(o.Options, func() *sink { return &sink{&b.options, newGraph(0)} })
	return b
}

// Add sums the next chunk of a recording, which needs its [pass.History].
func (b *Builder) Add(c *pass.Chunk) error { return b.picker.Add(c) }

// Consumer returns what sums one more recording.
func (b *Builder) Consumer() pass.Consumer {
	b.picker.EndRecording()
	consumer := pass.InOrder(b.Add)
	consumer.History = true
	return consumer
}

// Graph returns the sum of all recordings, and ends the builder's use.
func (b *Builder) Graph() *Graph {
	choice, sinks := b.picker.Finish()
	g := newGraph(0)
	for i, s := range sinks {
		if i == 0 {
			g = s.graph
		} else {
			shift := max(g.shift, s.graph.shift)
			g.coarsen(shift)
			s.graph.coarsen(shift)
			g.take(s.graph, nil, nil, nil)
		}
		g.Fit(b.options.Limits)
	}
	g.Choice = choice
	return g
}

// A sink sums the events of one source.
type sink struct {
	*Options
	graph *Graph
}

// A pending is an event whose stack trace is yet to be read.
type pending struct {
	Cell
	event        profile.Event
	trace, class int // the positions of those constants
}

// mostPending bounds the memory for a huge chunk.
const mostPending = 1 << 16

// Add sorts the events by their stack traces, so that each trace is read once, however often the graph is rebuilt meanwhile.
func (s *sink) Add(r *value.Reader, events iter.Seq[profile.Event]) error {
	traces := newTraces(r, s.Options, s.graph)
	var batch []pending
	for e := range events {
		fields := traces.fieldsOf(e.Type)
		p := pending{Cell{Weight: e.Weight}, e, r.Get(fields.trace, e.Body).Pos, r.Get(fields.class, e.Body).Pos}
		if !s.Timeless {
			p.Cell = newCell(&e, max(r.Origin, -math.MaxInt64))
		}
		if batch = append(batch, p); len(batch) == mostPending {
			if err := s.addBatch(traces, batch); err != nil {
				return err
			}
			batch = batch[:0]
		}
	}
	return s.addBatch(traces, batch)
}

func (s *sink) addBatch(traces *traces, batch []pending) error {
	order := make([]*pending, len(batch))
	for i := range batch {
		order[i] = &batch[i]
	}
	slices.SortFunc(order, func(a, b *pending) int { return cmp.Or(cmp.Compare(a.trace, b.trace), cmp.Compare(a.class, b.class)) })
	g := s.graph
	var node, stack uint32
	for i, p := range order {
		newTrace := i == 0 || p.trace != order[i-1].trace
		if newTrace && s.makeRoom() {
			traces.forgetNumbers()
		}
		if newTrace || p.class != order[i-1].class {
			traces.Begin(p.event.Event)
			if newTrace {
				node = traces.node(g, p.event.Event)
			}
			stack = g.stack(node, traces.place(g, p.event.Event))
			if err := traces.Expansion.Err(); err != nil {
				return traces.EventError(p.event.Event, err)
			}
		}
		p.Stack = stack
		p.coarsen(g.shift)
		g.Cells = append(g.Cells, p.Cell)
	}
	return nil
}

// makeRoom fits the graph once it is well past its limits, and reports whether it did. Sorting the cells is slow, so it waits for those.
func (s *sink) makeRoom() bool {
	switch size := s.graph.Size(); {
	case size.Cells > s.Cells+s.Cells/2:
		s.graph.Fit(s.Limits)
	case size.Nodes > 2*s.Nodes || size.Stacks > 2*s.Stacks:
		s.graph.fitStacks(s.Limits)
	default:
		return false
	}
	return true
}
