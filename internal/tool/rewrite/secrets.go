package rewrite

import (
	"slices"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/pass"
)

// secretEvents are dropped whole. docs/repairing.md lists all that this file covers.
var secretEvents = []string{
	"jdk.InitialEnvironmentVariable", "jdk.InitialSystemProperty",
	"jdk.InitialSecurityProperty", "jdk.SecurityPropertyModification",
	"jdk.StringFlag", "jdk.StringFlagChanged",
	"jdk.JavaAgent", "jdk.NativeAgent",
	"jdk.SystemProcess", "jdk.ProcessStart",
	"profiler.Log", "datadog.ProfilerSetting",
	pass.JRockit + "os.environment", pass.JRockit + "os.processes", pass.JRockit + "vm.system_properties", "com.oracle.jrockit.jfr_info.recordings.active",
}

// blankedTypes lose all their text but that of the fields named here, so that a field added by a later JDK is blanked too.
var blankedTypes = map[string][]string{
	"jdk.JVMInformation":     {"jvmName", "jvmVersion"},
	"jdk.ActiveRecording":    nil,
	"jdk.HeapDump":           nil,
	pass.JRockit + "vm.info": {"jvmName", "jvmVersion"},

	// Finalizer statistics name paths on the class path, and an exception's message can quote any of the program's input.
	"jdk.FinalizerStatistics":       nil,
	"jdk.JavaExceptionThrow":        nil,
	"jdk.JavaErrorThrow":            nil,
	"jdk.Deserialization":           {"filterStatus"},
	"jdk.VirtualThreadSubmitFailed": nil,

	// The JVM describes an old object or its root with text from the heap, such as the name of a thread or a group.
	"jdk.types.OldObject":       nil,
	"jdk.types.OldObjectGcRoot": {"system", "type"},
}

// A settingEvent can hold any text: async-profiler writes its options
// as settings, and JDK 25 the method filters from the command line.
const settingEvent = "jdk.ActiveSetting"

// harmlessSettings are those that tools need in order to interpret the other events.
var harmlessSettings = []string{
	"enabled", "threshold", "period", "stackTrace", "stacktrace", "cutoff", "throttle", "level",
	"version", "engine", "event", "interval", "alloc", "lock", "wall", "live", "nativemem",
}

func isSecretField(t *wire.Type, f *wire.Field) bool {
	spared, blanked := blankedTypes[t.Modern]
	text := f.Type.Kind == wire.String || f.Type.Simple && f.Type.Fields[0].Type.Kind == wire.String
	return blanked && text && !slices.Contains(spared, f.Name)
}
