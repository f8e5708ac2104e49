package timeline_test

import (
	"fmt"
	"log"
	"time"

	"github.com/jfrkit/jfrkit/jfrreader"
	"github.com/jfrkit/jfrkit/timeline"
)

func ExampleCompare() {
	read := func(name string) *timeline.Profile {
		r, err := jfrreader.Open("../testdata/recordings/"+name+".jfr.gz", nil)
		if err != nil {
			log.Fatal(err)
		}
		defer r.Close()
		p := new(timeline.Profile)
		for c, err := range jfrreader.Collections(r) {
			if err != nil {
				log.Fatal(err)
			}
			p.Add(c)
		}
		return p
	}
	base := []*timeline.Profile{read("jdk25-g1-steady"), read("jdk25-g1-steady-rerun")}
	next := []*timeline.Profile{read("jdk25-g1-list")}

	for _, k := range timeline.Compare(base, next, nil).Kinds {
		fmt.Println(k.Name, k.Outcome, k.Base.Median.Round(time.Millisecond), k.New.Median.Round(time.Millisecond))
		for _, n := range k.Cause {
			fmt.Println("in", k.Phases[n].Name)
		}
	}
	// Output:
	// young slower 4ms 13ms
	// in Scan and copy
	// in ObjCopy
}
