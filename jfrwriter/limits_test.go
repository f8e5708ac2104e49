package jfrwriter_test

import (
	"bytes"
	"fmt"
	"io"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/testing/craft"
	"github.com/jfrkit/jfrkit/internal/testing/readtest"
	"github.com/jfrkit/jfrkit/jfrtest"
	"github.com/jfrkit/jfrkit/jfrwriter"
	"github.com/jfrkit/jfrkit/schema"
)

const smallChunk, smallOverrun = 16 << 10, 16 << 10

// wantSplit checks that the recording has one tick on each of n workers, in chunks that keep to smallOverrun.
func wantSplit(t *testing.T, recording []byte, n int) {
	t.Helper()
	chunks := headers(t, recording)
	for i, h := range chunks {
		if i > 0 && h.StartNanos <= chunks[i-1].StartNanos {
			t.Errorf("chunk %d starts no later than the one before", i)
		}
		if isFinal := h.Flags&wire.FlagFinal != 0; h.MetadataOffset > smallChunk+smallOverrun+4096 || isFinal && i < len(chunks)-1 {
			t.Errorf("chunk %d of %d has %d bytes of events and constants, and the flags %b", i, len(chunks), h.MetadataOffset, h.Flags)
		}
	}
	seen := make(map[int]bool)
	for _, ev := range jfrtest.Events[tick](t, recording) {
		if seen[ev.N] || ev.EventThread == nil || *ev.EventThread != worker(ev.N) {
			t.Fatalf("event %d comes twice, or on the thread %+v", ev.N, ev.EventThread)
		}
		seen[ev.N] = true
	}
	if len(seen) != n {
		t.Errorf("got %d events, want %d", len(seen), n)
	}
}

func TestManyBuffersMakeSeveralChunks(t *testing.T) {
	const threads = 5000
	var w *jfrwriter.Writer
	recording := record(t, &jfrwriter.Options{Start: epoch, ChunkBytes: smallChunk}, func(writer *jfrwriter.Writer) {
		w = writer
		w.SetOverrun(smallOverrun)
		ticks := register[tick](t, w)
		for i := range threads {
			must(t, ticks.Commit(w.NewThread(worker(i)), &tick{N: i, StartTime: epoch.Add(time.Duration(1+i%10) * time.Second)}))
		}
	})
	wantSplit(t, recording, threads)
	for i, h := range headers(t, recording) {
		if start := time.Unix(0, h.StartNanos).Sub(epoch); start > time.Second+time.Microsecond {
			t.Errorf("chunk %d starts at %v, after events that it holds", i, start)
		}
	}
	if w.Size() != int64(len(recording)) {
		t.Errorf("Size is %d, want %d", w.Size(), len(recording))
	}
}

// A gate is a destination that takes nothing until it is unlocked.
type gate struct {
	sync.Mutex
	out bytes.Buffer
}

func (g *gate) Write(p []byte) (int, error) {
	g.Lock()
	defer g.Unlock()
	return g.out.Write(p)
}

func TestChunkIsSplitWhileTheSinkStalls(t *testing.T) {
	const threads = 3000
	var sink gate
	sink.Lock()
	w := newWriter(t, &sink, &jfrwriter.Options{ChunkBytes: smallChunk})
	w.SetOverrun(smallOverrun)
	ticks := register[tick](t, w)
	var running sync.WaitGroup
	for i := range threads {
		running.Go(func() {
			th := w.NewThread(worker(i))
			if err := ticks.Commit(th, &tick{N: i}); err != nil || th.Close() != nil {
				t.Errorf("thread %d failed: %v", i, err)
			}
		})
	}
	const leastEach = 30 // bytes
	for w.Size() < threads*leastEach {
		runtime.Gosched()
	}
	sink.Unlock()
	running.Wait()
	must(t, w.Close())
	wantSplit(t, sink.out.Bytes(), threads)
}

// The keys in one buffer can stand for any amount of constants, so it must go to the chunk in time.
func TestBufferCountsTheConstantsThatItRefersTo(t *testing.T) {
	w := newWriter(t, io.Discard, nil)
	events, large := register[with[*schema.Class]](t, w), &with[*schema.Class]{V: &schema.Class{Name: strings.Repeat("x", 1<<20)}}
	must(t, events.Commit(nil, large))
	before := w.Size()
	for range 64 {
		must(t, events.Commit(nil, large))
	}
	if w.Size() == before {
		t.Error("the buffer refers to 64 MiB, and has not been passed on")
	}
}

func TestKnownConstantsCountAtEachUse(t *testing.T) {
	frame := schema.Frame{Class: "C", Method: strings.Repeat("m", 1<<20)}
	deep := &schema.StackTrace{}
	for range 65 {
		deep.Frames = append(deep.Frames, frame)
	}
	recording := record(t, nil, func(w *jfrwriter.Writer) {
		samples := register[schema.EventExecutionSample](t, w)
		for range 2 {
			wantError(t, samples.Commit(nil, &schema.EventExecutionSample{StackTrace: deep}), "larger than 64 MiB")
		}
		wantError(t, declare(t, w, builtIn(t, 21, "jdk.ExecutionSample")).Commit(nil, fields{"stackTrace": deep}), "larger than 64 MiB")
		must(t, samples.Commit(nil, &schema.EventExecutionSample{StackTrace: &schema.StackTrace{Frames: deep.Frames[:2]}}))
	})
	if got := jfrtest.Events[schema.EventExecutionSample](t, recording); len(got) != 1 || len(got[0].StackTrace.Frames) != 2 {
		t.Errorf("got %d events, want only the small one", len(got))
	}
}

