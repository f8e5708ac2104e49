// Package sample profiles the simulated application.
package sample

import (
	"math/rand/v2"
	"time"

	"github.com/jfrkit/jfrkit/gcphase/internal/app"
	"github.com/jfrkit/jfrkit/gcphase/internal/cost"
	"github.com/jfrkit/jfrkit/gcphase/internal/heap"
	"github.com/jfrkit/jfrkit/gcphase/internal/record"
	"github.com/jfrkit/jfrkit/schema"
)

const (
	// period is the allocation between samples, in words: about an eighth of a millisecond.
	period = 8 << 10
	// allocationEvery is the number of execution samples for each allocation sample.
	allocationEvery = 4
	// paths is the number of stacks drawn at the start, which bounds the memory they take.
	paths = 4096
)

// The application's virtual time between samples.
const (
	ExecutionPeriod  = period * cost.Allocate
	AllocationPeriod = allocationEvery * ExecutionPeriod
)

// OldObjects is the number of objects that a sampler follows at most.
const OldObjects = 256

// A Sampler writes samples of execution, allocation and old objects. A nil Sampler writes none.
type Sampler struct {
	rec     *record.Recorder
	heap    *heap.Heap
	app     *app.App
	rand    *rand.Rand
	watched []watched
	threads []*schema.Thread
	paths   []path
	words   int // since the last sample
	taken   int
	weights [app.Threads]int64 // bytes since each thread's last allocation sample
}

// New returns a sampler of the application and its threads, whose stacks follow from seed.
func New(rec *record.Recorder, h *heap.Heap, a *app.App, threads []*schema.Thread, seed uint64) *Sampler {
	s := &Sampler{rec: rec, heap: h, app: a, threads: threads, rand: rand.New(rand.NewPCG(seed, 2<<32))}
	for slot := a.SampleSlots.Start; slot < a.SampleSlots.End; slot++ {
		s.watched = append(s.watched, watched{slot: slot})
	}
	program := newProgram()
	for range paths {
		s.paths = append(s.paths, program.walk(s.rand))
	}
	return s
}

// Ran samples a stretch of time in which the application allocated that many words.
func (s *Sampler) Ran(start, end time.Duration, words int) {
	if s == nil {
		return
	}
	after := func(allocated int) time.Time {
		return s.rec.Time(start + (end-start)*time.Duration(allocated)/time.Duration(words))
	}
	for next := period - s.words; next <= words; next += period {
		s.take(after(next))
	}
	for _, fresh := range s.app.Samples {
		s.watch(after(fresh.After), fresh)
	}
	s.words = (s.words + words) % period
}

func (s *Sampler) take(at time.Time) {
	thread, p := s.rand.IntN(len(s.threads)), s.paths[s.rand.IntN(len(s.paths))]
	record.Commit(s.rec, &schema.EventExecutionSample{
		StartTime: at, SampledThread: s.threads[thread], StackTrace: p.stack, State: "STATE_RUNNABLE",
	})
	s.weights[thread] += period * heap.WordBytes
	if s.taken++; s.taken%allocationEvery != 0 {
		return
	}
	for p.allocates == nil {
		p = s.paths[s.rand.IntN(len(s.paths))]
	}
	record.Commit(s.rec, &schema.EventObjectAllocationSample{
		StartTime: at, EventThread: s.threads[thread], StackTrace: p.stack, ObjectClass: p.allocates, Weight: s.weights[thread],
	})
	s.weights[thread] = 0
}
