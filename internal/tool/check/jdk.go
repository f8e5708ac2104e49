package check

import (
	"slices"
	"strings"
	"time"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/format/jdkrule"
	"github.com/jfrkit/jfrkit/internal/format/wire"
)

// A jdkState is what JDK 17 and later take from one chunk into the next.
type jdkState struct {
	metadata   *wire.Metadata // replaced only when its ID changes
	metadataID uint64
	clock      wire.Header           // JDK 17 and 21 keep the clock of the chunk whose metadata they use
	firstClock wire.Header           // JDK 25 keeps the clock of the first chunk
	pools      map[uint64]*wire.Type // by ID: a pool keeps the type that it was first made for
}

func (j *jdkState) reusesMetadata(c *wire.Chunk) bool {
	return j.metadata != nil && j.metadataID == c.MetadataID
}

func (k *Checker) checkJDK(c *wire.Chunk) {
	if c.Header.State != 0 {
		k.report(rule{"unfinished", Refuses, JDK21 | JDK25}, c.Offset,
			"the chunk is not marked as finished, which gives \"stuck in locked stream state\"")
	}
	if c.Spare.Records > 0 {
		k.report(rule{"spare-bytes", Refuses, JDK11}, c.Offset,
			"the chunk has %s with unused bytes after the last field, where the next record is expected", display.Count(c.Spare.Records, "event"))
	}
	if c.Meta != k.metadata {
		k.checkJDKMetadata(c)
	}
	for _, t := range c.Meta.Types {
		if c.Counts[t.Index].Records > 0 {
			k.checkJDKEventType(c, t)
		}
	}
	k.checkJDKConstants(c)
	k.checkCarriedState(c)
}

func (k *Checker) checkJDKMetadata(c *wire.Chunk) {
	if c.Meta.Root().Child("region") == nil {
		k.report(rule{"no-region", Refuses, JDK}, c.Offset, "the metadata has no region element; an empty one will do")
	}
	for _, t := range c.Meta.Types {
		if t.Event && jdkrule.EventName(t.Name) != t.Name {
			k.report(rule{"event-name", Refuses, JDK}, c.Offset, "the event name %q is not made of dotted Java identifiers", t.Name)
		}
		for i := range t.Fields {
			if f := &t.Fields[i]; f.Time != wire.NotTime && strings.Contains(f.Name, ".") {
				k.report(rule{"dotted-time", Refuses, JDK}, c.Offset, "%s has a time named %q, whose dot is taken for a path to another field", t.Name, f.Name)
			}
		}
	}
}

func (k *Checker) checkJDKEventType(c *wire.Chunk, t *wire.Type) {
	if t.Start == nil || t.Start.Index != 0 {
		k.reportMisplaced(c, t, 0, "the first field of %s is taken for its start, but is not the long startTime")
	} else if t.Field("duration") != nil && (t.Duration == nil || t.Duration.Index != 1) {
		k.reportMisplaced(c, t, 1, "the second field of %s is taken for its duration, but is not the long duration")
	}
	for i := range t.Fields {
		switch f := &t.Fields[i]; {
		case f.Time == wire.Timestamp && f.Unit != wire.Ticks && f.Unit != wire.Unit(time.Millisecond):
			k.report(rule{"timestamp-unit", Refuses, JDK}, c.Offset, "%s.%s is a timestamp in neither ticks nor milliseconds", t.Name, f.Name)
		case f.Name == "eventThread" && !f.Pooled:
			k.report(rule{"inline-thread", Refuses, JDK}, c.Offset, "%s.eventThread is not pooled, on which jfr print fails", t.Name)
		}
	}
}

// reportMisplaced reports a field that the JDK takes for a time because of its position.
// JDK 11 casts the value to a long, and so fails on a field of any other type.
func (k *Checker) reportMisplaced(c *wire.Chunk, t *wire.Type, field int, format string) {
	misreaders := JDK
	if field >= len(t.Fields) || t.Fields[field].Type.Kind != wire.Long {
		misreaders = since17
		k.report(rule{"field-order", Refuses, JDK11}, c.Offset, format, t.Name)
	}
	k.report(rule{"field-order", Misreads, misreaders}, c.Offset, format, t.Name)
}

func (k *Checker) checkJDKConstants(c *wire.Chunk) {
	for _, r := range c.Checkpoints {
		c.WalkCheckpoint(r, func(t *wire.Type, entries int) {
			if at := c.Offset + int64(r.Start); t == nil && entries == 0 {
				k.report(rule{"empty-pool", Refuses, JDK}, at, "the checkpoint has a pool of an undeclared type; leave it out")
			} else if entries == 0 {
				k.report(rule{"empty-pool", Refuses, since17}, at, "the pool of %s has no entries; leave it out", t.Name)
			}
		}, func(wire.Entry) {})
	}
	if k.survey.pooledStrings > 0 {
		k.report(rule{"pooled-string", Refuses, JDK11}, c.Offset, "a constant holds a pooled string; write it in place")
	}
	k.reportEvents(rule{"key-minus-one", Refuses, since17}, c, keyMinusOne, "uses the key -1, which stands for no key yet seen")
	k.reportEvents(rule{"cycle", Misreads, JDK}, c, cyclic, "reaches constants that form a cycle, which is cut with a null")
	k.reportEvents(rule{"array", Refuses, JDK}, c, plainArray, "has an array of something other than stack frames, on which jfr print fails without --json")
	k.reportEvents(rule{"pooled-array", Refuses, JDK}, c, pooledArray, "has an array of pooled structs, on which even jfr print --json fails")
	k.reportEvents(rule{"broken-frame", Refuses, JDK}, c, brokenFrame,
		"has a stack frame without a method, a class or a descriptor such as ()V, on which jfr print fails without --json")
}

