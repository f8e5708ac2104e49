package finding

import (
	"fmt"
	"time"

	"github.com/jfrkit/jfrkit/internal/analysis/facts"
	"github.com/jfrkit/jfrkit/internal/base/display"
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
		Summary: fmt.Sprintf("The application makes %s exceptions a second, which takes about %s of its CPU time", whole(rate), display.Percent(min(share, 1))),
		Advice:  "See whether they are failures. If they are expected, test for the case instead, or make the exception without a stack trace.",
		cost:    share, precedes: []*check{allocationRate},
	}
	// The JDK's settings may record only errors, which say nothing about the rest.
	if j.Types.HasEvents(throwEvent, "datadog.ExceptionSample") && float64(j.Exceptions.Total()) >= count/100 {
		f.Summary += "." + around(" They are ", mostly(j.Exceptions), ".")
		f.Blame = blame(j.Exceptions, profile.Exceptions.Name)
		return f
	}
	f.Summary += "."
	f.Blame = firstOf(blame(j.Allocation.Doing(facts.Throwing), "bytes allocated for exceptions"), blame(j.CPU.Doing(facts.Throwing), "CPU time in making exceptions"))
	f.Command, f.Advice = "view exception-count", f.Advice+" To see each, record with "+pass.Option(throwEvent, "enabled=true")
	return f
}
