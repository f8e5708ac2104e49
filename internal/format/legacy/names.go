package legacy

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/jfrkit/jfrkit/internal/format/jdkrule"
)

const hotSpot = "http://www.oracle.com/hotspot/"

// The events that get more than a new name.
const (
	activeSetting   = "jdk.ActiveSetting"
	exceptionThrow  = "jdk.JavaExceptionThrow"
	codeCacheFigure = "jdk.CodeCacheStatistics"
	dataLoss        = "jdk.DataLoss"
)

// modernEvents has what follows "jdk." in today's name of an event, by what follows [hotSpot] in its URI.
// No rule gives these. They are the ones that JDK Mission Control uses, so that counts agree.
var modernEvents = map[string]string{
	"jdk/java/error_throw":           "JavaErrorThrow",
	"jdk/java/exception_throw":       "JavaExceptionThrow",
	"jdk/java/file_read":             "FileRead",
	"jdk/java/file_write":            "FileWrite",
	"jdk/java/socket_read":           "SocketRead",
	"jdk/java/socket_write":          "SocketWrite",
	"jdk/java/statistics/throwables": "ExceptionStatistics",

	"jfr-info/recordings/recording":         "ActiveRecording",
	"jfr-info/recordings/recording_setting": "ActiveSetting",

	"jvm/java/monitor_enter":                "JavaMonitorEnter",
	"jvm/java/monitor_wait":                 "JavaMonitorWait",
	"jvm/java/object_alloc_in_new_TLAB":     "ObjectAllocationInNewTLAB",
	"jvm/java/object_alloc_outside_TLAB":    "ObjectAllocationOutsideTLAB",
	"jvm/java/old_object":                   "OldObjectSample",
	"jvm/java/statistics/class_loading":     "ClassLoadingStatistics",
	"jvm/java/statistics/thread_allocation": "ThreadAllocationStatistics",
	"jvm/java/statistics/threads":           "JavaThreadStatistics",
	"jvm/java/thread_end":                   "ThreadEnd",
	"jvm/java/thread_park":                  "ThreadPark",
	"jvm/java/thread_sleep":                 "ThreadSleep",
	"jvm/java/thread_start":                 "ThreadStart",

	"jvm/os/information":                   "OSInformation",
	"jvm/os/initial_environment_variable":  "InitialEnvironmentVariable",
	"jvm/os/memory/physical_memory":        "PhysicalMemory",
	"jvm/os/processor/context_switch_rate": "ThreadContextSwitchRate",
	"jvm/os/processor/cpu_information":     "CPUInformation",
	"jvm/os/processor/cpu_load":            "CPULoad",
	"jvm/os/processor/cpu_tsc":             "CPUTimeStampCounter",
	"jvm/os/system_process":                "SystemProcess",

	"jvm/vm/class/load":                   "ClassLoad",
	"jvm/vm/class/unload":                 "ClassUnload",
	"jvm/vm/info":                         "JVMInformation",
	"jvm/vm/initial_system_property":      "InitialSystemProperty",
	"jvm/vm/prof/execution_sample":        "ExecutionSample",
	"jvm/vm/prof/execution_sampling_info": "ExecutionSampling",
	"jvm/vm/runtime/execute_vm_operation": "ExecuteVMOperation",
	"jvm/vm/runtime/shutdown":             "Shutdown",
	"jvm/vm/runtime/thread_dump":          "ThreadDump",

	"jvm/vm/code_cache/config":    "CodeCacheConfiguration",
	"jvm/vm/code_cache/full":      "CodeCacheFull",
	"jvm/vm/code_cache/stats":     "CodeCacheStatistics",
	"jvm/vm/code_sweeper/config":  "CodeSweeperConfiguration",
	"jvm/vm/code_sweeper/stats":   "CodeSweeperStatistics",
	"jvm/vm/code_sweeper/sweep":   "SweepCodeCache",
	"jvm/vm/compiler/compilation": "Compilation",
	"jvm/vm/compiler/config":      "CompilerConfiguration",
	"jvm/vm/compiler/failure":     "CompilationFailure",
	"jvm/vm/compiler/phase":       "CompilerPhase",
	"jvm/vm/compiler/stats":       "CompilerStatistics",

	"jvm/vm/flag/boolean":         "BooleanFlag",
	"jvm/vm/flag/boolean_changed": "BooleanFlagChanged",
	"jvm/vm/flag/double":          "DoubleFlag",
	"jvm/vm/flag/double_changed":  "DoubleFlagChanged",
	"jvm/vm/flag/int":             "IntFlag",
	"jvm/vm/flag/int_changed":     "IntFlagChanged",
	"jvm/vm/flag/long":            "LongFlag",
	"jvm/vm/flag/long_changed":    "LongFlagChanged",
	"jvm/vm/flag/string":          "StringFlag",
	"jvm/vm/flag/string_changed":  "StringFlagChanged",
	"jvm/vm/flag/uint":            "UnsignedIntFlag",
	"jvm/vm/flag/uint_changed":    "UnsignedIntFlagChanged",
	"jvm/vm/flag/ulong":           "UnsignedLongFlag",
	"jvm/vm/flag/ulong_changed":   "UnsignedLongFlagChanged",

	"jvm/vm/gc/collector/g1_garbage_collection":     "G1GarbageCollection",
	"jvm/vm/gc/collector/garbage_collection":        "GarbageCollection",
	"jvm/vm/gc/collector/old_garbage_collection":    "OldGarbageCollection",
	"jvm/vm/gc/collector/parold_garbage_collection": "ParallelOldGarbageCollection",
	"jvm/vm/gc/collector/young_garbage_collection":  "YoungGarbageCollection",
	"jvm/vm/gc/configuration/gc":                    "GCConfiguration",
	"jvm/vm/gc/configuration/heap":                  "GCHeapConfiguration",
	"jvm/vm/gc/configuration/survivor":              "GCSurvivorConfiguration",
	"jvm/vm/gc/configuration/tlab":                  "GCTLABConfiguration",
	"jvm/vm/gc/configuration/young_generation":      "YoungGenerationConfiguration",
	"jvm/vm/gc/detailed/allocation_requiring_gc":    "AllocationRequiringGC",
	"jvm/vm/gc/detailed/concurrent_mode_failure":    "ConcurrentModeFailure",
	"jvm/vm/gc/detailed/evacuation_failed":          "EvacuationFailed",
	"jvm/vm/gc/detailed/evacuation_info":            "EvacuationInformation",
	"jvm/vm/gc/detailed/object_count":               "ObjectCount",
	"jvm/vm/gc/detailed/object_count_after_gc":      "ObjectCountAfterGC",
	"jvm/vm/gc/detailed/promotion_failed":           "PromotionFailed",
	"jvm/vm/gc/heap/metaspace_summary":              "MetaspaceSummary",
	"jvm/vm/gc/heap/ps_summary":                     "PSHeapSummary",
	"jvm/vm/gc/heap/summary":                        "GCHeapSummary",
	"jvm/vm/gc/metaspace/allocation_failure":        "MetaspaceAllocationFailure",
	"jvm/vm/gc/metaspace/chunk_free_list_summary":   "MetaspaceChunkFreeListSummary",
	"jvm/vm/gc/metaspace/gc_threshold":              "MetaspaceGCThreshold",
	"jvm/vm/gc/metaspace/out_of_memory":             "MetaspaceOOM",
	"jvm/vm/gc/phases/pause":                        "GCPhasePause",
	"jvm/vm/gc/phases/pause_level_1":                "GCPhasePauseLevel1",
	"jvm/vm/gc/phases/pause_level_2":                "GCPhasePauseLevel2",
	"jvm/vm/gc/phases/pause_level_3":                "GCPhasePauseLevel3",
	"jvm/vm/gc/reference/statistics":                "GCReferenceStatistics",
}

