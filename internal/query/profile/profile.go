// Package profile sums the samples of the JDK, async-profiler and Datadog's profiler into weighted stacks.
//
// A [Builder] picks the event types that measure what was asked for, weighs each
// event in the profile's unit, and adds up those with the same stack and labels.
// The resulting [Profile] belongs to no output format.
package profile

import (
	"cmp"
	"encoding/binary"
	"iter"
	"maps"
	"slices"
	"time"

	"github.com/jfrkit/jfrkit/internal/base/saturate"
	"github.com/jfrkit/jfrkit/internal/query/value"
)

// A Profile is weighted stacks of one kind.
type Profile struct {
	Kind    *Kind
	Samples []Sample // in an order that depends only on the input
	Total   Weight

	Locations []Location // some may be in no sample
	Functions []Function

	Start    int64         // of the earliest chunk with samples, in nanoseconds since 1970
	Duration time.Duration // of all such chunks, within the window

	// What was chosen for the user.
	Events     []string // the types that were summed
	PassedOver []string // types that measure the same thing, and were left out
	Others     []string // the other kinds that have samples
	Guessed    bool     // a sampling period is not recorded, and the usual one was taken
}

// A Sample is all the events with one stack and one set of labels.
type Sample struct {
	Stack Stack
	Labels
	Weight
}

// Labels tell apart the samples of one stack. Any may be empty.
type Labels struct {
	Event, Thread string
	Class         string // of the object that was allocated or waited for
	State         string // of the thread
}

// A Weight is a number of samples, and the time or the bytes that they stand for.
type Weight struct{ Count, Amount int64 }

func (w Weight) plus(v Weight) Weight {
	return Weight{saturate.Add(w.Count, v.Count), saturate.Add(w.Amount, v.Amount)}
}

// A Stack is a list of locations. It is packed as varints, since stacks are most of a profile's memory.
type Stack string

// Locations returns the indexes in [Profile.Locations], innermost first. There is at least one.
func (s Stack) Locations() iter.Seq[int] {
	return func(yield func(int) bool) {
		for rest := []byte(s); len(rest) > 0; {
			n, size := binary.Uvarint(rest)
			if !yield(int(n)) {
				return
			}
			rest = rest[size:]
		}
	}
}

// A Location is a line of a function.
type Location struct {
	Function uint32 // an index in [Profile.Functions]
	Line     int32  // 0 if not known
}

// A Function is a method, or a placeholder such as "(truncated)" for frames that are missing.
type Function struct {
	Name   string       // as Java source has it
	Method value.Method // zero for a placeholder
}

// Profile returns the sum of all recordings so far. With no samples it is empty, and of the kind [CPU] unless one was chosen.
func (b *Builder) Profile() *Profile {
	b.endRecording()
	p := &Profile{
		Kind: cmp.Or(b.kind, CPU), PassedOver: slices.Sorted(maps.Keys(b.passed)),
		Locations: b.stacks.locations.Values, Functions: b.stacks.functions.Values,
	}
	for _, k := range kinds {
		if b.found[k] && k != p.Kind {
			p.Others = append(p.Others, k.Name)
		}
	}
	sums, events := make(map[sampleKey]Weight), make(map[string]bool)
	var periods []period
	for _, t := range b.tallies {
		for key, w := range t.samples {
			sums[key] = sums[key].plus(w)
		}
		maps.Copy(events, t.events)
		periods = append(periods, t.periods...)
		p.Guessed = p.Guessed || t.guessed
	}
	p.Events = slices.Sorted(maps.Keys(events))
	for i, q := range periods {
		p.Duration = saturate.Add(p.Duration, time.Duration(q.end-q.start))
		if i == 0 || q.start < p.Start {
			p.Start = q.start
		}
	}
	p.Samples = make([]Sample, 0, len(sums))
	for _, key := range slices.SortedFunc(maps.Keys(sums), compareKeys) {
		p.Samples = append(p.Samples, b.stacks.sample(key, sums[key]))
		p.Total = p.Total.plus(sums[key])
	}
	return p
}
