package jfrwriter_test

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"github.com/jfrkit/jfrkit/jfrreader"
	"github.com/jfrkit/jfrkit/jfrtest"
	"github.com/jfrkit/jfrkit/jfrwriter"
)

var errDisk = errors.New("disk trouble")

// A faultySink lets the first chunk through and fails once, in the given way, on the second.
type faultySink struct {
	fault  string
	writes int
}

func (s *faultySink) failAt(step string) error {
	if s.fault == step && s.writes == 2 {
		s.fault = ""
		return errDisk
	}
	return nil
}

func (s *faultySink) Write(p []byte) (int, error) {
	if s.writes++; s.failAt("short write") != nil {
		return len(p) / 2, nil
	}
	return len(p), s.failAt("write")
}

func (s *faultySink) Flush() error { return s.failAt("flush") }
func (s *faultySink) Sync() error  { return s.failAt("sync") }

func TestErrorsStick(t *testing.T) {
	for fault, want := range map[string]error{"write": errDisk, "short write": io.ErrShortWrite, "flush": errDisk, "sync": errDisk} {
		sink := &faultySink{fault: fault}
		w := newWriter(t, sink, nil)
		ticks, th := register[tick](t, w), w.NewThread(mainThread)
		must(t, ticks.Commit(th, &tick{}))
		must(t, w.Flush())
		must(t, ticks.Commit(th, &tick{}))
		for i, err := range []error{
			w.Flush(), ticks.Commit(th, &tick{}), ticks.CommitSince(nil, w.Begin(), &tick{}),
			try[routed](w), w.Flush(), th.Close(), w.Close(), w.Close(),
		} {
			if !errors.Is(err, want) {
				t.Errorf("failed %s: call %d returned %v, want %v", fault, i, err, want)
			}
		}
		if sink.writes != 2 {
			t.Errorf("failed %s: the sink got %d writes, want none after the second", fault, sink.writes)
		}
	}
}

func TestBackgroundErrorsSurface(t *testing.T) {
	for _, options := range []jfrwriter.Options{{ChunkBytes: 100}, {FlushEvery: time.Second}} {
		synctest.Test(t, func(t *testing.T) {
			w := newWriter(t, &faultySink{fault: "write"}, &options)
			ticks := register[tick](t, w)
			var err error
			for i := 0; i < 100 && err == nil; i++ {
				err = ticks.Commit(nil, &tick{})
				time.Sleep(time.Second)
			}
			if !errors.Is(err, errDisk) {
				t.Errorf("with %+v, Commit returned %v", options, err)
			}
		})
	}
}

func TestErrorInLastChunk(t *testing.T) {
	w := newWriter(t, &faultySink{fault: "write", writes: 1}, nil)
	if err := w.Close(); !errors.Is(err, errDisk) {
		t.Errorf("Close returned %v", err)
	}
}

func TestUseAfterClose(t *testing.T) {
	w := newWriter(t, io.Discard, nil)
	ticks, closed, open := register[tick](t, w), w.NewThread(mainThread), w.NewThread(mainThread)
	must(t, closed.Close())
	errs := []error{ticks.Commit(closed, &tick{})}
	must(t, ticks.Commit(open, &tick{}))
	must(t, w.Close())
	for i, err := range append(errs, ticks.Commit(open, &tick{}), w.Flush(), try[routed](w)) {
		if !errors.Is(err, fs.ErrClosed) {
			t.Errorf("call %d returned %v", i, err)
		}
	}
	must(t, errors.Join(closed.Close(), open.Close(), w.Close()))
}

func TestFlushReachesThroughBuffersAndPipes(t *testing.T) {
	var out bytes.Buffer
	w := newWriter(t, bufio.NewWriterSize(&out, 1<<20), &jfrwriter.Options{Start: epoch})
	jfrtest.Commit(t, w, tick{StartTime: epoch})
	must(t, w.Flush())
	wantEvents(t, out.Bytes(), tick{StartTime: epoch})

	reader, pipe, err := os.Pipe()
	must(t, err)
	defer reader.Close()
	defer pipe.Close()
	go io.Copy(io.Discard, reader) //nolint:errcheck // ends when the pipe closes
	w = newWriter(t, struct{ *os.File }{pipe}, nil)
	jfrtest.Commit(t, w, tick{})
	must(t, w.Flush()) // although a pipe cannot sync
}

func TestCreateNamesTheFile(t *testing.T) {
	_, err := jfrwriter.Create(filepath.Join(t.TempDir(), "absent", "out.jfr"), nil)
	wantError(t, err, "out.jfr")
}

const childFileVariable = "JFRWRITER_TEST_FILE"

// child returns a command that runs the current test again, with the name of a file to write.
func child(t *testing.T) (cmd *exec.Cmd, file string) {
	file = filepath.Join(t.TempDir(), "child.jfr")
	cmd = exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), childFileVariable+"="+file)
	return cmd, file
}

// writeUntilFailure commits numbered events, and prints their count after each flush.
func writeUntilFailure(t *testing.T, file string) error {
	w, err := jfrwriter.Create(file, &jfrwriter.Options{ChunkBytes: 20_000})
	must(t, err)
	ticks, th := register[tick](t, w), w.NewThread(mainThread)
	for n := 1; err == nil; n++ {
		if err = ticks.Commit(th, &tick{N: n}); err == nil && n%2500 == 0 {
			if err = w.Flush(); err == nil {
				fmt.Println(n)
			}
		}
	}
	return w.Close()
}

// countTicks checks that the file holds the events 1 to n, and returns n.
func countTicks(t *testing.T, file string, o *jfrreader.Options) (n int) {
	t.Helper()
	r, err := jfrreader.Open(file, o)
	must(t, err)
	defer r.Close()
	for ev, err := range jfrreader.All[tick](r) {
		must(t, err)
		if n++; ev.N != n {
			t.Fatalf("event %d has the number %d", n, ev.N)
		}
	}
	return n
}

func TestFlushedEventsSurviveKill(t *testing.T) {
	if file := os.Getenv(childFileVariable); file != "" {
		t.Fatal(writeUntilFailure(t, file))
	}
	cmd, file := child(t)
	progress, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	var flushed int
	for lines := 1; ; lines++ {
		if _, err := fmt.Fscanln(progress, &flushed); err != nil {
			break
		}
		if lines == 5 {
			must(t, cmd.Process.Kill())
		}
	}
	if err := cmd.Wait(); err == nil || flushed < 5*2500 {
		t.Fatalf("the writer ended by itself after %d events: %v", flushed, err)
	}
	// The kill may have cut a later chunk.
	if got := countTicks(t, file, &jfrreader.Options{OnDamage: func(*jfrreader.FormatError) error { return nil }}); got < flushed {
		t.Errorf("%d events were flushed and %d are readable", flushed, got)
	}
}
