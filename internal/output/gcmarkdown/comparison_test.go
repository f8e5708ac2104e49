package gcmarkdown

import (
	"strings"
	"testing"
	"time"

	"github.com/jfrkit/jfrkit/internal/gc/diff"
	"github.com/jfrkit/jfrkit/timeline"
)

func sideOf(name string, d time.Duration) *diff.Side {
	jvm := &timeline.JVM{Name: name, Collector: name}
	s := &diff.Side{Files: []string{name}, JVMs: []*timeline.JVM{jvm}, Profiles: []*timeline.Profile{{}}}
	for range 10 {
		pause := timeline.Pause{Kind: timeline.Other, Name: name, Duration: d, Spans: []timeline.Span{{Name: name, Duration: d}}}
		s.Profiles[0].Add(&timeline.Collection{JVM: jvm, Pauses: []timeline.Pause{pause}})
	}
	return s
}

func TestComparisonKeepsRecordedTextAsText(t *testing.T) {
	const name = "<b>a|b\n"
	var b strings.Builder
	r := diff.Compare(sideOf(name, time.Millisecond), sideOf(name, time.Second), timeline.CompareOptions{})
	if err := WriteComparison(&b, r); err != nil {
		t.Fatal(err)
	}
	rest := strings.ReplaceAll(b.String(), `\<b\>a\|b\\n`, "NAME")
	if strings.Contains(rest, "b>") || strings.Contains(rest, "a|b") || !strings.Contains(rest, "The cause is NAME") || !strings.Contains(rest, "| NAME | 1.00 ms | 1.00 s |") {
		t.Error(b.String())
	}
}
