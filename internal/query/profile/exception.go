package profile

import (
	"cmp"
	"math"
	"slices"
	"sort"
	"strconv"
	"strings"
	"time"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/pass"
	"github.com/jfrkit/jfrkit/internal/query/value"
)

const (
	exceptionThrow   = "jdk.JavaExceptionThrow"
	errorThrow       = "jdk.JavaErrorThrow"
	datadogException = "datadog.ExceptionSample"
)

// exceptionWeight weighs an event by the number of exceptions that it stands for.
func exceptionWeight(c *chunk, e wire.Event) (int64, int64) {
	n, corrected := c.throws[e.Body]
	if !corrected {
		return 1, 1
	}
	c.remarks.estimated = c.remarks.estimated || n > 1
	return min(n, 1), n
}

// A throw is the event of an exception.
type throw struct {
	body  int
	time  int64 // in ticks
	class string
}

func (c *chunk) listThrows(t *wire.Type, into *[]throw) pass.Handler {
	class := value.ThrownOf(t)
	return pass.OneByOne(func(p int) {
		c.Expansion.Reset(0)
		start, _ := t.Ticks(c.Data, p)
		*into = append(*into, throw{p, start, c.Name(c.Get(class, p))})
	})
}

// A reading is the JVM's count of all exceptions so far.
type reading struct{ time, count int64 }

// countThrows corrects the JDK's events in two ways. An Error has three, of which one must count.
// And JDK 25 records only so many exceptions a second, while jdk.ExceptionStatistics counts them all.
func countThrows(c *chunk) {
	var exceptions, errors []throw
	var readings []reading
	countsErrors := false
	c.source.Walk(func(w *pass.Chunk) {
		for _, t := range w.Meta.Types {
			switch t.Modern {
			case exceptionThrow:
				w.On(t, c.listThrows(t, &exceptions))
			case errorThrow:
				countsErrors = c.options.Types.Match(w.Meta, t)
				w.On(t, c.listThrows(t, &errors))
			case "jdk.ExceptionStatistics":
				count := value.Compile(t, "throwables")
				w.On(t, pass.OneByOne(func(p int) {
					start, _ := t.Ticks(c.Data, p)
					readings = append(readings, reading{start, c.Int(c.Get(count, p))})
					c.thrownInAll = max(c.thrownInAll, readings[len(readings)-1].count)
				}))
			}
		}
	})
	seen := make(map[string]int) // the events so far of each class of errors
	for _, e := range errors {
		seen[e.class] = 0
	}
	exceptions = slices.DeleteFunc(exceptions, func(e throw) bool {
		n, isError := seen[e.class]
		if isError {
			if seen[e.class]++; countsErrors || n%2 == 1 {
				c.throws[e.body] = 0
			}
		}
		return isError
	})
	if rate := c.throttle(exceptionThrow); rate != "" {
		c.undoThrottle(rate, exceptions, errors, readings)
	}
}

func missedThrows(c *chunk) string {
	enabled, _ := c.Settings.At(exceptionThrow, "enabled", c.Header.StartTicks)
	switch rate := c.throttle(exceptionThrow); {
	case enabled == "false" && c.thrownInAll > 0:
		return "These are only the errors, while the JVM has counted " + display.Count(c.thrownInAll, "exception") +
			" since it started. Record those with " + pass.Option(exceptionThrow, "enabled=true")
	case enabled == "false":
		return "These are only the errors. Record other exceptions with " + pass.Option(exceptionThrow, "enabled=true")
	case rate != "" && c.past.throwsPerEvent == 0:
		return ThrottleNote(exceptionThrow, rate)
	}
	return ""
}

