package facts

import (
	"time"

	"github.com/jfrkit/jfrkit/internal/base/saturate"
	"github.com/jfrkit/jfrkit/internal/query/value"
)

// A Loss is time that the application lost to one thing.
type Loss struct {
	Count          int
	Total, Longest time.Duration
	LongestAt      time.Time // when that one began

	// WorstMinute is the most that began in one minute of the clock. In a recording of hours, the total hides it.
	WorstMinute time.Duration

	minute   int64 // the latest
	inMinute time.Duration
}

// add counts a stretch of time. They must come roughly in order.
func (l *Loss) add(start time.Time, d time.Duration) {
	if minute := start.Unix() / 60; minute > l.minute {
		l.minute, l.inMinute = minute, 0
	}
	if l.Count++; l.Count == 1 || d > l.Longest {
		l.LongestAt = start
	}
	l.Total, l.Longest = saturate.Add(l.Total, d), max(l.Longest, d)
	l.inMinute = saturate.Add(l.inMinute, d)
	l.WorstMinute = max(l.WorstMinute, l.inMinute)
}

// clip returns the part of a stretch of time that lies in the window.
func (s *subject) clip(start time.Time, d time.Duration) time.Duration {
	if s.Window.Empty() {
		return max(d, 0)
	}
	from, to := s.Window.Nanos(value.Nanos(s.JVM.FileStart))
	first, last := max(value.Nanos(start), from), min(value.Nanos(start.Add(d)), to)
	if last <= first {
		return 0
	}
	return min(time.Unix(0, last).Sub(time.Unix(0, first)), d)
}
