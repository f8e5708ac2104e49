package finding

import (
	"fmt"
	"strings"
	"time"

	"github.com/jfrkit/jfrkit/internal/base/display"
)

var slowRequests = &check{id: "slow-requests", run: findSlowRequests, applies: func(j *jvm) bool { return len(j.Requests) > 0 }}

func findSlowRequests(j *jvm) *Finding {
	const (
		mostTypes = 3
		fewest    = 100                    // for a slowest hundredth
		noticed   = 100 * time.Millisecond // a delay that a person feels
	)
	f := &Finding{Severity: Note, Command: "top " + quoted(j.Requests[0].Type) + " --every " + j.interval().String()}
	f.Evidence.Track = j.Requests[0].Type
	f.Advice = "If that is too slow, look at what the threads did or waited for: the JVM's stops explain less than half."
	var sentences []string
	for _, r := range j.Requests[:min(len(j.Requests), mostTypes)] {
		text := fmt.Sprintf("%s of %s: median %s, p90 %s, p99 %s, longest %s.", display.Count(r.Count, "event"), r.Type,
			display.Duration(r.Median), display.Duration(r.P90), display.Duration(r.P99), display.Duration(r.Max))
		if share := min(float64(r.InStops)/float64(r.SlowestTime), 1); j.recordsPauses() {
			text += fmt.Sprintf(" The slowest %s spent %s of the time in stops.", whole(float64(r.Slowest)), display.Percent(share))
			if share >= 0.5 {
				f.Advice = "The slowest are slow because the JVM stood still, so shorter stops would help them most."
				// An earlier warning is the likely cause, and one is enough.
				if !j.warned && r.Count >= fewest && r.InStops/time.Duration(r.Slowest) >= noticed {
					f.Severity = Warning
				}
			}
		} else {
			f.Advice = "Record the GC's events too, to see how much of the slowest is spent in stops."
		}
		sentences = append(sentences, text)
	}
	f.Summary = strings.Join(sentences, " ")
	return f
}

// interval returns a round length of which the recording has a few dozen.
func (j *jvm) interval() time.Duration {
	length := time.Second
	for j.Period.End.Sub(j.Period.Start)/60 > length {
		length *= 10
	}
	return length
}
