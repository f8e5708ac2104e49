package view

import (
	"github.com/jfrkit/jfrkit/internal/query/group"
	"github.com/jfrkit/jfrkit/internal/query/profile"
)

func allocationBy(name, title string, by column) *View {
	return &View{
		Name: name, Title: title, from: "ObjectAllocationSample", as: profile.Alloc, or: profile.Alloc, order: "-Allocation Pressure", limit: 25,
		columns: columns(by, sum("Allocation Pressure", group.Amount).share()),
	}
}

func exceptionBy(name, title string, by column) *View {
	return &View{
		Name: name, Title: title, from: "JavaExceptionThrow JavaErrorThrow", as: profile.Exceptions, or: profile.Exceptions, order: "-Count",
		columns: columns(by, count("Count")),
	}
}

func leaksBy(name, title string, by column) *View {
	return &View{
		Name: name, Title: title, from: "OldObjectSample", or: profile.Live, traits: latest | eachJVM, order: "Alloc. Time", size: "Object Age",
		columns: columns(last("Alloc. Time", "allocationTime|startTime"), by, last("Object Age", "objectAge"), last("Heap Usage", "lastKnownHeapUsage")),
	}
}

func traffic(name, title, eventType string, by column, calls, total, field string) *View {
	return &View{Name: name, Title: title, from: eventType, order: "-" + total, columns: columns(by, count(calls), sum(total, field))}
}

var topMethods = columns(key("Method", group.TopFrame), sum("Samples", group.Samples), sum("Percent", group.Samples).share())

