package export

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"time"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/gc/assemble"
	"github.com/jfrkit/jfrkit/internal/gc/explain"
	"github.com/jfrkit/jfrkit/internal/output/tabular"
	"github.com/jfrkit/jfrkit/internal/query/pass"
	"github.com/jfrkit/jfrkit/timeline"
)

// A Trace writes pauses in the Chrome trace format: a process for each JVM,
// with a track for its pauses and one for each worker, and its cycles, stops and stalls beside them.
// Other event types are drawn only if the options name them, on the tracks of their threads.
type Trace struct {
	// ForTerminal has characters that could steer a terminal written as escapes.
	ForTerminal bool

	w       io.Writer
	options *Options
	pending []byte
	written bool // the opening of the document

	processes, asyncs, slices int
	events                    eventTracks
	omissions                 omissions
	size                      sizeWatch

	// Of the current recording.
	name     string
	clamps   *pass.Clamps
	origin   time.Time       // from which the window counts
	selected map[string]bool // event types
	process                  // the current one
	entered  map[*timeline.JVM]process
	ends     []time.Duration // of the slices that enclose the next one
}

// A process is a JVM in the trace.
type process struct {
	jvm    *timeline.JVM
	number int
	zero   time.Time      // its time zero: a JSON number cannot hold nanoseconds since 1970
	tracks map[int64]bool // those of pauses and workers that have been named
}

// The thread IDs of the tracks.
const pauseTrack, firstWorkerTrack = 1, 2

// NewTrace returns a trace that is written to w as recordings are added.
func NewTrace(w io.Writer, o *Options) *Trace { return &Trace{w: w, options: o} }

// Slices returns the number of things drawn so far.
func (t *Trace) Slices() int { return t.slices }

// Add writes the collections, stops and stalls of a recording, and its other selected events.
func (t *Trace) Add(recording pass.Source, name string) error {
	t.name, t.clamps, t.selected = string([]rune(name)), pass.ClampsOf(recording), make(map[string]bool)
	visitor := assemble.Visitor{Collection: t.addCollection, Stop: t.addStop, Stall: t.addStall, BorrowsSpans: true}
	if !t.options.Types.Empty() {
		visitor.Chunk, t.entered = t.addEvents, make(map[*timeline.JVM]process)
	}
	_, err := visitor.Walk(recording, t.options.consumers(func(c *pass.Chunk) error {
		t.origin = time.Unix(0, c.Origin)
		t.size.beginChunk(len(c.Data))
		for _, typ := range c.Meta.Types {
			if !t.options.Types.Empty() && t.options.selects(c.Chunk, typ) {
				t.selected[typ.Modern] = true
			}
		}
		return nil
	})...)
	return err
}

// Finish ends the document.
func (t *Trace) Finish() error { return t.flush("\n]}\n") }

// flush writes the pending events, each of which begins with a comma.
func (t *Trace) flush(end string) error {
	b := t.pending
	t.pending = b[:0]
	if !t.written {
		b = append([]byte(`{"displayTimeUnit":"ns","traceEvents":[`), b[min(len(b), 1):]...)
		t.written = true
	}
	if t.ForTerminal {
		b = display.PrintableJSON(b)
	}
	t.size.write(len(b))
	_, err := t.w.Write(append(b, end...))
	return err
}

func (t *Trace) selects(eventType string) bool {
	return t.options.Types.Empty() || t.selected[eventType]
}

func (t *Trace) addCollection(c *timeline.Collection) error {
	window := &t.options.Window
	if c.Name != "" && window.Overlaps(t.origin, c.Start, c.Duration) {
		t.addCycle(c)
	}
	for i := range c.Pauses {
		if p := &c.Pauses[i]; window.Overlaps(t.origin, p.Start, p.Duration) {
			if err := t.addPause(c, p); err != nil {
				return err
			}
		}
	}
	return t.flushIfFull()
}

func (t *Trace) flushIfFull() error {
	if len(t.pending) < 64<<10 {
		return nil
	}
	return t.flush("")
}

