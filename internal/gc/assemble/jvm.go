package assemble

import (
	"cmp"
	"slices"
	"time"

	"github.com/jfrkit/jfrkit/internal/base/saturate"
	"github.com/jfrkit/jfrkit/internal/gc/names"
	"github.com/jfrkit/jfrkit/timeline"
)

// A stream is the chunks that one process wrote, one after another.
type stream struct {
	jvm            *timeline.JVM
	fromCollector  bool
	configured     bool // jvm.Collector is not a guess
	process        process
	last           interval // of the latest chunk
	lastID         uint32   // the highest gcId so far
	tickOrigin     int64
	ticksPerSecond int64
}

// continuedBy reports whether p can be the next chunk of s.
func (s *stream) continuedBy(p *Part) bool {
	known := s.process != process{} && p.process != process{}
	switch {
	case known && s.process != p.process:
		return false
	case !s.fromCollector && !p.fromCollector:
		return true // a profiler's chunks hold no ids that could clash
	case s.ticksPerSecond != p.ticksPerSecond:
		return false
	case p.time.Start <= s.last.Start:
		return false // the same recording again, or a profiler's view of the same time
	case s.fromCollector != p.fromCollector:
		return s.tickOrigin == p.tickOrigin // a writer that declares its types as it needs them
	}
	adjoins := time.Duration(p.time.Start-s.last.End).Abs() < time.Millisecond
	return known || adjoins || sameClock(s.tickOrigin, p.tickOrigin) && !s.restartedBy(p)
}

// restartedBy reports whether p counts collections anew.
func (s *stream) restartedBy(p *Part) bool {
	for id := range p.drafts {
		if id >= s.lastID {
			return false
		}
	}
	return len(p.drafts) > 0
}

// extend adds what p says about the process.
func (s *stream) extend(p *Part) {
	s.last, s.tickOrigin, s.ticksPerSecond = p.time, p.tickOrigin, p.ticksPerSecond
	s.fromCollector = s.fromCollector || p.fromCollector
	jvm := s.jvm
	if p.process != (process{}) {
		s.process, jvm.Name, jvm.Version = p.process, p.process.Name, p.process.Version
	}
	if p.configured != "" {
		s.configured, jvm.Collector = true, p.configured
	} else if !s.configured {
		jvm.Collector = cmp.Or(p.inferred, jvm.Collector)
	}
	if s.process.Epsilon && jvm.Collector == names.Serial {
		jvm.Collector = "Epsilon"
	}
	jvm.MaxHeap, jvm.MaxYoung = cmp.Or(p.maxHeap, jvm.MaxHeap), cmp.Or(p.maxYoung, jvm.MaxYoung)
	jvm.Processors = cmp.Or(p.processors, jvm.Processors)
	jvm.Stalls += p.stalls
	jvm.StallTime, jvm.LongestStall = saturate.Add(jvm.StallTime, p.stallTime), max(jvm.LongestStall, p.longestStall)

	// Settings change while recording. The one that let most through explains the file best.
	order := []timeline.Setting{timeline.Unsupported, "", timeline.Off, timeline.On, timeline.Thresholded}
	if len(jvm.Recorded) == 0 || slices.Index(order, p.parallelEvents) > slices.Index(order, jvm.ParallelEvents) {
		jvm.ParallelEvents = p.parallelEvents
	}

	// A collection can begin before the recording does.
	covered := p.time
	for id, d := range p.drafts {
		covered, s.lastID = covered.union(d.extent), max(s.lastID, id)
	}
	s.record(timeline.Period{Start: utc(covered.Start), End: utc(covered.End)})
}

func (s *stream) record(period timeline.Period) {
	const longestBridgedGap = 10 * time.Second
	periods := s.jvm.Recorded
	if n := len(periods); n > 0 && period.Start.Sub(periods[n-1].End) < longestBridgedGap {
		if last := &periods[n-1]; period.End.After(last.End) {
			last.End = period.End
		}
		if n == 1 && period.Start.Before(periods[0].Start) {
			periods[0].Start = period.Start
		}
		return
	}
	s.jvm.Recorded = append(s.jvm.Recorded, period)
}

func utc(nanos int64) time.Time { return time.Unix(0, nanos).UTC() }
