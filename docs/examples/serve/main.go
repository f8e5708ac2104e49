// Serve publishes a running JVM's pause count and heap at http://localhost:8080/debug/vars.
package main

import (
	"context"
	"expvar"
	"flag"
	"log"
	"net/http"
	"time"

	"github.com/jfrkit/jfrkit/jfrreader"
)

func main() {
	pid := flag.Int("pid", 0, "the JVM's process ID")
	addr := flag.String("addr", "localhost:8080", "where to listen")
	flag.Parse()

	r, err := jfrreader.FollowProcess(context.Background(), *pid, &jfrreader.Options{From: time.Now()})
	if err != nil {
		log.Fatal(err)
	}
	pauses, heap := expvar.NewInt("jvmPauses"), expvar.NewInt("jvmHeapAfterGCBytes")
	go func() { log.Fatal(http.ListenAndServe(*addr, nil)) }()

	for c, err := range jfrreader.Collections(r) { // until the JVM ends
		if err != nil {
			log.Fatal(err)
		}
		pauses.Add(int64(len(c.Pauses)))
		if c.HeapAfter > 0 {
			heap.Set(c.HeapAfter)
		}
	}
}