// enter makes a JVM the current process, given the start of something that happened in it.
// Collections come one JVM after another. Only events make it necessary to return to an earlier process.
func (t *Trace) enter(jvm *timeline.JVM, start time.Time) {
	if jvm == t.jvm {
		return
	}
	if p, ok := t.entered[jvm]; ok {
		t.process = p
		return
	}
	t.processes++
	t.process = process{jvm, t.processes, start, make(map[int64]bool)}
	if recorded := jvm.Recorded; len(recorded) > 0 && recorded[0].Start.Before(t.zero) {
		t.zero = recorded[0].Start
	}
	label := cmp.Or(jvm.Collector, "GC")
	if t.entered != nil {
		t.entered[jvm], label = t.process, cmp.Or(jvm.Collector, "Events")
	}
	label += " from " + t.zero.Format(time.RFC3339Nano)
	t.metadata("process_name", 0, "name", t.name+" ("+label+")") // Perfetto does not show the labels
	t.metadata("process_labels", 0, "labels", label)
	t.metadata("process_sort_index", 0, "sort_index", int64(t.processes))
}

// addCycle writes the heap's use and the collection as a whole.
func (t *Trace) addCycle(c *timeline.Collection) {
	cycles, heap := t.selects("jdk.GarbageCollection"), t.selects("jdk.GCHeapSummary")
	if !cycles && !heap {
		return
	}
	t.enter(c.JVM, c.Start)
	start := max(c.Start.Sub(t.zero), 0)
	end := start + c.Duration
	if cycles {
		t.addAsync("collection", c.Name, start, end, "gcId", int64(c.GCID), "cause", c.Cause)
	}
	if heap && c.HeapBefore > 0 && c.HeapAfter > 0 {
		t.slices++
		t.begin("C", "Heap used", pauseTrack, start)
		t.end("bytes", c.HeapBefore)
		t.begin("C", "Heap used", pauseTrack, end)
		t.end("bytes", c.HeapAfter)
	}
}

// addAsync writes a stretch of time that belongs to no track, and so can overlap others without nesting.
func (t *Trace) addAsync(category, name string, start, end time.Duration, args ...any) {
	t.asyncs++
	t.slices++
	id := fmt.Sprintf(`,"cat":%q,"id2":{"local":"%#x"}`, category, t.asyncs)
	t.begin("b", name, pauseTrack, start)
	t.pending = append(t.pending, id...)
	t.end(args...)
	t.begin("e", name, pauseTrack, end)
	t.pending = append(t.pending, id...)
	t.end()
}

func (t *Trace) addStall(s *timeline.Stall) error {
	if t.selects("jdk.ZAllocationStall") && t.options.Window.Overlaps(t.origin, s.Start, s.Duration) {
		t.enter(s.JVM, s.Start)
		start := max(s.Start.Sub(t.zero), 0)
		t.addAsync("stall", "Allocation stall", start, start+s.Duration, "thread", s.Thread, "bytes", s.Size)
	}
	return t.flushIfFull()
}

func (t *Trace) addStop(s *timeline.Stop) error {
	if !t.selects("jdk.SafepointBegin") && !t.selects("jdk.ExecuteVMOperation") || !t.options.Window.Overlaps(t.origin, s.Start, s.Duration) {
		return nil
	}
	t.enter(s.JVM, s.Start)
	start := max(s.Start.Sub(t.zero), 0)
	t.addAsync("stop", "Stop "+explain.StopLabel(s), start, start+s.Duration, "kind", string(s.Kind), "for", explain.StopPurpose(s), "thread", s.Thread,
		"reachingNs", int64(s.Reaching), "pausedNs", int64(s.Paused), "startTime", s.Start.Format(time.RFC3339Nano))
	return t.flushIfFull()
}

