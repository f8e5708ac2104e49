package jfrwriter_test

import (
	"errors"
	"io"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/grafana/jfr-parser/parser"

	"github.com/jfrkit/jfrkit/jfrwriter"
	"github.com/jfrkit/jfrkit/schema"
)

func TestJFRParserResolvesEverySample(t *testing.T) {
	type sample struct {
		Thread, State string
		Frames        []schema.Frame
	}
	var want, got []sample
	recording := record(t, &jfrwriter.Options{Start: epoch, ChunkBytes: 50_000}, func(w *jfrwriter.Writer) {
		samples, others := register[schema.EventExecutionSample](t, w), register[everything](t, w)
		for i := range 5000 {
			// Enough stacks that their keys pass 32 bits.
			ev := schema.EventExecutionSample{SampledThread: new(worker(i % 7)), StackTrace: stack(i%2500, 1+i%5), State: "STATE_RUNNABLE"}
			must(t, samples.Commit(nil, &ev))
			if i%100 == 0 {
				must(t, others.Commit(nil, fullEvent()))
			}
			s := sample{Thread: ev.SampledThread.OSName, State: ev.State}
			for _, f := range ev.StackTrace.Frames {
				s.Frames = append(s.Frames, schema.Frame{Class: f.Class, Method: f.Method, Line: f.Line})
			}
			want = append(want, s)
		}
	})
	if n := len(headers(t, recording)); n < 3 {
		t.Fatalf("only %d chunks", n)
	}

	p := parser.NewParser(recording, parser.Options{})
	for {
		_, err := p.ParseEvent()
		if errors.Is(err, io.EOF) {
			break
		}
		must(t, err)
		ev := p.ExecutionSample
		s := sample{Thread: p.Threads.Thread[p.Threads.IDMap[ev.SampledThread]].OsName, State: p.GetThreadState(ev.State).Name}
		for _, f := range p.GetStacktrace(ev.StackTrace).Frames {
			m := p.GetMethod(f.Method)
			s.Frames = append(s.Frames, schema.Frame{
				Class: p.GetSymbolString(p.GetClass(m.Type).Name), Method: p.GetSymbolString(m.Name), Line: int32(f.LineNumber),
			})
		}
		got = append(got, s)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
