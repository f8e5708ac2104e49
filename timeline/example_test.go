package timeline_test

import (
	"fmt"
	"log"
	"time"

	"github.com/jfrkit/jfrkit/jfrreader"
	"github.com/jfrkit/jfrkit/timeline"
)

// Find the longest pause of a recording, and why it was long.
func ExamplePause_Diagnose() {
	r, err := jfrreader.Open("../testdata/recordings/jdk25-g1-list.jfr.gz", nil)
	if err != nil {
		log.Fatal(err)
	}
	defer r.Close()

	var longest timeline.Pause
	for c, err := range jfrreader.Collections(r) {
		if err != nil {
			log.Print(err)
			return
		}
		for _, p := range c.Pauses {
			if p.Duration > longest.Duration {
				longest = p
			}
		}
	}
	d := longest.Diagnose()
	fmt.Printf("%s: worker %d was busy for %v of %v\n", d.Reason, d.Culprit.Worker,
		d.Culprit.Time.Round(100*time.Microsecond), longest.Duration.Round(100*time.Microsecond))
	// Output: serial-copy: worker 1 was busy for 20.2ms of 24ms
}

func ExamplePause_Phases() {
	const ms = time.Millisecond
	p := timeline.Pause{Duration: 10 * ms, Spans: []timeline.Span{
		{Worker: 0, Name: "ExtRootScan", Duration: 3 * ms},
		{Worker: 0, Name: "ThreadRoots", Duration: 2 * ms, Depth: 1},
		{Worker: 0, Name: "ObjCopy", Offset: 3 * ms, Duration: 6 * ms},
		{Worker: 1, Name: "ExtRootScan", Duration: 1 * ms},
		{Worker: 1, Name: "ObjCopy", Offset: 1 * ms, Duration: 2 * ms},
		{Worker: 1, Name: "ObjCopy", Offset: 3 * ms, Duration: 2 * ms},
	}}
	for _, phase := range p.Phases() {
		fmt.Printf("%*s%s: Min %v, Max %v, Sum %v, Workers %d\n",
			2*phase.Depth, "", phase.Name, phase.Min, phase.Max, phase.Sum, len(phase.Workers))
	}
	// Output:
	// ExtRootScan: Min 1ms, Max 3ms, Sum 4ms, Workers 2
	//   ThreadRoots: Min 2ms, Max 2ms, Sum 2ms, Workers 1
	// ObjCopy: Min 4ms, Max 6ms, Sum 10ms, Workers 2
}
