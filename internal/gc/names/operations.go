package names

import "strings"

// CollectsGarbage reports whether a VM operation is one of a collector's own.
// Others, such as a heap dump, may begin with a collection but go on to do more.
func CollectsGarbage(operation string) bool {
	for _, prefix := range [...]string{"G1", "ZMark", "ZRelocate", "XMark", "XRelocate", "Shenandoah", "ParallelGC", "CMS_", "CGC_"} {
		if strings.HasPrefix(operation, prefix) {
			return true
		}
	}
	return strings.Contains(operation, "Collect")
}

// ReadsStacks reports whether a VM operation walks the stacks of the application's threads for someone to see.
func ReadsStacks(operation string) bool {
	return operation == "ThreadDump" || operation == "PrintThreads" || operation == "FindDeadlocks" || strings.HasSuffix(operation, "StackTraces")
}

// IsCollectorFlag reports whether a -XX option is one that advice about collections depends on.
func IsCollectorFlag(name string) bool {
	switch name {
	case "ParallelGCThreads", "ConcGCThreads", "ExplicitGCInvokesConcurrent", "DisableExplicitGC", "ParallelRefProcEnabled",
		"G1HeapRegionSize", "G1ReservePercent", "MaxTenuringThreshold", "MetaspaceSize", "ShenandoahPacing",
		"UseCountedLoopSafepoints", "UseEpsilonGC":
		return true
	}
	return false
}
