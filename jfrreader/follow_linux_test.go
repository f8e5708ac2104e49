package jfrreader_test

import (
	"runtime"
	"slices"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/jfrkit/jfrkit/internal/testing/livetest"
	"github.com/jfrkit/jfrkit/internal/testing/testenv"
	"github.com/jfrkit/jfrkit/jfrreader"
)

// BenchmarkFollow takes one flush in each iteration, so run it with a count, such as -benchtime 60x.
// It reports the delay from a flush to its decoded events, the share of one core, and the growth of the live heap.
func BenchmarkFollow(b *testing.B) {
	for name, orders := range map[string][]string{"idle": nil, "busy": {"commit 20000", "allocate 100", "rotate"}} {
		b.Run(name, func(b *testing.B) {
			jvm := livetest.Start(b, 25, "-XX:StartFlightRecording:maxsize=10m")
			r, err := jfrreader.FollowProcess(b.Context(), jvm.Process.Pid, &jfrreader.Options{From: time.Now()})
			testenv.Must(b, err)
			var delays []time.Duration
			var began, ordered time.Time
			var cpu time.Duration
			var heap int64
			var ordering sync.WaitGroup
			for c := range sound(r.Chunks()) {
				_, err := gather(jfrreader.All[numbered](c, "live.Numbered", "jdk.ExecutionSample"))
				testenv.Must(b, err)
				if began.IsZero() {
					heap, began, cpu = liveHeap(), time.Now(), cpuTime(b)
				} else {
					delays = append(delays, time.Since(c.Start().Add(c.Duration())))
				}
				if !b.Loop() {
					cpu = cpuTime(b) - cpu
					b.ReportMetric(100*cpu.Seconds()/time.Since(began).Seconds(), "%core")
					b.ReportMetric(float64(liveHeap()-heap)/1024, "KiB-grown")
					break
				}
				if time.Since(ordered) > 3*time.Second {
					ordered = time.Now()
					ordering.Go(func() { jvm.Do(orders...) })
				}
			}
			slices.Sort(delays)
			b.ReportMetric(delays[len(delays)/2].Seconds()*1000, "median-ms")
			b.ReportMetric(delays[len(delays)-1].Seconds()*1000, "max-ms")
			b.ReportMetric(0, "ns/op")
			ordering.Wait()
		})
	}
}

func cpuTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	testenv.Must(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func liveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}
