package gang

import (
	"math/rand/v2"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/jfrkit/jfrkit/gcphase/internal/cost"
	"github.com/jfrkit/jfrkit/internal/base/saturate"
)

// MainThread is the Thread of [Gang.Main].
const MainThread = -1

// A Worker is one slot in a task, with its clock.
type Worker struct {
	ID     int // in the order of waking
	Thread int // dealt anew for each task

	gang    *Gang
	clock   time.Duration // virtual time; in real time it only counts work
	began   time.Duration // clock at the start of the task
	horizon time.Duration // clock beyond which another worker is due, or another process
	stamp   time.Duration // the last real time handed out
	rand    rand.PCG

	cpu      CPUTime       // of the task
	off      time.Duration // spent without a processor, in the task or, for the main thread, in the run
	turnEnd  time.Duration // clock at which a starved worker loses its processor
	turnLeft time.Duration // between tasks

	resume func() (runnable, ok bool)
	yield  func(runnable bool) bool
	wake   chan struct{}

	_ [64]byte // keeps the clocks of two workers out of one cache line
}

func (w *Worker) serve(yield func(bool) bool) {
	w.yield = yield
	for more := true; more; more = yield(false) {
		w.perform(w.gang.task)
	}
}

// Charge counts work that takes d of virtual time.
func (w *Worker) Charge(d time.Duration) { w.clock += d }

// Step is Charge, after which workers that are now behind get their turn.
// The caller must hold no lock.
func (w *Worker) Step(d time.Duration) {
	if w.clock += d; w.clock > w.horizon {
		w.giveWay()
	}
}

func (w *Worker) giveWay() {
	if w.clock > w.turnEnd {
		w.loseProcessor()
	}
	if w.gang.virtual() {
		w.yield(true)
	} else {
		w.horizon = w.turnEnd
	}
}

// Spent returns the work counted since the start of the task.
func (w *Worker) Spent() time.Duration { return w.clock - w.began }

// Now returns the time since the start of the run.
// No two readings are equal, so that how events nest is never in doubt.
func (w *Worker) Now() time.Duration {
	if w.gang.virtual() {
		w.clock += cost.Stamp
		return w.clock
	}
	w.stamp = max(w.stamp+1, time.Since(w.gang.origin))
	return w.stamp
}

// Peek returns about the time, without the effect on virtual time that Now has.
// Logging uses it, so that a run is the same with and without a log.
func (w *Worker) Peek() time.Duration {
	if w.gang.virtual() {
		return w.clock
	}
	return w.stamp
}

// Spin gives way to the other workers for about d.
func (w *Worker) Spin(d time.Duration) {
	if w.gang.virtual() {
		w.Step(d)
	} else {
		runtime.Gosched()
	}
}

// Park blocks until another worker unparks w.
func (w *Worker) Park() {
	if !w.gang.virtual() {
		w.sleep(func() { <-w.wake })
		return
	}
	start := w.clock
	w.yield(false)
	w.off += w.clock - start
	w.turnEnd = saturate.Add(w.turnEnd, w.clock-start)
}

// Unpark wakes a worker that has parked, or is about to without another Step.
func (w *Worker) Unpark(parked *Worker) {
	w.cpu.System += cost.Wake
	if !w.gang.virtual() {
		parked.wake <- struct{}{}
		return
	}
	parked.clock = max(parked.clock, w.clock+cost.Wake/2+time.Duration(w.Intn(int(cost.Wake))))
	w.horizon = min(w.horizon, parked.clock+quantum)
	w.gang.schedule(parked)
}

// Intn returns a seeded random number below n.
func (w *Worker) Intn(n int) int { return int((w.rand.Uint64() >> 32) * uint64(n) >> 32) }

// A Counter deals out the pieces of a task. The zero value starts at the first.
type Counter struct{ next atomic.Int64 }

// Reset starts the counter again.
func (c *Counter) Reset() { c.next.Store(0) }

// Claim takes up to batch of n pieces for w. None are left if from == to.
func (c *Counter) Claim(w *Worker, batch, n int) (from, to int) {
	w.Step(cost.Claim)
	to = int(c.next.Add(int64(batch)))
	return min(to-batch, n), min(to, n)
}

// Share calls f for the items that w claims, a batch at a time, until none is left.
func Share[T any](w *Worker, c *Counter, batch int, items []T, f func(T)) {
	for {
		from, to := c.Claim(w, batch, len(items))
		if from == to {
			return
		}
		for _, item := range items[from:to] {
			f(item)
		}
	}
}
