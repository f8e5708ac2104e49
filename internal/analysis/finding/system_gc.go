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
	// One call, as after start-up, is a large share of a short recording and none of the program's life.
	once := t.Collections == 1 || t.Collections == 2 && t.Paused.Count <= 2 && j.JVM.Collector == names.Parallel // which has a young collection first
	f.Severity = warningIf(j.collectionsHurt(t) && !once || t.Paused.Longest >= longStop)
	f.Advice, f.cost, f.explains = t.Advice, j.collectionCost(t), j.accountsFor(t.Paused)
	return f
}
