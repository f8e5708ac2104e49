package finding

import (
	"testing"
	"time"

	"github.com/jfrkit/jfrkit/internal/analysis/facts"
	"github.com/jfrkit/jfrkit/timeline"
)

func TestNoCostExceedsTheCPUsThatThereWere(t *testing.T) {
	const much = "much of the JVM's CPU time"
	for _, test := range []struct {
		processors int
		load       float64
		want       string
	}{{0, 0, "about 2.8 CPUs"}, {2, 0, much}, {8, 0, "about 2.8 CPUs"}, {8, 0.25, much}, {8, 0.5, "about 2.8 CPUs"}} {
		j := &jvm{Facts: &facts.Facts{JVM: &timeline.JVM{Processors: test.processors}, Recorded: time.Minute}}
		if test.load > 0 {
			j.OwnLoad.Add(time.Time{}, test.load)
		}
		if got := j.ofOneCPU(2.8); got != test.want {
			t.Errorf("with %d CPUs and a load of %g: got %q, want %q", test.processors, test.load, got, test.want)
		}
	}
}