// undoThrottle shares out the exceptions that the JVM counted between two readings among the events of that time.
// Events before the first reading and after the last are taken to be thinned out like their neighbors.
func (c *chunk) undoThrottle(rate string, exceptions, errors []throw, readings []reading) {
	byTime := func(a, b throw) int { return cmp.Compare(a.time, b.time) }
	slices.SortFunc(exceptions, byTime)
	slices.SortFunc(errors, byTime)
	slices.SortFunc(readings, func(a, b reading) int { return cmp.Compare(a.time, b.time) })
	if earlier := c.earlierReading(); earlier != nil {
		readings = slices.Insert(readings, 0, *earlier)
	}
	if len(readings) == 0 {
		return
	}
	crowded := c.crowded(rate, exceptions)
	firstMean := 0.0
	for i := 1; i < len(readings); i++ {
		from, to := readings[i-1], readings[i]
		all, thinned := between(exceptions, from.time, to.time), between(crowded, from.time, to.time)
		if len(thinned) == 0 {
			thinned = all
		}
		if len(thinned) > 0 {
			// The JVM counts an Error twice.
			others := 2*len(between(errors, from.time, to.time)) + len(all) - len(thinned)
			c.past.throwsPerEvent = max((float64(to.count)-float64(from.count)-float64(others))/float64(len(thinned)), 1)
			c.shareOut(thinned, c.past.throwsPerEvent)
			firstMean = cmp.Or(firstMean, c.past.throwsPerEvent)
		}
	}
	first, last := readings[0], readings[len(readings)-1]
	if early := between(crowded, math.MinInt64, first.time); len(early) > 0 {
		c.shareOut(early, min(firstMean, float64(first.count)/float64(len(early))))
	}
	c.shareOut(between(crowded, last.time, math.MaxInt64), c.past.throwsPerEvent)
	c.past.counted = &last
}

// earlierReading returns the count of exceptions as the chunk began, if that is known.
func (c *chunk) earlierReading() *reading {
	const startUp = 3 * time.Second // in which a JVM's own exceptions are few
	if last := c.past.counted; last != nil && c.past.throwsPerEvent <= 1 {
		return last // otherwise the events after it have had an estimate already
	}
	if c.past.counted == nil && c.Process.Start > 0 && time.Unix(0, c.Timing.Start).Sub(time.UnixMilli(c.Process.Start)) < startUp {
		return &reading{math.MinInt64, 0}
	}
	return nil
}

// between returns the throws after one time, up to another. They must be in order.
func between(throws []throw, from, to int64) []throw {
	after := func(t int64) int { return sort.Search(len(throws), func(i int) bool { return throws[i].time > t }) }
	return throws[after(from):max(after(from), after(to))]
}

// crowded returns the throws near which the throttle can have left some out: those
// with at least half as many around them as it lets through in one of its windows.
func (c *chunk) crowded(rate string, throws []throw) (crowded []throw) {
	const windowsPerSecond = 5
	number, unit, _ := strings.Cut(rate, "/")
	limit, _ := strconv.ParseFloat(strings.TrimSpace(number), 64)
	least := limit / cmp.Or(pass.ParseTimespan("1"+unit), time.Second).Seconds() / windowsPerSecond / 2
	reach := c.Timing.TicksPerSecond / windowsPerSecond / 2
	for _, e := range throws {
		if float64(len(between(throws, e.time-reach, e.time+reach))) >= least {
			crowded = append(crowded, e)
		}
	}
	return crowded
}

// shareOut gives the events whole weights whose mean is the given one, or 1 if that is more.
func (c *chunk) shareOut(events []throw, mean float64) {
	if mean <= 1 {
		return
	}
	for i, e := range events {
		c.throws[e.body] = max(product(mean, int64(i+1))-product(mean, int64(i)), 1)
	}
}

// countDatadogThrows shares out the exact count that Datadog's profiler keeps for each class among its samples of that class.
func countDatadogThrows(c *chunk) {
	var samples []throw
	counts := make(map[string]float64)
	c.source.Walk(func(w *pass.Chunk) {
		for _, t := range w.Meta.Types {
			switch t.Modern {
			case datadogException:
				w.On(t, c.listThrows(t, &samples))
			case "datadog.ExceptionCount":
				class, count := value.Compile(t, "type"), value.Compile(t, "count")
				w.On(t, pass.OneByOne(func(p int) { counts[c.ShortText(c.Get(class, p))] += float64(c.Int(c.Get(count, p))) }))
			}
		}
	})
	byClass := make(map[string][]throw)
	for _, s := range samples {
		byClass[s.class] = append(byClass[s.class], s)
	}
	for class, events := range byClass {
		c.shareOut(events, counts[class]/float64(len(events)))
	}
}
