package stats

import (
	"math"
	"testing"
	"time"
)

func TestMedian(t *testing.T) {
	for _, test := range []struct {
		sorted []time.Duration
		want   time.Duration
	}{
		{nil, 0},
		{[]time.Duration{7}, 7},
		{[]time.Duration{1, 3, 3, 6, 7, 8, 9}, 6},
		{[]time.Duration{10, 20, 40, 1000}, 30},
		{[]time.Duration{1, 2}, 1},
		{[]time.Duration{math.MaxInt64 - 2, math.MaxInt64}, math.MaxInt64 - 1},
	} {
		if got := Median(test.sorted); got != test.want {
			t.Errorf("Median(%d) = %d, want %d", test.sorted, got, test.want)
		}
	}
	if got := Median([]float64{1, 2, 3, 4, 5, 6, 8, 9}); got != 4.5 {
		t.Errorf("the median of floats is %v, want 4.5", got)
	}
}

// The two differ just where the share is a whole number of values.
func TestRanks(t *testing.T) {
	sorted := []int{15, 20, 35, 40, 50}
	for _, test := range []struct{ percent, nearest, floor int }{
		{0, 15, 15},
		{5, 15, 15},
		{20, 15, 20},
		{30, 20, 20},
		{40, 20, 35},
		{50, 35, 35},
		{80, 40, 50},
		{99, 50, 50},
		{100, 50, 50},
	} {
		if got := sorted[nearestRank(len(sorted), test.percent)]; got != test.nearest {
			t.Errorf("nearestRank at %d%% = %d, want %d", test.percent, got, test.nearest)
		}
		if got := FloorRank(sorted, test.percent, 100); got != test.floor {
			t.Errorf("FloorRank at %d%% = %d, want %d", test.percent, got, test.floor)
		}
	}
}

func TestRanksHaveNoRoundingError(t *testing.T) {
	sorted := make([]int, 100)
	for i := range sorted {
		sorted[i] = i + 1
	}
	for percent := 1; percent < 100; percent++ {
		nearest, floor := sorted[nearestRank(len(sorted), percent)], FloorRank(sorted, percent, 100)
		if nearest != percent || floor != percent+1 {
			t.Errorf("at %d%% of 1 to 100: nearestRank = %d and FloorRank = %d", percent, nearest, floor)
		}
	}
}
