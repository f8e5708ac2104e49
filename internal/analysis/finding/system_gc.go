package finding

import "github.com/jfrkit/jfrkit/internal/gc/names"

var systemGC = &check{id: "system-gc", needs: collectionEvents, run: findSystemGC}

func findSystemGC(j *jvm) *Finding {
	t, f := &j.GC.ByTrigger[names.Explicit], &Finding{Command: "gc"}
	if byTool := &j.GC.ByTrigger[names.Tool]; j.collectionCost(byTool) > j.collectionCost(t) {
		t = byTool
		f.Summary = `A tool ("` + t.Cause + `") started ` + j.collections(t)
	} else {
		f.Summary, f.Blame = "Calls of System.gc() started "+j.collections(t), blame(j.SystemGCs, "time in the call")
		if f.Sites != nil {
			f.Command = "top SystemGC" + bySite
		}
	}
	if t.Collections == 0 {
		return nil
	}
	// A call after start-up and one at the end are a large share of a short recording, and none of the program's life.
	habit := 3
	if j.JVM.Collector == names.Parallel {
		habit = 5 // before JDK 23 it makes two collections of each
	}
	f.Severity = warningIf(j.collectionsHurt(t) && t.Collections >= habit || t.Paused.Longest >= longStop)
	f.Evidence.Pause = t.Paused.LongestAt
	f.Advice, f.cost, f.explains = t.Advice, j.collectionCost(t), j.accountsFor(t.Paused)
	return f
}
