package jfrwriter_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/jfrreader"
	"github.com/jfrkit/jfrkit/jfrtest"
	"github.com/jfrkit/jfrkit/jfrwriter"
	"github.com/jfrkit/jfrkit/schema"
)

func TestGoroutinesAcrossRotations(t *testing.T) {
	const goroutines, each = 16, 5000
	recording := record(t, &jfrwriter.Options{ChunkBytes: 32 << 10, FlushEvery: time.Millisecond}, func(w *jfrwriter.Writer) {
		var wg sync.WaitGroup
		for g := range goroutines {
			wg.Go(func() {
				ticks, err := jfrwriter.Register[tick](w)
				th, own := w.NewThread(worker(g)), worker(g)
				for i := 0; i < each && err == nil; i++ {
					switch {
					case g%4 == 0:
						err = ticks.Commit(nil, &tick{N: g*each + i, EventThread: &own})
					case i%1000 == 999:
						err = ticks.Commit(th, &tick{N: g*each + i})
						th.Close()
						th = w.NewThread(own)
					default:
						err = ticks.CommitSince(th, w.Begin(), &tick{N: g*each + i})
					}
				}
				if err != nil {
					t.Error(err)
				}
			})
		}
		wg.Wait()
	})
	var next [goroutines]int
	for _, ev := range jfrtest.Events[tick](t, recording) {
		g := ev.N / each
		if ev.N%each != next[g] || ev.EventThread == nil || *ev.EventThread != worker(g) {
			t.Fatalf("goroutine %d: got event %d on %+v, want event %d", g, ev.N%each, ev.EventThread, next[g])
		}
		next[g]++
	}
	for g, n := range next {
		if n != each {
			t.Errorf("goroutine %d has %d events, want %d", g, n, each)
		}
	}
	if chunks := checkChunkTimes(t, recording); len(chunks) < 20 {
		t.Errorf("only %d chunks", len(chunks))
	}
}

func TestCloseKeepsEveryAcceptedEvent(t *testing.T) {
	for range 300 { // the moment of the race is short
		closeWhileCommitting(t)
	}
}

func closeWhileCommitting(t *testing.T) {
	var accepted [4]int
	var running, started sync.WaitGroup
	recording := record(t, &jfrwriter.Options{ChunkBytes: 64 << 10}, func(w *jfrwriter.Writer) {
		ticks := register[tick](t, w)
		started.Add(len(accepted))
		for g := range accepted {
			running.Go(func() {
				th := w.NewThread(worker(g))
				started.Done()
				for ticks.Commit(th, &tick{}) == nil {
					accepted[g]++
				}
			})
		}
		started.Wait()
	})
	running.Wait()
	if got, want := len(jfrtest.Events[tick](t, recording)), accepted[0]+accepted[1]+accepted[2]+accepted[3]; got != want {
		t.Errorf("%d events were accepted and %d written", want, got)
	}
}

func TestThreadsCloseWhileChunksEnd(t *testing.T) {
	const goroutines, threadsEach = 4, 2000
	recording := record(t, nil, func(w *jfrwriter.Writer) {
		ticks := register[tick](t, w)
		var running sync.WaitGroup
		for g := range goroutines {
			running.Go(func() {
				for i := range threadsEach {
					th := w.NewThread(worker(g))
					err := ticks.Commit(th, &tick{N: i})
					if i%20 == 0 {
						err = errors.Join(err, w.Flush())
					}
					if err := errors.Join(err, th.Close()); err != nil {
						t.Error(err)
						return
					}
				}
			})
		}
		running.Wait()
	})
	if got := len(jfrtest.Events[tick](t, recording)); got != goroutines*threadsEach {
		t.Errorf("%d events were written, want %d", got, goroutines*threadsEach)
	}
}

// checkChunkTimes checks that chunks abut, start apart and share one clock.
func checkChunkTimes(t *testing.T, recording []byte) []wire.Header {
	t.Helper()
	chunks := headers(t, recording)
	for i, h := range chunks {
		if h.DurationNanos <= 0 || h.StartTicks != h.StartNanos || h.TicksPerSecond != 1e9 ||
			i > 0 && h.StartNanos != chunks[i-1].StartNanos+chunks[i-1].DurationNanos {
			t.Fatalf("chunk %d has the times %+v", i, h)
		}
	}
	return chunks
}

func TestRotationBySize(t *testing.T) {
	const limit = 50_000
	var w *jfrwriter.Writer
	recording := record(t, &jfrwriter.Options{Start: epoch, ChunkBytes: limit}, func(writer *jfrwriter.Writer) {
		w = writer
		ticks := register[tick](t, w)
		for i := range 20_000 {
			must(t, ticks.Commit(nil, &tick{StartTime: epoch, N: i})) // time stands still
		}
	})
	chunks := checkChunkTimes(t, recording)
	for i, h := range chunks[:len(chunks)-1] {
		if h.CheckpointOffset < limit || h.CheckpointOffset > limit*5/4 || h.Flags&wire.FlagFinal != 0 {
			t.Errorf("chunk %d has %d bytes of events and the flags %b", i, h.CheckpointOffset, h.Flags)
		}
	}
	if len(chunks) < 5 || w.Size() != int64(len(recording)) {
		t.Errorf("%d chunks of %d bytes, and Size is %d", len(chunks), len(recording), w.Size())
	}
}