// modernFields has today's names of the fields of those events. A key with a dot holds for one event only.
var modernFields = map[string]string{
	"allocRegionsUsedAfter":  "allocationRegionsUsedAfter",
	"allocRegionsUsedBefore": "allocationRegionsUsedBefore",
	"anonymousClassLoader":   "hiddenClassLoader",
	"class":                  "objectClass",
	"compileID":              "compileId",
	"failure":                "failureMessage",
	"javalangthread":         "thread",
	"klass":                  "monitorClass",
	"new_value":              "newValue",
	"nmetodCodeSize":         "nmethodCodeSize",
	"nmetodsSize":            "nmethodsSize",
	"old_value":              "oldValue",
	"sweepIndex":             "sweepId",

	"jdk.ActiveRecording.duration":  "recordingDuration",
	"jdk.ActiveRecording.startTime": "recordingStart",
	"jdk.EvacuationFailed.data":     "evacuationFailed",
	"jdk.PromotionFailed.data":      "promotionFailed",
	"jdk.ThreadPark.klass":          "parkedClass",
}

// loaderFields hold the class of a class loader, where today they hold the loader.
var loaderFields = []string{"classLoader", "definingClassLoader", "initiatingClassLoader"}

// modernStructs names the structures within HotSpot's events, by a field that only they have.
var modernStructs = map[string]string{
	"committedEnd": "jdk.types.VirtualSpace",
	"end":          "jdk.types.ObjectSpace",
	"firstSize":    "jdk.types.CopyFailed",
	"reserved":     "jdk.types.MetaspaceSizes",
}

// eventName returns the name of the event at a producer's path, and whether the JDK has one of that name.
// An unknown one is named as a Java package is: http://www.example.com/shop/ and cart/add give com.example.shop.cart.add.
func eventName(uri, path string) (name string, known bool) {
	if rest, ok := strings.CutPrefix(uri+path, hotSpot); ok && modernEvents[rest] != "" {
		return "jdk." + modernEvents[rest], true
	}
	var parts []string
	if u, err := url.Parse(uri); err == nil && u.Opaque == "" {
		parts = strings.Split(strings.TrimPrefix(u.Hostname(), "www."), ".")
		slices.Reverse(parts)
		uri = u.Path
	}
	const longestURI = 200 // since it is repeated in the name of each of its events
	prefix := strings.Join(append(parts, uri), "/")
	return jdkrule.EventName(strings.Join(segments(prefix[:min(len(prefix), longestURI)]+"/"+path), ".")), false
}

func segments(path string) []string {
	return strings.FieldsFunc(path, func(r rune) bool { return r == '/' || r == ':' })
}

// modernCategories has today's names for the folders of a path, where those are not just the same words with capitals.
var modernCategories = map[string]string{
	"class": "Class Loading", "gc": "GC", "java": "Java Application", "os": "Operating System",
	"prof": "Profiling", "recordings": "Flight Recorder", "vm": "Java Virtual Machine",
}

// categoryOf returns the category of an event: the folders of its path.
func categoryOf(path string) (category []string) {
	folders := segments(path)
	for _, folder := range folders[:max(len(folders)-1, 0)] {
		words := strings.Split(folder, "_")
		for i, word := range words {
			if first, size := utf8.DecodeRuneInString(word); size > 0 {
				words[i] = string(unicode.ToTitle(first)) + word[size:]
			}
		}
		category = append(category, cmp.Or(modernCategories[folder], strings.Join(words, " ")))
	}
	return category
}
