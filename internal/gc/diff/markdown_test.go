package diff

import (
	"encoding/json"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/jfrkit/jfrkit/timeline"
)

func TestEscape(t *testing.T) {
	for text, want := range map[string]string{
		"4.46 ms":           "4.46 ms",
		"-35% to +44%":      "-35% to +44%",
		"a|b":               `a\|b`,
		"<b>x</b>":          `\<b\>x\</b\>`,
		"![x](y)":           `\!\[x\](y)`,
		"`a` *b* _c_ $d$":   "\\`a\\` \\*b\\* \\_c\\_ \\$d\\$",
		`\| &amp;`:          `\\\| \&amp;`,
		"a\n\x1b":           `a\\n\\x1b`,
		"    - item":        `\- item`,
		"12. item":          `12\. item`,
		"@team #12":         `@&#8203;team \#&#8203;12`,
		"x://www.a.example": "x:&#8203;//w&#8203;ww.a.example",
	} {
		if got := escape(text); got != want {
			t.Errorf("escape(%q) = %q, want %q", text, got, want)
		}
	}
}

func sideOf(name string, d time.Duration) *Side {
	jvm := &timeline.JVM{Name: name, Collector: name}
	s := &Side{Files: []string{name}, JVMs: []*timeline.JVM{jvm}}
	for range 10 {
		pause := timeline.Pause{Kind: timeline.Other, Name: name, Duration: d, Spans: []timeline.Span{{Name: name, Duration: d}}}
		s.Profile.Add(&timeline.Collection{JVM: jvm, Pauses: []timeline.Pause{pause}})
	}
	return s
}

func TestMarkdownKeepsRecordedTextAsText(t *testing.T) {
	const name = "<b>a|b\n"
	var b strings.Builder
	if err := Compare(sideOf(name, time.Millisecond), sideOf(name, time.Second), timeline.CompareOptions{}).WriteMarkdown(&b); err != nil {
		t.Fatal(err)
	}
	rest := strings.ReplaceAll(b.String(), `\<b\>a\|b\\n`, "NAME")
	if strings.Contains(rest, "b>") || strings.Contains(rest, "a|b") || !strings.Contains(rest, "The cause is NAME") || !strings.Contains(rest, "| NAME | 1.00 ms | 1.00 s |") {
		t.Error(b.String())
	}
}

func TestJSONOfExtremeTimes(t *testing.T) {
	for _, d := range []time.Duration{-1, 0, math.MaxInt64} {
		if _, err := json.Marshal(Compare(sideOf("x", 0), sideOf("x", d), timeline.CompareOptions{}).JSON()); err != nil {
			t.Errorf("%v: %v", d, err)
		}
	}
}
