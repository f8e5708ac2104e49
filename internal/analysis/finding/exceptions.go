package finding

import (
	"fmt"
	"strings"
	"time"

	"github.com/jfrkit/jfrkit/internal/analysis/facts"
	"github.com/jfrkit/jfrkit/internal/query/pass"
	"github.com/jfrkit/jfrkit/internal/query/profile"
)

var exceptions = &check{id: "exceptions", needs: []string{"jdk.ExceptionStatistics", throwEvent, "datadog.ExceptionSample"}, run: findExceptions}

const (
	throwEvent = "jdk.JavaExceptionThrow"

	// throwCost is what it takes to fill in a stack of some dozen frames and to unwind a few of them.
	throwCost = 5 * time.Microsecond
)

func findExceptions(j *jvm) *Finding {
	const fewest = 1000 // a program throws as many as it starts
	count, rate := j.Throwables.Growth(), j.Throwables.Rate()
	if events := j.Exceptions.Total(); j.Throwables.Count < 2 {
		count, rate = float64(events), j.perSecond(events)
	}
	share := rate * throwCost.Seconds() / j.busyCPUs()
	if share < needless/10 || count < fewest {
		return nil
	}
	f := &Finding{
		Severity: warningIf(share >= needless), Command: "top exceptions" + bySite + ",class",
		Summary:  fmt.Sprintf("The application makes %s exceptions a second, which takes %s.", whole(rate), j.ofOneCPU(rate*throwCost.Seconds())),
		Advice:   "See whether they are failures. If they are expected, test for the case instead, or make the exception without a stack trace.",
		Evidence: Evidence{Gauge: trackOf("exceptions", "Count of exceptions", "", &j.Throwables, 0)},
		cost:     share, precedes: []*check{allocationRate},
	}
	// The JDK's settings may record only errors, which say nothing about the rest.
	if j.Types.HasEvents(throwEvent, "datadog.ExceptionSample") && float64(j.Exceptions.Total()) >= count/100 {
		f.Summary += around(" They are ", mostly(j.Exceptions), ".")
		f.Blame = blame(j.Exceptions, "exceptions")
		f.Evidence.Profile = profile.Exceptions
		return f
	}
	f.Blame = firstOf(blame(throwers(j.Allocation), "bytes allocated for exceptions"), blame(throwers(j.CPU), "CPU time in making exceptions"))
	f.Command, f.Advice = "view exception-count", f.Advice+" To see each, record with "+pass.Option(throwEvent, "enabled=true")
	return f
}

// throwers returns the samples that were taken while an exception was made. They do
// not name its class, so a constructor is taken to be the exception's own.
func throwers(samples facts.Sites) facts.Sites {
	samples = samples.Doing(facts.Throwing)
	for i := range samples.Rows {
		if s := &samples.Rows[i]; strings.HasSuffix(s.Method, ".<init>") && s.Caller != "" {
			s.Method, s.Line, s.Caller = s.Caller, 0, ""
		}
	}
	return samples
}
