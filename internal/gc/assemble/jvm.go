package assemble

import (
	"cmp"
	"maps"
	"time"

	"github.com/jfrkit/jfrkit/internal/base/saturate"
	"github.com/jfrkit/jfrkit/internal/gc/names"
	"github.com/jfrkit/jfrkit/internal/query/pass"
	"github.com/jfrkit/jfrkit/timeline"
)

// A stream is the chunks that one process wrote, one after another.
type stream struct {
	jvm        *timeline.JVM
	trail      pass.Trail
	configured bool   // jvm.Collector is not a guess
	hasEvents  bool   // it declares GC events, or has stops or stalls
	lastID     uint32 // the highest gcId so far
}

// continuedBy reports whether p can be the next chunk of s.
func (s *stream) continuedBy(p *part) bool {
	link := s.trail.LeadsTo(&p.History)
	return link == pass.Continues || link == pass.SameClockOnly && !s.restartedBy(p)
}

// restartedBy reports whether p counts collections anew.
func (s *stream) restartedBy(p *part) bool {
	for id := range p.drafts {
		if id >= s.lastID {
			return false
		}
	}
	return len(p.drafts) > 0
}

// extend adds what p says about the process.
func (s *stream) extend(p *part) {
	s.trail.Extend(&p.History)
	jvm := s.jvm
	if jvm.Flags == nil && len(p.flags) > 0 {
		jvm.Flags = make(map[string]string)
	}
	maps.Copy(jvm.Flags, p.flags)
	if p.Process != (pass.Process{}) {
		jvm.Name, jvm.Version = p.Process.Name, p.Process.Version
	}
	if p.configured != "" {
		s.configured = true
		jvm.Collector = p.configured
	} else if !s.configured {
		jvm.Collector = cmp.Or(p.inferred, jvm.Collector)
	}
	if jvm.Flags["UseEpsilonGC"] == "true" && jvm.Collector == names.Serial {
		jvm.Collector = "Epsilon" // whose jdk.GCConfiguration names Serial's generations
	}
	jvm.MaxHeap = cmp.Or(p.maxHeap, jvm.MaxHeap)
	jvm.MaxYoung = cmp.Or(p.maxYoung, jvm.MaxYoung)
	jvm.Processors = cmp.Or(p.processors, jvm.Processors)
	jvm.Threads, jvm.Classes = max(jvm.Threads, p.threads), max(jvm.Classes, p.classes)
	for _, stall := range p.stalls {
		jvm.Stalls++
		jvm.StallTime = saturate.Add(jvm.StallTime, stall.Duration)
		jvm.LongestStall = max(jvm.LongestStall, stall.Duration)
	}
	s.noteSettings(p)

	// A collection can begin before the recording does.
	covered := p.time
	for id, d := range p.drafts {
		covered = covered.union(d.extent)
		s.lastID = max(s.lastID, id)
	}
	for _, piece := range p.pieces {
		covered = covered.union(piece.interval)
	}
	s.record(timeline.Period{Start: utc(covered.Start), End: utc(covered.End)})
}

// noteSettings keeps the settings that explain the file best, since they can change while it is recorded.
func (s *stream) noteSettings(p *part) {
	jvm := s.jvm
	if len(jvm.Recorded) == 0 {
		jvm.ParallelEvents, jvm.PauseEvents, jvm.StopEvents = p.parallelEvents, p.pauseEvents, p.stopEvents
		return
	}
	jvm.ParallelEvents = moreTelling(jvm.ParallelEvents, p.parallelEvents)
	jvm.PauseEvents = moreTelling(jvm.PauseEvents, p.pauseEvents)
	jvm.StopEvents = moreTelling(jvm.StopEvents, p.stopEvents)
}

// record adds a period to the time that the JVM was recorded, and joins it to the one before across a short gap.
func (s *stream) record(period timeline.Period) {
	const longestBridgedGap = 100 * time.Millisecond // by which the clocks of two chunks can disagree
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
