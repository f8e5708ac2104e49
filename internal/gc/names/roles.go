// Package names says what HotSpot's names for phases and collectors mean.
// A name that it does not know has no special meaning, and is never an error.
package names

import "strings"

// The phases that mark the course of an evacuation round.
const (
	ExtRootScan = "ExtRootScan"
	ObjCopy     = "ObjCopy"
	Termination = "Termination"
)

// A Step is a phase's place in one of G1's evacuation rounds.
type Step uint8

// The steps, in the order in which each worker takes them.
const (
	NoStep Step = iota // the phase is not part of a round
	ScanRoots
	ScanHotCards
	UpdateCards
	ScanHeap
	ScanCode
	Copy
	Terminate
)

// StepOf returns a parallel phase's place in an evacuation round, or NoStep.
func StepOf(phase string) Step {
	switch phase {
	case ExtRootScan:
		return ScanRoots
	case "ScanHCC":
		return ScanHotCards
	case "UpdateRS":
		return UpdateCards
	case "ScanHR", "ScanRS", "OptScanHR", "OptScanRS":
		return ScanHeap
	case "CodeRoots", "OptCodeRoots":
		return ScanCode
	case ObjCopy, "OptObjCopy":
		return Copy
	case Termination, "OptTermination":
		return Terminate
	}
	return NoStep
}

// Copies reports whether objects are copied in s. That includes the scans, since a worker
// copies what it finds as it goes. So only the total of these steps says how much it worked.
func (s Step) Copies() bool { return s != NoStep && s != Terminate }

// IsOptional reports whether a phase occurs only in a round over optional regions.
func IsOptional(phase string) bool {
	return len(phase) > 3 && phase[:3] == "Opt" && 'A' <= phase[3] && phase[3] <= 'Z'
}

// RepairsFailure reports whether a phase runs only after an evacuation failure.
func RepairsFailure(phase string) bool {
	switch phase {
	case "RemoveSelfForwardingPtr", "RestoreRetainedRegions", "RestoreEvacuationFailedRegions":
		return true
	}
	return false
}

// ProcessesReferences reports whether a pause level processes soft, weak, final or phantom references.
func ProcessesReferences(level string) bool {
	switch level {
	case "Reconsider SoftReferences", "Weak References",
		"SoftReference", "WeakReference", "FinalReference", "PhantomReference", "JNI Weak Reference", "References":
		return true
	}
	return strings.HasPrefix(level, "Notify ") || strings.HasSuffix(level, "Reference Processing")
}

// WeakProcessing is the level that clears the JVM's own weak references, such as those to interned strings.
const WeakProcessing = "Weak Processing"

// CompactsHeap reports whether a pause level belongs to a full collection.
func CompactsHeap(level string) bool {
	return level == "Phase 1: Mark live objects" || level == "Summary Phase"
}

// TracesHeap reports whether a parallel phase of Shenandoah marks, copies or updates live objects.
func TracesHeap(phase string) bool {
	switch phase {
	case "Finish Mark", "Degen STW Mark", "Evacuation", "Update References":
		return true
	}
	return false
}

// VisitsLiveObjects reports whether a pause level marks or copies live objects.
func VisitsLiveObjects(level string) bool {
	switch level {
	case "Scavenge", "Finalize Marking", "Rescan (parallel)", "Rescan (non-parallel)":
		return true
	}
	return TracesHeap(level)
}

// UnloadsClasses reports whether a pause level looks for dead classes and compiled code, or frees them.
func UnloadsClasses(level string) bool {
	switch level {
	case "Class Unloading", "class unloading", "Unloading", "System Dictionary Unloading", "Purge Metaspace", "System Purge", "Unload Classes":
		return true
	}
	return false
}

// ScansRoots reports whether a phase or a level of Shenandoah scans or updates roots.
func ScansRoots(phase string) bool { return strings.HasSuffix(phase, " Roots") }

// ScansCode reports whether a parallel phase scans compiled code for pointers into the heap.
func ScansCode(phase string) bool {
	return StepOf(phase) == ScanCode || strings.HasSuffix(phase, " Code Cache Roots")
}

// RunsConcurrently reports whether a phase that is recorded as part of a pause really runs beside
// the application. Shenandoah does that with some workers' phases, and JDK 11 with precleaning.
func RunsConcurrently(phase string) bool {
	return strings.HasPrefix(phase, "Concurrent ") || strings.HasPrefix(phase, "Preclean ")
}

// HoldsStaticFields reports whether a group of G1's roots is that of the classes and their loaders.
func HoldsStaticFields(phase string) bool {
	return phase == "CLDGRoots" || phase == "SystemDictionaryRoots"
}
