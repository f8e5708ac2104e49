package assemble

import (
	"cmp"
	"slices"
	"sort"
	"time"

	"github.com/jfrkit/jfrkit/internal/base/saturate"
	"github.com/jfrkit/jfrkit/internal/gc/names"
)

// A frame is the bounds of a pause.
type frame struct {
	interval
	name     string
	inferred bool
}

// inferredName is what HotSpot calls the pause of a collection that has only one.
const inferredName = "GC Pause"

// frames returns the pauses of d in time order, and whether
// there is just one, which then owns every event wherever it lies.
func (b *builder) frames(d *draft, spans []span, collector string) (frames []frame, exclusive bool) {
	for _, s := range d.steps {
		if s.depth < 0 {
			frames = append(frames, frame{s.interval, s.name, false})
		}
	}
	_, scope := names.Collection(d.name)
	if scope == names.UnknownScope {
		switch {
		case collector == names.Shenandoah || collector == names.ZGC:
			scope = names.Concurrent
		case d.g1Type != "":
			scope = names.YoungPause
		case d.name == "" && len(spans) == 0:
			scope = names.Concurrent // as far as anyone can tell
		}
	}
	switch {
	case scope == names.Concurrent || len(frames) > 1:
		return b.inferFrames(d, spans, frames), false
	case len(frames) == 1:
		return frames, true
	case d.finished && scope != names.UnknownScope:
		return []frame{{d.time, inferredName, true}}, true
	case d.finished && d.longestPause >= d.time.duration()/10*9:
		return []frame{{newInterval(d.time.Start, min(d.longestPause, d.time.duration())), inferredName, true}}, true
	case len(spans) > 0:
		return []frame{{d.extent, inferredName, true}}, true
	}
	return b.inferFrames(d, spans, nil), false
}

// inferFrames adds a pause for each burst of events that lies outside the known pauses.
func (b *builder) inferFrames(d *draft, spans []span, known []frame) []frame {
	// Shenandoah reports all pauses as the cycle ends, so whatever lies outside them was concurrent.
	if collector, _ := names.Collection(d.name); collector == names.Shenandoah && len(known) > 0 {
		return known
	}
	if len(known) > 0 && d.sumOfPauses > 0 && sumOf(known) >= d.sumOfPauses/100*99 {
		return known // the collection itself says that there are no others
	}
	var orphans []interval
	for _, s := range spans {
		if frameAt(known, s.Start) < 0 && !names.RunsConcurrently(b.sources[s.source].texts[s.Name]) {
			orphans = append(orphans, s.interval)
		}
	}
	for _, s := range d.steps {
		if s.depth >= 0 && frameAt(known, s.Start) < 0 && !names.RunsConcurrently(s.name) {
			orphans = append(orphans, s.interval)
		}
	}
	slices.SortFunc(orphans, func(a, b interval) int { return cmp.Compare(a.Start, b.Start) })

	const longestGap = int64(time.Millisecond)
	frames := known
	for len(orphans) > 0 && len(frames) <= mostSteps {
		burst := orphans[0]
		before := framesUpTo(known, burst.Start)
		for len(orphans) > 0 && orphans[0].Start <= burst.End+longestGap && framesUpTo(known, orphans[0].Start) == before {
			burst = burst.union(orphans[0])
			orphans = orphans[1:]
		}
		// What outlasts the collection's longest pause ran beside the application.
		if d.longestPause <= 0 || burst.duration() <= d.longestPause {
			frames = append(frames, frame{burst, inferredName, true})
		}
	}
	if len(frames) == 0 {
		d.unplaced = true
		return d.statedFrames()
	}
	slices.SortStableFunc(frames, func(a, b frame) int { return cmp.Compare(a.Start, b.Start) })
	return frames
}

// statedFrames returns pauses with the sum and the longest that the collection states.
// It does not say when they were, so they are spread over it.
func (d *draft) statedFrames() (frames []frame) {
	const mostPauses = 16
	left := min(d.sumOfPauses, d.time.duration())
	if left <= 0 {
		return nil
	}
	longest := max(cmp.Or(max(d.longestPause, 0), left), left/mostPauses)
	gap := (d.time.duration() - left) / (left/longest + 1)
	for at := d.time.Start; left > 0; left -= longest {
		f := frame{newInterval(at, min(longest, left)), inferredName, true}
		frames, at = append(frames, f), f.End+int64(gap)
	}
	return frames
}

func sumOf(frames []frame) (sum time.Duration) {
	for _, f := range frames {
		sum = saturate.Add(sum, f.duration())
	}
	return sum
}

// framesUpTo returns the number of frames that start no later than at.
func framesUpTo(frames []frame, at int64) int {
	return sort.Search(len(frames), func(i int) bool { return frames[i].Start > at })
}

// frameAt returns the index of the frame that holds the instant, or -1.
func frameAt(frames []frame, at int64) int {
	if i := framesUpTo(frames, at) - 1; i >= 0 && at <= frames[i].End {
		return i
	}
	return -1
}
