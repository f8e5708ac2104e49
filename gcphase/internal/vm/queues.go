package vm

import (
	"github.com/jfrkit/jfrkit/gcphase/internal/cost"
	"github.com/jfrkit/jfrkit/gcphase/internal/deque"
	"github.com/jfrkit/jfrkit/gcphase/internal/gang"
	"github.com/jfrkit/jfrkit/gcphase/internal/heap"
	"github.com/jfrkit/jfrkit/gcphase/internal/terminator"
)

// A Queue is one worker's slots or objects that are yet to be visited.
type Queue = deque.Deque[heap.Addr]

// Queues are the workers' queues, and the protocol that ends a task once all are empty.
type Queues struct {
	*terminator.Terminator
	queues []Queue
}

// NewQueues returns a queue for each of n workers.
func NewQueues(n int) *Queues {
	q := &Queues{queues: make([]Queue, n)}
	q.Terminator = terminator.New(q.pending)
	return q
}

// Of returns a worker's own queue.
func (q *Queues) Of(worker int) *Queue { return &q.queues[worker] }

// Steal tries each queue once, from a random one on.
func (q *Queues) Steal(w *gang.Worker) (heap.Addr, bool) {
	victim := w.Intn(len(q.queues))
	for range q.queues {
		w.Charge(cost.Claim)
		if task, ok := q.queues[victim].Steal(); ok {
			return task, true
		}
		if victim++; victim == len(q.queues) {
			victim = 0
		}
	}
	return 0, false
}

func (q *Queues) pending() (tasks int) {
	for i := range q.queues {
		tasks += q.queues[i].Len()
	}
	return tasks
}
