package heap

import (
	"cmp"
	"slices"
	"time"

	"github.com/jfrkit/jfrkit/internal/query/series"
)

// A LiveSet is what old collections left in the heap.
type LiveSet struct {
	Collections  int   // the old ones; without any the rest is zero
	First, Bytes int64 // after the first of them, and at the end
	// Exact is set if a full pause measured Bytes. Otherwise it is an upper bound: a concurrent
	// cycle keeps what dies or is allocated while it runs, and regions with little garbage.
	Exact bool

	Trend  Trend
	Growth float64 // in bytes a second; zero if the Trend is empty
}

// A Trend is the course of the live set. It is empty if the old collections are too few, or too close together, to tell.
type Trend string

// The trends.
const (
	Flat     Trend = "flat"
	Rising   Trend = "rising"
	Levelled Trend = "levelled" // it rose, but not in the later half of the collections
	Falling  Trend = "falling"
	Uneven   Trend = "uneven" // it varies much, in no one direction
)

const (
	fewestPoints = 4
	mostPoints   = 256

	// A smaller change is what a healthy JVM shows as it warms up, or between one cycle and the next.
	leastChange      = 8 << 20
	leastChangeShare = 0.1

	leastAgreement = 0.75 // the share of all pairs of points that must change in the trend's direction
)

// A liveLog has a point for each old collection: the least that was in use from its end until the next one's.
// G1 frees most of what a cycle found only in the mixed pauses after it.
type liveLog struct {
	collections int
	merged      uint // each point stands for 2^merged collections
	points      []reading
}

func (l *liveLog) add(after reading, old bool) {
	if old {
		if len(l.points) == mostPoints && l.collections>>l.merged == mostPoints {
			for i := range mostPoints / 2 {
				l.points[i] = lowest(l.points[2*i : 2*i+2])
			}
			l.points = l.points[:mostPoints/2]
			l.merged++
		}
		if l.collections>>l.merged == len(l.points) {
			l.points = append(l.points, after)
		}
		l.collections++
	}
	if n := len(l.points); n > 0 && after.used < l.points[n-1].used {
		after.exact = after.exact || l.points[n-1].exact
		l.points[n-1] = after
	}
}

func lowest(points []reading) reading {
	return slices.MinFunc(points, func(a, b reading) int { return cmp.Compare(a.used, b.used) })
}

// set describes the points, given the time that all the collections span.
func (l *liveLog) set(span time.Duration) LiveSet {
	points := l.points
	if len(points) == 0 {
		return LiveSet{}
	}
	last := points[len(points)-1]
	s := LiveSet{Collections: l.collections, First: points[0].used, Bytes: last.used, Exact: last.exact}
	// A burst of old collections, as at start-up, says nothing about the time after it.
	if len(points) < fewestPoints || last.at.Sub(points[0].at) < span/4 {
		return s
	}
	s.Trend, s.Growth = trendOf(points, leastChangeShare)
	later := points[len(points)/2:]
	if s.Trend != Flat && len(later) >= fewestPoints-1 && lowest(later).used > s.First {
		if trend, _ := trendOf(later, leastChangeShare/2); trend == Flat {
			s.Trend = Levelled
		}
	}
	if s.Trend == Flat || s.Trend == Levelled {
		least := lowest(later) // each point is an upper bound of the same amount
		s.Bytes, s.Exact = least.used, least.exact
	}
	return s
}

// trendOf judges the line through the points. A change counts from the given share of the usual level.
func trendOf(points []reading, share float64) (trend Trend, growth float64) {
	line := series.Fit(asPoints(points))
	change := line.Slope * points[len(points)-1].at.Sub(points[0].at).Seconds()
	least := share * max(line.Level, leastChange/leastChangeShare)
	switch {
	case change >= least && line.Rising >= leastAgreement:
		return Rising, line.Slope
	case -change >= least && line.Falling >= leastAgreement:
		return Falling, line.Slope
	case line.Step >= 2*least, max(change, -change) >= 2*least:
		return Uneven, line.Slope
	}
	return Flat, line.Slope
}

func asPoints(readings []reading) []series.Point {
	points := make([]series.Point, len(readings))
	for i, r := range readings {
		points[i] = series.Point{At: r.at, Value: float64(r.used)}
	}
	return points
}
