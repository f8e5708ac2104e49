package jfrwriter_test

import (
	"fmt"
	"io"
	"runtime"
	"testing"
	"time"

	"github.com/jfrkit/jfrkit/jfrwriter"
	"github.com/jfrkit/jfrkit/schema"
)

var phaseNames = [...]string{"ExtRootScan", "ScanHR", "ObjCopy", "Termination"}

// hotPaths are the ways to commit that must be fast and must not allocate.
// Each returns a function that commits the i'th event.
var hotPaths = []struct {
	name    string
	prepare func(testing.TB, *jfrwriter.Writer) func(i int) error
}{
	{"since", timedPhases},
	{"explicit", func(t testing.TB, w *jfrwriter.Writer) func(int) error {
		phases, th := register[schema.EventGCPhaseParallel](t, w), w.NewThread(mainThread)
		workers, at := make([]schema.Thread, 8), w.Start()
		for i := range workers {
			workers[i] = worker(i)
		}
		return func(i int) error {
			return phases.Commit(th, &schema.EventGCPhaseParallel{
				StartTime: at, Duration: time.Duration(i & 0xffff), EventThread: &workers[i&7],
				GCID: uint32(i >> 8), GCWorkerID: uint32(i & 7), Name: phaseNames[i&3],
			})
		}
	}},
	{"samples", func(t testing.TB, w *jfrwriter.Writer) func(int) error {
		samples, th := register[schema.EventExecutionSample](t, w), w.NewThread(mainThread)
		stacks, at := make([]*schema.StackTrace, 2048), w.Start()
		for i := range stacks {
			stacks[i] = stack(i, 24)
		}
		return func(i int) error {
			return samples.Commit(th, &schema.EventExecutionSample{
				StartTime: at, SampledThread: &mainThread, StackTrace: stacks[i*37%len(stacks)], State: "STATE_RUNNABLE",
			})
		}
	}},
	{"callers", func(t testing.TB, w *jfrwriter.Writer) func(int) error {
		samples, th := register[schema.EventExecutionSample](t, w), w.NewThread(mainThread)
		return func(int) error {
			return samples.Commit(th, &schema.EventExecutionSample{StackTrace: jfrwriter.Callers(0)})
		}
	}},
	{"pooled", func(t testing.TB, w *jfrwriter.Writer) func(int) error {
		events, th := register[routed](t, w), w.NewThread(mainThread)
		return func(i int) error {
			return events.Commit(th, &routed{Route: &route{Path: phaseNames[i&3], Port: 80}})
		}
	}},
}

func timedPhases(t testing.TB, w *jfrwriter.Writer) func(int) error {
	phases, th := register[schema.EventGCPhaseParallel](t, w), w.NewThread(mainThread)
	return func(i int) error {
		start := w.Begin()
		return phases.CommitSince(th, start, &schema.EventGCPhaseParallel{
			GCID: uint32(i >> 8), GCWorkerID: uint32(i & 7), Name: phaseNames[i&3],
		})
	}
}

func BenchmarkCommit(b *testing.B) {
	for _, path := range hotPaths {
		b.Run(path.name, func(b *testing.B) {
			commit := path.prepare(b, newWriter(b, io.Discard, nil))
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				if err := commit(i); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// Run with -cpu 1,2 to see how commits scale.
func BenchmarkCommitParallel(b *testing.B) {
	w := newWriter(b, io.Discard, nil)
	b.RunParallel(func(pb *testing.PB) {
		commit := timedPhases(b, w)
		for i := 0; pb.Next(); i++ {
			if err := commit(i); err != nil {
				b.Error(err)
				return
			}
		}
	})
}

// BenchmarkClock gives the part of a timed commit that is the machine's.
func BenchmarkClock(b *testing.B) {
	w := newWriter(b, io.Discard, nil)
	for b.Loop() {
		w.Begin()
		w.Begin()
	}
}

func TestCommitDoesNotAllocate(t *testing.T) {
	for _, path := range hotPaths {
		t.Run(path.name, func(t *testing.T) {
			commit := path.prepare(t, newWriter(t, io.Discard, nil))
			const events = 2500
			var allocs float64
			for range 2 { // the first round meets the constants and grows the buffers
				allocs = testing.AllocsPerRun(4, func() {
					for i := range events {
						must(t, commit(i))
					}
				})
			}
			if allocs > 0 {
				t.Errorf("%v allocations for %d events", allocs, events)
			}
		})
	}
}

func TestMemoryIsBounded(t *testing.T) {
	if testing.Short() {
		t.Skip("writes 100 MB")
	}
	w := newWriter(t, io.Discard, &jfrwriter.Options{ChunkBytes: 1 << 20})
	events, th := register[routed](t, w), w.NewThread(mainThread)
	const distinct, size = 100_000, 1000
	for i := range distinct {
		must(t, events.Commit(th, &routed{Route: &route{Path: fmt.Sprintf("%0*d", size, i)}}))
	}
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	if stats.HeapAlloc > distinct*size/2 {
		t.Errorf("%d MB are live after %d MB of distinct constants", stats.HeapAlloc/1e6, int(distinct*size/1e6))
	}
}
