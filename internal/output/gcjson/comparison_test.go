package gcjson

import (
	"encoding/json"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/jfrkit/jfrkit/internal/gc/diff"
	"github.com/jfrkit/jfrkit/timeline"
)

func pausesLasting(d time.Duration) *diff.Side {
	jvm := new(timeline.JVM)
	s := &diff.Side{JVMs: []*timeline.JVM{jvm}, Profiles: []*timeline.Profile{{}}}
	for range 10 {
		pause := timeline.Pause{Kind: timeline.Young, Duration: d, Spans: []timeline.Span{{Name: "ObjCopy", Duration: d}}}
		s.Profiles[0].Add(&timeline.Collection{JVM: jvm, Pauses: []timeline.Pause{pause}})
	}
	return s
}

func TestComparisonOfExtremeTimes(t *testing.T) {
	for _, d := range []time.Duration{-1, 0, math.MaxInt64} {
		text, err := json.Marshal(Comparison(diff.Compare(pausesLasting(0), pausesLasting(d), timeline.CompareOptions{})))
		if err != nil || strings.Contains(string(text), "null") {
			t.Errorf("%v: got %s, %v", d, text, err)
		}
	}
}
