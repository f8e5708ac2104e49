package jfrwriter_test

import (
	"crypto/sha256"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/jfrkit/jfrkit/jfrreader"
	"github.com/jfrkit/jfrkit/jfrwriter"
	"github.com/jfrkit/jfrkit/schema"
)

// recordPool runs batches of work on a pool of goroutines. It records each batch
// as a pause, and each worker's share of a step as a parallel phase.
func recordPool(name string, workers, batches int) error {
	w, err := jfrwriter.Create(name, nil)
	if err != nil {
		return err
	}
	defer w.Close()
	pauses, err := jfrwriter.Register[schema.EventGCPhasePause](w)
	if err != nil {
		return err
	}
	phases, err := jfrwriter.Register[schema.EventGCPhaseParallel](w)
	if err != nil {
		return err
	}
	coordinator := w.NewThread(schema.Thread{OSName: "coordinator", OSThreadID: 1})
	threads := make([]*jfrwriter.Thread, workers)
	for i := range threads {
		threads[i] = w.NewThread(schema.Thread{OSName: fmt.Sprint("worker ", i), OSThreadID: int64(2 + i)})
	}

	// These events always encode, and Close reports a failed write, so the commits go unchecked.
	block := make([]byte, 64<<10)
	for batch := range uint32(batches) {
		batchStart := w.Begin()
		for _, step := range []string{"Hash", "Verify"} {
			var claimed atomic.Int32
			var wg sync.WaitGroup
			for i, thread := range threads {
				wg.Go(func() {
					start := w.Begin()
					for claimed.Add(1) <= 100 {
						sha256.Sum256(block)
					}
					_ = phases.CommitSince(thread, start, &schema.EventGCPhaseParallel{GCID: batch, GCWorkerID: uint32(i), Name: step})
				})
			}
			wg.Wait()
		}
		_ = pauses.CommitSince(coordinator, batchStart, &schema.EventGCPhasePause{GCID: batch, Name: "Batch"})
	}
	return w.Close()
}

// A worker pool that records itself in the JVM's GC events gets the tools made for them:
// "jfrdump gc pool.jfr" lists its batches, and "jfrdump gc --id 1 pool.jfr" shows who did what when.
func Example_workerPool() {
	dir, err := os.MkdirTemp("", "example")
	check(err)
	defer os.RemoveAll(dir)
	name := filepath.Join(dir, "pool.jfr")
	check(recordPool(name, 4, 3))

	r, err := jfrreader.Open(name, nil)
	check(err)
	defer r.Close()
	for batch, err := range jfrreader.Collections(r) {
		check(err)
		pause := batch.Pauses[0]
		fmt.Println(pause.Name, batch.GCID, "has", len(pause.Spans), "spans")
	}
	// Output:
	// Batch 0 has 8 spans
	// Batch 1 has 8 spans
	// Batch 2 has 8 spans
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
