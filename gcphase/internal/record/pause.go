package record

import (
	"slices"
	"strings"
	"time"

	"github.com/jfrkit/jfrkit/gcphase/internal/gang"
	"github.com/jfrkit/jfrkit/schema"
	"github.com/jfrkit/jfrkit/timeline"
)

// A Pause is a pause in progress. Its events are written when it ends,
// so that writing them takes none of its time.
type Pause struct {
	*Collection

	// OnLevel, if set, is told of each level as it ends.
	OnLevel func(level timeline.Span)

	account timeline.Pause
	start   time.Duration
	depth   int
}

// A lane is one worker's spans in the pause.
type lane struct {
	spans []span
	depth int

	_ [96]byte // keeps neighbours out of one cache line
}

type span struct {
	name       string
	start, end time.Duration
	thread     int
	depth      int
	copies     int
	round      timeline.Round
}

// BeginPause stops the application.
func (c *Collection) BeginPause(name string, kind timeline.Kind) *Pause {
	start := c.rec.clock.Now()
	return &Pause{Collection: c, start: start, account: timeline.Pause{Name: name, Kind: kind, Start: c.rec.Time(start)}}
}

// Elapsed returns the length of the pause so far.
func (p *Pause) Elapsed() time.Duration { return p.rec.clock.Now() - p.start }

// Level records f as a step of the pause, within those that are open.
func (p *Pause) Level(name string, f func()) {
	i := len(p.account.Levels)
	p.account.Levels = append(p.account.Levels, timeline.Span{Name: name, Thread: p.thread.OSName, Depth: p.depth, Offset: p.Elapsed()})
	p.depth++
	f()
	p.depth--
	level := &p.account.Levels[i]
	level.Duration = p.Elapsed() - level.Offset
	if p.OnLevel != nil {
		p.OnLevel(*level)
	}
}

// Enter starts a span of a worker, within those that are open, and returns a handle for it.
func (p *Pause) Enter(w *gang.Worker, name string, round timeline.Round) int {
	l := &p.rec.lanes[w.ID]
	l.spans = append(l.spans, span{name: name, start: w.Now(), thread: w.Thread, depth: l.depth, round: round})
	l.depth++
	return len(l.spans) - 1
}

// Leave ends the worker's innermost span and returns its duration.
func (p *Pause) Leave(w *gang.Worker, handle int) time.Duration {
	l := &p.rec.lanes[w.ID]
	l.depth--
	s := &l.spans[handle]
	s.end = w.Now()
	return s.end - s.start
}

// Repeat has the event of a span written once more. The account holds it once.
func (p *Pause) Repeat(w *gang.Worker, handle int) { p.rec.lanes[w.ID].spans[handle].copies++ }

// Count records work items, which must come in the order of [timeline.Pause.WorkItems].
func (p *Pause) Count(items []timeline.WorkItem) { p.account.WorkItems = items }

// Fail records the objects that one worker could not evacuate.
func (p *Pause) Fail(failed CopyFailed) {
	p.account.EvacuationFailed = true
	Commit(p.rec, &EvacuationFailed{Instant: p.Instant(), EvacuationFailed: failed})
}

// Resume ends the pause and returns its duration.
func (p *Pause) Resume() time.Duration {
	a, id := &p.account, p.Account.GCID
	a.Duration = p.Elapsed()
	p.commitSpans()
	for i := range a.Levels {
		p.commitLevel(&a.Levels[i])
	}
	commit, event := committer[schema.EventGCPhaseWorkItem](p.rec), &schema.EventGCPhaseWorkItem{StartTime: a.Start.Add(a.Duration - 1), GCID: id}
	for _, item := range a.WorkItems {
		event.GCWorkerID, event.Phase, event.Name, event.Count = uint32(item.Worker), item.Phase, item.Name, item.Count
		commit(event)
	}
	Commit(p.rec, &schema.EventGCPhasePause{StartTime: a.Start, Duration: a.Duration, EventThread: p.thread, GCID: id, Name: a.Name})
	p.Account.Pauses = append(p.Account.Pauses, *a)
	return a.Duration
}

func (p *Pause) commitSpans() {
	total := 0
	for i := range p.rec.lanes {
		total += len(p.rec.lanes[i].spans)
	}
	p.account.Spans = slices.Grow(p.account.Spans, total)
	commit, event := committer[schema.EventGCPhaseParallel](p.rec), &schema.EventGCPhaseParallel{GCID: p.Account.GCID}
	for worker := range p.rec.lanes {
		l := &p.rec.lanes[worker]
		for _, s := range l.spans {
			event.StartTime, event.Duration = p.rec.Time(s.start), s.end-s.start
			event.EventThread, event.GCWorkerID, event.Name = p.threadOf(s.thread), uint32(worker), s.name
			for range 1 + s.copies {
				commit(event)
			}
			p.account.Spans = append(p.account.Spans, timeline.Span{
				Name: strings.TrimSpace(s.name), Thread: event.EventThread.OSName, Worker: worker,
				Depth: s.depth, Round: s.round, Offset: s.start - p.start, Duration: event.Duration,
			})
		}
		l.spans = l.spans[:0]
	}
}

func (p *Pause) commitLevel(level *timeline.Span) {
	start, d, id, name := p.account.Start.Add(level.Offset), level.Duration, p.Account.GCID, level.Name
	level.Name = strings.TrimSpace(name)
	switch level.Depth {
	case 0:
		Commit(p.rec, &schema.EventGCPhasePauseLevel1{StartTime: start, Duration: d, EventThread: p.thread, GCID: id, Name: name})
	case 1:
		Commit(p.rec, &schema.EventGCPhasePauseLevel2{StartTime: start, Duration: d, EventThread: p.thread, GCID: id, Name: name})
	case 2:
		Commit(p.rec, &schema.EventGCPhasePauseLevel3{StartTime: start, Duration: d, EventThread: p.thread, GCID: id, Name: name})
	default:
		Commit(p.rec, &schema.EventGCPhasePauseLevel4{StartTime: start, Duration: d, EventThread: p.thread, GCID: id, Name: name})
	}
}
