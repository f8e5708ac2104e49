package pprof

import (
	"cmp"
	"math"
	"slices"
	"sort"
	"strconv"
	"strings"
	"time"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/output/export"
)

// A producer is the program that wrote a chunk. Profilers join their chunks
// to the JVM's, and use the JDK's event types with settings of their own.
type producer uint8

const (
	jdk producer = iota + 1
	asyncProfiler
)

func producerOf(c *wire.Chunk) producer {
	if slices.ContainsFunc(c.Meta.Types, func(t *wire.Type) bool { return t.Name == "profiler.Log" || t.Name == "profiler.WallClockSample" }) {
		return asyncProfiler
	}
	return jdk
}

// The intervals that hold when none is set.
const (
	jdkPeriod         = 20 * time.Millisecond // in default.jfc
	asyncCPUInterval  = 10 * time.Millisecond
	asyncWallInterval = 50 * time.Millisecond
)

type settingKey struct{ eventType, name string }

// A change is a jdk.ActiveSetting event.
type change struct {
	at       int64 // in ticks
	text     string
	interval time.Duration // what text says, if it is a length of time
}

// settings has the changes of each setting that bears on weights, in order of time.
type settings map[settingKey][]change

// A chunk has what weighing its events needs.
type chunk struct {
	*export.Constants
	producer producer
	settings settings
	guessed  bool // a period was needed that is not recorded
}

// newChunk reads the settings of c. Those that it does not state are as in the producer's
// previous chunk: async-profiler states them only once.
func newChunk(c *wire.Chunk, previous map[producer]settings) *chunk {
	k := &chunk{Constants: export.NewConstants(c), producer: producerOf(c), settings: make(settings)}
	k.readSettings()
	latest := previous[k.producer]
	if latest == nil || k.producer == asyncProfiler && len(k.settings) > 0 {
		latest = make(settings)
		previous[k.producer] = latest
	}
	for key, changes := range k.settings {
		slices.SortStableFunc(changes, func(a, b change) int { return cmp.Compare(a.at, b.at) })
		last := changes[len(changes)-1]
		last.at = math.MinInt64
		latest[key] = []change{last}
	}
	for key, changes := range latest {
		if k.settings[key] == nil {
			k.settings[key] = changes
		}
	}
	return k
}

func (c *chunk) readSettings() {
	isSetting := func(t *wire.Type) bool { return t.Modern == "jdk.ActiveSetting" }
	i := slices.IndexFunc(c.Meta.Types, isSetting)
	if i < 0 || c.Counts[i].Records == 0 {
		return
	}
	for e := range c.Events() {
		if e.Type.Index != i {
			continue
		}
		key := settingKey{name: c.Text(e.Value(), "name")}
		switch t := c.Meta.Type(uint64(c.integer(e, "id"))); {
		case key.name == "event" && c.producer == asyncProfiler:
		case t != nil && isSampled(t) && (key.name == "period" || key.name == "interval" || key.name == "wall"):
			key.eventType = t.Modern
		default:
			continue
		}
		at, _ := e.Type.Ticks(c.Data, e.Body)
		text := c.Text(e.Value(), "value")
		text = strings.Clone(text[:min(len(text), 64)])
		c.settings[key] = append(c.settings[key], change{at, text, parseInterval(text)})
	}
}

func isSampled(t *wire.Type) bool {
	return slices.ContainsFunc(sources, func(s *source) bool { return s.events[t.Modern] != nil })
}

// parseInterval reads the JDK's "20 ms" and the profilers' nanoseconds. Anything else is 0.
func parseInterval(text string) time.Duration {
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return time.Duration(max(n, 0))
	}
	d, _ := time.ParseDuration(strings.ReplaceAll(text, " ", ""))
	return max(d, 0)
}

func (c *chunk) integer(e wire.Event, field string) int64 { return c.Int(c.Member(e.Value(), field)) }

// setting returns the value that held at the time of e or, if e is earlier than all, the first.
func (c *chunk) setting(e wire.Event, eventType, name string) (change, bool) {
	changes := c.settings[settingKey{eventType, name}]
	if len(changes) == 0 {
		return change{}, false
	}
	at, _ := e.Type.Ticks(c.Data, e.Body)
	later := sort.Search(len(changes), func(i int) bool { return changes[i].at > at })
	return changes[max(later-1, 0)], true
}

// period returns the nanoseconds between the samples of e's type.
func (c *chunk) period(e wire.Event, name string, usual time.Duration) int64 {
	s, ok := c.setting(e, e.Type.Modern, name)
	c.guessed = c.guessed || !ok
	return int64(cmp.Or(s.interval, usual))
}

func (c *chunk) wallInterval(e wire.Event) int64 {
	s, ok := c.setting(e, executionSample, "wall")
	if !ok {
		s, ok = c.setting(e, executionSample, "interval")
	}
	c.guessed = c.guessed || !ok
	return int64(cmp.Or(s.interval, asyncWallInterval))
}

// asyncEvent returns what async-profiler was told to sample, such as "cpu" or "wall".
func (c *chunk) asyncEvent(e wire.Event) string {
	s, _ := c.setting(e, "", "event")
	return s.text
}
