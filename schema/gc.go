package schema

import "time"

// EventGCPhaseParallel is jdk.GCPhaseParallel: one worker's time in one phase of a pause.
//
// Events nest, and GCWorkerID is a slot in one task, not a thread.
// Package timeline takes care of both.
type EventGCPhaseParallel struct {
	_ struct{} `jfr:"jdk.GCPhaseParallel" label:"GC Phase Parallel" description:"GC phases for parallel workers" category:"Java Virtual Machine,GC,Phases" settings:"threshold=0 ns,enabled=false"`

	StartTime   time.Time     `label:"Start Time"`
	Duration    time.Duration `label:"Duration"`
	EventThread *Thread       `label:"Event Thread" description:"Thread in which event was committed in"`
	GCID        uint32        `jfr:"gcId,marker=jdk.types.GcId" label:"GC Identifier"`
	GCWorkerID  uint32        `jfr:"gcWorkerId" label:"GC Worker Identifier"`
	Name        string        `label:"Name"`
}

// EventGCPhasePause is jdk.GCPhasePause: one stop of the application.
type EventGCPhasePause struct {
	_ struct{} `jfr:"jdk.GCPhasePause" label:"GC Phase Pause" category:"Java Virtual Machine,GC,Phases" settings:"threshold=0 ns,enabled=false"`

	StartTime   time.Time     `label:"Start Time"`
	Duration    time.Duration `label:"Duration"`
	EventThread *Thread       `label:"Event Thread" description:"Thread in which event was committed in"`
	GCID        uint32        `jfr:"gcId,marker=jdk.types.GcId" label:"GC Identifier"`
	Name        string        `label:"Name"`
}

// EventGCPhasePauseLevel1 is jdk.GCPhasePauseLevel1: a step of a pause.
type EventGCPhasePauseLevel1 struct {
	_ struct{} `jfr:"jdk.GCPhasePauseLevel1" label:"GC Phase Pause Level 1" category:"Java Virtual Machine,GC,Phases" settings:"threshold=0 ns,enabled=false"`

	StartTime   time.Time     `label:"Start Time"`
	Duration    time.Duration `label:"Duration"`
	EventThread *Thread       `label:"Event Thread" description:"Thread in which event was committed in"`
	GCID        uint32        `jfr:"gcId,marker=jdk.types.GcId" label:"GC Identifier"`
	Name        string        `label:"Name"`
}

// EventGCPhasePauseLevel2 is jdk.GCPhasePauseLevel2: a step within a step of level 1.
type EventGCPhasePauseLevel2 struct {
	_ struct{} `jfr:"jdk.GCPhasePauseLevel2" label:"GC Phase Pause Level 2" category:"Java Virtual Machine,GC,Phases" settings:"threshold=0 ns,enabled=false"`

	StartTime   time.Time     `label:"Start Time"`
	Duration    time.Duration `label:"Duration"`
	EventThread *Thread       `label:"Event Thread" description:"Thread in which event was committed in"`
	GCID        uint32        `jfr:"gcId,marker=jdk.types.GcId" label:"GC Identifier"`
	Name        string        `label:"Name"`
}

// EventGCPhasePauseLevel3 is jdk.GCPhasePauseLevel3: a step within a step of level 2.
type EventGCPhasePauseLevel3 struct {
	_ struct{} `jfr:"jdk.GCPhasePauseLevel3" label:"GC Phase Pause Level 3" category:"Java Virtual Machine,GC,Phases" settings:"threshold=0 ns,enabled=false"`

	StartTime   time.Time     `label:"Start Time"`
	Duration    time.Duration `label:"Duration"`
	EventThread *Thread       `label:"Event Thread" description:"Thread in which event was committed in"`
	GCID        uint32        `jfr:"gcId,marker=jdk.types.GcId" label:"GC Identifier"`
	Name        string        `label:"Name"`
}

// EventGCPhasePauseLevel4 is jdk.GCPhasePauseLevel4: a step within a step of level 3.
type EventGCPhasePauseLevel4 struct {
	_ struct{} `jfr:"jdk.GCPhasePauseLevel4" label:"GC Phase Pause Level 4" category:"Java Virtual Machine,GC,Phases" settings:"threshold=0 ns,enabled=false"`

	StartTime   time.Time     `label:"Start Time"`
	Duration    time.Duration `label:"Duration"`
	EventThread *Thread       `label:"Event Thread" description:"Thread in which event was committed in"`
	GCID        uint32        `jfr:"gcId,marker=jdk.types.GcId" label:"GC Identifier"`
	Name        string        `label:"Name"`
}

// EventGarbageCollection is jdk.GarbageCollection: one collection with all its pauses.
// The Duration of a concurrent collection is not a pause.
type EventGarbageCollection struct {
	_ struct{} `jfr:"jdk.GarbageCollection" label:"Garbage Collection" description:"Garbage collection performed by the JVM" category:"Java Virtual Machine,GC,Collector" settings:"threshold=0 ns,enabled=false"`

	StartTime    time.Time     `label:"Start Time"`
	Duration     time.Duration `label:"Duration"`
	EventThread  *Thread       `label:"Event Thread" description:"Thread in which event was committed in"`
	GCID         uint32        `jfr:"gcId,marker=jdk.types.GcId" label:"GC Identifier"`
	Name         string        `jfr:",pool=jdk.types.GCName" label:"Name" description:"The name of the Garbage Collector"`
	Cause        string        `jfr:",pool=jdk.types.GCCause" label:"Cause" description:"The reason for triggering this Garbage Collection"`
	SumOfPauses  time.Duration `jfr:",marker=jdk.jfr.Unsigned" label:"Sum of Pauses" description:"Sum of all the times in which Java execution was paused during the garbage collection"`
	LongestPause time.Duration `jfr:",marker=jdk.jfr.Unsigned" label:"Longest Pause" description:"Longest individual pause during the garbage collection"`
}

// EventGCPhaseWorkItem is jfrkit.GCPhaseWorkItem: something that one worker
// counted in one phase, such as scanned cards. HotSpot has these only in its log.
// StartTime lies within the pause.
type EventGCPhaseWorkItem struct {
	_ struct{} `jfr:"jfrkit.GCPhaseWorkItem" label:"GC Phase Work Item" description:"Work counted by one worker in one parallel phase" category:"Java Virtual Machine,GC,Phases"`

	StartTime  time.Time `label:"Start Time"`
	GCID       uint32    `jfr:"gcId,marker=jdk.types.GcId" label:"GC Identifier"`
	GCWorkerID uint32    `jfr:"gcWorkerId" label:"GC Worker Identifier"`
	Phase      string    `jfr:",pool=jfrkit.types.GCPhase" label:"Phase"`
	Name       string    `jfr:",pool=jfrkit.types.GCWorkItem" label:"Name"`
	Count      int64     `label:"Count"`
}
