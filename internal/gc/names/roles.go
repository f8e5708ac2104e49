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
		"SoftReference", "WeakReference", "FinalReference", "PhantomReference", "JNI Weak Reference":
		return true
	}
	return strings.HasPrefix(level, "Notify ") || strings.HasSuffix(level, "Reference Processing")
}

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

// ScansRoots reports whether a parallel phase of Shenandoah scans or updates roots.
func ScansRoots(phase string) bool { return strings.HasSuffix(phase, " Roots") }

// RunsConcurrently reports whether a parallel phase of Shenandoah runs beside the application.
func RunsConcurrently(phase string) bool { return strings.HasPrefix(phase, "Concurrent ") }
