// Package finding says what is wrong with a JVM. Each kind of finding is a [check] in a file of its own,
// which judges the [facts.Facts] of one JVM. docs/analyzing.md has the table of them all.
//
// Its strings hold recorded text as it is. Escape them when showing them.
package finding

import (
	"cmp"
	"slices"
	"strings"

	"github.com/jfrkit/jfrkit/timeline"
)

// A Severity says whether a finding costs the application something.
type Severity string

// The severities.
const (
	Warning Severity = "warning" // it costs a stated amount, or will
	Note    Severity = "note"    // it is harmless so far, or the events cannot decide
)

// A Finding is one thing that is wrong, or worth knowing.
type Finding struct {
	ID       string    `json:"id"`
	Severity Severity  `json:"severity"`
	Summary  string    `json:"explanation"`
	Symptoms []Symptom `json:"symptoms"`
	Blame
	Advice  string `json:"advice"`
	Command string `json:"command"` // that shows more; a check gives only the words after "jfrdump"
	JVM     int    `json:"jvm"`     // an index into [Report.JVMs]

	Evidence Evidence `json:"-"`

	cost     float64         // roughly the share of its time that the application loses; it only orders the findings
	during   timeline.Period // unless zero, the time that the command should show
	explains []*check        // their findings become its symptoms, or come after it if it is only a note
	precedes []*check        // their findings come after it, but stay their own
}

// A Symptom is a finding that another has taken in.
type Symptom struct {
	ID      string `json:"id"`
	Summary string `json:"explanation"` // its first sentence
}

// A check looks for one kind of finding.
type check struct {
	id      string
	needs   []string            // event types, of which one must have been on
	with    []string            // likewise, besides those
	applies func(*jvm) bool     // nil if it does to every JVM
	run     func(*jvm) *Finding // returns nil if there is nothing to say
}

// checks has causes before their symptoms, which also decides between findings of equal cost.
var checks = []*check{
	cpuStarved, metaspace, memoryLeak, heapTooSmall, nativeMemory, threadGrowth, lowMemory, outOfMemory,
	systemGC, humongous, codeCache, prematurePromotion, allocationRate, allocationStall, gcPauses, gcLocker,
	slowSafepoint, vmOperation, pinnedThreads, lockContention, slowIO, deoptimization, exceptions, hotMethod,
	slowRequests, jvmOptions, secrets, recording,
}

func warningIf(costs bool) Severity {
	if costs {
		return Warning
	}
	return Note
}

// rank lets each cause take in its symptoms, and orders the rest: warnings first, and then by cost.
// The findings must be in the order of checks.
func rank(found []*Finding) []*Finding {
	among := func(f *Finding, checks []*check) bool {
		return slices.ContainsFunc(checks, func(c *check) bool { return c.id == f.ID })
	}
	taken := make(map[*Finding]bool)
	for i, cause := range found {
		for _, f := range found[i+1:] {
			if cause.Severity == Warning && !taken[cause] && !taken[f] && among(f, cause.explains) {
				cause.takeIn(f)
				taken[f] = true
			}
		}
	}
	found = slices.DeleteFunc(found, func(f *Finding) bool { return taken[f] })
	for i, cause := range slices.Backward(found) {
		for _, f := range found[i+1:] {
			if f.Severity == cause.Severity && (among(f, cause.explains) || among(f, cause.precedes)) {
				cause.cost = max(cause.cost, f.cost)
			}
		}
	}
	slices.SortStableFunc(found, func(a, b *Finding) int {
		return cmp.Or(cmp.Compare(b.Severity, a.Severity), cmp.Compare(b.cost, a.cost)) // "warning" sorts after "note"
	})
	return found
}

func (f *Finding) takeIn(symptom *Finding) {
	gist, _, _ := strings.Cut(symptom.Summary, ". ")
	f.Symptoms = append(f.Symptoms, Symptom{symptom.ID, strings.TrimSuffix(gist, ".") + "."})
	f.Evidence.takeIn(&symptom.Evidence)
	f.explains = append(f.explains, symptom.explains...)
	if symptom.Severity == Warning {
		f.cost = max(f.cost, symptom.cost)
	}
}
