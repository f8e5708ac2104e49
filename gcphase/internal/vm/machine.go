// Package vm is what both collectors are made of: the heap, the application, the
// workers and the recorder, with marking, copying and compaction on top of them.
package vm

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/jfrkit/jfrkit/gcphase/internal/app"
	"github.com/jfrkit/jfrkit/gcphase/internal/cost"
	"github.com/jfrkit/jfrkit/gcphase/internal/gang"
	"github.com/jfrkit/jfrkit/gcphase/internal/heap"
	"github.com/jfrkit/jfrkit/gcphase/internal/record"
	"github.com/jfrkit/jfrkit/gcphase/internal/sample"
	"github.com/jfrkit/jfrkit/jfrwriter"
	"github.com/jfrkit/jfrkit/schema"
	"github.com/jfrkit/jfrkit/timeline"
)

// ErrOutOfMemory ends a run whose live objects fill the heap.
var ErrOutOfMemory = errors.New("gcphase: the heap is too small for this scenario and number of workers")

// A Host is how other processes treat the collector's workers.
type Host int

// The hosts.
const (
	Idle    Host = iota
	Crowded      // they hold the processors when tracing starts
	Starved      // they take the processors away again and again during a pause
)

// A Config is what a machine is built from.
type Config struct {
	JDK      int
	Heap     *heap.Heap
	Gang     *gang.Gang
	Workload app.Workload
	Seed     uint64
	Writer   *jfrwriter.Writer
	Log      *record.Log
	Program  string // what the recording says was run
	Samples  bool
	RealTime bool
	Host     Host

	// Allows reports whether a further collection may begin.
	Allows func() bool
	// Yield is given each collection as it ends.
	Yield func(*timeline.Collection)
	// Watch, if set, is called before the collector works on the heap, and its result after.
	Watch func(*Machine) (done func())
}

// A Machine is one simulated JVM. A collector boots it.
type Machine struct {
	Config
	App *app.App
	Rec *record.Recorder

	sampler *sample.Sampler
	regions []*heap.Region
	threads []*schema.Thread // of the application
	caller  int              // in threads
	gcCalls []gcCall
}

// Boot starts the recording, and an application with that many groups of global and of weak roots.
func (m *Machine) Boot(globals, weak int, s record.Setup) {
	s.JDK, s.Program, s.Samples, s.BusyHost = m.JDK, m.Program, m.Samples, m.Host != Idle
	if !m.RealTime {
		s.ExecutionPeriod, s.AllocationPeriod = sample.ExecutionPeriod, sample.AllocationPeriod
	}
	m.Rec = record.New(m.Writer, m.Log, m.Gang, m.Heap, s)
	for i := range app.Threads {
		m.threads = append(m.threads, m.Rec.NewJavaThread(fmt.Sprintf("http-worker-%d", i+1), int64(30+i)))
	}
	if m.Samples {
		m.App = app.New(m.Heap, m.Workload, m.Seed, globals, weak, sample.OldObjects)
		m.sampler = sample.New(m.Rec, m.Heap, m.App, m.threads, m.Seed)
	} else {
		m.App = app.New(m.Heap, m.Workload, m.Seed, globals, weak, 0)
	}
}

// ReportOldObjects ends a run by recording the sampled objects that are still reachable.
// It marks the heap to tell, since a weak root also holds garbage that is yet to be collected.
func (m *Machine) ReportOldObjects() {
	if m.sampler == nil {
		return
	}
	now := m.Rec.Time(m.Main().Now())
	marker := m.NewMarker()
	m.Exclusive(func() {
		marker.Start(InUse)
		marker.Complete(m.StrongRoots(), Unrecorded)
	})
	m.sampler.ReportOldObjects(now, marker.Fate)
}

// Main returns the thread that directs the collector.
func (m *Machine) Main() *gang.Worker { return m.Gang.Main }

// Trace runs the task of a pause that does most of its copying or marking, on all workers.
func (m *Machine) Trace(task func(*gang.Worker)) {
	if m.Host == Crowded {
		m.Gang.RunCrowded(m.Gang.Size(), task)
	} else {
		m.Gang.Run(m.Gang.Size(), task)
	}
}

// Timed runs f and returns how long it took.
func (m *Machine) Timed(f func()) time.Duration {
	start := m.Main().Now()
	f()
	return m.Main().Now() - start
}

