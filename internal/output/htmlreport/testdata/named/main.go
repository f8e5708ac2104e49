// Named writes to standard output a recording of one pause in which every name is its argument.
package main

import (
	"log"
	"os"
	"time"

	"github.com/jfrkit/jfrkit/jfrwriter"
	"github.com/jfrkit/jfrkit/schema"
)

func main() {
	const ms = time.Millisecond
	name, start := os.Args[1], time.Date(2026, 1, 31, 12, 0, 0, 0, time.UTC)
	w, err := jfrwriter.NewWriter(os.Stdout, &jfrwriter.Options{Start: start})
	check(err)
	thread := &schema.Thread{OSName: name, OSThreadID: 1}
	commit(w, &schema.EventGCPhaseParallel{StartTime: start, Duration: 10 * ms, EventThread: thread, Name: name})
	commit(w, &schema.EventGCPhasePauseLevel1{StartTime: start, Duration: 5 * ms, Name: name})
	commit(w, &schema.EventGCPhasePause{StartTime: start, Duration: 10 * ms, Name: name})
	commit(w, &schema.EventGarbageCollection{StartTime: start, Duration: 10 * ms, Name: name, Cause: name})
	check(w.Close())
}

func commit[T any](w *jfrwriter.Writer, event *T) {
	events, err := jfrwriter.Register[T](w)
	check(err)
	check(events.Commit(nil, event))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
