package g1

import (
	"cmp"
	"slices"
)

// A phase is a kind of work that is timed for each worker.
type phase struct {
	name  string   // of its work items and, as a rule, its events; empty if it appears only in the log
	title string   // in the log
	items []string // what the workers count
	index int
}

// phases are all that any JDK has.
var phases []*phase

func newPhase(name, title string, items ...string) *phase {
	p := &phase{name, title, items, len(phases)}
	phases = append(phases, p)
	return p
}

// The work items.
const (
	mergedSparse     = "Merged Sparse"
	mergedFine       = "Merged Fine"
	mergedCoarse     = "Merged Coarse"
	dirtyCards       = "Dirty Cards"
	skippedCards     = "Skipped Cards"
	scannedCards     = "Scanned Cards"
	claimedCards     = "Claimed Cards"
	claimedChunks    = "Claimed Chunks"
	processedBuffers = "Processed Buffers"
	redirtiedCards   = "Redirtied Cards"
	copiedBytes      = "Copied Bytes"
	labWaste         = "LAB Waste"
	labUndoWaste     = "LAB Undo Waste"

	maxItems = 4 // in one phase
)

var (
	flushLogs         = newPhase("NonJavaThreadFlushLogs", "Non-JT Flush Logs")
	retireTLABs       = newPhase("RetireTLABsAndFlushLogs", "JT Retire TLABs And Flush Logs")
	resetMarkingState = newPhase("ResetMarkingState", "Reset Marking State")
	noteStartOfMark   = newPhase("NoteStartOfMark", "Note Start Of Mark")

	mergeRS  = newPhase("MergeRS", "Remembered Sets", mergedSparse, mergedFine, mergedCoarse, dirtyCards)
	mergeHCC = newPhase("MergeHCC", "Hot Card Cache", dirtyCards, skippedCards)
	mergeLB  = newPhase("MergeLB", "Log Buffers", dirtyCards, skippedCards)

	workerStart = newPhase("", "GC Worker Start")
	workerOther = newPhase("", "GC Worker Other")
	workerTotal = newPhase("", "GC Worker Total")
	workerEnd   = newPhase("", "GC Worker End")

	extRootScan   = newPhase("ExtRootScan", "Ext Root Scanning")
	threadRoots   = newPhase("ThreadRoots", "Thread Roots")
	cldgRoots     = newPhase("CLDGRoots", "CLDG Roots")
	cmRefRoots    = newPhase("CMRefRoots", "CM RefProcessor Roots")
	vmGlobal      = newPhase("VM Global", "VM Global Roots")
	threadStorage = newPhase("Thread OopStorage", "Thread OopStorage Roots")
	threadService = newPhase("ThreadService OopStorage", "ThreadService OopStorage Roots")
	jvmtiStorage  = newPhase("JVMTI OopStorage", "JVMTI OopStorage Roots")
	jniGlobal     = newPhase("JNI Global", "JNI Global Roots")

	scanHR      = newPhase("ScanHR", "Scan Heap Roots", scannedCards, claimedChunks)
	codeRoots   = newPhase("CodeRoots", "Code Root Scan")
	objCopy     = newPhase("ObjCopy", "Object Copy", copiedBytes, labWaste, labUndoWaste)
	termination = newPhase("Termination", "Termination", "Termination Attempts")

	optMergeRS     = newPhase("OptMergeRS", "Optional Remembered Sets", mergedSparse, mergedFine, mergedCoarse, dirtyCards)
	optScanHR      = newPhase("OptScanHR", "Optional Scan Heap Roots", scannedCards, claimedChunks)
	optCodeRoots   = newPhase("OptCodeRoots", "Optional Code Root Scan")
	optObjCopy     = newPhase("OptObjCopy", "Optional Object Copy")
	optTermination = newPhase("OptTermination", "Optional Termination", "Optional Termination Attempts")

	mergePSS             = newPhase("MergePSS", "Merge Per-Thread State")
	recalculateUsed      = newPhase("RecalculateUsed", "Recalculate Used Memory")
	sampleCandidates     = newPhase("SampleCandidates", "Sample CSet Candidates")
	clearLoggedCards     = newPhase("ClearLoggedCards", "Clear Logged Cards")
	removeSelfForwards   = newPhase("RemoveSelfForwardingPtr", "Remove Self Forwards")
	restoreMarks         = newPhase("RestorePreservedMarks", "Restore Preserved Marks")
	restoreFailedRegions = newPhase("RestoreEvacuationFailedRegions", "Restore Evacuation Failed Regions")
	processFailedRegions = newPhase("ProcessEvacuationFailedRegions", "Process Evacuation Failed Regions")
	resetHotCardCache    = newPhase("ResetHotCardCache", "Reset Hot Card Cache")
	purgeCodeRoots       = newPhase("PurgeCodeRoots", "Purge Code Roots")
	updateDerived        = newPhase("UpdateDerivedPointers", "Update Derived Pointers")
	resetPartialArrays   = newPhase("ResetPartialArrayStateManager", "Reset Partial Array State Manager")
	redirtyCards         = newPhase("RedirtyCards", "Redirty Logged Cards", redirtiedCards)
	resizeTLABs          = newPhase("ResizeTLABs", "Resize TLABs")
	freeCSet             = newPhase("FreeCSet", "Free Collection Set")
	youngFreeCSet        = newPhase("YoungFreeCSet", "Young Free Collection Set")
	nonYoungFreeCSet     = newPhase("NonYoungFreeCSet", "Non-Young Free Collection Set")
	rebuildFreeList      = newPhase("RebuildFreeList", "Parallel Rebuild Free List")
)

