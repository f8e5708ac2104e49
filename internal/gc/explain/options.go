package explain

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/gc/names"
	"github.com/jfrkit/jfrkit/timeline"
)

// A setup is what advice has to fit: the collector, the JDK and the flags in force.
type setup struct{ *timeline.JVM }

func setupOf(jvm *timeline.JVM) setup {
	if jvm == nil {
		jvm = new(timeline.JVM)
	}
	return setup{jvm}
}

func (s setup) jdk() int { return JDK(s.JVM) }

// JDK returns the major version of a JVM, or 0 if that is not known.
func JDK(jvm *timeline.JVM) (major int) {
	if _, err := fmt.Sscanf(strings.TrimPrefix(release(jvm.Version), "1."), "%d", &major); err != nil {
		return 0
	}
	return major
}

// isBefore reports whether the JDK is known to be older than the given one.
func (s setup) isBefore(major int) bool { return 0 < s.jdk() && s.jdk() < major }

// number returns the value of a flag, or 0 if it was not recorded.
func (s setup) number(flag string) int64 {
	n, _ := strconv.ParseInt(s.Flags[flag], 10, 64)
	return n
}

// option names a flag whose value is a count, with that value if it was recorded: "-XX:ConcGCThreads (now 2)".
func (s setup) option(flag string) string {
	if n := s.number(flag); n > 0 {
		return fmt.Sprintf("-XX:%s (now %d)", flag, n)
	}
	return "-XX:" + flag
}

// SizeOption names an option whose value is a size, with that value if it was recorded: "-Xmx (now 4.0 GiB)".
func SizeOption(name string, bytes int64) string {
	if bytes > 0 {
		return name + " (now " + display.Size(bytes) + ")"
	}
	return name
}

func (s setup) maxHeapOption() string { return SizeOption("-Xmx", s.MaxHeap) }

// logOption returns the option that logs the steps of a pause.
func (s setup) logOption() string {
	switch {
	case s.isBefore(9):
		return "-XX:+PrintGCDetails"
	case s.Collector == names.Shenandoah:
		return "-Xlog:gc+stats"
	}
	return "-Xlog:gc+phases=debug"
}

// logAdvice says where to find what the events do not show.
func (s setup) logAdvice() string {
	switch s.Collector {
	case "":
		return "Record events for the rest of the pause, or see its log if it has one."
	case names.ZGC:
		return "ZGC has little to do in a pause, so a long one most likely waited for a CPU. Check the host's load."
	}
	return "The GC log times the steps that have no event: " + s.logOption() + "."
}

// referenceAdvice offers parallel reference processing where that is off and would help. JDK 26 deprecates the flag.
func (s setup) referenceAdvice() string {
	advice := "Look for many soft, weak or phantom references, such as those of a cache, or objects with finalizers."
	setting := s.Flags["ParallelRefProcEnabled"]
	hasWorkers := s.Collector == names.G1 || s.Collector == names.Parallel || s.Collector == names.CMS
	if off := setting == "false" || setting == "" && s.isBefore(9); off && hasWorkers && s.number("ParallelGCThreads") != 1 && s.jdk() < 26 {
		advice += " One thread processes them all; -XX:+ParallelRefProcEnabled shares that out."
	}
	return advice
}

// The parts of the JDK that call System.gc.
const (
	directBuffers = "the JDK, for direct buffers"
	remoteObjects = "the JDK, for RMI"
)

// CallerInJDK returns words that can stand for a caller of System.gc without naming any code. They are empty unless it is a part of the JDK.
func CallerInJDK(site string) string {
	switch {
	case site == directBuffers, strings.HasPrefix(site, "java.nio.Bits."):
		return directBuffers
	case site == remoteObjects, strings.HasPrefix(site, "sun.rmi."):
		return remoteObjects
	}
	return ""
}

// explicitGCAdvice says what to do about the calls of System.gc from a site, which is empty if it is not known.
func (s setup) explicitGCAdvice(site string) string {
	switch CallerInJDK(site) {
	case directBuffers:
		return "The JDK asks for it when direct buffers reach their limit. Raise -XX:MaxDirectMemorySize, or reuse the buffers."
	case remoteObjects:
		return "RMI asks for it at intervals. Raise the properties sun.rmi.dgc.client.gcInterval and sun.rmi.dgc.server.gcInterval."
	}
	advice := "Remove the call of System.gc(), or ignore it with -XX:+DisableExplicitGC."
	switch concurrent := s.Flags["ExplicitGCInvokesConcurrent"]; {
	case s.Collector == "":
		return "Remove the call of System.gc()."
	case concurrent == "false" && s.Collector == names.Shenandoah, concurrent != "true" && (s.Collector == names.G1 || s.Collector == names.CMS):
		advice = "Remove the call of System.gc(), make it concurrent with -XX:+ExplicitGCInvokesConcurrent, or ignore it with -XX:+DisableExplicitGC."
	}
	if s.isBefore(17) {
		advice += " The caller can also be the JDK, when direct buffers run short; from JDK 17 on it is recorded."
	}
	return advice
}

func (s setup) humongousAdvice() string {
	const largestRegion = 32 << 20 // before JDK 18
	region := s.number("G1HeapRegionSize")
	if region <= 0 {
		return "Objects of half a region or more are humongous: raise -XX:G1HeapRegionSize to over twice their size, or allocate smaller arrays."
	}
	humongous := fmt.Sprintf("Regions are %s, so objects of %s or more are humongous: ", display.Size(region), display.Size(region/2))
	if region >= largestRegion && s.isBefore(18) {
		return humongous + "allocate smaller arrays, since this JDK has no larger regions."
	}
	return humongous + "raise -XX:G1HeapRegionSize to over twice their size, or allocate smaller arrays."
}

// census says how many of something the JVM had, as a remark to follow a mention of them. It is empty if that is not known.
func census(n int) string {
	if n <= 0 {
		return ""
	}
	return " (the JVM had up to " + humanize.Comma(int64(n)) + ")"
}
