package jfrreader_test

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/jfrkit/jfrkit/internal/format/encode"
	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/testing/craft"
	"github.com/jfrkit/jfrkit/internal/testing/livetest"
	"github.com/jfrkit/jfrkit/internal/testing/testenv"
	"github.com/jfrkit/jfrkit/jfrreader"
)

// TestPipeIsNotHeldBack would hang if the reader waited for more than a chunk: the next is written only once it has come.
func TestPipeIsNotHeldBack(t *testing.T) {
	jvm := fixture(t, "types-jdk25")
	for name, chunk := range map[string][]byte{
		"ours": series(1)[0], "a JVM's": jvm, "format 0.9": craft.OldSample().Bytes(),
		"gzip": gzipped(series(1)[0]), "zstd": zstdised(jvm),
	} {
		in, out, err := os.Pipe()
		testenv.Must(t, err)
		stop := context.AfterFunc(patience(t), func() { out.Close() })
		go out.Write(chunk) //nolint:errcheck // the count of chunks shows a failure
		chunks := 0
		for range sound(must(jfrreader.NewReader(in, nil)).Chunks()) {
			if chunks++; chunks < 3 {
				go out.Write(chunk) //nolint:errcheck // as above
			} else if stop() {
				out.Close()
			}
		}
		if in.Close(); chunks != 3 {
			t.Errorf("%s: got %d chunks", name, chunks)
		}
	}
}

func TestNewChunkIsNoDamage(t *testing.T) {
	flushes := livetest.Flushes(slices.Concat(series(2)...))
	begun := wire.Header{Major: 2, Minor: 1, Size: wire.HeaderSize, StartNanos: flushes[0].Header.End(), TicksPerSecond: 1e9, State: 1, Flags: 1}.Append(nil)
	for size, notes := range map[int]int{0: 0, len(begun): 1, len(begun) + 4: 1} {
		dir := writeAll(t, flushes[:1])
		testenv.Must(t, os.WriteFile(flushes[1].Path(dir), append(begun, 4, 99, 1, 1)[:size], 0o666))
		var damage []*jfrreader.FormatError
		events, err := gather(must(jfrreader.Open(filepath.Dir(dir), goOn(&damage))).Events())
		if err != nil || len(events) != 1 || len(damage) != notes || notes > 0 && (!errors.Is(damage[0], jfrreader.ErrUnfinished) || damage[0].Lost > 0) {
			t.Errorf("%d bytes: got %d events, damage %v, error %v", size, len(events), damage, err)
		}
	}
}

func TestEventsAheadOfTheirConstants(t *testing.T) {
	c := craft.New(2)
	c.Header.Minor, c.Header.State = 1, 3
	c.Struct("java.lang.Class", "name java.lang.String")
	c.EventType("test.Made", "startTime", "class *java.lang.Class")
	c.Constant("java.lang.Class", 1, "Known")
	recording := c.Bytes()
	for _, key := range []int{1, 0, 2, 2} {
		recording = encode.AppendRecord(recording, c.ID("test.Made"), craft.Values(craft.StartTicks, key))
	}
	var damage []*jfrreader.FormatError
	events, err := gather(must(jfrreader.FromBytes(recording, goOn(&damage))).Events())
	if err != nil || len(events) != 4 || len(damage) != 1 || errors.Is(damage[0], jfrreader.ErrUnfinished) {
		t.Fatalf("got %d events, damage %v, error %v", len(events), damage, err)
	}
	checkErrorHas(t, damage[0], "is null in 2 events")
}

func TestFaultsOfWriters(t *testing.T) {
	for name, test := range map[string]struct {
		events int
		want   string
	}{
		"placeholder-size": {10, "their stacks and threads were never written"},
		"no-metadata":      {0, "stopped before the chunk's metadata"},
		"short-event":      {1, "jdk.GarbageCollection is short: its record ends before the field longestPause"},
	} {
		recording := testenv.ReadFile(t, testenv.Shared(t, "recordings/faults/"+name+".jfr"))
		var damage []*jfrreader.FormatError
		o := goOn(&damage)
		o.MaxChunkBytes = 1 << 20
		events, _ := gather(must(jfrreader.FromBytes(slices.Concat(recording, series(1)[0]), o)).Events())
		if len(events) != test.events+1 || len(damage) != 1 || damage[0].Lost > int64(len(recording)) {
			t.Fatalf("%s: got %d events, damage %v", name, len(events), damage)
		}
		checkErrorHas(t, damage[0], test.want)
		checkEqual(t, errors.Is(damage[0], io.ErrUnexpectedEOF), name == "placeholder-size")
	}
}
