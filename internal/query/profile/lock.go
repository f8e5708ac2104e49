package profile

import (
	"strings"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/pass"
)

// parkForLock weighs a jdk.ThreadPark if the thread waited for a lock. The JDK also records those
// that wait for work, a result or a condition, and idle pool threads do so for far longer than any lock is held.
func parkForLock(c *chunk, e wire.Event) (int64, int64) {
	count, weight := duration(c, e)
	// async-profiler records only the parks that it takes for contention.
	if c.Producer == pass.AsyncProfiler || isLock(c.Name(c.Member(e.Value(), "parkedClass"))) {
		return count, weight
	}
	c.remarks.idleParks++
	if c.options.IdleParks {
		return count, weight
	}
	return 0, 0
}

// isLock judges by the name of the object that a thread parks on, such as
// "java.util.concurrent.locks.ReentrantLock$NonfairSync", so that it knows the locks of libraries too.
func isLock(class string) bool {
	name := class[strings.LastIndexByte(class, '.')+1:]
	return (strings.Contains(name, "Lock") || strings.Contains(name, "Mutex")) &&
		!strings.Contains(name, "Condition") && !strings.Contains(name, "LockFree") && !strings.Contains(name, "Queue")
}
