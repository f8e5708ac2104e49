package series

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"
)

func at(second int) time.Time { return time.Unix(int64(1000+second), 0) }

func points(n int, value func(i int) float64) (all []Point) {
	for i := range n {
		all = append(all, Point{at(i), value(i)})
	}
	return all
}

func TestLongSeriesKeepsItsEndsAndItsFloor(t *testing.T) {
	const n = 100_000
	var s Series
	for _, i := range rand.New(rand.NewPCG(1, 2)).Perm(n) {
		s.Add(at(i), float64(i+i%10*5000)) // a sawtooth on a rising floor
	}
	if s.Count != n || s.First.Value != 0 || s.Last.At != at(n-1) || s.Max != n-1+45000 || s.Mean() != (n-1)/2.0+22500 {
		t.Errorf("got %d points from %v to %v, with the maximum %v and the mean %v", s.Count, s.First, s.Last, s.Max, s.Mean())
	}
	kept := s.Points()
	if r, rises := KeepsRising(kept); len(kept) > mostPoints || len(kept) < mostPoints/4 || !rises || math.Abs(r.Slope-1) > 0.01 {
		t.Errorf("got %d points that rise (%v) by %v", len(kept), rises, r.Slope)
	}
}

func TestKeepsRising(t *testing.T) {
	for name, c := range map[string]struct {
		points []Point
		want   bool
	}{
		"four in a row":    {points(4, func(i int) float64 { return float64(i) }), true},
		"three in a row":   {points(3, func(i int) float64 { return float64(i) }), false},
		"five with a dip":  {points(5, func(i int) float64 { return []float64{1, 3, 2, 4, 5}[i] }), false},
		"one odd point":    {points(40, func(i int) float64 { return float64(i + 1000*(i/7%2*(i%7/6))) }), true},
		"levels off late":  {points(40, func(i int) float64 { return min(float64(i), 29) }), false},
		"one step":         {points(40, func(i int) float64 { return float64(i / 20) }), false},
		"flat":             {points(40, func(int) float64 { return 5 }), false},
		"falling":          {points(40, func(i int) float64 { return float64(-i) }), false},
		"all at one time":  {[]Point{{at(0), 1}, {at(0), 2}, {at(0), 3}, {at(0), 4}}, false},
		"without any data": {nil, false},
	} {
		if _, got := KeepsRising(c.points); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestNoiseSeldomRises(t *testing.T) {
	const trials = 2000
	random := rand.New(rand.NewPCG(3, 4))
	for _, n := range []int{4, 6, 10, 50} {
		rose := 0
		for range trials {
			if _, rises := KeepsRising(points(n, func(int) float64 { return random.Float64() })); rises {
				rose++
			}
		}
		if rose > trials/20 {
			t.Errorf("%d random points rose in %d of %d trials", n, rose, trials)
		}
	}
}
