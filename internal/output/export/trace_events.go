package export

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/pass"
	"github.com/jfrkit/jfrkit/internal/query/value"
	"github.com/jfrkit/jfrkit/timeline"
)

// This file draws the selected events that are no part of a collection, a stop or a stall.

const (
	// longestLead is how long before its chunk an event can move time zero.
	// One absurd start must not cost all other times their precision.
	longestLead = 24 * time.Hour

	latestTime = time.Duration(1 << 62) // so that no sum of times overflows in a viewer
)

// A mark is an event that will be drawn.
type mark struct {
	start, end time.Duration // since the start of its chunk, until it is placed; then since time zero
	track      *track
	record     uint32 // its position
	lane       uint8
	instant    bool
}

// An eventShape says how to draw the events of one type.
type eventShape struct {
	thread value.Path
	inStop value.Path // a flag that is set if the event is drawn as part of a stop
}

// shapeOf returns nil if all events of a type are drawn in another way.
func shapeOf(c *wire.Chunk, typ *wire.Type) *eventShape {
	shape := &eventShape{thread: value.ThreadOf(typ)}
	switch typ.Modern {
	case "jdk.GCPhasePause", "jdk.GCPhasePauseLevel1", "jdk.GCPhasePauseLevel2", "jdk.GCPhasePauseLevel3", "jdk.GCPhasePauseLevel4",
		"jdk.GCPhaseParallel", "jdk.GarbageCollection", "jdk.SafepointBegin", "jdk.ZAllocationStall":
		return nil
	case "jdk.GCHeapSummary": // the counter takes its times from the collections
		if slices.ContainsFunc(c.Meta.Types, func(t *wire.Type) bool { return t.Modern == "jdk.GarbageCollection" && c.Counts[t.Index].Records > 0 }) {
			return nil
		}
	case "jdk.ExecuteVMOperation":
		shape.inStop = value.Compile(typ, "safepoint")
	}
	return shape
}

// addEvents draws the selected events of a chunk.
func (t *Trace) addEvents(c *pass.Chunk, jvm *timeline.JVM) error {
	shapes := make([]*eventShape, len(c.Meta.Types))
	for i, typ := range c.Meta.Types {
		if c.Counts[i].Records > 0 && t.options.selects(c.Chunk, typ) {
			shapes[i] = shapeOf(c.Chunk, typ)
		}
	}
	if !slices.ContainsFunc(shapes, func(s *eventShape) bool { return s != nil }) {
		return nil
	}
	fields := newCellReader(c.Chunk, t.options.StackDepth, t.clamps)
	r, chunkStart := fields.Reader, time.Unix(0, c.Header.StartNanos).UTC()
	marks, lead := t.findMarks(r, shapes, chunkStart)
	if len(marks) == 0 {
		return nil
	}
	if p, ok := t.entered[jvm]; ok && chunkStart.Before(p.zero) {
		// Joined files that do not say who wrote them can go back in time, which a process cannot.
		delete(t.entered, jvm)
		t.jvm = nil
	}
	t.enter(jvm, chunkStart.Add(-lead))
	t.placeMarks(r, shapes, marks, min(chunkStart.Sub(t.zero), latestTime/2))
	defer t.events.endChunk()

	// Viewers want an outer slice before those within it.
	slices.SortFunc(marks, func(a, b mark) int {
		return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(b.end, a.end), cmp.Compare(b.record, a.record))
	})
	var args members
	for _, m := range marks {
		e := c.Record(int(m.record))
		if err := fields.begin(e); err != nil {
			return err
		}
		args = fields.appendArguments(args[:0], e)
		if err := fields.end(e); err != nil {
			return err
		}
		t.drawMark(m, e.Type.Name, args)
		if err := t.flushIfFull(); err != nil {
			return err
		}
	}
	return nil
}

