package main

import (
	"errors"
	"io"
	"path/filepath"
	"testing"

	"github.com/grafana/jfr-parser/parser"
	"github.com/grafana/jfr-parser/parser/types"

	"github.com/jfrkit/jfrkit/internal/testing/testenv"
	"github.com/jfrkit/jfrkit/jfrreader"
)

// BenchmarkProfiles resolves the class and method name of every frame of every
// sample, set-up included, in each public recording that jfr-parser reads and finds samples in.
func BenchmarkProfiles(b *testing.B) {
	for _, path := range testenv.SharedGlob(b, "recordings/public/*.jfr*") {
		recording := testenv.Unpacked(b, path)
		if t, err := resolveWithPeer(recording); err != nil || t.events == 0 {
			continue
		}
		for _, reader := range []struct {
			name    string
			resolve func([]byte) (tally, error)
		}{{"jfrkit", resolve}, {"jfr-parser", resolveWithPeer}} {
			b.Run("file="+filepath.Base(path)+"/reader="+reader.name, func(b *testing.B) {
				for b.Loop() {
					if _, err := reader.resolve(recording); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

// jfr-parser reads only a chunk's first pool of stack traces. async-profiler writes no second one,
// so on its files the two readers must agree.
func TestStacksAgreeWithPeer(t *testing.T) {
	for _, name := range []string{"async-profiler.jfr.gz", "goland-multichunk.jfr.gz", "nativemem.jfr.gz", "wall.jfr.gz"} {
		recording := testenv.Unpacked(t, testenv.Shared(t, "recordings/public/"+name))
		got, err := resolve(recording)
		want, peerErr := resolveWithPeer(recording)
		if err != nil || peerErr != nil || got != want || got.checksum == 0 {
			t.Errorf("%s: we get %+v, %v; jfr-parser gets %+v, %v", name, got, err, want, peerErr)
		}
	}
}

var sampleTypes = []string{
	"jdk.ExecutionSample", "profiler.WallClockSample", "profiler.Malloc", "profiler.LiveObject", "jdk.JavaMonitorEnter", "jdk.ThreadPark",
	"jdk.ObjectAllocationInNewTLAB", "jdk.ObjectAllocationOutsideTLAB", "jdk.ObjectAllocationSample",
}

func resolve(recording []byte) (t tally, err error) {
	type method struct {
		Type struct{ Name string }
		Name string
	}
	type sample struct {
		StackTrace *struct{ Frames []struct{ Method *method } }
	}
	r, err := jfrreader.FromBytes(recording, nil)
	if err != nil {
		return t, err
	}
	defer r.Close()
	for s, err := range jfrreader.All[sample](r, sampleTypes...) {
		if err != nil {
			return t, err
		}
		t.events++
		if s.StackTrace == nil {
			continue
		}
		for _, f := range s.StackTrace.Frames {
			if f.Method != nil {
				t.checksum += int64(len(f.Method.Type.Name) + len(f.Method.Name))
			}
		}
	}
	return t, nil
}

func resolveWithPeer(recording []byte) (t tally, err error) {
	p := parser.NewParser(recording, parser.Options{})
	for {
		id, err := p.ParseEvent()
		if errors.Is(err, io.EOF) {
			return t, nil
		} else if err != nil {
			return t, err
		}
		var key types.StackTraceRef
		switch m := &p.TypeMap; id {
		case m.T_EXECUTION_SAMPLE:
			key = p.ExecutionSample.StackTrace
		case m.T_WALL_CLOCK_SAMPLE:
			key = p.WallClockSample.StackTrace
		case m.T_MALLOC:
			key = p.Malloc.StackTrace
		case m.T_LIVE_OBJECT:
			key = p.LiveObject.StackTrace
		case m.T_MONITOR_ENTER:
			key = p.JavaMonitorEnter.StackTrace
		case m.T_THREAD_PARK:
			key = p.ThreadPark.StackTrace
		case m.T_ALLOC_IN_NEW_TLAB:
			key = p.ObjectAllocationInNewTLAB.StackTrace
		case m.T_ALLOC_OUTSIDE_TLAB:
			key = p.ObjectAllocationOutsideTLAB.StackTrace
		case m.T_ALLOC_SAMPLE:
			key = p.ObjectAllocationSample.StackTrace
		default:
			continue
		}
		t.events++
		if stack := p.GetStacktrace(key); stack != nil {
			t.checksum += peerNameLengths(p, stack)
		}
	}
}

func peerNameLengths(p *parser.Parser, stack *types.StackTrace) (sum int64) {
	for _, f := range stack.Frames {
		if method := p.GetMethod(f.Method); method != nil {
			sum += int64(len(p.GetSymbolString(method.Name)))
			if class := p.GetClass(method.Type); class != nil {
				sum += int64(len(p.GetSymbolString(class.Name)))
			}
		}
	}
	return sum
}
