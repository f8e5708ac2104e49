package facts

import (
	"strings"
	"time"

	"github.com/jfrkit/jfrkit/internal/base/saturate"
	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/pass"
	"github.com/jfrkit/jfrkit/internal/query/value"
)

// Incidents are the rare events that speak for themselves.
type Incidents struct {
	// OutOfMemory is the first time that the JVM crashed, exited or dumped its heap for an OutOfMemoryError, or zero.
	OutOfMemory time.Time

	CodeCacheFull     int  // the times that it was so within the window
	CodeCacheEverFull bool // since the JVM started

	Locked Loss // the times that the GCLocker kept threads from allocating

	LostBytes int64 // of events that the recorder had no room for
	Damaged   bool  // a part of the file could not be read

	Loaders map[string]*int // the class loaders at the end of the latest chunk that lists them, by their class
}

func (r *reader) askForIncidents(w *pass.Chunk) {
	for _, t := range w.Meta.Types {
		switch t.Modern {
		case "jdk.Shutdown", "jdk.DumpReason", "jdk.HeapDump":
			r.inWindow(w, t, r.endings(t))
		case "jdk.CodeCacheFull":
			r.inWindow(w, t, func(int, time.Time, time.Duration) { r.CodeCacheFull++ })
		case "jdk.CodeCacheStatistics":
			count := value.Compile(t, "fullCount")
			r.inWindow(w, t, func(p int, _ time.Time, _ time.Duration) {
				r.CodeCacheEverFull = r.CodeCacheEverFull || r.Int(r.Get(count, p)) > 0
			})
		case "jdk.GCLocker":
			stalled := value.Compile(t, "stallCount")
			r.inWindow(w, t, func(p int, start time.Time, d time.Duration) {
				if r.Int(r.Get(stalled, p)) > 0 {
					r.Locked.add(start, r.clip(start, d))
				}
			})
		case "jdk.DataLoss":
			amount := value.Compile(t, "amount")
			r.inWindow(w, t, func(p int, _ time.Time, _ time.Duration) {
				r.LostBytes = saturate.Add(r.LostBytes, max(r.Int(r.Get(amount, p)), 1))
			})
		case "jdk.ClassLoaderStatistics":
			r.inWindow(w, t, r.loaders(t))
		}
	}
}

func (r *reader) endings(t *wire.Type) func(int, time.Time, time.Duration) {
	reason, onError := value.Compile(t, "reason"), value.Compile(t, "onOutOfMemoryError")
	return func(p int, at time.Time, _ time.Duration) {
		why := strings.ToLower(strings.ReplaceAll(r.text(reason, p), " ", ""))
		if r.OutOfMemory.IsZero() && (strings.Contains(why, "outofmemory") || r.Bool(r.Get(onError, p))) {
			r.OutOfMemory = at
		}
	}
}

func (r *reader) loaders(t *wire.Type) func(int, time.Time, time.Duration) {
	class, timing, first := value.Compile(t, "classLoader.type"), r.source.Timing, true
	middle := time.Unix(0, timing.Start/2+timing.End/2)
	return func(p int, at time.Time, _ time.Duration) {
		if at.Before(middle) { // they are listed as the chunk begins, too
			return
		}
		if first {
			r.Loaders, first = nil, false
		}
		if n := entry(&r.Loaders, r.Name(r.Get(class, p))); n != nil {
			*n++
		}
	}
}
