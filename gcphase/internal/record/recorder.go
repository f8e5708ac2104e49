// Package record tells what a collector does, three times over:
// as events, as a GC log, and as an account in the terms of package timeline.
package record

import (
	"fmt"
	"reflect"
	"strconv"
	"time"

	"github.com/jfrkit/jfrkit/gcphase/internal/gang"
	"github.com/jfrkit/jfrkit/gcphase/internal/heap"
	"github.com/jfrkit/jfrkit/jfrwriter"
	"github.com/jfrkit/jfrkit/schema"
	"github.com/jfrkit/jfrkit/timeline"
)

// A Setup describes the JVM that a recording claims to come from.
type Setup struct {
	JDK               int
	Collector         string // as in -XX:+UseG1GC
	Young, Old        string // the collectors' names in events
	WorkerName        string // before the number
	ConcurrentWorkers int
	PauseTarget       time.Duration
	ExplicitGCIsCycle bool
	Program           string
	BusyHost          bool // other processes use all the processor time that the JVM leaves

	Samples bool
	// The application's time between samples of each kind; 0 if the clock does not govern them.
	ExecutionPeriod, AllocationPeriod time.Duration
}

// A Recorder records one run. Only workers' spans may be recorded from other goroutines.
type Recorder struct {
	Log      *Log
	VMThread *schema.Thread

	writer  *jfrwriter.Writer
	buffer  *jfrwriter.Thread
	types   map[reflect.Type]any
	err     error
	start   time.Time
	setup   Setup
	jvm     *timeline.JVM
	heap    *heap.Heap
	clock   *gang.Worker
	workers []*schema.Thread
	lanes   []lane
	threads int64
	nextID  uint32

	gang       *gang.Gang
	mainThread *schema.Thread
	settings   []activeSetting
	safepoints uint64
	lastLoad   CPUReading
	heapUsed   int64
	caller     string // of System.gc, while a call is being served
}

// New starts a recording with the events that describe the JVM. The recorder must be closed.
func New(w *jfrwriter.Writer, log *Log, g *gang.Gang, h *heap.Heap, s Setup) *Recorder {
	const name = "jfrkit synthetic VM"
	version := fmt.Sprintf("%s (%d+0-synthetic) for any-machine JRE (%[2]d+0-synthetic), simulated by package gcphase", name, s.JDK)
	r := &Recorder{
		Log:    log,
		writer: w,
		buffer: w.NewThread(schema.Thread{OSName: "JFR Periodic Tasks", OSThreadID: processID}),
		types:  make(map[reflect.Type]any),
		start:  w.Start().UTC(),
		jvm: &timeline.JVM{
			Name: name, Version: version, Collector: s.Collector, FileStart: w.Start().UTC(), MaxHeap: h.Bytes(),
			ParallelEvents: timeline.On, PauseEvents: timeline.On, StopEvents: timeline.On,
			Flags: map[string]string{
				"ParallelGCThreads": strconv.Itoa(g.Size()), "ConcGCThreads": strconv.Itoa(s.ConcurrentWorkers),
				"ExplicitGCInvokesConcurrent": strconv.FormatBool(s.ExplicitGCIsCycle), "DisableExplicitGC": "false",
			},
		},
		heap:  h,
		setup: s,
		gang:  g,
		clock: g.Main,
		lanes: make([]lane, g.Size()),
	}
	for i := range g.Size() {
		r.workers = append(r.workers, r.NewThread(fmt.Sprint(s.WorkerName, i)))
	}

	r.VMThread, r.mainThread = r.NewThread("VM Thread"), r.NewJavaThread("main", 1)

	now, size := r.clock.Peek(), h.Bytes()
	log.Printf(now, Info, "gc", "Using %s", s.Collector)
	log.Printf(now, Info, "gc,init", "Version: %d+0-synthetic (release)", s.JDK)
	log.Printf(now, Info, "gc,init", "Heap Region Size: %dK", h.RegionWords*heap.WordBytes>>10)
	log.Printf(now, Info, "gc,init", "Heap Max Capacity: %dM", size>>20)
	log.Printf(now, Info, "gc,init", "Parallel Workers: %d", g.Size())
	log.Printf(now, Info, "gc,init", "Concurrent Workers: %d", s.ConcurrentWorkers)
	r.registerAll()
	r.describe()
	return r
}

const processID = 4200

// describe writes the events that say what the JVM is, and what it records.
func (r *Recorder) describe() {
	s, now, size := &r.setup, r.clock.Now(), uint64(r.heap.Bytes())
	Commit(r, &jvmInformation{
		StartTime: r.Time(now), JVMName: r.jvm.Name, JVMVersion: r.jvm.Version,
		JVMArguments:  fmt.Sprintf("-XX:+Use%sGC -XX:ParallelGCThreads=%d -Xms%dk -Xmx%[3]dk", s.Collector, len(r.workers), size>>10),
		JavaArguments: s.Program, JVMStartTime: r.start, PID: processID,
	})
	Commit(r, &gcConfiguration{
		StartTime: r.Time(now), YoungCollector: s.Young, OldCollector: s.Old,
		ParallelGCThreads: uint32(len(r.workers)), ConcurrentGCThreads: uint32(s.ConcurrentWorkers),
		IsExplicitGCConcurrent: s.ExplicitGCIsCycle, PauseTarget: s.PauseTarget, GCTimeRatio: 12,
	})
	Commit(r, &gcHeapConfiguration{
		StartTime: r.Time(now), MinSize: size, MaxSize: size, InitialSize: size,
		UsesCompressedOops: true, CompressedOopsMode: "32-bit", ObjectAlignment: 8, HeapAddressBits: 32,
	})
	r.stateSettings(r.Time(now))
}

// NewThread returns a native thread with an id of its own.
func (r *Recorder) NewThread(name string) *schema.Thread {
	r.threads++
	return &schema.Thread{OSName: name, OSThreadID: processID + r.threads}
}

// NewJavaThread returns a thread of the application.
func (r *Recorder) NewJavaThread(name string, id int64) *schema.Thread {
	t := r.NewThread(name)
	t.JavaName, t.JavaThreadID, t.Group = name, id, "main"
	return t
}

// HeapUsed returns the bytes in use after the latest collection.
func (r *Recorder) HeapUsed() int64 { return r.heapUsed }

// heapEnd is the end of the heap, and of the addresses that compressed references reach.
const heapEnd = 1 << 32

// address returns where a word of the heap claims to be in memory.
func (r *Recorder) address(a heap.Addr) uint64 {
	return heapEnd - uint64(r.heap.Bytes()) + uint64(a-r.heap.Regions[0].Bottom)*heap.WordBytes
}

// Time returns the date of a clock reading.
func (r *Recorder) Time(at time.Duration) time.Time { return r.start.Add(at) }

// Collections returns how many collections have begun.
func (r *Recorder) Collections() int { return int(r.nextID) }

// Err returns the first failure to write.
func (r *Recorder) Err() error {
	if r.err == nil {
		return r.Log.err()
	}
	return r.err
}

// Close hands what is buffered to the writer and to the log, and returns [Recorder.Err].
func (r *Recorder) Close() error {
	r.fail(r.buffer.Close())
	r.Log.flush()
	return r.Err()
}

func (r *Recorder) fail(err error) {
	if r.err == nil {
		r.err = err
	}
}

// Commit writes an event.
func Commit[T any](r *Recorder, event *T) { committer[T](r)(event) }

// committer returns the function that writes events of a registered type.
func committer[T any](r *Recorder) func(*T) { return r.types[reflect.TypeFor[T]()].(func(*T)) }