// Exclusive runs f, which must leave the application's objects as it finds them.
func (m *Machine) Exclusive(f func()) {
	if m.Watch != nil {
		defer m.Watch(m)()
	}
	f()
}

// slice is how long the application or a concurrent phase runs before the other has its turn.
func (m *Machine) slice() time.Duration { return cost.Of(app.EdenWords(m.Heap)/16, cost.Allocate) }

// Mutate runs the application alone for a while.
func (m *Machine) Mutate() app.Status {
	start := m.Main().Now()
	words, status := m.App.Run(int(m.slice() / cost.Allocate))
	m.Main().Charge(cost.Of(words, cost.Allocate))
	m.ran(start, words, status)
	return status
}

// ran accounts for a stretch, from start until now, in which the application allocated that many words.
func (m *Machine) ran(start time.Duration, words int, status app.Status) {
	iterations := m.App.Compute(int(cost.Of(words, cost.Allocate) / cost.Iteration))
	m.Gang.Beside(cost.Of(iterations, cost.Iteration))
	m.sampler.Ran(start, m.Main().Now(), words)
	m.Rec.SampleLoad()
	m.noteStatus(status)
}

// A Shift is one worker's part in a concurrent phase.
type Shift struct {
	Thread     int
	Start, End time.Duration
}

// Concurrently runs step on n workers until it returns false on all of them.
// The workers take turns with the application, which after each slice of
// their work allocates what it would have in that time. Then carryOn is told
// why it stopped, and may abandon the phase by returning false.
func (m *Machine) Concurrently(n int, step func(*gang.Worker) bool, carryOn func(app.Status) bool) (shifts []Shift, finished bool) {
	shifts = make([]Shift, n)
	spent, unfinished := make([]time.Duration, n), make([]bool, n)
	slice := func(w *gang.Worker) {
		s := &shifts[w.ID]
		if s.Start == 0 {
			s.Thread, s.Start = w.Thread, w.Now()
		}
		more := true
		for limit := m.slice(); more && w.Spent() < limit; {
			more = step(w)
		}
		s.End, spent[w.ID], unfinished[w.ID] = w.Now(), w.Spent(), more
	}
	for {
		start := m.Main().Now()
		m.Exclusive(func() { m.Gang.Run(n, slice) })
		if !slices.Contains(unfinished, true) {
			return shifts, true
		}
		words, status := m.App.Run(int(slices.Max(spent) / cost.Allocate))
		m.Gang.Beside(cost.Of(words, cost.Allocate))
		m.ran(start, words, status)
		if !carryOn(status) {
			return shifts, false
		}
	}
}

// EachRegion returns a step for [Machine.Concurrently] that deals the regions out to f.
func EachRegion(regions []*heap.Region, f func(*gang.Worker, *heap.Region)) func(*gang.Worker) bool {
	var claims gang.Counter
	return func(w *gang.Worker) bool {
		from, to := claims.Claim(w, 1, len(regions))
		if from < to {
			f(w, regions[from])
		}
		return from < to
	}
}

// Finish runs step on w until it has no more to do.
func Finish(w *gang.Worker, step func(*gang.Worker) bool) {
	for more := true; more; {
		more = step(w)
	}
}

// Survey returns the regions that satisfy keep, in a slice that the next call reuses.
func (m *Machine) Survey(keep func(*heap.Region) bool) []*heap.Region {
	m.Main().Charge(cost.Of(len(m.Heap.Regions), cost.Region))
	m.regions = m.Heap.Select(m.regions, keep)
	return m.regions
}

// InUse reports whether a region holds objects.
func InUse(r *heap.Region) bool { return r.Space != heap.Free }

// Reclaim frees the regions that satisfy dead.
func (m *Machine) Reclaim(dead func(*heap.Region) bool) {
	for _, r := range m.Survey(dead) {
		m.Main().Charge(cost.FreeRegion)
		r.Release()
	}
	m.Heap.RebuildFreeList()
}

// ClearMarks forgets the marking of a region.
func (m *Machine) ClearMarks(w *gang.Worker, r *heap.Region) {
	m.Heap.ClearMarks(r)
	w.Step(cost.FreeRegion)
}

// Change returns how the log shows the heap's use, from before until now.
func (m *Machine) Change(before int64) string {
	return fmt.Sprintf("%dM->%dM(%dM)", before>>20, m.Heap.Usage().Total()>>20, m.Heap.Bytes()>>20)
}
