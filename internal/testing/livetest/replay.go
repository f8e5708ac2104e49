// Package livetest gives tests a running JVM: a real one, or the replay of a recording flush by flush.
package livetest

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/testing/testenv"
)

// A Flush is the state of a chunk's file after one flush.
type Flush struct {
	Chunk  int // counting from 0
	Header wire.Header
	whole  []byte
}

// Flushes returns those by which a JVM wrote a recording. The last is marked as final.
func Flushes(recording []byte) (all []Flush) {
	for chunk := 0; len(recording) > 0; chunk++ {
		h := wire.ParseHeader(recording)
		data, first := recording[:h.Size], len(all)
		recording = recording[h.Size:]
		h.Flags &^= wire.FlagFinal
		for ok := true; ok; h, ok = wire.FlushBefore(data[:h.Size-1], 0, math.MaxInt64) {
			all = slices.Insert(all, first, Flush{chunk, h, data})
		}
	}
	all[len(all)-1].Header.Flags |= wire.FlagFinal
	return all
}

// Repository returns an empty repository of a process that does not exist.
func Repository(t testing.TB) string {
	dir := filepath.Join(t.TempDir(), "2026_01_31_12_00_00_0")
	testenv.Must(t, os.Mkdir(dir, 0o777))
	return dir
}

// Path returns the file of the flush's chunk.
func (f Flush) Path(dir string) string {
	return filepath.Join(dir, fmt.Sprintf("2026_01_31_12_00_00_%d.jfr", 8+f.Chunk)) // whose order as text is wrong from the third on
}

// Write brings the chunk's file up to the flush. As with a JVM, the file has more than its header says.
func (f Flush) Write(t testing.TB, dir string) {
	file, err := os.OpenFile(f.Path(dir), os.O_WRONLY|os.O_CREATE, 0o666)
	testenv.Must(t, err)
	if info, err := file.Stat(); err == nil && info.Size() == 0 {
		begun := f.Header
		begun.Size, begun.CheckpointOffset, begun.MetadataOffset, begun.DurationNanos, begun.State = wire.HeaderSize, 0, 0, 0, 1
		_, err = file.Write(append(begun.Append(nil), f.whole[wire.HeaderSize:]...))
		testenv.Must(t, err)
	}
	_, err = file.WriteAt(f.Header.Append(nil), 0)
	testenv.Must(t, cmp.Or(err, file.Close()))
}
