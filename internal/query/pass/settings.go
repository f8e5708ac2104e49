package pass

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"sort"
	"strconv"
	"strings"
	"time"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/value"
)

// Settings are the recording's settings during one chunk, such as the "period" of
// jdk.ExecutionSample. They come from its jdk.ActiveSetting events. One that the chunk
// does not state is as in the JVM's earlier chunks: async-profiler states each only once.
type Settings struct {
	stated    map[settingKey][]Setting // in order of time
	inherited settingValues
}

// A Setting is a value, and the time in the chunk's ticks from which it holds.
type Setting struct {
	From  int64
	Value string
}

// AnyType stands in for the event type of async-profiler's setting
// "event", which says what it samples. Its versions file that under different types.
const AnyType = ""

// A settingKey has the modern name of the event type.
type settingKey struct{ eventType, name string }

// settingValues has the last value of each setting. Chunks that are being read share it, so it is never changed.
type settingValues map[settingKey]string

// Values returns the values that a setting has during the chunk, in order of time.
func (s Settings) Values(eventType, name string) []Setting {
	key := settingKey{eventType, name}
	if stated := s.stated[key]; stated != nil {
		return stated
	}
	if text, ok := s.inherited[key]; ok {
		return []Setting{{math.MinInt64, text}}
	}
	return nil
}

// At returns the value of a setting at a time in the chunk's ticks. The first value that the chunk
// states also holds before its time, since the JVM records the settings a moment after a chunk begins.
func (s Settings) At(eventType, name string, ticks int64) (text string, ok bool) {
	key := settingKey{eventType, name}
	stated := s.stated[key]
	if stated == nil {
		text, ok = s.inherited[key]
		return text, ok
	}
	later := sort.Search(len(stated), func(i int) bool { return stated[i].From > ticks })
	return stated[max(later-1, 0)].Value, true
}

func (s *statement) activeSettings(r *value.Reader, t *wire.Type) Handler {
	id, name, text := value.Compile(t, "id"), value.Compile(t, "name"), value.Compile(t, "value")
	return OneByOne(func(p int) {
		key := settingKey{name: r.ShortText(r.Get(name, p))}
		if key.name == "stacktrace" { // in format 0.9
			key.name = "stackTrace"
		}
		switch subject := r.Meta.Type(uint64(r.Int(r.Get(id, p)))); {
		case key.name == "event" && s.Producer == AsyncProfiler:
			key.eventType = AnyType
		case subject != nil:
			key.eventType = subject.Modern
		default:
			return
		}
		if s.settings == nil {
			s.settings = make(map[settingKey][]Setting)
		}
		from, _ := t.Ticks(r.Data, p)
		s.settings[key] = append(s.settings[key], Setting{from, r.ShortText(r.Get(text, p))})
	})
}

func (s *statement) sortSettings() {
	for _, values := range s.settings {
		slices.SortStableFunc(values, func(a, b Setting) int { return cmp.Compare(a.From, b.From) })
	}
}

// mostInherited bounds memory: if a JVM has more settings than this, none outlives its chunk. A JDK has some 500.
const mostInherited = 8192

// applySettings returns the settings of the JVM's next chunk, and keeps their last values for the one after.
func (j *jvm) applySettings(s *statement) Settings {
	inherited := j.settings[s.Producer]
	if len(s.settings) == 0 {
		return Settings{inherited: inherited}
	}
	if s.Producer == AsyncProfiler {
		inherited = nil // it was started anew, and omits the settings that it does not use
	}
	last := maps.Clone(inherited)
	if last == nil {
		last = make(settingValues)
	}
	for key, values := range s.settings {
		last[key] = values[len(values)-1].Value
	}
	if len(last) > mostInherited {
		last = nil
	}
	j.settings[s.Producer] = last
	return Settings{s.settings, inherited}
}

// Option returns the JVM's option for a setting such as "enabled=true". A sentence that ends with it has no full stop, which would be copied along.
func Option(eventType, setting string) string {
	return "-XX:StartFlightRecording:" + eventType + "#" + setting
}

// ParseTimespan reads the value of a setting: the JDK's "20 ms", or the profilers' nanoseconds. Anything else is 0.
func ParseTimespan(text string) time.Duration {
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return time.Duration(max(n, 0))
	}
	d, _ := time.ParseDuration(strings.ReplaceAll(text, " ", ""))
	return max(d, 0)
}
