package g1

import (
	"slices"

	"github.com/jfrkit/jfrkit/gcphase/internal/record"
)

// A jdk is how one release arranges, names and logs the collector's work.
type jdk struct {
	stages  []*stage // of a young pause
	globals int      // groups of global roots that the stages scan

	hotCardCache bool

	decimals        string // format of a time in the log
	untimedCodeRoot bool   // the log books the scanning of code roots under GC Worker Other
	failureSuffix   string // ends the title of a pause whose evacuation failed; if empty, a line of its own says so

	fullCause   string
	prepareName string // the second phase of a full collection
	resetName   string // its fifth, if there is one
	rebuildName string // the phase of a marking cycle that follows Remark
	clearsLast  bool   // a cycle clears the claimed marks at its end, not at its start

	remarkOperation, cleanupOperation string
}

func newJDK(release int, o Options) *jdk {
	j := &jdk{
		globals:      1, // the classes' static fields
		hotCardCache: !o.NoHotCardCache,
		decimals:     "%4.1f",
		fullCause:    "G1 Compaction Pause",
		prepareName:  "Phase 2: Prepare for compaction",
		rebuildName:  "Concurrent Rebuild Remembered Sets",

		remarkOperation:  "G1PauseRemark",
		cleanupOperation: "G1PauseCleanup",
	}
	switch release {
	case 12:
		j.fullCause, j.remarkOperation, j.cleanupOperation = evacuationCause, "CGC_Operation", "CGC_Operation"
		j.stages = j.stages12(o)
	case 17:
		j.stages = j.stages17()
	default:
		j.hotCardCache, j.untimedCodeRoot = false, true
		j.decimals = "%4.2f"
		j.prepareName, j.resetName = "Phase 2: Prepare compaction", "Phase 5: Reset Metadata"
		j.clearsLast, j.rebuildName = true, "Concurrent Rebuild Remembered Sets and Scrub Regions"
		if release == 21 {
			j.stages, j.failureSuffix = j.stages21(), " (Evacuation Failure)"
		} else {
			j.stages, j.failureSuffix = j.stages25(), " (Evacuation Failure: Allocation)"
		}
	}
	return j
}

func (j *jdk) stages12(o Options) []*stage {
	roots := []*step{
		classRoots(false), threads(), j.roots(universeRoots), j.roots(jniRoots), j.roots(synchronizerRoots),
		j.roots(managementRoots), j.roots(jvmtiRoots),
	}
	if o.AOT {
		roots = append(roots, j.roots(aotCodeRoots))
	}
	roots = append(roots, j.roots(dictionaryRoots), j.roots(stringTableRoots), j.roots(cmRefRoots),
		&step{phase: waitForStrongCLD, run: (*worker).awaitClassRoots, trace: true},
		j.roots(weakCLDRoots),
		&step{phase: satbFiltering, run: bookkeepThreads, trace: true})

	return []*stage{
		top("Pre Evacuate Collection Set",
			serial("Prepare TLABs", (*collector).retireTLABs),
			serial("Choose Collection Set", (*collector).chooseCSet),
			serial("Humongous Register", (*collector).registerRegions),
			clearClaimedMarks()),
		evacuate(roots, nil,
			&step{phase: scanHCC, run: (*worker).scanHotCards, when: (*collector).cachesHotCards},
			&step{phase: updateRS, run: (*worker).scanLoggedCards},
			&step{phase: scanRS, run: (*worker).scanRemSets, ownEvents: true},
			&step{phase: codeRoots12, run: (*worker).scanCodeRoots, ownEvents: true}),
		{title: "Evacuate Optional Collection Set", level: record.Info, when: (*collector).hasTimeLeft, serial: (*collector).addOptionalRegions, task: []*step{
			{phase: optScanRS, run: (*worker).scanOptionalRoots},
			{phase: optObjCopy, run: (*worker).evacuateFollowers, ownEvents: true},
			{phase: optTermination},
		}},
		top("Post Evacuate Collection Set",
			serial("Reference Processing", (*collector).processReferences),
			weakProcessing(),
			&stage{title: "String Dedup Fixup", when: func(*collector) bool { return o.StringDedup }, task: []*step{
				{phase: dedupQueueFixup, run: sweepWeakTable(dedupQueue)},
				{phase: dedupTableFixup, run: sweepWeakTable(dedupTable)},
			}},
			&stage{title: "Clear Card Table", serial: (*collector).resetHotCards, task: []*step{{run: (*worker).clearCards}}},
			&stage{title: "Evacuation Failure", when: (*collector).failed, stages: []*stage{
				{title: "Remove Self Forwards", level: record.Trace, task: []*step{{run: (*worker).removeSelfForwards}}},
				{task: []*step{{run: (*worker).restoreHeaders}}},
			}},
			serial("Merge Per-Thread State", func(c *collector) { c.mergeWorkers(c.Main()) }),
			&stage{title: "Redirty Cards", task: []*step{{phase: redirtyCards12, run: (*worker).redirty, trace: true}}},
			&stage{title: "Free Collection Set", task: []*step{
				{phase: youngFreeCSet, run: (*worker).freeRegionsWithCopies, ownEvents: true, trace: true, skippable: true},
				{phase: nonYoungFreeCSet, trace: true, skippable: true},
			}},
			serial("Start New Collection Set", (*collector).prepareForMutator),
			serial("Resize TLABs", (*collector).visitThreads)),
	}
}