func TestCopyRefusesWhatUnfoldsTooFar(t *testing.T) {
	for name, test := range map[string]struct {
		nodes, copied int
		links         func(key int) (left, right int) // the keys are from 1
		want          string
	}{
		"a chain":            {2100, 2048, func(key int) (int, int) { return key - 1, 0 }, "nest too deep"},
		"a chain to a cycle": {2100, 2048, func(key int) (int, int) { return max(key-1, 1), 0 }, "nest too deep"},
		"forks":              {30, 16, func(key int) (int, int) { return key - 1, key - 1 }, "larger than 64 MiB"},
		"forks to a cycle":   {30, 16, func(key int) (int, int) { return max(key-1, 1), key - 1 }, "larger than 64 MiB"},
	} {
		t.Run(name, func(t *testing.T) {
			c := craft.New(100)
			c.Struct("test.Node", "left *test.Node", "right *test.Node", "text java.lang.String")
			c.EventType("test.Tree", "startTime", "root *test.Node")
			for key := 1; key <= test.nodes; key++ {
				left, right := test.links(key)
				c.Constant("test.Node", key, left, right, strings.Repeat("x", 900))
				c.Event("test.Tree", craft.StartTicks, key)
			}
			copied := 0
			copier := newWriter(t, io.Discard, nil).NewCopier(nil)
			for e, err := range readtest.Bytes(t, c.Bytes()).Events() {
				must(t, err)
				if err := copier.Copy(e, nil); err != nil {
					wantError(t, err, test.want)
				} else {
					copied++
				}
			}
			if copied != test.copied {
				t.Errorf("%d events were copied, want %d", copied, test.copied)
			}
		})
	}
}

func TestFlatValuesCountAsNesting(t *testing.T) {
	text := &schema.Type{Name: "java.lang.String"}
	inPlace := func(name, field string, of *schema.Type) *schema.Type {
		return &schema.Type{Name: name, Fields: []schema.Field{{Name: field, Type: of}}}
	}
	typ := inPlace("jdk.types.StackFrame", "method", inPlace("jdk.types.Method", "type", inPlace("java.lang.Class", "name", text)))
	var value any = schema.Frame{Class: "C"}
	for i := range 64 {
		typ, value = inPlace(fmt.Sprint("test.Level", i), "inner", typ), fields{"inner": value}
	}
	typ.Super = "jdk.jfr.Event"
	wantError(t, declare(t, newWriter(t, io.Discard, nil), typ).Commit(nil, value.(fields)), "nest too deep")
}

func TestTypesStayWithinTheMetadataLimit(t *testing.T) {
	accepted := 0
	recording := record(t, nil, func(w *jfrwriter.Writer) {
		for i := range 5 {
			label := schema.Annotation{Name: "jdk.jfr.Label", Values: map[string][]string{"value": {strings.Repeat(fmt.Sprint(i), 7<<20)}}}
			events, err := w.Declare(&schema.Type{Name: fmt.Sprint("test.Wordy", i), Super: "jdk.jfr.Event", Annotations: schema.Annotations{label}}, nil)
			if err != nil {
				wantError(t, err, "more than the 31 MiB")
				continue
			}
			must(t, events.Commit(nil, nil))
			accepted++
		}
		must(t, register[tick](t, w).Commit(nil, &tick{}))
	})
	read := 0
	for _, err := range readtest.Bytes(t, recording).Events() {
		must(t, err)
		read++
	}
	if accepted != 4 || read != accepted+1 {
		t.Errorf("%d large types were accepted and %d events read, want 4 and 5", accepted, read)
	}
}

func liveBytes() int {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestBusyThreadStaysSmall(t *testing.T) {
	w := newWriter(t, io.Discard, nil)
	samples, events := register[schema.EventExecutionSample](t, w), register[with[string]](t, w)
	stacks := make([]*schema.StackTrace, 10_000)
	for i := range stacks {
		stacks[i] = stack(i, 4)
	}
	threads := make([]*jfrwriter.Thread, 8)
	for i := range threads {
		threads[i] = w.NewThread(worker(i))
		for _, s := range stacks {
			must(t, samples.Commit(threads[i], &schema.EventExecutionSample{StackTrace: s}))
		}
	}
	must(t, w.Flush())
	wantError(t, events.Commit(threads[0], &with[string]{V: strings.Repeat("x", 64<<20)}), "larger than")

	before := liveBytes()
	for _, th := range threads {
		must(t, th.Close())
	}
	if each := (before - liveBytes()) / len(threads); each > 256<<10 {
		t.Errorf("a thread held %d KiB", each>>10)
	}
	runtime.KeepAlive(stacks)
}
