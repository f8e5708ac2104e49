package assemble

import (
	"github.com/jfrkit/jfrkit/internal/base/saturate"
	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/pass"
	"github.com/jfrkit/jfrkit/internal/query/value"
	"github.com/jfrkit/jfrkit/timeline"
)

// An Allocation is what a JVM's threads allocated during one chunk, by their own account.
// It can fall a little short, as it misses the threads that allocate for only a moment.
type Allocation struct {
	JVM *timeline.JVM
	timeline.Period
	Bytes int64
}

// A threadLog has what one type of event says about each thread, by the thread's position in the chunk.
type threadLog map[int]*threadAccount

type threadAccount struct {
	first, last threadReading
	count       int
	sum         int64
}

type threadReading struct{ at, bytes int64 }

func (r *partReader) allocationCounters(t *wire.Type) pass.Handler {
	return r.logThreads(&r.part.counters, t, "thread", "allocated")
}

func (r *partReader) allocationSamples(t *wire.Type) pass.Handler {
	return r.logThreads(&r.part.samples, t, "eventThread", "weight")
}

func (r *partReader) logThreads(into *threadLog, t *wire.Type, threadField, bytesField string) pass.Handler {
	thread, bytes, log := value.Compile(t, threadField), value.Compile(t, bytesField), make(threadLog)
	if len(r.Damage) == 0 { // or what was lost would pass for no allocation
		*into = log
	}
	return pass.OneByOne(func(p int) {
		who, now := r.Get(thread, p), threadReading{r.interval(t, p).Start, r.size(bytes, p)}
		if !who.Is(wire.Struct) {
			return
		}
		a := log[who.Pos]
		if a == nil {
			a = &threadAccount{first: now, last: now}
			log[who.Pos] = a
		}
		if a.count, a.sum = a.count+1, saturate.Add(a.sum, now.bytes); now.at < a.first.at {
			a.first = now
		} else if now.at > a.last.at {
			a.last = now
		}
	})
}

// allocated returns the bytes that were allocated during the chunk, if its counters or its samples tell.
func (p *part) allocated() (bytes int64, known bool) {
	counted, byCounters := p.counters.growth(p.time)
	sampled, bySamples := p.samples.weight()
	if bySamples {
		return max(counted, sampled), true
	}
	return counted, byCounters
}

// growth sums up the threads' counters, which are read as a chunk begins and ends.
// The sum is incomplete if a thread has ended in between, as the main thread has when a program exits.
func (l threadLog) growth(chunk interval) (bytes int64, complete bool) {
	middle := chunk.Start + (chunk.End-chunk.Start)/2
	lasting, ended := 0, 0
	for _, a := range l {
		switch {
		case a.last.at < middle:
			ended++
		case a.first.at < middle:
			lasting++
			bytes = saturate.Add(bytes, max(a.last.bytes-a.first.bytes, 0))
		default: // the thread is new
			bytes = saturate.Add(bytes, a.last.bytes)
		}
	}
	if lasting == 0 {
		return 0, false
	}
	return bytes, ended == 0
}

// weight sums up the samples other than each thread's first, which weighs all that the thread allocated
// before, even before the recording. The sum is incomplete if that leaves out many, as with virtual threads.
func (l threadLog) weight() (bytes int64, complete bool) {
	samples := 0
	for _, a := range l {
		samples += a.count
		bytes = saturate.Add(bytes, a.sum-a.first.bytes)
	}
	return bytes, samples > 5*len(l)
}
