package finding

import (
	"github.com/jfrkit/jfrkit/internal/analysis/course"
	"github.com/jfrkit/jfrkit/internal/gc/explain"
	"github.com/jfrkit/jfrkit/internal/gc/names"
)

var codeCache = &check{id: "code-cache", needs: []string{"jdk.CodeCacheFull", "jdk.CodeCacheStatistics"}, run: findCodeCache}

func findCodeCache(j *jvm) *Finding {
	const meanwhile = " While it is, nothing is compiled, and new code runs in the interpreter, some ten to fifty times as slowly."
	f := &Finding{
		Severity: Warning, Command: "view CodeCacheStatistics", precedes: []*check{deoptimization},
		Evidence: Evidence{Track: course.CodeCacheFull},
		Advice:   "Raise " + explain.SizeOption("-XX:ReservedCodeCacheSize", j.Flag("ReservedCodeCacheSize")) + ".",
	}
	t := &j.GC.ByTrigger[names.CodeCache]
	// From JDK 20 on, a few such collections are how every JVM sweeps its code as it warms up.
	sweeps := t.Collections >= 2*recurring && j.collectionsHurt(t)
	switch {
	case j.CodeCacheFull > 0:
		f.Summary, f.cost = "The code cache was full "+times(j.CodeCacheFull)+"."+meanwhile, heavy
	case sweeps:
		f.Severity, f.Summary = warningIf(j.collectionCost(t) >= reducible), "The code cache is short of room."
	case j.CodeCacheEverFull:
		f.Severity, f.Summary = Note, "The code cache has been full since the JVM started."+meanwhile
	default:
		return nil
	}
	if sweeps {
		f.Summary += " It started " + j.collections(t)
		f.cost, f.explains = max(f.cost, j.collectionCost(t)), j.accountsFor(t.Paused)
		f.Evidence.Pause = t.Paused.LongestAt
	}
	return f
}
