package assemble

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/pass"
	"github.com/jfrkit/jfrkit/timeline"
)

func TestHugeCollectionsAreRefused(t *testing.T) {
	// Events this far apart are pauses of their own.
	at := func(i int) interval { return newInterval(int64(i)*int64(2*time.Millisecond), time.Microsecond) }
	for _, test := range []struct {
		want   string
		events int
		add    func(p *part, i int)
	}{
		{"", mostSteps, func(p *part, i int) { p.addStep(7, at(i), 0, 0, 0) }},
		{"pauses and their steps have the gcId 7", mostSteps + 1, func(p *part, i int) { p.addStep(7, at(i), 0, 0, 0) }},
		{"pauses and their steps have the gcId 7", mostSteps + 1, func(p *part, i int) { p.addSpan(7, at(i), 0, 0, 0) }},
		{"work items have the gcId 7", mostSteps + 1, func(p *part, i int) { p.addWorkItem(7, at(i), 0, 0, 0, 1) }},
		{"events have the gcId 7", mostEvents + 1, func(p *part, i int) { p.addFailure(7, at(i)) }},
		{"pauses are in one chunk", mostInChunk + 1, func(p *part, i int) { p.addStep(uint32(i%4), at(i), 0, 0, 0) }},
		{"pauses are in one chunk", mostInChunk + 1, func(p *part, i int) { p.addFailure(uint32(i), at(i)) }},
	} {
		p := newPart()
		p.inferred = "ZGC"
		for i := range test.events {
			test.add(p, i)
		}
		pauses := 0
		a := newAssembler(Visitor{Collection: func(c *timeline.Collection) error {
			pauses += len(c.Pauses)
			return nil
		}})
		p.DeclaresGC = true
		err := a.add(&pass.Chunk{Chunk: new(wire.Chunk)}, p)
		if err == nil {
			err = a.flush()
		}
		if test.want == "" && (err != nil || pauses != test.events) {
			t.Errorf("at the limit: %d pauses, and the error %v", pauses, err)
		} else if test.want != "" && (!errors.Is(err, wire.ErrLimit) || !strings.HasSuffix(err.Error(), test.want)) {
			t.Errorf("got the error %v, want one that ends in %q", err, test.want)
		}
	}
}
