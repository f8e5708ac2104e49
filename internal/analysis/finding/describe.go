package finding

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/jfrkit/jfrkit/internal/analysis/facts"
	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/gc/explain"
)

// A JVM is the headline figures of one JVM, and what could be checked about it.
type JVM struct {
	Description string        `json:"description"`
	Collector   string        `json:"collector,omitempty"`
	MaxHeap     int64         `json:"maxHeapBytes,omitempty"`
	Processors  int           `json:"processors,omitempty"`
	Start       time.Time     `json:"start,omitzero"`
	Recorded    time.Duration `json:"recordedNs"`

	// Figures are those that a [Gate] can name and that were recorded: nanoseconds, bytes, bytes a second and shares of 1.
	Figures  map[string]float64 `json:"figures"`
	Warnings int                `json:"warnings"`

	Checked   []string    `json:"checked"`
	Unchecked []Unchecked `json:"unchecked"`

	Lines []string     `json:"-"` // the same in words
	Facts *facts.Facts `json:"-"`

	judged bool // some check had events to go by
}

// An Unchecked is a check whose events were all off.
type Unchecked struct {
	ID     string   `json:"id"`
	Events []string `json:"events"` // of which it needs one
}

func (j *jvm) describe() *JVM {
	about := &JVM{
		Description: explain.Describe(j.JVM), Collector: j.JVM.Collector, MaxHeap: j.JVM.MaxHeap, Processors: j.JVM.Processors,
		Facts: j.Facts, Start: j.Period.Start, Recorded: j.Recorded, Figures: make(map[string]float64), Checked: []string{}, Unchecked: []Unchecked{},
	}
	for _, f := range figures {
		if value, known := f.read(j); known && j.Recorded > 0 {
			about.Figures[f.name] = value
		}
	}
	setup := []string{about.Description}
	if about.MaxHeap > 0 {
		setup = append(setup, display.Size(about.MaxHeap)+" heap")
	}
	if about.Processors > 0 {
		setup = append(setup, display.Count(about.Processors, "CPU"))
	}
	about.Lines = []string{strings.Join(setup, ", ")}
	if j.Recorded > 0 {
		about.Lines = append(about.Lines, j.activity(about.Figures))
	}
	return about
}

func (j *jvm) activity(figures map[string]float64) string {
	var parts []string
	if _, known := figures["pause.share"]; known || j.Overview.Stops.Count > 0 {
		stopped := "stopped " + display.Percent(j.Overview.Stops.Share)
		if longest := j.Overview.Stops.Max; longest > 0 {
			stopped += " (longest " + display.Duration(longest) + ")"
		}
		parts = append(parts, stopped)
	}
	if rate, known := figures["allocation.rate"]; known {
		parts = append(parts, "allocating "+explain.Rate(rate))
	}
	if load, known := figures["cpu.load"]; known {
		parts = append(parts, "CPU "+display.Percent(load)+" (host "+display.Percent(j.HostLoad.Mean())+")")
	}
	return display.Duration(j.Recorded) + " from " + j.Period.Start.Format("2006-01-02 15:04:05 UTC") + around(": ", strings.Join(parts, ", "), "")
}

// Verdict sums up the findings about the JVM in a sentence, given how many there are.
func (about *JVM) Verdict(findings int) string {
	notes := findings - about.Warnings
	switch {
	case about.Recorded == 0:
		return "Nothing could be checked: no time was recorded, or none that --from and --to choose."
	case !about.judged && findings == 0:
		return "Nothing could be checked: the recording has none of the events that show how a JVM is doing."
	case about.Warnings == 0 && len(about.Unchecked) > len(about.Checked):
		return "No warning, but most checks could not be made."
	case about.Warnings == 0 && notes == 0:
		return "Nothing wrong was found."
	case about.Warnings == 0:
		return "No warning, and " + display.Count(notes, "note") + "."
	case notes == 0:
		return display.Count(about.Warnings, "warning") + "."
	}
	return display.Count(about.Warnings, "warning") + " and " + display.Count(notes, "note") + "."
}

// Closing says what was checked, if nothing is wrong, and what could not be.
func (about *JVM) Closing() (lines []string) {
	if about.Recorded == 0 {
		return nil
	}
	if about.Warnings == 0 && about.judged {
		lines = append(lines, "Checked: "+strings.Join(slices.Sorted(slices.Values(about.Checked)), ", ")+".")
	}
	const mostExplained = 4
	var parts []string
	for _, u := range slices.SortedFunc(slices.Values(about.Unchecked), func(a, b Unchecked) int { return cmp.Compare(a.ID, b.ID) }) {
		if len(about.Unchecked) <= mostExplained {
			u.ID += " (" + u.Events[0] + ")"
		}
		parts = append(parts, u.ID)
	}
	if parts != nil {
		lines = append(lines, "Not checked, for lack of events: "+strings.Join(parts, ", ")+".")
	}
	return lines
}
