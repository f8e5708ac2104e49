// Package deque is the work-stealing queue of Chase and Lev.
package deque

import "sync/atomic"

// A Deque holds one worker's tasks. Its owner pushes and pops at one end;
// any worker may steal from the other. The zero value is empty.
type Deque[T ~uint32] struct {
	top    atomic.Int64 // the oldest task
	bottom atomic.Int64 // past the newest
	ring   atomic.Pointer[ring]

	_ [104]byte // keeps neighbours out of one cache line
}

type ring []atomic.Uint32 // its length is a power of two

func (r ring) at(i int64) *atomic.Uint32 { return &r[int(i)&(len(r)-1)] }

// Len returns the number of tasks. For any worker but the owner it is a hint.
func (d *Deque[T]) Len() int { return int(max(0, d.bottom.Load()-d.top.Load())) }

// Push adds a task. Only the owner may call it.
func (d *Deque[T]) Push(task T) {
	top, bottom, r := d.top.Load(), d.bottom.Load(), d.ring.Load()
	if r == nil || bottom-top >= int64(len(*r)) {
		r = d.grow(r, top, bottom)
	}
	r.at(bottom).Store(uint32(task))
	d.bottom.Store(bottom + 1)
}

func (d *Deque[T]) grow(old *ring, top, bottom int64) *ring {
	size := 256
	if old != nil {
		size = 2 * len(*old)
	}
	r := make(ring, size)
	for i := top; i < bottom; i++ {
		r.at(i).Store(old.at(i).Load())
	}
	d.ring.Store(&r)
	return &r
}

// Pop takes the newest task. Only the owner may call it.
func (d *Deque[T]) Pop() (task T, ok bool) {
	bottom := d.bottom.Load() - 1
	if bottom < d.top.Load() {
		return 0, false
	}
	d.bottom.Store(bottom)
	top := d.top.Load()
	task = T(d.ring.Load().at(bottom).Load())
	if top < bottom {
		return task, true
	}
	// Thieves compete for the last task.
	ok = top == bottom && d.top.CompareAndSwap(top, top+1)
	d.bottom.Store(bottom + 1)
	return task, ok
}

// Steal takes the oldest task. It fails if there is none or another worker was faster.
func (d *Deque[T]) Steal() (task T, ok bool) {
	top := d.top.Load()
	if top >= d.bottom.Load() {
		return 0, false
	}
	task = T(d.ring.Load().at(top).Load())
	return task, d.top.CompareAndSwap(top, top+1)
}
