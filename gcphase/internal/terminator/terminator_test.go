package terminator

import (
	"sync/atomic"
	"testing"
	"time"

	"github.com/jfrkit/jfrkit/gcphase/internal/gang"
)

// One worker makes tasks long after the others have offered termination.
func TestWaitingWorkersReturnForLateWork(t *testing.T) {
	const workers, tasks = 16, 400
	for _, realTime := range []bool{false, true} {
		g := gang.New(workers, 1, realTime)
		var pending, finished, early atomic.Int64
		var took [workers]int
		term := New(func() int { return int(pending.Load()) })
		term.Reset(workers)
		g.Run(workers, func(w *gang.Worker) {
			if w.ID == 0 {
				w.Spin(time.Millisecond)
				pending.Store(tasks)
			}
			for done := false; !done; done = term.Offer(w) {
				for n := pending.Load(); n > 0; n = pending.Load() {
					if pending.CompareAndSwap(n, n-1) {
						w.Spin(10 * time.Microsecond)
						took[w.ID]++
						finished.Add(1)
					}
				}
			}
			if finished.Load() < tasks {
				early.Add(1)
			}
		})
		g.Close()
		if early.Load() > 0 {
			t.Errorf("real time %t: %d workers left before the work was done", realTime, early.Load())
		}
		for id, n := range took {
			if !realTime && n < tasks/workers/2 {
				t.Errorf("worker %d took only %d tasks", id, n)
			}
		}
	}
}
