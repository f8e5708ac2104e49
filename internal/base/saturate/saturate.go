// Package saturate sums recorded times and amounts, which a damaged file can make as large as it likes.
package saturate

import "math"

// Add adds two values that are not negative, stopping at the largest.
func Add[N ~int64](a, b N) N {
	return N(min(uint64(a)+uint64(b), math.MaxInt64))
}

// AddSigned adds any two values, stopping at the largest or the smallest.
func AddSigned(a, b int64) int64 {
	switch sum := a + b; {
	case sum > a == (b > 0):
		return sum
	case b > 0:
		return math.MaxInt64
	}
	return math.MinInt64
}
