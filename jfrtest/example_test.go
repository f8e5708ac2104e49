package jfrtest_test

import (
	"bytes"
	"fmt"
	"io"
	"testing"
	"time"

	"github.com/jfrkit/jfrkit/jfrreader"
	"github.com/jfrkit/jfrkit/jfrtest"
	"github.com/jfrkit/jfrkit/jfrwriter"
	"github.com/jfrkit/jfrkit/schema"
)

// longestPause is the consumer under test.
func longestPause(recording io.Reader) (longest time.Duration, err error) {
	r, err := jfrreader.NewReader(recording, nil)
	if err != nil {
		return 0, err
	}
	defer r.Close()
	for pause, err := range jfrreader.All[schema.EventGCPhasePause](r) {
		if err != nil {
			return 0, err
		}
		longest = max(longest, pause.Duration)
	}
	return longest, nil
}

// A test of a JFR consumer: does it look beyond the first chunk, and at pauses only?
func Example() {
	t := new(testing.T) // in a test, its own t

	recording := jfrtest.Record(t, func(w *jfrwriter.Writer) {
		jfrtest.Commit(t, w, schema.EventGCPhasePause{Duration: 3 * time.Millisecond})
		w.Flush() // ends the chunk
		jfrtest.Commit(t, w, schema.EventGCPhasePause{Duration: 8 * time.Millisecond})
		jfrtest.Commit(t, w, schema.EventGarbageCollection{Duration: time.Second})
	})

	fmt.Println(longestPause(bytes.NewReader(recording)))
	// Output: 8ms <nil>
}

func ExampleEvents() {
	t := new(testing.T) // in a test, its own t

	recording := jfrtest.Record(t, func(w *jfrwriter.Writer) {
		jfrtest.Commit(t, w, schema.EventGarbageCollection{GCID: 7, Name: "G1New", Cause: "System.gc()"})
	})

	for _, gc := range jfrtest.Events[schema.EventGarbageCollection](t, recording) {
		fmt.Println(gc.GCID, gc.Name, gc.Cause)
	}
	// Output: 7 G1New System.gc()
}

func ExampleDiff() {
	t := new(testing.T) // in a test, its own t

	phaseOn := func(thread string, d time.Duration) []byte {
		return jfrtest.Record(t, func(w *jfrwriter.Writer) {
			jfrtest.Commit(t, w, schema.EventGCPhaseParallel{
				StartTime: w.Start(), Duration: d, EventThread: &schema.Thread{OSName: thread}, Name: "ObjCopy",
			})
		})
	}
	want, got := phaseOn("GC Thread#0", time.Millisecond), phaseOn("GC Thread#1", 2*time.Millisecond)

	fmt.Print(jfrtest.Diff(t, want, got))
	fmt.Printf("%q\n", jfrtest.Diff(t, want, got, "duration", "java.lang.Thread.osName"))
	// Output:
	// jdk.GCPhaseParallel (want 1, got 1):
	//   event at 2025-01-01T00:00:00Z:
	//     duration: want 1ms, got 2ms
	//     eventThread.osName: want "GC Thread#0", got "GC Thread#1"
	// ""
}

func ExampleRecordText() {
	t := new(testing.T) // in a test, its own t

	recording := jfrtest.RecordText(t, `
		{"type":"jdk.GCPhasePause","values":{"startTime":"1s","duration":"3ms"}}
		{"type":"jdk.GCPhasePause","values":{"startTime":"2s","duration":"8ms"}}
		{"type":"jdk.ThreadSleep","values":{"duration":"1s","eventThread":"main","stackTrace":["com.acme.Main.main:7"]}}`)

	fmt.Println(longestPause(bytes.NewReader(recording)))
	// Output: 8ms <nil>
}
