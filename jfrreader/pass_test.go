package jfrreader_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"runtime"
	"slices"
	"testing"
	"testing/iotest"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/testing/craft"
	"github.com/jfrkit/jfrkit/jfrreader"
)

func TestMapChunksKeepsOrder(t *testing.T) {
	recording := bytes.Repeat(fixture(t, "multichunk-jdk17"), 10)
	count := func(c *jfrreader.Chunk) (string, error) {
		events, err := gather(c.Events("odd.Tick"))
		return fmt.Sprint(c.Start(), len(events), c.Count("odd.Tick")), err
	}
	want := must(gather(jfrreader.MapChunks(strictReader(t, recording), 1, count)))
	checkEqual(t, len(want), 30)
	for _, workers := range []int{0, 2, 7, 100} {
		r := must(jfrreader.NewReader(bytes.NewReader(recording), nil))
		checkEqual(t, must(gather(jfrreader.MapChunks(r, workers, count))), want)
	}
}

func TestMapChunksStopsAtFirstError(t *testing.T) {
	errEmpty := errors.New("no ticks")
	got, err := gather(jfrreader.MapChunks(strictReader(t, bytes.Repeat(fixture(t, "multichunk-jdk17"), 10)), 4,
		func(c *jfrreader.Chunk) (int, error) {
			if c.Count() == 0 {
				return 0, errEmpty
			}
			return c.Count(), nil
		}))
	if !errors.Is(err, errEmpty) {
		t.Errorf("got %v, want %v", err, errEmpty)
	}
	checkEqual(t, got, []int{213})
}

func TestMapPartsSplitsALargeChunk(t *testing.T) {
	const events = 5000
	c := craft.New(10)
	c.Simple("test.Name", "text java.lang.String")
	c.EventType("test.E", "startTime", "n int", "name *test.Name", "padding []byte")
	var want []string
	for n := range events {
		c.Event("test.E", now, n, 1, 10_000, make([]byte, 10_000))
		want = append(want, fmt.Sprint("shared", n))
	}
	c.Checkpoint(c.Pool("test.Name", values(1, "shared")))
	parts := must(gather(jfrreader.MapParts(strictReader(t, c.Bytes()), 8, func(s jfrreader.Source) (names []string, err error) {
		for e, err := range s.Events() {
			if err != nil {
				return nil, err
			}
			names = append(names, fmt.Sprint(e.Field("name").String(), e.Field("n").Int()))
		}
		return names, nil
	})))
	checkEqual(t, len(parts), 2)
	checkEqual(t, slices.Concat(parts...), want)
}

func TestBorrowedValuesExpire(t *testing.T) {
	for _, workers := range []int{1, 3} {
		var kept jfrreader.Value
		for v := range sound(jfrreader.MapChunks(strictReader(t, fixture(t, "multichunk-jdk17")), workers, firstEvent)) {
			if kept = v; v.Kind() != jfrreader.KindStruct {
				t.Errorf("within the loop, the value is a %v", v.Kind())
			}
			break
		}
		func() {
			defer func() {
				checkErrorHas(t, fmt.Errorf("%v", recover()), "used after iteration left its chunk")
			}()
			kept.Field("startTime")
		}()
	}
}

func firstEvent(c *jfrreader.Chunk) (jfrreader.Value, error) {
	for e, err := range c.Events() {
		return e.Value(), err
	}
	return jfrreader.Value{}, nil
}

func TestSecondPassIsAnError(t *testing.T) {
	r := strictReader(t, fixture(t, "multichunk-jdk17"))
	must(gather(r.Chunks()))
	_, err := gather(r.Events())
	checkErrorHas(t, err, "one pass")
}

func allocatedBytes(f func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestMemoryDoesNotGrowWithTheFile(t *testing.T) {
	chunk := fixture(t, "jdk17-g1-mixed")
	allocated := func(copies int) uint64 {
		stream := bytes.NewReader(bytes.Repeat(chunk, copies))
		return allocatedBytes(func() {
			for e := range sound(must(jfrreader.NewReader(stream, nil)).Events()) {
				e.Field("eventThread").Field("osThreadId").Int()
			}
		})
	}
	if one, many := allocated(1), allocated(50); many > one*3/2 {
		t.Errorf("one chunk allocates %d bytes, and fifty %d", one, many)
	}
}

func TestFailedReadIsNotDamage(t *testing.T) {
	raw := fixture(t, "multichunk-jdk17")
	first, packed := raw[:wire.ParseHeader(raw).Size], gzipped(raw)
	lost := fmt.Errorf("connection lost: %w", io.EOF)
	for name, before := range map[string][]byte{
		"at once": nil, "in a chunk": raw[:len(first)+1000], "between chunks": first, "in gzip data": packed[:len(packed)/2],
	} {
		var damage []*jfrreader.FormatError
		for _, o := range []*jfrreader.Options{nil, goOn(&damage)} {
			lines, err := readLines(jfrreader.NewReader(io.MultiReader(bytes.NewReader(before), iotest.ErrReader(lost)), o))
			if !errors.Is(err, lost) || len(damage) > 0 || before != nil && len(lines) == 0 {
				t.Errorf("%s: %d events, %v, with damage %v", name, len(lines), err, damage)
			}
		}
	}
}

func TestCloseInTheLoop(t *testing.T) {
	chunk := fixture(t, "multichunk-jdk17")
	dir := writeFiles(t, file{"1.jfr", chunk}, file{"2.jfr", chunk})
	for _, workers := range []int{1, 3} {
		r := must(jfrreader.Open(dir, nil))
		var errs []error
		for _, err := range jfrreader.MapChunks(r, workers, firstEvent) {
			errs = append(errs, err)
			must(0, r.Close())
		}
		if len(errs) != 2 || errs[0] != nil || !errors.Is(errs[1], fs.ErrClosed) {
			t.Errorf("with %d workers the loop got %v", workers, errs)
		}
	}
}

func TestGoexitIsAnError(t *testing.T) {
	_, err := gather(jfrreader.MapChunks(strictReader(t, fixture(t, "multichunk-jdk17")), 2, func(*jfrreader.Chunk) (int, error) {
		runtime.Goexit()
		return 0, nil
	}))
	checkErrorHas(t, err, "without returning")
}
