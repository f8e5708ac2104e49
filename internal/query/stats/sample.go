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
// to 8,192 durations, and within 0.4% or 1 ns beyond. The zero value is empty.
type Sample struct {
	count      int
	total, max time.Duration
	values     []time.Duration // until there are more than exactValues
	buckets    []int           // after that, the number of durations in each bucket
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
	if s.buckets == nil {
		s.buckets = make([]int, bucketCount)
		for _, v := range s.values {
			s.buckets[bucketOf(v)]++
		}
		s.values = nil
	}
	s.buckets[bucketOf(d)]++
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

// at returns the duration of the given rank, counted from 0. The values must be sorted.
func (s *Sample) at(rank int) time.Duration {
	for bucket, n := range s.buckets {
		if rank < n {
			middle := middleOf(bucket)
			if middle >= float32(s.max) {
				return s.max
			}
			return time.Duration(middle)
		}
		rank -= n
	}
	return s.values[rank]
}

// A duration's bucket is the leading bits of its float32: the exponent and the first 7 bits of
// the mantissa. That cuts each power of two into 128 buckets, none wider than 0.8% of its values.
const (
	keptBits    = 7
	droppedBits = 23 - keptBits
	bitsOfOne   = 127 << keptBits // the leading bits of 1 ns, which is in bucket 0
	bucketCount = 64 << keptBits
)

func bucketOf(d time.Duration) uint32 {
	return math.Float32bits(float32(max(d, 1)))>>droppedBits - bitsOfOne
}

func middleOf(bucket int) float32 {
	const halfBucket = 1 << (droppedBits - 1)
	return math.Float32frombits(uint32(bucket+bitsOfOne)<<droppedBits | halfBucket)
}
