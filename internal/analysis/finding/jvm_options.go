package finding

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/gc/names"
)

var jvmOptions = &check{id: "jvm-options", needs: []string{"jdk.JVMInformation", "jdk.GCConfiguration"}, run: findOptions}

func findOptions(j *jvm) *Finding {
	// Compressed pointers reach 32 GiB. Plain ones make most heaps up to half again as large.
	const compressedReach, breakEven = 32 << 30, 48 << 30
	var sentences, advice []string
	add := func(applies bool, sentence, next string) {
		if applies {
			sentences, advice = append(sentences, sentence), append(advice, next)
		}
	}
	given := func(option string) bool { return slices.Contains(j.Arguments, option) }
	cpus, heap := int64(j.JVM.Processors), j.JVM.MaxHeap
	for _, flag := range []string{"ParallelGCThreads", "ConcGCThreads"} {
		threads, known := j.collectorFlag(flag)
		add(known && cpus > 0 && threads > cpus, fmt.Sprintf("-XX:%s is %d, but the JVM has %s, so the collector's threads wait for each other.", flag, threads, display.Count(cpus, "CPU")),
			fmt.Sprintf("Lower -XX:%s to %d.", flag, cpus))
	}
	add(j.JVM.Collector != names.ZGC && j.Flags["UseCompressedOops"] != "true" && heap >= compressedReach && heap < breakEven,
		"A heap of "+display.Size(heap)+" is just too large for compressed pointers, and may hold less than one of 31 GiB.", "Use -Xmx31g, or -XX:ObjectAlignmentInBytes=16.")
	add(given("-Xint"), "-Xint switches the compilers off, so all code is interpreted.", "Remove -Xint.")
	add(given("-Xcomp"), "-Xcomp compiles each method before anything is known about how it runs.", "Remove -Xcomp.")
	level := j.Flag("TieredStopAtLevel")
	add(0 < level && level < 4, fmt.Sprintf("-XX:TieredStopAtLevel=%d leaves out the optimizing compiler, which suits only short runs.", level), "Remove -XX:TieredStopAtLevel.")
	add(given("-Xcheck:jni"), "-Xcheck:jni slows every call from native code.", "Keep -Xcheck:jni for tests.")
	if sentences == nil {
		return nil
	}
	return &Finding{Severity: Note, Summary: strings.Join(sentences, " "), Advice: strings.Join(advice, " "), Command: "view jvm-information"}
}

func (j *jvm) collectorFlag(name string) (value int64, known bool) {
	value, err := strconv.ParseInt(j.JVM.Flags[name], 10, 64)
	return value, err == nil
}
