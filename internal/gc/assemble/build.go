package assemble

import (
	"cmp"
	"slices"
	"sort"
	"strings"
	"time"

	"github.com/jfrkit/jfrkit/internal/gc/names"
	"github.com/jfrkit/jfrkit/timeline"
)

// A builder turns drafts into collections, reusing its buffers.
type builder struct {
	lendsSpans bool // each pause gets the same memory for its spans
	lent       []timeline.Span

	sources []*source
	spans   []span
	counts  []int
	stack   []time.Duration
}

// A frame is the bounds of a pause.
type frame struct {
	interval
	name     string
	inferred bool
}

// inferredName is what HotSpot calls the pause of a collection that has only one.
const inferredName = "GC Pause"

// collection builds d. It returns nil if d has no sign of a pause or of having run.
func (b *builder) collection(jvm *timeline.JVM, d *draft) *timeline.Collection {
	spans := b.gather(d)
	slices.SortStableFunc(d.steps, func(a, b step) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.depth, b.depth))
	})
	frames, exclusive := b.frames(d, spans, jvm.Collector)
	if !d.finished {
		if len(frames) == 0 {
			return nil
		}
		d.time = frames[0].union(frames[len(frames)-1].interval)
	}
	c := &timeline.Collection{
		GCID: d.id, JVM: jvm, Name: d.name, Cause: d.cause,
		Start: utc(d.time.Start), Duration: d.time.duration(),
		HeapBefore: d.before.used, HeapAfter: d.after.used,
	}
	if len(frames) == 0 {
		return c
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
	return c
}

// frames returns the pauses of d in time order, and whether
// there is just one, which then owns every event wherever it lies.
func (b *builder) frames(d *draft, spans []span, collector string) (frames []frame, exclusive bool) {
	for _, s := range d.steps {
		if s.depth < 0 {
			frames = append(frames, frame{s.interval, s.name, false})
		}
	}
	_, scope := names.Collection(d.name)
	if scope == names.UnknownScope {
		switch {
		case collector == names.Shenandoah || collector == names.ZGC:
			scope = names.Concurrent
		case d.g1Type != "":
			scope = names.YoungPause
		case d.name == "" && len(spans) == 0:
			scope = names.Concurrent // as far as anyone can tell
		}
	}
	switch {
	case scope == names.Concurrent || len(frames) > 1:
		return b.inferFrames(d, spans, frames), false
	case len(frames) == 1:
		return frames, true
	case d.finished && (scope != names.UnknownScope || d.longestPause >= d.time.duration()/10*9):
		return []frame{{d.time, inferredName, true}}, true
	case len(spans) > 0:
		return []frame{{d.extent, inferredName, true}}, true
	}
	return b.inferFrames(d, spans, nil), false
}

// inferFrames adds a pause for each burst of events that lies outside the known pauses.
func (b *builder) inferFrames(d *draft, spans []span, known []frame) []frame {
	// Shenandoah reports all pauses as the cycle ends, so whatever lies outside them was concurrent.
	if collector, _ := names.Collection(d.name); collector == names.Shenandoah && len(known) > 0 {
		return known
	}
	var orphans []interval
	for _, s := range spans {
		if frameAt(known, s.Start) < 0 && !names.RunsConcurrently(b.sources[s.source].texts[s.Name]) {
			orphans = append(orphans, s.interval)
		}
	}
	for _, s := range d.steps {
		if s.depth >= 0 && frameAt(known, s.Start) < 0 {
			orphans = append(orphans, s.interval)
		}
	}
	slices.SortFunc(orphans, func(a, b interval) int { return cmp.Compare(a.Start, b.Start) })

	const longestGap = int64(time.Millisecond)
	frames := known
	for len(orphans) > 0 {
		burst := orphans[0]
		before := framesUpTo(known, burst.Start)
		for len(orphans) > 0 && orphans[0].Start <= burst.End+longestGap && framesUpTo(known, orphans[0].Start) == before {
			burst = burst.union(orphans[0])
			orphans = orphans[1:]
		}
		// What outlasts the collection's longest pause ran beside the application.
		if d.longestPause <= 0 || burst.duration() <= d.longestPause {
			frames = append(frames, frame{burst, inferredName, true})
		}
	}
	slices.SortStableFunc(frames, func(a, b frame) int { return cmp.Compare(a.Start, b.Start) })
	return frames
}

// framesUpTo returns the number of frames that start no later than at.
func framesUpTo(frames []frame, at int64) int {
	return sort.Search(len(frames), func(i int) bool { return frames[i].Start > at })
}

// frameAt returns the index of the frame that holds the instant, or -1.
func frameAt(frames []frame, at int64) int {
	if i := framesUpTo(frames, at) - 1; i >= 0 && at <= frames[i].End {
		return i
	}
	return -1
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
