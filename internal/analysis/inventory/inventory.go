// Package inventory keeps what a recording says about its event types, so
// that an empty answer can say why it is empty, and a wrong name what was meant.
package inventory

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/jfrkit/jfrkit/internal/query/pass"
	"github.com/jfrkit/jfrkit/internal/query/profile"
	"github.com/jfrkit/jfrkit/internal/query/value"
)

// An Inventory lists the event types of a recording. The zero value is empty.
type Inventory struct {
	Origin, End int64 // the start of the first chunk and the end of the latest, in nanoseconds since 1970

	// WallClock says that async-profiler sampled sleeping threads too, which some of its versions record as jdk.ExecutionSample.
	WallClock bool

	types map[string]*Type // by modern name
}

// A Type is one event type.
type Type struct {
	Name, Label string
	Events      int64

	// Its settings, each empty if it is not recorded. A type counts as enabled if it ever was.
	enabled, threshold, stackTrace, throttle string
}

func (t *Type) hasThreshold() bool { return pass.ParseTimespan(t.threshold) > 0 }

// Consumer returns what adds a recording to v.
func (v *Inventory) Consumer() pass.Consumer {
	consumer := pass.InOrder(func(c *pass.Chunk) error {
		v.Add(c)
		return nil
	})
	consumer.History = true
	return consumer
}

// Add adds one chunk, which needs its [pass.History].
func (v *Inventory) Add(c *pass.Chunk) {
	if v.types == nil {
		v.types = make(map[string]*Type)
	}
	v.Origin = c.Origin
	v.End = max(v.End, value.End(c.Chunk))
	sampled, _ := c.Settings.At(pass.AnyType, "event", c.Header.StartTicks)
	v.WallClock = v.WallClock || sampled == "wall" || c.Settings.Values("jdk.ExecutionSample", "wall") != nil
	for i, declared := range c.Meta.Types {
		if !declared.Event {
			continue
		}
		t := v.types[declared.Modern]
		if t == nil {
			t = &Type{Name: declared.Name, Label: c.Meta.Describe(declared).Annotations.Label()}
			v.types[declared.Modern] = t
		}
		t.Events += int64(c.Counts[i].Records)
		for _, s := range c.Settings.Values(declared.Modern, "enabled") {
			if t.enabled != "true" {
				t.enabled = s.Value
			}
		}
		threshold, _ := c.Settings.At(declared.Modern, "threshold", c.Header.StartTicks)
		stackTrace, _ := c.Settings.At(declared.Modern, "stackTrace", c.Header.StartTicks)
		throttle, _ := c.Settings.At(declared.Modern, "throttle", c.Header.StartTicks)
		t.threshold, t.stackTrace, t.throttle = cmp.Or(threshold, t.threshold), cmp.Or(stackTrace, t.stackTrace), cmp.Or(throttle, t.throttle)
	}
}

// Types returns the event types in order of name.
func (v *Inventory) Types() []*Type {
	return slices.SortedFunc(maps.Values(v.types), func(a, b *Type) int { return strings.Compare(a.Name, b.Name) })
}

// HasEvents reports whether any of the types with those modern names has events.
func (v *Inventory) HasEvents(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return v.absence(name) == filtered })
}

// WasOn reports whether any of the types with those modern names has events, or was switched on.
func (v *Inventory) WasOn(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return v.absence(name) < switchedOff })
}

// Names returns each name by which a user can select a type, those of types with events first.
func (v *Inventory) Names() iter.Seq[string] {
	return func(yield func(string) bool) {
		types := v.Types()
		slices.SortStableFunc(types, func(a, b *Type) int { return cmp.Compare(min(b.Events, 1), min(a.Events, 1)) })
		for _, t := range types {
			if !yield(t.Name[strings.LastIndexByte(t.Name, '.')+1:]) || !yield(t.Name) {
				return
			}
		}
	}
}

// The reasons why a type has nothing to show.
type absence uint8

