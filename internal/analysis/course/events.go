package course

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/pass"
	"github.com/jfrkit/jfrkit/internal/query/table"
	"github.com/jfrkit/jfrkit/internal/query/value"
)

// The JVM's events that are counted along with the application's, since no other figure shows them.
const (
	Deoptimizations = "jdk.Deoptimization"
	CodeCacheFull   = "jdk.CodeCacheFull"
)

// mostTypes bounds the application's types that are counted for one JVM.
const mostTypes = 64

// IsOwn reports whether t is a type of event that the application or one of its libraries declares.
func IsOwn(t *wire.Type) bool {
	family, _, _ := strings.Cut(t.Modern, ".")
	return t.Event && !slices.Contains([]string{"jdk", "jfrkit", "profiler", "datadog"}, family) && !slices.ContainsFunc(oldJVMs, func(prefix string) bool { return strings.HasPrefix(t.Name, prefix) })
}

// LoadOf returns what reads the JVM's and the host's load from a jdk.CPULoad, as shares of all the host's CPUs.
// It is told if the event is the JVM's first. That one has nothing to compare with, and then says 0.
func LoadOf(r *value.Reader, t *wire.Type) func(p int, isFirst bool) (own, host float64, known bool) {
	user, system, machine := value.Compile(t, "jvmUser"), value.Compile(t, "jvmSystem"), value.Compile(t, "machineTotal")
	return func(p int, isFirst bool) (own, host float64, known bool) {
		inUser, knownUser := r.Figure(user, p)
		inSystem, knownSystem := r.Figure(system, p)
		host, known = r.Figure(machine, p)
		own = min(inUser+inSystem, 1)
		return own, min(max(host, own), 1), known && knownUser && knownSystem && (!isFirst || own+host > 0)
	}
}

func (l *Log) readEvents(c *pass.Chunk) {
	h, origin, most := l.reading, time.Unix(0, c.Origin), l.share(mostIntervals)
	c.Walk(func(w *pass.Chunk) {
		for i, t := range w.Meta.Types {
			switch {
			case w.Counts[i].Records == 0 || t.Start == nil:
			case t.Modern == "jdk.CPULoad":
				w.On(t, l.loads(c, t))
			case l.countEvents && (IsOwn(t) && len(h.events) < mostTypes || h.events[t.Modern] != nil || t.Modern == Deoptimizations || t.Modern == CodeCacheFull):
				events := cmp.Or(h.events[t.Modern], new(tally))
				h.events[t.Modern] = events
				w.On(t, pass.OneByOne(func(p int) {
					if start, d := value.When(c.Chunk, t, p); l.window.Overlaps(origin, start, d) {
						events.add(start, float64(max(d, 0)), most)
					}
				}))
			}
		}
	})
}

// loads reads the CPU load. Each reading is of the time since the one before.
func (l *Log) loads(c *pass.Chunk, t *wire.Type) pass.Handler {
	const usualPeriod = time.Second
	h, most, load := l.reading, l.share(mostIntervals), LoadOf(value.NewReader(c.Chunk), t)
	if begun := time.Unix(0, c.Timing.Start); begun.Sub(h.lastLoad) > 2*usualPeriod {
		h.lastLoad = begun
	}
	return pass.OneByOne(func(p int) {
		at, _ := value.When(c.Chunk, t, p)
		since, d := h.lastLoad, at.Sub(h.lastLoad)
		if own, host, known := load(p, !h.hasLoad); known && l.window.Overlaps(time.Unix(0, c.Origin), since, d) {
			h.ownLoad.add(since, d, own*d.Seconds(), most)
			h.hostLoad.add(since, d, host*d.Seconds(), most)
		}
		if h.hasLoad = true; d > 0 {
			h.lastLoad = at
		}
	})
}

func (l *Log) loadTrack() *Track {
	t := &Track{ID: CPU, Title: "CPU load", Limit: 1}
	for _, h := range l.jvms {
		t.add("this JVM", table.Fraction, Level, h.ownLoad.rates(l.share(mostIntervals)))
		t.add("the host", table.Fraction, Context, h.hostLoad.rates(l.share(mostIntervals)))
	}
	return t
}

// OwnTypes returns the application's types that have events, those with the most time first, and then by their number.
func (l *Log) OwnTypes() []string {
	sums := l.sums()
	maps.DeleteFunc(sums, func(name string, s sum) bool { return s.count == 0 || name == Deoptimizations || name == CodeCacheFull })
	return slices.SortedFunc(maps.Keys(sums), func(a, b string) int {
		return cmp.Or(cmp.Compare(sums[b].amount, sums[a].amount), cmp.Compare(sums[b].count, sums[a].count), cmp.Compare(a, b))
	})
}

func (l *Log) sums() map[string]sum {
	sums := make(map[string]sum)
	for _, h := range l.jvms {
		for name, events := range h.events {
			sums[name] = sums[name].plus(events.all)
		}
	}
	return sums
}

// EventTrack returns the durations of the events of one type by when they began or, if they have none, their number. It is nil if there are no such events.
func (l *Log) EventTrack(name string) *Track {
	const intervals = 512 // in shorter ones, the number in a second is mostly noise
	all := l.sums()[name]
	if all.count == 0 {
		return nil
	}
	t := &Track{ID: name, Title: name}
	for _, h := range l.jvms {
		events := h.events[name]
		if events == nil || events.all.count == 0 {
			continue
		}
		periods, recorded := l.recorded(h)
		steps := func(figure func(sum, float64) float64) []Step {
			return events.steps(periods, recorded/time.Duration(l.share(intervals)), figure)
		}
		rates := steps(func(s sum, seconds float64) float64 { return s.count / seconds })
		if all.amount == 0 {
			t.add("events", PerSecond, Level, rates)
			continue
		}
		t.add("longest", table.Nanoseconds, Peak, steps(func(s sum, _ float64) float64 { return s.most }))
		t.add("mean", table.Nanoseconds, Level, steps(func(s sum, _ float64) float64 { return s.amount / max(s.count, 1) }))
		t.add("events", PerSecond, Aside, rates)
	}
	return t
}

// oldJVMs begin the names of the JVM's own events in formats 0.9 and 1.0, as far as those keep their names.
var oldJVMs = []string{"com.oracle.jdk.", "com.oracle.hotspot.", "com.oracle.jrockit."}
