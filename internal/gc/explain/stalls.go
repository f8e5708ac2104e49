package explain

import (
	"cmp"
	"fmt"
	"time"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/base/saturate"
	"github.com/jfrkit/jfrkit/internal/gc/heap"
	"github.com/jfrkit/jfrkit/internal/query/stats"
	"github.com/jfrkit/jfrkit/timeline"
)

// Stalls are the times that threads waited for ZGC to free memory.
type Stalls struct {
	stats.Spread
	Stalled time.Duration     // the part of their Total that lies in the window
	Sites   []Group           // largest first
	Worst   []*timeline.Stall // longest first
	Advice  string
}

// A stallTally collects [Stalls].
type stallTally struct {
	all     stats.Sample
	stalled time.Duration
	sites   groups
	worst   stats.Longest[*timeline.Stall]
	jvm     *timeline.JVM // of the latest
}

func (t *Tally) addStall(s *timeline.Stall) {
	stalls := &t.stalls
	stalls.all.Add(s.Duration)
	stalls.stalled = saturate.Add(stalls.stalled, t.inWindow(s.JVM, s.Start, s.Duration))
	stalls.sites.add(cmp.Or(s.Site, "(no stack trace)"), s.Duration)
	stalls.worst.Add(s, s.Duration, t.Top)
	stalls.jvm = s.JVM
}

func (t *stallTally) result(top int, heaps []heap.Summary) Stalls {
	s := Stalls{Spread: t.all.Spread(), Stalled: t.stalled, Sites: t.sites.list(t.all.Total()), Worst: t.worst.List(top)}
	if s.Count == 0 {
		return s
	}
	jvm := setupOf(t.jvm)
	s.Advice = fmt.Sprintf("A thread stalls when ZGC frees memory more slowly than it is allocated. Raise %s or %s, or allocate less.",
		jvm.maxHeapOption(), jvm.option("ConcGCThreads"))
	for _, h := range heaps {
		if h.JVM == t.jvm && heap.IsNearlyFull(h.JVM, h.Live.Bytes) {
			s.Advice = fmt.Sprintf("A thread stalls when ZGC has no free memory, and collections leave %s in use. Raise %s, or keep less alive.",
				display.Size(h.Live.Bytes), jvm.maxHeapOption())
		}
	}
	return s
}

// headline describes the stalls, which neither pauses nor stops include.
func (s *Stalls) headline() string {
	return fmt.Sprintf("Threads also waited %s for memory, in %s of up to %s.",
		display.Duration(s.Stalled), display.Count(s.Count, "allocation stall"), display.Duration(s.Max))
}

// DescribeStall says in a sentence who waited, and for what.
func DescribeStall(s *timeline.Stall) string {
	sentence := "A thread"
	if s.Thread != "" {
		sentence = fmt.Sprintf("The thread %q", s.Thread)
	}
	sentence += " waited for memory"
	if s.Size > 0 {
		sentence += " (a page of " + display.Size(s.Size) + ")"
	}
	if s.Site != "" {
		sentence += " in " + s.Site
	}
	return sentence + "."
}
