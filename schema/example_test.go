package schema_test

import (
	"bytes"
	"fmt"
	"log"
	"time"

	"github.com/jfrkit/jfrkit/jfrreader"
	"github.com/jfrkit/jfrkit/jfrwriter"
	"github.com/jfrkit/jfrkit/schema"
)

// The tags of a struct become the type's description in the recording.
func Example() {
	type Request struct {
		_ struct{} `jfr:"example.Request" label:"Request" category:"Server,HTTP"`

		StartTime time.Time     `label:"Start Time"`
		Duration  time.Duration `label:"Duration"`
		Method    string        `jfr:",pool=example.Method" label:"Method"`
		Size      int64         `jfr:"bytesSent,bytes" label:"Response Size"`
	}

	var recording bytes.Buffer
	w, err := jfrwriter.NewWriter(&recording, nil)
	if err != nil {
		log.Fatal(err)
	}
	requests, err := jfrwriter.Register[Request](w)
	if err != nil {
		log.Fatal(err)
	}
	if err := requests.Commit(nil, &Request{Method: "GET", Size: 512}); err != nil {
		log.Fatal(err)
	}
	if err := w.Close(); err != nil {
		log.Fatal(err)
	}

	r, err := jfrreader.NewReader(&recording, nil)
	if err != nil {
		log.Fatal(err)
	}
	for event, err := range r.Events() {
		if err != nil {
			log.Fatal(err)
		}
		t := event.Type()
		fmt.Println(t.Name, t.Annotations.Category())
		for _, f := range t.Fields {
			fmt.Printf("%s %s %q\n", f.Name, f.Type.Name, f.Annotations.Label())
		}
		fmt.Println(t.Field("bytesSent").Annotations.Lookup("jdk.jfr.DataAmount"))
	}
	// Output:
	// example.Request [Server HTTP]
	// startTime long "Start Time"
	// duration long "Duration"
	// method example.Method "Method"
	// bytesSent long "Response Size"
	// [BYTES] true
}

func ExampleThread_Name() {
	java := &schema.Thread{OSName: "pool-1-thread-", JavaName: "pool-1-thread-12"}
	native := &schema.Thread{OSName: "GC Thread#0"}
	var unknown *schema.Thread
	fmt.Printf("%q %q %q\n", java.Name(), native.Name(), unknown.Name())
	// Output: "pool-1-thread-12" "GC Thread#0" ""
}
