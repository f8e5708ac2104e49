// Package assemble puts the GC and safepoint events of a recording together into collections and stops.
//
// Each chunk is first read into a part, which needs nothing from other chunks,
// so parts can be filled in parallel. An assembler then takes the parts in
// file order, and joins the events of one JVM that share a gcId.
package assemble

import (
	"math"
	"strings"
	"time"

	"github.com/jfrkit/jfrkit/internal/gc/names"
	"github.com/jfrkit/jfrkit/internal/query/pass"
	"github.com/jfrkit/jfrkit/timeline"
)

// A part is what one chunk says about garbage collection.
type part struct {
	pass.History
	time interval // that the chunk covers
	description
	clamps pass.Clamps

	pieces []piece // of stops
	stalls []timeline.Stall
	calls  []gcCall

	counters, samples threadLog // of allocation

	source *source
	drafts map[uint32]*draft
	last   *draft
	block  *block
	run    []span // which is unfinished, with the rest of the block as its capacity
	runOf  *draft // whose run that is

	pauses    int
	overflows bool // it has more than mostInChunk of those, or of drafts
}

// An interval is a stretch of time in nanoseconds since 1970.
type interval struct{ Start, End int64 }

// newInterval returns an interval, bounded so that no difference of two times overflows.
func newInterval(start int64, d time.Duration) interval {
	const longest = 1 << 55 // over a year
	start = min(max(start, -2*longest), math.MaxInt64-8*longest)
	return interval{start, start + min(max(int64(d), 0), longest)}
}

// recorded is [newInterval] for the times of an event. It counts those that are out of bounds.
func (p *part) recorded(start int64, d time.Duration) interval {
	t := newInterval(start, d)
	if t.Start != start {
		p.clamps.Starts++
	}
	if t.duration() != d {
		p.clamps.Durations++
	}
	return t
}

func (t interval) duration() time.Duration { return time.Duration(t.End - t.Start) }

func (t interval) union(u interval) interval {
	return interval{min(t.Start, u.Start), max(t.End, u.End)}
}

func (t interval) shift(by int64) interval { return interval{t.Start + by, t.End + by} }

// A textID stands for a string of one part.
type textID uint32

// A span is a jdk.GCPhaseParallel event. It has no pointers, as there are millions.
type span struct {
	interval
	Worker       uint32
	Name, Thread textID
	source       uint32 // which of a collection's sources the texts are from
}

// A source is what spans still need of their part once it is gone: its strings and its clock.
type source struct {
	texts      []string
	tickOrigin int64
}

// A run is consecutive spans of one collection in one chunk.
type run struct {
	spans  []span
	source *source
	block  *block
}

// A step is a pause, at depth -1, or one of its levels.
type step struct {
	interval
	name, thread string
	depth        int
}

type workItem struct {
	at int64
	timeline.WorkItem
}

type heapSummary struct {
	recorded bool
	at, used int64
}

// A statement is a jdk.GarbageCollection event.
type statement struct {
	finished                  bool // there was one
	time                      interval
	name, cause               string
	sumOfPauses, longestPause time.Duration
}

// A draft is the events seen so far under one gcId.
type draft struct {
	id         uint32
	tickOrigin int64    // of the clock that its times are in
	extent     interval // of all its events
	weight     int      // the number of its events

	statement
	evidence

	g1Type        string
	failed        bool
	unplaced      bool // the lengths of its pauses are known, but not their times
	before, after heapSummary
	steps         []step
	runs          []run
	items         []workItem
}

// newPart returns an empty part, in which textID 0 is the empty string.
func newPart() *part {
	return &part{source: &source{texts: []string{""}}, drafts: make(map[uint32]*draft), description: description{flags: make(map[string]string)}}
}

// addText adds a string to the part. Shenandoah's indentation is dropped.
func (p *part) addText(s string) textID {
	p.source.texts = append(p.source.texts, strings.TrimSpace(s))
	return textID(len(p.source.texts) - 1)
}

// draftOf returns the draft for an event at the time t.
func (p *part) draftOf(id uint32, t interval) *draft {
	d := p.last
	if d == nil || d.id != id {
		if d = p.drafts[id]; d == nil && len(p.drafts) == mostInChunk {
			p.overflows, d = true, p.last // any draft will do, as the part is refused
		} else if d == nil {
			d = &draft{id: id, extent: t}
			p.drafts[id] = d
		}
		p.last = d
	}
	return d
}

// note counts an event and returns the draft that it belongs to.
func (p *part) note(id uint32, t interval) *draft {
	d := p.draftOf(id, t)
	d.extent = d.extent.union(t)
	d.weight++
	return d
}

