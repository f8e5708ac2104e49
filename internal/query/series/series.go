// Package series follows a figure through time in bounded memory, and tells whether it keeps rising.
package series

import (
	"maps"
	"slices"
	"time"
)

// A Point is the value of a figure at one time.
type Point struct {
	At    time.Time
	Value float64
}

// A Series collects points in any order. The zero value is empty.
type Series struct {
	Count       int
	First, Last Point // the earliest and the latest
	Max         float64

	sum    float64
	origin time.Time
	shift  uint            // an interval is 2^shift nanoseconds long
	lowest map[int64]Point // of each interval from the origin
}

const mostPoints = 128

// Add counts a point.
func (s *Series) Add(at time.Time, value float64) {
	p := Point{at, value}
	if s.Count == 0 {
		*s = Series{First: p, Last: p, Max: value, origin: at, lowest: make(map[int64]Point)}
	}
	if at.Before(s.First.At) {
		s.First = p
	}
	if !at.Before(s.Last.At) {
		s.Last = p
	}
	s.Count, s.sum, s.Max = s.Count+1, s.sum+value, max(s.Max, value)
	for s.keep(p); len(s.lowest) > mostPoints; {
		points := s.Points()
		clear(s.lowest)
		s.shift++
		for _, p := range points {
			s.keep(p)
		}
	}
}

func (s *Series) keep(p Point) {
	interval := int64(p.At.Sub(s.origin)) >> s.shift
	if known, ok := s.lowest[interval]; !ok || p.Value < known.Value {
		s.lowest[interval] = p
	}
}

// Points returns the points in order of time. If there were many, it has the lowest of each of some equal intervals.
func (s *Series) Points() []Point {
	return slices.SortedFunc(maps.Values(s.lowest), func(a, b Point) int { return a.At.Compare(b.At) })
}

// Mean returns the mean of all values, or 0 if there are none.
func (s *Series) Mean() float64 { return s.sum / float64(max(s.Count, 1)) }

// Growth returns the change from the first point to the last.
func (s *Series) Growth() float64 { return s.Last.Value - s.First.Value }

// Span returns the time from the first point to the last.
func (s *Series) Span() time.Duration { return s.Last.At.Sub(s.First.At) }

// Rate returns the growth in a second, or 0 if the points span no time.
func (s *Series) Rate() float64 {
	if s.Span() <= 0 {
		return 0
	}
	return s.Growth() / s.Span().Seconds()
}
