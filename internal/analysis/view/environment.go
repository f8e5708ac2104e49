package view

import "github.com/jfrkit/jfrkit/internal/query/group"

const needsContainer = "The JVM records it only in a container on Linux."

func setting(heading, name string) column { return last(heading, "value").when("name=" + name).or("-") }

func spread(what, field string) []column {
	return columns(least(what+" (Minimum)", field), mean(what+" (Average)", field), most(what+" (Maximum)", field))
}

var environmentViews = []*View{
	{
		Name: "active-recordings", Title: "The recordings that were running in the JVM",
		from: "ActiveRecording", traits: eachJVM | timeless, order: "Start",
		columns: columns(key("ID", "id").hidden(), last("Start", "recordingStart"), last("Duration", "recordingDuration"), last("Name", "name"),
			last("Destination", "destination").tall(5), last("Max Age", "maxAge"), last("Max Size", "maxSize")),
	},
	{
		Name: "active-settings", Title: "The latest settings of each event type",
		from: "ActiveSetting", traits: eachJVM | timeless, order: "Event Type",
		columns: columns(key("Event Type", group.Subject), key("ID", "id").hidden(), setting("Enabled", "enabled"), setting("Threshold", "threshold"),
			setting("Stack Trace", "stack?race"), setting("Period", "period"), setting("Cutoff", "cutoff"), setting("Throttle", "throttle")), // format 0.9 has "stacktrace"
	},
	{
		Name: "container-configuration", Title: "The limits of the container",
		from: "ContainerConfiguration", traits: configuration, needs: needsContainer,
		columns: columns(last("Container Type", "containerType"), last("CPU Slice Period", "cpuSlicePeriod"), last("CPU Quota", "cpuQuota"),
			last("CPU Shares", "cpuShares"), last("Effective CPU Count", "effectiveCpuCount"), last("Memory Soft Limit", "memorySoftLimit"),
			last("Memory Limit", "memoryLimit"), last("Memory and Swap Limit", "swapMemoryLimit"), last("Container Host Total Memory", "hostTotalMemory")),
	},
	{
		Name: "container-cpu-throttling", Title: "How much the container has been held back since it started",
		from: "ContainerCPUThrottling", traits: state, needs: needsContainer,
		columns: columns(last("CPU Elapsed Slices", "cpuElapsedSlices"), last("CPU Throttled Slices", "cpuThrottledSlices"), last("CPU Throttled Time", "cpuThrottledTime")),
	},
	{
		Name: "container-cpu-usage", Title: "The container's CPU time since it started",
		from: "ContainerCPUUsage", traits: state, needs: needsContainer,
		columns: columns(last("CPU Time", "cpuTime"), last("CPU User Time", "cpuUserTime"), last("CPU System Time", "cpuSystemTime")),
	},
	{
		Name: "container-io-usage", Title: "The container's disk traffic since it started",
		from: "ContainerIOUsage", traits: state, needs: needsContainer,
		columns: columns(last("Block IO Request Count", "serviceRequests"), last("Block IO Transfer", "dataTransferred")),
	},
	{
		Name: "container-memory-usage", Title: "The container's memory at the latest reading",
		from: "ContainerMemoryUsage", traits: state, needs: needsContainer,
		columns: columns(last("Memory Fail Count", "memoryFailCount"), last("Memory Usage", "memoryUsage"), last("Memory and Swap Usage", "swapMemoryUsage")),
	},
	{
		Name: "cpu-information", Title: "The machine's processors",
		from: "CPUInformation", traits: configuration,
		columns: columns(last("Type", "cpu"), last("Sockets", "sockets"), last("Cores", "cores"), last("Hardware Threads", "hwThreads"), last("Description", "description")),
	},
	{
		Name: "cpu-load", Title: "CPU load, as a share of all processors",
		from: "CPULoad", traits: upright,
		columns: with(spread("JVM User", "jvmUser"), with(spread("JVM System", "jvmSystem"), spread("Machine Total", "machineTotal")...)...),
	},
	{
		Name: "cpu-load-samples", Title: "Each reading of the CPU load",
		from: "CPULoad", traits: eachEvent, order: "Time", size: "Machine Total",
		columns: columns(last("Time", "startTime"), last("JVM User", "jvmUser"), last("JVM System", "jvmSystem"), last("Machine Total", "machineTotal")),
	},
	{
		Name: "cpu-tsc", Title: "The clock that timed the events",
		from: "CPUTimeStampCounter", traits: configuration,
		columns: columns(last("Trusted Platform", "fastTimeAutoEnabled"), last("Fast Time", "fastTimeEnabled"),
			last("Fast Time Frequency", "fastTimeFrequency"), last("OS Frequency", "osFrequency")),
	},
	{
		Name: "environment-variables", Title: "The environment with which the JVM started",
		from: "InitialEnvironmentVariable", traits: eachJVM | timeless, order: "Key",
		columns: columns(key("Key", "key"), last("Value", "value").tall(20)),
	},
	{
		Name: "events-by-count", Title: "The number of events of each type, most frequent first",
		from: "*", order: "-Count",
		columns: columns(key("Event Type", group.Label), count("Count")),
	},
	{
		Name: "events-by-name", Title: "The number of events of each type, by name",
		from: "*", order: "Event Type", size: "Count",
		columns: columns(key("Event Type", group.Label), count("Count")),
	},
	{
		Name: "jvm-flags", Title: "The latest value of each JVM flag",
		from: "BooleanFlag IntFlag UnsignedIntFlag LongFlag UnsignedLongFlag DoubleFlag StringFlag BooleanFlagChanged IntFlagChanged " +
			"UnsignedIntFlagChanged LongFlagChanged UnsignedLongFlagChanged DoubleFlagChanged StringFlagChanged",
		traits: eachJVM | timeless, order: "Name",
		columns: columns(key("Name", "name"), last("Value", group.AsText+"value|"+group.AsText+"newValue")),
	},
	{
		Name: "native-libraries", Title: "The native libraries in the process",
		from: "NativeLibrary", traits: eachJVM | timeless, order: "Name",
		columns: columns(key("Name", "name").tall(2), last("Base Address", "baseAddress"), last("Top Address", "topAddress")),
	},
	{
		Name: "native-library-failures", Title: "Native libraries that could not be loaded or unloaded",
		from: "NativeLibraryLoad NativeLibraryUnload", where: "success=false", traits: eachEvent, order: "time",
		columns: columns(last("time", group.Start).hidden(), last("Operation", group.Label), last("Library", "name").cutAtStart(), last("Error Message", "errorMessage").tall(10)),
	},
	{
		Name: "network-utilization", Title: "Traffic on each network interface of the machine",
		from: "NetworkUtilization", order: "-Max. Write Rate",
		columns: columns(key("Network Interface", "networkInterface"), mean("Avg. Read Rate", "readRate"), most("Max. Read Rate", "readRate"),
			mean("Avg. Write Rate", "writeRate"), most("Max. Write Rate", "writeRate")),
	},
	{
		Name: "recording", Title: "The extent of the recording",
		from: "*", traits: upright,
		columns: columns(count("Event Count"), first("First Recorded Event", "startTime"), most("Last Recorded Event", "startTime"),
			first("first", group.Start).hidden(), most("last", group.Start).hidden(), between("Length of Recorded Events", "first", "last"),
			last("Dump Reason", "reason").of("Shutdown")),
	},
	{
		Name: "system-information", Title: "The machine and its operating system",
		from: "OSInformation CPUInformation PhysicalMemory VirtualizationInformation", traits: configuration,
		columns: columns(last("Total Physical Memory Size", "totalSize"), last("OS Version", "osVersion"), last("Virtualization", "name"), last("CPU Type", "cpu"),
			last("Number of Cores", "cores"), last("Number of Hardware Threads", "hwThreads"), last("Number of Sockets", "sockets"), last("CPU Description", "description")),
	},
	{
		Name: "system-processes", Title: "The processes on the machine",
		from: "SystemProcess", order: "First Observed,PID",
		columns: columns(first("First Observed", "startTime"), last("Last Observed", "startTime"), key("PID", "pid"), first("Command Line", "commandLine").cutAtStart()),
	},
	{
		Name: "system-properties", Title: "The system properties with which the JVM started",
		from: "InitialSystemProperty", traits: eachJVM | timeless, order: "Key",
		columns: columns(key("Key", "key"), last("Value", "value").tall(25)),
	},
}
