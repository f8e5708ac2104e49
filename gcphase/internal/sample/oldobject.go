package sample

import (
	"slices"
	"time"

	"github.com/jfrkit/jfrkit/gcphase/internal/app"
	"github.com/jfrkit/jfrkit/gcphase/internal/heap"
	"github.com/jfrkit/jfrkit/gcphase/internal/record"
)

// A watched is a sampled object. A weak root follows it, which the collector clears when it dies.
type watched struct {
	record.Allocation
	slot heap.Addr
	rank uint64 // random; when all slots are in use, the highest gives way
}

// watch starts to follow a new object, if a slot is free or its lot is better than another's.
// By drawing lots, old objects keep the same chance of being followed as new ones.
func (s *Sampler) watch(at time.Time, fresh app.Sample) {
	rank := s.rand.Uint64()
	place := &s.watched[0]
	for i := range s.watched {
		w := &s.watched[i]
		if s.heap.Load(w.slot) == 0 {
			place, w.rank = w, rank
			break
		}
		if w.rank > place.rank {
			place = w
		}
	}
	if rank > place.rank {
		return
	}
	site := sites[fresh.Site]
	place.rank, place.Allocation = rank, record.Allocation{
		Time: at, Thread: s.threads[s.rand.IntN(len(s.threads))], Stack: site.stack, Class: site.allocates, HeapUsed: s.rec.HeapUsed(),
	}
	s.heap.Store(place.slot, fresh.Object)
}

// ReportOldObjects records the followed objects that are alive, oldest first.
// fate returns where an object is, or 0 if it is dead.
func (s *Sampler) ReportOldObjects(now time.Time, fate func(heap.Addr) heap.Addr) {
	slices.SortStableFunc(s.watched, func(a, b watched) int { return a.Time.Compare(b.Time) })
	for i := range s.watched {
		if obj := fate(s.heap.Load(s.watched[i].slot)); obj != 0 {
			s.rec.OldObject(now, &s.watched[i].Allocation, obj)
		}
	}
}
