package timeline

import (
	"math"
	"slices"
	"time"

	"github.com/aclements/go-moremath/mathx"
	"github.com/aclements/go-moremath/stats"
)

// What is assumed of the noise until the data say otherwise. Noise scales with the time, so
// these are standard deviations of logarithms. docs/comparing.md has the measurements behind them.
const (
	runNoise       = 0.10 // between the true levels of identical runs
	runNoiseWeight = 6    // the degrees of freedom that the assumption counts for

	pauseNoise       = 0.25 // between the pauses of one run
	pauseNoiseWeight = 2
)

// trimmed is the share of a sample that is set aside at each end.
const trimmed = 0.1

// shortest stands in for the zeros of a coarse clock, which have no logarithm.
const shortest = 100 * time.Nanosecond

// A level is one run's typical time, as a logarithm, and its variance over identical runs.
type level struct{ mean, variance float64 }

// levelOf returns the level of times that are in the order in which they ran.
// It is their trimmed mean, whose variance follows from that of the winsorized sample.
func levelOf(times []time.Duration) level {
	logs := make([]float64, len(times))
	for i, t := range times {
		logs[i] = math.Log(float64(max(t, shortest)))
	}
	n := float64(len(logs))
	cut := int(trimmed*n + 0.5)
	kept := slices.Sorted(slices.Values(logs))[cut : len(logs)-cut]
	for i := range logs {
		logs[i] = min(max(logs[i], kept[0]), kept[len(kept)-1])
	}

	var squares, products, previous float64
	center := stats.Mean(logs)
	for _, x := range logs {
		x -= center
		squares += x * x
		products += x * previous
		previous = x
	}
	stretch := n / float64(len(kept))
	variance := (squares*stretch*stretch + pauseNoiseWeight*pauseNoise*pauseNoise) / (n - 1 + pauseNoiseWeight) / n

	// Pauses that resemble their neighbours are not independent, so their autocorrelation r widens the
	// variance. A short series shows about 1/sqrt(n) of it by chance, which is taken off first.
	const strongest = 0.9
	if squares > 0 {
		r := min(max(products/squares-1/math.Sqrt(n), 0), strongest)
		variance *= (1 + r) / (1 - r)
	}
	return level{stats.Mean(kept), variance + runNoise*runNoise}
}

// ratioOf compares two sets of runs by a moderated t-test: the variances of the
// levels are scaled to the scatter that the runs show, the more so the more runs there are.
func ratioOf(base, next []level, risk float64) (ratio, low, high float64) {
	from, baseScatter := pool(base)
	to, nextScatter := pool(next)
	scatter, freedom := baseScatter+nextScatter, float64(len(base)+len(next)-2)
	scale := (runNoiseWeight + scatter) / (runNoiseWeight + freedom)
	if freedom > 1 {
		scale = max(scale, scatter/freedom) // the assumption must not hide a noisy host
	}
	const nearlyNormal = 1000
	margin := stats.InvCDF(stats.TDist{V: min(runNoiseWeight+freedom, nearlyNormal)})(1-risk) * math.Sqrt(scale*(from.variance+to.variance))
	change := to.mean - from.mean
	return math.Exp(change), math.Exp(change - margin), math.Exp(change + margin)
}

// pool returns the weighted mean of runs, and the sum of their squared standardized distances from it.
func pool(runs []level) (mean level, scatter float64) {
	var sum, weight float64
	for _, r := range runs {
		sum += r.mean / r.variance
		weight += 1 / r.variance
	}
	mean = level{sum / weight, 1 / weight}
	for _, r := range runs {
		distance := r.mean - mean.mean
		scatter += distance * distance / r.variance
	}
	return mean, scatter
}

// chanceOfSplit returns the chance that, of base+next events which each
// fall on the new side with probability p, at least next do.
func chanceOfSplit(base, next int, p float64) float64 {
	// Counts beyond this add no certainty, as runs differ, and the series would converge slowly.
	const mostEvents = 1000
	scale := min(1, mostEvents/float64(base+next))
	return mathx.BetaInc(p, float64(next)*scale, float64(base)*scale+1)
}
