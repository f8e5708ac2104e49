// Package sample profiles the simulated application.
package sample

import (
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/jfrkit/jfrkit/gcphase/internal/app"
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

// A Sampler writes execution and allocation samples. A nil Sampler writes none.
type Sampler struct {
	rec     *record.Recorder
	rand    *rand.Rand
	threads []*schema.Thread
	paths   []path
	words   int // since the last sample
	taken   int
	weights [app.Threads]int64 // bytes since each thread's last allocation sample
}

// New returns a sampler whose stacks follow from seed.
func New(rec *record.Recorder, seed uint64) *Sampler {
	s := &Sampler{rec: rec, rand: rand.New(rand.NewPCG(seed, 2<<32))}
	for i := range app.Threads {
		t := rec.NewThread(fmt.Sprintf("http-worker-%d", i+1))
		t.JavaName, t.JavaThreadID, t.Group = t.OSName, int64(30+i), "main"
		s.threads = append(s.threads, t)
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
	for next := period - s.words; next <= words; next += period {
		s.take(s.rec.Time(start + (end-start)*time.Duration(next)/time.Duration(words)))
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
