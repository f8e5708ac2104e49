package finding

import (
	"fmt"

	"github.com/jfrkit/jfrkit/internal/analysis/facts"
	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/gc/explain"
	"github.com/jfrkit/jfrkit/internal/gc/names"
	"github.com/jfrkit/jfrkit/internal/query/pass"
)

var gcLocker = &check{id: "gc-locker", needs: collectionEvents, run: findLocker}

func findLocker(j *jvm) *Finding {
	t, all := &j.GC.ByTrigger[names.Locker], j.allCollections()
	// Any program that reads compressed files meets the locker now and then.
	if j.Locked.Count == 0 && (t.Collections < 2 || t.Collections < all/10) {
		return nil
	}
	f := &Finding{
		Severity: warningIf(j.stopsHurt(j.Locked, needless)), Command: "top NativeMethodSample --by method,site,line",
		Summary:  fmt.Sprintf("%s of %s had to wait for native code to let go of an array.", whole(float64(t.Collections)), display.Count(all, "collection")),
		Blame:    blame(j.NativeCPU.Doing(facts.Compressing), "samples in native compression"),
		Advice:   explain.CauseAdvice(names.LockerGC, j.JVM, ""),
		Evidence: Evidence{Pause: t.Paused.LongestAt},
		cost:     max(j.share(j.Locked.Total), float64(t.Collections)/float64(max(all, 1))),
	}
	if j.Locked.Count > 0 {
		f.Summary += " Threads that needed memory were held up for as much as " + j.took(j.Locked) + "."
	} else if explain.JDK(j.JVM) >= 17 {
		f.Summary += " How long threads waited was not recorded."
		f.Advice += " To time the waits, record with " + pass.Option("jdk.GCLocker", "threshold=0ms")
	}
	return f
}
