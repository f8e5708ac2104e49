package explain

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/base/saturate"
	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/pass"
	"github.com/jfrkit/jfrkit/internal/query/value"
	"github.com/jfrkit/jfrkit/timeline"
)

// A Loss is a stretch of time that the file should tell about, and does not.
type Loss struct {
	timeline.Period // without a length if nothing says how much follows
	Kind            LossKind
}

// A LossKind says how much is missing.
type LossKind string

// The kinds of loss.
const (
	Lost       LossKind = "lost"
	PartlyLost LossKind = "partly lost"
	Unfinished LossKind = "unfinished" // the recorder was still writing
)

// A DamageLog works out what damage has cost a recording. The zero value is ready to use.
// It names no file, and so may be shown where paths may not.
type DamageLog struct {
	losses  []Loss
	reports []string
	omitted int
	damaged bool

	// Of the latest chunk that could be read.
	offset, size int64
	own          []wire.Damage
	end          time.Time
	lostSince    bool
}

const (
	mostLosses  = 1000
	mostReports = 5
)

// Report takes what the reader says about a place in the input. The chunks count from 1, and 0 is none.
func (l *DamageLog) Report(chunk int, d wire.Damage) {
	if errors.Is(d.Err, wire.ErrUndeclared) {
		return
	}
	isOwn := l.offset < d.Offset && d.Offset < l.offset+l.size || slices.Contains(l.own, d)
	text := d.Err.Error()
	if d.LosesEvents() {
		l.damaged, l.lostSince = true, l.lostSince || !isOwn
	} else {
		text += ", so its last second or so is missing"
	}
	if d.Lost > 0 {
		text += " (" + display.Count(d.Lost, "byte") + " lost)"
	}
	place := "Outside any chunk"
	if chunk > 0 {
		place = fmt.Sprint("Chunk ", chunk)
	}
	if len(l.reports) < mostReports {
		l.reports = append(l.reports, place+": "+text+".")
	} else {
		l.omitted++
	}
}

// AddChunk takes a chunk that could be read.
func (l *DamageLog) AddChunk(c *pass.Chunk) {
	has := func(target error) bool {
		return slices.ContainsFunc(c.Damage, func(d wire.Damage) bool { return errors.Is(d.Err, target) })
	}
	start := time.Unix(0, c.Header.StartNanos).UTC()
	end, stated := start.Add(value.Covered(c.Chunk)), start.Add(time.Duration(c.Header.DurationNanos))
	// A longer gap shows by itself, and may as well lie between two recordings.
	if gap := start.Sub(l.end); l.lostSince && time.Millisecond <= gap && gap < 100*time.Millisecond {
		l.add(l.end, start, Lost)
	}
	l.offset, l.size, l.own, l.end, l.lostSince = c.Offset, int64(len(c.Data)), slices.Clone(c.Damage), end, false

	// Each thread's events reach the file in their own time, so missing bytes can be of any part of the chunk.
	if c.LostEvents() {
		l.add(start, end, PartlyLost)
	}
	switch {
	case has(io.ErrUnexpectedEOF) && stated.After(end):
		l.add(end, stated, Lost)
	case has(wire.ErrUnfinished):
		l.add(end, end, Unfinished)
	}
}

func (l *DamageLog) add(start, end time.Time, kind LossKind) {
	if len(l.losses) < mostLosses {
		l.losses = append(l.losses, Loss{timeline.Period{Start: start, End: end}, kind})
	}
}

// Damaged reports whether any events were lost that the recorder had written.
func (l *DamageLog) Damaged() bool { return l.damaged }

// Losses returns those that touch a window, cut to it. A long chunk that is lost between two others is not among them: it leaves a gap.
func (l *DamageLog) Losses(window timeline.Period) (losses []Loss) {
	all := l.losses
	if l.lostSince && !l.end.IsZero() {
		all = append(slices.Clip(all), Loss{timeline.Period{Start: l.end, End: l.end}, Lost})
	}
	for _, loss := range all {
		if loss.Period = clip(loss.Period, window); !loss.End.Before(loss.Start) {
			losses = append(losses, loss)
		}
	}
	return losses
}

// Sentences says what was lost. There are none for a whole file.
func (l *DamageLog) Sentences() []string {
	sentences := slices.Clone(l.reports)
	if l.omitted > 0 {
		sentences = append(sentences, "There is damage in "+display.Count(l.omitted, "more place")+".")
	}
	lengths := make(map[LossKind]time.Duration)
	for _, loss := range l.losses {
		lengths[loss.Kind] = saturate.Add(lengths[loss.Kind], max(loss.End.Sub(loss.Start), 0))
	}
	if d := lengths[Lost]; d > 0 {
		sentences = append(sentences, "All events of "+display.Duration(d)+" are lost.")
	}
	if d := lengths[PartlyLost]; d > 0 {
		sentences = append(sentences, "Some events of "+display.Duration(d)+" may be missing, so that time can look calmer than it was.")
	}
	if l.lostSince && !l.end.IsZero() {
		sentences = append(sentences, "Whatever followed the last readable chunk is lost.")
	}
	return sentences
}
