package record

import (
	"fmt"
	"time"

	"github.com/jfrkit/jfrkit/internal/query/javaname"
	"github.com/jfrkit/jfrkit/schema"
)

// An Operation is work that the VM thread does for another thread, with the application stopped.
type Operation struct {
	Name    string
	Caller  *schema.Thread
	Threads int // that have to stop
}

// Safepoint records reach as the time until all threads have stopped, and then f as the operation.
func (r *Recorder) Safepoint(op Operation, reach, f func()) {
	begin := r.clock.Now()
	reach()
	reached, start := r.clock.Now(), r.clock.Now()
	f()
	times := safepointTimes{begin, reached, start, r.clock.Now()}
	if r.safepoints++; r.setup.JDK == 12 {
		// That release counts both the start and the end of a safepoint.
		commitSafepoint(r, int32(2*r.safepoints-1), op, times)
	} else {
		commitSafepoint(r, r.safepoints, op, times)
	}
	r.SampleLoad()
}

type safepointTimes struct{ begin, reached, start, end time.Duration }

// A safepointID is signed in JDK 12.
type safepointID interface{ int32 | uint64 }

func commitSafepoint[ID safepointID](r *Recorder, id ID, op Operation, t safepointTimes) {
	Commit(r, &safepointBegin[ID]{
		StartTime: r.Time(t.begin), Duration: t.reached - t.begin, EventThread: r.VMThread,
		SafepointID: id, TotalThreadCount: int32(op.Threads),
	})
	Commit(r, &executeVMOperation[ID]{
		StartTime: r.Time(t.start), Duration: t.end - t.start, EventThread: r.VMThread,
		Operation: op.Name, Safepoint: true, Blocking: true, Caller: op.Caller, SafepointID: id,
	})
}

// Serve runs collect for calls of System.gc that have the given stack.
func (r *Recorder) Serve(stack *schema.StackTrace, collect func()) {
	if r.setup.JDK > 12 {
		f := stack.Frames[2] // after Runtime.gc and System.gc
		r.caller = fmt.Sprintf("%s.%s:%d", javaname.Class(f.Class), f.Method, f.Line)
	}
	collect()
	r.caller = ""
}

// SystemGC records a call of System.gc that returns now.
func (r *Recorder) SystemGC(start time.Duration, caller *schema.Thread, stack *schema.StackTrace) {
	if r.setup.JDK > 12 {
		Commit(r, &systemGC{
			StartTime: r.Time(start), Duration: r.clock.Now() - start, EventThread: caller, StackTrace: stack,
			InvokedConcurrent: r.setup.ExplicitGCIsCycle,
		})
	}
}

type safepointBegin[ID safepointID] struct {
	_ struct{} `jfr:"jdk.SafepointBegin" label:"Safepoint Begin" category:"Java Virtual Machine,Runtime,Safepoint"`

	StartTime              time.Time      `label:"Start Time"`
	Duration               time.Duration  `label:"Duration"`
	EventThread            *schema.Thread `label:"Event Thread"`
	SafepointID            ID             `jfr:"safepointId,marker=jdk.types.SafepointId" label:"Safepoint Identifier"`
	TotalThreadCount       int32          `label:"Total Threads"`
	JNICriticalThreadCount int32          `label:"JNI Critical Threads"`
}

type executeVMOperation[ID safepointID] struct {
	_ struct{} `jfr:"jdk.ExecuteVMOperation" label:"VM Operation" category:"Java Virtual Machine,Runtime"`

	StartTime   time.Time      `label:"Start Time"`
	Duration    time.Duration  `label:"Duration"`
	EventThread *schema.Thread `label:"Event Thread"`
	Operation   string         `jfr:",pool=jdk.types.VMOperationType" label:"Operation"`
	Safepoint   bool           `label:"At Safepoint"`
	Blocking    bool           `label:"Caller Blocked"`
	Caller      *schema.Thread `jfr:",marker=jdk.jfr.TransitionFrom" label:"Caller"`
	SafepointID ID             `jfr:"safepointId,marker=jdk.types.SafepointId" label:"Safepoint Identifier"`
}

type systemGC struct {
	_ struct{} `jfr:"jdk.SystemGC" label:"System GC" category:"Java Virtual Machine,GC,Collector"`

	StartTime         time.Time          `label:"Start Time"`
	Duration          time.Duration      `label:"Duration"`
	EventThread       *schema.Thread     `label:"Event Thread"`
	StackTrace        *schema.StackTrace `label:"Stack Trace"`
	InvokedConcurrent bool               `label:"Invoked Concurrent"`
}
