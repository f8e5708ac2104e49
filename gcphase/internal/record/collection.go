package record

import (
	"time"

	"github.com/jfrkit/jfrkit/gcphase/internal/gang"
	"github.com/jfrkit/jfrkit/internal/gc/names"
	"github.com/jfrkit/jfrkit/schema"
	"github.com/jfrkit/jfrkit/timeline"
)

// A Collection is a collection in progress.
type Collection struct {
	Account *timeline.Collection

	rec    *Recorder
	thread *schema.Thread
	start  time.Duration
}

// Begin starts a collection, directed by a thread, under the next id.
func (r *Recorder) Begin(name, cause string, thread *schema.Thread) *Collection {
	// A JVM describes itself in each chunk. This is several times in one of the default size.
	if r.nextID%200 == 199 {
		r.describe()
	}
	c := &Collection{rec: r, thread: thread, start: r.clock.Now()}
	c.Account = &timeline.Collection{GCID: r.nextID, JVM: r.jvm, Name: name, Cause: cause, Start: r.Time(c.start)}
	if cause == names.SystemGC {
		c.Account.Caller = r.caller
	}
	r.nextID++
	c.Account.HeapBefore = c.summarize("Before GC")
	return c
}

// End ends the collection and completes its account.
func (c *Collection) End() {
	a := c.Account
	a.HeapAfter = c.summarize("After GC")
	c.rec.heapUsed = a.HeapAfter
	a.Duration = c.rec.clock.Now() - c.start
	event := schema.EventGarbageCollection{StartTime: a.Start, Duration: a.Duration, EventThread: c.thread, GCID: a.GCID, Name: a.Name, Cause: a.Cause}
	for _, p := range a.Pauses {
		event.SumOfPauses += p.Duration
		event.LongestPause = max(event.LongestPause, p.Duration)
	}
	Commit(c.rec, &event)
}

func (c *Collection) summarize(when string) (used int64) {
	size := uint64(c.rec.heap.Bytes())
	used = c.rec.heap.Usage().Total()
	Commit(c.rec, &gcHeapSummary{
		Instant: c.Instant(), When: when, HeapUsed: uint64(used),
		HeapSpace: virtualSpace{Start: heapEnd - size, CommittedEnd: heapEnd, CommittedSize: size, ReservedEnd: heapEnd, ReservedSize: size},
	})
	return used
}

// Instant returns the present moment of the collection.
func (c *Collection) Instant() Instant {
	return Instant{c.rec.Time(c.rec.clock.Now()), c.Account.GCID}
}

// Interval returns the bounds of a collection that has ended.
func (c *Collection) Interval() Interval {
	return Interval{c.Account.Start, c.Account.Duration, c.Account.GCID}
}

// Concurrent records f as a phase that runs beside the application, and returns its duration.
func (c *Collection) Concurrent(name string, f func()) time.Duration {
	start := c.rec.clock.Now()
	f()
	end := c.rec.clock.Now()
	c.ConcurrentWork(name, gang.MainThread, start, end)
	return end - start
}

// ConcurrentWork records one thread's part in a concurrent phase.
func (c *Collection) ConcurrentWork(name string, thread int, start, end time.Duration) {
	Commit(c.rec, &gcPhaseConcurrent{
		StartTime: c.rec.Time(start), Duration: end - start, EventThread: c.threadOf(thread), GCID: c.Account.GCID, Name: name,
	})
}

func (c *Collection) threadOf(thread int) *schema.Thread {
	if thread == gang.MainThread {
		return c.thread
	}
	return c.rec.workers[thread]
}

// Logf writes a line about the collection to the log.
func (c *Collection) Logf(level Level, tags, format string, args ...any) {
	if c.rec.Log != nil {
		c.rec.Log.Printf(c.rec.clock.Peek(), level, tags, "GC(%d) "+format, append([]any{c.Account.GCID}, args...)...)
	}
}
