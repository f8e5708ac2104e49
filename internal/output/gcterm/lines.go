package gcterm

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/gc/explain"
	"github.com/jfrkit/jfrkit/timeline"
)

// WriteStopLine writes a stop and why it took its time. The longest pause in it, p, may be nil.
func WriteStopLine(w io.Writer, s *timeline.Stop, c *timeline.Collection, p *timeline.Pause) error {
	sentence, _ := explain.JudgeStop(s)
	if p == nil || s.Kind != timeline.GCStop {
		return writeLine(w, s.Start, s.Duration, string(s.Kind), explain.StopPurpose(s), sentence)
	}
	pause := explain.Judged{Collection: c, Pause: p, Verdict: explain.Judge(c, p)}
	if !explain.OutlastsPauses(s) {
		sentence = ""
	}
	return writeLine(w, s.Start, s.Duration, string(pause.Reason), fmt.Sprintf("GC(%d) %s", c.GCID, pauseTitle(pause)), strings.TrimSpace(pause.Sentence+" "+sentence))
}

// WriteStallLine writes an allocation stall.
func WriteStallLine(w io.Writer, s *timeline.Stall) error {
	return writeLine(w, s.Start, s.Duration, "allocation-stall", explain.DescribeStall(s))
}

// writeLine writes one line however wide the terminal is, so that grep works on it. The time is in a form that --from takes.
func writeLine(w io.Writer, start time.Time, d time.Duration, diagnosis string, texts ...string) error {
	text := strings.Join(slices.DeleteFunc(texts, func(t string) bool { return t == "" }), ": ")
	_, err := fmt.Fprintf(w, "%s  %7s  %-20s  %s\n", start.UTC().Format("2006-01-02T15:04:05.000Z"), display.Duration(d), diagnosis, display.Printable(text))
	return err
}