// addSpan adds a jdk.GCPhaseParallel event.
func (p *part) addSpan(id uint32, t interval, worker uint32, name, thread textID) {
	if p.runOf == nil || p.runOf.id != id || len(p.run) == cap(p.run) {
		p.beginRun(id, t)
	}
	p.run = p.run[:len(p.run)+1]
	s := &p.run[len(p.run)-1]
	s.Start, s.End, s.Worker, s.Name, s.Thread, s.source = t.Start, t.End, worker, name, thread, 0
}

func (p *part) beginRun(id uint32, t interval) {
	p.endRun()
	p.runOf = p.draftOf(id, t)
	if cap(p.run) == 0 {
		p.block = newBlock(16 * (len(p.drafts) + p.runOf.weight))
		p.run = p.block.spans[:0]
	}
}

func (p *part) endRun() {
	n, d := len(p.run), p.runOf
	if n == 0 {
		return
	}
	extent := d.extent
	for i := range p.run {
		extent = extent.union(p.run[i].interval)
	}
	if d.runs == nil {
		d.runs = make([]run, 0, 8)
	}
	d.extent = extent
	d.weight += n
	d.runs = append(d.runs, run{p.run[:n:n], p.source, p.block})
	p.block.runs++
	p.run = p.run[n:]
}

// addStep adds a jdk.GCPhasePause event as level 0, or an event of one of the levels below it.
func (p *part) addStep(id uint32, t interval, level int, name, thread textID) {
	if level == 0 {
		p.pauses++
	}
	if p.overflows = p.overflows || p.pauses > mostInChunk; p.overflows {
		return
	}
	d := p.note(id, t)
	if d.steps == nil {
		d.steps = make([]step, 0, 4) // a young pause with its three levels
	}
	if len(d.steps) <= mostSteps {
		d.steps = append(d.steps, step{t, p.source.texts[name], p.source.texts[thread], level - 1})
	}
}

// addCollection adds a jdk.GarbageCollection event.
func (p *part) addCollection(id uint32, s statement) {
	s.finished = true
	p.note(id, s.time).statement = s
	if collector, _ := names.Collection(s.name); collector != "" {
		p.inferred = collector
	}
}

// addG1Type adds a jdk.G1GarbageCollection event.
func (p *part) addG1Type(id uint32, t interval, g1Type string) {
	p.note(id, t).g1Type = g1Type
	p.inferred = names.G1
}

// addFailure adds a jdk.EvacuationFailed event.
func (p *part) addFailure(id uint32, t interval) { p.note(id, t).failed = true }

// addHeapSummary adds a jdk.GCHeapSummary event.
func (p *part) addHeapSummary(id uint32, t interval, when string, used int64) {
	d, h := p.note(id, t), heapSummary{true, t.Start, max(used, 0)}
	switch when {
	case "Before GC":
		d.noteHeap(h, heapSummary{})
	case "After GC":
		d.noteHeap(heapSummary{}, h)
	}
}

// noteHeap keeps the outermost summaries: a marking cycle has a pair for each pause.
func (d *draft) noteHeap(before, after heapSummary) {
	if before.recorded && (!d.before.recorded || before.at < d.before.at) {
		d.before = before
	}
	if after.recorded && (!d.after.recorded || after.at >= d.after.at) {
		d.after = after
	}
}

// addWorkItem adds a jfrkit.GCPhaseWorkItem event.
func (p *part) addWorkItem(id uint32, t interval, phase, name textID, worker uint32, count int64) {
	d, texts := p.note(id, t), p.source.texts
	if len(d.items) <= mostSteps {
		d.items = append(d.items, workItem{t.Start, timeline.WorkItem{Phase: texts[phase], Name: texts[name], Worker: int(worker), Count: count}})
	}
}

// absorb adds the events of a later chunk.
func (d *draft) absorb(later *draft) {
	by := d.correction(later.tickOrigin)
	d.extent = d.extent.union(later.extent.shift(by))
	d.weight += later.weight
	if later.finished {
		d.statement = later.statement
		d.time = later.time.shift(by)
	}
	d.evidence.absorb(&later.evidence, by)
	if later.g1Type != "" {
		d.g1Type = later.g1Type
	}
	d.failed = d.failed || later.failed
	d.noteHeap(later.before, later.after)
	d.runs = append(d.runs, later.runs...)
	for _, s := range later.steps {
		s.interval = s.shift(by)
		d.steps = append(d.steps, s)
	}
	for _, item := range later.items {
		item.at += by
		d.items = append(d.items, item)
	}
}

// correction returns what to add to the times of another chunk to put them on the clock of d. Each chunk
// reads the wall clock anew, so two chunks disagree about an instant by more than most spans last.
func (d *draft) correction(tickOrigin int64) int64 {
	if pass.SameClock(d.tickOrigin, tickOrigin) {
		return d.tickOrigin - tickOrigin
	}
	return 0
}
