package names

// Causes of collections.
const (
	SystemGC = "System.gc()"
	LockerGC = "GCLocker Initiated GC"
)

// A Trigger is a family of causes of collections.
type Trigger uint8

// The triggers.
const (
	Routine   Trigger = iota // the heap filled up, or the collector expected it to
	Explicit                 // a call of System.gc
	Tool                     // a heap dump, a histogram or a command
	Humongous                // G1 needed whole regions for one object
	Metadata                 // classes filled metaspace up to its threshold
	CodeCache                // compiled code did the same to the code cache
	Locker                   // native code let go of an array, for which the collection had waited

	Triggers = iota // their number
)

// TriggerOf returns the family of a cause.
func TriggerOf(cause string) Trigger {
	switch cause {
	case SystemGC:
		return Explicit
	case "Heap Inspection Initiated GC", "Heap Dump Initiated GC", "Diagnostic Command", "JvmtiEnv ForceGarbageCollection":
		return Tool
	case "G1 Humongous Allocation":
		return Humongous
	case "Metadata GC Threshold", "Metadata GC Clear Soft References":
		return Metadata
	case "CodeCache GC Threshold", "CodeCache GC Aggressive":
		return CodeCache
	case LockerGC:
		return Locker
	}
	return Routine
}

// NeedsHeap reports whether a full collection with this trigger shows that the heap had no room.
func (t Trigger) NeedsHeap() bool { return t == Routine || t == Humongous || t == Locker }
