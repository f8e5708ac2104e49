package stats

import (
	"math"
	"time"
)

// A histogram counts durations by the leading bits of their float32. The exponent chooses a page, and the first
// 10 bits of the mantissa a bucket in it, so no bucket is wider than 0.1% of its values. A page exists once it is used.
type histogram struct {
	pages [64]*page
	carry map[uint32]int // by bucket, what did not fit in its page
	zeros int
}

// A page has small counts, since adding to it is only as fast as it stays in the processor's cache.
type page [1 << keptBits]uint16

const (
	keptBits    = 10
	droppedBits = 23 - keptBits
	bitsOfOne   = 127 << keptBits // the leading bits of 1 ns, which is in bucket 0
)

func (h *histogram) add(d time.Duration) {
	if d <= 0 {
		h.zeros++
		return
	}
	h.count(math.Float32bits(float32(d))>>droppedBits-bitsOfOne, 1)
}

func (h *histogram) count(bucket uint32, n int) {
	p := &h.pages[bucket>>keptBits]
	if *p == nil {
		*p = new(page)
	}
	small := &(*p)[bucket%(1<<keptBits)]
	if n += int(*small); n <= math.MaxUint16 {
		*small = uint16(n)
		return
	}
	if h.carry == nil {
		h.carry = make(map[uint32]int)
	}
	*small = 1 // which marks the bucket as used
	h.carry[bucket] += n - 1
}

// buckets yields those that are used, in order, with their counts.
func (h *histogram) buckets(yield func(bucket uint32, n int) bool) {
	for i, p := range h.pages {
		if p == nil {
			continue
		}
		for k, n := range p {
			if bucket := uint32(i<<keptBits + k); n > 0 && !yield(bucket, int(n)+h.carry[bucket]) {
				return
			}
		}
	}
}

func (h *histogram) merge(other *histogram) {
	h.zeros += other.zeros
	for bucket, n := range other.buckets {
		h.count(bucket, n)
	}
}

// at returns the middle of the bucket that holds the duration of the given rank, counted from 0.
func (h *histogram) at(rank int) (middle float32) {
	const halfBucket = 1 << (droppedBits - 1)
	rank -= h.zeros
	for bucket, n := range h.buckets {
		if rank < 0 {
			break
		}
		middle, rank = math.Float32frombits((bucket+bitsOfOne)<<droppedBits|halfBucket), rank-n
	}
	return middle
}
