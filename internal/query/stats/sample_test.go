package stats

import (
	"math"
	"testing"
	"time"
)

func TestSpreadOfKnownValues(t *testing.T) {
	var s Sample
	if got := s.Spread(); got != (Spread{}) {
		t.Errorf("an empty sample has %+v", got)
	}
	for _, d := range []time.Duration{13, 3, 20, 8, 6, 16, 7, 15, 10, 8} {
		s.Add(d)
	}
	if got, want := s.Spread(), (Spread{Count: 10, Total: 106, Median: 9, P90: 16, P99: 20, Max: 20}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	s.Add(1)
	if got, want := s.Spread(), (Spread{Count: 11, Total: 107, Median: 8, P90: 16, P99: 20, Max: 20}); got != want {
		t.Errorf("with one more: got %+v, want %+v", got, want)
	}
}

func TestSpread(t *testing.T) {
	for _, n := range []int{1, 2, 101, exactValues, 20 * exactValues} {
		var s Sample
		for i := range n {
			s.Add(time.Duration(n-i) * time.Microsecond)
		}
		got, tolerance := s.Spread(), 0.0
		if n > exactValues {
			tolerance = 0.0005
		}
		for _, q := range []struct {
			got  time.Duration
			want float64
		}{{got.Median, float64(n+1) / 2}, {got.P90, math.Ceil(float64(n) * 0.9)}, {got.P99, math.Ceil(float64(n) * 0.99)}, {got.Max, float64(n)}} {
			if math.Abs(float64(q.got)/1e3-q.want) > tolerance*q.want {
				t.Errorf("of 1 to %d µs: got %v, want %v µs", n, q.got, q.want)
			}
		}
	}
}

func TestSpreadOfExtremes(t *testing.T) {
	var s Sample
	for range exactValues {
		s.Add(0)
		s.Add(math.MaxInt64)
	}
	if got := s.Spread(); got.Total != math.MaxInt64 || got.P99 != math.MaxInt64 || got.Median < 0 {
		t.Errorf("got %+v", got)
	}
}

func TestInterpolated(t *testing.T) {
	var s Sample
	for _, d := range []time.Duration{400, 100, 300, 200} {
		s.Add(d)
	}
	for q, want := range map[float64]time.Duration{0.1: 100, 0.25: 125, 0.5: 250, 0.75: 375, 0.99: 400} {
		if got := s.Interpolated(q); got != want {
			t.Errorf("quantile %v is %v, want %v", q, got, want)
		}
	}
}

func TestMergeEqualsAddingOneByOne(t *testing.T) {
	for _, sizes := range [][2]int{{3, 4}, {exactValues, 1}, {5, 2 * exactValues}, {2 * exactValues, 5}, {2 * exactValues, 3 * exactValues}} {
		var parts [2]Sample
		var whole Sample
		for part, size := range sizes {
			for i := range size {
				d := time.Duration(i*i%100_003) << part
				parts[part].Add(d)
				whole.Add(d)
			}
		}
		if parts[0].Merge(&parts[1]); parts[0].Spread() != whole.Spread() {
			t.Errorf("of %v durations: merged %+v, want %+v", sizes, parts[0].Spread(), whole.Spread())
		}
	}
}

func TestSpreadOfManyEqualValues(t *testing.T) {
	var s Sample
	for range 3 * math.MaxUint16 {
		s.Add(100)
	}
	for range math.MaxUint16 {
		s.Add(200)
		s.Add(300)
	}
	if got := s.Spread(); got.Median != 100 || got.P90 != 300 {
		t.Errorf("got %+v, want a median of 100 and a P90 of 300", got)
	}
}
