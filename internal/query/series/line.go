package series

import (
	"math"
	"slices"
	"time"

	"github.com/jfrkit/jfrkit/internal/query/stats"
)

// A Line describes points by medians over all their pairs, which a few odd points do not move.
type Line struct {
	Slope           float64 // in a second
	Level           float64 // the usual value
	Step            float64 // the usual difference within a pair
	Rising, Falling float64 // the shares of the pairs that do
}

// Fit returns the line through at least two points, which must be in order of time.
func Fit(points []Point) Line {
	var slopes, steps, levels []float64
	var rises, falls float64
	for i, a := range points {
		levels = append(levels, a.Value)
		for _, b := range points[i+1:] {
			change := b.Value - a.Value
			slopes = append(slopes, change/max(b.At.Sub(a.At).Seconds(), 1e-6))
			steps = append(steps, math.Abs(change))
			if change > 0 {
				rises++
			} else if change < 0 {
				falls++
			}
		}
	}
	median := func(values []float64) float64 {
		slices.Sort(values)
		return stats.Median(values)
	}
	pairs := float64(len(slopes))
	return Line{median(slopes), median(levels), median(steps), rises / pairs, falls / pairs}
}

// A Rise is a stretch in which a figure kept growing.
type Rise struct {
	From, To Point
	Slope    float64 // in a second
}

// Span returns the length of the stretch.
func (r Rise) Span() time.Duration { return r.To.At.Sub(r.From.At) }

// Growth returns how much the line rises in the stretch.
func (r Rise) Growth() float64 { return r.Slope * r.Span().Seconds() }

// Until returns the time from the end of the stretch until the figure reaches a limit, if it goes on like this.
func (r Rise) Until(limit float64) time.Duration {
	const century = 100 * 365 * 24 * time.Hour
	return time.Duration(min(max(limit-r.To.Value, 0)/r.Slope*float64(time.Second), float64(century)))
}

// KeepsRising reports whether points in order of time rise more surely than chance
// explains, and still do so at their end, as a cache or a pool that has filled does not.
func KeepsRising(points []Point) (Rise, bool) {
	const (
		fewestPoints = 4
		deviations   = 2 // of Mann and Kendall's statistic, which chance exceeds one time in 25 to 40
		tailPart     = 4 // the last quarter of the time must keep a quarter of the slope
		tailPoints   = 3
	)
	if len(points) < fewestPoints {
		return Rise{}, false
	}
	line, n := Fit(points), float64(len(points))
	r := Rise{points[0], points[len(points)-1], line.Slope}
	sure := (line.Rising-line.Falling)*n*(n-1)/2 >= deviations*math.Sqrt(n*(n-1)*(2*n+5)/18)
	tail := slices.IndexFunc(points, func(p Point) bool { return r.To.At.Sub(p.At) <= r.Span()/tailPart })
	return r, sure && r.Slope > 0 && r.Span() > 0 && Fit(points[min(tail, len(points)-tailPoints):]).Slope >= r.Slope/tailPart
}
