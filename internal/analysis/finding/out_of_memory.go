package finding

import (
	"fmt"
	"strings"

	"github.com/jfrkit/jfrkit/internal/analysis/course"
	"github.com/jfrkit/jfrkit/internal/analysis/facts"
	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/query/pass"
	"github.com/jfrkit/jfrkit/internal/query/profile"
	"github.com/jfrkit/jfrkit/internal/query/table"
	"github.com/jfrkit/jfrkit/timeline"
)

var outOfMemory = &check{id: "out-of-memory", needs: append([]string{"jdk.Shutdown", "jdk.MetaspaceOOM"}, collectionEvents...), run: findOutOfMemory}

func findOutOfMemory(j *jvm) *Finding {
	f := &Finding{
		Severity: Warning, Command: "gc", cost: 1,
		Advice:   "Raise " + j.maxHeapOption() + ", or hold less at once. -XX:+HeapDumpOnOutOfMemoryError shows what filled the heap.",
		Evidence: Evidence{Track: course.Heap, Pause: j.GC.Forced.LongestAt},
		Blame:    blame(j.NeededGC, "bytes that needed a collection"),
	}
	tries := &j.GC.LastResorts
	switch {
	case len(j.OutOfMetaspace.Rows) > 0:
		f.Summary = "Metaspace had no room for a class " + times(j.OutOfMetaspace.Total()) + ", for which the JVM throws an OutOfMemoryError."
		f.Blame, f.Command = blame(j.OutOfMetaspace, "failures"), "top MetaspaceOOM"+bySite
		f.Evidence = Evidence{Gauge: trackOf("metaspace", "Metaspace", table.Bytes, &j.Metaspace, j.Flag("MaxMetaspaceSize"))}
		f.Advice = "Raise -XX:MaxMetaspaceSize or -XX:CompressedClassSpaceSize, or load fewer classes."
		return f
	case !j.OutOfMemory.IsZero():
		f.Summary = "The JVM reported an OutOfMemoryError " + j.at(j.OutOfMemory) + "."
	case tries.Count > 0:
		f.Summary = fmt.Sprintf("The heap most likely ran out %s, first %s. A full collection followed another at once and freed next to nothing, with up to %s in use. "+
			"That is the JVM's last try before an OutOfMemoryError, for which it has no event.",
			times(tries.Count), j.at(tries.First.At), size(tries.Max))
	default:
		return madeErrors(j)
	}
	if f.explains = []*check{prematurePromotion}; j.GC.Forced.Total >= j.GC.Paused.Total/4 {
		f.explains = append(f.explains, gcPauses)
	}
	// The old objects are those at the end, so they are to blame only if the heap was still full then.
	if f.Sites == nil && (!j.OutOfMemory.IsZero() || j.isTight(int64(j.GC.After.Last.Value))) {
		f.Blame = blameOld(j.OldObjects)
	}
	if f.Sites == nil {
		f.Advice += " To see the allocations that failed, record with " + pass.Option("jdk.AllocationRequiringGC", "enabled=true")
	}
	if f.Sites == nil && tries.Count > 0 && len(j.Allocation.Rows) > 0 {
		f.Command, f.during = "top alloc"+bySite, timeline.Period{Start: j.Period.Start, End: tries.First.At}
		f.Evidence.Profile = profile.Alloc
		for _, p := range j.GC.After.Points() {
			if p.At.Before(tries.First.At) && p.Value < tries.First.Value/2 {
				f.during.Start = p.At // from when the heap was last half empty
			}
		}
	}
	return f
}

// madeErrors judges the OutOfMemoryErrors that Java code makes, which are the only ones with an event.
// That is of the making, not of the throw, and libraries make one early to have it when memory is short.
func madeErrors(j *jvm) *Finding {
	made := j.Exceptions.Where(func(s facts.Site) bool {
		return s.Detail == "java.lang.OutOfMemoryError" && !strings.Contains(s.Role, ".<clinit>")
	})
	f := &Finding{Command: "top exceptions --by class,message,site", Evidence: Evidence{Profile: profile.Exceptions}, cost: 1}
	switch thrown := made.Where(madeByJDK); {
	case thrown.Total() > 0:
		f.Severity, f.Blame, f.Advice = Warning, blame(thrown, "errors"), "See in the message which limit it was."
		f.Summary = "The JDK threw " + display.Count(thrown.Total(), "OutOfMemoryError") + ", as it does when direct buffers reach their limit."
	case made.Total() > 0:
		f.Severity, f.Blame, f.Advice = Note, blame(made, "errors"), "Look for the message in the application's log."
		f.Summary = "Java code made " + display.Count(made.Total(), "OutOfMemoryError") + ". The events do not tell one that is thrown from one that is kept ready."
	default:
		return nil
	}
	return f
}

// madeByJDK reports whether the JDK made an exception for its own reasons, rather than for a caller of reflection.
func madeByJDK(s facts.Site) bool {
	inJDK := strings.HasPrefix(s.Role, "java.") || strings.HasPrefix(s.Role, "jdk.internal.")
	return inJDK && !strings.Contains(s.Role, ".reflect.") && !strings.Contains(s.Role, ".invoke.")
}
