package timeline

import "time"

// A Timeline is every collection, stop and stall of a recording.
type Timeline struct {
	JVMs        []*JVM // more than one if recordings were joined
	Collections []Collection
	Stops       []Stop
	Stalls      []Stall
}

// A JVM describes the process that a collection ran in, as far as the recording tells.
type JVM struct {
	Name      string
	Version   string
	Collector string // such as "G1", "Shenandoah", "ZGC", "Parallel" or "Serial"

	// FileStart is when the file's first chunk begins, whichever JVM wrote that.
	FileStart time.Time

	// Recorded is the time that the recording covers, in order.
	// It has several periods if chunks, or the ends of chunks, are missing in between.
	Recorded []Period

	// ParallelEvents tells why there may be no spans: it is the setting of jdk.GCPhaseParallel.
	ParallelEvents Setting

	MaxHeap    int64 // in bytes; zero if not recorded
	MaxYoung   int64 // the young generation's part of MaxHeap; zero if not recorded
	Processors int   // the hardware threads, or the fewer that a container allows; zero if not recorded

	// Stalls counts the times that a thread waited for ZGC to free memory, which are not pauses.
	// StallTime is their sum over all threads.
	Stalls                  int
	StallTime, LongestStall time.Duration

	// PauseEvents tells why there may be no pauses: it is the setting of jdk.GCPhasePause or
	// jdk.GarbageCollection, whichever lets more through. It is [On] if there are spans.
	PauseEvents Setting

	// StopEvents tells which stops may be missing: it is the setting of jdk.SafepointBegin
	// or jdk.ExecuteVMOperation, whichever lets less through. The JDK's default is [Thresholded], at 10 ms.
	StopEvents Setting

	// Flags are the recorded -XX options that bear on the collector, such as "ParallelGCThreads".
	// A value is "true", "false" or a number.
	Flags map[string]string

	Threads, Classes int // the most that were alive at one time; zero if not recorded
}

// A Period is a stretch of wall-clock time, in UTC.
type Period struct{ Start, End time.Time }

// A Setting says whether an event type was being recorded.
type Setting string

// The settings. The empty one means that the recording does not tell.
const (
	On          Setting = "on"
	Thresholded Setting = "thresholded" // on, but short events were left out
	Off         Setting = "off"
	Unsupported Setting = "unsupported" // the producer has no such event type
)

// A Collection is everything recorded under one gcId of one JVM.
// A concurrent collection has several pauses, or none, and others may run inside it.
type Collection struct {
	GCID  uint32
	JVM   *JVM
	Name  string // such as "G1New"; empty if the recording ends before the collection does
	Cause string

	Start    time.Time // in UTC
	Duration time.Duration

	HeapBefore, HeapAfter int64 // bytes in use; zero if not recorded

	Pauses []Pause // in time order

	// Caller is the method that called System.gc, with its line: "app.Cache.flush:42". It is empty if not recorded.
	Caller string

	// The reference objects that the collection discovered; zero if not recorded.
	SoftReferences, WeakReferences, FinalReferences, PhantomReferences int64
}

// A Pause is one stretch of a collection in which the application is stopped.
type Pause struct {
	Name             string // such as "GC Pause" or "Pause Remark"
	Kind             Kind
	EvacuationFailed bool
	Inferred         bool // the pause has no event of its own; its bounds come from what does exist

	Start    time.Time // in UTC
	Duration time.Duration

	// Levels are the steps of the pause as a whole, ordered by Offset, parents first.
	// Depth is 0 for jdk.GCPhasePauseLevel1, Worker is 0 and Round is Main.
	Levels []Span

	// Spans are the workers' phases, ordered by Worker, then by Offset, parents first.
	Spans []Span

	// WorkItems are ordered by Phase, then by Name, then by Worker.
	WorkItems []WorkItem

	CPU       *CPUTime   // nil if not recorded
	Survivors *Survivors // nil if not recorded, or if the pause does not collect the young generation by copying
}

// CPUTime is the processor time that the whole process used during a pause.
// Each of User and System counts in steps of 10 ms, so a short pause has zero or one step.
type CPUTime struct {
	User, System time.Duration
	Processors   int // as [JVM.Processors]
}

// Survivors are the objects that a young or mixed pause found alive, in bytes. A figure that is not known is -1.
type Survivors struct {
	Copied int64

	// Promoted is the part that moved from the young generation to the old. It is not
	// known for a mixed pause, whose events include what moves within the old generation.
	Promoted int64

	// Ages is what stayed young, by the number of pauses that it has survived, from 1 up to the highest.
	Ages []int64

	Workers int // the most threads that may have shared the copying; zero if not recorded
}

// A Kind says what a pause was for.
type Kind string

// The kinds of pause. More may be added.
const (
	Young           Kind = "young"
	ConcurrentStart Kind = "concurrent-start"
	PrepareMixed    Kind = "prepare-mixed"
	Mixed           Kind = "mixed"
	Remark          Kind = "remark"
	Cleanup         Kind = "cleanup"
	Full            Kind = "full"
	Degenerated     Kind = "degenerated"
	Other           Kind = "other" // known by its Name, like the short pauses of Shenandoah and ZGC
)

// A Span is one stretch of time that one worker spent in one phase.
type Span struct {
	Name     string // without indentation or trailing space
	Thread   string
	Worker   int // a slot in one task: the same number can be several threads in one pause
	Depth    int // the number of the same worker's spans that enclose this one
	Round    Round
	Offset   time.Duration // from the start of the pause
	Duration time.Duration
}

func (s *Span) end() time.Duration { return s.Offset + s.Duration }

// A Round tells apart the evacuation rounds of a G1 pause, which reuse phase names.
type Round uint8

// The rounds, in the order in which they run.
const (
	Main       Round = iota // also every phase outside evacuation
	Optional                // old regions taken on because time was left
	References              // referents kept alive by reference processing
)

// String returns "main", "optional" or "references".
func (r Round) String() string {
	switch r {
	case Optional:
		return "optional"
	case References:
		return "references"
	}
	return "main"
}

// A WorkItem is something that one worker counted in one phase.
type WorkItem struct {
	Phase  string // such as "ScanHR"
	Name   string // such as "Scanned Cards"
	Worker int
	Count  int64
}
