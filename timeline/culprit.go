package timeline

import "github.com/jfrkit/jfrkit/internal/gc/names"

// blame finds the culprit for the reason in d.
func (l *ledger) blame(p *Pause, d *Diagnosis) {
	anySpan := func(*Span) bool { return true }
	outermost := func(s *Span) bool { return s.Depth == 0 }
	switch d.Reason {
	case LateStart:
		d.Culprit = l.latest
	case SerialCopy, ScanAndCopy:
		for _, w := range l.workers {
			if w.work > d.Culprit.Time {
				d.Culprit = Culprit{Worker: w.number, Time: w.work}
			}
		}
		if len(p.Spans) == 0 {
			d.Culprit = longestStep(p, func(s *Span) bool { return names.VisitsLiveObjects(s.Name) })
		} else if len(l.workers) == 0 {
			d.Culprit = longest(p.Spans, func(s *Span) bool { return names.TracesHeap(s.Name) })
		}
	case RootScan:
		if d.Culprit = longestRootScan(p.Spans); len(p.Spans) == 0 {
			d.Culprit = longestStep(p, func(s *Span) bool { return names.ScansRoots(s.Name) })
		}
	case CodeRoots:
		d.Culprit = l.longestCodeScan(p)
	case ClassUnloading:
		d.Culprit = longestStep(p, func(s *Span) bool { return names.UnloadsClasses(s.Name) })
	case ReferenceProcessing:
		d.Culprit = longestStep(p, func(s *Span) bool { return stepAccount(s.Name) == referenceWork })
	default:
		d.Culprit = longestStep(p, outermost)
		if c := longest(p.Spans, anySpan); c.Time > d.Culprit.Time {
			d.Culprit = c
		}
	}
}

func longestIndex(spans []Span, eligible func(*Span) bool) int {
	best := -1
	for i := range spans {
		if s := &spans[i]; (best < 0 || s.Duration > spans[best].Duration) && eligible(s) {
			best = i
		}
	}
	return best
}

func longest(spans []Span, eligible func(*Span) bool) Culprit {
	i := longestIndex(spans, eligible)
	if i < 0 {
		return Culprit{Worker: -1}
	}
	return Culprit{spans[i].Name, spans[i].Worker, spans[i].Duration}
}

func longestStep(p *Pause, eligible func(*Span) bool) Culprit {
	c := longest(p.Levels, eligible)
	c.Worker = -1
	return c
}

// longestCodeScan returns the worker that scanned code for longest. JDK 17 writes an event for each region, so its spans are summed.
func (l *ledger) longestCodeScan(p *Pause) Culprit {
	c := longest(p.Spans, func(s *Span) bool { return names.ScansCode(s.Name) })
	for _, w := range l.workers {
		if w.code > c.Time {
			c.Worker, c.Time = w.number, w.code
		}
	}
	return c
}

// longestRootScan returns the longest root scan, or the group of roots that took most of it.
func longestRootScan(spans []Span) Culprit {
	i := longestIndex(spans, func(s *Span) bool {
		return s.Depth == 0 && (s.Name == names.ExtRootScan || names.ScansRoots(s.Name))
	})
	if i < 0 {
		return Culprit{Worker: -1}
	}
	scan := &spans[i]
	for _, s := range spans[i+1:] {
		if s.Depth == 0 {
			break
		}
		if s.Duration > scan.Duration/2 {
			return Culprit{s.Name, s.Worker, s.Duration}
		}
	}
	return Culprit{scan.Name, scan.Worker, scan.Duration}
}