// The phases that only JDK 12 has, or that it titles otherwise.
var (
	universeRoots     = newPhase("UniverseRoots", "Universe Roots")
	jniRoots          = newPhase("JNIRoots", "JNI Handles Roots")
	synchronizerRoots = newPhase("ObjectSynchronizerRoots", "ObjectSynchronizer Roots")
	managementRoots   = newPhase("ManagementRoots", "Management Roots")
	jvmtiRoots        = newPhase("JVMTIRoots", "JVMTI Roots")
	aotCodeRoots      = newPhase("AOTCodeRoots", "AOT Root Scan")
	dictionaryRoots   = newPhase("SystemDictionaryRoots", "SystemDictionary Roots")
	stringTableRoots  = newPhase("StringTableRoots", "StringTable Roots")
	waitForStrongCLD  = newPhase("WaitForStrongCLD", "Wait For Strong CLD")
	weakCLDRoots      = newPhase("WeakCLDRoots", "Weak CLD Roots")
	satbFiltering     = newPhase("SATBFiltering", "SATB Filtering")
	scanHCC           = newPhase("ScanHCC", "Scan HCC")
	updateRS          = newPhase("UpdateRS", "Update RS", processedBuffers, scannedCards, skippedCards)
	scanRS            = newPhase("ScanRS", "Scan RS", scannedCards, claimedCards, skippedCards)
	optScanRS         = newPhase("OptScanRS", "Optional Scan RS", scannedCards, claimedCards, skippedCards)
	codeRoots12       = newPhase("CodeRoots", "Code Root Scanning")
	dedupQueueFixup   = newPhase("StringDedupQueueFixup", "Queue Fixup")
	dedupTableFixup   = newPhase("StringDedupTableFixup", "Table Fixup")
	redirtyCards12    = newPhase("RedirtyCards", "Parallel Redirty", redirtiedCards)
)

// The phases that only JDK 21 has.
var (
	restoreRetainedRegions = newPhase("RestoreRetainedRegions", "Restore Retained Regions")
	clearRetainedBitmaps   = newPhase("ClearRetainedRegionsBitmap", "Clear Retained Region Bitmaps")
)

// An item is one of the things that a phase counts.
type item struct {
	phase *phase
	index int
}

func (i item) name() string { return i.phase.items[i.index] }

// sortedItems returns all items, by the name of the phase and then by their own.
func sortedItems() []item {
	var items []item
	for _, p := range phases {
		for i := range p.items {
			items = append(items, item{p, i})
		}
	}
	slices.SortFunc(items, func(a, b item) int {
		return cmp.Or(cmp.Compare(a.phase.name, b.phase.name), cmp.Compare(a.name(), b.name()))
	})
	return items
}