func (j *jdk) stages17() []*stage {
	return []*stage{
		top("Pre Evacuate Collection Set",
			serial("Prepare TLABs", (*collector).retireTLABs),
			serial("Choose Collection Set", (*collector).chooseCSet),
			serial("Region Register", (*collector).registerRegions),
			clearClaimedMarks()),
		mergeHeapRoots(),
		j.evacuateHeapRoots(true),
		mergeOptionalRoots(),
		evacuateOptional(true),
		top("Post Evacuate Collection Set",
			serial("Reference Processing", (*collector).processReferences),
			weakProcessing(),
			cleanup1(
				&step{phase: removeSelfForwards, run: (*worker).removeSelfForwards, when: (*collector).failed},
				&step{phase: clearLoggedCards, run: (*worker).clearCards}),
			cleanup2(
				&step{phase: resetHotCardCache, run: (*worker).resetHotCards, when: (*collector).cachesHotCards, single: true},
				&step{phase: purgeCodeRoots, run: bookkeepRegions, single: true},
				&step{phase: updateDerived, run: bookkeepThreads, single: true},
				&step{phase: restoreMarks, run: (*worker).restoreHeaders, when: (*collector).failed},
				&step{phase: redirtyCards, run: (*worker).redirty}),
			rebuild(),
			serial("Start New Collection Set", (*collector).prepareForMutator),
			serial("Resize TLABs", (*collector).visitThreads)),
	}
}

func (j *jdk) stages21() []*stage {
	return j.stagesSince21("", restoreRetainedRegions,
		&step{phase: restoreMarks, run: (*worker).restoreHeaders, when: (*collector).failed},
		&step{phase: clearRetainedBitmaps, run: bookkeepRegions, when: func(c *collector) bool { return c.failed() && !c.startsMarking() }})
}

func (j *jdk) stages25() []*stage {
	return j.stagesSince21("Prepare Concurrent Start", restoreFailedRegions,
		&step{phase: resetPartialArrays, run: bookkeepThreads, single: true, trace: true},
		&step{phase: processFailedRegions, run: (*worker).restoreHeaders, when: (*collector).failed})
}

// stagesSince21 returns the pause of JDK 21 and 25, which differ in one title of the log, in the
// phase that mends regions after an evacuation failure, and in some steps of the second cleanup.
func (j *jdk) stagesSince21(concurrentStart string, restoreRegions *phase, cleanup ...*step) []*stage {
	return []*stage{
		top("Pre Evacuate Collection Set",
			&stage{title: "Pre Evacuate Prepare", serial: (*collector).retireTLABs, workers: 2, task: []*step{
				{phase: flushLogs, run: bookkeepRegions, single: true},
				{phase: retireTLABs, run: bookkeepThreads},
			}},
			serial("Choose Collection Set", (*collector).chooseCSet),
			serial("Region Register", (*collector).registerRegions),
			&stage{title: concurrentStart, when: (*collector).startsMarking, workers: 2, task: []*step{
				{phase: resetMarkingState, run: bookkeepThreads, single: true},
				{phase: noteStartOfMark, run: bookkeepRegions},
			}}),
		mergeHeapRoots(),
		j.evacuateHeapRoots(false),
		mergeOptionalRoots(),
		evacuateOptional(false),
		top("Post Evacuate Collection Set",
			serial("Reference Processing", (*collector).processReferences),
			weakProcessing(),
			cleanup1(
				&step{phase: sampleCandidates, run: bookkeepRegions, when: (*collector).preparesMixed, single: true},
				&step{phase: clearLoggedCards, run: (*worker).clearCards},
				&step{phase: restoreRegions, run: (*worker).removeSelfForwards, when: (*collector).failed}),
			cleanup2(slices.Concat(
				[]*step{{phase: updateDerived, run: bookkeepThreads, single: true}},
				cleanup,
				[]*step{{phase: redirtyCards, run: (*worker).redirty}, {phase: resizeTLABs, run: bookkeepThreads}})...),
			rebuild(),
			serial("Prepare For Mutator", (*collector).prepareForMutator)),
	}
}

// The stages and steps that several releases share.

func top(title string, stages ...*stage) *stage {
	return &stage{title: title, level: record.Info, stages: stages}
}

