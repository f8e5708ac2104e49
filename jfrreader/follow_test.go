package jfrreader_test

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/jfrkit/jfrkit/internal/testing/craft"
	"github.com/jfrkit/jfrkit/internal/testing/livetest"
	"github.com/jfrkit/jfrkit/internal/testing/testenv"
	"github.com/jfrkit/jfrkit/jfrreader"
)

func follow(t *testing.T, dir string, o *jfrreader.Options) *jfrreader.Reader {
	t.Helper()
	r, err := jfrreader.Follow(patience(t), dir, o)
	testenv.Must(t, err)
	t.Cleanup(func() { r.Close() })
	return r
}

func writeAll(t *testing.T, flushes []livetest.Flush) (dir string) {
	dir = livetest.Repository(t)
	for _, f := range flushes {
		f.Write(t, dir)
	}
	return dir
}

func describeChunk(c *jfrreader.Chunk) (lines []string) {
	for e := range sound(c.Events()) {
		if e.Name() != "jdk.ClassLoaderStatistics" { // whose loaders the JVM writes some flushes later
			lines = append(lines, describeEvent(e, 6))
		}
	}
	return lines
}

func TestFollowGivesEachFlushOnce(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"multichunk-jdk17", "jdk25-g1-safepoint"} {
		recording := fixture(t, name)
		var got, want []string
		for c := range sound(strictReader(t, recording).Chunks()) {
			want = append(want, describeChunk(c)...)
		}
		flushes := livetest.Flushes(recording)
		if len(flushes) < 4 {
			t.Fatalf("%s has only %d flushes", name, len(flushes))
		}
		dir, size := writeAll(t, flushes[:1]), 0
		reached := time.Unix(0, flushes[0].Header.StartNanos).UTC()
		for c := range sound(follow(t, dir, nil).Chunks()) {
			got, size = append(got, describeChunk(c)...), size+int(c.Size())
			checkEqual(t, c.Start(), reached)
			reached = time.Unix(0, flushes[0].Header.End()).UTC()
			checkEqual(t, c.Start().Add(c.Duration()), reached)
			if flushes = flushes[1:]; len(flushes) > 0 {
				flushes[0].Write(t, dir)
			}
		}
		checkEqual(t, got, want)
		checkEqual(t, size, len(recording))
	}
}

func TestFollowFromAndTo(t *testing.T) {
	t.Parallel()
	recording := fixture(t, "jdk25-g1-safepoint")
	flushes := livetest.Flushes(recording)
	from := time.Unix(0, flushes[1].Header.End()).UTC()
	var want []string
	for c := range sound(strictReader(t, recording).Chunks()) {
		want = describeChunk(c)
	}
	chunks := 0
	for c := range sound(follow(t, writeAll(t, flushes), &jfrreader.Options{From: from.Add(1)}).Chunks()) {
		got := describeChunk(c)
		checkEqual(t, c.Start(), from)
		checkEqual(t, got, want[len(want)-len(got):]) // with the constants of the flushes before
		chunks++
	}
	checkEqual(t, chunks, 1)

	// It ends without the JVM.
	got, err := gather(follow(t, writeAll(t, flushes[:3]), &jfrreader.Options{To: from}).Chunks())
	testenv.Must(t, err)
	checkEqual(t, len(got), 1)
}

// series returns chunks of ten seconds that follow each other, each with one event that has its number.
func series(n int) (chunks [][]byte) {
	for i := range n {
		c := craft.New(2)
		c.Header.Minor, c.Header.StartNanos = 1, c.Header.StartNanos+int64(i)*c.Header.DurationNanos
		c.EventType("test.Numbered", "startTime", "number long")
		c.Event("test.Numbered", craft.StartTicks, i)
		chunks = append(chunks, c.Bytes())
	}
	return chunks
}

func TestFollowReportsDeletedChunks(t *testing.T) {
	t.Parallel()
	const n = 100 // more than are held open
	flushes := livetest.Flushes(slices.Concat(series(n)...))
	dir, open := writeAll(t, flushes[:n-4]), flushes[n-4]
	open.Header.State = 1
	open.Write(t, dir)
	var damage []*jfrreader.FormatError
	var got, want []int
	for e := range sound(jfrreader.All[numbered](follow(t, dir, goOn(&damage)), "Numbered")) {
		if got = append(got, e.Number); e.Number == 0 {
			for _, f := range flushes[:80] {
				testenv.Must(t, os.Remove(f.Path(dir)))
			}
		} else if e.Number == n-4 {
			flushes[n-1].Write(t, dir) // and the two before it came and went unseen
			flushes[n-4].Write(t, dir)
		}
	}
	for i := range n {
		if i <= 64 || i >= 80 && i < n-3 || i == n-1 {
			want = append(want, i)
		}
	}
	checkEqual(t, got, want)
	if len(damage) != 2 || !errors.Is(damage[0], jfrreader.ErrGap) {
		t.Fatalf("got damage %v", damage)
	}
	checkErrorHas(t, damage[0], flushes[80].Path(dir)+": a gap of 2m30s")
	checkErrorHas(t, damage[1], "a gap of 20s")
}

