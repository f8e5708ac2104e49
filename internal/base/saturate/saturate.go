// Package saturate sums recorded times, which a damaged file can make as large as it likes.
package saturate

import (
	"math"
	"time"
)

// Add adds durations that are not negative, stopping at the largest.
func Add(a, b time.Duration) time.Duration {
	return time.Duration(min(uint64(a)+uint64(b), math.MaxInt64))
}
