package finding

import (
	"slices"
	"time"

	"github.com/jfrkit/jfrkit/internal/analysis/facts"
	"github.com/jfrkit/jfrkit/internal/query/series"
)

// The thresholds that several checks share, as shares of the application's time.
const (
	// needless is for a cost that a healthy JVM does not have at all, so that one change removes it.
	needless = 0.01

	// reducible is for a normal cost whose cause is known, and has a remedy.
	reducible = 0.05

	// heavy is for a cost that every program has. G1 accepts 8% in pauses before it asks for a larger heap.
	heavy = 0.10
)

const (
	// A smaller sum is no pattern, however short the recording.
	leastLoss = 50 * time.Millisecond

	// longStop is noticed by users and by timeouts, however rare. It is two and a half times G1's goal.
	longStop = 500 * time.Millisecond

	// burst is how many times a threshold the worst minute must reach, if the whole recording does not.
	burst = 3

	// warmUp is the age up to which a JVM may be filling its caches and pools, and loading its classes.
	warmUp = 5 * time.Minute
)

// A jvm is the facts about one JVM, with what the checks work out from them.
type jvm struct {
	*facts.Facts
	warned bool // one of the checks so far has
}

func (j *jvm) share(d time.Duration) float64 { return d.Seconds() / j.Recorded.Seconds() }

func (j *jvm) perSecond(n int64) float64 { return float64(n) / j.Recorded.Seconds() }

// hurts reports whether a loss takes the given share of the time, or a multiple of that in its worst minute.
func (j *jvm) hurts(l facts.Loss, share float64) bool {
	return l.Total >= leastLoss && (j.share(l.Total) >= share || l.WorstMinute.Minutes() >= burst*share)
}

// stopsHurt is [jvm.hurts] for times in which nothing ran, of which one long one is enough.
func (j *jvm) stopsHurt(l facts.Loss, share float64) bool {
	return j.hurts(l, share) || l.Longest >= longStop
}

// accountsFor returns the check of GC pauses, if those would be no finding without a part of them.
func (j *jvm) accountsFor(part facts.Loss) []*check {
	all := j.GC.Paused
	if part.Total >= all.Total/2 || part.Longest >= all.Longest && j.share(all.Total-part.Total) < heavy {
		return []*check{gcPauses}
	}
	return nil
}

// cpus returns the number that the JVM may use, which is taken to be 1 if it is not known.
func (j *jvm) cpus() float64 { return float64(max(j.JVM.Processors, 1)) }

// inCPUs turns a share of the host's CPUs into their number.
func (j *jvm) inCPUs(load float64) float64 { return load * max(float64(j.HostCPUs), j.cpus()) }

// busyCPUs returns the number that the JVM used, but at least 1. Time lost by single threads is measured against it.
func (j *jvm) busyCPUs() float64 {
	return max(j.inCPUs(j.OwnLoad.Mean()), min(j.share(j.CPU.Time()), j.cpus()), 1)
}

// waitingShare returns the part of the threads' time that they waited rather than worked.
func (j *jvm) waitingShare(waited time.Duration) float64 {
	return j.share(waited) / (j.share(waited) + j.busyCPUs())
}

// judgeWaits sets the severity and the cost of some waits, and adds any doubt to the summary.
func (j *jvm) judgeWaits(f *Finding, waited time.Duration) {
	const overwhelming = 0.75 // three threads waited for each that ran
	f.cost = j.waitingShare(waited)
	f.Severity = warningIf(f.cost >= heavy)
	own, full := j.inCPUs(j.OwnLoad.Mean())/j.cpus(), j.CrowdedLoad.Count > j.HostLoad.Count/2
	if f.Severity == Warning && f.cost < overwhelming && (own >= 0.9 || full && own >= 0.5) {
		f.Severity = Note
		f.Summary += " The CPUs were all busy, so much of that is waiting for one, and no more could have been done."
	}
}

// allCollections returns their number, whatever their cause.
func (j *jvm) allCollections() (n int) {
	for i := range j.GC.ByTrigger {
		n += j.GC.ByTrigger[i].Collections
	}
	return n
}

// collectionCost returns the share of the time that some collections took: their pauses, and one CPU during their cycles.
func (j *jvm) collectionCost(t *facts.Triggered) float64 {
	return j.share(t.Paused.Total) + j.share(t.Concurrent)/j.cpus()
}

// warmedUp reports whether a rise was mostly seen after the JVM's warm-up.
func (j *jvm) warmedUp(r series.Rise) bool {
	return !j.Started.IsZero() && r.From.At.Add(r.Span()/2).Sub(j.Started) >= warmUp
}

// isStarting reports whether a rise came while a young JVM was still loading its program, by a fifth or more of its classes.
func (j *jvm) isStarting(r series.Rise) bool {
	const loading = 1.2
	classes := slices.DeleteFunc(j.Classes.Points(), func(p series.Point) bool { return p.At.Before(r.From.At) || p.At.After(r.To.At) })
	return !j.warmedUp(r) && len(classes) > 1 && classes[len(classes)-1].Value >= loading*classes[0].Value
}

const mayBeStartUp = "The JVM was young and still loading classes, so that may be its start-up."

// runsOut reports whether a rise reaches a limit soon enough to say so: within
// a hundred times as long as it was seen or, once the JVM is warm, within a day.
func (j *jvm) runsOut(r series.Rise, limit int64) bool {
	const farthest = 100
	left := r.Until(float64(limit))
	return limit > 0 && (left/farthest <= r.Span() || j.warmedUp(r) && left <= 24*time.Hour)
}
