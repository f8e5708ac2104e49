// Package terminator decides when workers that steal from each other are done.
package terminator

import (
	"sync"
	"time"

	"github.com/jfrkit/jfrkit/gcphase/internal/gang"
)

const (
	firstSpin   = 500 * time.Nanosecond
	longestSpin = 8 * time.Microsecond
)

// A Terminator ends a task once all its workers have offered termination at once.
// As in HotSpot, one waiting worker watches the queues while the others sleep.
type Terminator struct {
	pending func() int

	mu       sync.Mutex
	workers  int
	offered  int
	watcher  *gang.Worker
	sleepers []*gang.Worker
}

// New returns a terminator that learns from pending how many tasks could be stolen.
func New(pending func() int) *Terminator { return &Terminator{pending: pending} }

// Reset prepares for a task with that many workers.
func (t *Terminator) Reset(workers int) { t.workers, t.offered, t.watcher = workers, 0, nil }

// Offer is called by a worker that found nothing to do.
// It returns true when all have, and false when there is something to steal.
func (t *Terminator) Offer(w *gang.Worker) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.offered++
	for spin := firstSpin; t.offered < t.workers; spin = min(2*spin, longestSpin) {
		t.wait(w, spin)
		if tasks := t.pending(); tasks > 0 && t.offered < t.workers {
			t.offered--
			if t.watcher == w {
				t.watcher = nil
			}
			if t.watcher == nil {
				t.wake(w, tasks) // one more than there are tasks left, to take over the watch
			}
			return false
		}
	}
	t.wake(w, len(t.sleepers))
	return true
}

// wait releases the lock until it is worth looking again.
func (t *Terminator) wait(w *gang.Worker, spin time.Duration) {
	defer t.mu.Lock()
	if t.watcher == nil || t.watcher == w {
		t.watcher = w
		t.mu.Unlock()
		w.Spin(spin)
		return
	}
	t.sleepers = append(t.sleepers, w)
	t.mu.Unlock()
	w.Park()
}

func (t *Terminator) wake(w *gang.Worker, n int) {
	keep := max(0, len(t.sleepers)-n)
	for _, sleeper := range t.sleepers[keep:] {
		w.Unpark(sleeper)
	}
	t.sleepers = t.sleepers[:keep]
}
