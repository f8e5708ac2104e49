package schema

import "time"

// EventExecutionSample is jdk.ExecutionSample: the stack of a thread that was running Java code.
type EventExecutionSample struct {
	_ struct{} `jfr:"jdk.ExecutionSample" label:"Java Execution Sample" category:"Java Virtual Machine,Profiling"`

	StartTime     time.Time   `label:"Start Time"`
	SampledThread *Thread     `label:"Thread"`
	StackTrace    *StackTrace `label:"Stack Trace"`
	State         string      `jfr:",pool=jdk.types.ThreadState" label:"Thread State"`
}

// EventObjectAllocationSample is jdk.ObjectAllocationSample: one sampled allocation.
// Weight estimates the bytes that the thread allocated since its previous sample.
type EventObjectAllocationSample struct {
	_ struct{} `jfr:"jdk.ObjectAllocationSample" label:"Object Allocation Sample" category:"Java Application"`

	StartTime   time.Time   `label:"Start Time"`
	EventThread *Thread     `label:"Event Thread"`
	StackTrace  *StackTrace `label:"Stack Trace"`
	ObjectClass *Class      `label:"Object Class"`
	Weight      int64       `jfr:",bytes" label:"Sample Weight"`
}
