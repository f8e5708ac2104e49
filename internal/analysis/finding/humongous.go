package finding

import (
	"fmt"
	"strings"

	"github.com/jfrkit/jfrkit/internal/analysis/facts"
	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/gc/names"
	"github.com/jfrkit/jfrkit/internal/query/profile"
)

var humongous = &check{
	id: "humongous", needs: collectionEvents, run: findHumongous,
	applies: func(j *jvm) bool { return j.JVM.Collector == names.G1 },
}

var collectionEvents = []string{"jdk.GarbageCollection"}

const (
	// recurring is the number of collections with one cause that are a habit rather than a part of start-up.
	recurring = 5

	smallestRegion = 1 << 20
)

func findHumongous(j *jvm) *Finding {
	t := &j.GC.ByTrigger[names.Humongous]
	if t.Collections < recurring {
		return nil
	}
	// In a heap that is filling anyway, such an object only happens to start a cycle that was due.
	prevails := t.Collections >= j.allCollections()/4
	if !prevails && !j.stopsHurt(t.Paused, needless) {
		return nil
	}
	f := &Finding{
		Severity: warningIf(prevails && j.collectionsHurt(t)), Advice: t.Advice, Command: "top alloc --by site,line,class",
		Summary:  "Very large objects started " + j.collections(t),
		Evidence: Evidence{Pause: t.Paused.LongestAt, Profile: profile.Alloc},
		cost:     j.collectionCost(t), explains: j.accountsFor(t.Paused),
	}
	// A sample does not have its object's size, but weighs at least that. Those of small objects are sometimes light.
	region, _ := j.collectorFlag("G1HeapRegionSize")
	arrays := j.Allocation.Where(func(s facts.Site) bool {
		return strings.HasSuffix(s.Detail, "[]") && s.Least >= max(region, smallestRegion)/2 && s.Count > 1
	})
	f.Blame = blame(arrays, "bytes allocated in arrays whose samples are all that large")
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
