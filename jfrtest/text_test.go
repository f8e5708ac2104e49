package jfrtest_test

import (
	"strings"
	"testing"
	"time"

	"github.com/jfrkit/jfrkit/internal/testing/testenv"
	"github.com/jfrkit/jfrkit/jfrtest"
	"github.com/jfrkit/jfrkit/jfrwriter"
	"github.com/jfrkit/jfrkit/schema"
)

func TestTextAndStructsMix(t *testing.T) {
	const pause = `{"type":"GCPhasePause","values":{"startTime":"1s","gcId":1,"eventThread":"VM Thread"}}`
	jdk11 := testenv.ReadFile(t, testenv.Recording("jdk11-g1-steady.jfr.gz"))
	for name, options := range map[string]*jfrtest.TextOptions{"default": nil, "JDK 17": {JDK: 17}, "recorded": {Types: jdk11}} {
		var start time.Time
		recording := jfrtest.Record(t, func(w *jfrwriter.Writer) {
			start = w.Start()
			jfrtest.CommitText(t, w, pause, options)
			jfrtest.Commit(t, w, schema.EventGCPhasePause{GCID: 2})
		})
		got := jfrtest.DeclaredEvents[schema.EventGCPhasePause](t, recording)
		if len(got) != 2 || !got[0].StartTime.Equal(start.Add(time.Second)) || got[0].EventThread.Name() != "VM Thread" || got[1].GCID != 2 {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestDeclaredEvents(t *testing.T) {
	type mistyped struct {
		_ struct{} `jfr:"test.Jobs"`
	}
	recording := recordAll[job](t)
	if len(jfrtest.DeclaredEvents[job](t, recording))+len(jfrtest.Events[mistyped](t, recording)) != 0 {
		t.Error("got events")
	}
	const want = `does not declare the event type "test.Jobs"; the nearest is "test.Job"`
	if got := failure(t, func(t testing.TB) { jfrtest.DeclaredEvents[mistyped](t, recording) }); !strings.Contains(got, want) {
		t.Errorf("the test ended with %q, want %q", got, want)
	}
}
