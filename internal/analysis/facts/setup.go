package facts

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/pass"
	"github.com/jfrkit/jfrkit/internal/query/value"
)

// A Setup is how the JVM and its host were configured. What is not recorded, or has no limit, is zero.
type Setup struct {
	Started   time.Time
	HostCPUs  int64
	Arguments []string          // of the JVM, but only those that begin with -X
	Flags     map[string]string // those of wantedFlags, as "true", "false" or a number

	// In bytes.
	PhysicalMemory, ContainerLimit, DirectBufferLimit int64

	Secrets []Secret
}

var wantedFlags = []string{"MaxMetaspaceSize", "ReservedCodeCacheSize", "TieredStopAtLevel", "UseCompressedOops", "ObjectAlignmentInBytes", "ZGenerational"}

// Flag returns the number that a flag was set to, or 0.
func (s *Setup) Flag(name string) int64 {
	n, _ := strconv.ParseInt(s.Flags[name], 10, 64)
	return max(n, 0)
}

// askForSetup ignores the window, since most of these events come only as a chunk begins.
func (r *reader) askForSetup(w *pass.Chunk) {
	limit := func(t *wire.Type, name string, into *int64) {
		field := value.Compile(t, name)
		r.always(w, t, func(p int) {
			if x, known := r.Figure(field, p); known {
				*into = int64(x)
			}
		})
	}
	for _, t := range w.Meta.Types {
		switch t.Modern {
		case "jdk.CPUInformation":
			limit(t, "hwThreads", &r.HostCPUs)
		case "jdk.PhysicalMemory":
			limit(t, "totalSize", &r.PhysicalMemory)
		case "jdk.ContainerConfiguration":
			limit(t, "memoryLimit", &r.ContainerLimit)
		case "jdk.DirectBufferStatistics":
			limit(t, "maxCapacity", &r.DirectBufferLimit)
		case "jdk.BooleanFlag", "jdk.IntFlag", "jdk.LongFlag", "jdk.UnsignedLongFlag":
			r.always(w, t, r.flags(t))
		case "jdk.JVMInformation":
			r.always(w, t, r.commandLine(t))
		case "jdk.InitialSystemProperty":
			r.always(w, t, r.settingsOf(t, Property))
		case "jdk.InitialEnvironmentVariable":
			r.always(w, t, r.settingsOf(t, Variable))
		}
	}
}

func (r *reader) flags(t *wire.Type) func(int) {
	name, setting := value.Compile(t, "name"), value.Compile(t, "value")
	return func(p int) {
		flag := r.text(name, p)
		if !slices.Contains(wantedFlags, flag) {
			return
		}
		if r.Flags == nil {
			r.Flags = make(map[string]string)
		}
		if v := r.Get(setting, p); v.Is(wire.Bool) {
			r.Flags[flag] = strconv.FormatBool(r.Bool(v))
		} else if x, known := r.Figure(setting, p); known {
			r.Flags[flag] = strconv.FormatInt(int64(x), 10)
		}
	}
}

func (r *reader) commandLine(t *wire.Type) func(int) {
	jvm, program := value.Compile(t, "jvmArguments"), value.Compile(t, "javaArguments")
	return func(p int) {
		if start := r.source.Process.Start; start > 0 {
			r.Started = time.UnixMilli(start)
		}
		arguments := strings.Fields(r.Text(r.Get(jvm, p)))
		r.findSecretArguments(arguments)
		r.findSecretArguments(strings.Fields(r.Text(r.Get(program, p))))
		r.Arguments = slices.DeleteFunc(arguments, func(a string) bool { return !strings.HasPrefix(a, "-X") })
	}
}