// checkCarriedState finds what goes wrong because the JDK assumes that all chunks of a file come
// from one JVM, and carries metadata, constants and the clock from one chunk into the next.
func (k *Checker) checkCarriedState(c *wire.Chunk) {
	j := &k.jdk
	if j.metadata == nil {
		j.firstClock = c.Header
		j.pools = make(map[uint64]*wire.Type)
	}
	if !j.reusesMetadata(c) {
		j.metadata, j.metadataID = c.Meta, c.MetadataID
		j.clock = c.Header
	}
	for _, t := range c.Meta.Types {
		hasPool := len(c.Pool(t).Entries) > 0
		if old := j.metadata.Type(t.ID); (hasPool || c.Counts[t.Index].Records > 0) && !sameLayout(old, t) {
			effect := Misreads
			if hasPool {
				effect = Refuses
			}
			k.report(rule{"reused-metadata-id", effect, since17}, c.Offset,
				"the metadata has the previous chunk's ID, %d, and is skipped, but it declares %s differently, which can also end in an error", c.MetadataID, t.Name)
		} else if first := j.pools[t.ID]; hasPool && first != nil && (isSpecial(first) || isSpecial(t)) && !sameFields(first, t) {
			k.report(rule{"reused-type-id", Refuses, since17}, c.Offset,
				"constants of %s are built as those of an earlier chunk's %s, which has the same ID, %d, but other fields", t.Name, first.Name, t.ID)
		}
	}
	for _, t := range j.metadata.Types {
		for i := range t.Fields {
			if f := &t.Fields[i]; f.Pooled && j.pools[f.Type.ID] == nil {
				j.pools[f.Type.ID] = f.Type
			}
		}
	}
	k.reportEvents(rule{"reused-key", Misreads, since17}, c, stale,
		"uses a key that an earlier chunk gave another meaning, and is shown with that chunk's thread, stack or name")

	early, late := clockError(j.clock, c), clockError(j.firstClock, c)
	if early == late {
		k.reportClock(c, since17, late)
	} else {
		k.reportClock(c, JDK17|JDK21, early)
		k.reportClock(c, JDK25, late)
	}
}

// isSpecial reports whether the JDK has a class of its own for constants of type t.
func isSpecial(t *wire.Type) bool {
	return slices.Contains([]string{"java.lang.Thread", "java.lang.Class", "jdk.types.StackTrace", "jdk.types.StackFrame",
		"jdk.types.Method", "jdk.types.ClassLoader", "jdk.types.ThreadGroup"}, t.Modern)
}

// sameLayout reports whether values of t can be parsed with the declaration old, which may be nil.
func sameLayout(old, t *wire.Type) bool {
	return old == t || old != nil && sameFields(old, t) && slices.EqualFunc(old.Fields, t.Fields, func(a, b wire.Field) bool {
		return a.Type.ID == b.Type.ID || !a.Pooled
	})
}

func sameFields(a, b *wire.Type) bool {
	return a.Modern == b.Modern && slices.EqualFunc(a.Fields, b.Fields, func(a, b wire.Field) bool {
		return a.Name == b.Name && a.Type.Modern == b.Type.Modern && a.Array == b.Array && a.Pooled == b.Pooled
	})
}

// clockError returns by how much the clock of an earlier chunk misplaces the start or the end of c.
func clockError(earlier wire.Header, c *wire.Chunk) time.Duration {
	h, clock := &c.Header, earlier.Clock()
	atStart := time.Duration(clock.Instant(h.StartTicks) - h.StartNanos)
	stretch := float64(h.TicksPerSecond)/float64(earlier.TicksPerSecond) - 1
	if atEnd := atStart + time.Duration(stretch*float64(h.DurationNanos)); atEnd.Abs() > atStart.Abs() {
		return atEnd
	}
	return atStart
}

func (k *Checker) reportClock(c *wire.Chunk, consumers Consumers, off time.Duration) {
	// A JVM's ticks drift against the wall clock by less than this.
	const harmless = time.Millisecond
	direction := "late"
	if off < 0 {
		direction = "early"
	}
	if off.Abs() > harmless && slices.ContainsFunc(c.Counts, func(n wire.Count) bool { return n.Records > 0 }) {
		k.report(rule{"clock", Misreads, consumers}, c.Offset,
			"the chunk is read with an earlier chunk's clock, which shows its events up to %s %s", display.Duration(off.Abs()), direction)
	}
}
