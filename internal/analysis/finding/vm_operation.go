package finding

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/jfrkit/jfrkit/internal/analysis/facts"
	"github.com/jfrkit/jfrkit/internal/gc/explain"
	"github.com/jfrkit/jfrkit/internal/gc/names"
)

var vmOperation = &check{id: "vm-operation", needs: []string{"jdk.ExecuteVMOperation"}, run: findOperations}

func findOperations(j *jvm) *Finding {
	name, s := costliest(j.Stops.Operations)
	if s == nil || s.Total < leastLoss || !j.stopsHurt(s.Loss, needless/10) {
		return nil
	}
	_, advice := explain.JudgeStop(s.Worst)
	f := &Finding{
		Severity: warningIf(s.Count > 1 && j.hurts(s.Loss, needless) || s.Longest >= longStop), Advice: advice, Command: "view vm-operations",
		Summary: fmt.Sprintf("The VM operation %s stopped the application %s, for %s.", name, times(s.Count), j.took(s.Loss)) +
			around(` The longest was for the thread "`, s.Worst.Thread, `".`),
		Evidence: Evidence{Stop: s.LongestAt},
		cost:     j.share(s.Total),
	}
	if names.ReadsStacks(name) {
		f.Blame = blame(j.Allocation.Doing(facts.ReadingStacks), "bytes allocated in reading stacks")
	}
	return f
}

// costliest returns the operation with the most time, or nil.
func costliest(operations map[string]*facts.Stopped) (name string, s *facts.Stopped) {
	if len(operations) == 0 {
		return "", nil
	}
	name = slices.MaxFunc(slices.Sorted(maps.Keys(operations)), func(a, b string) int { return cmp.Compare(operations[a].Total, operations[b].Total) })
	return name, operations[name]
}
