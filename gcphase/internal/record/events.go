package record

import (
	"time"

	"github.com/jfrkit/jfrkit/schema"
)

// The events that surround the phases, in the JDK's shapes.

// An Instant is the start of an event that has no duration and belongs to a collection.
type Instant struct {
	StartTime time.Time `label:"Start Time"`
	GCID      uint32    `jfr:"gcId,marker=jdk.types.GcId" label:"GC Identifier"`
}

// An Interval is the start of an event that adds to jdk.GarbageCollection.
type Interval struct {
	StartTime time.Time     `label:"Start Time"`
	Duration  time.Duration `label:"Duration"`
	GCID      uint32        `jfr:"gcId,marker=jdk.types.GcId" label:"GC Identifier"`
}

type jvmInformation struct {
	_ struct{} `jfr:"jdk.JVMInformation" label:"JVM Information" description:"Description of JVM and the Java application" category:"Java Virtual Machine"`

	StartTime     time.Time `label:"Start Time"`
	JVMName       string    `label:"JVM Name"`
	JVMVersion    string    `label:"JVM Version"`
	JVMArguments  string    `label:"JVM Command Line Arguments"`
	JVMFlags      string    `label:"JVM Settings File Arguments"`
	JavaArguments string    `label:"Java Application Arguments"`
	JVMStartTime  time.Time `jfr:",ms" label:"JVM Start Time"`
	PID           int64     `label:"Process Identifier"`
}

// shutdown is never written, but "jfr view recording" fails unless it is declared.
type shutdown struct {
	_ struct{} `jfr:"jdk.Shutdown" label:"JVM Shutdown" description:"JVM shutting down" category:"Java Virtual Machine,Runtime"`

	StartTime   time.Time          `label:"Start Time"`
	EventThread *schema.Thread     `label:"Event Thread"`
	StackTrace  *schema.StackTrace `label:"Stack Trace"`
	Reason      string             `label:"Reason"`
}

type gcConfiguration struct {
	_ struct{} `jfr:"jdk.GCConfiguration" label:"GC Configuration" description:"The configuration of the garbage collector" category:"Java Virtual Machine,GC,Configuration"`

	StartTime              time.Time     `label:"Start Time"`
	YoungCollector         string        `jfr:",pool=jdk.types.GCName" label:"Young Garbage Collector"`
	OldCollector           string        `jfr:",pool=jdk.types.GCName" label:"Old Garbage Collector"`
	ParallelGCThreads      uint32        `label:"Parallel GC Threads"`
	ConcurrentGCThreads    uint32        `label:"Concurrent GC Threads"`
	UsesDynamicGCThreads   bool          `label:"Uses Dynamic GC Threads"`
	IsExplicitGCConcurrent bool          `label:"Concurrent Explicit GC"`
	IsExplicitGCDisabled   bool          `label:"Disabled Explicit GC"`
	PauseTarget            time.Duration `jfr:",ms" label:"Pause Target"`
	GCTimeRatio            uint32        `label:"GC Time Ratio"`
}

type gcHeapConfiguration struct {
	_ struct{} `jfr:"jdk.GCHeapConfiguration" label:"GC Heap Configuration" description:"The configuration of the garbage collected heap" category:"Java Virtual Machine,GC,Configuration"`

	StartTime          time.Time `label:"Start Time"`
	MinSize            uint64    `jfr:",bytes" label:"Minimum Heap Size"`
	MaxSize            uint64    `jfr:",bytes" label:"Maximum Heap Size"`
	InitialSize        uint64    `jfr:",bytes" label:"Initial Heap Size"`
	UsesCompressedOops bool      `label:"If Compressed Oops Are Used"`
	CompressedOopsMode string    `jfr:",pool=jdk.types.NarrowOopMode" label:"Compressed Oops Mode"`
	ObjectAlignment    uint64    `jfr:",bytes" label:"Object Alignment"`
	HeapAddressBits    uint8     `label:"Heap Address Size"`
}

type virtualSpace struct {
	_ struct{} `jfr:"jdk.types.VirtualSpace"`

	Start         uint64 `jfr:",address" label:"Start Address"`
	CommittedEnd  uint64 `jfr:",address" label:"Committed End Address"`
	CommittedSize uint64 `jfr:",bytes" label:"Committed Size"`
	ReservedEnd   uint64 `jfr:",address" label:"Reserved End Address"`
	ReservedSize  uint64 `jfr:",bytes" label:"Reserved Size"`
}