const (
	filtered absence = iota
	belowThreshold
	neverHappened
	switchedOff
	unexplained
	undeclared
)

func (v *Inventory) absence(name string) absence {
	t := v.types[name]
	if t == nil {
		return undeclared
	}
	switch {
	case t.Events > 0:
		return filtered
	case t.enabled == "false":
		return switchedOff
	case t.enabled != "true":
		return unexplained
	case t.hasThreshold():
		return belowThreshold
	}
	return neverHappened
}

// oldObjectsNote says why jdk.OldObjectSample can be switched on and have no events.
const oldObjectsNote = "The JVM lists old objects only when it exits or at jcmd PID JFR.dump, and only those that have outlived a collection " +
	"(with ZGC, a major one). Some JDK releases list none with ZGC or Shenandoah; then compare two runs of jcmd PID GC.class_histogram."

// WhyEmpty says why the types with those modern names gave no rows, and how to record
// them. The first type that is declared decides, unless another has events. Narrowed says what else could keep an event out.
func (v *Inventory) WhyEmpty(narrowed string, names ...string) string {
	const mostNames = 5
	reason := undeclared
	for _, name := range names {
		if next := v.absence(name); reason == undeclared || next == filtered {
			reason = next
		}
	}
	names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return v.absence(name) != reason })
	first := names[0]
	list := strings.Join(names[:min(len(names), mostNames)], " or ")
	if reason != filtered && strings.HasPrefix(first, "profiler.") {
		return "No " + list + " event. async-profiler records it, if asked to; the JDK does not."
	}
	if reason == undeclared && v.types[pass.JRockit+"vm.info"] != nil {
		return "No " + list + " event. JRockit has events of its own, which jfrdump summary lists, and view and top take by name."
	}
	if reason == neverHappened && first == "jdk.OldObjectSample" {
		return "No " + list + " event. " + oldObjectsNote
	}
	switch reason {
	case filtered:
		return "No " + list + " event " + narrowed + "."
	case belowThreshold:
		return "No " + list + " event: nothing took as long as the threshold of " + v.types[first].threshold +
			". Record shorter ones with " + pass.Option(first, "threshold=0ms")
	case neverHappened:
		return "No " + list + " event, though the recording had it switched on (" + first + "#enabled=true)."
	case switchedOff:
		return "No " + list + " event, as the recording had it switched off. Record it with " + pass.Option(first, "enabled=true")
	case unexplained:
		return "No " + list + " event. Record it with " + pass.Option(first, "enabled=true")
	}
	return "No " + list + " event: the JVM or the profiler that wrote this recording does not have it. JDK 25 records it with " + pass.Option(first, "enabled=true")
}

// WithoutStacks returns a note if the settings kept any of the named types that have events from having stack traces.
func (v *Inventory) WithoutStacks(names ...string) (notes []string) {
	for _, name := range names {
		if t := v.types[name]; t != nil && t.Events > 0 && t.stackTrace == "false" {
			return []string{name + " was recorded without stack traces. Record them with " + pass.Option(name, "stackTrace=true")}
		}
	}
	return nil
}

// Thresholds returns a note if the short events of any of the named types were not recorded.
func (v *Inventory) Thresholds(names ...string) []string {
	var limits []string
	for _, name := range names {
		if t := v.types[name]; t != nil && t.Events > 0 && t.hasThreshold() {
			limits = append(limits, name+" under "+t.threshold)
		}
	}
	if limits == nil {
		return nil
	}
	return []string{"The recording's settings leave out " + strings.Join(limits, ", ") + "."}
}

// Throttled returns a note if the JVM may have left out events of any of the named types.
func (v *Inventory) Throttled(names ...string) []string {
	for _, name := range names {
		// The throttle of a sampler is its rate, which its weights make up for.
		if t := v.types[name]; t != nil && t.Events > 0 && t.throttle != "" && t.throttle != "off" && !strings.HasSuffix(name, "Sample") {
			return []string{profile.ThrottleNote(name, t.throttle)}
		}
	}
	return nil
}
