// Package group selects events, puts them into groups, and sums up each group. Every view and jfrdump top is a [Query].
//
// A query names what it reads from an event by terms: a field such as "duration", a path such as "objectClass.name",
// or one of the words that [Scope.Bind] knows, such as "site". Groups are keyed by values, never by the keys of
// constants, so they carry over from chunk to chunk and from one JVM to the next.
package group

import (
	"time"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/filter"
	"github.com/jfrkit/jfrkit/internal/query/profile"
)

// A Query is one question about a recording.
type Query struct {
	// Types selects the events. With a Profile it may be empty.
	Types filter.Types

	// Profile, if not nil, takes only the events that count for that profile, and gives them [Samples] and [Amount].
	Profile *profile.Kind

	Window filter.Window
	Where  []Condition

	By       []string // terms; with none there is one group
	Each     bool     // every event is a group of its own
	Measures []Measure

	// Size is the index of the measure by which the smallest groups are known, should there be more than MostGroups.
	// The first measure decides between groups that are equal in that.
	Size int

	App        []string      // the prefixes of the application's classes, for "site"
	Every      time.Duration // the length of an [Interval]
	ByIdentity bool          // threads or class loaders that share a name are still told apart

	// Own defines terms for this query alone. Each is like [Scope.Bind].
	Own map[string]func(*Scope, *wire.Type) *Reading
}

// A Measure is one figure about each group.
type Measure struct {
	Stat Stat
	Input
	Quantile float64 // for Interpolated
}

// An Input is the values from which a measure is made. Null values do not count.
type Input struct {
	Term  string // empty for the events themselves, which only Count takes
	Types string // if not empty, only the events of these types: their modern names, with spaces between
	Where string // if not empty, only those that meet this condition
}

// A Stat is a way to sum up values.
type Stat uint8

// The stats. First, Last and Growth go by the time at which events end.
const (
	Count Stat = iota
	Sum
	Mean
	Min
	Max
	First
	Last
	Growth   // from the first to the last
	Distinct // the number of different values
	Set      // the different texts, in order

	// The quantiles are for durations. Those with names are as in [stats.Spread].
	Median
	P90
	P99
	Interpolated
)

// Terms that no field can hide, since they are for programs rather than users.
const (
	JVM       = "$jvm"       // the number of the event's JVM, from 0
	Start     = "$start"     // in nanoseconds, on a clock that is steady within a JVM
	End       = "$end"       // likewise
	Label     = "$label"     // of the event's type
	Subject   = "$subject"   // the label of the event type that a setting is about
	TopFrame  = "$top"       // the top frame's method
	TopClass  = "$topClass"  // and its class
	FirstCall = "$firstCall" // the innermost method that is not a constructor
	Callee    = "$callee"    // the method that the site called
	Interval  = "$interval"  // the start of the stretch of [Query.Every] that holds the event
	AsText    = "$text:"     // before another term, gives its values as text, whatever their kind

	Samples = "$samples" // the number of a profile's samples that the event stands for; without a profile, 1
	Amount  = "$amount"  // and their weight
	Wait    = "$wait"    // the event's duration, but only once if it is shared out among intervals
)

// Limits on memory.
const (
	MostGroups    = 100_000
	MostIntervals = 10_000    // on either side of the recording's start
	mostHeldBytes = 48 << 20  // of the text in all groups of a query
	mostDistinct  = 100_000   // values that one group tells apart
	longestText   = 128 << 10 // bytes, which is also the most that Linux lets an argument or a variable have
)
