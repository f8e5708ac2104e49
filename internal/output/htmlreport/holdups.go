package htmlreport

import (
	"cmp"
	"slices"
	"time"

	"github.com/jfrkit/jfrkit/internal/analysis/course"
	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/gc/explain"
	"github.com/jfrkit/jfrkit/timeline"
)

// A holdup is a [course.Holdup] in words. They name no thread, since such a name often has a host or a request in it.
type holdup struct {
	Key      int           `json:"-"`      // in the URL: its place in the page's list
	Kind     string        `json:"reason"` // "stop" or "stall"
	At       time.Duration `json:"at"`
	Duration time.Duration `json:"duration"`
	Label    string        `json:"label"`
	Sentence string        `json:"sentence"`
	Run      int           `json:"run"`
	RunName  string        `json:"-"`
}

// A holdupList is the longest of one kind.
type holdupList struct {
	Title   string
	Longest []*holdup
	Advice  string // on the first
	First   bool   // that is longer than any pause
}

func (d *draft) addHoldups(all []course.Holdup, omitted int) {
	slices.SortStableFunc(all, func(a, b course.Holdup) int { return a.Start.Compare(b.Start) })
	for i, h := range all {
		next := &holdup{Key: i, At: d.offset(h.Start), Duration: h.Duration}
		if h.Stop != nil {
			d.describeStop(next, h.Stop)
		} else {
			d.describeStall(next, *h.Stall)
		}
		next.RunName = d.runName(next.Run)
		d.data.Holdups = append(d.data.Holdups, next)
	}
	if omitted > 0 {
		d.omits("Where other stops or stalls are close together it shows only the longest, which leaves out " + display.Count(omitted, "short one") + ".")
	}
	d.listHoldups(all, "stall", "Longest allocation stalls")
	d.listHoldups(all, "stop", "Longest other stops")
}

func (d *draft) describeStop(h *holdup, s *timeline.Stop) {
	sentence, _ := explain.JudgeStop(explain.WithoutThread(s))
	if purpose := explain.StopPurpose(s); purpose != "" && s.Kind != timeline.OperationStop {
		sentence += " It was for " + purpose + "."
	}
	h.Kind, h.Label, h.Sentence, h.Run = "stop", legible(explain.StopLabel(s)), prose(sentence), d.runOf(s.JVM)
}

func (d *draft) describeStall(h *holdup, s timeline.Stall) {
	if s.Thread = ""; !d.view.Full {
		s.Site = ""
	}
	h.Kind, h.Label, h.Sentence, h.Run = "stall", "allocation stall", prose(explain.DescribeStall(&s)), d.runOf(s.JVM)
}

// listHoldups lists the longest of one kind, unless they are too short to matter beside the pauses.
func (d *draft) listHoldups(all []course.Holdup, kind, title string) {
	const listed = 3
	least := max(time.Millisecond, d.view.Pauses.Median)
	longest := slices.DeleteFunc(slices.Clone(d.data.Holdups), func(h *holdup) bool {
		stop := all[h.Key].Stop
		return h.Kind != kind || h.Duration < least || stop != nil && stop.Duration-stop.Paused < least
	})
	if len(longest) == 0 {
		return
	}
	slices.SortStableFunc(longest, func(a, b *holdup) int { return cmp.Compare(b.Duration, a.Duration) })
	list := holdupList{Title: title, Longest: longest[:min(len(longest), listed)], First: longest[0].Duration > d.view.Pauses.Max}
	if stop := all[longest[0].Key].Stop; stop != nil {
		_, list.Advice = explain.JudgeStop(stop)
	}
	d.view.Holdups = append(d.view.Holdups, list)
}
