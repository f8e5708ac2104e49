package gclog_test

import (
	"bytes"
	"compress/gzip"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jfrkit/jfrkit/internal/testing/gclog"
	"github.com/jfrkit/jfrkit/internal/testing/gctest"
	"github.com/jfrkit/jfrkit/internal/testing/testenv"
	"github.com/jfrkit/jfrkit/timeline"
)

func readLog(t *testing.T, path string) string {
	t.Helper()
	text := testenv.ReadFile(t, path)
	if strings.HasSuffix(path, ".gz") {
		r, err := gzip.NewReader(bytes.NewReader(text))
		testenv.Must(t, err)
		text, err = io.ReadAll(r)
		testenv.Must(t, err)
	}
	return string(text)
}

func parse(t *testing.T, path string) gclog.Log {
	t.Helper()
	log, err := gclog.Parse(strings.NewReader(readLog(t, path)))
	if err != nil {
		t.Fatal(err)
	}
	return log
}

func check(o *gclog.Oracle, log gclog.Log, tl *timeline.Timeline) {
	for i := range tl.Collections {
		o.Check(log, &tl.Collections[i])
	}
}

func agreeWithLogs(t *testing.T, recordings ...string) {
	var o gclog.Oracle
	for _, path := range recordings {
		check(&o, parse(t, strings.Replace(path, ".jfr", ".log", 1)), gctest.Read(t, path))
	}
	t.Logf("pauses %v, phase times %v, totals %v, attempts %v", o.Pauses, o.Phases, o.Totals, o.Attempts)
	if err := o.Err(); err != nil {
		t.Error(err)
	}
}

func TestCommittedRecordingsAgreeWithTheirLogs(t *testing.T) {
	agreeWithLogs(t, testenv.Recording("jdk17-g1-mixed.jfr.gz"), testenv.Recording("jdk25-g1-list.jfr.gz"), testenv.Recording("jdk25-g1-steady.jfr.gz"))
}

func TestSharedRecordingsAgreeWithTheirLogs(t *testing.T) {
	agreeWithLogs(t, slices.Concat(testenv.SharedGlob(t, "recordings/gc/jdk17-g1-*.jfr"), testenv.SharedGlob(t, "recordings/gc/jdk2?-g1-*.jfr"))...)
}

func TestOracleCatchesMistakes(t *testing.T) {
	eachSpan := func(change func(*timeline.Span)) func(*timeline.Pause) {
		return func(p *timeline.Pause) {
			for i := range p.Spans {
				change(&p.Spans[i])
			}
		}
	}
	log := parse(t, testenv.Recording("jdk17-g1-mixed.log.gz"))
	for complaint, mistake := range map[string]func(*timeline.Pause){
		"termination attempts": eachSpan(func(s *timeline.Span) { s.Round = timeline.Main }),
		"phase times":          eachSpan(func(s *timeline.Span) { s.Worker ^= 1 }),
		"scan and copy totals": eachSpan(func(s *timeline.Span) {
			if s.Name == "ScanHR" {
				s.Duration /= 2
			}
		}),
		"pause lengths":           func(p *timeline.Pause) { p.Duration += time.Millisecond },
		"is young":                func(p *timeline.Pause) { p.Kind = timeline.Young },
		"evacuation failure true": func(p *timeline.Pause) { p.EvacuationFailed = true },
		"has no Termination":      func(p *timeline.Pause) { p.Spans = nil },
		"work items": func(p *timeline.Pause) {
			p.WorkItems = []timeline.WorkItem{{Phase: "ScanHR", Name: "Scanned Cards", Count: -1}}
		},
	} {
		tl := gctest.Committed(t, "jdk17-g1-mixed")
		for _, p := range gctest.Pauses(tl) {
			mistake(p)
		}
		var o gclog.Oracle
		check(&o, log, tl)
		if err := o.Err(); err == nil || !strings.Contains(err.Error(), complaint) {
			t.Errorf("want a complaint about %q, got %v", complaint, err)
		}
	}
	if new(gclog.Oracle).Err() == nil {
		t.Error("an oracle that compared nothing is content")
	}
}
