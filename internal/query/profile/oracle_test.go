package profile

import (
	"compress/gzip"
	"errors"
	"io"
	"os"
	"testing"

	"github.com/grafana/jfr-parser/parser"

	"github.com/jfrkit/jfrkit/internal/testing/readtest"
	"github.com/jfrkit/jfrkit/internal/testing/testenv"
)

func TestCountsAgreeWithJFRParser(t *testing.T) {
	for _, name := range []string{"async-profiler", "goland-multichunk", "wall", "nativemem", "FastSlow_2024_01_16_180855"} {
		path := testenv.Shared(t, "recordings/public/"+name+".jfr.gz")
		want := parserTotals(t, path)
		got := make(map[*Kind]Weight)
		for _, kind := range kinds {
			o := Options{Kind: kind}
			must(t, o.Types.Events.Set("jdk.*,WallClockSample,Malloc")) // jfr-parser does not know profiler.WallClockSleeping
			p := build(t, o, readtest.File(t, path))
			w := p.Total.Plus(Weight{Amount: p.earlierBytes.Amount}) // it counts each thread's first sample
			if kind != Alloc && kind != Malloc {
				w.Amount = 0 // it gives no times
			}
			if kind == Wall {
				kind = CPU // nor tells the samplers apart
			}
			got[kind] = got[kind].Plus(w)
		}
		for _, kind := range kinds {
			if got[kind] != want[kind] {
				t.Errorf("%s, %s: got %v, want %v", name, kind.Name, got[kind], want[kind])
			}
			t.Log(name, kind.Name, got[kind])
		}
	}
}

func parserTotals(t *testing.T, path string) map[*Kind]Weight {
	f, err := os.Open(path)
	must(t, err)
	defer f.Close()
	zr, err := gzip.NewReader(f)
	must(t, err)
	data, err := io.ReadAll(zr)
	must(t, err)
	totals := make(map[*Kind]Weight)
	add := func(kind *Kind, count uint32, size uint64) {
		totals[kind] = totals[kind].Plus(Weight{int64(count), int64(size)})
	}
	for p := parser.NewParser(data, parser.Options{}); ; {
		typ, err := p.ParseEvent()
		if errors.Is(err, io.EOF) {
			return totals
		}
		must(t, err)
		switch types := &p.TypeMap; typ {
		case types.T_EXECUTION_SAMPLE:
			add(CPU, 1, 0)
		case types.T_WALL_CLOCK_SAMPLE:
			add(CPU, p.WallClockSample.Samples, 0)
		case types.T_ALLOC_IN_NEW_TLAB:
			add(Alloc, 1, p.ObjectAllocationInNewTLAB.TlabSize)
		case types.T_ALLOC_OUTSIDE_TLAB:
			add(Alloc, 1, p.ObjectAllocationOutsideTLAB.AllocationSize)
		case types.T_ALLOC_SAMPLE:
			add(Alloc, 1, p.ObjectAllocationSample.Weight)
		case types.T_MONITOR_ENTER, types.T_THREAD_PARK:
			add(Lock, 1, 0)
		case types.T_MALLOC:
			add(Malloc, 1, p.Malloc.Size)
		}
	}
}
