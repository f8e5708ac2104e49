package gcphase

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/jfrkit/jfrkit/internal/testing/gclog"
	"github.com/jfrkit/jfrkit/internal/testing/readtest"
	"github.com/jfrkit/jfrkit/internal/testing/testenv"
	"github.com/jfrkit/jfrkit/jfrreader"
	"github.com/jfrkit/jfrkit/jfrwriter"
	"github.com/jfrkit/jfrkit/timeline"
)

var jdks = []int{12, 17, 21, 25}

var must = testenv.Must

func newWriter(t testing.TB, out io.Writer, realTime bool) *jfrwriter.Writer {
	t.Helper()
	o := &jfrwriter.Options{ChunkBytes: 60_000}
	if !realTime {
		o.Start = time.Date(2025, 1, 1, 12, 0, 0, 0, time.UTC)
	}
	w, err := jfrwriter.NewWriter(out, o)
	must(t, err)
	return w
}

// generate returns the recording of a run, in small chunks, and the engine's account of it.
func generate(t testing.TB, c Config) ([]byte, []*timeline.Collection) {
	t.Helper()
	var out bytes.Buffer
	var account []*timeline.Collection
	w := newWriter(t, &out, c.RealTime)
	for gc, err := range Run(t.Context(), w, c) {
		must(t, err)
		account = append(account, gc)
	}
	must(t, w.Close())
	return out.Bytes(), account
}

func decode(t testing.TB, recording []byte) (collections []*timeline.Collection) {
	t.Helper()
	for gc, err := range jfrreader.Collections(readtest.Bytes(t, recording)) {
		must(t, err)
		collections = append(collections, gc)
	}
	return collections
}

func describe(c Config) string {
	c = c.withDefaults()
	return fmt.Sprintf("%s,%d,%s,workers=%d,realtime=%t", c.Collector, c.JDK, c.Scenario, c.Workers, c.RealTime)
}

// everyKind returns small runs that between them take every path of both collectors.
func everyKind() []Config {
	configs := []Config{
		{JDK: 12, AOT: true, StringDedup: true, Collections: 24, Samples: true},
		{JDK: 17, Workers: 3, Collections: 24, Samples: true},
		{JDK: 21, Collections: 24},
		{JDK: 25, Workers: 1, Collections: 24, Samples: true},
		{JDK: 25, Workers: 5, Collections: 45},
		{JDK: 12, Scenario: EvacuationFailure, NoHotCardCache: true},
		{JDK: 17, Scenario: EvacuationFailure},
		{JDK: 21, Scenario: EvacuationFailure},
		{JDK: 25, Scenario: EvacuationFailure},
		{JDK: 17, Scenario: ReferenceProcessing, Workers: 2, Collections: 2, HeapBytes: 16 << 20},
		{JDK: 21, Scenario: CPUStarved, Collections: 3},
		{Collector: Shenandoah, JDK: 17},
		{Collector: Shenandoah, JDK: 21, Scenario: SlowSafepoint, Samples: true},
		{Collector: Shenandoah, NoUpdateRefs: true},
		{Collector: Shenandoah, Scenario: EvacuationFailure},
		{Collector: Shenandoah, Scenario: FullGC},
	}
	for i := range configs {
		c := &configs[i]
		c.HeapBytes = max(c.HeapBytes, minHeap)
		if c.Collections == 0 {
			c.Collections = 8
		}
	}
	return configs
}

func sameAccount(t *testing.T, want, got []*timeline.Collection) {
	t.Helper()
	// Comparing spans as wholes is many times faster than field by field.
	spans := cmp.Comparer(func(a, b timeline.Span) bool { return a == b })
	items := cmp.Comparer(func(a, b timeline.WorkItem) bool { return a == b })
	if diff := cmp.Diff(want, got, spans, items, cmpopts.EquateEmpty(), cmpopts.IgnoreFields(timeline.JVM{}, "Recorded")); diff != "" {
		t.Errorf("(-engine +reader):\n%.3000s", diff)
	}
}

func TestAccountEqualsRecording(t *testing.T) {
	for _, c := range everyKind() {
		for _, c.RealTime = range clocks() {
			t.Run(describe(c), func(t *testing.T) {
				recording, account := generate(t, c)
				if len(account) != c.Collections {
					t.Errorf("%d collections, want %d", len(account), c.Collections)
				}
				sameAccount(t, account, decode(t, recording))
			})
		}
	}
}

func TestLogAgreesWithRecording(t *testing.T) {
	if testing.Short() {
		t.Skip("makes many runs in virtual time")
	}
	for _, c := range everyKind() {
		if c.Collector == Shenandoah {
			continue
		}
		t.Run(describe(c), func(t *testing.T) {
			var text bytes.Buffer
			// The log rounds to 0.01 or 0.1 ms, which the phases of a tiny heap would hide in.
			c.Log, c.HeapBytes = &text, max(c.HeapBytes, 8<<20)
			recording, _ := generate(t, c)
			log, err := gclog.Parse(&text)
			must(t, err)
			var oracle gclog.Oracle
			for _, gc := range decode(t, recording) {
				oracle.Check(log, gc)
			}
			must(t, oracle.Err())
			if oracle.Items.Compared == 0 || len(oracle.Phases.Misses)+len(oracle.Totals.Misses) > 0 {
				t.Errorf("%d work items compared; misses: %q %q", oracle.Items.Compared, oracle.Phases.Misses, oracle.Totals.Misses)
			}
		})
	}
}

