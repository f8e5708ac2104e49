package deque

import (
	"sync"
	"sync/atomic"
	"testing"
)

func TestEnds(t *testing.T) {
	var d Deque[uint32]
	const n = 1000 // enough to grow twice
	for i := range uint32(n) {
		d.Push(i)
	}
	for i := range uint32(n / 2) {
		oldest, _ := d.Steal()
		newest, _ := d.Pop()
		if oldest != i || newest != n-1-i {
			t.Fatalf("stole %d and popped %d, want %d and %d", oldest, newest, i, n-1-i)
		}
	}
	_, stolen := d.Steal()
	if _, popped := d.Pop(); stolen || popped || d.Len() != 0 {
		t.Error("the deque is not empty")
	}
}

func TestEachTaskIsTakenOnce(t *testing.T) {
	var d Deque[uint32]
	var done atomic.Bool
	var thieves sync.WaitGroup
	taken := make([]atomic.Int32, 200_000)
	for range 3 {
		thieves.Go(func() {
			for !done.Load() {
				if task, ok := d.Steal(); ok {
					taken[task].Add(1)
				}
			}
		})
	}
	for i := range taken {
		d.Push(uint32(i))
		// Mostly the deque is nearly empty, where the owner and the thieves compete.
		for i%1000 > 500 && i%3 == 0 && d.Len() > 0 || i == len(taken)-1 && d.Len() > 0 {
			if task, ok := d.Pop(); ok {
				taken[task].Add(1)
			}
		}
	}
	done.Store(true)
	thieves.Wait()
	for i := range taken {
		if n := taken[i].Load(); n != 1 {
			t.Fatalf("task %d was taken %d times", i, n)
		}
	}
}
