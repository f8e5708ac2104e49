package finding

import (
	"fmt"
	"strings"

	"github.com/jfrkit/jfrkit/internal/analysis/facts"
	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/gc/names"
)

var humongous = &check{
	id: "humongous", needs: collectionEvents, run: findHumongous,
	applies: func(j *jvm) bool { return j.JVM.Collector == names.G1 },
}

var collectionEvents = []string{"jdk.GarbageCollection"}

// recurring is the number of collections with one cause that are a habit rather than a part of start-up.
const recurring = 5

func findHumongous(j *jvm) *Finding {
	t := &j.GC.ByTrigger[names.Humongous]
	if t.Collections < recurring && t.Paused.Longest < longStop {
		return nil
	}
	f := &Finding{
		Severity: warningIf(j.collectionsHurt(t)), Advice: t.Advice, Command: "top alloc --by site,line,class",
		Summary: "Very large objects started " + j.collections(t),
		cost:    j.collectionCost(t), explains: j.accountsFor(t.Paused),
	}
	// A sample does not have its object's size. But an array that large always misses
	// the thread's buffer, and brings its own weight, so its site has heavy samples.
	region, _ := j.collectorFlag("G1HeapRegionSize")
	large := func(s facts.Site) bool {
		return strings.HasSuffix(s.Detail, "[]") && s.Amount/max(s.Count, 1) >= region/2
	}
	arrays := j.Allocation.Where(large)
	f.Blame = blame(arrays, "bytes allocated in large steps")
	if arrays.Total() >= j.Allocation.Total()/2 {
		f.explains = append(f.explains, allocationRate)
	}
	return f
}

// collectionsHurt reports whether collections that a healthy JVM does not have cost the application something.
func (j *jvm) collectionsHurt(t *facts.Triggered) bool {
	return j.stopsHurt(t.Paused, needless) || j.collectionCost(t) >= needless && t.Paused.Total+t.Concurrent >= leastLoss
}

// collections words some collections and their cost, as the end of a sentence.
func (j *jvm) collections(t *facts.Triggered) string {
	text := fmt.Sprintf("%s, whose pauses took %s.", display.Count(t.Collections, "collection"), j.took(t.Paused))
	if share := j.share(t.Concurrent); share >= needless {
		text += " Their concurrent work ran " + display.Percent(min(share, 1)) + " of the time."
	}
	return text
}