func TestSameBytesOnAnyNumberOfCores(t *testing.T) {
	if testing.Short() {
		t.Skip("makes many runs in virtual time")
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, c := range everyKind() {
		var logs [2]strings.Builder
		runtime.GOMAXPROCS(1)
		c.Log = &logs[0]
		one, _ := generate(t, c)
		runtime.GOMAXPROCS(8)
		c.Log = &logs[1]
		eight, _ := generate(t, c)
		if !bytes.Equal(one, eight) || logs[0].String() != logs[1].String() {
			t.Errorf("%s: the recording or the log depends on GOMAXPROCS", describe(c))
		}
		c.Log = nil
		if unlogged, _ := generate(t, c); !bytes.Equal(one, unlogged) {
			t.Errorf("%s: logging changes the recording", describe(c))
		}
	}
}

func TestSeedChangesTheRun(t *testing.T) {
	_, a := generate(t, Config{HeapBytes: minHeap, Collections: 1})
	_, b := generate(t, Config{HeapBytes: minHeap, Collections: 1, Seed: 1})
	if a[0].Duration == b[0].Duration {
		t.Errorf("both seeds give a pause of %v", a[0].Duration)
	}
}

func TestStoppingCompletesTheCycle(t *testing.T) {
	for _, cancelled := range []bool{false, true} {
		ctx, cancel := context.WithCancel(t.Context())
		var out bytes.Buffer
		var account []*timeline.Collection
		var last error
		w := newWriter(t, &out, false)
		for gc, err := range Run(ctx, w, Config{HeapBytes: minHeap, Collections: -1}) {
			if last = err; err != nil {
				continue
			}
			account = append(account, gc)
			if gc.Pauses[0].Kind == timeline.ConcurrentStart {
				if cancel(); !cancelled {
					break
				}
			}
		}
		cancel()
		must(t, w.Close())
		read := decode(t, out.Bytes())
		if end := read[len(read)-1]; end.Name != "G1Old" || len(end.Pauses) != 2 {
			t.Errorf("the recording ends with %s, of %d pauses", end.Name, len(end.Pauses))
		}
		if cancelled != errors.Is(last, context.Canceled) {
			t.Errorf("cancelled: %t, but the last error is %v", cancelled, last)
		}
		if !cancelled {
			read = read[:len(read)-1]
		}
		sameAccount(t, account, read)
	}
}

type fullDisk struct{}

var errFull = errors.New("no space left")

func (fullDisk) Write([]byte) (int, error) { return 0, errFull }

func TestFailureToWriteEndsTheRun(t *testing.T) {
	for _, out := range [][2]io.Writer{{fullDisk{}, nil}, {io.Discard, fullDisk{}}} {
		w := newWriter(t, out[0], false)
		var last error
		for _, last = range Run(t.Context(), w, Config{HeapBytes: minHeap, Collections: -1, Log: out[1]}) {
			continue
		}
		if !errors.Is(last, errFull) {
			t.Errorf("the run ended with %v", last)
		}
		_ = w.Close() // repeats the error
	}
}

func TestValidate(t *testing.T) {
	for want, c := range map[string]Config{
		"want g1 or shenandoah":            {Collector: "zgc"},
		"want 12, 17, 21 or 25":            {JDK: 11},
		"want one of steady, serial-copy,": {Scenario: "unknown"},
		"want 1 to 256":                    {Workers: -1},
		"want 1MiB to 1GiB":                {HeapBytes: 1000},
		"AOT":                              {AOT: true},
		"deduplication":                    {StringDedup: true, JDK: 17},
		"hot card cache":                   {NoHotCardCache: true},
		"only Shenandoah":                  {NoUpdateRefs: true},
	} {
		var last error
		for _, last = range Run(t.Context(), nil, c) {
			continue
		}
		if last == nil || !strings.Contains(last.Error(), want) {
			t.Errorf("%+v: error %v, want one with %q", c, last, want)
		}
	}
}

func TestMemoryDoesNotGrow(t *testing.T) {
	if testing.Short() {
		t.Skip("runs 1,200 collections")
	}
	for collector, collections := range map[Collector]int{G1: 1000, Shenandoah: 200} {
		w := newWriter(t, io.Discard, false)
		var inUse []uint64
		for gc, err := range Run(t.Context(), w, Config{Collector: collector, HeapBytes: minHeap, Collections: collections, Log: io.Discard}) {
			must(t, err)
			if int(gc.GCID) == collections/4 || int(gc.GCID) == collections-1 {
				var stats runtime.MemStats
				runtime.GC()
				runtime.ReadMemStats(&stats)
				inUse = append(inUse, stats.HeapAlloc)
			}
		}
		must(t, w.Close())
		if inUse[1] > inUse[0]+200<<10 {
			t.Errorf("%s: memory grew from %d to %d bytes", collector, inUse[0], inUse[1])
		}
	}
}

func BenchmarkRun(b *testing.B) {
	w, err := jfrwriter.NewWriter(io.Discard, nil)
	must(b, err)
	for _, err := range Run(b.Context(), w, Config{Workers: 8, HeapBytes: 2 << 20, Collections: b.N}) {
		must(b, err)
	}
	b.SetBytes(w.Size() / int64(b.N))
	must(b, w.Close())
}

// clocks returns the values of Config.RealTime to test. With -short that is only
// real time, in which the workers run in parallel for the race detector to watch.
func clocks() []bool {
	if testing.Short() {
		return []bool{true}
	}
	return []bool{false, true}
}
