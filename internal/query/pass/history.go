package pass

import (
	"slices"
	"strings"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/value"
)

// A History places a chunk among those before it. A file can join the chunks
// of several JVMs, and a profiler can add chunks of its own to a JVM's.
type History struct {
	// JVM numbers the processes of the recording from 0, in order of their first
	// chunk. A profiler's chunks about the same time as a JVM's get a number of their own.
	// Two JVMs share a number if neither says who it is and their clocks agree; see [SameClockOnly].
	JVM int

	Process    Process // zero unless this very chunk says it
	Producer   Producer
	DeclaresGC bool // the chunk declares GC events, as those of profilers do not
	Timing     Timing
	Settings   Settings
}

// A Process is what jdk.JVMInformation says to tell a JVM from others.
type Process struct {
	Name, Version string
	PID, Start    int64
}

// A Producer is the program that wrote a chunk. Profilers use the JDK's event types with settings of their own.
type Producer uint8

// The producers.
const (
	JDK Producer = iota + 1 // or any program that is not known to differ from it
	AsyncProfiler
)

// JRockit begins the names of that JVM's events, which resemble HotSpot's but differ in their fields and meanings.
const JRockit = "com.oracle.jrockit.jvm."

// A statement is what one chunk says about where it comes from.
type statement struct {
	History  // without JVM and Settings, which depend on earlier chunks
	settings map[settingKey][]Setting
}

// A Timing is the time that a chunk covers, and its clock.
type Timing struct {
	Start, End     int64 // in nanoseconds since 1970
	TickOrigin     int64 // the wall time at which the tick counter was zero
	TicksPerSecond int64
}

func readStatement(w *wire.Chunk) *statement {
	h := &w.Header
	s := &statement{History: History{
		Timing:     Timing{h.StartNanos, h.StartNanos + max(h.DurationNanos, 0), w.Clock.Instant(0), h.TicksPerSecond},
		Producer:   JDK,
		DeclaresGC: slices.ContainsFunc(w.Meta.Types, isGCEvent),
	}}
	if slices.ContainsFunc(w.Meta.Types, isAsyncProfilerEvent) {
		s.Producer = AsyncProfiler
	}
	c, r := Chunk{Chunk: w}, value.NewReader(w)
	for _, t := range w.Meta.Types {
		switch t.Modern {
		case "jdk.JVMInformation", JRockit + "vm.info":
			c.On(t, s.processes(r, t))
		case "jdk.ActiveSetting":
			c.On(t, s.activeSettings(r, t))
		}
	}
	c.deliver()
	s.sortSettings()
	return s
}

func isGCEvent(t *wire.Type) bool {
	name := t.Modern
	return t.Event && (name == "jdk.GCPhaseParallel" || name == "jdk.GarbageCollection" || strings.HasPrefix(name, "jdk.GCPhasePause"))
}

func isAsyncProfilerEvent(t *wire.Type) bool {
	return t.Name == "profiler.Log" || t.Name == "profiler.WallClockSample"
}

func (s *statement) processes(r *value.Reader, t *wire.Type) Handler {
	name, version := value.Compile(t, "jvmName"), value.Compile(t, "jvmVersion")
	pid, start := value.Compile(t, "pid"), value.Compile(t, "jvmStartTime")
	return OneByOne(func(p int) {
		s.Process = Process{
			Name: r.ShortText(r.Get(name, p)), Version: r.ShortText(r.Get(version, p)),
			PID: r.Int(r.Get(pid, p)), Start: r.Int(r.Get(start, p)),
		}
	})
}