type gcHeapSummary struct {
	_ struct{} `jfr:"jdk.GCHeapSummary" label:"Heap Summary" category:"Java Virtual Machine,GC,Heap"`

	Instant
	When      string       `jfr:",pool=jdk.types.GCWhen" label:"When"`
	HeapSpace virtualSpace `label:"Heap Space"`
	HeapUsed  uint64       `jfr:",bytes" label:"Heap Used" description:"Bytes allocated by objects in the heap"`
}

type gcPhaseConcurrent struct {
	_ struct{} `jfr:"jdk.GCPhaseConcurrent" label:"GC Phase Concurrent" category:"Java Virtual Machine,GC,Phases"`

	StartTime   time.Time      `label:"Start Time"`
	Duration    time.Duration  `label:"Duration"`
	EventThread *schema.Thread `label:"Event Thread" description:"Thread in which event was committed in"`
	GCID        uint32         `jfr:"gcId,marker=jdk.types.GcId" label:"GC Identifier"`
	Name        string         `label:"Name"`
}

// OldGarbageCollection is jdk.OldGarbageCollection.
type OldGarbageCollection struct {
	_ struct{} `jfr:"jdk.OldGarbageCollection" label:"Old Garbage Collection" description:"Extra information specific to Old Garbage Collections" category:"Java Virtual Machine,GC,Collector"`

	Interval
}

// YoungGarbageCollection is jdk.YoungGarbageCollection.
type YoungGarbageCollection struct {
	_ struct{} `jfr:"jdk.YoungGarbageCollection" label:"Young Garbage Collection" description:"Extra information specific to Young Garbage Collections" category:"Java Virtual Machine,GC,Collector"`

	Interval
	TenuringThreshold uint32 `label:"Tenuring Threshold"`
}

// G1GarbageCollection is jdk.G1GarbageCollection.
type G1GarbageCollection struct {
	_ struct{} `jfr:"jdk.G1GarbageCollection" label:"G1 Young Garbage Collection" description:"Extra information specific to G1 Young Garbage Collections" category:"Java Virtual Machine,GC,Collector"`

	Interval
	Type string `jfr:",pool=jdk.types.G1YCType" label:"Type"`
}

// G1HeapSummary is jdk.G1HeapSummary.
type G1HeapSummary struct {
	_ struct{} `jfr:"jdk.G1HeapSummary" label:"G1 Heap Summary" category:"Java Virtual Machine,GC,Heap"`

	Instant
	When             string `jfr:",pool=jdk.types.GCWhen" label:"When"`
	EdenUsedSize     uint64 `jfr:",bytes" label:"Eden Used Size"`
	EdenTotalSize    uint64 `jfr:",bytes" label:"Eden Total Size"`
	SurvivorUsedSize uint64 `jfr:",bytes" label:"Survivor Used Size"`
	OldGenUsedSize   uint64 `jfr:",bytes" label:"Old Generation Used Size"`
	NumberOfRegions  uint32 `label:"Number of Regions"`
}

// EvacuationInformation is jdk.EvacuationInformation.
type EvacuationInformation struct {
	_ struct{} `jfr:"jdk.EvacuationInformation" label:"Evacuation Information" category:"Java Virtual Machine,GC,Detailed"`

	Instant
	CSetRegions                 uint32 `jfr:"cSetRegions" label:"Collection Set Regions"`
	CSetUsedBefore              uint64 `jfr:"cSetUsedBefore,bytes" label:"Collection Set Before"`
	CSetUsedAfter               uint64 `jfr:"cSetUsedAfter,bytes" label:"Collection Set After"`
	AllocationRegions           uint32 `label:"Allocation Regions"`
	AllocationRegionsUsedBefore uint64 `jfr:",bytes" label:"Allocation Regions Before"`
	AllocationRegionsUsedAfter  uint64 `jfr:",bytes" label:"Allocation Regions After"`
	BytesCopied                 uint64 `jfr:",bytes" label:"Bytes Copied"`
	RegionsFreed                uint32 `label:"Regions Freed"`
}

// CopyFailed is jdk.types.CopyFailed: the objects that one worker found no room for.
type CopyFailed struct {
	_ struct{} `jfr:"jdk.types.CopyFailed"`

	ObjectCount  uint64 `label:"Object Count"`
	FirstSize    uint64 `jfr:",bytes" label:"First Failed Object Size"`
	SmallestSize uint64 `jfr:",bytes" label:"Smallest Failed Object Size"`
	TotalSize    uint64 `jfr:",bytes" label:"Total Object Size"`
}

// EvacuationFailed is jdk.EvacuationFailed.
type EvacuationFailed struct {
	_ struct{} `jfr:"jdk.EvacuationFailed" label:"Evacuation Failed" description:"Evacuation of an object failed" category:"Java Virtual Machine,GC,Detailed"`

	Instant
	EvacuationFailed CopyFailed `label:"Evacuation Failed Data"`
}
