package jfrwriter_test

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/jfrwriter"
	"github.com/jfrkit/jfrkit/schema"
)

var (
	epoch      = time.Date(2025, time.March, 1, 12, 0, 0, 0, time.UTC)
	mainThread = schema.Thread{OSName: "main", OSThreadID: 7, JavaName: "main", JavaThreadID: 1, Group: "main"}
)

type route struct {
	_    struct{} `jfr:"test.Route"`
	Path string
	Port int32
}

type routed struct {
	_         struct{} `jfr:"test.Routed"`
	StartTime time.Time
	Route     *route
}

type tick struct {
	_           struct{} `jfr:"test.Tick"`
	StartTime   time.Time
	Duration    time.Duration
	EventThread *schema.Thread
	N           int
}

func worker(i int) schema.Thread {
	return schema.Thread{OSName: fmt.Sprintf("GC Thread#%d", i), OSThreadID: int64(100 + i)}
}

// stack returns a different stack for each seed.
func stack(seed, depth int) *schema.StackTrace {
	s := &schema.StackTrace{Truncated: seed%5 == 4}
	for i := range depth {
		s.Frames = append(s.Frames, schema.Frame{
			Class: fmt.Sprintf("com/example/C%d", (seed+i)%50), Method: fmt.Sprintf("m%d", i),
			Descriptor: "(I[Ljava/lang/String;)V", Type: "JIT compiled", Line: int32(seed + 1), BytecodeIndex: int32(i),
		})
	}
	return s
}

func must(t testing.TB, err error) {
	if err != nil {
		t.Helper()
		t.Fatal(err)
	}
}

func newWriter(t testing.TB, out io.Writer, o *jfrwriter.Options) *jfrwriter.Writer {
	t.Helper()
	w, err := jfrwriter.NewWriter(out, o)
	must(t, err)
	t.Cleanup(func() { w.Close() })
	return w
}

func register[T any](t testing.TB, w *jfrwriter.Writer) *jfrwriter.EventType[T] {
	t.Helper()
	events, err := jfrwriter.Register[T](w)
	must(t, err)
	return events
}

// record returns what f writes.
func record(t testing.TB, o *jfrwriter.Options, f func(*jfrwriter.Writer)) []byte {
	t.Helper()
	var out bytes.Buffer
	w := newWriter(t, &out, o)
	f(w)
	must(t, w.Close())
	return out.Bytes()
}

// save returns the path of a file that holds the recording.
func save(t testing.TB, recording []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "test.jfr")
	must(t, os.WriteFile(path, recording, 0o666))
	return path
}

// headers returns the header of each chunk.
func headers(t testing.TB, recording []byte) []wire.Header {
	t.Helper()
	var all []wire.Header
	for len(recording) > 0 {
		h := wire.ParseHeader(recording)
		if !bytes.HasPrefix(recording, []byte(wire.Magic)) || !h.Finished() || h.Size > int64(len(recording)) {
			t.Fatalf("chunk %d is not whole: %+v", len(all), h)
		}
		all, recording = append(all, h), recording[h.Size:]
	}
	return all
}
