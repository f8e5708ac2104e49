package jfrwriter

import (
	"hash/maphash"
	"sync/atomic"
)

// A recent is a set of fixed size, which all threads read and add to without a lock.
// An item lies in one of a few slots that its hash gives, until another takes its place.
type recent[T any] [recentSlots + recentWays - 1]atomic.Pointer[T]

const (
	recentBits  = 15
	recentSlots = 1 << recentBits
	recentWays  = 4
)

var seed = maphash.MakeSeed()

func (r *recent[T]) slots(hash uint64) []atomic.Pointer[T] {
	return r[hash>>(64-recentBits):][:recentWays]
}

// find returns an item that was added with the hash and is the wanted one, or nil.
func (r *recent[T]) find(hash uint64, wanted func(*T) bool) *T {
	slots := r.slots(hash)
	for i := range slots {
		if item := slots[i].Load(); item == nil || wanted(item) {
			return item
		}
	}
	return nil
}

// add puts item first, and drops the last if there is no room.
func (r *recent[T]) add(hash uint64, item *T) {
	slots := r.slots(hash)
	for i := 0; i < len(slots) && item != nil; i++ {
		item = slots[i].Swap(item)
	}
}

func (r *recent[T]) clear() {
	for i := range r {
		r[i].Store(nil)
	}
}
