package finding

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/timeline"
)

var gcPauses = &check{id: "gc-pauses", needs: pauseEvents, run: findPauses}

var pauseEvents = []string{"jdk.GCPhasePause", "jdk.GarbageCollection", "jdk.GCPhaseParallel"}

func findPauses(j *jvm) *Finding {
	const pauseGoal = 200 * time.Millisecond // G1's default
	all := j.GC.Paused
	if !j.hurts(all, reducible) && all.Longest < pauseGoal {
		return nil
	}
	// The diagnosis is of what made this a finding: the sum of the pauses, or else the longest.
	weight := func(r timeline.Reason) time.Duration { return j.GC.ByReason[r].Longest }
	if j.hurts(all, heavy) || j.hurts(all, reducible) && all.Longest < longStop {
		weight = func(r timeline.Reason) time.Duration { return j.GC.ByReason[r].Total }
	}
	reason := slices.MaxFunc(slices.Sorted(maps.Keys(j.GC.ByReason)), func(a, b timeline.Reason) int { return cmp.Compare(weight(a), weight(b)) })
	d := j.GC.ByReason[reason]
	f := &Finding{
		Severity: warningIf(j.stopsHurt(all, heavy)), Advice: d.Worst.Advice, Command: fmt.Sprintf("gc --id %d", d.GCID),
		Summary: fmt.Sprintf("%s took %s. Pauses with the diagnosis %s make up %s of that.", display.Count(all.Count, "GC pause"), j.took(all),
			reason, display.Percent(float64(d.Total)/float64(all.Total))),
		Evidence: Evidence{Pause: all.LongestAt, Diagnosed: d.LongestAt},
		cost:     j.share(all.Total),
	}
	f.Summary += fmt.Sprintf(" The longest of them is GC(%d). %s", d.GCID, d.Worst.Sentence)
	const often = 5 // pauses a second; a young generation with room needs about one
	if reason != timeline.FixedCost && d.Count >= all.Count/2 && j.perSecond(int64(all.Count)) >= often && j.GC.Forced.Total < all.Total/2 {
		f.Advice = "More room for the young generation, by -Xms or -Xmn, makes the pauses fewer. " + f.Advice
	}
	if reason == timeline.ScanAndCopy || reason == timeline.SerialCopy {
		f.Blame, _ = j.promoted()
	}
	return f
}
