package assemble

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/jfrkit/jfrkit/internal/gc/names"
	"github.com/jfrkit/jfrkit/timeline"
)

// A builder turns drafts into collections, reusing its buffers.
type builder struct {
	lendsSpans bool // each pause gets the same memory for its spans
	lent       []timeline.Span

	lastOld oldGeneration // after the JVM's latest collection

	sources []*source
	spans   []span
	counts  []int
	stack   []time.Duration
}

// collection builds d. It returns nil if d has no sign of a pause or of having run.
func (b *builder) collection(jvm *timeline.JVM, d *draft) (*timeline.Collection, error) {
	spans := b.gather(d)
	slices.SortStableFunc(d.steps, func(a, b step) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.depth, b.depth))
	})
	frames, exclusive := b.frames(d, spans, jvm.Collector)
	if len(frames) > mostSteps {
		return nil, d.tooManyPauses()
	}
	if !d.finished {
		if len(frames) == 0 {
			return nil, nil
		}
		d.time = frames[0].union(frames[len(frames)-1].interval)
	}
	c := &timeline.Collection{
		GCID: d.id, JVM: jvm, Name: d.name, Cause: d.cause,
		Start: utc(d.time.Start), Duration: d.time.duration(),
		HeapBefore: d.before.used, HeapAfter: d.after.used,
		SoftReferences: d.references[0], WeakReferences: d.references[1], FinalReferences: d.references[2], PhantomReferences: d.references[3],
	}
	if len(frames) == 0 {
		return c, nil
	}
	c.Pauses = make([]timeline.Pause, len(frames))
	b.distribute(d, spans, frames, exclusive, c.Pauses)
	for i, f := range frames {
		p := &c.Pauses[i]
		p.Name, p.Inferred, p.Start, p.Duration = f.name, f.inferred, utc(f.Start), f.duration()
		b.nest(p.Spans)
		marks := assignRounds(p)
		p.Kind = kindOf(d, p, marks.evacuates)
		p.EvacuationFailed = marks.repairs || d.failed && p.Kind != timeline.Full && i == 0
		slices.SortStableFunc(p.WorkItems, func(a, b timeline.WorkItem) int {
			return cmp.Or(strings.Compare(a.Phase, b.Phase), strings.Compare(a.Name, b.Name), cmp.Compare(a.Worker, b.Worker))
		})
	}
	d.assignCPUTimes(frames, c)
	b.assignSurvivors(d, jvm, &c.Pauses[0])
	return c, nil
}

// newSpans returns an empty list with room for n spans, which need not be zeroed.
func (b *builder) newSpans(n int) []timeline.Span {
	if !b.lendsSpans {
		return make([]timeline.Span, 0, n)
	}
	b.lent = slices.Grow(b.lent, n)
	return b.lent
}

// distribute hands the events of d to their pauses, in order.
func (b *builder) distribute(d *draft, spans []span, frames []frame, exclusive bool, pauses []timeline.Pause) {
	owner := func(at int64) int {
		if exclusive {
			return 0
		}
		return frameAt(frames, at)
	}
	if exclusive && len(spans) > 0 {
		pauses[0].Spans = b.newSpans(len(spans))
	}
	for i := range spans {
		s := &spans[i]
		at := owner(s.Start)
		if at < 0 {
			continue
		}
		texts := b.sources[s.source].texts
		// JDK 12 commits one event again for each region that a worker frees.
		if i > 0 && s.interval == spans[i-1].interval && s.Worker == spans[i-1].Worker &&
			texts[s.Name] == b.sources[spans[i-1].source].texts[spans[i-1].Name] {
			continue
		}
		// Filling the span in place is twice as fast as appending a literal.
		list := &pauses[at].Spans
		if len(*list) == cap(*list) {
			*list = slices.Grow(*list, 1)
		}
		*list = (*list)[:len(*list)+1]
		out := &(*list)[len(*list)-1]
		out.Name, out.Thread, out.Worker = texts[s.Name], texts[s.Thread], int(s.Worker)
		out.Offset, out.Duration, out.Round = time.Duration(s.Start-frames[at].Start), s.duration(), timeline.Main
	}
	for i, s := range d.steps {
		if at := owner(s.Start); at >= 0 && s.depth >= 0 {
			if exclusive && pauses[at].Levels == nil {
				pauses[at].Levels = make([]timeline.Span, 0, len(d.steps)-i)
			}
			pauses[at].Levels = append(pauses[at].Levels, timeline.Span{
				Name: s.name, Thread: s.thread, Depth: s.depth,
				Offset: time.Duration(s.Start - frames[at].Start), Duration: s.duration(),
			})
		}
	}
	for _, item := range d.items {
		if at := owner(item.at); at >= 0 {
			pauses[at].WorkItems = append(pauses[at].WorkItems, item.WorkItem)
		}
	}
}

func kindOf(d *draft, p *timeline.Pause, evacuates bool) timeline.Kind {
	_, scope := names.Collection(d.name)
	switch name := strings.TrimPrefix(p.Name, "Pause "); {
	case scope == names.FullPause, name == "Full", strings.HasPrefix(name, "Full "):
		return timeline.Full
	case strings.HasPrefix(name, "Degenerated"):
		return timeline.Degenerated
	case name == "Remark", name == "Final Remark", name == "Final Mark" && d.name == "G1Old":
		return timeline.Remark
	case name == "Cleanup":
		return timeline.Cleanup
	}
	switch d.g1Type {
	case "Concurrent Start", "Initial Mark":
		return timeline.ConcurrentStart
	case "Prepare Mixed":
		return timeline.PrepareMixed
	case "Mixed":
		return timeline.Mixed
	}
	if scope == names.YoungPause || d.g1Type != "" || evacuates {
		return timeline.Young
	}
	for _, level := range p.Levels {
		switch {
		case names.CompactsHeap(level.Name):
			return timeline.Full
		case level.Name == "Finalize Marking":
			return timeline.Remark
		}
	}
	return timeline.Other
}