func TestRotationByEventTime(t *testing.T) {
	recording := record(t, &jfrwriter.Options{Start: epoch, FlushEvery: 10 * time.Second}, func(w *jfrwriter.Writer) {
		ticks := register[tick](t, w)
		for i := range 35 {
			must(t, ticks.Commit(nil, &tick{StartTime: epoch.Add(time.Duration(i) * time.Second), Duration: time.Second}))
		}
	})
	var got []time.Duration
	for _, h := range checkChunkTimes(t, recording) {
		got = append(got, time.Duration(h.DurationNanos))
	}
	if want := "[10s 10s 10s 5s]"; fmt.Sprint(got) != want {
		t.Errorf("chunks last %v, want %v", got, want)
	}
}

func TestRotationByClock(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var out bytes.Buffer
		w := newWriter(t, &out, &jfrwriter.Options{FlushEvery: time.Minute})
		th, start := w.NewThread(mainThread), w.Begin()
		time.Sleep(time.Second)
		must(t, register[tick](t, w).CommitSince(th, start, &tick{}))
		time.Sleep(time.Hour) // idle intervals write nothing
		synctest.Wait()
		wantEvents(t, out.Bytes(), tick{StartTime: w.Start(), Duration: time.Second, EventThread: &mainThread})
		if chunks := headers(t, out.Bytes()); len(chunks) != 1 || chunks[0].DurationNanos != int64(time.Minute) {
			t.Errorf("got chunks %+v, want one of a minute", chunks)
		}
	})
}

func TestSameCallsGiveSameBytes(t *testing.T) {
	write := func() []byte {
		return record(t, &jfrwriter.Options{Start: epoch, ChunkBytes: 10_000, FlushEvery: time.Millisecond}, func(w *jfrwriter.Writer) {
			threads := []*jfrwriter.Thread{nil, w.NewThread(worker(0)), w.NewThread(worker(1))}
			events, samples := register[everything](t, w), register[schema.EventExecutionSample](t, w)
			for i := range 2000 {
				must(t, samples.CommitSince(threads[i%3], w.Begin(), &schema.EventExecutionSample{StackTrace: stack(i%300, 4)}))
			}
			must(t, events.Commit(nil, fullEvent()))
		})
	}
	if first, second := write(), write(); !bytes.Equal(first, second) {
		t.Error("two runs differ")
	}
}

// The writer forgets its constants from time to time, which must not show.
func TestKeysKeepTheirMeaning(t *testing.T) {
	const events, distinct = 6000, 5000
	path := func(i int) string { return fmt.Sprintf("%02000d", i%distinct) }
	r, err := jfrreader.FromBytes(record(t, &jfrwriter.Options{Start: epoch, ChunkBytes: 1 << 20}, func(w *jfrwriter.Writer) {
		routes := register[routed](t, w)
		for i := range events {
			must(t, routes.Commit(nil, &routed{Route: &route{Path: path(i)}}))
		}
	}), nil)
	must(t, err)
	defer r.Close()
	meanings, i := make(map[uint64]string), 0
	for e, err := range r.Events() {
		must(t, err)
		key, _ := e.Field("route").Key()
		got := e.Field("route").Field("path").String()
		if before, ok := meanings[key]; got != path(i) || ok && before != got {
			t.Fatalf("event %d has the wrong constant, or key %#x has a new meaning", i, key)
		}
		meanings[key] = got
		i++
	}
	if i != events || len(meanings) == distinct {
		t.Errorf("%d events have %d keys; want %d events, and the table to have filled up", i, len(meanings), events)
	}
}

func TestSlowSinkBlocksCommit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		reader, pipe := io.Pipe()
		w := newWriter(t, pipe, &jfrwriter.Options{ChunkBytes: 1000})
		ticks := register[tick](t, w)
		var committed atomic.Int32
		const events = 1000
		go func() {
			for committed.Load() < events && ticks.Commit(nil, &tick{}) == nil {
				committed.Add(1)
			}
			pipe.CloseWithError(w.Close())
		}()
		synctest.Wait()
		if n := committed.Load(); n > events/4 {
			t.Errorf("%d events were taken while the sink took nothing", n)
		}
		recording, err := io.ReadAll(reader)
		must(t, err)
		if got := len(jfrtest.Events[tick](t, recording)); got != events {
			t.Errorf("got %d events, want %d", got, events)
		}
	})
}

func TestFakeClockAfterRealOne(t *testing.T) {
	outside := newWriter(t, io.Discard, nil)
	for range 100 {
		for end := time.Now().Add(time.Millisecond); time.Now().Before(end); {
			outside.Begin()
		}
		synctest.Test(t, func(t *testing.T) {
			w := newWriter(t, io.Discard, nil)
			start := w.Begin()
			time.Sleep(time.Second)
			if got := time.Duration(w.Begin() - start); got != time.Second {
				t.Fatalf("a second lasted %v", got)
			}
		})
	}
}
