package timeline

import "time"

// A Stop is a stretch of time in which the application could not run: a safepoint, from the request
// that all threads stop to the end of the GC pause or other VM operation that it was for.
//
// The stops of one JVM do not overlap, and each of its pauses lies in one. A stop has only the
// parts that were recorded, so their sum is a lower bound; see [JVM.StopEvents].
type Stop struct {
	JVM  *JVM
	Kind StopKind

	Start    time.Time // in UTC
	Duration time.Duration

	// The parts of Duration spent waiting for threads to stop, and in GC pauses. The rest is the operation's.
	Reaching, Paused time.Duration

	Operation string // the VM operation, such as "ThreadDump"; empty if not recorded
	Thread    string // that asked for the operation; empty if not recorded

	// The collection with the longest pause in the stop, if Paused is not zero.
	GCID  uint32
	Cause string
}

// A StopKind says what took most of a stop.
type StopKind string

// The kinds of stop. More may be added.
const (
	SafepointStop StopKind = "safepoint"    // waiting for threads to stop
	GCStop        StopKind = "gc"           // collecting garbage
	OperationStop StopKind = "vm-operation" // any other work at a safepoint
)

// A Stall is one thread's wait for ZGC to free memory. Other threads go on meanwhile, so it is no [Stop].
type Stall struct {
	JVM *JVM

	Start    time.Time // in UTC
	Duration time.Duration

	Thread string
	Size   int64 // of the page that the thread needed, in bytes

	// Site is the innermost method of the application that was allocating, with its line,
	// in the form of [Collection.Caller]. It is empty if no stack trace was recorded.
	Site string
}
