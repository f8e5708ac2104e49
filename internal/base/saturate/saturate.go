// Package saturate sums recorded times and amounts, which a damaged file can make as large as it likes.
package saturate

import "math"

// Add adds two values that are not negative, stopping at the largest.
func Add[N ~int64](a, b N) N {
	return N(min(uint64(a)+uint64(b), math.MaxInt64))
}
