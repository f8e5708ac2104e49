package finding

import (
	"fmt"
	"strings"
	"time"

	"github.com/jfrkit/jfrkit/internal/analysis/course"
	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/query/table"
	"github.com/jfrkit/jfrkit/timeline"
)

var cpuStarved = &check{id: "cpu-starved", needs: []string{"jdk.CPULoad", "jdk.GCCPUTime", "jdk.ContainerCPUThrottling"}, run: findStarvation}

func findStarvation(j *jvm) *Finding {
	f := &Finding{Severity: Note, Command: "view cpu-load", Evidence: Evidence{Track: course.CPU}}
	var sentences, advice []string
	add := func(costs bool, cost float64, sentence, next string) {
		if costs {
			f.Severity = Warning
		}
		f.cost, sentences, advice = max(f.cost, cost), append(sentences, sentence), append(advice, next)
	}
	lost, crowded := j.GC.Starved, j.crowdedShare()
	if late := j.GC.ByReason[timeline.LateStart]; late != nil && crowded >= 0.5 && late.Time > lost.Total {
		lost, lost.Total = late.Loss, late.Time // on a full host, that is why workers start late
	}
	// One slow pause in a short recording can be any hiccup of the host.
	if lost.Total >= leastLoss && j.stopsHurt(lost, needless/10) {
		add(lost.Count > 1 && j.hurts(lost, needless) || lost.Longest >= longStop, j.share(lost.Total),
			fmt.Sprintf("In %s the collector had work but no CPU, for %s.", display.Count(lost.Count, "GC pause"), j.took(lost)),
			"Look outside the JVM: other processes, a CPU quota, swapping, or a process or virtual machine that was suspended.")
		f.Command, f.explains, f.Evidence.Pause = "gc", j.accountsFor(lost), lost.LongestAt
	}
	stolen := lost.Total
	if periods := j.Slices.Growth(); periods > 0 && j.ThrottledSlices.Growth()/periods >= needless {
		// The time is summed over the CPUs on which threads were waiting.
		share, throttled := min(j.ThrottledSlices.Growth()/periods, 1), time.Duration(max(j.ThrottledTime.Growth(), 0))
		cost := min(throttled.Seconds()/j.Slices.Span().Seconds()/j.cpus(), share)
		add(share >= heavy && cost >= needless, cost,
			fmt.Sprintf("The container ran out of its CPU quota in %s of its periods, and its threads were held for %s in %s.",
				display.Percent(share), display.Duration(throttled), display.Duration(j.Slices.Span())),
			"Raise the container's CPU limit, or run fewer threads at once.")
		f.Command, stolen = "view container-cpu-throttling", max(stolen, throttled)
		f.Evidence.Gauge = trackOf("throttled", "Total time throttled", table.Nanoseconds, &j.ThrottledTime, 0)
	}
	const wantsCPU = 0.25 // of one CPU; a JVM that uses less mostly sleeps, and is run as soon as it wakes
	if mostly, busy := crowded >= 0.5, j.inCPUs(j.CrowdedLoad.Mean()) >= wantsCPU; mostly || busy && crowded >= heavy {
		add(mostly && busy, needless, // how long its threads queued is not recorded
			fmt.Sprintf("The host had no CPU to spare %s of the time, in which other processes took %s and this JVM %s.",
				display.Percent(crowded), display.Percent(j.CrowdingLoad.Mean()), display.Percent(j.CrowdedLoad.Mean())),
			"Move the other processes, or give the host more CPUs; jfrdump view system-processes lists them.")
	}
	if sentences == nil {
		return nil
	}
	if j.Stops.Reaching.Total <= stolen {
		f.explains = append(f.explains, slowSafepoint)
	}
	// A thread that loses its CPU keeps its locks, and all that is judged by the length of pauses looks worse.
	if stolen >= j.GC.Paused.Total/2 && j.share(stolen) >= needless {
		f.precedes = []*check{heapTooSmall, prematurePromotion, allocationRate, humongous, systemGC, gcPauses, lockContention, slowIO}
	}
	f.Summary, f.Advice = strings.Join(sentences, " "), advice[len(advice)-1]
	return f
}

// crowdedShare returns the share of the time in which the host was full, if other processes then had much of it. A JVM may fill it alone.
func (j *jvm) crowdedShare() float64 {
	const others = 1.0 / 3
	if j.CrowdingLoad.Mean() < others {
		return 0
	}
	return float64(j.CrowdingLoad.Count) / float64(j.HostLoad.Count)
}
