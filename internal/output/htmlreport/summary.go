package htmlreport

import (
	"cmp"
	"time"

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
	RunName  string `json:"-"` // which JVM it is of, if there are several

	serial int // its place in the stream
	start  time.Time
	jvm    *timeline.JVM
}

// A class is the text that many pauses share.
type class struct {
	Label    string          `json:"label"`
	Cause    string          `json:"cause"`
	Reason   timeline.Reason `json:"reason"`
	Advice   string          `json:"advice"`
	Inferred bool            `json:"inferred"`
}

func summarize(serial int, c *timeline.Collection, p *timeline.Pause) *summary {
	v := explain.Judge(c, p)
	return &summary{
		GCID: c.GCID, Duration: p.Duration, Sentence: prose(v.Sentence), Heap: explain.HeapAround(c, p),
		class:  class{legible(explain.Label(p)), legible(c.Cause), v.Reason, v.Advice, p.Inferred},
		serial: serial, start: p.Start, jvm: c.JVM,
	}
}

// withoutCaller returns c, or a copy that does not name the method that called System.gc. A report holds nothing from a stack trace.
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
