package gcreport

import (
	"cmp"
	"time"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/gc/explain"
	"github.com/jfrkit/jfrkit/timeline"
)

// A summary is what a page knows of a pause even without its detail.
type summary struct {
	Key      string        `json:"key"` // in the URL: the id, and ".2" for the second pause with that id
	GCID     uint32        `json:"gcId"`
	Duration time.Duration `json:"duration"`
	Sentence string        `json:"sentence"`
	Heap     string        `json:"heap"`
	class    `json:"-"`

	serial int // its place in the stream
	start  time.Time
	usage  [2]heapUse
}

// A class is the text that many pauses share.
type class struct {
	Label    string          `json:"label"`
	Cause    string          `json:"cause"`
	Reason   timeline.Reason `json:"reason"`
	Advice   string          `json:"advice"`
	Inferred bool            `json:"inferred"`
}

type heapUse struct {
	at    time.Time
	bytes int64
}

func summarize(serial int, c *timeline.Collection, p *timeline.Pause) *summary {
	v := explain.Judge(c, p)
	return &summary{
		GCID: c.GCID, Duration: p.Duration, Sentence: legible(v.Sentence), Heap: explain.Heap(c),
		class:  class{legible(explain.Label(p)), legible(c.Cause), v.Reason, v.Advice, p.Inferred},
		serial: serial, start: p.Start,
		usage: [2]heapUse{{c.Start, c.HeapBefore}, {c.Start.Add(c.Duration), c.HeapAfter}},
	}
}

// withoutCaller returns c, or a copy that does not name the method that called System.gc. A page holds nothing from a stack trace.
func withoutCaller(c *timeline.Collection) *timeline.Collection {
	if c.Caller == "" {
		return c
	}
	stripped := *c
	stripped.Caller = explain.CallerInJDK(c.Caller)
	return &stripped
}

func longerFirst(a, b *summary) int {
	return cmp.Or(cmp.Compare(b.Duration, a.Duration), cmp.Compare(a.serial, b.serial))
}

// legible cuts recorded text to a length that a page can show, and spells out
// the characters that would hide or reorder it. It does not escape markup.
func legible(text string) string {
	const mostRunes = 400
	n := 0
	for i := range text {
		n++
		if n > mostRunes {
			return display.Printable(text[:i]) + "…"
		}
	}
	return display.Printable(text)
}
