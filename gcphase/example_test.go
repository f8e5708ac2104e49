package gcphase_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"log"
	"time"

	"github.com/jfrkit/jfrkit/gcphase"
	"github.com/jfrkit/jfrkit/jfrwriter"
)

// Make a recording in which one worker has to copy a long list, and see what a tool should find in it.
func ExampleRun() {
	var recording bytes.Buffer
	w, err := jfrwriter.NewWriter(&recording, &jfrwriter.Options{Start: time.Date(2025, 1, 1, 12, 0, 0, 0, time.UTC)})
	if err != nil {
		log.Fatal(err)
	}
	config := gcphase.Config{Scenario: gcphase.SerialCopy, Workers: 8, Collections: 2}
	for gc, err := range gcphase.Run(context.Background(), w, config) {
		if err != nil {
			log.Fatal(err)
		}
		d := gc.Pauses[0].Diagnose()
		fmt.Println(gc.GCID, gc.Name, d.Workers, d.Reason)
	}
	if err := w.Close(); err != nil {
		log.Fatal(err)
	}
	// Output:
	// 0 G1New 8 serial-copy
	// 1 G1New 8 serial-copy
}

// A run without a limit goes on until the loop ends it.
func ExampleRun_bySize() {
	w, err := jfrwriter.NewWriter(io.Discard, nil)
	if err != nil {
		log.Fatal(err)
	}
	for _, err := range gcphase.Run(context.Background(), w, gcphase.Config{Collections: -1, HeapBytes: 1 << 20}) {
		if err != nil {
			log.Fatal(err)
		}
		if w.Size() >= 256<<10 {
			break
		}
	}
	fmt.Println(w.Close())
	// Output: <nil>
}

func ExampleConfig_Validate() {
	fmt.Println(gcphase.Config{JDK: 11}.Validate())
	// Output: gcphase: unknown JDK 11: want 12, 17, 21 or 25
}
