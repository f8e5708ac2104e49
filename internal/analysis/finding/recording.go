package finding

import (
	"fmt"
	"strings"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/gc/explain"
)

var recording = &check{id: "recording", run: findRecordingFaults}

func findRecordingFaults(j *jvm) *Finding {
	const fewestTruncated = 10
	f := &Finding{Severity: Note}
	var sentences, advice []string
	add := func(sentence, next, command string) {
		if sentences == nil {
			f.Command = command
		}
		sentences, advice = append(sentences, sentence), append(advice, next)
	}
	if name, s := costliest(j.Stops.Recorders); s != nil && s.Total >= leastLoss && j.stopsHurt(s.Loss, needless) {
		_, next := explain.JudgeStop(s.Worst)
		add(fmt.Sprintf("The recorder itself stopped the application for %s, in %s.", j.took(s.Loss), name), next, "view vm-operations")
		f.Severity, f.Evidence.Stop = warningIf(s.Longest >= longStop), s.LongestAt
	}
	if j.LostBytes > 0 {
		add("The recorder dropped "+display.Size(j.LostBytes)+" of events, so counts and sums may be too low.",
			"Record fewer events, or raise memorysize in -XX:FlightRecorderOptions.", "view DataLoss")
	}
	if j.Damaged {
		add("A part of the file is damaged, so counts and sums may be too low.", "Get a whole copy of the file if there is one.", "view recording")
	}
	sampled := j.CPU
	if j.Allocation.Sum().Count > sampled.Sum().Count {
		sampled = j.Allocation
	}
	stacks := sampled.Sum()
	// A stack is cut at its outer end, so sites stay right unless the JDK's frames fill it.
	if share := float64(stacks.Truncated) / float64(stacks.Count); stacks.Truncated >= fewestTruncated && share >= heavy {
		add(display.Percent(share)+" of the sampled stacks are cut off, so their outer callers are missing.",
			"Record deeper stacks with -XX:FlightRecorderOptions:stackdepth=512.", "view recording")
		f.Evidence.Profile = sampled.Profile
	}
	if sentences == nil {
		return nil
	}
	f.Summary, f.Advice = strings.Join(sentences, " "), strings.Join(advice, " ")
	return f
}
