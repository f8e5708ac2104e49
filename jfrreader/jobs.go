package jfrreader

import (
	"iter"
	"runtime"
	"sync"
)

// A job is one piece of the input on its way through a worker.
type job[T any] struct {
	*slot
	result T
	err    error
	done   chan struct{}
}

func (j *job[T]) run(r *Reader, f func(*Chunk) (T, error)) {
	if j.load(r) {
		j.err = errExited // stays if f calls runtime.Goexit, as t.Fatal does
		j.result, j.err = f(j.chunk)
	}
}

// startJobs returns the finished jobs in order. A job's slot is reused after its step of the loop.
func startJobs[T any](r *Reader, workers int, f func(*Chunk) (T, error)) iter.Seq[*job[T]] {
	if workers <= 0 {
		workers = runtime.GOMAXPROCS(0)
	}
	if workers > 1 && r.follower == nil { // each flush builds on the one before it
		return parallelJobs(r, workers, f)
	}
	return func(yield func(*job[T]) bool) {
		s := &slot{strict: r.onDamage == nil}
		defer s.release()
		for r.fetch(s) {
			j := &job[T]{slot: s}
			j.run(r, f)
			if !yield(j) {
				return
			}
			s.release()
		}
	}
}

// chunkBudget bounds the chunks that are in memory at once, whatever the number of processors.
const chunkBudget = 128 << 20

func parallelJobs[T any](r *Reader, workers int, f func(*Chunk) (T, error)) iter.Seq[*job[T]] {
	return func(yield func(*job[T]) bool) {
		jobs := make(chan *job[T], workers)
		free := make(chan *slot, workers)
		stop := make(chan struct{})
		var running sync.WaitGroup
		running.Go(func() {
			defer close(jobs)
			slots := slotSupply{free: free, stop: stop, most: workers, strict: r.onDamage == nil}
			var previous chan struct{}
			for s := slots.get(); s != nil && r.fetch(s); s = slots.get() {
				slots.largest = max(slots.largest, len(s.piece.Data))
				s.turn = turn{after: previous, over: make(chan struct{})}
				previous = s.turn.over
				j := &job[T]{slot: s, done: make(chan struct{})}
				jobs <- j
				running.Go(func() {
					defer close(j.done)
					defer j.turn.skip()
					j.run(r, f)
				})
			}
		})
		var j *job[T]
		defer func() {
			close(stop)
			running.Wait()
			if j != nil {
				j.release()
			}
			for j := range jobs {
				j.release()
			}
		}()
		for j = range jobs {
			<-j.done
			if !yield(j) {
				return
			}
			s := j.slot
			j = nil
			s.release()
			free <- s
		}
	}
}

// A slotSupply hands out slots within the limits on workers and memory.
type slotSupply struct {
	free    <-chan *slot
	stop    <-chan struct{}
	strict  bool
	most    int
	made    int
	largest int // chunk so far
}

// get returns a slot, or nil once the pass has stopped.
func (p *slotSupply) get() *slot {
	for {
		select {
		case <-p.stop:
			return nil
		default:
		}
		allowed := min(max(chunkBudget/max(p.largest, 1), 1), p.most)
		if p.made < allowed && len(p.free) == 0 {
			p.made++
			return &slot{strict: p.strict}
		}
		select {
		case <-p.stop:
			return nil
		case s := <-p.free:
			if p.made <= allowed {
				return s
			}
			p.made--
		}
	}
}
