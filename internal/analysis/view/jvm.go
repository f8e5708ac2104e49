package view

import (
	"github.com/jfrkit/jfrkit/internal/query/group"
	"github.com/jfrkit/jfrkit/internal/query/table"
)

// phaseTimes are the columns that say how long the phases of one name took.
var phaseTimes = columns(mean("Average", "duration"), quantile("P95", 0.95), most("Longest", "duration"), count("Count"), sum("Total", "duration"))

const needsTracking = "The JVM must also run with -XX:NativeMemoryTracking=summary"

func nativeMemory(field string) []column {
	return columns(key("Memory Type", "type"), first("First Observed", field), mean("Average", field), last("Last Observed", field), most("Maximum", field))
}

var jvmViews = []*View{
	{
		Name: "blocked-by-system-gc", Title: "The longest waits in System.gc()",
		from: "SystemGC", where: "invokedConcurrent=false", traits: eachEvent, order: "-Duration", limit: 25,
		columns: columns(last("Start Time", "startTime"), last("Duration", "duration"), last("Stack Trace", "stackTrace").tall(10)),
	},
	{
		Name: "class-modifications", Title: "Classes that agents redefined or retransformed",
		from: "RetransformClasses RedefineClasses", traits: eachJVM, order: "-Time",
		columns: columns(key("ID", "redefinitionId").hidden(), last("Time", "duration"), last("Requested By", "site"),
			last("Operation", group.Label), last("Classes", "classCount")),
	},
	{
		Name: "compiler-configuration", Title: "How the compilers are set up",
		from: "CompilerConfiguration", traits: configuration,
		columns: columns(last("Thread Count", "threadCount"), last("Uses Dynamic Number of Compiler Threads", "dynamicCompilerThreadCount"),
			last("Tiered Compilation", "tieredCompilation")),
	},
	{
		Name: "compiler-phases", Title: "Time in each phase of the compilers",
		from: "CompilerPhase", order: "Level,-Total",
		columns: with(columns(last("Level", "phaseLevel"), key("Phase", "phase")), phaseTimes...),
	},
	{
		Name: "compiler-statistics", Title: "What the compilers have done since the JVM started",
		from: "CompilerStatistics", traits: state,
		columns: columns(last("Compiled Methods", "compileCount"), last("Peak Time", "peakTimeSpent"), last("Total Time", "totalTimeSpent"),
			last("Bailouts", "bailoutCount"), last("OSR Compilations", "osrCompileCount"), last("Standard Compilations", "standardCompileCount"),
			last("OSR Bytes Compiled", "osrBytesCompiled"), last("Standard Bytes Compiled", "standardBytesCompiled"),
			last("Compilation Resulting Size", "nmethodsSize|nmetodsSize"), last("Compilation Resulting Code Size", "nmethodCodeSize|nmetodCodeSize")),
	},
	{
		Name: "deoptimizations-by-reason", Title: "Why compiled code was thrown away",
		from: "Deoptimization", order: "-Count",
		columns: columns(key("Reason", "reason"), count("Count")),
	},
	{
		Name: "deoptimizations-by-site", Title: "Methods whose compiled code was thrown away, with the line of the latest time",
		from: "Deoptimization", order: "-Count",
		columns: columns(key("Method", "method"), last("Line Number", "lineNumber"), last("Bytecode Index", "bci"), count("Count")),
	},
	{
		Name: "gc", Title: "Each garbage collection",
		from: "GarbageCollection GCHeapSummary YoungGarbageCollection OldGarbageCollection", traits: eachJVM, order: "Start,GC ID", size: "Longest Pause",
		columns: columns(last("Start", "startTime").of("GarbageCollection"), key("GC ID", "gcId"),
			last("Type", group.Label).of("YoungGarbageCollection OldGarbageCollection").or("Unknown"),
			last("Heap Before GC", "heapUsed").when("when=Before GC"), last("Heap After GC", "heapUsed").when("when=After GC"),
			last("Longest Pause", "longestPause")),
	},
	{
		Name: "gc-allocation-trigger", Title: "The application's methods whose allocations set off a collection",
		from: "AllocationRequiringGC", order: "-Count",
		columns: columns(key("Trigger Method (Non-JDK)", "site"), count("Count"), sum("Total Requested", "size")),
	},
	{
		Name: "gc-concurrent-phases", Title: "Time in the phases that run beside the application",
		from: "GCPhaseConcurrent GCPhaseConcurrentLevel1", order: "-Total",
		columns: with(columns(key("Name", "name")), phaseTimes...),
	},
	{
		Name: "gc-configuration", Title: "How the collector is set up",
		from: "GCConfiguration", traits: configuration,
		columns: columns(last("Young GC", "youngCollector"), last("Old GC", "oldCollector"), last("Parallel GC Threads", "parallelGCThreads"),
			last("Concurrent GC Threads", "concurrentGCThreads"), last("Dynamic GC Threads", "usesDynamicGCThreads"),
			last("Concurrent Explicit GC", "isExplicitGCConcurrent"), last("Disable Explicit GC", "isExplicitGCDisabled"),
			last("Pause Target", "pauseTarget"), last("GC Time Ratio", "gcTimeRatio")),
	},
	{
		Name: "gc-cpu-time", Title: "The CPU time of all pauses",
		from: "GCCPUTime", traits: state,
		columns: columns(sum("GC User Time", "userTime"), sum("GC System Time", "systemTime"), sum("GC Wall Clock Time", "realTime"),
			growth("Total Time", group.Start), count("GC Count")),
	},
	{
		Name: "gc-parallel-phases", Title: "Time of single GC workers in each phase; phases nest, so the totals overlap",
		from: "GCPhaseParallel", order: "-Total",
		columns: with(columns(key("Name", "name")), phaseTimes...),
	},
	{
		Name: "gc-pause-phases", Title: "Time in pauses and in their steps",
		from: "GCPhasePause GCPhasePauseLevel1 GCPhasePauseLevel2 GCPhasePauseLevel3 GCPhasePauseLevel4", order: "Type,-Total",
		columns: with(columns(last("Type", group.Label), key("Name", "name")), phaseTimes...),
	},
	{
		Name: "gc-pauses", Title: "How long the GC pauses were",
		from: "GCPhasePause", traits: upright,
		columns: columns(sum("Total Pause Time", "duration"), count("Number of Pauses"), least("Minimum Pause Time", "duration"),
			quantile("Median Pause Time", 0.5), mean("Average Pause Time", "duration"), quantile("P90 Pause Time", 0.9), quantile("P95 Pause Time", 0.95),
			quantile("P99 Pause Time", 0.99), quantile("P99.9% Pause Time", 0.999), most("Maximum Pause Time", "duration")),
	},
	{
		Name: "gc-references", Title: "The references that each collection processed",
		from: "GCReferenceStatistics", traits: eachJVM, order: "GC ID", size: "Total Count",
		columns: columns(last("Time", "startTime"), key("GC ID", "gcId"),
			last("Soft Ref.", "count").when("type=Soft*"), last("Weak Ref.", "count").when("type=Weak*"),
			last("Phantom Ref.", "count").when("type=Phantom*"), last("Final Ref.", "count").when("type=Final*"), sum("Total Count", "count")),
	},
	{
		Name: "heap-configuration", Title: "How the heap is set up",
		from: "GCHeapConfiguration", traits: configuration,
		columns: columns(last("Initial Heap Size", "initialSize"), last("Minimum Heap Size", "minSize"), last("Maximum Heap Size", "maxSize"),
			last("If Compressed Oops Are Used", "usesCompressedOops"), last("Compressed Oops Mode", "compressedOopsMode")),
	},
	{
		Name: "jdk-agents", Title: "The agents in the JVM",
		from: "JavaAgent NativeAgent", traits: eachJVM | timeless, order: "Time",
		columns: columns(last("Time", "initializationTime"), last("Initialization", "initializationDuration"),
			key("Name", "name").tall(10).cutAtStart(), key("Options", "options").tall(10)),
	},
	{
		Name: "jvm-information", Title: "Which JVM this is",
		from: "JVMInformation", traits: configuration,
		columns: columns(last("PID", "pid"), last("VM Start", "jvmStartTime"), last("Name", "jvmName"), last("Version", "jvmVersion"),
			last("VM Arguments", "jvmArguments"), last("Program Arguments", "javaArguments")),
	},
	{
		Name: "longest-compilations", Title: "The compilations that took longest",
		from: "Compilation", traits: eachEvent, order: "-Duration", limit: 25,
		columns: columns(last("Start Time", "startTime"), last("Duration", "duration"), last("Method", "method"),
			last("Compilation Level", "compileLevel"), last("Succeeded", "succeded|succeeded")), //nolint:misspell // the JDK's name of the field
	},
	{
		Name: "native-memory-committed", Title: "Memory that the JVM has committed, by purpose",
		from: "NativeMemoryUsage", traits: eachJVM, order: "-Maximum", columns: nativeMemory("committed"), needs: needsTracking,
	},
	{
		Name: "native-memory-reserved", Title: "Address space that the JVM has reserved, by purpose",
		from: "NativeMemoryUsage", traits: eachJVM, order: "-Maximum", columns: nativeMemory("reserved"), needs: needsTracking,
	},
	{
		Name: "safepoints", Title: "Each safepoint, from the request to stop until the threads may go on",
		from: "SafepointBegin SafepointEnd SafepointStateSynchronization ExecuteVMOperation", traits: eachJVM, order: "Start Time", size: "reaching",
		columns: columns(key("ID", "safepointId").hidden(), count("parts").of("SafepointBegin SafepointEnd SafepointStateSynchronization").hidden().needed(),
			last("began", group.Start).of("SafepointBegin").hidden(), last("reaching", "duration").of("SafepointBegin").hidden(),
			last("synchronizing", "duration").of("SafepointStateSynchronization").hidden(),
			last("worked", group.End).when("safepoint=true").hidden(), last("ended", group.Start).of("SafepointEnd").hidden(),
			last("Start Time", "startTime").of("SafepointBegin"), column{heading: "Duration", derive: safepointDuration},
			column{heading: "State Synchronization", derive: safepointReaching},
			last("JNI Critical Threads", "jniCriticalThreadCount"), last("Total Threads", "totalThreadCount")),
	},
	{
		Name: "tlabs", Title: "Allocation inside and outside the threads' own buffers",
		from: "ObjectAllocationInNewTLAB ObjectAllocationOutsideTLAB", traits: upright,
		columns: with(sizes("Inside TLAB", "ObjectAllocationInNewTLAB", "tlabSize"), sizes("Outside TLAB", "ObjectAllocationOutsideTLAB", "allocationSize")...),
	},
	{
		Name: "vm-operations", Title: "Time in each kind of VM operation",
		from: "ExecuteVMOperation", order: "-Total Duration",
		columns: columns(key("VM Operation", "operation"), mean("Average Duration", "duration"), most("Longest Duration", "duration"),
			count("Count"), sum("Total Duration", "duration")),
	},
}

func sizes(where, eventType, field string) []column {
	return columns(count(where+" Count").of(eventType), least(where+" Minimum Size", field).of(eventType), mean(where+" Average Size", field).of(eventType),
		most(where+" Maximum Size", field).of(eventType), sum(where+" Total Allocation", field).of(eventType))
}

// safepointDuration makes do without jdk.SafepointEnd, which the JDK's own settings leave off. The safepoint
// then lasts until its operation ends or, if that was too short to be recorded, until all threads have stopped.
func safepointDuration(cell func(heading string) table.Cell) table.Cell {
	began := cell("began")
	for _, end := range []table.Cell{cell("ended"), cell("worked")} {
		if began.Valid && end.Valid {
			return table.IntCell(int64(end.Bits - began.Bits))
		}
	}
	return cell("reaching")
}

func safepointReaching(cell func(heading string) table.Cell) table.Cell {
	if exact := cell("synchronizing"); exact.Valid {
		return exact
	}
	return cell("reaching")
}