func TestFollowEnds(t *testing.T) {
	t.Parallel()
	flushes := livetest.Flushes(fixture(t, "jdk25-g1-safepoint"))
	rewriting, shrunk := flushes[2], flushes[0]
	rewriting.Header.State = 255
	for name, test := range map[string]struct {
		then func(dir string, cancel func())
		want error
	}{
		"cancelled": {func(_ string, cancel func()) { cancel() }, context.Canceled},
		"deleted":   {func(dir string, _ func()) { os.RemoveAll(dir) }, jfrreader.ErrUnfinished},
		"deleted while the header is rewritten": {func(dir string, _ func()) {
			rewriting.Write(t, dir)
			os.RemoveAll(dir)
		}, jfrreader.ErrUnfinished},
		"cut short": {func(dir string, _ func()) {
			last := flushes[len(flushes)-1]
			testenv.Must(t, os.Truncate(last.Path(dir), last.Header.Size-1))
			last.Write(t, dir)
		}, io.ErrUnexpectedEOF},
		"shrunk": {func(dir string, _ func()) { shrunk.Write(t, dir) }, nil},
	} {
		ctx, cancel := context.WithCancel(patience(t))
		dir := writeAll(t, flushes[:2])
		r, err := jfrreader.Follow(ctx, dir, nil)
		testenv.Must(t, err)
		chunks := 0
		for _, err = range r.Chunks() {
			if err == nil {
				chunks++
				test.then(dir, cancel)
			}
		}
		if cancel(); chunks != 1 || err == nil || test.want != nil && !errors.Is(err, test.want) {
			t.Errorf("%s: got %d chunks, and then %v", name, chunks, err)
		}
	}
}

func TestFollowRefusals(t *testing.T) {
	t.Parallel()
	if _, err := jfrreader.Follow(t.Context(), filepath.Join(t.TempDir(), "absent"), nil); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
	for want, content := range map[string][]byte{
		"format 0.9":           craft.OldSample().Bytes(),
		"not a chunk":          make([]byte, 100),
		"chunk size limit exc": series(1)[0],
	} {
		dir := livetest.Repository(t)
		testenv.Must(t, os.WriteFile(filepath.Join(dir, "a.jfr"), content, 0o666))
		_, err := gather(follow(t, dir, &jfrreader.Options{MaxChunkBytes: 100}).Chunks())
		checkErrorHas(t, err, "a.jfr: "+want)
	}
}

func TestFollowReadsAllChunksOfAFile(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	testenv.Must(t, os.WriteFile(filepath.Join(dir, "dump.jfr"), slices.Concat(series(3)...), 0o666))
	got, err := gather(jfrreader.All[numbered](follow(t, dir, &jfrreader.Options{To: craft.Start.Add(25 * time.Second)}), "Numbered"))
	testenv.Must(t, err)
	checkEqual(t, got, []numbered{{Number: 0}, {Number: 1}, {Number: 2}})
}

func TestFollowLeavesAKilledJVMForTheNext(t *testing.T) {
	t.Parallel()
	flushes := livetest.Flushes(slices.Concat(series(2)...))
	flushes[0].Header.State = 1
	base := filepath.Dir(writeAll(t, flushes[:1]))
	var got []int
	for e := range sound(jfrreader.All[numbered](follow(t, base, nil), "Numbered")) {
		if got = append(got, e.Number); e.Number == 0 {
			testenv.Must(t, os.Rename(writeAll(t, flushes[1:]), filepath.Join(base, "2026_01_31_12_05_00_0")))
		}
	}
	checkEqual(t, got, []int{0, 1})
}

func TestFollowAJVMThatWritesWholeChunks(t *testing.T) {
	t.Parallel()
	dir, recording := livetest.Repository(t), fixture(t, "jdk11-g1-steady")
	name := filepath.Join(dir, "2026_01_31_12_00_00")
	testenv.Must(t, errors.Join(os.WriteFile(name+".jfr", nil, 0o666), os.WriteFile(name+".part", nil, 0o666)))
	r := follow(t, dir, nil)
	testenv.Must(t, errors.Join(os.WriteFile(name+".part", recording, 0o666), os.Rename(name+".part", name+".jfr"), os.RemoveAll(dir)))
	got, err := describeAll(r, 2)
	testenv.Must(t, err)
	checkEqual(t, got, must(describeAll(strictReader(t, recording), 2)))
}

func TestFollowIgnoresTheProbeOfAStartingJVM(t *testing.T) {
	t.Parallel()
	probe := livetest.Repository(t)
	r := follow(t, filepath.Dir(probe), nil)
	testenv.Must(t, os.Remove(probe))
	testenv.Must(t, os.Rename(writeAll(t, livetest.Flushes(series(1)[0])), probe))
	checkEqual(t, must(gather(jfrreader.All[numbered](r, "Numbered"))), []numbered{{}})
}

func TestFollowEndsAtToWithoutAFlush(t *testing.T) {
	t.Parallel()
	flushes := livetest.Flushes(slices.Concat(series(2)...))
	for _, dir := range []string{writeAll(t, flushes[:1]), t.TempDir()} {
		_, err := gather(follow(t, dir, &jfrreader.Options{To: craft.Start.Add(time.Minute)}).Chunks())
		testenv.Must(t, err)
	}
}
