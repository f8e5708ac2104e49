package pprof

import (
	"compress/gzip"
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/grafana/jfr-parser/parser"

	"github.com/jfrkit/jfrkit/internal/testing/exporttest"
	"github.com/jfrkit/jfrkit/internal/testing/readtest"
	"github.com/jfrkit/jfrkit/internal/testing/testenv"
)

func TestTopAgreesWithHotMethods(t *testing.T) {
	for _, name := range []string{"public/hotmethods.jfr", "public/metadata_new.jfr", "odd/multichunk-jdk17.jfr", "gc/jdk25-zgc-steady.jfr"} {
		path := testenv.Shared(t, "recordings/"+name)
		view := string(testenv.JFR(t, 25, "view", "--width", "400", "hot-methods", path))
		p, _ := build(t, nil, exporttest.Options(t), readtest.File(t, path))
		out, err := os.Create(filepath.Join(t.TempDir(), "cpu.pb.gz"))
		must(t, err)
		must(t, errors.Join(p.Write(out), out.Close()))
		top := testenv.Run(t, testenv.Program(t, "go"), "tool", "pprof", "-top", "-nodefraction=0", "-sample_index=samples", out.Name())
		flat := make(map[string]string)
		for _, m := range regexp.MustCompile(`(?m)^ *(\d+) +\S+% +\S+% +\d+ +\S+%  (.*)$`).FindAllStringSubmatch(string(top), -1) {
			flat[m[2]] = m[1]
		}
		rows := regexp.MustCompile(`(?m)^(\S.*\)) +([\d,]+) +[\d.]+%`).FindAllStringSubmatch(view, -1)
		if len(rows) == 0 {
			t.Fatalf("%s: no rows in:\n%s", name, view)
		}
		for _, m := range rows {
			if want := strings.ReplaceAll(m[2], ",", ""); flat[m[1]] != want {
				t.Errorf("%s: %s has %q samples, want %s", name, m[1], flat[m[1]], want)
			}
		}
		t.Logf("%s: %d methods", name, len(rows))
	}
}

func TestCountsAgreeWithJFRParser(t *testing.T) {
	for _, name := range []string{"async-profiler", "goland-multichunk", "wall", "nativemem", "FastSlow_2024_01_16_180855"} {
		path := testenv.Shared(t, "recordings/public/"+name+".jfr.gz")
		want := parserTotals(t, path)
		got := make(map[*Kind]weights)
		for _, kind := range kinds {
			// jfr-parser does not know profiler.WallClockSleeping.
			p, _ := build(t, kind, exporttest.Options(t, "jdk.*,WallClockSample,Malloc"), readtest.File(t, path))
			w := total(p)
			if kind != alloc && kind != malloc {
				w.weight = 0 // it gives no times
			}
			if kind == wall {
				kind = cpu // nor tells the samplers apart
			}
			got[kind] = got[kind].plus(w)
		}
		for _, kind := range kinds {
			if got[kind] != want[kind] {
				t.Errorf("%s, %s: got %v, want %v", name, kind.Name, got[kind], want[kind])
			}
			t.Log(name, kind.Name, got[kind])
		}
	}
}

func parserTotals(t *testing.T, path string) map[*Kind]weights {
	f, err := os.Open(path)
	must(t, err)
	defer f.Close()
	zr, err := gzip.NewReader(f)
	must(t, err)
	data, err := io.ReadAll(zr)
	must(t, err)
	totals := make(map[*Kind]weights)
	add := func(kind *Kind, count uint32, size uint64) {
		totals[kind] = totals[kind].plus(weights{int64(count), int64(size)})
	}
	for p := parser.NewParser(data, parser.Options{}); ; {
		typ, err := p.ParseEvent()
		if errors.Is(err, io.EOF) {
			return totals
		}
		must(t, err)
		switch types := &p.TypeMap; typ {
		case types.T_EXECUTION_SAMPLE:
			add(cpu, 1, 0)
		case types.T_WALL_CLOCK_SAMPLE:
			add(cpu, p.WallClockSample.Samples, 0)
		case types.T_ALLOC_IN_NEW_TLAB:
			add(alloc, 1, p.ObjectAllocationInNewTLAB.TlabSize)
		case types.T_ALLOC_OUTSIDE_TLAB:
			add(alloc, 1, p.ObjectAllocationOutsideTLAB.AllocationSize)
		case types.T_ALLOC_SAMPLE:
			add(alloc, 1, p.ObjectAllocationSample.Weight)
		case types.T_MONITOR_ENTER, types.T_THREAD_PARK:
			add(lock, 1, 0)
		case types.T_MALLOC:
			add(malloc, 1, p.Malloc.Size)
		}
	}
}
