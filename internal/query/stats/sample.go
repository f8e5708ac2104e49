package stats

import (
	"math"
	"slices"
	"time"

	"github.com/jfrkit/jfrkit/internal/base/saturate"
)

// A Spread describes a set of durations. Its median is
// that of [Median], and its percentiles are by nearest rank.
type Spread struct {
	Count  int           `json:"count"`
	Total  time.Duration `json:"totalNs"`
	Median time.Duration `json:"medianNs"`
	P90    time.Duration `json:"p90Ns"`
	P99    time.Duration `json:"p99Ns"`
	Max    time.Duration `json:"maxNs"`
}

// A Sample collects durations in bounded memory. Its quantiles are exact up
// to 8,192 durations, and within 0.05% or 1 ns beyond. The zero value is empty.
type Sample struct {
	count      int
	total, max time.Duration
	values     []time.Duration // until there are more than exactValues
	histogram  *histogram      // after that
}

const exactValues = 1 << 13

// Add counts a duration, which must not be negative.
func (s *Sample) Add(d time.Duration) {
	s.count++
	s.total = saturate.Add(s.total, d)
	s.max = max(s.max, d)
	if s.count <= exactValues {
		s.values = append(s.values, d)
		return
	}
	if s.histogram == nil {
		s.approximate()
	}
	s.histogram.add(d)
}

// approximate moves the values into a histogram.
func (s *Sample) approximate() {
	s.histogram = new(histogram)
	for _, d := range s.values {
		s.histogram.add(d)
	}
	s.values = nil
}

// Merge adds the durations of another sample.
func (s *Sample) Merge(other *Sample) {
	for _, d := range other.values {
		s.Add(d)
	}
	if other.histogram == nil {
		return
	}
	if s.histogram == nil {
		s.approximate()
	}
	s.histogram.merge(other.histogram)
	s.count += other.count
	s.total = saturate.Add(s.total, other.total)
	s.max = max(s.max, other.max)
}

// Total returns the sum of the durations, or the largest duration there is if that overflows.
func (s *Sample) Total() time.Duration { return s.total }

// Spread describes the durations so far.
func (s *Sample) Spread() Spread {
	if s.count == 0 {
		return Spread{}
	}
	slices.Sort(s.values)
	return Spread{
		Count:  s.count,
		Total:  s.total,
		Median: median(s.count, s.at),
		P90:    s.at(nearestRank(s.count, 90)),
		P99:    s.at(nearestRank(s.count, 99)),
		Max:    s.max,
	}
}

// Interpolated returns the quantile q as the JDK's views do: of n durations, it is the one
// of rank q(n+1), counted from 1, or lies in proportion between two. There must be a duration.
func (s *Sample) Interpolated(q float64) time.Duration {
	slices.Sort(s.values)
	rank, fraction := math.Modf(min(max(q*float64(s.count+1), 1), float64(s.count)))
	below := s.at(int(rank) - 1)
	if fraction == 0 {
		return below
	}
	return below + time.Duration(fraction*float64(s.at(int(rank))-below))
}

// at returns the duration of the given rank, counted from 0. The values must be sorted.
func (s *Sample) at(rank int) time.Duration {
	if s.histogram == nil {
		return s.values[rank]
	}
	if middle := s.histogram.at(rank); rank < s.count-1 && middle < float32(s.max) {
		return time.Duration(middle)
	}
	return s.max
}