func (t *Trace) addPause(c *timeline.Collection, p *timeline.Pause) error {
	t.ends = t.ends[:0]
	if t.selects("jdk.GCPhasePause") {
		name := p.Name
		if p.Kind != timeline.Other {
			name = "Pause " + string(p.Kind)
		}
		t.beginSlice(c, p, pauseTrack, &timeline.Span{Name: name, Duration: p.Duration})
		t.end("gcId", int64(c.GCID), "name", p.Name, "cause", c.Cause, "diagnosis", string(p.Diagnose().Reason),
			"evacuationFailed", p.EvacuationFailed, "inferred", p.Inferred, "startTime", p.Start.Format(time.RFC3339Nano))
	}
	for i := range p.Levels {
		if s := &p.Levels[i]; t.selects("jdk.GCPhasePauseLevel" + strconv.Itoa(s.Depth+1)) {
			t.beginSlice(c, p, pauseTrack, s)
			t.end("gcId", int64(c.GCID))
		}
	}
	if !t.selects("jdk.GCPhaseParallel") {
		return nil
	}
	for i := range p.Spans {
		s := &p.Spans[i]
		if i == 0 || s.Worker != p.Spans[i-1].Worker {
			t.ends = t.ends[:0]
		}
		t.beginSlice(c, p, firstWorkerTrack+int64(s.Worker), s)
		if s.Round == timeline.Main {
			t.end("gcId", int64(c.GCID), "thread", s.Thread)
		} else {
			t.end("gcId", int64(c.GCID), "thread", s.Thread, "round", s.Round.String())
		}
		if err := t.flushIfFull(); err != nil {
			return err
		}
	}
	return nil
}

// beginSlice begins the event for a span. Viewers misplace or drop a slice
// that outlasts the one it starts in, so such a slice is cut to fit.
func (t *Trace) beginSlice(c *timeline.Collection, p *timeline.Pause, track int64, s *timeline.Span) {
	t.enter(c.JVM, c.Start)
	if !t.tracks[track] {
		t.tracks[track] = true
		name := "Pauses"
		if track != pauseTrack {
			name = "Worker " + strconv.Itoa(s.Worker)
		}
		t.metadata("thread_name", track, "name", name)
		t.metadata("thread_sort_index", track, "sort_index", track)
	}
	start := p.Start.Sub(t.zero) + s.Offset
	start, end := max(start, 0), max(start+s.Duration, 0)
	for len(t.ends) > 0 && t.ends[len(t.ends)-1] <= start {
		t.ends = t.ends[:len(t.ends)-1]
	}
	if len(t.ends) > 0 {
		end = min(end, t.ends[len(t.ends)-1])
	}
	t.ends = append(t.ends, end)
	t.slices++
	t.begin("X", s.Name, track, start)
	t.pending = appendMicros(append(t.pending, `,"dur":`...), max(end-start, 0))
}

func (t *Trace) metadata(name string, track int64, key string, value any) {
	t.begin("M", name, track, 0)
	t.end(key, value)
}

// begin writes the members that every event has.
func (t *Trace) begin(phase, name string, track int64, at time.Duration) {
	// Viewers take a thread whose ID is its process's for the main thread, and list it first.
	const firstProcessID = 1_000_000
	b := append(append(t.pending, ",\n{\"ph\":\""...), phase...)
	b = tabular.AppendJSONString(append(b, `","name":`...), name)
	b = strconv.AppendInt(append(b, `,"pid":`...), int64(firstProcessID+t.number), 10)
	b = strconv.AppendInt(append(b, `,"tid":`...), track, 10)
	t.pending = appendMicros(append(b, `,"ts":`...), max(at, 0))
}

// end ends an event with its arguments, given as keys and values in turn.
func (t *Trace) end(args ...any) {
	b := t.pending
	b = append(b, `,"args":{`...)
	for i, arg := range args {
		switch arg := arg.(type) {
		case string:
			b = tabular.AppendJSONString(b, arg)
		case bool:
			b = strconv.AppendBool(b, arg)
		case int64:
			b = strconv.AppendInt(b, arg, 10)
		case members:
			b = append(b, arg...)
			continue
		}
		b = append(b, ":,"[i%2])
	}
	t.pending = append(tabular.CloseJSON(b, '}'), '}')
}

// members are arguments that are JSON already, each followed by a comma. They stand for all of an event's.
type members []byte

// appendMicros writes d, which is not negative, exactly.
func appendMicros(dst []byte, d time.Duration) []byte {
	n := d % time.Microsecond
	return append(strconv.AppendInt(dst, d.Microseconds(), 10), '.', '0'+byte(n/100), '0'+byte(n/10%10), '0'+byte(n%10))
}
