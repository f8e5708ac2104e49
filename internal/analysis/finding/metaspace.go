package finding

import (
	"fmt"
	"strings"
	"time"

	"github.com/jfrkit/jfrkit/internal/analysis/facts"
	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/gc/names"
	"github.com/jfrkit/jfrkit/internal/query/series"
)

var metaspace = &check{id: "metaspace", needs: append([]string{"jdk.ClassLoadingStatistics"}, collectionEvents...), run: findMetaspace}

const (
	// manyClasses is more than a JVM makes for its own lambdas and reflection once it is warm.
	manyClasses = 1000

	// classCost is what it takes to define and unload a small class.
	classCost = 50 * time.Microsecond
)

func findMetaspace(j *jvm) *Finding {
	t := &j.GC.ByTrigger[names.Metadata]
	loaded, unloaded := j.LoadedClasses.Growth(), j.UnloadedClasses.Growth()
	loader, loaders := j.commonLoader()
	// A program that starts loads many classes too, but keeps them, and in few loaders.
	churns := unloaded >= max(manyClasses, loaded/10) || loaders >= max(manyClasses, loaded/4)
	r, rises := series.KeepsRising(j.Classes.Points())
	leaks := rises && r.Growth() >= max(manyClasses, r.From.Value/10) && (churns || j.warmedUp(r)) &&
		unloaded < loaded/100 && j.Heap.Live.Collections > 0 // only an old collection unloads any
	ranOut := len(j.OutOfMetaspace.Rows) > 0
	var defining float64 // in CPUs
	if churns {
		defining = j.LoadedClasses.Rate() * classCost.Seconds()
	}
	hurts := j.collectionsHurt(t) || defining/j.busyCPUs() >= reducible
	if !leaks && !ranOut && !hurts && (!churns || t.Collections == 0) {
		return nil
	}
	f := &Finding{
		Severity: warningIf(leaks || ranOut || churns && hurts || t.Paused.Longest >= longStop), Command: "view class-loaders",
		Advice: "Reuse the classes or their loaders instead of making new ones, and let go of those that are not needed.",
		Blame: firstOf(blame(j.DefinedClasses, "classes defined"), blame(j.NeededMetaspace, "times that metaspace had no room"),
			blame(j.Allocation.Doing(facts.DefiningClass), "bytes allocated in defining classes")),
		Evidence: Evidence{Pause: t.Paused.LongestAt, Gauge: trackOf("classes", "Classes alive", "", &j.Classes, 0)},
		cost:     j.collectionCost(t) + defining/j.busyCPUs(), explains: j.accountsFor(t.Paused), precedes: []*check{outOfMemory, nativeMemory, memoryLeak},
	}
	var sentences []string
	if t.Collections > 0 {
		sentences = append(sentences, "Class metadata started "+j.collections(t))
	}
	if loaded > 0 {
		sentences = append(sentences, fmt.Sprintf("%s classes were loaded in %s, and %s unloaded.", whole(loaded), display.Duration(j.LoadedClasses.Span()), whole(unloaded)))
	}
	if defining >= needless {
		sentences = append(sentences, "Defining them takes "+j.ofOneCPU(defining)+".")
	}
	if loaders >= manyClasses {
		sentences = append(sentences, fmt.Sprintf("There are %s loaders of the class %s.", whole(loaders), loader))
	}
	if limit := j.Flag("MaxMetaspaceSize"); limit > 0 && j.Metaspace.Count > 0 {
		sentences = append(sentences, "Metaspace has taken "+display.SharingUnit(size(j.Metaspace.Max), " of its ", display.Size(limit))+".")
	}
	switch {
	case ranOut:
		sentences = append(sentences, "It ran out.")
	case leaks:
		sentences = append(sentences, fmt.Sprintf("Old collections do not unload them, so they pile up by %s a minute.", whole(r.Slope*60)))
		f.cost = max(f.cost, heavy)
	case !churns:
		f.Blame, f.Advice, f.Command = Blame{}, "That is usual while a program starts. A -XX:MetaspaceSize above what it needs saves these collections.", "gc"
	}
	if churns || leaks { // the classes have their objects in the heap
		f.explains = append(f.explains, memoryLeak, nativeMemory)
	}
	f.Summary = strings.Join(sentences, " ")
	return f
}

// commonLoader returns the class with the most class loaders, other than those that reflection makes for itself.
func (j *jvm) commonLoader() (class string, count float64) {
	for name, n := range j.Loaders {
		if n := float64(*n); !strings.HasSuffix(name, ".DelegatingClassLoader") && name != "" && (n > count || n == count && name < class) {
			class, count = name, n
		}
	}
	return class, count
}
