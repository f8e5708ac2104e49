package gcjson

import (
	"time"

	"github.com/jfrkit/jfrkit/internal/gc/explain"
	"github.com/jfrkit/jfrkit/internal/query/stats"
)

type tree struct {
	Pauses      int           `json:"pauses"`
	Paused      time.Duration `json:"pausedNs"`
	WorkerTime  time.Duration `json:"workerNs"`
	Phases      []branch      `json:"phases"`
	ScanAndCopy *branch       `json:"scanAndCopy,omitempty"`
	LateStart   *branch       `json:"lateStart,omitempty"`
	Steps       []branch      `json:"steps"`
	JVMs        []jvm         `json:"jvms"`
	Notes       []string      `json:"notes"`
}

type branch struct {
	Name  string `json:"name"`
	Round string `json:"round"`
	Depth int    `json:"depth"`
	stats.Spread
	Share     float64 `json:"share"`
	Imbalance float64 `json:"imbalance,omitzero"`
}

// Tree returns the value whose JSON describes t.
func Tree(t *explain.Tree) any {
	out := tree{
		Pauses: t.Pauses, Paused: t.Paused, WorkerTime: t.WorkerTime, Phases: branches(t.Phases), Steps: branches(t.Steps),
		JVMs: describeJVMs(t.JVMs), Notes: append([]string{}, t.Notes...),
	}
	if t.MainScanAndCopy.Count > 0 {
		out.ScanAndCopy = &branches([]explain.Branch{t.MainScanAndCopy})[0]
	}
	for _, b := range branches(t.Derived) {
		if b.Name == explain.LateStart {
			out.LateStart = &b
		}
	}
	return out
}

func branches(rows []explain.Branch) []branch {
	out := make([]branch, len(rows))
	for i, b := range rows {
		out[i] = branch{b.Name, b.Round.String(), b.Depth, b.Spread, b.Share, b.Imbalance}
	}
	return out
}
