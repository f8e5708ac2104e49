package explain

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/jfrkit/jfrkit/internal/base/saturate"
	"github.com/jfrkit/jfrkit/timeline"
)

// Percent formats a share of 1: "47%", "4.2%", "0.03%".
func Percent(share float64) string {
	decimals := 0
	switch percent := share * 100; {
	case percent > 0 && percent < 0.005:
		return "<0.01%"
	case percent > 0 && percent < 0.995:
		decimals = 2
	case percent > 0 && percent < 9.95:
		decimals = 1
	}
	return strconv.FormatFloat(share*100, 'f', decimals, 64) + "%"
}

// Heap formats the heap in use before and after c, as "134 to 114 MiB". It is empty if either is unknown.
func Heap(c *timeline.Collection) string {
	if c.HeapBefore <= 0 || c.HeapAfter <= 0 {
		return ""
	}
	return sharingUnit(humanize.IBytes(uint64(c.HeapBefore)), " to ", humanize.IBytes(uint64(c.HeapAfter)))
}

func sharingUnit(first, link, second string) string {
	if number, unit, ok := strings.Cut(first, " "); ok && strings.HasSuffix(second, " "+unit) {
		first = number
	}
	return first + link + second
}

func ratio(part, whole time.Duration) float64 {
	if whole <= 0 {
		return 0
	}
	return float64(part) / float64(whole)
}

// A Spread describes a set of durations.
type Spread struct {
	Count  int           `json:"count"`
	Total  time.Duration `json:"totalNs"`
	Median time.Duration `json:"medianNs"`
	P90    time.Duration `json:"p90Ns"`
	P99    time.Duration `json:"p99Ns"`
	Max    time.Duration `json:"maxNs"`
}

// A sample collects durations in bounded memory. Its quantiles are
// exact up to exactValues durations, and within 0.4% beyond.
type sample struct {
	count      int
	total, max time.Duration
	values     []time.Duration
	buckets    []int // by the leading bits of the duration as a float32
}

const (
	exactValues = 1 << 13
	bucketShift = 16       // keeps 7 bits of the mantissa
	bucketOfOne = 127 << 7 // and the exponent's bias
)

func (s *sample) add(d time.Duration) {
	s.count, s.total, s.max = s.count+1, saturate.Add(s.total, d), max(s.max, d)
	if s.count <= exactValues {
		s.values = append(s.values, d)
		return
	}
	if s.buckets == nil {
		s.buckets = make([]int, 64<<7)
		for _, v := range s.values {
			s.buckets[bucketOf(v)]++
		}
		s.values = nil
	}
	s.buckets[bucketOf(d)]++
}

func bucketOf(d time.Duration) uint32 {
	return math.Float32bits(float32(max(d, 1)))>>bucketShift - bucketOfOne
}

// at returns the duration of the given rank, counted from 0.
func (s *sample) at(rank int) time.Duration {
	for bucket, n := range s.buckets {
		if rank -= n; rank < 0 {
			middle := math.Float32frombits(uint32(bucket+bucketOfOne)<<bucketShift | 1<<(bucketShift-1))
			if middle >= float32(s.max) {
				return s.max
			}
			return time.Duration(middle)
		}
	}
	return s.values[rank]
}

func (s *sample) spread() Spread {
	if s.count == 0 {
		return Spread{}
	}
	slices.Sort(s.values)
	percentile := func(p int) time.Duration { return s.at((s.count*p+99)/100 - 1) }
	below, above := s.at((s.count-1)/2), s.at(s.count/2)
	return Spread{s.count, s.total, below + (above-below)/2, percentile(90), percentile(99), s.max}
}
