package facts

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/jfrkit/jfrkit/internal/base/saturate"
	"github.com/jfrkit/jfrkit/internal/query/profile"
	"github.com/jfrkit/jfrkit/internal/query/table"
)

// Sites are some events, summed by where in the application they happened.
type Sites struct {
	Profile *profile.Kind // that they are of, if any
	Unit    table.Unit    // of the amounts; empty if they are counts
	IsPart  bool          // a test has left out a noticeable share of the events
	Rows    []Site
}

// A Site is the events that agree in all of its texts.
type Site struct {
	// The innermost frame of the application, and the one below it. They are empty if there is no such frame, or no stack trace.
	Method string
	Line   int64
	Caller string

	Detail  string // see [Profiles]
	Role    string // what the JDK was doing for it, such as [Throwing]; the path to an old object; the method that was deoptimized, or made an exception
	Awaited bool   // the I/O is known to hold up work, where it could also be a thread with nothing to do

	Count, Amount int64
	Least         int64     // the smallest amount of one event, other than 0
	Truncated     int64     // the events whose stack traces are
	Newest        time.Time // when the latest of the old objects was allocated
}

// Total returns the sum of the amounts.
func (s Sites) Total() int64 { return s.Sum().Amount }

// Time is [Sites.Total] for amounts of time.
func (s Sites) Time() time.Duration { return time.Duration(s.Total()) }

// Sum returns a site without texts that stands for all.
func (s Sites) Sum() (sum Site) {
	for _, row := range s.Rows {
		sum.add(row)
	}
	return sum
}

func (s *Site) add(other Site) {
	s.Count, s.Amount = saturate.Add(s.Count, other.Count), saturate.Add(s.Amount, other.Amount)
	s.Truncated = saturate.Add(s.Truncated, other.Truncated)
}

// Where returns the sites that pass a test.
func (s Sites) Where(keep func(Site) bool) Sites {
	all := s.Total()
	s.Rows = slices.DeleteFunc(slices.Clone(s.Rows), func(row Site) bool { return !keep(row) })
	s.IsPart = s.IsPart || all-s.Total() > all/50
	return s
}

// Doing returns the sites with one role.
func (s Sites) Doing(role string) Sites {
	return s.Where(func(row Site) bool { return row.Role == role })
}

// By merges the sites that have the same key, and returns them heaviest first. Each has the texts
// of its heaviest part. Those with an empty key are left out.
func (s Sites) By(key func(Site) string) []Site {
	heavierFirst := func(a, b Site) int {
		return cmp.Or(cmp.Compare(b.Amount, a.Amount), cmp.Compare(b.Count, a.Count), cmp.Compare(key(a), key(b)))
	}
	merged := make(map[string]Site)
	for _, row := range slices.SortedStableFunc(slices.Values(s.Rows), heavierFirst) {
		if first, known := merged[key(row)]; known {
			first.add(row)
			row = first
		}
		merged[key(row)] = row
	}
	delete(merged, "")
	return slices.SortedFunc(maps.Values(merged), heavierFirst)
}

// ByMethod merges the sites of each method.
func (s Sites) ByMethod() []Site { return s.By(func(row Site) string { return row.Method }) }

// ByDetail merges the sites with the same detail.
func (s Sites) ByDetail() []Site { return s.By(func(row Site) string { return row.Detail }) }
