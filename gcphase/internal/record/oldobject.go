package record

import (
	"math"
	"time"

	"github.com/jfrkit/jfrkit/gcphase/internal/heap"
	"github.com/jfrkit/jfrkit/schema"
)

// An Allocation is what is noted about a sampled object when it is new.
type Allocation struct {
	Time     time.Time
	Thread   *schema.Thread
	Stack    *schema.StackTrace
	Class    *schema.Class
	HeapUsed int64 // after the latest collection
}

// notAnArray is the number of elements of any other object.
const notAnArray = math.MinInt32

// OldObject records that a sampled object is still alive, at obj.
func (r *Recorder) OldObject(now time.Time, a *Allocation, obj heap.Addr) {
	head := oldObjectHead{StartTime: now, EventThread: a.Thread, StackTrace: a.Stack}
	tail := oldObjectTail{
		LastKnownHeapUsage: uint64(a.HeapUsed),
		Object:             &oldObject{Address: r.address(obj), Type: a.Class},
		ArrayElements:      notAnArray,
	}
	switch age := now.Sub(a.Time); r.setup.JDK {
	case 12:
		Commit(r, &oldObjectSample12{oldObjectHead: head, AllocationTime: a.Time, oldObjectTail: tail})
	case 17:
		Commit(r, &oldObjectSample17{oldObjectHead: head, AllocationTime: a.Time, ObjectAge: age, oldObjectTail: tail})
	default:
		size := uint64(r.heap.Shape(obj).Words() * heap.WordBytes)
		Commit(r, &oldObjectSample{oldObjectHead: head, AllocationTime: a.Time, ObjectSize: size, ObjectAge: age, oldObjectTail: tail})
	}
}

type oldObjectSample struct {
	_ struct{} `jfr:"jdk.OldObjectSample" label:"Old Object Sample" category:"Java Virtual Machine,Profiling"`

	oldObjectHead
	AllocationTime time.Time     `jfr:",marker=jdk.jfr.Unsigned" label:"Allocation Time"`
	ObjectSize     uint64        `jfr:",bytes" label:"Object Size"`
	ObjectAge      time.Duration `jfr:",marker=jdk.jfr.Unsigned" label:"Object Age"`
	oldObjectTail
}

type oldObjectSample17 struct {
	_ struct{} `jfr:"jdk.OldObjectSample" label:"Old Object Sample" category:"Java Virtual Machine,Profiling"`

	oldObjectHead
	AllocationTime time.Time     `jfr:",marker=jdk.jfr.Unsigned" label:"Allocation Time"`
	ObjectAge      time.Duration `jfr:",marker=jdk.jfr.Unsigned" label:"Object Age"`
	oldObjectTail
}

type oldObjectSample12 struct {
	_ struct{} `jfr:"jdk.OldObjectSample" label:"Old Object Sample" category:"Java Application"`

	oldObjectHead
	AllocationTime time.Time `label:"Allocation Time"`
	oldObjectTail
}

// oldObjectHead and oldObjectTail are the fields that all releases have.
type oldObjectHead struct {
	StartTime   time.Time          `label:"Start Time"`
	Duration    time.Duration      `label:"Duration"`
	EventThread *schema.Thread     `label:"Event Thread"`
	StackTrace  *schema.StackTrace `label:"Stack Trace"`
}

type oldObjectTail struct {
	LastKnownHeapUsage uint64         `jfr:",bytes" label:"Last Known Heap Usage"`
	Object             *oldObject     `label:"Object"`
	ArrayElements      int32          `label:"Array Elements"`
	Root               *oldObjectRoot `label:"GC Root"`
}

type oldObject struct {
	_ struct{} `jfr:"jdk.types.OldObject" label:"Old Object"`

	Address     uint64        `jfr:",address" label:"Memory Address"`
	Type        *schema.Class `label:"Java Class"`
	Description string        `label:"Object Description"`
	Referrer    *referrer     `label:"Referrer Object"`
}

// The types below describe the path from a root to an object. They are only
// declared: a JVM, too, leaves them null unless it is asked to search for paths.

type oldObjectRoot struct {
	_ struct{} `jfr:"jdk.types.OldObjectGcRoot" label:"GC Root"`

	Description string `label:"Root Description"`
	System      string `jfr:",pool=jdk.types.OldObjectRootSystem" label:"System"`
	Type        string `jfr:",pool=jdk.types.OldObjectRootType" label:"Type"`
}

type referrer struct {
	_ struct{} `jfr:"jdk.types.Reference" label:"Reference"`

	Array  *referringArray `label:"Array Information"`
	Field  *referringField `label:"Field Information"`
	Object *oldObject      `label:"Object"`
	Skip   int32           `label:"Skip Value"`
}

type referringArray struct {
	_ struct{} `jfr:"jdk.types.OldObjectArray" label:"Old Object Array"`

	Size  int32 `label:"Array Size"`
	Index int32 `label:"Index"`
}

type referringField struct {
	_ struct{} `jfr:"jdk.types.OldObjectField" label:"Old Object Field"`

	Name      string `label:"Field"`
	Modifiers int32  `label:"Field Modifiers"` // a short in the JDK, which is not portable in a pooled struct
}