var applicationViews = []*View{
	allocationBy("allocation-by-class", "Each class's share of the allocated bytes", key("Object Type", "class")),
	allocationBy("allocation-by-site", "Each method's share of the allocated bytes, by the top frame", key("Method", group.TopFrame)),
	allocationBy("allocation-by-thread", "Each thread's share of the allocated bytes", key("Thread", "eventThread")),
	{
		Name: "class-loaders", Title: "The classes of each loader at the latest reading",
		from: "ClassLoaderStatistics", traits: eachJVM, order: "-Classes",
		columns: columns(key("loader", "classLoader").hidden(), last("Class Loader", "classLoader.type").or("(bootstrap)"),
			last("Hidden Classes", "hiddenClassCount"), last("Classes", "classCount")),
	},
	{
		Name: "contention-by-address", Title: "Waits for each monitor",
		from: "JavaMonitorEnter", traits: eachJVM | monitors, order: "-Max Duration",
		columns: columns(key("Monitor Address", "address"), key("Class", "monitorClass"), distinct("Threads", "eventThread"), most("Max Duration", "duration")),
	},
	{
		Name: "contention-by-class", Title: "Waits for monitors, by their class",
		from: "JavaMonitorEnter", traits: monitors, order: "-Max.",
		columns: columns(key("Lock Class", "monitorClass"), count("Count"), mean("Avg.", "duration"), quantile("P90", 0.9), most("Max.", "duration")),
	},
	{
		Name: "contention-by-site", Title: "Waits for monitors, by stack trace",
		from: "JavaMonitorEnter", traits: monitors, order: "-Max.",
		columns: columns(key("StackTrace", "stackTrace"), count("Count"), mean("Avg.", "duration"), most("Max.", "duration")),
	},
	{
		Name: "contention-by-thread", Title: "Waits for monitors, by the thread that waited",
		from: "JavaMonitorEnter", traits: monitors, order: "-Max.",
		columns: columns(key("Thread", "eventThread"), count("Count"), mean("Avg", "duration"), quantile("P90", 0.9), most("Max.", "duration")),
	},
	{
		Name: "cpu-time-hot-methods", Title: "The methods most often on top of the stack, sampled by CPU time",
		from: "CPUTimeSample", order: "-Samples", limit: 25, columns: topMethods, needs: "It takes Linux.",
	},
	{
		Name: "cpu-time-statistics", Title: "How well sampling by CPU time went",
		from: "CPUTimeSample CPUTimeSamplesLost", traits: upright, needs: "It takes Linux.",
		columns: columns(count("Successful Samples").when("failed=false"), count("Failed Samples").when("failed=true"),
			count("Biased Samples").when("biased=true"), count("Total Samples").of("CPUTimeSample"), sum("Lost Samples", "lostSamples")),
	},
	{
		Name: "deprecated-methods-for-removal", Title: "Methods that the JDK will remove, and the classes that call them",
		from: "DeprecatedInvocation", where: "forRemoval=true", traits: timeless, order: "Deprecated Method",
		columns: columns(key("Deprecated Method", "method").cutAtStart(), collection("Called from Class", group.TopClass).tall(10_000).cutAtStart()),
		needs:   "The JVM notes such calls only if it has recorded from its start.",
	},
	exceptionBy("exception-by-message", "Recorded exceptions and errors, by message", key("Message", "message")),
	exceptionBy("exception-by-site", "Recorded exceptions and errors, by the first method that is no constructor", key("Method", group.FirstCall)),
	exceptionBy("exception-by-type", "Recorded exceptions and errors, by class", key("Class", "class")),
	{
		Name: "exception-count", Title: "The JVM's count of exceptions, from its first reading to its last",
		from: "ExceptionStatistics", traits: state,
		columns: columns(growth("Exceptions Thrown", "throwables")),
		caveat:  "This misses those before the first reading and after the last. jfrdump top exceptions estimates them too.",
	},
	traffic("file-reads-by-path", "Recorded reads from each file", "FileRead", key("Path", "path").tall(5), "Reads", "Total Read", "bytesRead"),
	traffic("file-writes-by-path", "Recorded writes to each file", "FileWrite", key("Path", "path").tall(5), "Writes", "Total Written", "bytesWritten"),
	{
		Name: "finalizers", Title: "Classes with finalizers at the latest reading",
		from: "FinalizerStatistics", traits: latest | eachJVM, order: "-Finalizable Objects on Heap",
		columns: columns(key("Class Overriding Finalize", "finalizableClass"), last("Finalizable Objects on Heap", "objects"), last("Finalizers Run", "totalFinalizersRun")),
	},
	{
		Name: "hot-methods", Title: "The methods most often on top of the stack",
		from: "ExecutionSample", or: profile.CPU, order: "-Samples", limit: 25, columns: topMethods,
	},
	{
		Name: "latencies-by-type", Title: "Recorded waits of each kind, idle ones included",
		from: "JavaMonitorEnter JavaMonitorWait ThreadPark ThreadSleep SocketRead SocketWrite FileRead FileWrite", order: "-Total",
		columns: columns(key("Event Type", group.Label), count("Count"), mean("Average", "duration"), quantile("P 99", 0.99),
			most("Longest", "duration"), sum("Total", "duration")),
	},
	{
		Name: "longest-class-loading", Title: "The classes that took longest to load",
		from: "ClassLoad", traits: eachEvent, order: "-Load Time", limit: 25,
		columns: columns(last("Time", "startTime"), last("Loaded Class", "loadedClass"), last("Load Time", "duration")),
	},
	leaksBy("memory-leaks-by-class", "Sampled objects that were still on the heap at the end: one of each class", key("Object Class", "class")),
	leaksBy("memory-leaks-by-site", "Sampled objects that were still on the heap at the end: one from each site", key("Application Method", "site")),
	{
		Name: "method-calls", Title: "The callers of traced methods",
		from: "MethodTrace", order: "-Invocations", needs: "Also name the methods, as in jdk.MethodTrace#filter=com.example.Shop::pay",
		columns: columns(key("Traced Method", "method"), key("Caller", group.TopFrame), count("Invocations")),
	},
	{
		Name: "method-timing", Title: "The calls of timed methods at the latest reading",
		from: "MethodTiming", traits: latest | eachJVM, order: "-Average Time", needs: "Also name the methods, as in jdk.MethodTiming#filter=com.example.Shop::pay",
		columns: columns(key("Timed Method", "method"), last("Invocations", "invocations"),
			last("Minimum Time", "minimum"), last("Average Time", "average"), last("Maximum Time", "maximum")),
	},
	{
		Name: "modules", Title: "The modules in the JVM",
		from: "ModuleRequire", traits: timeless, order: "Name",
		columns: columns(key("Name", "source.name")),
	},
	{
		Name: "monitor-inflation", Title: "Where monitors were inflated",
		from: "JavaMonitorInflate", order: "-Total Duration",
		columns: columns(key("Stack Trace", "stackTrace"), key("Monitor Class", "monitorClass"), count("Count"), sum("Total Duration", "duration")),
	},
	{
		Name: "native-methods", Title: "The native methods in which threads were found, running or waiting",
		from: "NativeMethodSample", order: "-Samples",
		columns: columns(key("Method", group.TopFrame), count("Samples")),
	},
	{
		Name: "object-statistics", Title: "The classes that took the most heap at the latest count",
		from: "ObjectCount ObjectCountAfterGC", traits: latest | eachJVM, order: "-Heap Space",
		columns: columns(key("Class", "objectClass"), last("Count", "count"), last("Heap Space", "totalSize"), growth("Increase", "totalSize")),
	},
	{
		Name: "pinned-threads", Title: "Where virtual threads blocked their carriers",
		from: "VirtualThreadPinned", order: "-Total Time Pinned",
		columns: columns(key("Method", "site"), count("Pinned Count"), most("Longest Pinning", "duration"), sum("Total Time Pinned", "duration")),
	},
	traffic("socket-reads-by-host", "Recorded reads from each host", "SocketRead", key("Host", "host").tall(2), "Reads", "Total Read", "bytesRead"),
	traffic("socket-writes-by-host", "Recorded writes to each host", "SocketWrite", key("Host", "host").tall(2), "Writes", "Total Written", "bytesWritten"),
	{
		Name: "thread-allocation", Title: "What each thread has allocated since it started",
		from: "ThreadAllocationStatistics", traits: eachJVM, order: "-Allocated",
		columns: columns(key("Thread", "thread"), last("Allocated", "allocated"), last("Percentage", "allocated").share()),
	},
	{
		Name: "thread-count", Title: "Each reading of the number of threads",
		from: "JavaThreadStatistics", traits: eachEvent, order: "Time", size: "Active Threads",
		columns: columns(last("Time", "startTime"), last("Active Threads", "activeCount"), last("Daemon Threads", "daemonCount"),
			last("Accumulated Threads", "accumulatedCount"), last("Peak Threads", "peakCount")),
	},
	{
		Name: "thread-cpu-load", Title: "Each thread's share of all processors at its latest reading",
		from: "ThreadCPULoad", traits: eachJVM, order: "-User",
		columns: columns(key("Thread", "eventThread"), last("System", "system"), last("User", "user")),
	},
	{
		Name: "thread-start", Title: "Platform threads: where they were started, and how long they lived",
		from: "ThreadStart ThreadEnd", traits: eachJVM, order: "events,-Duration", size: "began", // those still running come first
		columns: columns(last("Start Time", "startTime").of("ThreadStart"), last("Stack Trace", "stackTrace").of("ThreadStart"), key("Thread", "eventThread"),
			count("events").hidden(), last("began", group.Start).of("ThreadStart").hidden(), last("ended", group.Start).of("ThreadEnd").hidden(), between("Duration", "began", "ended")),
	},
}
