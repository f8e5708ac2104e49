package names

// LogTitle returns what the GC log calls a parallel phase of G1, or "" if that is not known.
func LogTitle(phase string) string { return logTitles[phase] }

// InOptionalRound returns a phase's name with the prefix "Opt", which marks an optional round.
// HotSpot's events leave that prefix off some phases, such as Termination.
func InOptionalRound(phase string) string {
	if IsOptional(phase) {
		return phase
	}
	return "Opt" + phase
}

var logTitles = map[string]string{
	"NonJavaThreadFlushLogs":  "Non-JT Flush Logs",
	"RetireTLABsAndFlushLogs": "JT Retire TLABs And Flush Logs",
	"ResetMarkingState":       "Reset Marking State",
	"NoteStartOfMark":         "Note Start Of Mark",

	"MergeRS":  "Remembered Sets",
	"MergeER":  "Eager Reclaim",
	"MergeHCC": "Hot Card Cache",
	"MergeLB":  "Log Buffers",

	"ExtRootScan":              "Ext Root Scanning",
	"ThreadRoots":              "Thread Roots",
	"CLDGRoots":                "CLDG Roots",
	"CMRefRoots":               "CM RefProcessor Roots",
	"VM Global":                "VM Global Roots",
	"JNI Global":               "JNI Global Roots",
	"Thread OopStorage":        "Thread OopStorage Roots",
	"ThreadService OopStorage": "ThreadService OopStorage Roots",
	"JVMTI OopStorage":         "JVMTI OopStorage Roots",
	"ScanHR":                   "Scan Heap Roots",
	"CodeRoots":                "Code Root Scan",
	"ObjCopy":                  "Object Copy",
	"Termination":              "Termination",

	"OptMergeRS":     "Optional Remembered Sets",
	"OptScanHR":      "Optional Scan Heap Roots",
	"OptCodeRoots":   "Optional Code Root Scan",
	"OptObjCopy":     "Optional Object Copy",
	"OptTermination": "Optional Termination",

	"MergePSS":                       "Merge Per-Thread State",
	"RecalculateUsed":                "Recalculate Used Memory",
	"ClearLoggedCards":               "Clear Logged Cards",
	"SampleCandidates":               "Sample CSet Candidates",
	"RemoveSelfForwardingPtr":        "Remove Self Forwards",
	"RestorePreservedMarks":          "Restore Preserved Marks",
	"RestoreRetainedRegions":         "Restore Retained Regions",
	"ClearRetainedRegionsBitmap":     "Clear Retained Region Bitmaps",
	"RestoreEvacuationFailedRegions": "Restore Evacuation Failed Regions",
	"ProcessEvacuationFailedRegions": "Process Evacuation Failed Regions",
	"ResetHotCardCache":              "Reset Hot Card Cache",
	"PurgeCodeRoots":                 "Purge Code Roots",
	"UpdateDerivedPointers":          "Update Derived Pointers",
	"EagerlyReclaimHumongousObjects": "Eagerly Reclaim Humongous Objects",
	"ResetPartialArrayStateManager":  "Reset Partial Array State Manager",
	"RedirtyCards":                   "Redirty Logged Cards",
	"ResizeTLABs":                    "Resize TLABs",
	"FreeCSet":                       "Free Collection Set",
	"YoungFreeCSet":                  "Young Free Collection Set",
	"NonYoungFreeCSet":               "Non-Young Free Collection Set",
	"RebuildFreeList":                "Parallel Rebuild Free List",

	// JDK 26.
	"RetireTLABs":       "JavaThread Retire TLABs",
	"SweepRT":           "Sweep",
	"ClearPendingCards": "Clear Pending Cards",

	// JDK 12.
	"StringTableRoots":        "StringTable Roots",
	"UniverseRoots":           "Universe Roots",
	"JNIRoots":                "JNI Handles Roots",
	"ObjectSynchronizerRoots": "ObjectSynchronizer Roots",
	"ManagementRoots":         "Management Roots",
	"SystemDictionaryRoots":   "SystemDictionary Roots",
	"JVMTIRoots":              "JVMTI Roots",
	"WaitForStrongCLD":        "Wait For Strong CLD",
	"WeakCLDRoots":            "Weak CLD Roots",
	"SATBFiltering":           "SATB Filtering",
	"UpdateRS":                "Update RS",
	"ScanHCC":                 "Scan HCC",
	"ScanRS":                  "Scan RS",
	"OptScanRS":               "Optional Scan RS",
}

// AllEvacuation names the row of a comparison that takes young, concurrent-start,
// prepare-mixed and mixed pauses together. Each of those kinds also has a row of its own.
const AllEvacuation = "all evacuation"
