package finding

import (
	"fmt"
	"math"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/jfrkit/jfrkit/internal/analysis/facts"
	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/gc/explain"
	"github.com/jfrkit/jfrkit/internal/query/series"
)

// took words a loss: "1.28 of 5.37 s (24%), up to 190 ms at a time".
func (j *jvm) took(l facts.Loss) string {
	text := fmt.Sprintf("%s (%s)", display.PartOf(l.Total, j.Recorded), display.Percent(j.share(l.Total)))
	if l.Count > 1 {
		text += ", up to " + display.Duration(l.Longest) + " at a time"
	}
	if worst := min(l.WorstMinute.Minutes(), 1); worst >= 2*j.share(l.Total) && worst >= needless {
		text += " and " + display.Percent(worst) + " of the worst minute"
	}
	return text
}

// waited words the waits of some threads: "19.5 s in 4.02 s, or 4.9 threads at any time".
func (j *jvm) waited(d time.Duration) string {
	text := display.Duration(d) + " in " + display.Duration(j.Recorded)
	if threads := j.share(d); threads >= 1.05 {
		return fmt.Sprintf("%s, or %.1f threads at any time", text, threads)
	}
	return text + ", or " + display.Percent(j.share(d)) + " of one thread's time"
}

// at gives a moment as --from takes it.
func (j *jvm) at(t time.Time) string {
	return display.Duration(t.Sub(j.JVM.FileStart)) + " into the recording"
}

func size(bytes float64) string { return display.Size(int64(min(bytes, 1<<62))) }

// grew words a rise in bytes: "from 33 to 135 MiB in 9.12 s, by 11 MiB/s".
func grew(r series.Rise) string {
	rate := size(r.Slope) + "/s"
	if r.Slope < 100<<10 {
		rate = size(r.Slope*3600) + " an hour"
	}
	return fmt.Sprintf("from %s in %s, by %s", display.SharingUnit(size(r.From.Value), " to ", size(r.To.Value)), display.Duration(r.Span()), rate)
}

// reaches words the time until a rise hits a limit.
func reaches(r series.Rise, limit int64, what string) string {
	left := r.Until(float64(limit))
	if left >= time.Hour {
		left = left.Round(time.Minute)
	}
	if left < time.Second {
		return fmt.Sprintf(" It is at %s of %s.", what, display.Size(limit))
	}
	return fmt.Sprintf(" At that rate it reaches %s of %s in %s.", what, display.Size(limit), display.Duration(left.Round(time.Second)))
}

func whole(x float64) string { return humanize.Comma(int64(min(math.Round(x), 1<<62))) }

// ofOneCPU words the cost of doing something that often. That is mostly an estimate, which can come out higher than the JVM's whole use.
func (j *jvm) ofOneCPU(cpus float64) string {
	if j.OwnLoad.Count > 0 && cpus > j.busyCPUs() || j.JVM.Processors > 0 && cpus > j.cpus() {
		return "much of the JVM's CPU time"
	}
	if cpus >= 1.05 {
		return fmt.Sprintf("about %.1f CPUs", cpus)
	}
	return "about " + display.Percent(cpus) + " of a CPU"
}

func times[N int | int64](n N) string {
	if n == 1 {
		return "once"
	}
	return display.Count(n, "time")
}

// maxHeapOption names -Xmx, with its value if that was recorded.
func (j *jvm) maxHeapOption() string { return explain.SizeOption("-Xmx", j.JVM.MaxHeap) }