// findMarks returns the events to draw, and by how much the earliest precedes the chunk.
func (t *Trace) findMarks(r *value.Reader, shapes []*eventShape, chunkStart time.Time) (marks []mark, lead time.Duration) {
	for e := range r.Events() {
		shape := shapes[e.Type.Index]
		if shape == nil || r.Bool(r.Get(shape.inStop, e.Body)) {
			continue
		}
		start, d := value.When(r.Chunk, e.Type, e.Body)
		if start.IsZero() {
			t.omissions.addTimeless(e.Type.Name)
			continue
		}
		m := mark{record: uint32(e.Start), instant: e.Type.Duration == nil || d < 0 || d == wire.Forever}
		if m.instant {
			d = 0
		}
		if !t.options.Window.Overlaps(t.origin, start, d) {
			continue
		}
		bounded := func(at time.Time) time.Duration { return max(min(at.Sub(chunkStart), latestTime/2), -latestTime) }
		m.start, m.end = bounded(start), bounded(start.Add(d))
		if m.end == latestTime/2 {
			t.omissions.late++
		}
		if m.start >= -longestLead {
			lead = max(lead, -m.start)
		}
		marks = append(marks, m)
	}
	return marks, lead
}

// placeMarks gives each mark its time in the current process, where the chunk starts at offset, and its lane.
func (t *Trace) placeMarks(r *value.Reader, shapes []*eventShape, marks []mark, offset time.Duration) {
	var last struct { // events come in bursts from one thread
		typ    *wire.Type
		thread wire.Value
		track  *track
	}
	for i := range marks {
		m := &marks[i]
		if m.start+offset < 0 {
			t.omissions.early++
		}
		m.start, m.end = max(m.start+offset, 0), max(m.end+offset, 0)
		e := r.Record(int(m.record))
		r.Begin(e)
		if thread := r.Get(shapes[e.Type.Index].thread, e.Body); e.Type != last.typ || thread != last.thread {
			last.typ, last.thread, last.track = e.Type, thread, t.events.of(t.number, r, e.Type, thread)
		}
		m.track = last.track
	}
	// Inner slices first, as lanes demand.
	slices.SortFunc(marks, func(a, b mark) int {
		return cmp.Or(cmp.Compare(a.end, b.end), cmp.Compare(b.start, a.start), cmp.Compare(a.record, b.record))
	})
	for i := range marks {
		m := &marks[i]
		m.lane = uint8(m.track.place(stretch{start: m.start, end: m.end}))
	}
}

func (t *Trace) drawMark(m mark, name string, args members) {
	if m.lane == mostLanes {
		t.addAsync("event", name, m.start, m.end, args)
		return
	}
	t.slices++
	id := t.laneID(m.track, int(m.lane))
	if m.instant {
		t.begin("i", name, id, m.start)
		t.pending = append(t.pending, `,"s":"t"`...)
	} else {
		t.begin("X", name, id, m.start)
		t.pending = appendMicros(append(t.pending, `,"dur":`...), m.end-m.start)
	}
	t.pending = append(t.pending, `,"cat":"event"`...)
	t.end(args)
}

// omissions count the selected events that are not drawn as they were recorded.
type omissions struct {
	timeless    map[string]int // by type
	early, late int
}

func (o *omissions) addTimeless(eventType string) {
	const mostNamed = 20
	if o.timeless == nil {
		o.timeless = make(map[string]int)
	}
	if o.timeless[eventType] == 0 && len(o.timeless) >= mostNamed {
		eventType = "other types"
	}
	o.timeless[eventType]++
}

// Notes returns a line for each kind of selected event that is left out or cut. The lines hold recorded text.
func (t *Trace) Notes() (notes []string) {
	o := &t.omissions
	for _, name := range slices.Sorted(maps.Keys(o.timeless)) {
		notes = append(notes, "left out "+display.Count(o.timeless[name], "event")+" of "+name+" without a start time")
	}
	if o.early > 0 {
		notes = append(notes, display.Count(o.early, "event")+" began before the trace does; the part before is cut off, and the arguments have the recorded times")
	}
	if o.late > 0 {
		notes = append(notes, "clamped the end of "+display.Count(o.late, "event")+" to 73 years after the start of the chunk; the arguments have the recorded times")
	}
	return notes
}