func serial(title string, f func(*collector)) *stage { return &stage{title: title, serial: f} }

func clearClaimedMarks() *stage {
	return &stage{title: "Clear Claimed Marks", when: (*collector).startsMarking, serial: (*collector).clearClaimedMarks}
}

func weakProcessing() *stage {
	return &stage{title: "Weak Processing", workers: 2, task: []*step{{run: sweepWeakTable(vmWeak)}}}
}

func mergeHeapRoots() *stage {
	return &stage{title: "Merge Heap Roots", level: record.Info, stages: []*stage{
		{task: []*step{
			{phase: mergeRS, run: (*worker).mergeRemSets},
			{phase: mergeHCC, run: (*worker).mergeHotCards, when: (*collector).cachesHotCards},
			{phase: mergeLB, run: (*worker).mergeLoggedCards},
		}},
		{serial: (*collector).divideCards},
	}}
}

func mergeOptionalRoots() *stage {
	return &stage{title: "Merge Optional Heap Roots", level: record.Info, when: (*collector).hasTimeLeft, stages: []*stage{
		serial("Prepare Optional Merge Heap Roots", (*collector).addOptionalRegions),
		{task: []*step{{phase: optMergeRS, run: (*worker).mergeRemSets}}},
		{serial: (*collector).divideCards},
	}}
}

// evacuate returns the main round. The log shows the items of copyItems under Object Copy.
func evacuate(roots []*step, copyItems *phase, scans ...*step) *stage {
	task := []*step{
		{phase: workerStart, run: (*worker).noteStart, ownEvents: true, trace: true},
		{phase: extRootScan, run: (*worker).runWithin, within: roots},
	}
	task = append(append(task, scans...),
		&step{phase: objCopy, run: (*worker).evacuateFollowers, ownEvents: true, itemsOf: copyItems},
		&step{phase: termination},
		&step{phase: workerOther},
		&step{phase: workerTotal},
		&step{phase: workerEnd, run: (*worker).noteEnd, ownEvents: true, trace: true})
	return &stage{title: "Evacuate Collection Set", level: record.Info, task: task, evacuates: true}
}

func (j *jdk) evacuateHeapRoots(eventPerRegion bool) *stage {
	roots := []*step{
		threads(), classRoots(!eventPerRegion), j.roots(vmGlobal), j.roots(threadStorage), j.roots(threadService),
		j.roots(jvmtiStorage), j.roots(jniGlobal), j.roots(cmRefRoots),
	}
	roots[len(roots)-1].single = !eventPerRegion
	// What copying counts is logged under MergePSS, which counts nothing itself.
	return evacuate(roots, mergePSS,
		&step{phase: scanHR, run: (*worker).scanCards, ownEvents: eventPerRegion},
		&step{phase: codeRoots, run: (*worker).scanCodeRoots, ownEvents: eventPerRegion})
}

func evacuateOptional(eventPerRegion bool) *stage {
	return &stage{title: "Evacuate Optional Collection Set", level: record.Info, when: (*collector).inOptionalRound, task: []*step{
		{phase: optScanHR, run: (*worker).scanOptionalCards, ownEvents: eventPerRegion},
		{phase: optCodeRoots, run: (*worker).scanCodeRoots, ownEvents: eventPerRegion},
		{phase: optObjCopy, run: (*worker).evacuateFollowers, ownEvents: true},
		{phase: optTermination},
	}}
}

func cleanup1(steps ...*step) *stage {
	return &stage{title: "Post Evacuate Cleanup 1", task: append([]*step{
		{phase: mergePSS, run: func(w *worker) { w.c.mergeWorkers(w.Worker) }, single: true, itemsOf: objCopy},
		{phase: recalculateUsed, run: bookkeepRegions, single: true},
	}, steps...)}
}

func cleanup2(steps ...*step) *stage {
	return &stage{title: "Post Evacuate Cleanup 2", task: append(steps, &step{phase: freeCSet, run: (*worker).freeRegions, within: []*step{
		{phase: youngFreeCSet, trace: true, skippable: true},
		{phase: nonYoungFreeCSet, trace: true, skippable: true},
	}})}
}

func rebuild() *stage {
	return &stage{title: "Rebuild Free List", task: []*step{{phase: rebuildFreeList, run: bookkeepRegions, trace: true}}}
}

func threads() *step { return &step{phase: threadRoots, run: (*worker).scanStacks, trace: true} }

func classRoots(single bool) *step {
	return &step{phase: cldgRoots, run: (*worker).scanClassRoots, single: single, trace: true}
}

// roots returns a step that scans a further group of global roots.
func (j *jdk) roots(p *phase) *step {
	group := j.globals
	j.globals++
	return &step{phase: p, run: func(w *worker) { w.scanRoots(w.c.App.Globals[group : group+1]) }, trace: true}
}
