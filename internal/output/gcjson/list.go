// Package gcjson gives the JSON of jfrdump gc, phases and compare, whose keys are permanent.
package gcjson

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"time"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/base/saturate"
	"github.com/jfrkit/jfrkit/internal/gc/explain"
	"github.com/jfrkit/jfrkit/internal/gc/names"
	"github.com/jfrkit/jfrkit/timeline"
)

// A List writes pauses as they come, one on each line of a single document. Stops and stalls follow them.
type List struct {
	w         *bufio.Writer
	withSpans bool
	opening   string // the start of the document, until it has been written
	jvms      []*timeline.JVM
	numbers   map[*timeline.JVM]int

	stops, stalls backlog
}

// NewList returns a list that writes to w, with or without each pause's spans.
func NewList(w io.Writer, withSpans bool) *List {
	return &List{w: bufio.NewWriterSize(w, 1<<16), withSpans: withSpans, numbers: make(map[*timeline.JVM]int), opening: `{"pauses":[`}
}

type pause struct {
	GCID             uint32          `json:"gcId"`
	Name             string          `json:"name"`
	Start            time.Time       `json:"start"`
	Duration         time.Duration   `json:"durationNs"`
	Diagnosis        timeline.Reason `json:"diagnosis"`
	DiagnosisTime    time.Duration   `json:"diagnosisNs"`
	Covered          time.Duration   `json:"coveredNs"`
	Explanation      string          `json:"explanation"`
	Advice           string          `json:"advice"`
	Kind             timeline.Kind   `json:"kind"`
	Collection       string          `json:"collection"`
	Cause            string          `json:"cause"`
	JVM              int             `json:"jvm"`
	Workers          int             `json:"workers"`
	EvacuationFailed bool            `json:"evacuationFailed"`
	Inferred         bool            `json:"inferred"`
	HeapBefore       int64           `json:"heapBeforeBytes,omitzero"`
	HeapAfter        int64           `json:"heapAfterBytes,omitzero"`
	Caller           string          `json:"caller,omitempty"`
	CPU              *time.Duration  `json:"cpuNs,omitempty"`
	Copied           *int64          `json:"copiedBytes,omitempty"`
	Promoted         *int64          `json:"promotedBytes,omitempty"`
	Ages             []int64         `json:"ageBytes,omitempty"`
	Phases           []phase         `json:"phases"`
	Steps            []step          `json:"steps"`
	WorkItems        []workItem      `json:"workItems,omitempty"`
	Spans            []span          `json:"spans,omitempty"`
}

type phase struct {
	Name     string      `json:"name"`
	Round    string      `json:"round"`
	Depth    int         `json:"depth"`
	Times    workerTimes `json:"workerNs"`
	Attempts attempts    `json:"attempts,omitempty"`
}

type step struct {
	Name     string        `json:"name"`
	Depth    int           `json:"depth"`
	Offset   time.Duration `json:"offsetNs"`
	Duration time.Duration `json:"durationNs"`
}

type span struct {
	step
	Round  string `json:"round"`
	Worker int    `json:"worker"`
	Thread string `json:"thread"`
}

type workItem struct {
	Phase  string `json:"phase"`
	Name   string `json:"name"`
	Worker int    `json:"worker"`
	Count  int64  `json:"count"`
}

// These are written as objects keyed by worker. They are not maps, because
// package json sorts keys as text, which puts worker 10 before worker 2.
type (
	workerTimes []timeline.WorkerTime
	attempts    []timeline.WorkerTime
)

func (t workerTimes) MarshalJSON() ([]byte, error) {
	return byWorker(t, func(w timeline.WorkerTime) int64 { return int64(w.Time) }), nil
}

func (a attempts) MarshalJSON() ([]byte, error) {
	return byWorker(a, func(w timeline.WorkerTime) int64 { return int64(w.Spans) }), nil
}

func byWorker(workers []timeline.WorkerTime, figure func(timeline.WorkerTime) int64) []byte {
	b := append(make([]byte, 0, 2+16*len(workers)), '{')
	for i, w := range workers {
		if i > 0 {
			b = append(b, ',')
		}
		b = strconv.AppendInt(append(b, '"'), int64(w.Worker), 10)
		b = strconv.AppendInt(append(b, '"', ':'), figure(w), 10)
	}
	return append(b, '}')
}

// Add writes a pause of c.
func (l *List) Add(c *timeline.Collection, p *timeline.Pause) error {
	before := cmp.Or(l.opening, ",") + "\n"
	l.opening = ""
	return write(l.w, before, newPause(c, p, l.number(c.JVM), l.withSpans))
}

func newPause(c *timeline.Collection, p *timeline.Pause, jvm int, withSpans bool) *pause {
	v := explain.Judge(c, p)
	phases := p.Phases()
	out := pause{
		GCID: c.GCID, Name: p.Name, Start: p.Start, Duration: p.Duration,
		Diagnosis: v.Reason, DiagnosisTime: v.Time, Covered: v.Covered, Explanation: v.Sentence, Advice: v.Advice,
		Kind: p.Kind, Collection: c.Name, Cause: c.Cause, JVM: jvm, Workers: v.Workers,
		EvacuationFailed: p.EvacuationFailed, Inferred: p.Inferred, HeapBefore: c.HeapBefore, HeapAfter: c.HeapAfter,
		Phases: make([]phase, len(phases)), Steps: make([]step, len(p.Levels)),
	}
	out.addEvidence(c, p)
	for i, t := range phases {
		out.Phases[i] = phase{Name: t.Name, Round: t.Round.String(), Depth: t.Depth, Times: t.Workers}
		if t.Name == names.Termination {
			out.Phases[i].Attempts = t.Workers
		}
		if v.Workers == 0 {
			out.Workers = max(out.Workers, len(t.Workers))
		}
	}
	for i, s := range p.Levels {
		out.Steps[i] = step{s.Name, s.Depth, s.Offset, s.Duration}
	}
	for _, item := range p.WorkItems {
		out.WorkItems = append(out.WorkItems, workItem(item))
	}
	if withSpans {
		for _, s := range p.Spans {
			out.Spans = append(out.Spans, span{step{s.Name, s.Depth, s.Offset, s.Duration}, s.Round.String(), s.Worker, s.Thread})
		}
	}
	return &out
}

func (out *pause) addEvidence(c *timeline.Collection, p *timeline.Pause) {
	out.Caller = c.Caller
	if p.CPU != nil {
		out.CPU = new(saturate.Add(p.CPU.User, p.CPU.System))
	}
	if s := p.Survivors; s != nil {
		out.Copied, out.Promoted, out.Ages = ifKnown(s.Copied, s.Copied >= 0), ifKnown(s.Promoted, s.Promoted >= 0), s.Ages
	}
}

// ifKnown returns nil for a figure that is not known, so that its key is left out.
func ifKnown[T any](figure T, known bool) *T {
	if !known {
		return nil
	}
	return &figure
}

// number returns the index of jvm in the document's list of JVMs, adding it if it is new.
func (l *List) number(jvm *timeline.JVM) int {
	n, ok := l.numbers[jvm]
	if !ok {
		n = len(l.jvms)
		l.numbers[jvm] = n
		l.jvms = append(l.jvms, jvm)
	}
	return n
}

func write(w io.Writer, before string, v any) error {
	text, err := json.Marshal(v)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "%s%s", before, display.PrintableJSON(text))
	return err
}
