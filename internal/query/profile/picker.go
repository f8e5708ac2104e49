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
	IdleParks  bool // count every park for [Lock], not only those that wait for a lock
	StackDepth int  // for a [Builder], the most frames to keep of a stack trace
	Labels     bool // for a [Builder], keep apart the samples of different threads, classes and states
}

// A Sink sums events, given a reader for their chunk.
type Sink interface {
	Add(r *value.Reader, events iter.Seq[Event]) error
}

// A Picker finds the events of a profile and weighs them. Whether some events count is known only
// at the end, when better ones may have turned up for the same time, so each source gets a sink of its own.
type Picker[S Sink] struct {
	options Options
	newSink func() S
	kind    *Kind // nil until a sample is found, unless the caller chose

	// Of the recording that is being read.
	current []*tally[S]
	pasts   map[int]*past // by JVM

	tallies   []*tally[S] // of the recordings before it
	found     map[*Kind]bool
	passed    map[string]string // event types left out for a better source
	idleParks int64             // in chunks that have nothing else
}

// A tally is the samples of one source in one recording.
type tally[S Sink] struct {
	source  *source
	jvm     int // if the source has snapshots
	sink    S
	events  map[string]string // the modern name of each of their types
	periods []period          // of the chunks that they came from
	remarks remarks
	caveat  string
}

// A period is a stretch of time in nanoseconds since 1970.
type period struct{ start, end int64 }

// NewPicker returns a picker that has seen nothing.
func NewPicker[S Sink](o Options, newSink func() S) *Picker[S] {
	return &Picker[S]{
		options: o, newSink: newSink, kind: o.Kind,
		pasts: make(map[int]*past), found: make(map[*Kind]bool), passed: make(map[string]string),
	}
}

// EndRecording keeps those tallies of the current recording that count. Further chunks are another recording's.
func (p *Picker[S]) EndRecording() {
	// A profiler's chunks cover the same time as the JVM's, whose own samples then must not count.
	var covered []period
	for _, s := range sources {
		better := covered
		for _, t := range p.current {
			switch {
			case t.source != s || s.kind != p.kind:
			case mostlyWithin(t.periods, better):
				maps.Copy(p.passed, t.events)
			default:
				p.tallies = append(p.tallies, t)
				covered = append(covered, t.periods...)
			}
		}
	}
	p.current = nil
	clear(p.pasts)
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

// Add sums the best source that the next chunk has for the kind of profile. If it has a kind that comes earlier
// in the order of defaults, and none was chosen, the profile starts over with that. The chunk needs its [pass.History].
func (p *Picker[S]) Add(next *pass.Chunk) error {
	const longestSeam = 100 * time.Millisecond
	// What happened in a gap is not known, so the chunk after it is like a first one.
	if before := p.pasts[next.JVM]; before == nil || time.Duration(next.Timing.Start-before.end) > longestSeam {
		p.pasts[next.JVM] = &past{accounted: make(map[threadID]bool)}
	}
	p.pasts[next.JVM].end = value.End(next.Chunk)
	c := &chunk{
		Reader: value.NewReader(next.Chunk), History: next.History,
		source: next, options: &p.options, past: p.pasts[next.JVM], throws: make(map[int]int64),
	}
	used := false
	for _, s := range sources {
		if s.study != nil && (s.kind == p.kind || p.prefers(s.kind)) {
			s.study(c)
		}
		weighers := c.weighers(s)
		if weighers == nil {
			continue
		}
		if s.snapshots {
			p.current = slices.DeleteFunc(p.current, func(t *tally[S]) bool { return t.source == s && t.jvm == c.JVM })
		}
		if !c.hasSamples(s, weighers) {
			p.idleParks += c.remarks.idleParks
			continue
		}
		p.found[s.kind] = true
		if p.prefers(s.kind) {
			p.kind, p.tallies = s.kind, nil
			clear(p.passed)
		}
		switch {
		case s.kind != p.kind:
		case used:
			c.nameTypes(weighers, p.passed)
		default:
			used = true
			if err := p.sum(c, s, weighers); err != nil {
				return err
			}
		}
	}
	return nil
}

// prefers reports whether samples of the kind k would replace those so far.
func (p *Picker[S]) prefers(k *Kind) bool {
	return p.options.Kind == nil && (p.kind == nil || slices.Index(kinds, k) < slices.Index(kinds, p.kind))
}

func (p *Picker[S]) sum(c *chunk, s *source, weighers []weigher) error {
	i := slices.IndexFunc(p.current, func(t *tally[S]) bool { return t.source == s && !s.snapshots })
	if i < 0 {
		i = len(p.current)
		p.current = append(p.current, &tally[S]{source: s, jvm: c.JVM, sink: p.newSink(), events: make(map[string]string)})
	}
	t := p.current[i]
	var latest *wire.Type
	err := t.sink.Add(c.Reader, func(yield func(Event) bool) {
		for e := range c.samples(s, weighers) {
			if e.Type != latest {
				latest, t.events[e.Type.Name] = e.Type, e.Type.Modern
			}
			if !yield(e) {
				return
			}
		}
	})
	if t.remarks.add(c.remarks); s.caveat != nil {
		t.caveat = cmp.Or(t.caveat, s.caveat(c))
	}
	t.cover(c.Chunk, &p.options.Window)
	return err
}

// cover adds the time of a chunk within the window, joining it to the one before if they touch.
func (t *tally[S]) cover(c *wire.Chunk, window *filter.Window) {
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

// Finish returns what was chosen in all recordings so far, and the sinks whose events count.
// With no samples the kind is [CPU], unless one was asked for.
func (p *Picker[S]) Finish() (Choice, []S) {
	p.EndRecording()
	choice := Choice{Kind: cmp.Or(p.kind, CPU), PassedOver: slices.Sorted(maps.Keys(p.passed)), keptIdle: p.options.IdleParks}
	for _, k := range kinds {
		if p.found[k] && k != choice.Kind {
			choice.Others = append(choice.Others, k.Name)
		}
	}
	if choice.Kind == Lock {
		choice.idleParks = p.idleParks
	}
	var sinks []S
	events, first := make(map[string]string), true
	for _, t := range p.tallies {
		sinks = append(sinks, t.sink)
		maps.Copy(events, t.events)
		choice.add(t.remarks)
		if t.caveat != "" && !slices.Contains(choice.Caveats, t.caveat) {
			choice.Caveats = append(choice.Caveats, t.caveat)
		}
		choice.ByCount = choice.ByCount || t.source.byCount
		for _, q := range t.periods {
			choice.Duration = saturate.Add(choice.Duration, time.Duration(q.end-q.start))
			if first || q.start < choice.Start {
				choice.Start, first = q.start, false
			}
		}
	}
	choice.Events, choice.Modern = slices.Sorted(maps.Keys(events)), slices.Compact(slices.Sorted(maps.Values(events)))
	return choice, sinks
}
