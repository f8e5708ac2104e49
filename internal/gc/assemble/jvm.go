package assemble

import (
	"cmp"
	"slices"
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
	configured bool // jvm.Collector is not a guess
	epsilon    bool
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
	s.epsilon = s.epsilon || p.epsilon
	jvm := s.jvm
	if p.Process != (pass.Process{}) {
		jvm.Name, jvm.Version = p.Process.Name, p.Process.Version
	}
	if p.configured != "" {
		s.configured = true
		jvm.Collector = p.configured
	} else if !s.configured {
		jvm.Collector = cmp.Or(p.inferred, jvm.Collector)
	}
	if s.epsilon && jvm.Collector == names.Serial {
		jvm.Collector = "Epsilon"
	}
	jvm.MaxHeap = cmp.Or(p.maxHeap, jvm.MaxHeap)
	jvm.MaxYoung = cmp.Or(p.maxYoung, jvm.MaxYoung)
	jvm.Processors = cmp.Or(p.processors, jvm.Processors)
	jvm.Stalls += p.stalls
	jvm.StallTime = saturate.Add(jvm.StallTime, p.stallTime)
	jvm.LongestStall = max(jvm.LongestStall, p.longestStall)

	// Settings change while recording. The one that let most through explains the file best.
	order := []timeline.Setting{timeline.Unsupported, "", timeline.Off, timeline.On, timeline.Thresholded}
	if len(jvm.Recorded) == 0 || slices.Index(order, p.parallelEvents) > slices.Index(order, jvm.ParallelEvents) {
		jvm.ParallelEvents = p.parallelEvents
	}

	// A collection can begin before the recording does.
	covered := p.time
	for id, d := range p.drafts {
		covered = covered.union(d.extent)
		s.lastID = max(s.lastID, id)
	}
	s.record(timeline.Period{Start: utc(covered.Start), End: utc(covered.End)})
}

// record adds a period to the time that the JVM was recorded, and joins it to the one before across a short gap.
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
