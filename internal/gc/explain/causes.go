package explain

import (
	"fmt"
	"slices"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/gc/names"
	"github.com/jfrkit/jfrkit/timeline"
)

// CauseAdvice says what to do about the cause of a collection, given its caller if that is known. It is empty for a routine cause.
func CauseAdvice(cause string, of *timeline.JVM, caller string) string {
	switch jvm := setupOf(of); names.TriggerOf(cause) {
	case names.Humongous:
		return jvm.humongousAdvice()
	case names.Explicit:
		return jvm.explicitGCAdvice(caller)
	case names.Tool:
		return "A tool asked for the collection. Find out which, and whether it has to."
	case names.Metadata:
		return "Class metadata filled up. Raise " + SizeOption("-XX:MetaspaceSize", jvm.number("MetaspaceSize")) + ", or look for leaked class loaders."
	case names.Locker:
		advice := "The GCLocker held up the collection while native code, such as that of Deflater, had an array pinned. " +
			"Threads that needed memory waited meanwhile, which no pause shows. Pass such code smaller arrays or direct buffers."
		if jvm.Collector == names.G1 {
			advice += " From JDK 22 on, G1 does not wait."
		}
		return advice
	case names.Routine, names.CodeCache:
	}
	return ""
}

// A causeTally counts the pauses whose cause is not routine.
type causeTally struct {
	causes, callers groups
	advice          map[string]string // by cause, for its first pause
}

func (t *causeTally) add(c *timeline.Collection, p *timeline.Pause) {
	if t.advice[c.Cause] == "" {
		advice := CauseAdvice(c.Cause, c.JVM, c.Caller)
		if advice == "" {
			return
		}
		if t.advice == nil {
			t.advice = make(map[string]string)
		}
		t.advice[c.Cause] = advice
	}
	t.causes.add(c.Cause, p.Duration)
	if c.Caller != "" {
		t.callers.add(c.Caller, p.Duration)
	}
}

// notes returns a note for each of the causes that recurs and has a tenth of the pauses
// or of their time. It leaves out a cause if one of the worst pauses already says it all.
func (t *causeTally) notes(o *Overview) (notes []string) {
	for _, g := range t.causes.list(o.Pauses.Total) {
		advice, callers := t.advice[g.Name], ""
		said := slices.ContainsFunc(o.Worst, func(j Judged) bool { return j.Advice == advice })
		if g.Name == names.SystemGC {
			callers, said = t.describeCallers(), said && len(t.callers) <= 1
		}
		if g.Count > 1 && (g.Share >= 0.1 || g.Count*10 >= o.Pauses.Count) && !said {
			notes = append(notes, fmt.Sprintf("%q caused %s, with %s of the time paused. %s%s",
				g.Name, display.Count(g.Count, "pause"), display.Percent(g.Share), callers, advice))
		}
	}
	return notes
}

func (t *causeTally) describeCallers() string {
	const mostCallers = 3
	var callers []string
	for i, g := range t.callers.list(0) {
		if i == mostCallers {
			callers = append(callers, "others")
			break
		}
		callers = append(callers, fmt.Sprintf("%s (%s)", g.Name, display.Duration(g.Total)))
	}
	if callers == nil {
		return ""
	}
	return "It was called by " + display.Enumerate(callers) + ". "
}
