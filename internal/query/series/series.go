// Package series follows a figure through time in bounded memory, and tells whether it keeps rising.
package series

import "time"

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
	lowest Bins[Point]
}

const mostPoints = 128

// Add counts a point.
func (s *Series) Add(at time.Time, value float64) {
	p := Point{at, value}
	if s.Count == 0 {
		*s = Series{First: p, Last: p, Max: value}
	}
	if at.Before(s.First.At) {
		s.First = p
	}
	if !at.Before(s.Last.At) {
		s.Last = p
	}
	s.Count, s.sum, s.Max = s.Count+1, s.sum+value, max(s.Max, value)
	s.lowest.Add(at, p, mostPoints, Lower)
}

// Lower returns the point with the lower value, or the first.
func Lower(a, b Point) Point {
	if b.Value < a.Value {
		return b
	}
	return a
}

// Higher returns the point with the higher value, or the first.
func Higher(a, b Point) Point {
	if b.Value > a.Value {
		return b
	}
	return a
}

// Points returns the points in order of time. If there were many, it has the lowest of each of some equal intervals.
func (s *Series) Points() []Point { return s.lowest.Items() }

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
