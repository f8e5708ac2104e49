// Package stats finds the quantiles of sorted values, and of streams of durations.
//
// A quantile that falls between two values can be defined in several ways. The commands print
// four, which are not interchangeable: [Median], [FloorRank], the percentiles of a [Spread], and [Sample.Interpolated].
package stats

// A number is a count, a measurement or a time.Duration.
type number interface{ ~int64 | ~float64 }

// Median returns the middle value, or the point halfway between the two middle
// ones, or 0 if there are none. Use it for every figure that is called a median.
func Median[T number](sorted []T) T {
	if len(sorted) == 0 {
		return 0
	}
	return median(len(sorted), func(rank int) T { return sorted[rank] })
}

// FloorRank returns the value that has part/whole of the values before it, rounded down: of n values,
// the one at index floor(n*part/whole). Use it to pick evenly spaced values that stand for all in a plot.
// There must be a value, and part must be between 0 and whole.
func FloorRank[T any](sorted []T, part, whole int) T {
	rank := int64(len(sorted)) * int64(part) / int64(whole)
	return sorted[min(int(rank), len(sorted)-1)]
}

// median returns the median of n values, given the value at each rank from 0.
func median[T number](n int, at func(rank int) T) T {
	below, above := at((n-1)/2), at(n/2)
	return below + (above-below)/2 // their sum could overflow
}

// nearestRank is the rule for percentiles such as P99. Of n values, it returns the index of the first that
// has at least that percentage of them at or below it. It uses integers, as floats would round 100 * 0.07 up to 8.
func nearestRank(n, percent int) int {
	atOrBelow := (int64(n)*int64(percent) + 99) / 100
	return max(int(atOrBelow)-1, 0)
}
