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
			tolerance = 0.004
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
