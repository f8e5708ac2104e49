package profile

import (
	"cmp"
	"slices"

	"github.com/jfrkit/jfrkit/internal/base/saturate"
	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/pass"
	"github.com/jfrkit/jfrkit/internal/query/value"
)

// A jdk.ObjectAllocationSample weighs all that its thread has allocated since the one before. So the first
// sample of a thread that is older than the recording weighs its whole past, and must count for nothing.

const allocationSample = "jdk.ObjectAllocationSample"

// allocationWeight weighs a sample, unless [findFirstSamples] has found it out.
func allocationWeight(c *chunk, e wire.Event) (int64, int64) {
	weight := c.integer(e, "weight")
	if c.firstSamples[e.Body] {
		c.remarks.earlierBytes = c.remarks.earlierBytes.Plus(Weight{1, max(weight, 0)})
		return 1, 0
	}
	c.remarks.sampledBytes = saturate.Add(c.remarks.sampledBytes, max(weight, 0))
	c.remarks.heaviest = max(c.remarks.heaviest, weight)
	return 1, weight
}

// A threadID tells apart the platform threads of one JVM.
type threadID struct{ java, os int64 }

type sampleAt struct {
	body         int
	time, weight int64
}

// findFirstSamples marks the chunk's samples that weigh allocations from before the recording.
func findFirstSamples(c *chunk) {
	log := allocationLog{chunk: c, first: make(map[int]sampleAt), threads: make(map[int]wire.Value)}
	c.source.Walk(func(w *pass.Chunk) {
		for _, t := range w.Meta.Types {
			switch t.Modern {
			case allocationSample:
				w.On(t, log.samples(t))
			case "jdk.ThreadStart":
				w.On(t, log.starts(t))
			case "jdk.ThreadEnd":
				w.On(t, log.ends(t))
			}
		}
	})
	c.firstSamples = make(map[int]bool)
	for at, sample := range log.first {
		if c.account(log.threads[at]) {
			c.firstSamples[sample.body] = true
		}
	}
	// A virtual thread's sample has the weight of its carrier, which the event does not name.
	// So of all that carriers took, one for each of them is a first sample: the heaviest ones.
	if len(log.carried) > 0 {
		slices.SortFunc(log.carried, func(a, b sampleAt) int { return cmp.Compare(b.weight, a.weight) })
		for _, sample := range log.carried[:min(c.accountCarriers(log.threadField), len(log.carried))] {
			c.firstSamples[sample.body] = true
		}
	}
	for _, id := range log.ended {
		delete(c.past.accounted, id)
	}
}

// account notes that the later samples of a thread are true, and reports whether that is news.
func (c *chunk) account(thread wire.Value) bool {
	id := c.threadID(thread)
	known := c.past.accounted[id]
	c.past.accounted[id] = true
	return !known
}

func (c *chunk) threadID(thread wire.Value) threadID {
	t := c.Thread(thread)
	return threadID{t.JavaID, t.OSID}
}

func (c *chunk) isCarrier(thread wire.Value) bool {
	return c.ShortText(c.Member(c.Thread(thread).Group, "name")) == "CarrierThreads"
}

// accountCarriers accounts for every carrier among the constants of the field, and returns how many were new.
func (c *chunk) accountCarriers(threads *wire.Field) (n int) {
	if !threads.Pooled {
		return 0
	}
	for _, entry := range c.Pool(threads.Type).Entries {
		if thread := c.Resolve(threads.Inner, int(entry.Start)); c.isCarrier(thread) && c.account(thread) {
			n++
		}
	}
	return n
}

// An allocationLog has what one chunk says about the first samples of its threads.
type allocationLog struct {
	*chunk
	first       map[int]sampleAt   // by the thread's position
	threads     map[int]wire.Value // likewise
	carried     []sampleAt         // of virtual threads and their carriers
	threadField *wire.Field
	ended       []threadID
}

func (l *allocationLog) samples(t *wire.Type) pass.Handler {
	thread, weight := value.Compile(t, "eventThread"), value.Compile(t, "weight")
	return pass.OneByOne(func(p int) {
		who := l.Get(thread, p)
		if !who.Is(wire.Struct) {
			return
		}
		start, _ := t.Ticks(l.Data, p)
		sample := sampleAt{p, start, l.Int(l.Get(weight, p))}
		switch first, seen := l.first[who.Pos]; {
		case seen && start >= first.time:
		case !seen && (l.Thread(who).Virtual || l.isCarrier(who)):
			l.carried, l.threadField = append(l.carried, sample), thread[0]
		default:
			l.first[who.Pos], l.threads[who.Pos] = sample, who
		}
	})
}

// starts accounts for the threads that began during the recording. The main
// thread has such an event too, long after it began, but it has no parent.
func (l *allocationLog) starts(t *wire.Type) pass.Handler {
	thread, parent := value.Compile(t, "thread"), value.Compile(t, "parentThread")
	return pass.OneByOne(func(p int) {
		if l.Get(parent, p).Is(wire.Struct) {
			l.account(l.Get(thread, p))
		}
	})
}

func (l *allocationLog) ends(t *wire.Type) pass.Handler {
	thread := value.Compile(t, "thread")
	return pass.OneByOne(func(p int) { l.ended = append(l.ended, l.threadID(l.Get(thread, p))) })
}

// newTLAB weighs an allocation by the buffer that it began, since the others in that buffer have no event.
func newTLAB(c *chunk, e wire.Event) (int64, int64) {
	if size := c.integer(e, "tlabSize"); size > 0 {
		return 1, size
	}
	return 1, c.integer(e, "allocationSize")
}

// datadogAllocation multiplies an object's size by the number of objects that it stands for.
func datadogAllocation(c *chunk, e wire.Event) (int64, int64) {
	objects := 1.0
	if v := c.Member(e.Value(), "weight"); v.Is(wire.Float) {
		objects = c.Float(v)
	}
	return 1, product(objects, c.integer(e, "size"))
}
