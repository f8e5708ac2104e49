package assemble

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/jfrkit/jfrkit/internal/gc/names"
	"github.com/jfrkit/jfrkit/timeline"
)

// gather returns the spans of d ordered by worker, then by start, parents first.
// They are valid until the next call.
func (b *builder) gather(d *draft) []span {
	runs := b.align(d)
	defer func() {
		for _, r := range runs {
			r.block.release()
		}
	}()
	total, highest := 0, uint32(0)
	for _, r := range runs {
		total += len(r.spans)
		for i := range r.spans {
			highest = max(highest, r.spans[i].Worker)
		}
	}
	b.spans = slices.Grow(b.spans[:0], total)
	if uint64(highest) >= uint64(total) {
		for _, r := range runs {
			b.spans = append(b.spans, r.spans...)
		}
		sortSpans(b.spans)
		return b.spans
	}
	// Worker numbers are small and dense, so a counting sort groups the spans by worker.
	b.counts = append(b.counts[:0], make([]int, highest+2)...)
	spans, next := b.spans[:total], b.counts
	for _, r := range runs {
		for i := range r.spans {
			next[r.spans[i].Worker+1]++
		}
	}
	for w := range highest {
		next[w+1] += next[w]
	}
	for _, r := range runs {
		for i := range r.spans {
			at := &next[r.spans[i].Worker]
			spans[*at] = r.spans[i]
			*at++
		}
	}
	from := 0
	for _, to := range next[:highest+1] {
		sortWorkerSpans(spans[from:to])
		from = to
	}
	return spans
}

// align takes the runs from d, and puts them on one clock and one list of sources.
func (b *builder) align(d *draft) []run {
	runs := d.runs
	d.runs = nil
	b.sources = b.sources[:0]
	for _, r := range runs {
		if n := len(b.sources); n == 0 || b.sources[n-1] != r.source {
			b.sources = append(b.sources, r.source)
		}
		if by, index := d.correction(r.source.tickOrigin), uint32(len(b.sources)-1); by != 0 || index != 0 {
			for i := range r.spans {
				r.spans[i].interval = r.spans[i].shift(by)
				r.spans[i].source = index
			}
		}
	}
	return runs
}

// sortSpans sorts spans that are in file order. Of two with the same bounds,
// the later comes first: it was committed last, so it encloses the other.
func sortSpans(spans []span) {
	slices.Reverse(spans)
	slices.SortStableFunc(spans, func(a, b span) int {
		return cmp.Or(cmp.Compare(a.Worker, b.Worker), cmp.Compare(a.Start, b.Start), cmp.Compare(b.End, a.End))
	})
}

// sortWorkerSpans is sortSpans for one worker, whose spans are usually few and nearly in order.
func sortWorkerSpans(spans []span) {
	const longestInsertionSort = 128
	if len(spans) > longestInsertionSort {
		sortSpans(spans)
		return
	}
	for i := 1; i < len(spans); i++ {
		s, j := spans[i], i
		for ; j > 0 && (s.Start < spans[j-1].Start || s.Start == spans[j-1].Start && s.End >= spans[j-1].End); j-- {
			spans[j] = spans[j-1]
		}
		spans[j] = s
	}
}

// nest sets the depths of sorted spans.
func (b *builder) nest(spans []timeline.Span) {
	// Start and duration are each rounded from ticks, so a child can seem to outlast its parent.
	const rounding = time.Nanosecond
	ends := b.stack[:0]
	for i := range spans {
		s := &spans[i]
		if i > 0 && s.Worker != spans[i-1].Worker {
			ends = ends[:0]
		}
		end := s.Offset + s.Duration
		for n := len(ends); n > 0 && (s.Offset >= ends[n-1] || end > ends[n-1]+rounding); n-- {
			ends = ends[:n-1]
		}
		s.Depth = len(ends)
		ends = append(ends, end)
	}
	b.stack = ends
}

const never = time.Duration(math.MaxInt64)

// landmarks are what the names of a pause's phases tell about it.
type landmarks struct {
	evacuates, repairs bool
	optionalStart      time.Duration
	roundsEnd          time.Duration // of the last Termination or optional phase
	restart            time.Duration // of the first round that follows a finished one
}

// assignRounds sets the rounds of nested spans.
func assignRounds(p *timeline.Pause) landmarks {
	marks := survey(p.Spans)
	references := never
	for _, level := range p.Levels {
		if names.ProcessesReferences(level.Name) {
			references = level.Offset
			break
		}
	}
	if references == never {
		references = marks.restart
	}
	first := min(references, marks.optionalStart)
	if first > marks.roundsEnd {
		return marks
	}
	round := timeline.Main // of the outermost span, which its children share
	for i := range p.Spans {
		s := &p.Spans[i]
		switch {
		case s.Depth > 0:
		case s.Offset < first || s.Offset > marks.roundsEnd:
			round = timeline.Main
		case names.IsOptional(s.Name):
			round = timeline.Optional
		case names.StepOf(s.Name) == names.NoStep:
			round = timeline.Main
		case s.Offset >= references:
			round = timeline.References
		default:
			round = timeline.Optional
		}
		s.Round = round
	}
	return marks
}

func survey(spans []timeline.Span) landmarks {
	marks := landmarks{optionalStart: never, restart: never, roundsEnd: math.MinInt64}
	for i := range spans {
		s := &spans[i]
		if s.Depth > 0 {
			continue
		}
		switch {
		case s.Name == names.ExtRootScan:
			marks.evacuates = true
		case s.Name == names.ObjCopy:
			marks.roundsEnd = max(marks.roundsEnd, s.Offset+s.Duration)
		case s.Name == names.Termination:
			marks.roundsEnd = max(marks.roundsEnd, s.Offset+s.Duration)
			// Within a round, one ObjCopy lies between two attempts. A new round begins with two.
			if next := spans[i+1:]; len(next) >= 2 && next[1].Worker == s.Worker &&
				next[0].Name == names.ObjCopy && next[1].Name == names.ObjCopy {
				marks.restart = min(marks.restart, next[0].Offset)
			}
		case names.IsOptional(s.Name):
			marks.optionalStart = min(marks.optionalStart, s.Offset)
			marks.roundsEnd = max(marks.roundsEnd, s.Offset+s.Duration)
		case names.RepairsFailure(s.Name):
			marks.repairs = true
		}
	}
	return marks
}
