// Package profile sums the samples of the JDK, async-profiler and Datadog's profiler into weighted stacks.
//
// A [Picker] finds the event types that measure what was asked for, and weighs each
// event in the profile's unit. A [Builder] adds up those with the same stack and labels.
// The resulting [Profile] belongs to no output format.
package profile

import (
	"iter"

	"github.com/jfrkit/jfrkit/internal/base/saturate"
	"github.com/jfrkit/jfrkit/internal/query/value"
)

// A Profile is weighted stacks of one kind.
type Profile struct {
	Choice
	Samples []Sample // in an order that depends only on the input
	Total   Weight

	// Some of these may be in no sample.
	Stacks    []Stack
	Locations []Location // the first is not used
	Functions []Function
	Labels    []string // the first is empty
}

// GoesByCount reports whether the samples' counts are what to show, rather than their amounts.
func (p *Profile) GoesByCount() bool { return p.ByCount || p.Total.Amount == 0 }

// A Sample is all the events with one stack and one set of labels.
type Sample struct {
	Stack uint32 // an index in [Profile.Stacks]
	Labels
	Weight
}

// Labels tell apart the samples of one stack. Each is an index in [Profile.Labels].
type Labels struct {
	Event, Thread uint32
	Class         uint32 // of the object that was allocated, waited for or thrown
	State         uint32 // of the thread
}

// A Weight is a number of samples, and the time, the bytes or the exceptions that they stand for.
type Weight struct{ Count, Amount int64 }

// Plus returns the sum of two weights.
func (w Weight) Plus(v Weight) Weight {
	return Weight{saturate.Add(w.Count, v.Count), saturate.Add(w.Amount, v.Amount)}
}

// A Stack is a list of locations. It is packed as varints, since stacks are most of a profile's memory.
type Stack string

// Locations returns the indexes in [Profile.Locations], innermost first. There is at least one.
func (s Stack) Locations() iter.Seq[int] {
	return func(yield func(int) bool) {
		var n, shift uint
		for _, b := range []byte(s) {
			n, shift = n|uint(b&0x7f)<<(shift&31), shift+7
			if b < 0x80 {
				if !yield(int(n)) {
					return
				}
				n, shift = 0, 0
			}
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
